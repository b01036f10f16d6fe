"""The model registry. Clinicians can read it; only admins train, activate and roll back."""

from collections.abc import Callable
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts.forms.conflicts import warn_on_conflict
from accounts.models import AuditAction, User
from accounts.permissions import require_user
from accounts.services import audit
from gait.models import Activation, TrainedModel
from gait.models.gait_type_names import get_gait_type_name
from gait.presenters.registry import build_model_comparison_context, build_training_data_context
from gait.services import registry, training_data
from gait.views.lookups import require_model_card_access
from gait.views.rendering import HtmxHttpRequest
from ml.classifier.model_card import load_model_card

_MAX_LISTED_ACTIVATIONS = 20


@require_safe
def list_models(request: HttpRequest) -> HttpResponse:
    require_model_card_access(request)
    active_model = registry.get_active_model()
    rollback_target = registry.get_rollback_target()
    context = {
        "active_model": active_model,
        "rollback_model": rollback_target and rollback_target.model,
        "withdrawn_count": active_model and training_data.count_withdrawn_recordings(active_model),
        "models": TrainedModel.objects.defer("card", "comparison"),
        "pretrained_version": load_model_card()["version"],
        "gait_type_counts": [
            row | {"name": get_gait_type_name(str(row["label"]))}
            for row in training_data.count_by_gait_type()
        ],
        "activations": Activation.objects.select_related("model", "by")[:_MAX_LISTED_ACTIVATIONS],
    }
    return render(request, "gait/model_list.html", context)


@require_safe
def show_model(request: HtmxHttpRequest, model_id: UUID) -> HttpResponse:
    """Render a model's card or training progress. An htmx poll reloads the page at the end."""
    require_model_card_access(request)
    model = get_object_or_404(TrainedModel, pk=model_id)
    if request.htmx and not model.is_unfinished:
        return HttpResponseClientRefresh()
    context: dict[str, object] = {"model": model, "card": model.card}
    if model.kind == TrainedModel.Kind.WALKS and model.version:
        context |= {
            **build_training_data_context(model.card),
            **build_model_comparison_context(model.comparison),
            "is_active": model == registry.get_active_model(),
            "activation_blocker": registry.get_activation_blocker(model),
            "has_regressed": registry.has_regressed(model),
            "withdrawn_count": training_data.count_withdrawn_recordings(model),
        }
    return render(request, "gait/model_detail.html", context)


@require_POST
def train_model(request: HttpRequest) -> HttpResponse:
    _require_admin(request)
    with warn_on_conflict(request):
        model = registry.request_training()
        _audit_model_action(request, model, "train")
        return redirect(model)
    return redirect("gait:model_list")


@require_POST
def apply_model_action(request: HttpRequest, model_id: UUID) -> HttpResponse:
    """Compare, activate or roll back the model, as the submit button's `step` value selects."""
    user = _require_admin(request)
    model = get_object_or_404(TrainedModel, pk=model_id)
    actions: dict[str, Callable[[], None]] = {
        "compare": lambda: registry.request_comparison(model=model),
        "activate": lambda: registry.activate_model(
            model=model, user=user, allow_regression="although_worse" in request.POST
        ),
        "roll back": lambda: registry.roll_back_model(model=model),
    }
    action = request.POST.get("step", "")
    if action not in actions:
        return redirect(model)
    with warn_on_conflict(request):
        actions[action]()
        _audit_model_action(request, model, action)
        if action != "compare":
            name = registry.get_active_model() or _("the starter model")
            messages.success(request, _("New walks are now classified by %s.") % name)
            return redirect("gait:model_list")
    return redirect(model)


def _audit_model_action(request: HttpRequest, model: TrainedModel, action: str) -> None:
    audit.record_event(
        request, AuditAction.CHANGE, object_id=model.pk, description=f"model: {action}"
    )


def _require_admin(request: HttpRequest) -> User:
    user = require_user(request)
    if not user.is_staff:
        raise Http404
    return user
