"""Request the training and comparison of models, and choose the active model."""

from django.db import connection, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import ConflictError
from accounts.models import User
from gait.models import Activation, TrainedModel
from gait.services.training_data import (
    MIN_HELD_OUT_PATIENTS,
    assign_splits,
    count_patients,
    count_withdrawn_recordings,
    get_held_out_recordings,
)
from ml.classifier.model_card import ModelCard, load_model_card


def get_active_model() -> TrainedModel | None:
    """Return the model that classifies new recordings, or None for the pretrained model."""
    activation = Activation.objects.exclude_undone().select_related("model").first()
    return activation.model if activation else None


def get_model_card(model: TrainedModel | None) -> ModelCard:
    """Return the card of `model`, or of the pretrained model if `model` is None."""
    return model.card if model else load_model_card()


@transaction.atomic
def request_training() -> TrainedModel:
    """Create a pending model, which the trainer process then fine-tunes and compares."""
    _lock_registry()
    model_number = TrainedModel.objects.filter_fine_tuned().count() + 1
    if TrainedModel.objects.filter_pending().exists():
        raise ConflictError(_("A model is already being trained or compared."))
    _prepare_held_out_split()
    return TrainedModel.objects.create(name=_("Clinic model %d") % model_number)


@transaction.atomic
def request_comparison(*, model: TrainedModel) -> None:
    """Mark the trained `model` as pending, so that the trainer compares it with the active one."""
    _lock_registry()
    if model.kind != TrainedModel.Kind.WALKS or not model.weights or model == get_active_model():
        raise ConflictError(_("This model cannot be compared with the active one."))
    _prepare_held_out_split()
    TrainedModel.objects.filter(pk=model.pk, state=TrainedModel.State.READY).update(
        state=TrainedModel.State.WAITING, attempts=0, percent_done=0, problem=""
    )


def get_activation_blocker(model: TrainedModel) -> str | None:
    """Return a message that says why `model` cannot be activated, or None if it can."""
    active_model = get_active_model()
    if model.kind != TrainedModel.Kind.WALKS:
        return _("It classifies pictures, and is for advanced mode only.")
    if model == active_model:
        return _("It is the active model.")
    if model.version and count_withdrawn_recordings(model):
        return _("It learnt from a walk that may no longer be used. Train a new model.")
    if model.state != TrainedModel.State.READY:
        return _("It is not ready.")
    if model.comparison.get("active", {}).get("version") != get_model_card(active_model)["version"]:
        return _("It has not been compared with the model that is active now.")
    return None


def has_regressed(model: TrainedModel) -> bool:
    """Return whether `model` scored below the active model in its stored comparison.

    It regressed if it has more false positives, more false negatives, a lower balanced accuracy,
    or a lower total recall on the gait types that the active model predicts.
    """
    if not model.comparison:
        return False
    candidate = model.comparison["candidate"]
    baseline = model.comparison["active"]
    has_more_errors = any(
        candidate[key]["count"] > baseline[key]["count"] for key in ("false_alarms", "missed")
    )
    # The baseline scores zero on a new gait type, so the balanced accuracy alone would hide a loss
    # on the other types.
    shared_labels = [label for label in baseline["types"] if label in baseline["classes"]]
    baseline_recall = sum(baseline["types"][label]["percent"] for label in shared_labels)
    candidate_recall = sum(candidate["types"][label]["percent"] for label in shared_labels)
    return (
        has_more_errors
        or candidate_recall < baseline_recall
        or candidate["balanced"] < baseline["balanced"]
    )


@transaction.atomic
def activate_model(*, model: TrainedModel, user: User, allow_regression: bool = False) -> None:
    """Make `model` the active model. One that has regressed requires `allow_regression`."""
    _lock_registry()
    model.refresh_from_db()
    if blocker := get_activation_blocker(model):
        raise ConflictError(blocker)
    if has_regressed(model) and not allow_regression:
        raise ConflictError(_("It did worse than the active model, so it was not activated."))
    Activation.objects.create(model=model, by=user)


@transaction.atomic
def roll_back_model(*, model: TrainedModel) -> None:
    """Deactivate `model` and return to `get_rollback_target()`.

    `model` must be the active model, so that a repeated request does not roll back a second time.
    """
    _lock_registry()
    if model != get_active_model():
        raise ConflictError(_("That model is no longer the active one."))
    target = get_rollback_target()
    later_activations = Activation.objects.exclude_undone().filter(
        pk__gt=target.pk if target else 0
    )
    later_activations.update(undone_at=timezone.now())


def get_rollback_target() -> Activation | None:
    """Return the activation that a rollback restores, or None for the pretrained model.

    Models that were deleted, or trained on a withdrawn recording, are skipped.
    """
    for activation in Activation.objects.exclude_undone().select_related("model")[1:]:
        if activation.model.weights and not count_withdrawn_recordings(activation.model):
            return activation
    return None


@transaction.atomic
def delete_withdrawn_models() -> None:
    """Delete the weights of the inactive models that were trained on a withdrawn recording.

    Their cards remain, because assessments refer to them. The active model is kept until an admin
    replaces it.
    """
    _lock_registry()
    for model in TrainedModel.objects.filter_fine_tuned().filter(state=TrainedModel.State.READY):
        if model != get_active_model() and count_withdrawn_recordings(model):
            model.state = TrainedModel.State.DELETED
            model.weights.delete()


def _prepare_held_out_split() -> None:
    """Assign new patients to the splits, and raise `ConflictError` if too few are held out."""
    assign_splits()
    patient_count = count_patients(get_held_out_recordings())
    if patient_count < MIN_HELD_OUT_PATIENTS:
        template = _(
            "Too few patients have reviewed walks. Every third of each gait type is kept back for "
            "testing, which gives %(count)d, and it takes %(fewest)d."
        )
        raise ConflictError(template % {"count": patient_count, "fewest": MIN_HELD_OUT_PATIENTS})


def _lock_registry() -> None:
    """Serialize changes to the registry until the transaction ends. Reads are not blocked."""
    with connection.cursor() as cursor:
        cursor.execute("LOCK TABLE gait_activation IN SHARE ROW EXCLUSIVE MODE")
