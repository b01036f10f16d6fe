"""The error for an input that cannot be analyzed, with its reason codes and messages."""

from enum import StrEnum

from ml.core.limits import MAX_DURATION_S, MAX_VIDEO_BYTES, MIN_FPS
from ml.core.translation import _


class RejectionReason(StrEnum):
    """The values are stored, and are the public refusal codes."""

    UNREADABLE = "unreadable"
    NOT_A_VIDEO = "not_a_video"
    DAMAGED = "damaged"
    TOO_LARGE = "too_large"
    TOO_LONG = "too_long"
    TOO_MANY_PIXELS = "too_many_pixels"
    LOW_FRAME_RATE = "low_frame_rate"
    NO_PERSON = "no_person"
    SEVERAL_WALKERS = "several_walkers"
    FEET_NOT_VISIBLE = "feet_not_visible"
    HEAD_NOT_VISIBLE = "head_not_visible"
    SLOW_MOTION = "slow_motion"
    SPED_UP = "sped_up"
    LEGS_UNCLEAR = "legs_unclear"
    NOT_SIDE_ON = "not_side_on"
    NOT_WALKING = "not_walking"
    TOO_FEW_STEPS = "too_few_steps"
    NO_KEYPOINTS = "no_keypoints"
    BAD_KEYPOINTS = "bad_keypoints"
    FPS_NEEDED = "fps_needed"
    UNSUPPORTED_IMAGE = "unsupported_image"


REJECTION_MESSAGES = {
    RejectionReason.UNREADABLE: _(
        "The file could not be opened. Check its name and that you may read it."
    ),
    RejectionReason.NOT_A_VIDEO: _(
        "This file is not a video that we can read, or only part of it arrived. "
        "Choose the video itself, as the camera saved it (MP4, MOV, WebM or AVI)."
    ),
    RejectionReason.DAMAGED: _(
        "This video is damaged. Send it again from the phone, or film the walk again."
    ),
    RejectionReason.TOO_LARGE: (
        f"This file is larger than {MAX_VIDEO_BYTES // 10**9} GB. "
        "Trim it to the walk, or film in HD."
    ),
    RejectionReason.TOO_LONG: (
        f"This video is longer than {MAX_DURATION_S // 60} minutes. Trim it to the walk."
    ),
    RejectionReason.TOO_MANY_PIXELS: _("This video's picture is larger than 4K. Film in HD or 4K."),
    RejectionReason.LOW_FRAME_RATE: (
        f"This video has fewer than {MIN_FPS} frames a second, too few to time the steps. "
        "Film with the camera's ordinary video setting."
    ),
    RejectionReason.NO_PERSON: _(
        "We could not find a person in this video. "
        "Film in good light, close enough for the walker to fill half the picture's height."
    ),
    RejectionReason.SEVERAL_WALKERS: _(
        "More than one person could be the patient. Tell us which one is, or film again with "
        "only the patient in the picture."
    ),
    RejectionReason.FEET_NOT_VISIBLE: _(
        "The feet are outside the picture. "
        "Move the phone further away, so that it shows the whole body from head to feet."
    ),
    RejectionReason.HEAD_NOT_VISIBLE: _(
        "The head and chest are outside the picture. "
        "Move the phone further away, so that it shows the whole body from head to feet."
    ),
    RejectionReason.SLOW_MOTION: _(
        "The legs swing very slowly, so this may be slow motion. Tell us how it was filmed, or "
        "film again with the camera's ordinary video setting."
    ),
    RejectionReason.SPED_UP: _(
        "The legs swing very quickly, so this video may be sped up. Tell us how it was filmed, "
        "or film again with the camera's ordinary video setting."
    ),
    RejectionReason.LEGS_UNCLEAR: _(
        "We could not follow the legs clearly enough to measure them. Film in good light, with "
        "the knees and feet uncovered. A helper should walk on the side away from the camera."
    ),
    RejectionReason.NOT_SIDE_ON: _(
        "The person is seen from the front or from behind. "
        "Film from the side, so that they walk across the picture."
    ),
    RejectionReason.NOT_WALKING: _(
        "We found a person but no walking. "
        "Film from the side while they walk across the picture at their usual pace."
    ),
    RejectionReason.TOO_FEW_STEPS: _(
        "We saw too few steady steps to measure. "
        "Move the phone further away, so that it shows at least five forward steps in a row."
    ),
    RejectionReason.NO_KEYPOINTS: _(
        "This folder holds no OpenPose files (*_keypoints.json). "
        "Name the folder that does, or name each video."
    ),
    RejectionReason.BAD_KEYPOINTS: _(
        "These are not the BODY_25 keypoints of one clip as OpenPose saves them."
    ),
    RejectionReason.FPS_NEEDED: _(
        "OpenPose files hold no times. Give the video's frame rate with --fps."
    ),
    RejectionReason.UNSUPPORTED_IMAGE: _(
        "The only still pictures that can be classified are gait and skeleton energy images (GEIs "
        "and SEIs), seen from the side. Choose one of those, or a video of the walk."
    ),
}


class InputRejectedError(Exception):
    """The input cannot be analyzed. `message`, which ends in `detail`, is for the uploader."""

    def __init__(self, reason: RejectionReason, detail: str = "") -> None:
        self.reason = reason
        self.detail = detail
        self.message = f"{REJECTION_MESSAGES[reason]} {detail}".strip()
        super().__init__(self.message)
