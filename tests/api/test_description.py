"""Schemathesis sends what the OpenAPI description allows, and what it does not."""

import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from hypothesis import Phase, given, settings, strategies
from schemathesis.specs.openapi import checks

from planner.accounts.tokens import create_token
from planner.api.routes.builds import BUILD_EXAMPLE
from planner.api.routes.quotes import QUOTE_EXAMPLE
from planner.api.urls import api as description
from planner.builds.buildfile import normalise
from planner.builds.services import create_build
from planner.quotes.from_file import issue_quote_file, read_quote, store_quote_file
from planner.quotes.issuing.acceptance import accept_quote
from planner.quotes.services import seller_today
from tests.products.support import a_product
from tests.quotes.support import an_issued, option

JSON = "application/json"
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
OPERATIONS = [
    (method.upper(), path)
    for path, methods in description.get_openapi_schema(path_prefix="/api/v1/")["paths"].items()
    for method in methods
]
# Their bodies, which are slow to generate, go to the same readers as those of /check and /price.
REPEATS = {
    ("POST", "/api/v1/builds"),
    ("PUT", "/api/v1/builds/{key}"),
    ("POST", "/api/v1/quotes"),
    ("PUT", "/api/v1/quotes/{id}"),
}


@pytest.fixture(scope="module")
def schema():
    # As Django's own test client does: the test's transaction must outlive each request.
    both = (signals.request_started, signals.request_finished)
    for signal in both:
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/openapi.json", get_wsgi_application())
    for signal in both:
        signal.connect(close_old_connections)


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_no_server_error_or_mismatch(schema, sales, method, path, request):
    if "/quotes" not in path:
        request.getfixturevalue("starter")
    headers = {"Authorization": f"Bearer {create_token(user=sales, name='schemathesis')}"}
    operation = schema[path][method]
    existing = {"id": "nvidia-l40s"}
    if "/builds/" in path:
        existing = {"key": create_build(document=normalise(BUILD_EXAMPLE), owner=sales).key}
    elif "/quotes/" in path:
        file = read_quote(QUOTE_EXAMPLE, today=seller_today())
        store = issue_quote_file if path.endswith("/withdraw") else store_quote_file
        existing = {"id": store(priced=file, user=sales).pk}
    elif "/products" in path:
        existing = {"slug": a_product().slug}
    if any(word in path for word in ("/confirmation", "/purchase-list", "/handover")):
        request.getfixturevalue("starter")
        order = an_issued(option(build=BUILD_EXAMPLE), confirm_prices=True)
        accept_quote(
            quote=order, option_id=next(iter(order.totals)), name="B", today=seller_today()
        )
        existing = {"id": order.pk} | ({"system": 1} if "{system}" in path else {})
    statuses = []

    def send(case):
        statuses.append(case.call_and_validate(headers=headers, checks=CHECKS).status_code)

    # Random bodies are nearly all refused, so the description's own example goes first.
    parameters = existing | {"format": "csv"} if "{" in path else {}
    known = {"path_parameters": parameters, "query": {"version": 1} if method == "PUT" else {}}
    if body := operation.definition.raw.get("requestBody"):
        known |= {"body": body["content"][JSON]["example"], "media_type": JSON}
    send(operation.Case(**known))
    assert statuses[0] < 300

    @given(strategies.data())
    @settings(max_examples=4 if (method, path) in REPEATS else 15, phases=[Phase.generate])
    def probe(data):
        modes = [schemathesis.GenerationMode.POSITIVE]
        if "{" in path or method == "POST":
            modes.append(schemathesis.GenerationMode.NEGATIVE)
        mode = data.draw(strategies.sampled_from(modes))
        case = data.draw(operation.as_strategy(generation_mode=mode))
        if "{" in path and not data.draw(strategies.booleans()):
            case.path_parameters.update(existing)
        send(case)

    probe()
    assert len(statuses) > 1
