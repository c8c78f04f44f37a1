"""An option's build in the builder: opening it, and recording each edit in its quote."""

from dataclasses import replace
from datetime import date
from typing import Any

from django.db import transaction

from planner.builds.buildfile import Document
from planner.builds.models import SavedBuild
from planner.builds.services import StaleBuild, create_build
from planner.quotes.drafts import storage
from planner.quotes.drafts.quoted_parts import lock_catalog, require_parts
from planner.quotes.models import Company, OpenBuild, Quote, Step
from planner.quotes.schema.draft import DraftOption


def open_in_builder(*, quote: Quote, option_id: str, today: date) -> SavedBuild:
    """The option's one stored build, which is the same for everyone in sales."""
    if open_build := quote.open_builds.filter(option=option_id).first():
        return open_build.build
    draft = storage.current_draft(quote)
    option = draft.option(option_id)
    document = option.build or {"name": option.name, "parts": []}
    if option.build is None:
        draft = draft.with_option(replace(option, build=document))
        storage.save_draft(quote=quote, draft=draft, today=today)
    with transaction.atomic():
        storage.compare_and_swap(quote)
        build = create_build(document=document, for_sales=True)
        OpenBuild.objects.create(quote=quote, option=option_id, build=build)
    return build


def record_edit(*, build: SavedBuild, document: Document, **signal: Any) -> None:
    """Price the option again and move the quote's version on, in the edit's own transaction.

    So an edit is either in the quote or refused, whatever else is being saved or issued.
    """
    lock_catalog()
    open_build = OpenBuild.objects.select_related("quote").filter(build=build).first()
    if open_build is None:
        raise StaleBuild
    quote = open_build.quote
    newest, *earlier = quote.steps.order_by("-pk")[:2]
    option = storage.draft_in(newest).option(open_build.option)
    if option.build == document:
        return  # The quote's own page made this change, and has recorded it.
    # A run of edits is one undo step, so that the builder does not crowd out the quote's history.
    continues = newest.builder_option == option.id
    option = replace(option, build=document)
    if continues:
        option = _with_parts_put_back(option, earlier[0])
    draft = storage.current_draft(quote)
    # Only this option is checked, because the transaction holds up other writers.
    alone = replace(draft, options=(option,))
    priced = storage.price_draft(alone, today=Company.current().today(), for_customer=False)
    draft = draft.with_option(priced.draft.options[0])
    require_parts(draft, quote=quote)
    totals = None if quote.totals is None else storage.option_totals(draft)
    storage.compare_and_swap(quote, totals=totals)
    if continues:
        newest.delete()
    storage.add_step(quote, draft, builder_option=option.id)


def _with_parts_put_back(option: DraftOption, before: Step) -> DraftOption:
    """A part that is taken out and put back within one run keeps what was typed on its line."""
    wanted = {line["part"] for line in (option.build or {})["parts"]}
    present = {line.id for line in option.lines}
    earlier = storage.draft_in(before).option(option.id).lines
    back = (line for line in earlier if line.part in wanted and line.id not in present)
    return replace(option, lines=(*back, *option.lines))
