"""The classifier's performance targets, and its level of evidence for each gait type."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ml.core.gait_type import ASSOCIATED_CONDITIONS, CLASSES, EvidenceLevel
from ml.evaluation.holdout import is_classifier_development_subject
from ml.evaluation.metrics import Prediction, compute_label_rate, compute_rate
from ml.pose.skeleton import Side
from ml.training.examples import SLOWED_LABEL_SUFFIX

_MIN_EVIDENCE_SUBJECT_COUNT = 5


@dataclass(frozen=True)
class _Cohort:
    true_labels: tuple[str, ...]
    collection_prefixes: tuple[str, ...]

    def select_predictions(self, predictions: Sequence[Prediction]) -> list[Prediction]:
        return [
            prediction
            for prediction in predictions
            if prediction.true_label in self.true_labels
            and prediction.collection.startswith(self.collection_prefixes)
        ]


@dataclass(frozen=True)
class _Target:
    """A bound on the percentage of `cohort` that is given one of `predicted_labels`."""

    name: str
    cohort: _Cohort
    predicted_labels: tuple[str, ...]
    comparison: Literal["at least", "at most"]
    bound_pct: int

    def is_met_by(self, rate_pct: float) -> bool:
        if self.comparison == "at least":
            return rate_pct >= self.bound_pct
        return rate_pct <= self.bound_pct


_KOA_SITE = ("koa-pd-nm",)
_TRAINING_SITES = (*_KOA_SITE, "laboratory markers", "cmu")
_ALL_SITES = (*_TRAINING_SITES, "everyday", "kth", "gist")
_NORMAL = ("normal",)
_PATHOLOGICAL = tuple(ASSOCIATED_CONDITIONS)
_HEALTHY_COHORT = _Cohort(_NORMAL, _ALL_SITES)
_PARKINSON_COHORT = _Cohort(("parkinson",), _KOA_SITE)
_STEPPAGE_COHORT = _Cohort(("steppage",), ("gist",))

_TARGETS = (
    _Target("Healthy, called normal", _Cohort(_NORMAL, _TRAINING_SITES), _NORMAL, "at least", 95),
    _Target(
        "The same in everyday videos", _Cohort(_NORMAL, ("everyday",)), _NORMAL, "at least", 90
    ),
    _Target("The same in KTH's videos", _Cohort(_NORMAL, ("kth",)), _NORMAL, "at least", 90),
    _Target(
        "The same in GIST's Kinect skeletons", _Cohort(_NORMAL, ("gist",)), _NORMAL, "at least", 90
    ),
    _Target("Healthy, given one of the four types", _HEALTHY_COHORT, _PATHOLOGICAL, "at most", 2),
    _Target(
        f"The same {SLOWED_LABEL_SUFFIX}",
        _Cohort((f"normal, {SLOWED_LABEL_SUFFIX}",), _ALL_SITES),
        _PATHOLOGICAL,
        "at most",
        5,
    ),
    _Target("Parkinson's, called propulsive", _PARKINSON_COHORT, ("propulsive",), "at least", 80),
    _Target("Parkinson's, called normal", _PARKINSON_COHORT, _NORMAL, "at most", 10),
    _Target(
        "Knee osteoarthritis, given one of the four",
        _Cohort(("knee-osteoarthritis", "knee-osteoarthritis, early"), _KOA_SITE),
        _PATHOLOGICAL,
        "at most",
        10,
    ),
    _Target("Acted steppage, called steppage", _STEPPAGE_COHORT, ("steppage",), "at least", 85),
)
# By class: the level that above-chance recall in the cohort earns. GAVD is excluded, because it
# labels diagnoses and not gait types, and does not distinguish patients from actors.
_EVIDENCE_COHORTS = {
    "normal": (EvidenceLevel.REAL, _HEALTHY_COHORT),
    "scissor": (EvidenceLevel.REAL, _Cohort(("cerebral-palsy",), ("leuven",))),
    "spastic": (EvidenceLevel.REAL, _Cohort((), ())),
    "steppage": (EvidenceLevel.ACTED, _STEPPAGE_COHORT),
    "propulsive": (EvidenceLevel.REAL, _PARKINSON_COHORT),
    "other": (EvidenceLevel.REAL, _Cohort(("knee-osteoarthritis",), _KOA_SITE)),
}


def evaluate_targets(predictions: Sequence[Prediction]) -> list[dict[str, Any]]:
    """Return each target's rate among all subjects, and among those not used in development."""
    rows = []
    for target in _TARGETS:
        cohort = target.cohort.select_predictions(predictions)
        held_out = [
            prediction
            for prediction in cohort
            if not is_classifier_development_subject(prediction.subject_id)
        ]
        rate = compute_label_rate(cohort, target.predicted_labels)
        rows.append(
            {
                "name": target.name,
                "target": f"{target.comparison} {target.bound_pct}%",
                "met": bool(cohort) and target.is_met_by(100 * rate["count"] / len(cohort)),
                "everyone": rate,
                "untuned": compute_label_rate(held_out, target.predicted_labels),
            }
        )
    return rows


def compute_evidence(predictions: Sequence[Prediction]) -> dict[str, dict[str, Any]]:
    """Return each class's evidence level and its recall in the corresponding cohort."""
    evidence = {}
    for label, (cohort_level, cohort) in _EVIDENCE_COHORTS.items():
        recall = compute_label_rate(cohort.select_predictions(predictions), [label])
        level = cohort_level if is_above_chance(recall) else EvidenceLevel.SIMULATED
        evidence[label] = {"level": level, **recall}
    return evidence


def is_above_chance(recall: dict[str, int]) -> bool:
    """Return whether `recall` covers enough subjects, and its lower bound exceeds chance."""
    return recall["people"] >= _MIN_EVIDENCE_SUBJECT_COUNT and recall["low"] > 100 / len(CLASSES)


def compute_side_accuracy(predictions: Sequence[Prediction]) -> dict[str, int]:
    """Return how often a detected steppage gait has the correct side.

    All of GIST's actors lift the right leg.
    """
    true_positives = [
        prediction
        for prediction in _STEPPAGE_COHORT.select_predictions(predictions)
        if prediction.predicted_label == "steppage"
    ]
    return compute_rate(
        true_positives,
        lambda prediction: bool(prediction.gait_type and prediction.gait_type.side == Side.RIGHT),
    )
