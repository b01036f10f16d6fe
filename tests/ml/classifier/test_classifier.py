"""The pretrained classifier on simulated gait. These test its behavior, not its accuracy."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.analysis import analyze_tracks
from ml.classifier.features import extract_leg_features
from ml.classifier.segment_angles import FAR, NEAR, compute_cycle_angles
from ml.core.overrides import AnalysisOverrides
from ml.core.subject import Subject
from ml.pipeline.walk import find_walk
from ml.pose.skeleton import Joint, Side
from ml.segmentation.kinematics import ARM, Segment
from ml.synthetic.motion import SyntheticGait
from ml.training.joint_angles import BOTH_LEGS, JointAngles
from ml.training.pathology import simulate_pathology
from tests.support.tracks import (
    compute_near_side_angles,
    create_exact_track,
    create_track_from_angles,
)

HEALTHY_ANGLES = compute_near_side_angles(SyntheticGait())


def classify_tracks(*tracks):
    return analyze_tracks(tracks, Subject(), AnalysisOverrides(slowdown_factor=1)).gait_type


@cache
def classify_baseline(stride_scale, trunk_lean_deg):
    gait = SyntheticGait(stride_scale=stride_scale, trunk_lean_deg=trunk_lean_deg)
    return classify_tracks(create_exact_track(gait))


def simulate_near_leg_deficit(label):
    """Return the simulation from the first seed that affects only the near leg."""
    feature_name, sign = {"spastic": ("knee_peak", -1), "steppage": ("hip_peak", 1)}[label]
    for seed in range(20):
        angles = simulate_pathology(HEALTHY_ANGLES, label, 0.7, np.random.default_rng(seed))
        values = extract_leg_features(angles[None])[feature_name][0]
        if sign * (values[NEAR] - values[FAR]) > 15:
            return angles
    raise AssertionError(f"No seed gives a near-leg deficit for {label!r}")


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("side", list(Side))
@pytest.mark.parametrize("label", ["spastic", "steppage"])
def test_classify_walk_unilateral_type_has_affected_side(label, side, direction):
    angles = simulate_near_leg_deficit(label)
    gait_type = classify_tracks(create_track_from_angles(angles, near=side, direction=direction))
    assert (gait_type.label, gait_type.side) == (label, side)


@pytest.mark.parametrize("label", ["scissor", "propulsive"])
def test_classify_walk_bilateral_type_has_no_side(label):
    angles = simulate_pathology(HEALTHY_ANGLES, label, 0.7, np.random.default_rng(0))
    gait_type = classify_tracks(create_track_from_angles(angles))
    assert (gait_type.label, gait_type.side) == (label, None)


@pytest.mark.slow
@settings(max_examples=12)
@given(
    scale_and_lean=st.sampled_from([(1, 0), (0.45, 18)]),
    direction=st.sampled_from([1, -1]),
    fps=st.integers(15, 60),
    px_per_m=st.integers(100, 900),
    cadence_spm=st.integers(70, 130),
)
def test_classify_walk_is_invariant_to_recording_and_cadence(
    scale_and_lean, direction, fps, px_per_m, cadence_spm
):
    baseline = classify_baseline(*scale_and_lean)
    gait = SyntheticGait(1.7, cadence_spm, *scale_and_lean)
    track = create_exact_track(gait, direction=direction, fps=fps, px_per_m=px_per_m)
    variant = classify_tracks(track)
    assert variant.label == baseline.label
    assert variant.probabilities == pytest.approx(baseline.probabilities, abs=0.1)


def test_classify_walk_without_heels_or_arms_is_normal():
    track = create_exact_track(SyntheticGait())
    track.points[:, Joint.HEEL] = track.points[:, Joint.ANKLE]
    track.points[:, Joint.ELBOW : Joint.HIP] = np.nan
    angles = compute_cycle_angles(find_walk([track]).cycles[0])
    assert np.isnan(angles[:, [Segment.UPPER_ARM, Segment.FOREARM, Segment.FOOT]]).all()
    assert classify_tracks(track).label == "normal"


def test_classify_walk_with_hand_at_chest_has_no_angle_wraparound():
    true_angles = HEALTHY_ANGLES.copy()
    true_angles[:, Segment.FOREARM] = 180 + HEALTHY_ANGLES[:, Segment.UPPER_ARM] / 4
    track = create_track_from_angles(true_angles)
    angles = compute_cycle_angles(find_walk([track]).cycles[0])
    assert np.ptp(angles[:, ARM], axis=0).max() < 40
    assert classify_tracks(track).label == "normal"


def test_classify_walk_deep_crouch_is_out_of_distribution():
    joint_angles = JointAngles.from_segment_angles(HEALTHY_ANGLES)
    for leg in BOTH_LEGS:
        joint_angles.flex_knee(leg, 80)
    gait_type = classify_tracks(create_track_from_angles(joint_angles.to_segment_angles()))
    assert (gait_type.label, gait_type.abstention_reason) == ("uncertain", "unfamiliar")
    assert gait_type.get_associated_condition() is None


def test_classify_walk_with_normal_and_shuffling_passes_abstains():
    normal_pass = create_exact_track(SyntheticGait())
    shuffling_gait = SyntheticGait(stride_scale=0.4, trunk_lean_deg=25)
    shuffling_pass = create_exact_track(shuffling_gait, direction=-1, start_s=7)
    assert classify_tracks(normal_pass, shuffling_pass).abstention_reason == "cycles_disagree"
