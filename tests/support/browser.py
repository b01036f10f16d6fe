"""Drive the portal's pages with Playwright."""

from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe

from tests.support.auth import generate_totp_code

_WCAG_AA_OPTIONS = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}


def assert_accessible(page):
    """Assert that axe finds no WCAG 2.2 AA violation, and that `page` fits its viewport's width."""
    page.wait_for_load_state()
    violations = Axe().run(page, options=_WCAG_AA_OPTIONS).response["violations"]
    summaries = [(violation["id"], violation["nodes"][0]["html"]) for violation in violations]
    assert summaries == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def follow_link(page, name):
    """Click the first link called `name`, and assert that the page it opens is accessible."""
    page.get_by_role("link", name=name).first.click()
    assert_accessible(page)


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def sign_in(page, email, password):
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(password)
    click_button(page, "Sign in")


def submit_totp_code(page):
    """Complete the second step of signing in, for a user who has the tests' TOTP secret."""
    page.get_by_label("Code").fill(generate_totp_code())
    page.keyboard.press("Enter")


@contextmanager
def delay_upload_script(page):
    """Reload `page`, and hold back its request for upload.js until the block ends."""
    pending_routes = []
    page.route("**/upload.js", lambda route: pending_routes.append(route), times=1)
    page.reload(wait_until="commit")
    yield
    while not pending_routes:
        page.wait_for_timeout(50)
    pending_routes[0].continue_()
    page.wait_for_load_state()
