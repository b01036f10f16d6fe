"""Migrate an external database and take the audit trail out of the portal role's ownership.

Run `python -m portal.sealing` with DATABASE_URL and DATABASE_ADMIN_URL, a superuser's URL for the
same database. It is a separate process so that the servers never hold that password.
"""

import os
import sys
from contextlib import closing

import psycopg2
from django.db import connection

from portal.errors import SetupError
from portal.server.privileges import disable_statement_logging, set_audit_trail_owner
from portal.server.startup import connect_database, migrate_database


def migrate_and_seal(admin_url: str) -> None:
    """Migrate as the portal's role, then restrict that role as the superuser at `admin_url`."""
    connect_database()
    portal_role = connection.connection.info.user
    with closing(psycopg2.connect(admin_url)) as admin_connection:
        admin_connection.autocommit = True
        if admin_connection.info.dbname != connection.connection.info.dbname:
            raise SetupError("DATABASE_ADMIN_URL and DATABASE_URL must name the same database.")
        if admin_connection.info.user == portal_role:
            raise SetupError("DATABASE_ADMIN_URL and DATABASE_URL must name different roles.")
        cursor = admin_connection.cursor()
        # A migration may alter the table, which requires ownership.
        set_audit_trail_owner(cursor, portal_role, as_portal=True)
        try:
            migrate_database(None)
        finally:
            set_audit_trail_owner(cursor, portal_role, as_portal=False)
        disable_statement_logging(cursor, portal_role)


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
    try:
        if not os.environ.get("DATABASE_URL") or not os.environ.get("DATABASE_ADMIN_URL"):
            raise SetupError("Set DATABASE_URL and DATABASE_ADMIN_URL.")
        migrate_and_seal(os.environ["DATABASE_ADMIN_URL"])
    except (SetupError, psycopg2.OperationalError) as error:
        sys.exit(f"portal.sealing: {error}")


if __name__ == "__main__":
    main()
