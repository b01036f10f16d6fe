"""Grouping of tracks by person, across absences and identity switches."""

import pytest

from ml.pose.skeleton import Joint
from tests.ml.subjects.scenes import (
    LAB_BLUE,
    LAB_RED,
    OTHER_GAIT,
    PATIENT_GAIT,
    measure_candidate_cadences,
)
from tests.support.tracks import create_colored_track, measure_tracks


def test_reidentify_tracks_merges_returning_person():
    measures = measure_tracks(
        create_colored_track(PATIENT_GAIT, LAB_RED),
        create_colored_track(PATIENT_GAIT, LAB_RED, direction=-1, start_s=9),
    )
    assert {"arm_swing_left_deg", "arm_swing_right_deg"} <= set(measures)


@pytest.mark.parametrize("color", [LAB_BLUE, LAB_RED], ids=["different clothes", "same clothes"])
def test_reidentify_tracks_undoes_identity_switch_at_crossing(color):
    first = create_colored_track(PATIENT_GAIT, LAB_RED, seconds=8)
    second = create_colored_track(OTHER_GAIT, color, direction=-1, seconds=8)
    second.points[..., 0] += (
        first.points[120, Joint.HIP, 0, 0] - second.points[120, Joint.HIP, 0, 0]
    )
    for first_array, second_array in (
        (first.points, second.points),
        (first.clothing_colors, second.clothing_colors),
    ):
        first_array[120:], second_array[120:] = second_array[120:].copy(), first_array[120:].copy()
    assert measure_candidate_cadences(first, second) == [84, 116]
