"""The changes to a draft that are more than setting a field. Each gives a new draft."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from planner.builds.buildfile import Document
from planner.quotes.drafts.option_names import next_name, tier_names
from planner.quotes.pricing.money import Discount
from planner.quotes.schema.draft import Draft, DraftLine, DraftOption, DraftSystem, LineGroup
from planner.quotes.schema.ids import new_id
from planner.quotes.schema.limits import NAME_LENGTH
from planner.quotes.schema.requirements import Requirement


def add_option(draft: Draft, build: Document | None, name: str = "") -> Draft:
    """It starts as the last option without its builds, and with the first of its systems."""
    last = draft.options[-1] if draft.options else DraftOption()
    systems: tuple[DraftSystem, ...] = ()
    if last.systems or build is not None:
        model = last.systems[0] if last.systems else DraftSystem()
        services = tuple(line for line in model.lines if not line.in_build)
        systems = (replace(with_another_build(model, build), id=new_id(), lines=services),)
    name = name[:NAME_LENGTH] or next_name(draft)
    option = replace(last, id=new_id(), name=name, systems=systems)
    return replace(draft, options=(*draft.options, option))


def with_another_build(system: DraftSystem, build: Document | None) -> DraftSystem:
    """The weight and the answers that sales gave were for the machine that it replaces."""
    if system.build == build:
        return system
    asked = tuple(replace(each, offered="", complies=None) for each in system.requirements)
    return replace(system, build=build, weight_kg=None, requirements=asked)


def copy_option(draft: Draft, option_id: str) -> Draft:
    option = draft.option(option_id)
    systems = tuple(replace(system, id=new_id()) for system in option.systems)
    copy = replace(option, id=new_id(), name=next_name(draft), systems=systems)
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


def add_system(draft: Draft, option_id: str, build: Document | None) -> Draft:
    option = draft.option(option_id)
    return draft.with_group(replace(option, systems=(*option.systems, DraftSystem(build=build))))


def remove_system(draft: Draft, system_id: str) -> Draft:
    def without(option: DraftOption) -> DraftOption:
        return replace(option, systems=tuple(s for s in option.systems if s.id != system_id))

    return draft.map_options(without)


def share_outlet(draft: Draft, system_id: str) -> Draft:
    """Check every build for one system's outlet. Each keeps its own number of circuits."""
    if not (site := (draft.system(system_id).build or {}).get("site")):
        raise ValidationError(_("Edit the build and choose its outlet first."))

    def moved(system: DraftSystem) -> DraftSystem:
        if system.build is None:
            return system
        circuits = (system.build.get("site") or site)["circuits"]
        return replace(system, build=system.build | {"site": site | {"circuits": circuits}})

    return draft.map_systems(moved)


def with_cost(draft: Draft, line: DraftLine, cost: Decimal | None) -> Draft:
    """Set a line's cost, and that of the same line wherever else it was the same."""

    def costed(other: DraftLine) -> DraftLine:
        same = (other.id, other.description, other.cost) == (line.id, line.description, line.cost)
        return replace(other, cost=cost, cost_in="") if same else other

    return draft.map_lines(costed)


def groups_for_line(options: Iterable[DraftOption], *, once: bool) -> list[str]:
    """The ids of each whole order, or else of each system in it."""
    return [g.id for option in options for g in (not once and option.systems) or (option,)]


def add_line(draft: Draft, line: DraftLine, group_ids: Iterable[str]) -> Draft:
    """Adding the same line again, as a double click does, changes nothing."""

    def as_typed(each: DraftLine) -> DraftLine:
        if each.loose:
            each = replace(each, list_price=None, supplier_cost=None, equipment=None)
        return replace(each, id="")

    for group in map(draft.group, group_ids):
        if as_typed(line) not in map(as_typed, group.lines):
            draft = draft.with_group(replace(group, lines=(*group.lines, line)))
    return draft


def remove_line(draft: Draft, group_id: str, line_id: str) -> Draft:
    group = draft.group(group_id)
    if any(line.id == line_id and line.in_build for line in group.lines):
        raise ValidationError(_("Edit the build to remove one of its parts."))
    lines = tuple(line for line in group.lines if line.id != line_id)
    return draft.with_group(replace(group, lines=lines))


def set_optional(draft: Draft, group_id: str, line_id: str, *, optional: bool) -> Draft:
    group = draft.group(group_id)
    if (line := group.line(line_id)).in_build:
        raise ValidationError(_("A build is checked as a whole, so its parts cannot be optional."))
    return draft.with_group(group.with_line(replace(line, optional=optional)))


def add_requirement(draft: Draft, group_id: str, new: Requirement) -> Draft:
    """It replaces the group's minimum of the same kind, or the same text."""
    group = draft.group(group_id)
    others = (each for each in group.requirements if (each.kind, each.text) != (new.kind, new.text))
    return draft.with_group(replace(group, requirements=(*others, new)))


def remove_requirement(draft: Draft, group_id: str, requirement_id: str) -> Draft:
    group = draft.group(group_id)
    others = tuple(each for each in group.requirements if each.id != requirement_id)
    return draft.with_group(replace(group, requirements=others))


def with_currency(draft: Draft, currency: str) -> Draft:
    """Keep typed figures, marked with the currency they were typed in. Drop an outdated rate."""

    def earlier(figure: Decimal | None, typed_in: str) -> str:
        typed_in = typed_in or draft.currency
        return typed_in if figure and typed_in != currency else ""

    def amount_in(discount: Discount, typed_in: str) -> str:
        return "" if discount.percent else earlier(discount.value, typed_in)

    def marked(line: DraftLine) -> DraftLine:
        return replace(
            line,
            typed_in=earlier(line.price, line.typed_in),
            cost_in=earlier(line.cost, line.cost_in),
            discount_in=amount_in(line.discount, line.discount_in),
        )

    rate = draft.exchange_rate if draft.currency in (currency, draft.catalog_currency) else None
    changed = draft.map_options(
        lambda option: replace(option, discount_in=amount_in(option.discount, option.discount_in))
    )
    return replace(changed.map_lines(marked), currency=currency, exchange_rate=rate)


def keeping_prices(new: Draft, old: Draft) -> Draft:
    """An option or a system that keeps its name keeps its parts' prices."""
    earlier = {option.name: option for option in with_currency(old, new.currency).options}

    def continued(option: DraftOption) -> DraftOption:
        if (was := earlier.pop(option.name, None)) is None:
            return option
        unmatched, systems = list(was.systems), []
        for system in option.systems:
            if like := next((each for each in unmatched if each.name == system.name), None):
                unmatched.remove(like)
            systems.append(_continuing(system, like) if like else system)
        return replace(_continuing(option, was), systems=tuple(systems))

    return new.map_options(continued)


def _continuing(group: Any, was: LineGroup) -> Any:
    listed = {line.part: line.list_price for line in was.lines if line.loose}
    lines = (replace(n, list_price=listed.get(n.part)) if n.loose else n for n in group.lines)
    return replace(group, id=was.id, lines=(*(n for n in was.lines if n.in_build), *lines))
