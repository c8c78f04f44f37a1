"""A part's selling price over time, drawn from the catalog's history. It never shows a cost."""

from datetime import date
from decimal import Decimal

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString

from catalog.imports.models import ImportJob
from catalog.models import Change, Part
from catalog.services import state

WIDTH, HEIGHT = 560, 200
LEFT, RIGHT, TOP, BOTTOM = 92, 16, 16, 32
MAX_CHARTED_CHANGES = 400


def price_history(part: Part, currency: str) -> list[tuple[date, Decimal]]:
    """The price at the end of each day on which it was set, since it has been in this currency."""
    changes = Change.objects.filter(slug=part.slug, after__has_key="price").order_by("-pk")
    undone = ImportJob.objects.filter(state=ImportJob.State.UNDONE).only("pk")
    changes = changes.exclude(batch__in=[job.batch for job in undone])
    points: dict[date, Decimal] = {}
    if part.price and part.price_date:
        points[part.price_date] = part.price
    for change in changes[:MAX_CHARTED_CHANGES]:
        after = change.after or {}
        if change.currency != currency and change.action != "converted":
            break
        stated = after.get("price_date")
        day = date.fromisoformat(stated) if stated else timezone.localdate(change.at)
        # Newest first: a price that was reverted or replaced on its own day is passed over.
        if after["price"] and (not points or day < min(points)):
            points[day] = Decimal(after["price"])
        if change.action in ("converted", "created"):
            break
    return sorted(points.items())


def price_chart(part: Part) -> SafeString:
    """SVG, or nothing for a part that has had fewer than two dated prices."""
    currency = state.current().currency
    points = price_history(part, currency)
    if len(points) < 2:
        return SafeString()
    first, last = points[0][0], points[-1][0]
    low, high = min(price for _, price in points), max(price for _, price in points)

    def x_of(day: date) -> int:
        share = (day - first) / (last - first)
        return round(LEFT + 8 + share * (WIDTH - LEFT - RIGHT - 32))

    def y_of(price: Decimal) -> int:
        share = float((high - price) / (high - low)) if high > low else 0.5
        return round(TOP + share * (HEIGHT - TOP - BOTTOM - 10))

    dots = [{"x": x_of(day), "y": y_of(price), "day": day, "price": price} for day, price in points]
    steps = "".join(f"H{dot['x']}V{dot['y']}" for dot in dots[1:])
    context = {
        "currency": currency,
        "dots": dots,
        "path": f"M{dots[0]['x']} {dots[0]['y']}{steps}H{WIDTH - RIGHT}",
        "levels": [{"y": y_of(price), "price": price} for price in sorted({low, high})],
        "box": {"width": WIDTH, "height": HEIGHT, "left": LEFT, "right": WIDTH - RIGHT},
    }
    return render_to_string("imports/price_chart.svg", context)
