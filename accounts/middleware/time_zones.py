"""Activate each user's time zone for the duration of their request."""

from functools import cache
from importlib.resources import files

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts.http import RequestHandler
from accounts.models import User


@cache
def get_time_zone_names() -> set[str]:
    """Return the IANA names in the tzdata package, which are the same on every machine."""
    return set(files("tzdata").joinpath("zones").read_text().split()) - {"Factory"}


def time_zone_middleware(get_response: RequestHandler) -> RequestHandler:
    """Activate the user's time zone. If none is stored yet, store the browser's from its cookie."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not isinstance(user := request.user, User):
            # Token authentication runs later, in the view, and activates its user's zone.
            with timezone.override(None):
                return get_response(request)
        browser_zone = request.COOKIES.get("zone")
        if not user.time_zone and browser_zone in get_time_zone_names():
            user.time_zone = str(browser_zone)
            user.save(update_fields=["time_zone"])
        with timezone.override(user.effective_time_zone):
            return get_response(request)

    return middleware
