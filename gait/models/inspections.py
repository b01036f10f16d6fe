"""Advanced mode's inspections of a model's output for one energy image."""

import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from gait.models.assessments import Assessment
from gait.models.registry import TrainedModel


class Inspection(models.Model):
    """A request to classify and explain one energy image (`picture`), and its result.

    It is visible only to `user`, and is deleted after a day.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    assessment = models.ForeignKey(Assessment, models.CASCADE, null=True, related_name="+")
    picture = models.BinaryField()
    asked_at = models.DateTimeField(default=timezone.now)
    # The request. The defaults are the pretrained model, its top label and its first convolution.
    model = models.ForeignKey(TrainedModel, models.CASCADE, null=True, related_name="+")
    label = models.CharField(max_length=255, blank=True)
    layer = models.CharField(max_length=255, blank=True)

    # The result. `problem` is an error message, and `found` holds the probabilities and images.
    is_waiting = models.BooleanField(default=True)
    problem = models.TextField(blank=True)
    found = models.JSONField(default=dict)
    feature_maps = models.BinaryField(
        default=b"", help_text="A NumPy .npz archive without pickled objects."
    )

    def __str__(self) -> str:
        return f"Inspection {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("gait:inspection_detail", args=[self.pk])
