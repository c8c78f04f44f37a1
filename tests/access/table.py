"""Who may do what, for every URL. It follows the roles in the manual, never what a view does.

| Visitor, no account | The catalog, the advisor, builds of their own and shared ones, and quote
|                     | requests. On a closed site, only the links that were sent to them
| Sales               | Also cost and margin, customers and quotes
| Catalog editor      | Parts, prices and imports
| Administrator       | All of that, and users, company details and rule policy

A build is its owner's alone, whatever anyone's role; its share link lets anyone read it.
The `{names}` in a path come from `world.py`.
"""

from dataclasses import dataclass, field, replace

from catalog.kinds import KINDS

NOBODY = frozenset()
ADMINISTRATORS = frozenset({"administrator"})
EDITORS = ADMINISTRATORS | {"editor"}
SALES = ADMINISTRATORS | {"sales"}
MEMBER = frozenset({"member"})  # signed in, with no role; owns the build `{members}`
SIGNED_IN = EDITORS | SALES | MEMBER
OWNER = frozenset({"owner"})  # the visitor who made the build `{key}`
VISITORS = OWNER | {"visitor"}  # the other holds the link `{share}`, and has a build of their own
ANYONE = SIGNED_IN | VISITORS

# The rows of "Limits on visitors" in docs/limits.md, by their first word.
LIMITS = {
    "edit": "Edits",
    "compute": "Checks",
    "create": "New",
    "search": "Advisor",
    "mail": "Password",
}


@dataclass(frozen=True)
class Row:
    path: str
    get: frozenset = NOBODY
    post: frozenset = NOBODY
    put: frozenset = NOBODY
    delete: frozenset = NOBODY
    limit: str = ""  # the allowance that a visitor's request uses; of a form, only when posted
    form: bool = False
    stays_open: bool = False  # to visitors, on a closed site
    data: dict = field(default_factory=dict)
    methods: tuple = ("GET", "POST")  # those that are tried

    def allowed(self, method, *, closed=False):
        who = getattr(self, method.lower())
        return who - VISITORS if closed and not self.stays_open else who

    def limit_of(self, method):
        return "" if self.form and method == "GET" else self.limit


def _reads(path, methods=("get",), *, stays_open=True, **more):
    yield Row(path, **dict.fromkeys(methods, OWNER), **more)
    link = path.replace("{key}", "{share}")
    yield Row(link, **dict.fromkeys(methods, ANYONE), stays_open=stays_open, **more)


def _edits(path, methods=("get",), **more):
    yield Row(path, **dict.fromkeys(methods, OWNER), **more)
    yield Row(path.replace("{key}", "{share}"), **more)


def _admin(model, who, *, add=True, change=True, delete=True):
    path = f"/admin/{model}/"
    row = f"{path}{{{model.replace('/', '_')}}}/"
    yield Row(path, who, who)
    yield Row(f"{path}add/", *[who if add else NOBODY] * 2)
    yield Row(f"{row}change/", who, who if change else NOBODY)
    yield Row(f"{row}delete/", *[who if delete else NOBODY] * 2)
    yield Row(f"{row}history/", who, who)
    # Django's old address of the change page only redirects to it, for any staff.
    yield Row(row, EDITORS, EDITORS)


BOTH, POST = ("get", "post"), ("post",)
BUILD = {"name": "Two cards", "parts": [{"part": "test-gpu", "count": 2}]}
WORK = {"model": "llama-3.1-8b", "task": "qlora"}
QUOTE = {
    "customer": {"name": "Example Lab"},
    "tax": "21",
    "options": [{"name": "Only", "lines": [{"description": "Assembly", "unit_price": "450"}]}],
}
ASKING = {"contact": "A buyer", "email": "buyer@example.com", "units": 1}

SITE = [
    Row("/healthz", ANYONE, ANYONE, stays_open=True),
    Row("/favicon.ico", ANYONE, ANYONE, stays_open=True),
    Row("/brand/0f766e.css", ANYONE, stays_open=True),
    Row("/brand/0.png", ANYONE, stays_open=True),
    Row("/api/v1/", ANYONE, ANYONE, stays_open=True),
    Row("/api/v1/docs", ANYONE, ANYONE, stays_open=True),
    Row("/api/v1/openapi.json", ANYONE, stays_open=True, methods=("GET",)),
    Row("/accounts/", SIGNED_IN, SIGNED_IN),
    Row("/accounts/sign-in/", ANYONE, ANYONE, limit="create", form=True, stays_open=True),
    Row("/accounts/sign-out/", post=ANYONE),
    Row("/accounts/set-up/{set_up}/"),  # there is an administrator already
    Row("/accounts/password/", SIGNED_IN, SIGNED_IN),
    Row("/accounts/reset/", ANYONE, ANYONE, limit="mail", form=True, stays_open=True),
    Row("/accounts/reset/{reset}/", ANYONE, ANYONE, stays_open=True),
    Row("/accounts/tokens/{members_token}/revoke/", post=MEMBER),
    Row("/catalog/", ANYONE),
    Row("/catalog/gpu/", ANYONE),
    Row("/catalog/gpu/compare/?part=test-gpu", ANYONE),
    Row("/catalog/parts/test-gpu/", ANYONE),
    Row("/catalog/parts/draft-gpu/", EDITORS),
    Row("/catalog/parts/test-gpu/0.webp", ANYONE),
    # A shared build's findings link to these.
    Row("/rules/", ANYONE, stays_open=True),
    Row("/rules/not-checked/", ANYONE, stays_open=True),
    Row("/rules/slot-fit/", ANYONE, stays_open=True),
    Row("/advisor/", ANYONE, ANYONE, limit="compute"),
    Row("/advisor/?model=llama-3.1-8b&task=qlora", ANYONE, limit="search", methods=("GET",)),
    Row("/advisor/parts/?owned=test", ANYONE, limit="compute"),
    Row("/advisor/quote/", post=SALES),
]

BUILDS = [
    Row("/", ANYONE, limit="compute"),
    Row("/builds/", ANYONE, limit="compute"),
    Row("/builds/new/", post=ANYONE, limit="create"),
    Row("/builds/open/", post=ANYONE, limit="create", data={"document": "parts: []"}),
    Row("/builds/paste/", ANYONE, ANYONE, limit="search", form=True),
    Row("/builds/paste/confirm/", post=ANYONE, limit="create"),
    Row("/builds/wanted/", EDITORS),
    Row("/builds/wanted/{unlisted}/draft/", post=EDITORS),
    Row("/builds/consequences/", post=EDITORS),
    Row("/builds/try-board/", post=EDITORS),
    Row("/builds/{members}/", MEMBER),
    Row("/builds/{members}/delete/", MEMBER, MEMBER),
    *_reads("/builds/{key}/", limit="edit"),
    *_reads("/builds/{key}/parts-list/", limit="compute"),
    *_reads("/builds/{key}/facilities/", limit="compute"),
    *_reads("/builds/{key}/download/csv/", limit="compute"),
    *_reads("/builds/{key}/handover/", limit="compute"),
    *_reads("/builds/{key}/acceptance/", BOTH, limit="compute"),
    *_reads("/builds/{key}/units/", POST),
    *_reads("/advisor/builds/{key}/rent/", limit="compute"),
    *_reads("/advisor/builds/{key}/models/", limit="compute"),
    *_reads("/builds/{key}/copy/", POST, limit="create", stays_open=False),
    *_reads("/builds/compare/?build={key}&build={key}", limit="compute", stays_open=False),
    *_reads("/builds/?with={key}", limit="compute", stays_open=False),
    *_reads(
        "/quotes/request/{key}/", BOTH, limit="create", form=True, stays_open=False, data=ASKING
    ),
    *_edits("/builds/{key}/edit/rename/", BOTH, limit="edit", data={"version": 1, "name": "New"}),
    *_edits("/builds/{key}/paste/", BOTH, limit="search", form=True),
    *_edits("/builds/{key}/paste/confirm/", POST, limit="create"),
    *_edits("/builds/{key}/share/", BOTH, limit="edit"),
    *_edits("/builds/{key}/delete/", BOTH, limit="edit"),
    *_edits("/builds/{key}/fixes/", limit="compute"),
    *_edits("/builds/{key}/pick/gpu/", limit="compute"),
    *_edits("/builds/{key}/make-valid/", limit="search"),
]

QUOTE_EDITOR_BUTTONS = [
    *("undo", "reprice", "preview", "review", "copy", "discard", "options/add", "lines/add"),
    *(
        f"options/{{option}}/{each}"
        for each in ("copy", "remove", "earlier", "lines", "systems/add")
    ),
    *(f"systems/{{system}}/{button}" for button in ("remove", "outlet", "build")),
    *(f"lines/{{system}}/{{line}}/{button}" for button in ("remove", "optional", "included")),
    *("requirements/add", "requirements/{system}/none/remove"),
    *("clashes/title/mine/0", "clashes/title/theirs", "services/{quotes_service}/add"),
]
QUOTES = [
    Row("/quotes/", SALES),
    Row("/quotes/new/", post=SALES),
    Row("/quotes/from/{key}/"),
    Row("/quotes/from/{share}/", post=SALES),
    Row("/quotes/builder-notice/{share}/", SALES),
    Row("/quotes/{draft}/", SALES, SALES),
    *(Row(f"/quotes/{{draft}}/draft/{button}/", SALES, SALES) for button in QUOTE_EDITOR_BUTTONS),
    Row("/quotes/{draft}/issue/", SALES, SALES),
    Row("/quotes/{issued}/", SALES, SALES),
    Row("/quotes/{issued}/revise/", post=SALES),
    Row("/quotes/{issued}/copy/", post=SALES),
    Row("/quotes/{issued}/withdraw/", post=SALES),
    Row("/quotes/{issued}/answer/", post=SALES),
    Row("/quotes/{issued}/new-link/", post=SALES),
    Row("/quotes/{issued}/quote.pdf", SALES),
    Row("/quotes/{issued}/send/", post=SALES),
    Row("/quotes/{accepted}/order/", SALES),
    Row("/quotes/{accepted}/order.csv", SALES),
    Row("/quotes/{accepted}/purchase-list.csv", SALES),
    Row("/quotes/{accepted}/handover/1.zip", SALES),
    Row("/quotes/mail/", SALES),
    Row("/quotes/mail/1/", post=SALES),
    Row("/quotes/customers/", SALES),
    Row("/quotes/customers/new/", SALES, SALES),
    Row("/quotes/customers/{customer}/", SALES, SALES),
    Row("/quotes/customers/{customer}/remove/", post=SALES),
    Row("/quotes/customers/{customer}/quote/", post=SALES),
    Row("/quotes/requests/", SALES),
    Row("/quotes/requests/{request}/", post=SALES),
    Row("/quotes/link/{link}/", ANYONE, ANYONE, limit="compute", stays_open=True),
    Row("/quotes/link/{link}/quote.pdf", ANYONE, limit="compute", stays_open=True),
    Row("/quotes/link/{accepted_link}/order.csv", ANYONE, limit="compute", stays_open=True),
]

PRODUCTS = [
    Row("/products/", ANYONE, limit="compute"),
    Row("/products/{product}/", ANYONE, limit="compute"),
    Row("/products/{draft_product}/", EDITORS),
    Row("/products/{product}/request/", ANYONE, limit="compute", methods=("GET",)),
    Row(
        "/products/{product}/request/", post=ANYONE, limit="create", data=ASKING, methods=("POST",)
    ),
    Row("/products/{product}/build/", post=ANYONE, limit="create"),
    Row("/products/{product}/0.webp", ANYONE),
    Row("/products/{draft_product}/0.webp", EDITORS),
    Row("/admin/products/", EDITORS),
    Row("/admin/products/new/", post=EDITORS),
    Row("/admin/products/from/{key}/"),
    Row("/admin/products/from/{share}/", post=EDITORS),
    Row("/admin/products/{product_id}/", EDITORS, EDITORS),
    Row("/admin/products/{product_id}/delete/", post=EDITORS),
]

JOB_ACTIONS = [
    "settings",
    "encoding",
    "decide",
    "link",
    "unlink",
    "again",
    "apply",
    "undo",
    "discard",
]
ADMIN = [
    *(
        Row(f"/admin/{page}", EDITORS, EDITORS)
        for page in (
            "",
            "login/",
            "password_change/",
            "catalog/",
            "imports/",
            "reference/",
            "files/",
            "catalog/part/retire/?part=test-gpu",
            "catalog/part/dashboard/",
        )
    ),
    *(Row(f"/admin/{app}/", *[ADMINISTRATORS] * 2) for app in ("auth", "accounts", "quotes")),
    Row("/admin/password_change/done/", EDITORS),
    Row("/admin/jsi18n/", EDITORS),
    Row("/admin/logout/", post=EDITORS),
    Row("/admin/no-such-page/"),
    Row("/admin/autocomplete/?app_label=imports&model_name=offer&field_name=supplier", EDITORS),
    Row("/admin/r/{on_site}/", EDITORS, EDITORS),
    Row("/admin/catalog/part/preview/", post=EDITORS),
    Row("/admin/files/export/", EDITORS),
    Row("/admin/files/starter-prices/", post=EDITORS),
    Row("/admin/files/{job}/", EDITORS),
    Row("/admin/files/{job}/rejected.csv", EDITORS),
    *(
        Row(f"/admin/files/{{job}}/{action}/", post=EDITORS, data={"section": "rule"})
        for action in JOB_ACTIONS
    ),
    *(row for kind in ("part", *KINDS) for row in _admin(f"catalog/{kind}", EDITORS)),
    *_admin("catalog/change", EDITORS, add=False, delete=False),
    *_admin("imports/supplier", EDITORS),
    *_admin("imports/makeralias", EDITORS),
    *_admin("imports/offer", EDITORS, add=False, change=False),
    *_admin("imports/link", EDITORS, add=False, change=False),
    *_admin("reference/languagemodel", EDITORS, delete=False),
    *_admin("reference/cloudoffer", EDITORS),
    Row("/admin/catalog/catalogsettings/", ADMINISTRATORS, ADMINISTRATORS),
    Row("/admin/auth/user/{auth_user}/password/", ADMINISTRATORS, ADMINISTRATORS),
    *_admin("auth/user", ADMINISTRATORS, delete=False),
    *_admin("accounts/apitoken", ADMINISTRATORS, add=False),
    *_admin("builds/shoppolicy", ADMINISTRATORS, add=False, delete=False),
    *_admin("quotes/company", ADMINISTRATORS, add=False, delete=False),
    *_admin("shop/storefront", ADMINISTRATORS, add=False, delete=False),
    Row("/admin/keep-currency/", post=ADMINISTRATORS),
    Row("/admin/photos/test-gpu/", EDITORS, EDITORS),
    *_admin("quotes/font", ADMINISTRATORS, change=False),
    *_admin("quotes/service", ADMINISTRATORS),
]

API = [
    Row("/api/v1/parts", ANYONE),
    Row("/api/v1/parts/test-gpu", ANYONE),
    Row("/api/v1/parts/draft-gpu"),
    Row("/api/v1/products", ANYONE, limit="compute"),
    Row("/api/v1/products/{product}", ANYONE, limit="compute"),
    Row("/api/v1/products/{draft_product}"),
    Row("/api/v1/check?fixes=false", post=ANYONE, limit="compute", data=BUILD),
    Row("/api/v1/read-list", post=ANYONE, limit="search", data={"text": "RAM: 64 GB"}),
    Row("/api/v1/size", post=ANYONE, limit="compute", data=WORK),
    Row("/api/v1/speed", post=ANYONE, limit="compute", data=WORK | {"gpu": "test-gpu"}),
    Row("/api/v1/advise", post=ANYONE, limit="search", data=WORK),
    Row("/api/v1/builds", SIGNED_IN, SIGNED_IN, data=BUILD),
    Row("/api/v1/builds/{members}?version=1", MEMBER, put=MEMBER, delete=MEMBER, data=BUILD),
    Row("/api/v1/builds/{members}/report?fixes=false", MEMBER),
    Row("/api/v1/builds/{members}/export/csv", MEMBER),
    Row("/api/v1/builds/{key}?version=1", data=BUILD),
    Row("/api/v1/builds/{share}?version=1", data=BUILD),
    Row("/api/v1/quotes", SALES, SALES, data=QUOTE),
    Row("/api/v1/quotes/price", post=SALES, data=QUOTE),
    Row("/api/v1/quotes/{draft}?version=1", SALES, put=SALES, delete=SALES, data=QUOTE),
    Row("/api/v1/quotes/{draft}/review", SALES),
    Row("/api/v1/quotes/{issued}/revise", post=SALES),
    Row("/api/v1/quotes/{issued}/copy", post=SALES),
    Row("/api/v1/quotes/{issued}/withdraw", post=SALES),
    Row("/api/v1/quotes/{issued}/issue", post=SALES),
    Row("/api/v1/quotes/{issued}/export/pdf", SALES),
    Row("/api/v1/quotes/{accepted}/confirmation/csv", SALES),
    Row("/api/v1/quotes/{accepted}/purchase-list", SALES),
    Row("/api/v1/quotes/{accepted}/purchase-list/csv", SALES),
    Row("/api/v1/quotes/{accepted}/handover/1", SALES),
]

OPERATIONS = [replace(row, methods=("GET", "POST", "PUT", "DELETE")) for row in API]

OUTSIDE_THE_ADMIN = SITE + BUILDS + QUOTES + PRODUCTS + OPERATIONS
TABLE = OUTSIDE_THE_ADMIN + ADMIN
