"""`serve`'s configuration checks. tests/e2e runs the server itself."""

import pytest

from tests.support.server import run_portal


@pytest.mark.slow
def test_serve_requires_smtp_server_when_public(tmp_path):
    arguments = ("serve", "--port", "0")
    result = run_portal(
        tmp_path / "home", *arguments, timeout_s=60, GAIT_PUBLIC_URL="https://gait.example.org"
    )
    assert result.returncode == 1
    assert "Set EMAIL_URL" in result.stderr
