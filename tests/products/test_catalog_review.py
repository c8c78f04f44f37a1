import json

from django.urls import reverse

from catalog.models import Cooler
from catalog.records.loading import record_of
from tests.products.support import a_product
from tests.quotes.support import words_of


def test_the_review_of_a_part_names_the_products_that_it_would_break(starter, client, editor):
    a_product(name="Lab 4")
    client.force_login(editor)
    cooler = record_of(Cooler.objects.get(slug="noctua-nh-u14s-tr5-sp6"))

    def review(**change):
        sent = {"record": json.dumps(cooler | change)}
        return words_of(client.post(reverse("builds:consequences"), sent))

    assert "no longer be offered this product: Lab 4" in review(state="retired")
    assert "Lab 4 Valid → Not valid" in review(height_mm=250)
