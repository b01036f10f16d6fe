"""Restrict emergency access to read-only requests."""

from django.http import HttpRequest, HttpResponse

from accounts.http import RequestHandler
from accounts.permissions import use_emergency_access


def emergency_access_middleware(get_response: RequestHandler) -> RequestHandler:
    """Enable emergency access for GET and HEAD requests only, so that it permits no write."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with use_emergency_access(is_enabled=request.method in ("GET", "HEAD")):
            return get_response(request)

    return middleware
