"""The changes to a draft that are more than setting a field. Each gives a new draft."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from planner.builds.buildfile import Document
from planner.quotes.schema.draft import Draft, DraftLine, DraftOption, new_id
from planner.quotes.schema.limits import NAME_LENGTH


def tier_names() -> tuple[str, ...]:
    return _("Good"), _("Better"), _("Best")


def next_name(draft: Draft) -> str:
    taken = {option.name for option in draft.options}
    numbered = (_("Option %d") % (len(taken) + more) for more in range(1, len(taken) + 2))
    return next(name for name in (*tier_names()[len(taken) :], *numbered) if name not in taken)


def add_option(draft: Draft, build: Document | None, name: str = "") -> Draft:
    """A new option starts with the units, discount and services of the last one."""
    option = DraftOption(name=name[:NAME_LENGTH] or next_name(draft), build=build)
    if draft.options:
        last = draft.options[-1]
        services = tuple(line for line in last.lines if not line.part)
        option = replace(option, units=last.units, discount=last.discount, lines=services)
    return replace(draft, options=(*draft.options, option))


def copy_option(draft: Draft, option_id: str) -> Draft:
    copy = replace(draft.option(option_id), id=new_id(), name=next_name(draft))
    return replace(draft, options=(*draft.options, copy))


def remove_option(draft: Draft, option_id: str) -> Draft:
    return replace(draft, options=tuple(o for o in draft.options if o.id != option_id))


def move_option_earlier(draft: Draft, option_id: str) -> Draft:
    """Good, Better and Best stay in that order, so two options with such names swap them too."""
    options = list(draft.options)
    if index := options.index(moved := draft.option(option_id)):
        passed = options[index - 1]
        if {moved.name, passed.name} <= set(tier_names()):
            moved, passed = replace(moved, name=passed.name), replace(passed, name=moved.name)
        options[index - 1 : index + 1] = moved, passed
    return replace(draft, options=tuple(options))


def share_outlet(draft: Draft, option_id: str) -> Draft:
    """Check every build for one option's outlet. Each keeps its own number of circuits."""
    if not (site := (draft.option(option_id).build or {}).get("site")):
        raise ValidationError(_("Edit the build and choose its outlet first."))
    for option in draft.options:
        if option.build is not None:
            circuits = (option.build.get("site") or site)["circuits"]
            build = option.build | {"site": site | {"circuits": circuits}}
            draft = draft.with_option(replace(option, build=build))
    return draft


def with_cost(draft: Draft, line: DraftLine, cost: Decimal | None) -> Draft:
    """Set a line's cost, and that of the same line in each option where it was the same."""

    def costed(other: DraftLine) -> DraftLine:
        same = (other.id, other.description, other.cost) == (line.id, line.description, line.cost)
        return replace(other, cost=cost, cost_in="") if same else other

    return draft.map_lines(costed)


def add_line(draft: Draft, line: DraftLine, option_ids: Iterable[str]) -> Draft:
    """Adding the same line again, as a double click does, changes nothing."""
    for option in map(draft.option, option_ids):
        if not any(replace(other, id=line.id) == line for other in option.lines):
            draft = draft.with_option(replace(option, lines=(*option.lines, line)))
    return draft


def remove_line(draft: Draft, option_id: str, line_id: str) -> Draft:
    option = draft.option(option_id)
    if any(line.id == line_id and line.part for line in option.lines):
        raise ValidationError(_("Edit the build to remove one of its parts."))
    lines = tuple(line for line in option.lines if line.id != line_id)
    return draft.with_option(replace(option, lines=lines))


def with_currency(draft: Draft, currency: str) -> Draft:
    """Keep typed figures, marked with the currency they were typed in. Drop an outdated rate."""

    def earlier(figure: Decimal | None, typed_in: str) -> str:
        typed_in = typed_in or draft.currency
        return typed_in if figure and typed_in != currency else ""

    def marked(line: DraftLine) -> DraftLine:
        typed_in, cost_in = earlier(line.price, line.typed_in), earlier(line.cost, line.cost_in)
        return replace(line, typed_in=typed_in, cost_in=cost_in)

    rate = draft.exchange_rate if draft.currency in (currency, draft.catalog_currency) else None
    return replace(draft.map_lines(marked), currency=currency, exchange_rate=rate)


def keeping_prices(new: Draft, old: Draft) -> Draft:
    """An option with the name of an old one is that option, so its parts keep their prices."""
    earlier = {option.name: option for option in with_currency(old, new.currency).options}

    def continued(option: DraftOption) -> DraftOption:
        if (was := earlier.pop(option.name, None)) is None:
            return option
        parts = (line for line in was.lines if line.part)
        return replace(option, id=was.id, lines=(*parts, *option.lines))

    return new.map_options(continued)
