"""Makes products from the examples, and reads their pages as a buyer would."""

import html
import io
import re
from decimal import Decimal
from typing import NamedTuple
from urllib.parse import urlencode

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from planner.builds.examples import examples
from planner.products import services
from planner.products.choices import Choices, PartChoice, ServiceChoice

ASKING = {"contact": "Buyer", "email": "buyer@example.org", "units": 1}
WARRANTIES = (ServiceChoice("One year", Decimal(50)), ServiceChoice("Three years", Decimal(900)))


def a_product(*parts, example="four-card-lab", counts=(), published=True, **more):
    """A part is a slug, or a slug with its count."""
    document = next(each.document for each in examples() if each.slug == example)
    chosen = tuple(PartChoice(*([part] if isinstance(part, str) else part)) for part in parts)
    choices = Choices(parts=chosen, counts=counts, warranty=more.pop("warranty", ()))
    product = services.create_product(document=document | more)
    return services.update_product(product=product, version=1, choices=choices, published=published)


def a_picture(name="photo.png", size=(40, 30)):
    Image.new("RGB", size, "teal").save(png := io.BytesIO(), "PNG")
    return SimpleUploadedFile(name, png.getvalue())


def _words(markup):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", markup)).split())


def _money(text):
    sign, digits = re.search(r"([+−]?)\$([\d,]+\.\d\d)", text).groups()
    return Decimal(digits.replace(",", "")) * (-1 if sign == "−" else 1)


class Radio(NamedTuple):
    group: str
    key: str
    state: str  # checked, disabled or empty
    text: str

    @property
    def price_change(self):
        return 0 if "same price" in self.text else _money(self.text)


class BuyersPage:
    def __init__(self, client, product, chosen=None, **headers):
        self.client, self.product = client, product
        self.response = client.get(product.get_absolute_url(), chosen, headers=headers)
        assert self.response.status_code == 200
        self.text = _words(self.response.text)
        self.radios = [
            Radio(*re.search(r'name="(\w+)"\s+value="(.*?)"\s+(\w*)', row).groups(), _words(row))
            for row in re.findall(r'<label class="choice">(.*?)</label>', self.response.text, re.S)
        ]
        self.chosen = {radio.group: radio.key for radio in self.radios if radio.state == "checked"}

    @property
    def price(self):
        return _money(self.response.text.partition('id="price"')[2])

    @property
    def request_address(self):
        address = re.search(r'id="request".*?formaction="(.*?)"', self.response.text, re.S)[1]
        return f"{address}?{urlencode(self.chosen)}"

    def radio(self, key):
        return next(radio for radio in self.radios if radio.key == key)

    def choose(self, key):
        chosen = self.chosen | {self.radio(key).group: key}
        return BuyersPage(self.client, self.product, chosen, HX_Request="true")
