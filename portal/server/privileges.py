"""Superuser statements that restrict the portal's database role, embedded or external."""

import psycopg2.extensions
from psycopg2 import sql

_LOGGING_SETTINGS = ("log_min_error_statement = panic", "log_error_verbosity = terse")
_SET_AUDIT_TRAIL_OWNER = sql.SQL(
    "ALTER TABLE accounts_auditevent OWNER TO {owner};"
    "ALTER FUNCTION accounts_append_only OWNER TO {owner};"
    "ALTER SCHEMA public OWNER TO CURRENT_USER;"
    "GRANT USAGE, CREATE ON SCHEMA public TO {portal};"
    "GRANT SELECT, INSERT ON accounts_auditevent TO {portal};"
    "GRANT SELECT ON accounts_auditevent_id_seq TO {portal}"
)


def set_audit_trail_owner(
    cursor: psycopg2.extensions.cursor, portal_role: str, *, as_portal: bool
) -> None:
    """Give the audit trail to `portal_role` if `as_portal`, and else to `cursor`'s superuser.

    The owner of a table, its trigger or its schema can drop them, so the portal's role owns the
    audit trail only during migrations.
    """
    cursor.execute("SELECT to_regclass('accounts_auditevent')")
    if cursor.fetchone() != (None,):
        portal = sql.Identifier(portal_role)
        owner = portal if as_portal else sql.SQL("CURRENT_USER")
        cursor.execute(_SET_AUDIT_TRAIL_OWNER.format(owner=owner, portal=portal))


def disable_statement_logging(cursor: psycopg2.extensions.cursor, role: str) -> None:
    """Stop PostgreSQL from logging the failed statements of `role`, which hold patient data."""
    for setting in _LOGGING_SETTINGS:
        cursor.execute(sql.SQL(f"ALTER ROLE {{}} SET {setting}").format(sql.Identifier(role)))
