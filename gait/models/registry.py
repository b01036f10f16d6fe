"""The model registry: custom gait types, the train/test split, models and their activations."""

import uuid
from typing import Self

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from accounts.models import Patient, User
from gait.models.recordings import Recording
from ml.core.gait_type import CLASSES, UNCERTAIN


class ClinicType(models.Model):
    """A gait type that the clinic defined in addition to the built-in classes."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    code = models.CharField(_("code"), max_length=32, unique=True, editable=False)
    name = models.CharField(_("name"), max_length=32, help_text=_("It cannot be changed later."))
    description = models.CharField(_("what it looks like"), max_length=300)
    plain_words = models.CharField(
        _("in words for the patient"),
        max_length=300,
        help_text=_("They read this once a clinician releases a review with this type."),
    )
    is_offered = models.BooleanField(_("offered in reviews"), default=True)

    class Meta:
        ordering = ("name",)
        verbose_name = _("gait type")

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        """Derive a new gait type's `code` from its `name`, and check that the code is unused."""
        if self.code or not self.name:
            return
        code = slugify(self.name, allow_unicode=True)[:32]
        if not code:
            raise ValidationError({"name": _("Use letters in the name.")})
        if code in (*CLASSES, UNCERTAIN) or ClinicType.objects.filter(code=code).exists():
            raise ValidationError({"name": _("There is already a gait type with this name.")})
        self.code = code


class TrainingRole(models.Model):
    """A patient's assignment to the training split or the held-out split.

    It is permanent, so any two of the clinic's models can be compared on unseen patients.
    """

    patient = models.OneToOneField(
        Patient, models.CASCADE, primary_key=True, related_name="training_role"
    )
    is_held_out = models.BooleanField()

    def __str__(self) -> str:
        return f"Training role {self.pk}"


def _build_weights_key(model: TrainedModel, name: str) -> str:
    return f"models/{model.pk.hex}/{name}"


class TrainedModelQuerySet(models.QuerySet["TrainedModel"]):
    def filter_pending(self) -> Self:
        """Keep the models whose training or comparison is waiting or running."""
        return self.filter(state__in=PENDING_STATES)

    def filter_fine_tuned(self) -> Self:
        return self.filter(kind=TrainedModel.Kind.WALKS)


class TrainedModel(models.Model):
    """A stored model. The pretrained model ships with the code and has no row."""

    class Kind(models.TextChoices):
        """The model's input.

        `WALKS` is a fine-tuned gait type classifier, which can be activated. `PICTURES` is an
        experiment's network for energy images, which only advanced mode uses.
        """

        WALKS = "walks"
        PICTURES = "pictures"

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        WORKING = "working", _("In progress")
        READY = "ready", _("Ready")
        FAILED = "failed", _("Failed")
        DELETED = "deleted", _("Deleted")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.WALKS)
    created_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    percent_done = models.PositiveSmallIntegerField(default=0)
    problem = models.TextField(blank=True)
    version = models.CharField(
        max_length=64, blank=True, help_text="The identifier that assessments store."
    )
    weights = models.FileField(upload_to=_build_weights_key, blank=True)
    card = models.JSONField(default=dict)
    comparison = models.JSONField(
        default=dict,
        help_text="The held-out scores of this model and of the model that was active at the time.",
    )
    training_recordings = models.ManyToManyField(
        Recording, related_name="+", db_table="gait_trainedmodel_taught_on"
    )

    objects = TrainedModelQuerySet.as_manager()

    class Meta:
        ordering = ("-created_at",)
        verbose_name = _("model")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("gait:model_detail", args=[self.pk])

    @property
    def is_unfinished(self) -> bool:
        return self.state in PENDING_STATES


PENDING_STATES = (TrainedModel.State.WAITING, TrainedModel.State.WORKING)


class ActivationQuerySet(models.QuerySet["Activation"]):
    def exclude_undone(self) -> Self:
        return self.filter(undone_at=None)


class Activation(models.Model):
    """An entry in the history of active models.

    The latest one that is not undone names the active model. With none, the pretrained model is
    active.
    """

    model = models.ForeignKey(TrainedModel, models.PROTECT, related_name="activations")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)

    objects = ActivationQuerySet.as_manager()

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return f"Activation {self.pk}"
