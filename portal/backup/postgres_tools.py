"""Run pg_dump, pg_restore and psql against the portal's database, with its TLS settings."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import psutil
from django.db import connection
from psycopg2.extensions import make_dsn

from portal.errors import SetupError
from portal.server.database import find_packaged_tools

_ENFORCING_SSL_MODES = ("require", "verify-ca", "verify-full")
_PORTABLE_OPTIONS = ("--no-owner", "--no-acl")


def get_server_version() -> int:
    return int(connection.pg_version) // 10_000  # type: ignore[attr-defined]


def dump_database(output_path: Path, *options: str) -> None:
    command, env = _build_client_command("pg_dump")
    _run_program(
        [*command, *_PORTABLE_OPTIONS, *options, "--format=custom", f"--file={output_path}"], env
    )


def restore_database(dump_path: Path, final_sql: str) -> None:
    """Load `dump_path` and run `final_sql` in one transaction."""
    command, env = _build_client_command("psql")
    command += ["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse"]
    export_command = [_find_program("pg_restore")]
    export_command += [*_PORTABLE_OPTIONS, "--no-comments", "--file=-", str(dump_path)]
    with TemporaryFile() as errors:
        with subprocess.Popen(
            command,
            env=env,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        ) as psql:
            assert psql.stdin
            is_sent = _send_script(psql.stdin, export_command, final_sql, errors)
        if psql.returncode or not is_sent:
            errors.seek(0)
            raise SetupError(
                f"The restore failed: {errors.read().decode(errors='replace').strip()}"
            )


def _send_script(
    stdin: IO[bytes], export_command: list[str], final_sql: str, errors: IO[bytes]
) -> bool:
    """Return whether COMMIT was sent. Without it, the server rolls back when psql exits."""
    try:
        stdin.write(b"BEGIN;\n")
        if subprocess.run(export_command, stdout=stdin, stderr=errors).returncode:
            return False
        stdin.write(f"\nRESET search_path;\n{final_sql}\nCOMMIT;\n".encode())
    except BrokenPipeError:
        return False
    return True


def _build_client_command(program: str) -> tuple[list[str], dict[str, str]]:
    """Return the command and environment that connect `program` as the portal connects."""
    options = connection.get_connection_params()
    options.pop("cursor_factory")
    # Anyone on the machine can read a command's arguments.
    env = dict(os.environ)
    if password := options.pop("password", ""):
        env["PGPASSWORD"] = password
    info = connection.connection.info
    if info.ssl_in_use and info.dsn_parameters.get("sslmode") not in _ENFORCING_SSL_MODES:
        # Under `prefer`, a program built without TLS would silently connect in plaintext.
        options["sslmode"] = "require"
    if (
        _get_packaged_directory()
        and not _is_unix_socket_connection()
        and (libpq := _find_loaded_libpq())
    ):
        # The packaged programs' libpq has no TLS. Substitute the one that psycopg2 uses.
        env["LD_PRELOAD"] = libpq
    return [_find_program(program), "--no-password", f"--dbname={make_dsn(**options)}"], env


def _find_program(program: str) -> str:
    if path := shutil.which(program, path=_get_packaged_directory()):
        return path
    raise SetupError(
        f"The packaged {program} cannot connect to this server. "
        f"Install PostgreSQL {get_server_version()}'s client programs, built with TLS, on the PATH."
    )


def _get_packaged_directory() -> Path | None:
    """Return the packaged programs' directory, or None if those on the PATH must be used."""
    if connection.connection.info.ssl_in_use and not _find_loaded_libpq():
        return None
    return find_packaged_tools(get_server_version())


def _is_unix_socket_connection() -> bool:
    return bool(connection.connection.info.host.startswith(("/", "@")))


def _find_loaded_libpq() -> str | None:
    """Return the path of this process's libpq, if it is one that LD_PRELOAD can name."""
    if not psutil.LINUX:
        return None
    paths = (mapping.path for mapping in psutil.Process().memory_maps())
    return next((path for path in paths if re.fullmatch(r"[^\s:]*/libpq[-.][\w.]+", path)), None)


def _run_program(command: list[str], env: dict[str, str]) -> None:
    result = subprocess.run(command, env=env, capture_output=True, text=True)
    if result.returncode:
        raise SetupError(result.stderr.strip())
