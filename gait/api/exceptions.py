"""The API's exception handler."""

from typing import Any

from rest_framework import views
from rest_framework.response import Response

from accounts.errors import ConflictError


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    """Map a service's `ConflictError` to its status code, and pass other errors to DRF."""
    if isinstance(error, ConflictError):
        return Response({"detail": str(error)}, error.status_code)
    return views.exception_handler(error, context)
