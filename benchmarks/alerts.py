"""Simulate the decline alert's false-positive rate, and its sensitivity to a real drop in speed.

Each alert measure has independent Gaussian noise, with the standard error of measurement that its
MDC95 implies. The MDC95 values come from real patients' repeated recordings.
"""

from statistics import fmean

import numpy as np

from gait.trends.change import ALERT_MEASURE_KEYS, detect_new_decline
from ml.measures.labels import get_quantity
from ml.measures.repeatability import get_minimal_detectable_changes

PATIENT_COUNT = 1000
DECLINE_START_INDEX = 8
MDC95_BY_KEY = get_minimal_detectable_changes(170)


def simulate_alerts(
    key: str, rng: np.random.Generator, recording_count: int, decline: float = 0
) -> list[int]:
    """Return the indices of one patient's recordings that raise an alert for measure `key`.

    The true value drops by `decline` from recording `DECLINE_START_INDEX` on.
    """
    mdc95 = MDC95_BY_KEY[key]
    values = rng.normal(10, mdc95 / 1.96 / 2**0.5, recording_count)
    values[DECLINE_START_INDEX:] -= decline
    alert_indices: list[int] = []
    for index in range(2, recording_count):
        history = values[: index + 1].tolist()
        if detect_new_decline(get_quantity(key), history, mdc95, max(alert_indices, default=None)):
            alert_indices.append(index)
    return alert_indices


def report_false_alerts(rng: np.random.Generator) -> None:
    indices_by_patient = [
        {index for key in ALERT_MEASURE_KEYS for index in simulate_alerts(key, rng, 52)}
        for _ in range(PATIENT_COUNT)
    ]
    for recording_count in (12, 52):
        alert_counts = [
            sum(index < recording_count for index in indices) for indices in indices_by_patient
        ]
        print(
            f"No change, {recording_count} recordings: "
            f"{fmean(map(bool, alert_counts)):.0%} of patients get an alert, "
            f"{fmean(alert_counts):.1f} alerts per patient"
        )


def report_sensitivity(rng: np.random.Generator) -> None:
    for decline_mps in (0.2, 0.3, 0.5):
        indices_by_patient = (
            simulate_alerts("speed_mps", rng, DECLINE_START_INDEX + 4, decline_mps)
            for _ in range(PATIENT_COUNT)
        )
        sensitivity = fmean(
            max(indices, default=0) >= DECLINE_START_INDEX for indices in indices_by_patient
        )
        print(
            f"Slower by {decline_mps} m/s, detected from speed alone within four recordings: "
            f"{sensitivity:.0%}"
        )


def main() -> None:
    rng = np.random.default_rng(0)
    report_false_alerts(rng)
    report_sensitivity(rng)


if __name__ == "__main__":
    main()
