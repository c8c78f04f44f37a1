"""What the dashboard lists: each function gives a reason for every part that needs a look."""

from collections import defaultdict
from datetime import date

from django.db.models import F, Q, QuerySet
from django.db.models.lookups import IsNull
from django.utils.translation import gettext as _

from catalog.kinds import KINDS, Kind
from catalog.models import Part
from catalog.records.inheritance import effective
from catalog.records.prices import STALE_AFTER
from planner.common.locales import format_number


def stale_prices(parts: QuerySet[Part], today: date) -> dict[str, list[str]]:
    """Oldest first."""
    stale = parts.exclude(price=None).filter(
        Q(price_date=None) | Q(price_date__lt=today - STALE_AFTER)
    )
    oldest_first = stale.order_by(F("price_date").asc(nulls_first=True), "slug")
    return {
        slug: [_("%s days old") % format_number((today - day).days) if day else _("No date")]
        for slug, day in oldest_first.values_list("slug", "price_date")
    }


def estimated_prices(parts: QuerySet[Part]) -> dict[str, list[str]]:
    estimated = parts.filter(price_basis="estimate").order_by("kind", "slug")
    return {slug: [method] for slug, method in estimated.values_list("slug", "price_method")}


def missing_prices(parts: QuerySet[Part]) -> dict[str, list[str]]:
    unpriced = parts.filter(price=None).exclude(gpu__generic=True).order_by("kind", "slug")
    return {slug: [] for slug in unpriced.values_list("slug", flat=True)}


def unverified_facts(parts: QuerySet[Part]) -> dict[str, list[str]]:
    marked = parts.exclude(unconfirmed=[]).order_by("kind", "slug")
    return {
        slug: [KINDS[kind].label_of(fact) for fact in facts]
        for slug, kind, facts in marked.values_list("slug", "kind", "unconfirmed")
    }


def missing_facts(parts: QuerySet[Part]) -> dict[str, list[str]]:
    """Facts that the checks lean on, and whose absence can leave a build unverified."""
    found: dict[str, list[str]] = {}
    for kind in KINDS.values():
        found |= sorted(_missing_in(kind, parts).items())
    return found


def _missing_in(kind: Kind, parts: QuerySet[Part]) -> dict[str, list[str]]:
    missing = defaultdict(list)
    own = kind.model._default_manager.filter(pk__in=parts.filter(kind=kind.key))
    for fact in kind.form.needed:
        lacking = own.filter(_lacks(kind, fact))
        if fact in kind.form.needless:
            lacking = lacking.exclude(kind.form.needless[fact])
        label = kind.label_of(fact)
        for slug in lacking.values_list("slug", flat=True):
            missing[slug].append(label)
    return missing


def _lacks(kind: Kind, fact: str) -> Q:
    key, _dot, column = fact.partition(".")
    if column:
        rows = kind.rows[key].form.model._default_manager.filter(**{f"{column}__isnull": True})
        return Q(pk__in=rows.values("parent"))
    if key in kind.rows:
        return Q(**{f"{key}_on_file": False})
    return Q(IsNull(effective(kind.key, key), True))
