"""Joins two people's edits of one part. Where they disagree, mine stays and the place is named."""

from collections.abc import Iterator

from catalog.forms.base import Record
from catalog.kinds import KINDS
from catalog.records.prices import PRICE_COLUMNS
from catalog.records.row_pairs import have_one_name, row_pairs

# A column, a list of rows, or a cell such as `("slots", "2", "lanes")`.
Place = tuple[str, ...]


def merged(*, base: Record, mine: Record, theirs: Record) -> tuple[Record, list[Place]]:
    """Their record with my changes on top, and the places that we changed in different ways."""
    changed = [key for key in mine if mine[key] != base.get(key)]
    if "price" in changed:
        # A price keeps its own date and basis.
        changed += PRICE_COLUMNS
    record = theirs | {key: mine[key] for key in changed}
    contested: list[Place] = []
    for key in dict.fromkeys(changed):
        if theirs[key] in (base.get(key), mine[key]) or key in PRICE_COLUMNS[1:]:
            continue
        if key in KINDS[mine["kind"]].rows and mine[key] and theirs[key]:
            record[key], places = _merged_rows(base.get(key) or [], mine[key], theirs[key])
            contested += [(key, *place) for place in places]
        else:
            contested.append((key,))
    return record, list(dict.fromkeys(contested))


def _merged_rows(
    base: list[Record], mine: list[Record], theirs: list[Record]
) -> tuple[list[Record], list[Place]]:
    """In my order, then the rows that they added. An empty place is the list as a whole."""
    rows: list[Record] = []
    contested: list[Place] = []
    for was, my_row, their_row in _versions(base, mine, theirs):
        row = their_row if my_row == was else my_row
        if was in (my_row, their_row) or my_row == their_row:
            pass
        elif was and my_row and their_row and _keep_the_name(was, my_row, their_row):
            edits = {key: value for key, value in my_row.items() if value != was.get(key)}
            clashes = (key for key in edits if their_row[key] not in (was.get(key), edits[key]))
            contested += [(str(len(rows) + 1), key) for key in clashes]
            row = their_row | edits
        else:
            contested.append(())
        if row:
            rows.append(row)
    return rows, contested


def _keep_the_name(was: Record, *rows: Record) -> bool:
    """A renamed row may be another slot altogether, so its cells are never mixed."""
    return all(have_one_name(was, row) for row in rows)


def _versions(
    base: list[Record], mine: list[Record], theirs: list[Record]
) -> Iterator[tuple[Record | None, Record | None, Record | None]]:
    """Each row as it was, as I have it and as they have it. None where it is absent."""
    origins = {now: was for was, now in row_pairs(base, mine).items()}
    kept = row_pairs(base, theirs)
    their_rows = {was: theirs[now] for was, now in kept.items()}
    added = [row for now, row in enumerate(theirs) if now not in kept.values()]
    for now, row in enumerate(mine):
        if now in origins:
            yield base[origins[now]], row, their_rows.get(origins[now])
            continue
        twin = next((other for other in added if other == row or have_one_name(other, row)), None)
        if twin:
            added.remove(twin)
        yield None, row, twin
    for was in their_rows.keys() - origins.values():
        yield base[was], None, their_rows[was]
    yield from ((None, None, row) for row in added)
