"""Request helpers for the views and middleware of every app."""

from collections.abc import Callable
from typing import Any, cast
from urllib.parse import urlsplit, urlunsplit

from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import Resolver404, resolve, reverse

RequestHandler = Callable[[HttpRequest], HttpResponse]

_DEFAULT_PAGE_SIZE = 50
_VIEWS_WITH_FORMS = (
    "gait:patient_detail",
    "gait:recording_detail",
    "gait:entry_list",
    "gait:patient_care",
    "gait:patient_privacy",
)
_DETAIL_VIEWS_BY_URL_PARAMETER = {
    "recording_id": "gait:recording_detail",
    "patient_id": "gait:patient_detail",
}


def get_post_data(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind a form to, or None if `request` is not a POST.

    An empty POST still binds the form, because unchecked checkboxes send nothing.
    """
    return request.POST if request.method == "POST" else None


def paginate[Row: Model](
    request: HttpRequest,
    rows: QuerySet[Row],
    parameter: str = "page",
    page_size: int = _DEFAULT_PAGE_SIZE,
) -> Page[Row]:
    """Return the page named by the query `parameter`, with the links for `pagination.html`."""
    page: Any = Paginator(rows, page_size).get_page(request.GET.get(parameter))
    page.previous_query = {parameter: page.number - 1}
    page.next_query = {parameter: page.number + 1}
    return cast(Page[Row], page)


def get_referring_page(request: HttpRequest, default: str) -> str:
    """Return the URL of the patient or recording page that sent `request`, or else `default`.

    The Referer is not always usable as it is: after a form error, its view may accept only POST.
    """
    try:
        referrer = urlsplit(request.headers.get("Referer", ""))
        match = resolve(referrer.path)
    except ValueError, Resolver404:
        return default
    if match.view_name in _VIEWS_WITH_FORMS:
        return urlunsplit(("", "", referrer.path, referrer.query, referrer.fragment))
    for parameter, view_name in _DETAIL_VIEWS_BY_URL_PARAMETER.items():
        if parameter in match.kwargs:
            return reverse(view_name, args=[match.kwargs[parameter]])
    return default
