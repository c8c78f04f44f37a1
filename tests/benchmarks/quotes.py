"""Rendering and editing a three-option quote, and the list with 20,000 quotes stored.

Target: under 1 s from the stored draft to PDF bytes, the three checks included. The baselines are
typst on a one-word page, and the list with 40 quotes.
"""

import itertools
import statistics
from datetime import timedelta

from tests.benchmarks.harness import show, start_site, timings_ms

TARGET_MS = 1000
STORED = 20_000


def main():
    start_site()
    import typst
    from django.db.models import CharField
    from django.db.models.functions import Cast
    from django.test import Client

    from planner.builds.examples import examples
    from planner.quotes import services
    from planner.quotes.drafts import storage
    from planner.quotes.exports.fonts import current_fonts
    from planner.quotes.issuing.issue import issue_quote
    from planner.quotes.models import Customer, Quote
    from tests.factories import UserFactory
    from tests.quotes.support import editor, field

    user, today, client = UserFactory(is_superuser=True), services.seller_today(), Client()
    client.force_login(user)
    slugs = ("four-card-lab", "workstation-384", "four-l40s")
    builds = [("", example.document) for example in examples() if example.slug in slugs]
    customer = Customer.objects.create(name="Example Lab")
    # Typst remembers what it has laid out, so every run gets new names and figures.
    serial = itertools.count(1)

    def new_draft():
        n = next(serial)
        documents = [(f"Option {n}.{i}", build) for i, (_, build) in enumerate(builds)]
        return services.create_quote(
            documents=documents, user=user, today=today, customer=customer, units=n
        )

    def one_word():
        typst.compile(f"Word{next(serial)}".encode(), font_paths=current_fonts().fonts)

    def on_new_drafts(action, runs):
        drafts = [new_draft() for _ in range(runs + 1)]
        return timings_ms(lambda: action(drafts.pop()), runs)

    show("baseline: typst, one word", timings_ms(one_word, 10))
    for format in ("xlsx", "csv", "pdf"):
        samples = on_new_drafts(lambda q, f=format: services.export(q, f, today=today), 10)
        show(f"three options, draft to {format.upper()}", samples)
    median = statistics.median(samples)
    print(f"target {TARGET_MS} ms for the PDF: {'met' if median < TARGET_MS else 'MISSED'}")
    show(
        "three options, issue",
        on_new_drafts(
            lambda q: issue_quote(quote=q, user=user, today=today, confirm_prices=True), 5
        ),
    )

    draft = new_draft()
    page, units = editor(client, draft), field(draft, "units")

    def edit():
        before = storage.stored_draft(draft).systems[0].units
        seen = page.values["seen"].replace(
            f'{units}": "{page.values[units]}"', f'{units}": "{before}"'
        )
        data = page.values | {units: before + 1, "seen": seen}
        assert b"Not all saved" not in client.post(page.url, data, HTTP_HX_REQUEST="true").content

    show("editor, one field saved and all figures returned", timings_ms(edit, 20))

    def lists(label):
        for name, query in (
            ("all", ""),
            ("issued", "status=issued"),
            ("search, no match", "q=nothing"),
        ):
            show(f"{label}: {name}", timings_ms(lambda q=query: client.get(f"/quotes/?{q}"), 20))

    # The baseline fills a page under each filter too, since drawing rows is most of the time.
    Quote.objects.filter(state="draft").update(
        state="issued", number=Cast("pk", CharField()), valid_until=today + timedelta(days=30)
    )
    lists(f"baseline: list of {Quote.objects.count()}")
    customers = Customer.objects.bulk_create(
        Customer(name=f"Lab {n}", search=f"lab {n}") for n in range(2000)
    )
    Quote.objects.bulk_create(
        Quote(
            number=f"B-{n}",
            state=("issued", "accepted", "declined", "superseded")[n % 4],
            customer=customers[n % 2000],
            search=f"b-{n}\ngpu workstations for a lab\ngood\nbetter\nbest",
            currency="USD",
            totals={"a": "1000.00", "b": "2000.00"},
            valid_until=today + timedelta(days=30 - (STORED - n) // 20),
        )
        for n in range(STORED)
    )
    lists(f"list of {STORED:,}")


if __name__ == "__main__":
    main()
