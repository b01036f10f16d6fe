"""Query-string filters of the list endpoints."""

import django_filters as filters
from django.core.exceptions import ValidationError
from django.db.models import F, Q, QuerySet

from accounts.models import Patient
from gait.models import Assessment, ClinicType, RecordingStatus
from gait.models.gait_type_names import GAIT_TYPE_NAMES
from gait.permissions import get_visible_reviews
from gait.services.worklist import filter_needing_attention


class PatientFilterSet(filters.FilterSet):  # type: ignore[misc]
    care_team = filters.UUIDFilter()
    needs_attention = filters.BooleanFilter(
        method="filter_needs_attention", label="Patients on the worklist, in worklist order."
    )

    def filter_needs_attention(
        self, patients: QuerySet[Patient], _name: str, value: bool
    ) -> QuerySet[Patient]:
        if not self.request.user.is_clinician:
            return patients.none()
        worklist = filter_needing_attention(patients)
        return worklist if value else patients.exclude(pk__in=worklist.values("pk"))


class RecordingFilterSet(filters.FilterSet):  # type: ignore[misc]
    patient = filters.UUIDFilter()
    status = filters.ChoiceFilter(choices=RecordingStatus.choices)
    walked = filters.DateFromToRangeFilter("walked_at")


class AssessmentFilterSet(filters.FilterSet):  # type: ignore[misc]
    patient = filters.UUIDFilter("recording__patient")
    recording = filters.UUIDFilter()
    walked = filters.DateFromToRangeFilter("walked_at")
    newest = filters.BooleanFilter(
        method="filter_newest",
        label="True for each recording's newest version, false for its earlier ones.",
    )
    signed = filters.BooleanFilter(method="filter_signed")

    def filter_newest(
        self, assessments: QuerySet[Assessment], _name: str, value: bool
    ) -> QuerySet[Assessment]:
        is_newest = Q(pk=F("recording__assessment"))
        return assessments.filter(is_newest) if value else assessments.exclude(is_newest)

    def filter_signed(
        self, assessments: QuerySet[Assessment], _name: str, value: bool
    ) -> QuerySet[Assessment]:
        is_signed = Q(review__in=get_visible_reviews(self.request.user))
        return assessments.filter(is_signed) if value else assessments.exclude(is_signed)


def _validate_gait_type(label: str) -> None:
    if label not in GAIT_TYPE_NAMES and not ClinicType.objects.filter(code=label).exists():
        raise ValidationError("There is no such gait type.")


class ReviewFilterSet(filters.FilterSet):  # type: ignore[misc]
    patient = filters.UUIDFilter("assessment__recording__patient")
    recording = filters.UUIDFilter("assessment__recording")
    gait_type = filters.CharFilter(validators=[_validate_gait_type])
    signed = filters.DateFromToRangeFilter("signed_at")
