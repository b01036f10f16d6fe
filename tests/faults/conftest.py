"""Make the browser fixture available to the fault tests."""

from tests.e2e.conftest import open_page  # noqa: F401
