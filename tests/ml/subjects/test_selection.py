"""Selection of the patient when other people are in the image."""

from dataclasses import replace

import numpy as np
import pytest

from ml.core.errors import RejectionReason
from ml.core.overrides import AnalysisOverrides
from ml.core.subject import Subject
from ml.pipeline.walk import find_walk
from ml.pose.skeleton import FOOT
from tests.ml.subjects.scenes import (
    LAB_BLUE,
    LAB_RED,
    OTHER_GAIT,
    PATIENT_GAIT,
    measure_candidate_cadences,
)
from tests.support.tracks import capture_rejection, create_colored_track

PATIENT_TRACK = create_colored_track(PATIENT_GAIT, LAB_RED)
REFLECTION_TRACK = create_colored_track(PATIENT_GAIT, LAB_RED, px_per_m=230, up_px=70)


@pytest.mark.parametrize(
    "other_track",
    [create_colored_track(OTHER_GAIT, LAB_BLUE, px_per_m=150, up_px=150), REFLECTION_TRACK],
    ids=["distant person", "reflection"],
)
def test_select_patient_ignores_and_reports_background_person(other_track):
    walk = find_walk([other_track, PATIENT_TRACK])
    assert walk.events == find_walk([PATIENT_TRACK]).events
    assert walk.has_other_walking_people


def test_select_patient_ignores_standing_bystander():
    bystander_track = create_colored_track(OTHER_GAIT, LAB_BLUE)
    bystander_track.points[:] = bystander_track.points[9]
    assert find_walk([bystander_track, PATIENT_TRACK]).events == find_walk([PATIENT_TRACK]).events


@pytest.mark.parametrize(
    "other_track",
    [
        create_colored_track(OTHER_GAIT, LAB_BLUE, right_px=200),
        create_colored_track(OTHER_GAIT, LAB_BLUE, start_s=8),
        create_colored_track(replace(OTHER_GAIT, height_m=1), LAB_BLUE, right_px=200),
    ],
    ids=["simultaneous", "consecutive", "child beside adult"],
)
def test_select_patient_offers_every_foreground_person(other_track):
    assert measure_candidate_cadences(PATIENT_TRACK, other_track) == [84, 116]


@pytest.mark.parametrize(
    ("duration_s", "subject"),
    [(14, Subject(170)), (6, Subject(110, age=5))],
    ids=["visible much longer", "patient is a child"],
)
def test_select_patient_offers_small_person(duration_s, subject):
    small_track = create_colored_track(
        PATIENT_GAIT, LAB_BLUE, px_per_m=170, up_px=100, seconds=duration_s
    )
    large_track = create_colored_track(OTHER_GAIT, LAB_RED)
    assert len(capture_rejection(small_track, large_track, subject=subject).candidates) == 2


def test_select_patient_without_colors_offers_reflection():
    tracks = [
        replace(track, clothing_colors=track.clothing_colors[:0])
        for track in (PATIENT_TRACK, REFLECTION_TRACK)
    ]
    assert len(capture_rejection(*tracks).candidates) == 2


def test_select_patient_with_occluded_feet_does_not_measure_assistant():
    occluded_track = create_colored_track(PATIENT_GAIT, LAB_RED, seconds=2.5)
    occluded_track.points[:, FOOT] = np.nan
    tracks = occluded_track, create_colored_track(OTHER_GAIT, LAB_BLUE, right_px=200)
    assert len(capture_rejection(*tracks).candidates) == 2
    error = capture_rejection(*tracks, overrides=AnalysisOverrides(person_number=1))
    assert error.reason is RejectionReason.FEET_NOT_VISIBLE


def test_select_patient_unknown_person_number_requires_clarification():
    error = capture_rejection(PATIENT_TRACK, overrides=AnalysisOverrides(person_number=7))
    assert error.candidates[0].number == 1
