"""The pretrained model's card: its training data and its evaluation results."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from gait.presenters.model_card import build_model_card_context
from gait.services.registry import get_active_model
from gait.views.lookups import require_model_card_access
from ml.classifier.model_card import (
    PRETRAINED_MODEL_DIRECTORY,
    TYPICAL_SEI_FILE_NAME,
    load_model_card,
)


@require_safe
def show_active_model_card(request: HttpRequest) -> HttpResponse:
    require_model_card_access(request)
    if model := get_active_model():
        return redirect(model)
    return show_pretrained_model_card(request)


@require_safe
def show_pretrained_model_card(request: HttpRequest) -> HttpResponse:
    require_model_card_access(request)
    return render(request, "gait/model_card.html", build_model_card_context(load_model_card()))


@require_safe
def serve_typical_sei(request: HttpRequest) -> HttpResponse:
    """Return the healthy subjects' mean skeleton energy image (SEI) as a PNG."""
    require_model_card_access(request)
    path = PRETRAINED_MODEL_DIRECTORY / TYPICAL_SEI_FILE_NAME
    return HttpResponse(path.read_bytes(), content_type="image/png")
