"""Token authentication."""

from typing import Any

from django.utils import timezone
from drf_spectacular.contrib.knox_auth_token import KnoxTokenScheme
from knox.auth import TokenAuthentication


class TimeZoneTokenAuthentication(TokenAuthentication):  # type: ignore[misc]
    """Knox token authentication that also activates the user's time zone."""

    def authenticate_credentials(self, token: bytes) -> Any:
        user, auth_token = super().authenticate_credentials(token)
        timezone.activate(user.effective_time_zone)
        return user, auth_token


class _TimeZoneTokenScheme(KnoxTokenScheme):  # type: ignore[no-untyped-call]
    """Registers Knox's OpenAPI security scheme for the subclass."""

    target_class = "gait.api.authentication.TimeZoneTokenAuthentication"
