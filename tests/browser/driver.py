"""Steps that the browser tests share."""

from axe_playwright_python.sync_playwright import Axe

from tests.factories import PASSWORD
from tests.programs import find_program

# The first is Chromium without the windows and tabs around a page, which cost as much as the page.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
TIMEOUT_MS = 60_000
DESKTOP = {"width": 1440, "height": 900}
PHONE = {"width": 390, "height": 844}
# Preloading makes axe fetch and inline style sheets, which the security policy refuses.
AXE_OPTIONS = {"preload": False, "resultTypes": ["violations"]}
# Chromium reads only the last such list, so this one repeats what matters of Playwright's.
FEATURES_OFF = (
    *("AimEnabled", "AvoidCorsURLLoaderRestartOnRedirect", "AvoidUnnecessaryBeforeUnloadCheckSync"),
    *("DestroyProfileOnBrowserClose", "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades"),
    *("LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints"),
    *("PaintHolding", "PreconnectToSearch", "ThirdPartyStoragePartitioning"),
    # Every window would load two hidden pages for its address bar, at more cost than a short test.
    *("WebUIOmniboxAimPopup", "WebUIOmniboxPopup"),
)


def launch(playwright):
    return playwright.chromium.launch(
        executable_path=find_program(*PROGRAMS),
        args=[
            "--disable-gpu",
            "--disable-quic",
            "--disable-background-networking",
            f"--disable-features={','.join(FEATURES_OFF)}",
        ],
    )


def settle(page):
    """Wait until the page has loaded and has no request in flight or about to leave."""
    page.wait_for_load_state()
    page.locator(".htmx-request, .js #fixes-pending").first.wait_for(state="detached")


def follow(control):
    """Click something that loads a page, and wait until its styles and scripts are in place."""
    with control.page.expect_navigation():
        control.click()


def sign_in(page, user):
    page.goto("/accounts/sign-in/")
    page.get_by_label("Username").fill(user.username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(lambda url: "/sign-in/" not in url)


def serious_axe_findings(page):
    settle(page)
    return [
        (violation["id"], [node["html"] for node in violation["nodes"]])
        for violation in Axe().run(page, options=AXE_OPTIONS).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]


def scrolls_sideways(page):
    settle(page)
    return page.evaluate("document.documentElement.scrollWidth > window.innerWidth")
