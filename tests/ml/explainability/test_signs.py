from ml.analysis import analyze_tracks
from ml.core.subject import Subject
from ml.synthetic.motion import SyntheticGait
from tests.support.tracks import create_exact_track


def analyze_signs(gait):
    """Return the predicted label, and whether each sign agrees with it, by measure key."""
    analysis = analyze_tracks([create_exact_track(gait)], Subject(170))
    return analysis.gait_type.label, {sign.measure_key: sign.agrees for sign in analysis.signs}


def test_evaluate_signs_stooped_short_steps_support_propulsive():
    label, agreement = analyze_signs(SyntheticGait(stride_scale=0.4, trunk_lean_deg=25))
    assert label == "propulsive"
    assert (agreement["stride_length_m"], agreement["trunk_lean_deg"]) == (True, True)


def test_evaluate_signs_healthy_gait_all_support_normal():
    label, agreement = analyze_signs(SyntheticGait())
    assert (label, set(agreement.values())) == ("normal", {True})


def test_evaluate_signs_slow_speed_contradicts_normal():
    # Speed gives a finding, but is not an input to the networks.
    label, agreement = analyze_signs(SyntheticGait(cadence_spm=72, stride_scale=0.85))
    assert (label, agreement["speed_mps"]) == ("normal", False)
