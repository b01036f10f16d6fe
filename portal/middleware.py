"""Middleware that applies to every app: request limits, charsets and cache headers."""

import codecs
import errno
import logging

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from accounts.http import RequestHandler
from gait.models.validators import TOO_LARGE_MESSAGE
from gait.services.upload_limits import UploadRateLimitError
from gait.storage import StorageUnavailableError
from gait.storage.local import has_free_space
from ml.core.limits import MAX_VIDEO_BYTES

logger = logging.getLogger(__name__)
_FORM_OVERHEAD_BYTES = 10_000
# A request body up to this size skips the check for free disk space.
_MAX_UNCHECKED_BODY_BYTES = 50_000
MAX_REQUEST_BYTES = MAX_VIDEO_BYTES + _FORM_OVERHEAD_BYTES
# Codec name prefixes. Others, such as utf-7 and unicode-escape, can decode to unpaired surrogates.
_ALLOWED_CHARSETS = ("utf-8", "utf-16", "utf-32", "ascii", "iso8859", "cp125")
# Keys of the WSGI environ, shared with `portal.server.web.gateway`. No HTTP header maps to them.
IS_DISK_FULL_KEY = "portal.is_disk_full"
USER_ID_KEY = "portal.user_id"


def allow_any_health_check_host(get_response: RequestHandler) -> RequestHandler:
    """Exempt /healthz from ALLOWED_HOSTS: load balancers send the machine's IP address."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path == "/healthz":
            request.META["HTTP_HOST"] = "localhost"
        return get_response(request)

    return middleware


def reject_unsafe_charsets(get_response: RequestHandler) -> RequestHandler:
    """Return 400 if the charset in Content-Type could yield text that UTF-8 cannot encode."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if codecs.lookup(request.encoding or "utf-8").name.startswith(_ALLOWED_CHARSETS):
            return get_response(request)
        return JsonResponse({"detail": "Unsupported charset. Use UTF-8."}, status=400)

    return middleware


def identify_streaming_user(get_response: RequestHandler) -> RequestHandler:
    """Store the user's ID in the environ, for the web server's per-user limit on exports."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.streaming:
            request.META[USER_ID_KEY] = request.user.pk
        return response

    return middleware


def disable_response_caching(get_response: RequestHandler) -> RequestHandler:
    """Set `Cache-Control: no-store`, so that no browser or proxy caches patient data."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Cache-Control"] = "no-store"
        return response

    return middleware


class UploadLimitMiddleware(MiddlewareMixin):
    """Turns size limits, rate limits and storage failures into error responses."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        """Reject a request by its Content-Length, before its body is read or written to disk."""
        content_length = request.headers.get("Content-Length", "")
        size_bytes = int(content_length) if content_length.isdecimal() else 0
        if size_bytes > MAX_REQUEST_BYTES:
            return _build_error_response(request, TOO_LARGE_MESSAGE, 413)
        if request.META.get(IS_DISK_FULL_KEY):
            return _build_disk_full_response(request)
        if size_bytes > _MAX_UNCHECKED_BODY_BYTES and not has_free_space(
            settings.FILE_UPLOAD_TEMP_DIR, size_bytes
        ):
            return _build_disk_full_response(request)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, RequestDataTooBig) and request.path.startswith("/api/"):
            limit_bytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
            return _build_error_response(
                request, f"The request body exceeds {limit_bytes} bytes.", 400
            )
        if isinstance(error, UploadRateLimitError):
            return _build_error_response(request, str(error), 429)
        if isinstance(error, StorageUnavailableError):
            logger.error("The storage is unavailable", exc_info=error)
            message = _("The clinic's storage is not answering. Try again in a few minutes.")
            return _build_error_response(request, message, 503)
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            return _build_disk_full_response(request)
        return None


def _build_disk_full_response(request: HttpRequest) -> HttpResponse:
    message = _(
        "The clinic's storage is full, so this was not saved. Keep it, and tell the clinic."
    )
    return _build_error_response(request, message, 507)


def _build_error_response(request: HttpRequest, message: str, status: int) -> HttpResponse:
    """Return `message` as JSON for an API request, and otherwise as a page."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    return render(request, "unsaved_form.html", {"reason": message}, status=status)
