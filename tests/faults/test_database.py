"""The embedded database's directory permissions, and backups of a server that uses TLS."""

import os
import shutil
import stat
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.support.server import find_free_port, run_portal

requires_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
_CREATE_CREDENTIALS = """
from datetime import date, timedelta
from django.contrib.auth.tokens import default_token_generator
from django.utils import timezone
from knox.models import AuthToken
from accounts.models import CareTeam, Patient, User
from gait.models import SharedReport
user = User.objects.get()
team = CareTeam.objects.create(name="team")
patient = Patient.objects.create(care_team=team, birth_date=date(1970, 6, 1), height_cm=170)
expires_at = timezone.now() + timedelta(days=1)
SharedReport.objects.create(patient=patient, sent_by=user, expires_at=expires_at)
AuthToken.objects.create(user)
print(default_token_generator.make_token(user))
"""
_CHECK_CREDENTIALS = """
from knox.models import AuthToken
from accounts.models import User
from accounts.authentication.password_links import RevocableTokenGenerator
from gait.models import SharedReport
is_link_valid = RevocableTokenGenerator().check_token(User.objects.get(), {token!r})
print(AuthToken.objects.exists(), SharedReport.objects.get().is_open, is_link_valid)
"""


def get_output(home_directory, *arguments, **variables):
    result = run_portal(home_directory, *arguments, **variables)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def create_admin(home_directory, **variables):
    arguments = ("manage", "createsuperuser", "--noinput", "--email", "admin@example.org")
    return get_output(home_directory, *arguments, **variables)


def list_tls_servers():
    """Return the bin directories of installed PostgreSQL servers. The packaged one has no TLS."""
    programs = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), shutil.which("initdb")]
    return sorted({Path(program).resolve().parent for program in programs if program})


@pytest.fixture(params=list_tls_servers(), ids=str)
def tls_server(request):
    """Yield the URL prefix, certificate and log of a server that accepts plaintext too."""
    with TemporaryDirectory() as name:
        directory = Path(name)
        user = "nobody" if os.geteuid() == 0 else None
        if user:
            shutil.chown(directory, user)

        def run_tool(*command):
            subprocess.run(command, user=user, cwd=directory, check=True, capture_output=True)

        port = find_free_port()
        run_tool(
            request.param / "initdb",
            "--auth=trust",
            "--username=gait",
            "--no-sync",
            "-E",
            "UTF8",
            "data",
        )
        options = (
            "req -x509 -nodes -subj /CN=127.0.0.1 -keyout data/server.key -out data/server.crt"
        )
        run_tool("openssl", *options.split())
        options = f"-h 127.0.0.1 -p {port} -k {directory} -c ssl=on -c log_connections=on -F"
        run_tool(request.param / "pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)
        try:
            for database in ("source", "target"):
                run_tool(
                    request.param / "createdb", "-h", directory, "-p", str(port), "-Ugait", database
                )
            yield (
                f"postgres://gait@127.0.0.1:{port}",
                directory / "data/server.crt",
                directory / "log",
            )
        finally:
            run_tool(request.param / "pg_ctl", "stop", "-D", "data", "-m", "immediate")


def test_backup_and_restore_use_portal_tls(tls_server, tmp_path):
    url, certificate, log = tls_server
    source_home = tmp_path / "source"
    create_admin(source_home, DATABASE_URL=f"{url}/source")
    verifying_query = f"?sslmode=verify-full&sslrootcert={certificate}"
    for index, query in enumerate(("", "?sslmode=require", verifying_query)):
        get_output(
            source_home, "backup", tmp_path / str(index), DATABASE_URL=f"{url}/source{query}"
        )
    output = get_output(
        tmp_path / "target", "restore", tmp_path / "2", DATABASE_URL=f"{url}/target"
    )
    assert "Restored" in output
    connections = [line for line in log.read_text().splitlines() if "connection authorized" in line]
    tool_connections = [line for line in connections if "pg_dump" in line or "psql" in line]
    assert ["SSL enabled" in line for line in tool_connections] == [True] * 4


def test_restore_revokes_credentials(tmp_path):
    source_home = tmp_path / "source"
    create_admin(source_home)
    token = get_output(source_home, "manage", "shell", "-v0", "-c", _CREATE_CREDENTIALS)
    check_arguments = ("manage", "shell", "-v0", "-c", _CHECK_CREDENTIALS.format(token=token))
    get_output(source_home, "backup", tmp_path / "backup")
    assert get_output(source_home, *check_arguments) == "True True True"
    get_output(tmp_path / "target", "restore", tmp_path / "backup")
    assert get_output(tmp_path / "target", *check_arguments) == "False False False"


@requires_root
def test_embedded_database_as_root_opens_no_parent_to_others(tmp_path):
    parent = tmp_path / "private"
    parent.mkdir(mode=0o700)
    create_admin(parent / "home")
    assert stat.S_IMODE(parent.stat().st_mode) == 0o710


@requires_root
def test_embedded_database_as_root_refuses_other_users_private_parent(tmp_path):
    parent = tmp_path / "private"
    parent.mkdir(mode=0o700)
    os.chown(parent, 12345, 12345)
    assert "setfacl" in run_portal(parent / "home", "manage", "check").stderr
    assert stat.S_IMODE(parent.stat().st_mode) == 0o700
