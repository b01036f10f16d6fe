"""The input of fine-tuning and of model comparison."""

from dataclasses import dataclass

from ml.core.arrays import FloatArray
from ml.pose.skeleton import Side


@dataclass(frozen=True)
class ReviewedRecording:
    """A recording's gait cycles, with the gait type that a clinician's review gave it."""

    patient_id: str
    label: str
    segment_angles: FloatArray
    """Degrees, as [cycle, phase, segment, (near, far)]."""
    near_sides: tuple[Side, ...]
    """For each cycle, the side of the body that faces the camera."""
    recording_id: str = ""
