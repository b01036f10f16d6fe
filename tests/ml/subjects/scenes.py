"""Two distinguishable people, for tests of scenes with several tracks."""

from ml.core.errors import RejectionReason
from ml.core.overrides import AnalysisOverrides
from ml.synthetic.motion import SyntheticGait
from tests.support.tracks import capture_rejection, measure_tracks

PATIENT_GAIT = SyntheticGait(cadence_spm=84)
OTHER_GAIT = SyntheticGait(cadence_spm=116)
LAB_RED = (45, 50, 35)
LAB_BLUE = (40, 10, -40)


def measure_candidate_cadences(*tracks):
    """Assert that `tracks` require a choice of person, and return the sorted cadences offered."""
    error = capture_rejection(*tracks)
    assert error.reason is RejectionReason.SEVERAL_WALKERS
    cadences_spm = []
    for candidate in error.candidates:
        overrides = AnalysisOverrides(person_number=candidate.number)
        measures = measure_tracks(*tracks, overrides=overrides)
        cadences_spm.append(round(measures["cadence_spm"].value))
    return sorted(cadences_spm)
