"""Fine-tune a model on the clinic's recordings, and compare it with the active model."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import UUID

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import ConflictError
from accounts.models import AuditAction, AuditEvent
from gait.models import Recording, TrainedModel
from gait.services.registry import get_active_model
from gait.services.training_data import (
    LABEL_LOOKUP,
    MIN_HELD_OUT_PATIENTS,
    get_held_out_recordings,
    get_training_recordings,
)
from gait.storage import get_storage
from gait.tasks.model_loading import load_registry_classifier
from ml.classifier.segment_angles import compute_walk_angles
from ml.classifier.serialization import serialize_classifier
from ml.core.errors import InputRejectedError
from ml.core.gait_type import CLASSES
from ml.core.overrides import AnalysisOverrides
from ml.core.subject import Subject
from ml.evaluation.classifier.comparison import compute_clinic_evidence, score_classifier
from ml.pipeline.walk import find_walk
from ml.pose.track import load_tracks
from ml.training.fine_tuning import fine_tune_classifier
from ml.training.reviewed_recording import ReviewedRecording

_MAX_RECORDINGS_PER_PATIENT_AND_LABEL = 5
_MIN_PATIENTS_PER_NEW_CLASS = 2
# The progress shown when fine-tuning has ended, before the comparison.
_FINE_TUNING_PERCENT = 95


def train_model(model: TrainedModel) -> None:
    """Fine-tune the pretrained classifier, and store its weights and card in `model`.

    Training never starts from an earlier fine-tuned model, so a patient who has withdrawn has no
    influence on the next model.
    """
    samples = _load_samples(get_training_recordings(), model, "model training")
    labeled_patients = {(sample.label, sample.patient_id) for sample in samples}
    patient_counts = Counter(label for label, _patient_id in labeled_patients)
    omitted_labels = {
        label
        for label in patient_counts.keys() - CLASSES
        if patient_counts[label] < _MIN_PATIENTS_PER_NEW_CLASS
    }
    samples = [sample for sample in samples if sample.label not in omitted_labels]
    if not samples:
        raise ConflictError(_("No reviewed walks are left to learn from."))
    recording_counts = Counter(sample.label for sample in samples)
    pretrained_classifier = load_registry_classifier(None)
    classifier = fine_tune_classifier(
        pretrained_classifier, samples, report_progress=partial(_save_progress, model)
    )
    card, weights = serialize_classifier(classifier)
    model.version = card["version"]
    model.card = card | {
        "started_from": pretrained_classifier.version,
        "people_taught": len({sample.patient_id for sample in samples}),
        "walks_taught": len(samples),
        "left_out": sorted(omitted_labels),
        "taught": {
            label: {"walks": recording_count, "people": patient_counts[label]}
            for label, recording_count in recording_counts.items()
        },
        "evidence": compute_clinic_evidence(classifier.classes, {"types": {}}),
    }
    model.weights.save("weights.npz", ContentFile(weights), save=False)
    recording_ids = [sample.recording_id for sample in samples]
    with transaction.atomic():
        model.save(update_fields=["version", "card", "weights"])
        model.training_recordings.set(Recording.objects.filter(pk__in=recording_ids).only("pk"))


def compare_with_active_model(model: TrainedModel) -> None:
    """Score `model` and the active model on the held-out split, and store both in `model`."""
    active_model = get_active_model()
    baseline = load_registry_classifier(active_model)
    candidate = load_registry_classifier(model)
    recordings = get_held_out_recordings().filter(
        **{f"{LABEL_LOOKUP}__in": baseline.classes + candidate.classes}
    )
    samples = _load_samples(recordings, model, "model comparison")
    patient_count = len({sample.patient_id for sample in samples})
    if patient_count < MIN_HELD_OUT_PATIENTS:
        raise ConflictError(_("Too few held-out patients are left to compare the models on."))
    comparison: dict[str, Any] = {
        "at": timezone.now().isoformat(),
        "walks": len(samples),
        "people": patient_count,
        "active_name": active_model.name if active_model else "",
        "active": score_classifier(baseline, samples),
        "candidate": score_classifier(candidate, samples),
    }
    model.comparison = comparison
    model.card["evidence"] = compute_clinic_evidence(candidate.classes, comparison["candidate"])
    model.save(update_fields=["comparison", "card"])


def _load_samples(
    recordings: QuerySet[Recording], model: TrainedModel, purpose: str
) -> list[ReviewedRecording]:
    """Load the samples of `recordings`, and record the access and `purpose` in the audit trail."""
    samples = list(_read_newest_samples(recordings))
    patient_ids = sorted({sample.patient_id for sample in samples})
    AuditEvent.objects.create(
        action=AuditAction.READ, what=purpose, about=model.pk, patients=patient_ids
    )
    return samples


def _read_newest_samples(recordings: QuerySet[Recording]) -> Iterator[ReviewedRecording]:
    """Yield the segment angles of the newest recordings of each patient and label."""
    rows = recordings.values_list(
        "pk", "patient", LABEL_LOOKUP, "answers", "assessment__subject", "assessment__pose_track"
    )
    sample_counts = Counter[tuple[UUID, str]]()
    for recording_id, patient_id, label, overrides, subject, track_key in rows:
        if sample_counts[patient_id, label] >= _MAX_RECORDINGS_PER_PATIENT_AND_LABEL:
            continue
        # The file may have been erased since the query, or the current pipeline may reject it.
        with suppress(FileNotFoundError, InputRejectedError), get_storage().open(track_key) as file:
            walk = find_walk(
                load_tracks(file.read()),
                Subject.from_dict(subject),
                AnalysisOverrides.from_dict(overrides),
            )
            segment_angles, near_sides = compute_walk_angles(walk.cycles)
            sample_counts[patient_id, label] += 1
            yield ReviewedRecording(
                str(patient_id), label, segment_angles, tuple(near_sides), str(recording_id)
            )


def _save_progress(model: TrainedModel, fraction_done: float) -> None:
    percent_done = int(_FINE_TUNING_PERCENT * fraction_done)
    if percent_done != model.percent_done:
        model.percent_done = percent_done
        model.save(update_fields=["percent_done"])
