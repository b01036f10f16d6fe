"""Agreement of the detected gait events and temporal measures with annotated events."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from ml.evaluation.tables import format_count
from ml.pipeline.result import Analysis
from ml.pose.skeleton import Side
from ml.segmentation.events import EventKind, GaitEvent

_MATCH_TOLERANCE_S = 0.15


def compute_annotated_measures(annotations: Sequence[GaitEvent]) -> dict[str, float]:
    """Compute temporal measures from `annotations` alone, independently of `ml.measures`."""
    contacts = [event for event in annotations if event.kind is EventKind.HEEL_STRIKE]
    stride_times_s = [
        end.time_s - start.time_s for start, end in zip(contacts, contacts[2:], strict=False)
    ]
    measures = {"cadence_spm": 120 / np.mean(stride_times_s)}
    for side in Side:
        events = [event for event in annotations if event.side is side]
        stances_pct = [
            100 * (toe_off.time_s - start.time_s) / (end.time_s - start.time_s)
            for start, toe_off, end in zip(events, events[1:], events[2:], strict=False)
            if (toe_off.kind, end.kind) == (EventKind.TOE_OFF, EventKind.HEEL_STRIKE)
        ]
        step_times_s = [
            end.time_s - start.time_s for start, end in pairwise(contacts) if end.side is side
        ]
        measures[f"stance_{side}_pct"] = np.mean(stances_pct)
        measures[f"step_time_{side}_s"] = np.mean(step_times_s)
    measures["double_support_pct"] = np.sum([measures[f"stance_{side}_pct"] for side in Side]) - 100
    return {key: float(value) for key, value in measures.items()}


@dataclass
class EventAgreement:
    """Accumulates the agreement with annotations over a group of recordings."""

    subject_ids: set[str] = field(default_factory=set)
    is_rejected: list[bool] = field(default_factory=list)
    annotation_count: int = 0
    false_positive_count: int = 0
    is_side_correct: list[bool] = field(default_factory=list)
    timing_errors_s: list[float] = field(default_factory=list)
    """Detected minus annotated time, for each matched event."""
    cadences: list[tuple[float, float, float, float]] = field(default_factory=list)
    """The annotated cadence, then the measured value, low and high, for each recording."""
    interval_coverage: dict[str, list[bool]] = field(default_factory=lambda: defaultdict(list))
    """By measure: whether each annotated value lies in the measured interval."""

    def add(
        self, subject_id: str, annotations: Sequence[GaitEvent], analysis: Analysis | None
    ) -> None:
        """Add one recording. `analysis` is None if the recording was rejected."""
        self.subject_ids.add(subject_id)
        self.is_rejected.append(analysis is None)
        self.annotation_count += len(annotations)
        if analysis is None:
            return
        for kind in EventKind:
            self._match_events(
                [event for event in annotations if event.kind is kind],
                [event for event in analysis.events if event.kind is kind],
            )
        for key, annotated_value in compute_annotated_measures(annotations).items():
            measure = analysis.measures[key]
            stem = key.rpartition("_")[0].removesuffix("_left").removesuffix("_right")
            self.interval_coverage[stem].append(measure.low <= annotated_value <= measure.high)
            if key == "cadence_spm":
                self.cadences.append((annotated_value, measure.value, measure.low, measure.high))

    def format_metrics(self) -> dict[str, str]:
        """Return one table column, by row name."""
        match_count = len(self.timing_errors_s)
        recall = match_count / self.annotation_count
        false_positive_ratio = self.false_positive_count / self.annotation_count
        cadence_errors = [abs(measured - annotated) for annotated, measured, *_ in self.cadences]
        return {
            "people": str(len(self.subject_ids)),
            "clips refused": format_count(self.is_rejected),
            "marks found within 150 ms": f"{match_count} of {self.annotation_count} ({recall:.1%})",
            "extra events": f"{self.false_positive_count} ({false_positive_ratio:.1%})",
            "on the correct side": format_count(self.is_side_correct),
            "mean timing error": f"{1000 * np.abs(self.timing_errors_s).mean():.0f} ms",
            "cadence error, mean": f"{np.mean(cadence_errors):.1f}",
            "cadence error, worst": f"{max(cadence_errors):.1f}",
        } | {
            f"marked {stem.replace('_', ' ')} in our interval": format_count(is_covered)
            for stem, is_covered in self.interval_coverage.items()
        }

    def _match_events(self, annotations: list[GaitEvent], unmatched: list[GaitEvent]) -> None:
        """Greedily match each annotation to the nearest event, and remove that from `unmatched`."""
        for annotation in annotations:
            candidates = [
                event
                for event in unmatched
                if abs(event.time_s - annotation.time_s) <= _MATCH_TOLERANCE_S
            ]
            if candidates:
                nearest = min(candidates, key=lambda event: abs(event.time_s - annotation.time_s))
                unmatched.remove(nearest)
                self.timing_errors_s.append(nearest.time_s - annotation.time_s)
                self.is_side_correct.append(nearest.side is annotation.side)
        # Steps at the image's edges are not annotated, so false positives count only in between.
        self.false_positive_count += sum(
            annotations[0].time_s < event.time_s < annotations[-1].time_s for event in unmatched
        )
