"""The analysis's entry points, shared by the command line, the workers and the evaluation."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ml.classifier.segment_angles import compute_walk_angles
from ml.classifier.serialization import load_classifier
from ml.core.errors import InputRejectedError, RejectionReason
from ml.core.overrides import NO_OVERRIDES, AnalysisOverrides
from ml.core.subject import Subject
from ml.energy_images.files import has_image_suffix, read_energy_image
from ml.energy_images.gei import compute_gei
from ml.explainability.signs import evaluate_signs
from ml.measures.findings import detect_findings
from ml.measures.norms import get_reference_bands, get_reference_ranges
from ml.measures.summary import measure_walk
from ml.measures.units import convert_to_meters
from ml.pipeline.classification import (
    ClassifierLoader,
    classify_cycles,
    classify_energy_image,
    compile_pretrained_classifier,
)
from ml.pipeline.pose_network import get_pose_network
from ml.pipeline.quality_warnings import get_quality_warnings
from ml.pipeline.result import Analysis
from ml.pipeline.walk import find_walk
from ml.pose.openpose import read_openpose_directory
from ml.pose.orientation import FrameSampler, detect_quarter_turns, rotate_tracks_upright
from ml.pose.skeleton import Side
from ml.pose.track import PoseTrack
from ml.pose.tracker import track_people
from ml.segmentation.cycles import PHASE_COUNT
from ml.segmentation.kinematics import Segment
from ml.subjects.clarification import ClarificationRequiredError
from ml.video.decode import Frame, read_frames


def analyze(
    path: Path,
    subject: Subject,
    overrides: AnalysisOverrides = NO_OVERRIDES,
    *,
    fps: float | None = None,
    with_explanation: bool = False,
) -> Analysis:
    """Analyze the video, energy image or directory of OpenPose files at `path`.

    `fps` is required for OpenPose files, which have no timestamps. `with_explanation` adds the
    attribution maps, and imports TensorFlow. Raise `InputRejectedError` if there is no result.
    """
    try:
        if path.is_dir():
            tracks = rotate_tracks_upright(read_openpose_directory(path, fps))
            return analyze_tracks(tracks, subject, overrides, with_explanation=with_explanation)
        if not path.is_file():
            raise InputRejectedError(RejectionReason.UNREADABLE)
        if has_image_suffix(path):
            image = read_energy_image(path)
            return classify_energy_image(image, subject, with_explanation=with_explanation)
        # Compile the classifier during pose tracking, which does not keep every core busy.
        with ThreadPoolExecutor(1) as executor:
            executor.submit(compile_pretrained_classifier)
            return analyze_video(
                partial(read_frames, path), subject, overrides, with_explanation=with_explanation
            )
    except OSError as error:
        raise InputRejectedError(RejectionReason.UNREADABLE) from error


def analyze_video(
    frame_reader: Callable[[int], Iterable[Frame]],
    subject: Subject,
    overrides: AnalysisOverrides = NO_OVERRIDES,
    *,
    with_explanation: bool = False,
    classifier_loader: ClassifierLoader = load_classifier,
) -> Analysis:
    """Track the people in a video, and analyze their tracks.

    `frame_reader(quarter_turns)` returns the frames, rotated by that many quarter turns. It is
    called a second time if the video turns out not to be upright.
    """
    run_analysis = partial(
        analyze_tracks,
        subject=subject,
        overrides=overrides,
        with_explanation=with_explanation,
        classifier_loader=classifier_loader,
    )
    sampler = FrameSampler()
    tracks = track_people(sampler.sample_frames(frame_reader(0)), get_pose_network())
    try:
        return run_analysis(tracks)
    except InputRejectedError:
        # Detect the orientation only after a rejection, so that an upright video skips the cost.
        quarter_turns = detect_quarter_turns(sampler.images, get_pose_network())
        if not quarter_turns:
            raise
    upright_tracks = [
        replace(track, quarter_turns=quarter_turns)
        for track in track_people(frame_reader(quarter_turns), get_pose_network())
    ]
    return run_analysis(upright_tracks)


def analyze_tracks(
    tracks: Sequence[PoseTrack],
    subject: Subject,
    overrides: AnalysisOverrides = NO_OVERRIDES,
    *,
    with_explanation: bool = False,
    classifier_loader: ClassifierLoader = load_classifier,
) -> Analysis:
    """Run the stages after pose estimation, so that stored `tracks` need no video."""
    try:
        walk = find_walk(tracks, subject, overrides)
    except ClarificationRequiredError as error:
        error.tracks = tuple(tracks)
        raise
    relative_measures, curves = measure_walk(walk.cycles, walk.episodes, walk.all_cycles)
    measures = convert_to_meters(relative_measures, subject.height_cm)
    reference_ranges = {
        key: reference_range
        for key, reference_range in get_reference_ranges(subject).items()
        if key in measures
    }
    findings = detect_findings(measures, reference_ranges)
    segment_angles, near_sides = compute_walk_angles(walk.cycles)
    classification = classify_cycles(
        segment_angles,
        near_sides,
        subject,
        with_explanation=with_explanation,
        classifier_loader=classifier_loader,
    )
    return replace(
        classification,
        versions=classification.versions | {"pose": tracks[0].source},
        tracks=tuple(tracks),
        tracked_person=walk.tracked_person,
        gei=compute_gei(walk.cycles),
        events=walk.events,
        episodes=walk.episodes,
        measures=measures,
        reference_ranges=reference_ranges,
        curves=curves,
        reference_bands=get_reference_bands(subject),
        findings=findings,
        signs=evaluate_signs(classification.gait_type, measures, reference_ranges, findings),
        quality_warnings=get_quality_warnings(walk, subject),
    )


def warm_up_networks() -> None:
    """Load the networks and run the classifier once, so that the first recording does not wait."""
    get_pose_network()
    classify_cycles(
        np.zeros((1, PHASE_COUNT, len(Segment), 2)),
        [Side.LEFT],
        Subject(),
        with_explanation=True,
        classifier_loader=load_classifier,
    )
