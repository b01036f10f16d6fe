"""The result of analyzing one input."""

from dataclasses import dataclass, field

from ml.core.arrays import FloatArray
from ml.core.gait_type import GaitType
from ml.explainability.explanation import Explanation
from ml.explainability.signs import Sign
from ml.measures.findings import Finding
from ml.measures.interval import Measure
from ml.measures.norms import ReferenceBands, ReferenceRange
from ml.pipeline.quality_warnings import QualityWarning
from ml.pose.track import PoseTrack
from ml.segmentation.episodes import Episode
from ml.segmentation.events import GaitEvent
from ml.subjects.tracked_person import TrackedPerson


@dataclass(frozen=True)
class Analysis:
    gait_type: GaitType
    versions: dict[str, str]
    """The version of each component that ran: `code`, `classifier` and `pose`."""
    explanation: Explanation | None = None
    sei: FloatArray | None = None
    """The skeleton energy image."""
    gei: FloatArray | None = None
    """The gait energy image."""
    # The remaining fields are empty if the input was an energy image.
    tracks: tuple[PoseTrack, ...] = ()
    """The tracks of everyone in the recording."""
    tracked_person: TrackedPerson | None = None
    """The person who was measured."""
    signs: tuple[Sign, ...] = ()
    events: tuple[GaitEvent, ...] = ()
    episodes: tuple[Episode, ...] = ()
    measures: dict[str, Measure] = field(default_factory=dict)
    reference_ranges: dict[str, ReferenceRange] = field(default_factory=dict)
    curves: dict[str, FloatArray] = field(default_factory=dict)
    """Each joint's mean angle over the gait cycle."""
    reference_bands: ReferenceBands = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    quality_warnings: tuple[QualityWarning, ...] = ()
