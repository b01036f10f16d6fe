import re
import runpy
from importlib.util import find_spec
from pathlib import Path

import pytest
import yaml

from portal.errors import SetupError
from tests.support.server import run_portal

_REQUEST_OVER_HTTP = """
from django.conf import settings
from django.core.management import call_command
from django.test import Client
print(Client().get("/", headers={"Host": "gait.example.org"}).headers["Location"])
print(settings.SESSION_COOKIE_NAME)
call_command("check", "--deploy")
"""


def load_settings():
    return runpy.run_path(find_spec("portal.settings").origin)


def test_settings_reject_http_public_url(monkeypatch):
    monkeypatch.setenv("GAIT_PUBLIC_URL", "http://gait.example.org")
    with pytest.raises(SetupError, match="must look like https://"):
        load_settings()


@pytest.mark.slow
def test_settings_enforce_https_when_public(tmp_path):
    result = run_portal(
        tmp_path / "home",
        *("manage", "shell", "-v0", "-c", _REQUEST_OVER_HTTP),
        GAIT_PUBLIC_URL="https://gait.example.org",
        EMAIL_URL="smtp://127.0.0.1",
    )
    assert result.returncode == 0, result.stderr
    redirect_url, cookie_name, check_output = result.stdout.splitlines()
    assert (redirect_url, cookie_name) == ("https://gait.example.org/", "__Host-sessionid")
    assert "no issues" in check_output


@pytest.mark.parametrize(
    ("scheme", "expected_option"), [("smtp+tls", "use_tls"), ("smtp+ssl", "use_ssl")]
)
def test_settings_parse_email_url(monkeypatch, scheme, expected_option):
    monkeypatch.setenv("EMAIL_URL", f"{scheme}://clinic:p%40ss@127.0.0.1:2525")
    options = load_settings()["MAILERS"]["default"]["OPTIONS"]
    assert (options["username"], options["password"], options["port"]) == ("clinic", "p@ss", 2525)
    assert [name for name in ("use_tls", "use_ssl") if options[name]] == [expected_option]


@pytest.mark.parametrize(("value", "expected_count"), [("", 1), ("0", 0), ("2", 2)])
def test_settings_read_proxy_count(monkeypatch, value, expected_count):
    monkeypatch.setenv("GAIT_PUBLIC_URL", "https://gait.example.org")
    monkeypatch.setenv("GAIT_PROXY_COUNT", value)
    assert load_settings()["ALLAUTH_TRUSTED_PROXY_COUNT"] == expected_count


@pytest.mark.parametrize("name", ["GAIT_PROXY_COUNT", "GAIT_TIME_ZONE"])
def test_settings_reject_invalid_value(monkeypatch, name):
    monkeypatch.setenv(name, "-1")
    with pytest.raises(SetupError, match=name):
        load_settings()


def test_compose_passes_every_documented_setting(monkeypatch):
    root = Path(__file__).parents[2]
    services = yaml.safe_load((root / "compose.yaml").read_text())["services"]
    manual = (root / "docs/operations.md").read_text()
    documented_names = set(re.findall(r"^\| `([A-Z_]+)` \|", manual, re.MULTILINE))
    image_names = set(re.findall(r"(GAIT_\w+)=", (root / "Dockerfile").read_text()))
    for service in (services["web"], services["worker"]):
        assert service["environment"].keys() == documented_names - image_names
        assert "migrate" in service["depends_on"]
    for name, value in services["web"]["environment"].items():
        if value.endswith(":-}"):
            monkeypatch.setenv(name, "")
    loaded = load_settings()
    assert (loaded["CLINIC_NAME"], loaded["WORKERS"], loaded["VIDEO_DAYS"]) == ("Gait Portal", 1, 0)
