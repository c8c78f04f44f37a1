"""What a kept site holds, and a summary of it as read through today's code."""

import hashlib
import json
from datetime import date

from django.contrib.auth.models import User
from django.test import Client

from catalog.imports.costs import best_costs
from catalog.records.loading import records
from catalog.services.editing import save_record
from planner.accounts import roles
from planner.builds import buildfile
from planner.builds.examples import examples
from planner.builds.models import SavedBuild
from planner.builds.services import create_build, share, update_build
from planner.quotes import services
from planner.quotes.issuing.issue import issue_quote
from planner.quotes.models import Customer, Quote
from planner.quotes.schema.responses import PricedQuoteSchema

DAY = date(2026, 12, 25)


def fill():
    user = User.objects.create_user("sales")
    roles.set_roles(user=user, roles=[roles.SALES])
    [card] = records(["nvidia-l40s"])
    save_record(record=card | {"notes": "Edited on this site."}, user=None)
    for example in examples():
        build = create_build(document=example.document, owner=user)
    update_build(
        build=build, document=build.document | {"name": "Ωmega"}, version=1, label="Rename"
    )
    share(build)
    customer = Customer.objects.create(name="Example Lab")
    options = [("", examples()[0].document)]
    quote = services.create_quote(documents=options, user=user, today=DAY, customer=customer)
    quote = issue_quote(quote=quote, user=user, today=DAY, confirm_prices=True)
    services.revise_quote(quote=quote, user=user, today=DAY)


def summary():
    client, quotes = Client(SERVER_NAME="localhost"), Quote.objects.order_by("pk")
    client.force_login(User.objects.get(), "django.contrib.auth.backends.ModelBackend")
    builds = SavedBuild.objects.order_by("pk")
    pages = [each.get_absolute_url() for each in (*builds, *quotes)]
    issued = quotes.get(state="issued")
    found = {
        "pages": {page: client.get(page).status_code for page in pages},
        "builds": [buildfile.read(buildfile.dump(build.document)) for build in builds],
        "edited": records(["nvidia-l40s"])[0]["notes"],
        "cost": str(best_costs(["samsung-990-pro-2tb"], today=DAY)["samsung-990-pro-2tb"]),
        "number": issued.number,
        "totals": [
            [option["total"] for option in PricedQuoteSchema.of(document).model_dump()["options"]]
            for document in (services.document_of(quote, today=DAY) for quote in quotes)
        ],
        "pdf": hashlib.sha256(services.export(issued, "pdf", today=DAY)).hexdigest(),
    }
    print(json.dumps(found))
