"""The backend's classes. Django loads `DatabaseWrapper` from a module named `base`."""

from functools import cached_property
from typing import Any

from django.db.backends.postgresql import base, operations

from portal.zone_files import get_posix_rule

# The server ends a session, and releases its locks, after 60 s without a reply from its client.
# Set with SET because connection poolers reject unknown startup options.
_SESSION_SETTINGS = (
    "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; "
    "SET tcp_keepalives_count = 3; SET tcp_user_timeout = 60000"
)
# The same for a client whose server is lost. Options in DATABASE_URL take precedence.
_CLIENT_OPTIONS = {
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 60_000,
}


class DatabaseOperations(operations.DatabaseOperations):
    @cached_property
    def server_zone_names(self) -> frozenset[str]:
        with self.connection.cursor() as cursor:
            cursor.execute("SELECT name FROM pg_timezone_names")
            return frozenset(name for (name,) in cursor.fetchall())

    def _prepare_tzname_delta(self, tzname: str) -> str:
        """Return the operand of AT TIME ZONE: a POSIX rule if the server lacks zone `tzname`.

        Servers lack old names (Asia/Calcutta) or new ones (Europe/Kyiv), depending on their tzdata.
        """
        is_known = tzname == "UTC" or tzname in self.server_zone_names
        if not is_known and (rule := get_posix_rule(tzname)):
            return rule
        return str(super()._prepare_tzname_delta(tzname))  # type: ignore[misc]


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations

    def get_connection_params(self) -> dict[str, Any]:
        return _CLIENT_OPTIONS | super().get_connection_params()

    def init_connection_state(self) -> None:
        super().init_connection_state()
        with self.connection.cursor() as cursor:
            cursor.execute(_SESSION_SETTINGS)
