"""Decide what a clinician can inspect in advanced mode, and with which options."""

from django.db.models import Q, QuerySet

from accounts.models import User
from gait.models import Assessment, Inspection, TrainedModel
from gait.permissions import get_visible_assessments
from gait.services.inspections import start_inspection, update_inspection
from gait.services.registry import get_active_model
from ml.core.subject import Subject


def get_visible_inspections(user: User) -> QuerySet[Inspection]:
    """Return the inspections by `user`, except those of assessments that they no longer see."""
    is_visible = Q(assessment=None) | Q(assessment__in=get_visible_assessments(user))
    return Inspection.objects.filter(is_visible, user=user)


def start_assessment_inspection(
    *, assessment: Assessment, use_gei: bool, user: User
) -> Inspection | None:
    """Queue the GEI or SEI of `assessment` for inspection with the active model.

    Return None if the image is missing or shows a child: the models are trained on adults only.
    """
    image = assessment.gei if use_gei else assessment.sei
    if not image or Subject.from_dict(assessment.subject).is_child:
        return None
    with image.open("rb") as file:
        content = file.read()
    return start_inspection(
        user=user, picture=content, model=get_active_model(), assessment=assessment
    )


def select_inspection_options(
    *, inspection: Inspection, model: TrainedModel | None, label: str, layer: str
) -> None:
    """Queue `inspection` again. A new `model` resets the class `label`, `layer` and result."""
    if model == inspection.model:
        update_inspection(inspection=inspection, model=model, label=label, layer=layer)
    else:
        update_inspection(inspection=inspection, model=model, label="", layer="", found={})
