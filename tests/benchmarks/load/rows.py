"""Stores a site's history, and reads back what a run left. Runs with Django set up on that site.

One build and one issued quote for each example are made through the services, and the rest are
copies of their rows with other names, owners, customers, states and dates. No list reads what an
issue froze, so only the newest 200 copies carry it; all of them would take gigabytes.
"""

import random
from datetime import timedelta
from decimal import Decimal

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.utils import timezone

from catalog.imports.models import Supplier
from catalog.models import Part
from catalog.records.loading import record_of
from catalog.services import editing as catalog
from planner.accounts import roles
from planner.accounts.tokens import create_token
from planner.builds.examples import examples
from planner.builds.models import PartUse, Revision, SavedBuild, new_key
from planner.builds.services import create_build
from planner.common.text import search_text
from planner.ops.prepare import prepare_site
from planner.quotes import services
from planner.quotes.issuing.issue import issue_quote
from planner.quotes.models import Counter, Customer, Issue, Quote, QuotedPart, Step
from tests.catalog.factories import a_record
from tests.factories import PASSWORD

SALES_PEOPLE = 5
ACCESSORIES = 2000
FROZEN_COPIES = 200
POPULAR_PART = "asus-pro-ws-wrx90e-sage-se"
HISTORY = timedelta(days=1000)
FIELDS = ["Vision", "Genomics", "Robotics", "Climate", "Speech", "Materials", "Finance", "Imaging"]
STATES = ["issued"] * 9 + ["accepted"] * 5 + ["declined"] * 3 + ["draft"] * 3


def fill(*, builds, quotes):
    prepare_site()
    chance, today = random.Random(1), services.seller_today()
    sellers = _people()
    # So that applying the price file is a write of some size.
    catalog.publish(
        records=[
            a_record("accessory", purpose="network_card", slug=f"nic-{n}", mpn=f"NIC-{n}")
            for n in range(ACCESSORIES)
        ]
    )
    supplier = Supplier.objects.create(name="Example Trade", rule="markup", percent=25)
    with transaction.atomic():
        _builds(builds, sellers, chance)
        _quotes(quotes, sellers, today, chance)
    if connection.vendor == "postgresql":
        # Autovacuum would have done this while the rows piled up. SQLite gets no such help.
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
    priced = Part.objects.filter(state="active").exclude(mpn="").exclude(price=None)
    return {
        "password": PASSWORD,
        "sellers": [seller.username for seller in sellers],
        "token": create_token(user=sellers[0], name="Benchmark"),
        "examples": {example.slug: example.document for example in examples()},
        "customers": list(Customer.objects.order_by("-pk").values_list("pk", flat=True)[:20]),
        "draft": Quote.objects.filter(state="draft").latest("pk").pk,
        "issued": Quote.objects.filter(state="issued").latest("pk").pk,
        "link": Quote.objects.filter(state="issued").latest("pk").link_key,
        "popular": record_of(Part.objects.get(slug=POPULAR_PART)),
        "supplier": supplier.name,
        "costs": [
            (part.slug, part.maker, part.mpn, str(round(part.price * Decimal("0.82"), 2)))
            for part in priced
        ],
        **outcome(),
    }


def outcome():
    return {
        "numbers": list(Quote.objects.exclude(state="draft").values_list("number", flat=True)),
        "prices": {slug: str(price) for slug, price in Part.objects.values_list("slug", "price")},
    }


def _people():
    password, people = make_password(PASSWORD), []
    names = {f"sales{n}": roles.SALES for n in range(SALES_PEOPLE)} | {"editor": roles.EDITOR}
    for name, role in names.items():
        people.append(User.objects.create(username=name, password=password))
        roles.set_roles(user=people[-1], roles=[role])
    return people[:SALES_PEOPLE]


def _when(n, count):
    return timezone.now() - HISTORY * (1 - n / count)


def _builds(count, sellers, chance):
    """A fifth belong to the sales people, and the rest to visitors."""
    originals = [create_build(document=example.document) for example in examples()]
    SavedBuild._meta.get_field("updated_at").auto_now = False

    def copy(n):
        name, pk = f"{chance.choice(FIELDS)} machine {n}", originals[-1].pk + 1 + n
        cards, *rest = originals[(pk - 1) % len(originals)].document["parts"]
        parts = [{**cards, "count": chance.randint(1, cards["count"])}, *rest]
        owner = chance.choice(sellers) if chance.random() < 0.2 else None
        return SavedBuild(
            name=name,
            search=search_text(name),
            document={
                **originals[(pk - 1) % len(originals)].document,
                "name": name,
                "parts": parts,
            },
            owner=owner,
            visitor="" if owner else f"{n // 3:032x}",
            share_key=new_key() if n % 10 == 0 else None,
            kept=True,
            updated_at=_when(n, count),
        )

    SavedBuild.objects.bulk_create(map(copy, range(count - len(originals))), batch_size=2000)
    _copy_rows(PartUse, "build", len(originals))
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {Revision._meta.db_table} (build_id, step, label, document) "
            f"SELECT id, 0, '', document FROM {SavedBuild._meta.db_table} WHERE id > %s",
            [len(originals)],
        )


def _quotes(count, sellers, today, chance):
    names = [f"{FIELDS[n % len(FIELDS)]} Lab {n}" for n in range(max(count // 5, 40))]
    customers = Customer.objects.bulk_create(Customer(name=n, search=n.casefold()) for n in names)
    originals = []
    for example in examples():
        draft = services.create_quote(
            documents=[("", example.document)], user=None, today=today, customer=customers[0]
        )
        originals.append(
            issue_quote(
                quote=draft, user=None, today=today, confirm_prices=True, override_reason="Example"
            )
        )
    counter, stem = Counter.objects.get(), originals[0].number.rpartition("-")[0]

    def copy(n):
        original, when = originals[n % len(originals)], _when(n, count)
        state, title = chance.choice(STATES), f"{chance.choice(FIELDS)} workstations"
        quote = Quote(
            state=state,
            customer=chance.choice(customers),
            author=chance.choice(sellers),
            title=title,
            currency=original.currency,
            totals=original.totals,
            updated_at=when,
        )
        if state != "draft":
            counter.last += 1
            quote.number, quote.link_key = f"{stem}-{counter.last:04d}", new_key()
            # The newest 100 are current on a site of any size, so that their list is full.
            days = 30 if n >= count - 100 else (when.date() - today).days + 30
            quote.issued_on, quote.valid_until = when.date(), today + timedelta(days=days)
            quote.accepted_option = next(iter(original.totals)) if state == "accepted" else ""
        quote.search = f"{quote.number}\n{title}\ngood".casefold()
        return quote

    Quote.objects.bulk_create(map(copy, range(len(originals), count)), batch_size=2000)
    counter.save()
    _copy_rows(Step, "quote", len(originals))
    _copy_rows(QuotedPart, "quote", len(originals))
    newest = f"copy.state <> 'draft' AND copy.id > {count - FROZEN_COPIES}"
    _copy_rows(Issue, "quote", len(originals), newest)


def _copy_rows(model, parent, originals, condition="1 = 1"):
    """Give each copy the rows of its original. Keys count from 1 and the originals take turns."""
    link = model._meta.get_field(parent)
    columns = [f.column for f in model._meta.concrete_fields if f != link and not f.primary_key]
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({link.column}, {', '.join(columns)}) "
            f"SELECT copy.id, {', '.join(f'original.{column}' for column in columns)} "
            f"FROM {link.related_model._meta.db_table} copy JOIN {table} original "
            f"ON original.{link.column} = (copy.id - 1) %% {originals} + 1 "
            f"WHERE copy.id > %s AND {condition} ORDER BY copy.id",
            [originals],
        )
