"""Load the recordings that count toward a patient's trends, and group them into series."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property
from typing import Any
from uuid import UUID

from django.contrib.postgres.fields import ArrayField
from django.db.models import F, JSONField, OuterRef, QuerySet, Subquery, TextField, Value
from django.db.models.expressions import CombinedExpression
from django.utils.translation import gettext as _

from accounts.models import Patient
from gait.models import Assessment, Conditions, Recording, Review
from gait.trends.change import TrendResult, evaluate_trend
from ml.core.subject import Subject
from ml.measures.interval import Measure
from ml.measures.labels import METRIC_QUANTITIES, Quantity, get_quantities
from ml.measures.norms import ReferenceRange
from ml.measures.repeatability import get_minimal_detectable_changes
from ml.measures.units import convert_to_meters, get_metric_conversion

# Release 0.1 measured speeds about 3% higher than every later one, so its results form own series.
_LEGACY_VERSION_PREFIX = "0.1."
_RELATIVE_SUFFIXES = {"m": "_pct_height", "m/s": "_pct_height_per_s"}
_RELATIVE_KEYS = {
    quantity.key: quantity.key.rpartition("_")[0] + _RELATIVE_SUFFIXES[quantity.unit]
    for quantity in METRIC_QUANTITIES
    if quantity.unit in _RELATIVE_SUFFIXES
}


@dataclass(frozen=True)
class SeriesKey:
    """Identifies a series. Only recordings with equal keys are compared with each other."""

    conditions: Conditions
    is_legacy_method: bool

    def __str__(self) -> str:
        suffix = f" · {_('Earlier method')}" if self.is_legacy_method else ""
        return f"{self.conditions}{suffix}"

    @property
    def slug(self) -> str:
        """The value of the `like` parameter that selects this series."""
        return self.conditions.key + ("-earlier" if self.is_legacy_method else "")


@dataclass(frozen=True)
class RecordingSummary:
    """The values that trends need from a recording and its newest assessment."""

    recording_id: UUID
    assessment_id: UUID
    walked_at: datetime
    series_key: SeriesKey
    is_baseline: bool
    measures: dict[str, Measure]
    predicted_label: str
    signed_label: str | None
    released_label: str | None


@dataclass(frozen=True)
class Trend:
    """One measure over one series."""

    quantity: Quantity
    recordings: list[RecordingSummary]
    """The series' recordings that have this measure, oldest first."""
    other_series_recordings: list[RecordingSummary]
    reference_range: ReferenceRange | None
    population_mdc: float | None
    baseline_at: datetime
    """The time of the baseline recording, even if it lacks this measure."""

    def get_value(self, recording: RecordingSummary) -> float:
        return recording.measures[self.quantity.key].value

    @cached_property
    def recordings_since_baseline(self) -> list[RecordingSummary]:
        return [
            recording for recording in self.recordings if recording.walked_at >= self.baseline_at
        ]

    @cached_property
    def result(self) -> TrendResult:
        values = list(map(self.get_value, self.recordings_since_baseline))
        return evaluate_trend(self.quantity, values, self.population_mdc)

    def get_values_until(self, last_recording: RecordingSummary) -> list[float]:
        """Return the values from the baseline to `last_recording`, inclusive."""
        return [
            self.get_value(recording)
            for recording in self.recordings_since_baseline
            if recording.walked_at <= last_recording.walked_at
        ]


class RecordingHistory:
    """A patient's `recordings` that count toward the trends, oldest first."""

    def __init__(self, patient: Patient, measure_keys: Collection[str] | None = None) -> None:
        """Load the measures in `measure_keys`, or all measures if it is empty or None."""
        self.patient = patient
        rows = _query_rows(patient, measure_keys)
        # A child's series is compared in percent of height if one of its recordings has no height.
        self._relative_series = {
            get_series_key(row["analysis_conditions"], row["code_version"])
            for row in rows
            if row["subject"]["height_cm"] is None and Subject.from_dict(row["subject"]).is_child
        }
        self.recordings = [self._build_summary(row) for row in rows]

    @cached_property
    def series_keys(self) -> list[SeriesKey]:
        """The distinct series, that of the latest recording first."""
        return list(dict.fromkeys(recording.series_key for recording in reversed(self.recordings)))

    def get_recording(self, recording_id: UUID) -> RecordingSummary | None:
        return next(
            (recording for recording in self.recordings if recording.recording_id == recording_id),
            None,
        )

    def select_series(self, slug: str | None = None) -> SeriesKey | None:
        """Return the series with `slug`, else the latest one, or None without recordings."""
        candidates = [key for key in self.series_keys if key.slug == slug] or self.series_keys
        return next(iter(candidates), None)

    def build_trends(self, series_key: SeriesKey | None) -> list[Trend]:
        """Return a trend for each measure that the series has at or after its baseline."""
        series = [recording for recording in self.recordings if recording.series_key == series_key]
        others = [recording for recording in self.recordings if recording.series_key != series_key]
        if not series:
            return []
        stored_ranges = Assessment.objects.values_list("usual_ranges", flat=True).get(
            pk=series[-1].assessment_id
        )
        baseline_at = max(
            (recording.walked_at for recording in series if recording.is_baseline),
            default=series[0].walked_at,
        )
        relative_mdcs = get_minimal_detectable_changes(None)
        mdcs = relative_mdcs | get_minimal_detectable_changes(self.patient.height_cm)
        measure_keys = {
            key
            for recording in series
            if recording.walked_at >= baseline_at
            for key in recording.measures
        }

        def build_trend(quantity: Quantity) -> Trend:
            key = quantity.key
            return Trend(
                quantity,
                [recording for recording in series if key in recording.measures],
                [recording for recording in others if key in recording.measures],
                ReferenceRange.from_dict(stored_ranges[key]) if key in stored_ranges else None,
                mdcs.get(key),
                baseline_at,
            )

        return [build_trend(quantity) for quantity in get_quantities(measure_keys)]

    def _build_summary(self, row: Any) -> RecordingSummary:
        series_key = get_series_key(row["analysis_conditions"], row["code_version"])
        if series_key in self._relative_series:
            height_cm = None
        elif Subject.from_dict(row["subject"]).is_child:
            height_cm = row["subject"]["height_cm"]
        else:
            height_cm = self.patient.height_cm
        return RecordingSummary(
            recording_id=row["id"],
            assessment_id=row["assessment_id"],
            walked_at=row["walked_at"],
            series_key=series_key,
            is_baseline=row["is_baseline"],
            measures=rescale_measures(row["measures"], row["subject"], height_cm),
            predicted_label=row["predicted_label"],
            signed_label=row["signed_label"],
            released_label=row["released_label"],
        )


def _query_rows(patient: Patient, measure_keys: Collection[str] | None) -> QuerySet[Recording, Any]:
    # Subtract the other keys in one operation: PostgreSQL decompresses the JSONB value for each.
    omitted_keys = [
        key
        for quantity in METRIC_QUANTITIES
        if measure_keys and quantity.key not in measure_keys
        for key in {quantity.key, get_relative_key(quantity.key)}
    ]
    measures = CombinedExpression(
        F("assessment__measures"), "-", Value(omitted_keys, ArrayField(TextField())), JSONField()
    )
    # The latest review of any version: a signed label outlasts a re-analysis until the next review.
    reviews = Review.objects.filter(assessment__recording=OuterRef("pk"))
    return (
        get_trend_recordings(patient)
        .order_by("walked_at", "uploaded_at")
        .values(
            "id",
            "assessment_id",
            "walked_at",
            "is_baseline",
            analysis_conditions=F("assessment__conditions"),
            subject=F("assessment__subject"),
            code_version=F("assessment__versions__code"),
            predicted_label=F("assessment__gait_type__label"),
            signed_label=Subquery(reviews.values("gait_type")[:1]),
            released_label=F("released__review__gait_type"),
            measures=measures,
        )
    )


def get_trend_recordings(patient: Patient) -> QuerySet[Recording]:
    """Return the recordings that are assessed and dated, and neither retracted nor excluded."""
    return (
        patient.recordings.exclude_retracted()
        .filter_assessed()
        .filter(excluded_because="")
        .exclude(dated_by=Recording.DateSource.UNKNOWN)
    )


def get_series_key(conditions: dict[str, str], code_version: str) -> SeriesKey:
    """Return the series of an assessment with these stored `conditions` and `code_version`."""
    return _get_cached_series_key(code_version.startswith(_LEGACY_VERSION_PREFIX), **conditions)


@cache
def _get_cached_series_key(is_legacy_method: bool, **conditions: str) -> SeriesKey:
    return SeriesKey(Conditions.from_dict(conditions), is_legacy_method)


def rescale_measures(
    stored_measures: dict[str, Any], stored_subject: dict[str, Any], height_cm: float | None
) -> dict[str, Measure]:
    """Return the measures as if analyzed with `height_cm`, or in percent of height if it is None.

    Distances scale with the height that the analysis used, so without this a correction of an
    adult's height would appear as a change in gait.
    """
    measures = {key: Measure.from_dict(data) for key, data in stored_measures.items() if data}
    analysis_height_cm = stored_subject["height_cm"]
    if analysis_height_cm == height_cm:
        return measures
    if not analysis_height_cm:
        return convert_to_meters(measures, height_cm)
    relative_measures = {}
    for key, measure in measures.items():
        relative_key = get_relative_key(key)
        _metric_key, factor = get_metric_conversion(relative_key, analysis_height_cm)
        relative_measures[relative_key] = measure.scale(1 / factor)
    return convert_to_meters(relative_measures, height_cm)


def get_relative_key(key: str) -> str:
    """Return the key that the measure `key` has for a patient of unknown height."""
    return _RELATIVE_KEYS.get(key, key)
