from types import SimpleNamespace

from ml.evaluation.measures.repeatability import compute_mdc95
from ml.measures.interval import create_symmetric_measure


def create_result(subject_id, recording_number, cadence_spm):
    return SimpleNamespace(
        recording=SimpleNamespace(name=f"{subject_id}_{recording_number}", subject_id=subject_id),
        analysis=SimpleNamespace(
            measures={"cadence_spm": create_symmetric_measure(cadence_spm, 1)}
        ),
    )


def test_compute_mdc95_includes_constant_bias():
    results = [
        create_result(subject_id, recording_number, cadence_spm=100 + 2 * recording_number)
        for subject_id in "abcd"
        for recording_number in (1, 2)
    ]
    assert compute_mdc95(results) == {"cadence_spm": {"mdc95": 3.92, "people": 4}}
