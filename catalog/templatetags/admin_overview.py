"""`{% load admin_overview %}`: the admin's lists, grouped by job rather than by Django app."""

from typing import Any

from django import template
from django.utils.translation import gettext as _

from catalog.kinds import KINDS
from catalog.models import Part

register = template.Library()

AdminLink = dict[str, Any]


@register.filter
def by_job(app_list: list[AdminLink]) -> list[tuple[str, list[AdminLink]]]:
    """Takes Django's `app_list`, which holds only what the person may see."""
    places = {model: n for n, model in enumerate((Part, *(kind.model for kind in KINDS.values())))}
    parts, settings, others = [], [], []
    for app in app_list:
        if app["app_label"] in ("imports", "reference"):
            others.append((app["name"], app["models"]))
            continue
        for entry in app["models"]:
            if entry["model"] in places:
                parts.append(entry)
            elif entry["object_name"] != "Change":
                settings.append(entry)
    parts.sort(key=lambda entry: places[entry["model"]])
    settings.sort(key=lambda entry: str(entry["name"]))
    groups = [(_("Parts"), parts), *others, (_("Site settings"), settings)]
    return [(name, entries) for name, entries in groups if entries]
