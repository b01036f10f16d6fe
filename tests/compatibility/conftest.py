"""Restore release 0.4.0's backup into a database of its own, and point Django at it."""

import json
import os
import subprocess
import sys
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from unittest.mock import patch

import psycopg2
import pytest
import time_machine
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.cache import caches
from django.core.management import call_command
from django.db import connection
from django.test import Client, override_settings
from django_q.conf import Conf

from gait.models.sharing import LINK_SIGNER
from tests.compatibility.fixture_files import BACKUP_DIRECTORY, EXPECTED, read_compressed_json

DATABASE_NAME = "release_0_4_0"


@contextmanager
def use_new_database(name):
    """Create database `name` and redirect Django's connection to it. Yield its URL."""
    original_name = connection.settings_dict["NAME"]
    with closing(psycopg2.connect(**connection.get_connection_params())) as admin_connection:
        admin_connection.autocommit = True
        admin_connection.cursor().execute(f"CREATE DATABASE {name}")
        switch_database(name)
        try:
            yield f"{os.environ['DATABASE_URL'].rpartition('/')[0]}/{name}"
        finally:
            switch_database(original_name)
            admin_connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


def switch_database(name):
    connection.close()
    connection.settings_dict["NAME"] = name
    ContentType.objects.clear_cache()
    caches["local"].clear()


def insert_transient_rows():
    """Add the rows that a backup omits and that an upgrade in place keeps."""
    with connection.cursor() as cursor:
        for table, rows in read_compressed_json("transient_rows.json.gz").items():
            cursor.execute(
                f"INSERT INTO {table} SELECT * FROM json_populate_recordset(NULL::{table}, %s)",
                [json.dumps(rows)],
            )


@pytest.fixture(scope="module")
def restored_installation(django_db_setup, django_db_blocker, tmp_path_factory):
    """Run `gait-portal restore` and the migrations, one minute after the backup was made."""
    home_directory = tmp_path_factory.mktemp("restored")
    secret_key = (BACKUP_DIRECTORY / "secret_key").read_text()
    now = datetime.fromisoformat(EXPECTED["created_at"]) + timedelta(minutes=1)
    with django_db_blocker.unblock(), use_new_database(DATABASE_NAME) as database_url:
        environment = os.environ | {
            "DATABASE_URL": database_url,
            "DJANGO_SETTINGS_MODULE": "portal.settings",
            "GAIT_HOME": str(home_directory),
        }
        command = [sys.executable, "-m", "portal", "restore", BACKUP_DIRECTORY]
        subprocess.run(command, env=environment, check=True)
        with (
            override_settings(MEDIA_ROOT=home_directory / "recordings", SECRET_KEY=secret_key),
            # These two copied SECRET_KEY at import.
            patch.object(Conf, "SECRET_KEY", secret_key),
            patch.object(LINK_SIGNER, "key", secret_key),
            time_machine.travel(now),
        ):
            insert_transient_rows()
            call_command("migrate", verbosity=0)
            yield


@pytest.fixture
def clients(restored_installation, db):
    """Return clients by role, which use the sessions that release 0.4.0 created."""
    clients = {}
    for role, session_key in EXPECTED["session_keys"].items():
        clients[role] = Client()
        clients[role].cookies[settings.SESSION_COOKIE_NAME] = session_key
    return clients
