"""A patient's progress, limited to what one user may see, for pages, the API and reports."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import groupby

from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from accounts.models import Patient, User
from gait.models import ClinicTest, Goal, Milestone
from gait.models.gait_type_names import get_gait_type_name
from gait.presenters.changes import (
    PATIENT_MEASURE_TEXTS,
    Badge,
    build_change_badge,
    describe_trend_for_patient,
    get_distinct_recent_change,
    get_measure_name,
)
from gait.presenters.time_chart import ChartPoint, TimeChart, build_time_chart, build_trend_chart
from gait.trends.dates import get_local_noon
from gait.trends.history import RecordingHistory, RecordingSummary, Trend, get_relative_key

HEADLINE_MEASURE_KEYS = ("speed_mps", "stride_length_m", "cadence_spm", "double_support_pct")
_RECENT_VALUE_COUNT = 12


@dataclass(frozen=True)
class TrendCard:
    """The display values of one measure's trend."""

    trend: Trend
    goal: Goal | None
    events: list[Milestone]

    @cached_property
    def chart(self) -> TimeChart:
        return build_trend_chart(self.trend, self.goal.target if self.goal else None, self.events)

    @property
    def title(self) -> str:
        return get_measure_name(self.trend.quantity)

    @property
    def formatted_latest(self) -> str:
        return self._format_value(self.trend.recordings[-1])

    @property
    def formatted_baseline(self) -> str:
        return self._format_value(self.trend.recordings_since_baseline[0])

    @property
    def formatted_mdc(self) -> str:
        mdc = self.trend.result.mdc
        return self.trend.quantity.format_number(mdc.size) if mdc else ""

    @property
    def badge(self) -> Badge:
        return build_change_badge(self.trend.result.overall)

    @property
    def recent_change_badge(self) -> Badge | None:
        change = get_distinct_recent_change(self.trend)
        return build_change_badge(change) if change else None

    @property
    def is_headline(self) -> bool:
        relative_keys = map(get_relative_key, HEADLINE_MEASURE_KEYS)
        return self.trend.quantity.key in {*HEADLINE_MEASURE_KEYS, *relative_keys}

    @property
    def is_notable(self) -> bool:
        """Whether the measure has a goal or a confirmed change."""
        overall = self.trend.result.overall
        return bool(self.goal or self.recent_change_badge or (overall and overall.mdc_multiple))

    @property
    def patient_text(self) -> dict[str, StrOrPromise]:
        """The measure's name, meaning and trend in plain language."""
        text = PATIENT_MEASURE_TEXTS[self.trend.quantity.key]
        sentence = describe_trend_for_patient(self.trend)
        return {"name": text.name, "meaning": text.meaning, "sentence": sentence}

    @property
    def recent_values(self) -> list[tuple[RecordingSummary, str]]:
        """The latest recordings with their formatted values, newest first."""
        recordings = reversed(self.trend.recordings[-_RECENT_VALUE_COUNT:])
        return [(recording, self._format_value(recording)) for recording in recordings]

    def _format_value(self, recording: RecordingSummary) -> str:
        return self.trend.quantity.format_number(self.trend.get_value(recording))


@dataclass(frozen=True)
class GaitTypeSpan:
    """Consecutive recordings with the same gait type and the same signed state."""

    name: StrOrPromise
    is_signed: bool
    started_at: datetime
    last_recording: RecordingSummary
    recording_count: int


class Progress:
    """The trends of one series, with the patient's goals, events and clinic tests."""

    def __init__(
        self,
        patient: Patient,
        user: User,
        measure_keys: Collection[str] | None,
        series_slug: str | None = None,
    ) -> None:
        self.patient = patient
        self._is_clinician = user.is_clinician
        self.history = RecordingHistory(patient, measure_keys)
        self.series_key = self.history.select_series(series_slug)
        self.goals = list(patient.goals.exclude_deleted())
        # Only clinicians see events, because an event's text can name a medical condition.
        self.events = list(patient.milestones.exclude_deleted()) if user.is_clinician else []

    @cached_property
    def cards(self) -> list[TrendCard]:
        goals_by_measure = {goal.measure: goal for goal in self.goals}
        return [
            TrendCard(trend, goals_by_measure.get(trend.quantity.key), self.events)
            for trend in self.history.build_trends(self.series_key)
        ]

    @cached_property
    def clinic_tests(self) -> list[ClinicTest]:
        return list(self.patient.clinictests.exclude_deleted())

    def get_visible_label(self, recording: RecordingSummary) -> str | None:
        """Return the signed or else predicted gait type; to a non-clinician, the released one."""
        if self._is_clinician:
            return recording.signed_label or recording.predicted_label
        return recording.released_label

    def build_gait_type_spans(self) -> list[GaitTypeSpan]:
        """Group the recordings that have a visible gait type into spans, oldest first."""

        def get_span_key(recording: RecordingSummary) -> tuple[str, bool]:
            is_signed = bool(recording.signed_label) or not self._is_clinician
            return self.get_visible_label(recording) or "", is_signed

        spans = []
        labeled_recordings = filter(self.get_visible_label, self.history.recordings)
        for (label, is_signed), group in groupby(labeled_recordings, get_span_key):
            recordings = list(group)
            spans.append(
                GaitTypeSpan(
                    name=get_gait_type_name(label),
                    is_signed=is_signed,
                    started_at=recordings[0].walked_at,
                    last_recording=recordings[-1],
                    recording_count=len(recordings),
                )
            )
        return spans

    def build_clinic_test_charts(self) -> list[tuple[str, ClinicTest, TimeChart]]:
        """Return the title, latest test and chart of each kind of test that the patient has."""
        speed_tests = [test for test in self.clinic_tests if test.speed_mps]
        up_and_go_tests = [test for test in self.clinic_tests if not test.speed_mps]
        return [
            (title, tests[-1], self._build_clinic_test_chart(tests))
            for title, tests in (
                (_("10-metre walk, m/s"), speed_tests),
                (_("Timed Up and Go, s"), up_and_go_tests),
            )
            if tests
        ]

    def _build_clinic_test_chart(self, tests: list[ClinicTest]) -> TimeChart:
        """Chart `tests`. The line joins those with the same aid and pace as the latest."""
        latest = tests[-1]
        points = []
        other_series_points = []
        for test in tests:
            value = test.speed_mps or test.seconds
            point = ChartPoint(get_local_noon(test.day), value, low=value, high=value)
            if (test.aid, test.pace) == (latest.aid, latest.pace):
                points.append(point)
            else:
                other_series_points.append(point)
        return build_time_chart(points, other_series_points, self.events, line_values={})
