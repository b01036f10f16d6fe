"""The video player's file URLs, stance timeline and joint angle charts."""

from dataclasses import dataclass
from itertools import pairwise
from uuid import UUID

from django.urls import reverse

from accounts.models import User
from gait.models import Assessment, Recording
from gait.permissions import get_visible_files
from gait.presenters.curve_chart import CurveChart, build_curve_charts
from ml.pose.skeleton import Side

# A longer interval from initial contact to toe-off means that the foot was out of view.
_MAX_STANCE_DURATION_S = 3


@dataclass(frozen=True)
class Player:
    id: UUID
    files: dict[str, str]
    """The URL of each file that the user may see, by name."""
    stance_phases: dict[Side, list[tuple[float, float]]]
    """The start time and the duration of each stance phase, in seconds."""
    assessment: Assessment | None
    charts: list[CurveChart]


def build_player(user: User, recording: Recording, assessment: Assessment | None) -> Player:
    query_string = f"?version={assessment.version}" if assessment else ""
    file_urls = {
        name: reverse("api:recording_file", args=[recording.pk, name]) + query_string
        for name in get_visible_files(user, recording, assessment)
    }
    if assessment is None:
        return Player(recording.pk, file_urls, stance_phases={}, assessment=None, charts=[])
    stance_phases = {side: _find_stance_phases(assessment, side) for side in Side}
    charts = build_curve_charts(assessment)
    return Player(assessment.pk, file_urls, stance_phases, assessment, charts)


def _find_stance_phases(assessment: Assessment, side: Side) -> list[tuple[float, float]]:
    phases = []
    for start, end in pairwise(event for event in assessment.events if event["side"] == side):
        duration_s = end["time_s"] - start["time_s"]
        is_stance = (start["kind"], end["kind"]) == ("heel_strike", "toe_off")
        if is_stance and duration_s < _MAX_STANCE_DURATION_S:
            phases.append((start["time_s"], round(duration_s, 3)))
    return phases
