"""What each kind of person does, request by request, and what they then expect to find."""

import csv
import io
import json
import random
import time
from collections import Counter

import yaml

from tests.http_browser import HTMX, WrongAnswer

DRIVE = "samsung-990-pro-2tb"
PRICE_ROWS = 20_000
# As in the pages' `hx-trigger`s.
FIXES_DELAY = 0.2
IMPORT_POLL = 0.6


class TimeUp(Exception):
    pass


class Person:
    def __init__(self, run, browser, seed):
        self.run, self.browser, self.chance = run, browser, random.Random(seed)
        self.facts = run.site.facts

    def timed(self, label, answer):
        self.run.samples[label].append(answer.ms)
        return answer

    def pause(self, low=0.4, high=1.6):
        if self.run.over.wait(self.run.pause * self.chance.uniform(low, high)):
            raise TimeUp

    def new_build(self):
        """Opens an example in the builder; gives its address, its page and its document."""
        slug = self.chance.choice(list(self.facts["examples"]))
        self.timed("start page", self.browser.get("/"))
        url = self.timed("new build", self.browser.post("/builds/new/", {"example": slug})).location
        return url, self.timed("builder page", self.browser.get(url)), self.facts["examples"][slug]


class Monitor(Person):
    def work(self):
        while not self.run.over.wait(0.2):
            self.timed("baseline: /healthz", self.browser.get("/healthz"))


def _contents(document):
    counts = Counter()
    for line in document["parts"]:
        counts[line["part"]] += line.get("count", 1)
    return document["name"], counts


class Planner(Person):
    """A visitor in the builder, who keeps their own account of what the build should hold."""

    url = None

    def work(self):
        self.pause(0, 1)
        self.url, page, document = self.new_build()
        self.version, self.tab, self.card = 1, page.field("tab"), document["parts"][0]["part"]
        self.expected, self.before = _contents(document), []
        while True:
            self.chance.choice([self.try_another_card, self.try_a_drive, self.rename])()

    def try_another_card(self):
        name, counts = self.expected
        line = {"line": f"{self.card}.1"}
        fixes = self.edit("more", line, (name, counts + Counter([self.card])))
        if fixes and (offered := fixes.field("document")):
            values = {"document": offered, "label": "The first fix"}
            self.edit("apply", values, _contents(json.loads(offered)))
            self.undo()
        self.edit("fewer", line, (name, counts))

    def try_a_drive(self):
        name, counts = self.expected
        self.pause()
        self.timed("picker", self.browser.get(f"{self.url}pick/storage/?q=990", headers=HTMX))
        self.edit("pick", {"part": DRIVE}, (name, counts + Counter([DRIVE])))
        self.undo()

    def rename(self):
        name = f"Machine, version {self.version}"
        self.edit("rename", {"name": name}, (name, self.expected[1]))

    def undo(self):
        self.edit("undo", {}, self.before[-1])
        del self.before[-2:]

    def edit(self, action, values, expected):
        """Gives the fixes, if the page goes on to ask for them."""
        self.pause()
        values = {"version": self.version, "tab": self.tab, **values}
        page = self.browser.post(f"{self.url}edit/{action}/", values, expect=200, headers=HTMX)
        if self.timed("edit", page).version != self.version + 1:
            raise WrongAnswer(f"lost edit: {action} on version {self.version} of {self.url}")
        self.before.append(self.expected)
        self.version, self.expected, self.tab = page.version, expected, page.field("tab")
        if fixes := page.find(r'id="problems"\s+hx-get="([^"]+)"'):
            time.sleep(FIXES_DELAY)
            return self.timed("fixes", self.browser.get(fixes, headers=HTMX))
        return None

    def faults(self):
        if self.url is None:
            return
        stored = _contents(yaml.safe_load(self.browser.get(f"{self.url}download/yaml/").content))
        if (stored, self.browser.get(self.url).version) != (self.expected, self.version):
            yield f"lost edit: {self.url} holds {stored}, not {self.expected}"


class Seller(Person):
    """Goes from an example to an issued quote and its PDF, again and again."""

    def pause(self):
        # Faster than anyone works, so that issues meet each other within a minute's run.
        super().pause(0.1, 0.4)

    def work(self):
        while True:
            self.pause()
            key = self.new_build()[0].split("/")[2]
            url = self.timed("new quote", self.browser.post(f"/quotes/from/{key}/")).location
            editor = self.timed("quote editor", self.browser.get(url))
            self.pause()
            seen, customer = editor.field("seen"), self.chance.choice(self.facts["customers"])
            values = json.loads(seen) | {"seen": seen, "shown": editor.field("shown")}
            values |= {"customer_id": customer, "taxes": "VAT 20"}
            self.timed("quote edit", self.browser.post(url, values, expect=200, headers=HTMX))
            self.issue(url)
            page = self.timed("issued quote", self.browser.get(url))
            self.run.numbers.append(page.find(r"Issued as (\S+)\."))
            pdf = self.timed("PDF download", self.browser.get(f"{url}quote.pdf"))
            if not pdf.content.startswith(b"%PDF"):
                raise WrongAnswer(f"{url} has no PDF")
            self.timed("quote list", self.browser.get("/quotes/"))

    def issue(self, url):
        # The price file may change a quote between its review and its issue, but only once.
        for _attempt in range(2):
            review = self.timed("quote review", self.browser.get(f"{url}issue/"))
            self.pause()
            values = {
                "fingerprint": review.field("fingerprint"),
                "confirm_prices": "on",
                "override_reason": "Agreed with the customer",
            }
            answer = self.browser.post(f"{url}issue/", values, expect=(200, 302))
            if answer.status == 302:
                self.timed("issue", answer)
                return
        raise WrongAnswer(f"{url} was refused: {answer.find(r'notice error[^>]*>([^<]*)')}")


class Buyer(Person):
    """Uploads a distributor's file a quarter of the way through the run, and applies it."""

    def work(self):
        content = self.price_file()
        self.run.over.wait(self.run.seconds / 4)
        values = {"upload": "prices", "prices-supplier": self.facts["supplier"]}
        start = time.perf_counter()
        url = self.browser.upload("/admin/files/", values, "prices-file", "a.csv", content).location
        preview = self.settled(url)
        self.browser.post(f"{url}apply/", {"reading": preview.field("reading")})
        if f"{url}undo/" not in self.settled(url).text:
            raise WrongAnswer("the price file was not applied")
        late = " (finished after the others had stopped)" if self.run.over.is_set() else ""
        took = time.perf_counter() - start
        print(
            f"price file of {PRICE_ROWS:,} rows: uploaded, read and applied in {took:.1f} s{late}"
        )

    def settled(self, url):
        while 'id="working"' in (page := self.browser.get(url, headers=HTMX)).text:
            time.sleep(IMPORT_POLL)
        return page

    def price_file(self):
        rows = [row[1:] for row in self.facts["costs"]]
        rows += [("Other", f"X{n:07}-B", "19.90") for n in range(PRICE_ROWS - len(rows))]
        self.chance.shuffle(rows)
        text = io.StringIO()
        csv.writer(text).writerows([("Manufacturer", "MPN", "Cost"), *rows])
        return text.getvalue()
