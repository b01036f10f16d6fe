"""Start and stop the installed wheel, from outside the checkout."""

import json
import stat
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import requests

from tests.support.demo import DEMO_CLINICIAN_EMAIL, DemoApi
from tests.support.server import PortalServer, build_environment, is_alive
from tests.support.waiting import wait_until

# One group, so that the wheel is built once.
pytestmark = pytest.mark.xdist_group("server_lifecycle")


@dataclass(frozen=True)
class Installation:
    """The wheel, installed in `directory`, which precedes the checkout on the import path."""

    directory: Path

    @property
    def command(self):
        return [self.directory / "bin/gait-portal"]

    def start_server(self, home_directory, *options):
        return PortalServer(
            home_directory, *options, command=self.command, PYTHONPATH=str(self.directory)
        )


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    directory = tmp_path_factory.mktemp("installed")
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--target", directory]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *options, Path(__file__).parents[2]], check=True
    )
    return Installation(directory)


def sign_in_to_demo(server):
    """Submit the printed password to the sign-in form, and return the page that it leads to."""
    login_url = f"{server.url}/accounts/login/"
    with requests.Session() as session:
        session.trust_env = False
        session.get(login_url)
        fields = {
            "login": DEMO_CLINICIAN_EMAIL,
            "password": server.demo_passwords["clinician"],
            "csrfmiddlewaretoken": session.cookies["csrftoken"],
        }
        return session.post(login_url, fields)


def test_demo_serves_and_stops_cleanly_and_ends_without_demo_option(tmp_path, installation):
    home_directory = tmp_path / "home"
    with installation.start_server(home_directory, "--demo") as server:
        api = DemoApi(server)
        assert "synthetic" in api.session.get(f"{server.url}/accounts/login/").text
        assert "Worklist" in sign_in_to_demo(server).text
        assert api.session.get(f"{server.url}/static/portal/portal.css").ok
        assert "already running" in server.run_command("serve", "--port", "0").stderr

        wait_until(lambda: api.count_recordings("done"))
        wait_until(lambda: list((home_directory / "mail").iterdir()))
        for name in ("recordings", "secrets", "mail", "incoming", "postgres"):
            assert stat.S_IMODE((home_directory / name).stat().st_mode) == 0o700
        processes = [server.get_database_process(), *server.list_descendants()]
    assert server.process.returncode == 0
    wait_until(lambda: not any(map(is_alive, processes)), timeout_s=10)

    with (
        installation.start_server(home_directory, "--only", "web") as production_server,
        pytest.raises(requests.HTTPError, match="401"),
    ):
        production_server.create_api_session(
            DEMO_CLINICIAN_EMAIL, server.demo_passwords["clinician"]
        )


def test_analyze_needs_no_checkout_or_database(tmp_path, installation, synthetic_video):
    environment = build_environment(tmp_path / "home", PYTHONPATH=str(installation.directory))
    command = [*installation.command, "analyze", synthetic_video, "--json"]
    output = subprocess.check_output(command, env=environment, cwd=tmp_path)
    assert json.loads(output)["gait_type"]["label"] == "normal"
    assert not (tmp_path / "home").exists()
