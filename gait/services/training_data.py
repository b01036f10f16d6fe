"""Select the recordings for fine-tuning, and split them into training and held-out sets."""

from collections import defaultdict
from typing import Any
from uuid import UUID

from django.db.models import Count, F, OuterRef, QuerySet, Subquery

from accounts.models import Consent, ErasureRequest, Patient
from gait.models import ClinicType, Recording, TrainedModel, TrainingRole
from ml.core.gait_type import UNCERTAIN
from ml.core.subject import MIN_ADULT_AGE
from ml.training.splits import assign_holdout

HOLDOUT_INTERVAL = 3
MIN_HELD_OUT_PATIENTS = 3
# The ORM lookup from a recording to its label, which is the gait type in its signed review.
LABEL_LOOKUP = "assessment__review__gait_type"


def get_consenting_patients() -> QuerySet[Patient]:
    """Return the non-synthetic patients whose latest training consent is positive."""
    consents = Consent.objects.filter(patient=OuterRef("pk"), purpose=Consent.Purpose.TRAINING)
    patients = Patient.objects.alias(has_consent=Subquery(consents.values("is_given")[:1]))
    return patients.filter(has_consent=True, is_synthetic=False)


def get_reviewed_recordings() -> QuerySet[Recording]:
    """Return the labeled dataset: consenting adults' recordings whose newest version is signed.

    It omits retracted and excluded recordings, patients with an open erasure request, and the
    labels "uncertain" and of retired gait types.
    """
    retired_labels = ClinicType.objects.filter(is_offered=False).values_list("code", flat=True)
    patients = get_consenting_patients().exclude(erasures__state=ErasureRequest.State.OPEN)
    return (
        Recording.objects.exclude_retracted()
        .filter(
            patient__in=patients,
            excluded_because="",
            assessment__review__isnull=False,
            assessment__subject__age__gte=MIN_ADULT_AGE,
        )
        .exclude(**{f"{LABEL_LOOKUP}__in": [UNCERTAIN, *retired_labels]})
    )


def get_training_recordings() -> QuerySet[Recording]:
    return get_reviewed_recordings().filter(patient__training_role__is_held_out=False)


def get_held_out_recordings() -> QuerySet[Recording]:
    """Return the held-out split, without patients who may have leaked into the training split.

    A patient has leaked if a recording of them was misfiled under a training patient.
    """
    misfiled = Recording.objects.filter(
        patient__training_role__is_held_out=False, refiled_to__isnull=False
    )
    held_out = get_reviewed_recordings().filter(patient__training_role__is_held_out=True)
    return held_out.exclude(patient__in=misfiled.values("refiled_to"))


def count_by_gait_type() -> list[dict[str, Any]]:
    """Return each "label" in the dataset with its counts of "walks" and "people"."""
    rows = get_reviewed_recordings().values(label=F(LABEL_LOOKUP)).order_by("label")
    return list(map(dict, rows.annotate(walks=Count("pk"), people=Count("patient", distinct=True))))


def assign_splits() -> None:
    """Create a `TrainingRole` for each patient in the dataset who has none.

    The split is stratified: one in `HOLDOUT_INTERVAL` patients of each gait type is held out. A
    patient with several gait types counts toward the rarest.
    """
    rows = get_reviewed_recordings().values_list(
        "patient", LABEL_LOOKUP, "patient__training_role__is_held_out"
    )
    labels_by_patient: dict[UUID, set[str]] = defaultdict(set)
    roles_by_patient: dict[UUID, bool | None] = {}
    for patient_id, label, is_held_out in rows.order_by("patient").distinct():
        labels_by_patient[patient_id].add(label)
        roles_by_patient[patient_id] = is_held_out
    assignments = assign_holdout(labels_by_patient, roles_by_patient, HOLDOUT_INTERVAL)
    new_roles = [
        TrainingRole(patient_id=patient_id, is_held_out=is_held_out)
        for patient_id, is_held_out in assignments.items()
    ]
    TrainingRole.objects.bulk_create(new_roles, ignore_conflicts=True)


def count_patients(recordings: QuerySet[Recording]) -> int:
    return recordings.order_by().values("patient").distinct().count()


def count_withdrawn_recordings(model: TrainedModel) -> int:
    """Return how many of `model`'s training recordings are retracted, erased or lack consent."""
    usable = model.training_recordings.exclude_retracted().filter(
        patient__in=get_consenting_patients()
    )
    return int(model.card["walks_taught"]) - usable.count()
