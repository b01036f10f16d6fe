"""Helpers that several views use to render a response."""

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.middleware import HtmxDetails

from accounts.forms.conflicts import get_form_status
from accounts.models import Patient

ALERTS_PER_PAGE = 10


class HtmxHttpRequest(HttpRequest):
    """The type of a request that has passed `HtmxMiddleware`."""

    htmx: HtmxDetails


def render_form_page(
    request: HttpRequest, form: BaseForm, patient: Patient, back_url: str
) -> HttpResponse:
    """Render `form`, which has a `PageFormMixin`, as a page. The status is 409 after a conflict."""
    context = {"form": form, "patient": patient, "back_url": back_url}
    return render(request, "gait/form_page.html", context, status=get_form_status(form))
