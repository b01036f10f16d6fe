"""Analyze a recording and store the outcome. Only analysis workers import this module."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from uuid import UUID

from django.core.files.base import ContentFile
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F
from django_q.exceptions import TimeoutException

from accounts.errors import AccessEndedError
from accounts.models import AuditAction, AuditEvent
from gait.models import FAILURE_REASON_CODE, Assessment, Recording, RecordingStatus
from gait.services.advisory_locks import acquire_advisory_lock
from gait.services.corrections import get_corrected_recording
from gait.services.locking import lock_recording
from gait.services.registry import get_active_model
from gait.services.results import apply_camera_date, complete_analysis, fail_analysis
from gait.services.subjects import get_subject
from gait.storage import StorageUnavailableError, get_storage
from gait.tasks.duplicate_search import DuplicateSearch
from gait.tasks.model_loading import load_registry_classifier
from gait.tasks.playback import tee_to_playback_file
from ml.analysis import analyze_tracks, analyze_video
from ml.classifier.classifier import Classifier
from ml.core.errors import InputRejectedError
from ml.core.overrides import AnalysisOverrides
from ml.core.subject import Subject
from ml.pipeline.result import Analysis
from ml.pipeline.serialization import encode_analysis_images, serialize_analysis
from ml.pose.track import dump_tracks, load_tracks
from ml.subjects.clarification import ClarificationRequiredError
from ml.subjects.overlay import build_skeleton_overlay
from ml.subjects.thumbnails import render_candidate_thumbnails
from ml.video.decode import Frame, retime_frames
from ml.video.subprocess_decoder import SubprocessDecoder

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
_FAILURE_MESSAGE = (
    "Something went wrong on our side while analysing this video. It has been kept. "
    "Try again, and tell the clinic if that does not help."
)

# Returns the local path of a recording's video, fetching it from the storage on the first call.
type _VideoFetcher = Callable[[], Path]


@cache
def get_decoder() -> SubprocessDecoder:
    """Return this process's video decoder, creating it on the first call."""
    return SubprocessDecoder()


def analyze_recording(recording_id: UUID) -> None:
    """Analyze the recording, unless it is finished or another worker has locked it. Idempotent."""
    with acquire_advisory_lock(recording_id) as is_acquired:
        recording = Recording.objects.filter_unfinished().filter(pk=recording_id).first()
        if not is_acquired or recording is None:
            return
        if recording.attempts >= MAX_ATTEMPTS:
            _store_failure(recording)
            return
        # Count the attempt before it starts, because a file may crash the worker.
        Recording.objects.filter(pk=recording_id).update(
            status=RecordingStatus.ANALYZING, attempts=F("attempts") + 1
        )
        # A recording that is erased during its analysis needs no outcome.
        with suppress(AccessEndedError):
            _attempt_analysis(recording)


def _attempt_analysis(recording: Recording) -> None:
    """Run one attempt, and translate each exception into the recording's status."""
    try:
        with ExitStack() as stack:
            # Fetch the video lazily: a re-analysis from stored pose tracks may not need it.
            local_video = get_storage().open_local_path(str(recording.original))
            fetch_video = cache(lambda: stack.enter_context(local_video))
            if not recording.assessment and not recording.filmed_at:
                filmed_at = get_decoder().read_creation_time(fetch_video())
                apply_camera_date(recording=recording, filmed_at=filmed_at)
            recording.refresh_from_db()
            while not _analyze_and_store(recording, fetch_video):
                recording.refresh_from_db()
    except InterfaceError, OperationalError:
        # Losing the connection released the advisory lock, so another worker may now hold it.
        raise
    except StorageUnavailableError:
        logger.warning("Storage is unavailable; recording %s will be retried", recording.pk)
        Recording.objects.filter(pk=recording.pk, status=RecordingStatus.ANALYZING).update(
            status=RecordingStatus.WAITING, attempts=F("attempts") - 1
        )
    except InputRejectedError as error:
        fail_analysis(
            recording=recording,
            status=RecordingStatus.REFUSED,
            code=error.reason,
            message=error.message,
        )
    except Exception, TimeoutException:
        if Recording.objects.filter(pk=recording.pk).exists():
            logger.exception("Analysis of recording %s failed", recording.pk)
            _store_failure(recording)


def _store_failure(recording: Recording) -> None:
    fail_analysis(
        recording=recording,
        status=RecordingStatus.FAILED,
        code=FAILURE_REASON_CODE,
        message=_FAILURE_MESSAGE,
    )


def _analyze_and_store(recording: Recording, fetch_video: _VideoFetcher) -> bool:
    """Create the next assessment. Return False, storing none, if the inputs changed meanwhile."""
    subject, overrides = _get_inputs(recording)
    try:
        analysis = _run_pipeline(recording, fetch_video, subject, overrides)
    except ClarificationRequiredError as error:
        _attach_clarification(recording, fetch_video, error)
        raise
    slowdown_factor = overrides.slowdown_factor
    if recording.original and slowdown_factor and (slowdown_factor != 1 or recording.assessment):
        # Encode the playback file again in real time, so that it matches the gait events' times.
        frames = get_decoder().read_frames(fetch_video(), analysis.tracks[0].quarter_turns)
        for _frame in tee_to_playback_file(recording, retime_frames(frames, slowdown_factor)):
            pass
    cadence = analysis.measures.get("cadence_spm")
    duplicate_search = DuplicateSearch(analysis.tracks, cadence.value if cadence else 0)
    is_first_version = not recording.assessment
    if is_first_version:
        # Fill the search's cache before the patient is locked.
        duplicate_search.find_original(recording)
    with transaction.atomic():
        current = lock_recording(recording)
        if _get_inputs(current) != (subject, overrides):
            return False
        complete_analysis(
            recording=current,
            assessment=_create_assessment(get_corrected_recording(current), subject, analysis),
            original=duplicate_search.find_original(current) if is_first_version else None,
        )
        AuditEvent.objects.create(
            action=AuditAction.CHANGE,
            what="analysis",
            about=recording.pk,
            patients=[recording.patient_id],
        )
    return True


def _get_inputs(recording: Recording) -> tuple[Subject, AnalysisOverrides]:
    corrected = get_corrected_recording(recording)
    return get_subject(corrected), AnalysisOverrides.from_dict(corrected.answers)


def _run_pipeline(
    recording: Recording, fetch_video: _VideoFetcher, subject: Subject, overrides: AnalysisOverrides
) -> Analysis:
    """Analyze the recording's stored pose tracks if it has any, and otherwise its video."""
    # Reuse the tracks that a clarification was about, so that its answer selects the same person.
    tracks_file = recording.asked_tracks or (
        recording.assessment and recording.assessment.pose_track
    )
    if tracks_file:
        with tracks_file.open("rb") as file:
            return analyze_tracks(
                load_tracks(file.read()),
                subject,
                overrides,
                with_explanation=True,
                classifier_loader=_load_active_classifier,
            )

    def read_frames(quarter_turns: int) -> Iterator[Frame]:
        frames = get_decoder().read_frames(fetch_video(), quarter_turns)
        return tee_to_playback_file(recording, frames)

    return analyze_video(
        read_frames,
        subject,
        overrides,
        with_explanation=True,
        classifier_loader=_load_active_classifier,
    )


def _load_active_classifier() -> Classifier:
    return load_registry_classifier(get_active_model())


def _attach_clarification(
    recording: Recording, fetch_video: _VideoFetcher, clarification: ClarificationRequiredError
) -> None:
    """Set the question and its files on `recording`. `fail_analysis` saves these fields."""
    recording.question = clarification.to_dict()
    quarter_turns = clarification.tracks[0].quarter_turns
    if not recording.asked_tracks:
        tracks_file = ContentFile(dump_tracks(clarification.tracks))
        recording.asked_tracks.save("asked_tracks.npz", tracks_file, save=False)
    if clarification.candidates and recording.original:
        frames = get_decoder().read_frames(fetch_video(), quarter_turns)
        thumbnails = ContentFile(render_candidate_thumbnails(frames, clarification.candidates))
        recording.candidates.save("candidates.jpg", thumbnails, save=False)


def _create_assessment(recording: Recording, subject: Subject, analysis: Analysis) -> Assessment:
    """Save `analysis` as the recording's next version. All versions share one pose track file."""
    assert analysis.tracked_person
    previous = recording.assessment
    images = encode_analysis_images(analysis)
    overlay = json.dumps(build_skeleton_overlay(analysis.tracked_person), separators=(",", ":"))
    pose_track = (
        previous.pose_track.name
        if previous
        else ContentFile(dump_tracks(analysis.tracks), "pose_track.npz")
    )
    return Assessment.objects.create(
        recording=recording,
        version=previous.version + 1 if previous else 1,
        walked_at=recording.walked_at,
        is_undated=recording.is_undated,
        conditions=recording.conditions.to_dict(),
        subject=subject.to_dict(),
        pose_track=pose_track,
        overlay=ContentFile(overlay.encode(), "overlay.json"),
        **serialize_analysis(analysis),
        **{name: ContentFile(png, f"{name}.png") for name, png in images.items()},
    )
