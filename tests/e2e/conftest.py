"""The browser, and the one server that the end-to-end tests share."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.server import PortalServer
from tests.support.smtp import Mailbox

# The other test process may be keeping both cores busy.
expect.set_options(timeout=30_000)

_CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
_CHROMIUM_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
_CREATE_DEMO_CLINIC = "from portal.demo.clinic import activate_demo; activate_demo()"


# First, because pytest and xdist read the marks in their own implementations of this hook.
@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark this directory's tests as e2e, and put the shared server's in one xdist group."""
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.e2e)
            if "shared_server" in item.fixturenames:
                item.add_marker(pytest.mark.xdist_group("shared_server"))


@pytest.fixture(scope="session")
def mailbox():
    with Mailbox() as mailbox:
        yield mailbox


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory, mailbox):
    """Yield a server outside demo mode, so that staff need a second factor.

    Each test module works in a care team of its own, so their order does not matter.
    """
    home_directory = tmp_path_factory.mktemp("shared_server") / "home"
    with PortalServer(home_directory, EMAIL_URL=mailbox.url) as server:
        # Now, because the demo refuses a database that already has other patients.
        server.run_python(_CREATE_DEMO_CLINIC)
        yield server
    assert "ERROR" not in server.read_log().replace('"ERROR", "logger": "django.request"', "")


@pytest.fixture
def open_page():
    """Yield a function that opens a page of a given width, in a new browser context.

    The test fails if any page raises a JavaScript error or violates the Content Security Policy.
    """
    chromium_path = next(filter(None, map(shutil.which, _CHROMIUM_NAMES)), None)
    if not chromium_path:
        pytest.skip("needs Chromium on the PATH")
    errors = []

    def record_policy_violation(message):
        if "Security Policy" in message.text:
            errors.append(message)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium_path, args=_CHROMIUM_FLAGS, chromium_sandbox=os.geteuid() != 0
        )

        def open_page(width):
            viewport = {"width": width, "height": 800}
            page = browser.new_context(viewport=viewport, timezone_id="UTC").new_page()
            page.on("pageerror", lambda error: errors.append(error))
            page.on("console", record_policy_violation)
            return page

        yield open_page
    assert not errors
