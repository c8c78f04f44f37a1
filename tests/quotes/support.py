"""Makes quotes, and drives the editor as a browser without JavaScript would."""

import html
import re
from html.parser import HTMLParser

from django.test import Client
from django.urls import resolve, reverse

from planner.quotes import services
from planner.quotes.drafts import storage
from planner.quotes.from_file import issue_quote_file, read_quote, store_quote_file
from tests.clock import TODAY


def line(price, quantity=1, **more):
    return {"description": "Item", "quantity": quantity, "unit_price": price, **more}


def option(*lines, **more):
    return {"name": "Only", "lines": list(lines), **more}


def cards(count=2, **more):
    """An option whose build is only the `card` fixture, so it is not valid."""
    return option(build={"name": "Cards", "parts": [{"part": "card", "count": count}]}, **more)


def a_file(*options, today=TODAY, **more):
    data = {"customer": {"name": "Example Lab"}, "tax": "21", "options": list(options), **more}
    return read_quote(data, today=today)


def a_draft(*options, **more):
    return store_quote_file(priced=a_file(*options, **more), user=None)


def an_issued(*options, confirm_prices=False, **more):
    priced = a_file(*options, **more)
    return issue_quote_file(
        priced=priced, user=None, confirm_prices=confirm_prices, override_reason="Spare cards"
    )


def revision_of(quote):
    return services.revise_quote(quote=quote, user=None, today=TODAY)


def link_of(quote):
    return reverse("quotes:link", args=[quote.link_key])


def accept(quote, name="Buyer", note=""):
    """The text of the page that the customer gets for accepting the first option."""
    answer = {"option": storage.stored_draft(quote).options[0].id, "name": name, "note": note}
    return words_of(Client().post(link_of(quote), answer, follow=True))


def listed(client):
    return words_of(client.get(reverse("quotes:index")))


def options_of(quote):
    quote.refresh_from_db()
    return storage.current_draft(quote).options


def words_of(response):
    """A page's text, with single spaces."""
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


class _Controls(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.values, self.open, self.actions = {}, None, {}
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "button" and "formaction" in attrs:
            route = resolve(attrs["formaction"])
            ids = [value for key, value in route.captured_kwargs.items() if key != "pk"]
            name = f"{route.url_name}:{ids[-1]}" if ids else route.url_name
            self.actions[name] = attrs["formaction"]
        if tag == "input" and "name" in attrs and attrs.get("type") not in ("checkbox", "radio"):
            self.values[attrs["name"]] = attrs.get("value", "")
        elif tag in ("select", "textarea") and "name" in attrs:
            self.open = (tag, attrs["name"])
            if tag == "textarea":
                self.values[attrs["name"]] = ""
        elif tag == "option" and self.open and "selected" in attrs:
            self.values[self.open[1]] = attrs["value"]
        elif tag == "option" and self.open:
            self.values.setdefault(self.open[1], attrs["value"])

    def handle_data(self, data):
        if self.open and self.open[0] == "textarea":
            self.values[self.open[1]] += data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.open = None


class Tab:
    """An open page. Each submission sends every field that the page last showed."""

    def __init__(self, client, url, **headers):
        self.client, self.url, self.headers = client, url, headers
        self._show(client.get(url, headers=headers))

    def _show(self, response):
        assert response.status_code == 200
        self.response, self.text = response, words_of(response)
        controls = _Controls(response.text)
        self.values, self.actions = controls.values, {"save": self.url, **controls.actions}
        return self

    def press(self, button="save", typed=None):
        """`button` is a route's name, with the id that it acts on, as in `copy-option:ID`."""
        url, data = self.actions[button], self.values | (typed or {})
        return self._show(self.client.post(url, data, headers=self.headers, follow=True))


def editor(client, quote, **headers):
    return Tab(client, quote.get_absolute_url(), **headers)


def system_of(quote, option=0):
    return options_of(quote)[option].systems[0]


def field(quote, name, option=0, line=None):
    """The input name of an option's field, of its first system's units, or of a line's field."""
    chosen = options_of(quote)[option]
    if line is None:
        return f"{chosen.systems[0].id if name == 'units' else chosen.id}-{name}"
    return [f"{group.id}-{each.id}-{name}" for group in chosen.groups for each in group.lines][line]
