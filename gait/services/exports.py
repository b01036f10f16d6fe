"""Selection of the assessments in a bulk export."""

from collections.abc import Iterator
from itertools import batched

from accounts.models import Patient, User
from accounts.permissions import get_visible_patients
from gait.models import Assessment
from gait.permissions import get_current_assessments

_PATIENTS_PER_QUERY = 50
_ROWS_PER_FETCH = 200
_UNEXPORTED_FIELDS = ("events", "curves", "curve_bands", "explanation")


def iterate_export_assessments(
    user: User, patient: Patient | None, *, with_excluded: bool
) -> Iterator[Assessment]:
    """Yield each recording's current assessment, ordered by patient and then by date.

    Without `patient`, export every patient that `user` may see. Patients are queried in batches,
    because a single query would sort all its rows before it returned the first.
    """
    assessments = get_current_assessments(user).defer(*_UNEXPORTED_FIELDS)
    if not with_excluded:
        assessments = assessments.filter(recording__excluded_because="")
    if patient:
        patient_ids = [patient.pk]
    else:
        patient_ids = list(get_visible_patients(user).order_by("pk").values_list("pk", flat=True))
    for batch_ids in batched(patient_ids, _PATIENTS_PER_QUERY, strict=False):
        batch = assessments.filter(recording__patient__in=batch_ids)
        yield from batch.order_by("recording__patient_id", "walked_at").iterator(_ROWS_PER_FETCH)
