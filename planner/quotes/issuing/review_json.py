"""What the review page shows, as JSON. It holds costs, so it is apart from the quote's JSON."""

from typing import Any

from planner.quotes.exports.json import decimal_text
from planner.quotes.issuing.issue import unconfirmed_acceptance
from planner.quotes.issuing.review import all_warnings, review
from planner.quotes.models import Quote
from planner.quotes.pricing.priced_draft import PricedDraft


def review_json(quote: Quote, priced: PricedDraft) -> dict[str, Any]:
    found = review(priced)
    return {
        "problems": found.problems,
        "needs_override": bool(found.unvalidated),
        "prices_to_confirm": [
            {"description": d.description, "unit_price": decimal_text(d.price), "reason": d.reason}
            for d in found.prices_to_confirm
        ],
        "acceptance_to_confirm": unconfirmed_acceptance(quote, quote.previous) or None,
        "warnings": all_warnings(priced),
        "margins": [
            {
                "option": figures.quoted.name,
                "cost": decimal_text(figures.margin.cost),
                "margin": decimal_text(figures.margin.amount),
            }
            for figures in priced.prices.values()
        ],
    }
