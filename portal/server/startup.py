"""Set Django up, connect to the database and apply the migrations."""

import django
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from portal.errors import SetupError
from portal.server.database import EmbeddedDatabase

_MIGRATION_LOCK_KEY = 1


def connect_database() -> None:
    """Set Django up and open its connection. `DATABASE_URL` must already be set."""
    django.setup()
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise SetupError(f"Cannot reach the database: {error}") from error


def migrate_database(embedded_database: EmbeddedDatabase | None) -> None:
    """Apply pending migrations. In `embedded_database`, then seal the audit trail."""
    connect_database()
    with connection.cursor() as cursor:
        # Serialize the migrations of machines that start together.
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK_KEY])
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if embedded_database:
                # A migration may alter the audit table, which requires ownership.
                embedded_database.set_audit_trail_owner(as_portal=True)
            call_command("migrate", verbosity=0)
        cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK_KEY])
    if embedded_database:
        embedded_database.set_audit_trail_owner(as_portal=False)
