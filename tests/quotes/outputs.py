"""Reads each option's net, taxes and total back out of every output, as its reader would."""

import csv
import io
import re
from decimal import Decimal

import openpyxl
import pypdf
from django.test import Client
from django.urls import reverse

from planner.quotes import services
from planner.quotes.schema.responses import PricedQuoteSchema
from tests.clock import TODAY
from tests.quotes.support import words_of

MONEY = r"[$€]([\d,]+\.\d\d)"
# One option's totals under its lines. The comparison has several amounts in a row instead.
SUMS = re.compile(rf"Net {MONEY}((?: \w+ [\d.]+%(?: on \S+)? \S+)*) Total {MONEY}")


def figures(net, taxes, total):
    def exact(value):
        return Decimal(str(value).replace(",", ""))

    return exact(net), [exact(tax) for tax in taxes], exact(total)


def pdf_text(content):
    pages = pypdf.PdfReader(io.BytesIO(content)).pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def pdf_pages(content):
    return len(pypdf.PdfReader(io.BytesIO(content)).pages)


def in_text(text, count):
    return [
        figures(net, re.findall(rf"%(?: on \S+)? {MONEY}", taxes), total)
        for net, taxes, total in SUMS.findall(text)[-count:]
    ]


def in_workbook(content):
    found = []
    for sheet in openpyxl.load_workbook(io.BytesIO(content), data_only=True).worksheets[1:]:
        rows = [(row[0], row[6]) for row in sheet.iter_rows(values_only=True)]
        labels = [label for label, _ in rows]
        net, *taxes, total = (v for _, v in rows[labels.index("Net") : labels.index("Total") + 1])
        found.append(figures(net, taxes, total))
    return found


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def in_csv(content):
    options = {}
    for row in csv_rows(content):
        if row["kind"] in ("net", "tax", "total"):
            options.setdefault(row["option"], []).append(row["amount"])
    return [figures(net, taxes, total) for net, *taxes, total in options.values()]


def download(quote, format):
    response = Client().get(reverse("quotes:link-download", args=[quote.link_key, format]))
    assert response.status_code == 200
    return response.content


def customer_page(quote):
    return words_of(Client().get(reverse("quotes:link", args=[quote.link_key])))


def assert_every_output_shows(quote, *expected):
    """`expected` is a (net, taxes, total) for each option."""
    wanted = [figures(*option) for option in expected]
    options = PricedQuoteSchema.of(services.document_of(quote, today=TODAY)).model_dump()["options"]
    found = {
        "screen": in_text(customer_page(quote), len(wanted)),
        "pdf": in_text(pdf_text(download(quote, "pdf")), len(wanted)),
        "xlsx": in_workbook(download(quote, "xlsx")),
        "csv": in_csv(download(quote, "csv")),
        "json": [figures(o["net"], [t["amount"] for t in o["taxes"]], o["total"]) for o in options],
    }
    assert found == dict.fromkeys(found, wanted)
