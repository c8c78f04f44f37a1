"""A job reads with its supplier's profile plus its own choices; applying it saves those."""

from copy import copy
from typing import Any

from catalog.imports.models import ImportJob, Supplier


def supplier_named(name: str) -> Supplier:
    """The one of that name in any case, or a new one that is not saved yet."""
    name = " ".join(name.split())
    known = (one for one in Supplier.objects.all() if one.name.casefold() == name.casefold())
    return next(known, None) or Supplier(name=name)


def profile_of(job: ImportJob) -> Supplier:
    supplier = copy(job.supplier) or supplier_named(job.options["supplier"])
    chosen: dict[str, Any] = job.options.get("profile", {})
    for name, value in chosen.items():
        setattr(supplier, name, Supplier._meta.get_field(name).to_python(value))  # type: ignore[union-attr]
    return supplier


def save_profile(job: ImportJob) -> Supplier:
    job.supplier = Supplier.objects.filter(pk=job.supplier_id or 0).first()
    supplier, found = profile_of(job), job.found
    if found["currency"] != found["catalog_currency"]:
        supplier.currency = found["currency"]
    supplier.usual_mark = found["mark"] or supplier.usual_mark
    supplier.usual_columns, supplier.usual_rows = found["columns"], found["total"]
    supplier.save()
    return supplier
