from dataclasses import replace

from ml.analysis import analyze_tracks
from ml.core.subject import Subject
from ml.evaluation.measures.event_agreement import EventAgreement
from ml.pose.skeleton import Side
from ml.segmentation.events import EventKind, GaitEvent
from ml.synthetic.motion import SyntheticGait
from tests.support.tracks import create_exact_track


def test_event_agreement_counts_misses_false_positives_and_side_errors():
    analysis = analyze_tracks([create_exact_track(SyntheticGait())], Subject())
    annotations = [replace(event, time_s=event.time_s + 0.01) for event in analysis.events[2:-2]]
    events = list(analysis.events)
    events[6] = replace(events[6], side=events[6].side.opposite)
    events[9] = GaitEvent(EventKind.HEEL_STRIKE, Side.LEFT, events[9].time_s + 0.2)
    agreement = EventAgreement()
    agreement.add("subject-1", annotations, replace(analysis, events=tuple(events)))
    assert len(agreement.timing_errors_s) == len(annotations) - 1
    assert agreement.false_positive_count == 1
    assert agreement.is_side_correct.count(False) == 1
    assert agreement.format_metrics()["mean timing error"] == "10 ms"
