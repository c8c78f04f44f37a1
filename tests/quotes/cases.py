"""Quotes with independently worked totals, and a second calculation in exact fractions."""

import math
from fractions import Fraction

from tests.quotes.support import line, option

THREE_TIERS = [
    option(line(price, description="System"), name=name, units=3, discount="5%")
    for name, price in (("Good", "18500"), ("Better", "27900"), ("Best", "38750"))
]
LOT = option(
    line("9000.00", description="Switch"),
    line("900.00", 8, description="Warranty", optional=True),
    systems=[
        {"name": "Server", "units": 3, "lines": [line("20000.00"), line("450.00")]},
        {"name": "Workstation", "units": 5, "lines": [line("8000.00")]},
    ],
    discount="5%",
)
CONVERTED = {
    "name": "Cards",
    "parts": [{"part": "card", "count": 3, "override": {"price": 1249.5}}],
}

# Each is the options, the rest of the quote file, and a (net, taxes, total) for each option.
MONEY_CASES = {
    "tax-on-the-sum": (
        [option(line("10.07"), line("20.07"), line("30.07"))],
        {},
        [("60.21", ["12.64"], "72.85")],
    ),
    "half-a-cent-rounds-up": (
        [option(line("1,000.50"))],
        {},
        [("1000.50", ["210.11"], "1210.61")],
    ),
    "discount-before-tax": (
        [option(line("10000.00", 3), discount="3000.00")],
        {"tax": "23"},
        [("27000.00", ["6210.00"], "33210.00")],
    ),
    "discount-shared-among-rates": (
        [option(line("9000.00"), line("1500.00", tax="9"), discount="1000.00")],
        {},
        [("9500.00", ["1710.00", "122.14"], "11332.14")],
    ),
    # 10% of 30,000 is 3,000. VAT is on 27,000, and the deposit comes off whole.
    "a-discount-leaves-a-deposit-whole": (
        [option(line("30000.00"), line("-4000.00", tax="none", once=True), discount="10%")],
        {},
        [("23000.00", ["5670.00"], "28670.00")],
    ),
    # The 1,000 is shared 9,000 : 1,000, so the bases are 9,000 − 900 − 6,000 and 1,000 − 100.
    "a-credit-takes-no-share-of-a-discount": (
        [option(line("9000.00"), line("-6000.00"), line("1000.00", tax="9"), discount="1000.00")],
        {},
        [("3000.00", ["441.00", "81.00"], "3522.00")],
    ),
    "two-taxes-on-one-net": (
        [option(line("1100.10"), discount="100.00")],
        {"tax": "GST 5 + QST 9.975"},
        [("1000.10", ["50.01", "99.76"], "1149.87")],
    ),
    "unit-price-converted-first": (
        [option(build=CONVERTED)],
        {"currency": "EUR", "exchange_rate": "0.9234"},
        [("3461.37", ["726.89"], "4188.26")],
    ),
    # 3 × 20,450 + 5 × 8,000 + 9,000 is 110,350, less 5%. The warranty is outside.
    "systems-are-summed-and-optional-lines-are-not": (
        [LOT],
        {},
        [("104832.50", ["22014.83"], "126847.33")],
    ),
    "options-are-never-summed": (
        THREE_TIERS,
        {},
        [
            ("52725.00", ["11072.25"], "63797.25"),
            ("79515.00", ["16698.15"], "96213.15"),
            ("110437.50", ["23191.88"], "133629.38"),
        ],
    ),
}


def random_option(dice, places):
    """Small prices and round rates make exact halves and tied remainders common."""

    def amount():
        units = dice.randrange(1, dice.choice([30, 10**4, 10**7]))
        return f"{units // 100}.{units % 100:02d}" if places else str(units)

    def lines(fewest, most):
        return [
            line(
                amount(),
                dice.choice([1, 1, 2, 7, "0.5", "2.25"]),
                discount=dice.choice([None, None, "10%", "12.5%", "33.333%", "100%"]),
                tax=dice.choice(["21", "9", "0", "5 + 9.975", "5", "50"]),
                once=dice.random() < 0.2,
                optional=place > 0 and dice.random() < 0.25,
            )
            for place in range(dice.randint(fewest, most))
        ]

    def system():
        return {"units": dice.choice([1, 3, 40]), "lines": lines(1, 4)}

    if dice.random() < 0.3:
        chosen = option() | system()
    else:
        chosen = option(*lines(0, 3), systems=[system() for _ in range(dice.randint(1, 3))])
    subtotal = in_fractions(chosen, places)[0]
    # Small credits, which the option can still bear after any of the discounts below.
    for optional in (False, True):
        if subtotal > 1000 and dice.random() < 0.5:
            credit, tax = dice.randint(1, 400), dice.choice(["21", "0"])
            more = {"discount": None, "tax": tax, "once": True, "optional": optional}
            dice.choice(groups_of(chosen))["lines"].append(line(str(-credit), **more))
            subtotal -= credit
    some = dice.randint(0, int(subtotal * 10**places))
    off = f"{some // 100}.{some % 100:02d}" if places else str(some)
    return chosen | {"discount": dice.choice([None, "5%", "7.5%", off, off])}


def groups_of(option):
    return [*option.get("systems", ()), option]


def in_fractions(option, places, ticked=()):
    """`ticked` holds the optional lines that count, by identity."""
    unit = Fraction(1, 10**places)

    def nearest(value):
        size = math.floor(abs(value) / unit + Fraction(1, 2)) * unit
        return size if value >= 0 else -size

    def share(text):
        return Fraction(text[:-1]) / 100 if text else 0

    nets, charges = {}, {}
    # Rates are listed, and their ties settled, in the order printed: optional lines come last.
    printed = [
        (group, item)
        for group in groups_of(option)
        for item in sorted(group["lines"], key=lambda each: each["optional"])
    ]
    for group, item in printed:
        if item["optional"] and not any(item is each for each in ticked):
            continue
        count = Fraction(item["quantity"]) * (1 if item["once"] else group.get("units", 1))
        net = nearest(count * Fraction(item["unit_price"]) * (1 - share(item["discount"])))
        nets[item["tax"]] = nets.get(item["tax"], 0) + net
        charges[item["tax"]] = charges.get(item["tax"], 0) + max(net, 0)
    charged = sum(charges.values())
    subtotal, typed = sum(nets.values()), option.get("discount") or "0"
    off = nearest(charged * share(typed)) if typed.endswith("%") else Fraction(typed)
    due = {tax: off * part / charged if off else 0 for tax, part in charges.items()}
    given = {tax: math.floor(value / unit) * unit for tax, value in due.items()}
    while sum(given.values()) < off:
        given[max(due, key=lambda tax: due[tax] - given[tax])] += unit
    bases = {}
    for tax, net in nets.items():
        for rate in map(Fraction, tax.split(" + ")):
            bases[rate] = bases.get(rate, 0) + net - given[tax]
    taxes = [nearest(base * rate / 100) for rate, base in bases.items()]
    return subtotal - off, taxes, subtotal - off + sum(taxes)
