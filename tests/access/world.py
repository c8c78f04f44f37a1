"""One of everything that a URL can name, and a way to ask for a URL that leaves no trace."""

import json
import re
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from datetime import date
from urllib.parse import urlsplit

from django.contrib.auth.tokens import default_token_generator
from django.contrib.contenttypes.models import ContentType
from django.db import connection, transaction
from django.test import Client
from django.utils.http import urlsafe_base64_encode

from catalog.imports import jobs, worker
from catalog.imports.models import Link, MakerAlias, Offer, Supplier
from catalog.kinds import KINDS
from catalog.models import Change, Part, PartPhoto
from catalog.reference.models import CloudOffer, LanguageModel
from catalog.services import editing as catalog
from planner.accounts import roles
from planner.accounts.first_administrator import setup_path
from planner.accounts.tokens import create_token
from planner.builds import services as builds
from planner.builds.models import SavedBuild
from planner.products.models import Product
from planner.quotes.models import Company, Font, Logo, QuoteRequest, Service
from tests import starter_rows
from tests.access.table import ASKING, BUILD
from tests.catalog.factories import a_record
from tests.factories import UserFactory
from tests.products.support import a_product
from tests.quotes.support import a_draft, accept, an_issued, line, option, options_of

ROLES = {
    "member": None,
    "sales": roles.SALES,
    "editor": roles.EDITOR,
    "administrator": roles.ADMINISTRATOR,
}
SIGN_IN_PAGES = ("/accounts/sign-in/", "/admin/login/")
_WRITE = re.compile(r'\s*(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "?(\w+)')
_BOOKKEEPING = {"django_session", "accounts_usage"}


@dataclass(frozen=True)
class Outcome:
    status: int
    refused: bool
    written: set  # the tables that the request wrote to


class World:
    def __init__(self):
        starter_rows.install()
        set_up = setup_path().split("/")[-2]
        users = {name: UserFactory(username=name, role=role) for name, role in ROLES.items()}
        self.tokens = {name: create_token(user=user, name="Walk") for name, user in users.items()}
        self.names = {"set_up": set_up, **_catalog(users["editor"]), **_quotes(), **_shop()}
        self.client, self.cookies, keys = Client(raise_request_exception=False), {}, {}
        for role in ("owner", "visitor", *users):
            client = Client()
            if role in users:
                client.force_login(users[role])
            opened = client.post("/builds/open/", {"document": json.dumps(BUILD)})
            self.cookies[role], keys[role] = client.cookies, opened.url.split("/")[2]
        builds.share(shared := SavedBuild.objects.get(key=keys["owner"]))
        member = users["member"]
        member.refresh_from_db()
        uid = urlsafe_base64_encode(str(member.pk).encode())
        self.names |= {
            "key": shared.key,
            "share": shared.share_key,
            "members": keys["member"],
            "members_token": member.tokens.get().pk,
            "accounts_apitoken": member.tokens.get().pk,
            "auth_user": member.pk,
            "reset": f"{uid}/{default_token_generator.make_token(member)}",
            "builds_shoppolicy": 1,
            "unlisted": _unlisted_part().pk,
        }

    def ask(self, role, method, row):
        path, options = row.path.format(**self.names), {}
        if path.startswith("/api/"):
            options["content_type"] = "application/json"
            # The API knows a person by their token, not their session.
            if role in self.tokens:
                options["headers"] = {"Authorization": f"Bearer {self.tokens[role]}"}
        if method != "GET":
            options["data"] = row.data
        self.client.cookies = deepcopy(self.cookies[role])
        with _rolled_back() as written:
            response = getattr(self.client, method.lower())(path, **options)
        onward = urlsplit(response.get("Location", "")).path
        # The admin's sign-out sends those who are not in the admin to its front page.
        turned_away = onward in SIGN_IN_PAGES or (path, onward) == ("/admin/logout/", "/admin/")
        refused = turned_away or response.status_code in (401, 403, 404, 405)
        return Outcome(response.status_code, refused, written - _BOOKKEEPING)


@contextmanager
def _rolled_back():
    written = set()

    def note(execute, sql, *rest):
        if write := _WRITE.match(sql):
            written.add(write[1])
        return execute(sql, *rest)

    with transaction.atomic(), connection.execute_wrapper(note):
        yield written
        transaction.set_rollback(True)


def _catalog(editor):
    draft = a_record("gpu", slug="draft-gpu", state="draft")
    catalog.publish(records=[*map(a_record, KINDS), draft])
    card, supplier = Part.objects.get(slug="test-gpu"), Supplier.objects.create(name="Trade")
    file = b"MPN,Cost\nX-1,10.00\n"
    job = jobs.submit(kind="prices", name="a.csv", chunks=[file], user=editor, supplier=supplier)
    worker.work()
    offered = {"supplier": supplier, "part": card}
    rows = {
        **{f"catalog_{kind}": Part.objects.get(slug=f"test-{kind}") for kind in KINDS},
        "catalog_part": card,
        "catalog_change": Change.objects.earliest("pk"),
        "imports_supplier": supplier,
        "imports_offer": Offer.objects.create(**offered, cost=10, seen_on=date(2026, 12, 1)),
        "imports_link": Link.objects.create(**offered, key="X-2"),
        "imports_makeralias": MakerAlias.objects.create(alias="ACME Inc.", maker="Acme"),
        "reference_languagemodel": LanguageModel.objects.earliest("pk"),
        "reference_cloudoffer": CloudOffer.objects.earliest("pk"),
        "job": job,
    }
    on_site = f"{ContentType.objects.get_for_model(job).pk}/{job.pk}"
    return {name: row.pk for name, row in rows.items()} | {"on_site": on_site}


def _unlisted_part():
    described = {"part": "described/psu", "override": {"name": "A supply"}}
    return builds.create_build(document={"parts": [described]}).unlisted_parts.get()


def _shop():
    Company.objects.create(logo=Logo.objects.create(digest="0", png=b""))
    PartPhoto.objects.create(part=Part.objects.get(slug="test-gpu"), digest="0", webp=b"")
    product, draft = a_product(), a_product(published=False)
    Product.objects.update(picture_digest="0")
    slugs = {"product": product.slug, "draft_product": draft.slug}
    return slugs | {"product_id": product.pk, "shop_storefront": 1}


def _quotes():
    issued = an_issued(option(line("450.00")))
    accept(accepted := an_issued(option(build=BUILD, lines=[line("450.00")])))
    draft = a_draft(option(line("450.00"), units=1))
    (only,) = options_of(draft)
    return {
        "issued": issued.pk,
        "link": issued.link_key,
        "customer": issued.customer_id,
        "draft": draft.pk,
        "option": only.id,
        "system": only.systems[0].id,
        "line": only.all_lines[0].id,
        "accepted": accepted.pk,
        "accepted_link": accepted.link_key,
        "request": QuoteRequest.objects.create(document=BUILD, **ASKING).pk,
        "quotes_company": 1,
        "quotes_service": Service.objects.create(description="Assembly").pk,
        "quotes_font": Font.objects.create(name="Tiny", digest="0", data=b"").pk,
    }
