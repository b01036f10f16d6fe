"""The gait app's database models, their QuerySets, and the value types that they store."""

from gait.models.assessments import Assessment, Review
from gait.models.conditions import Conditions
from gait.models.entries import ClinicTest, Entry, Goal, Milestone, Note
from gait.models.follow_up import Alert, AlertReason, WalkRequest
from gait.models.inspections import Inspection
from gait.models.recordings import (
    FAILURE_REASON_CODE,
    UNFINISHED_STATUSES,
    FailedAnalysis,
    Recording,
    RecordingStatus,
    Upload,
    build_file_key,
)
from gait.models.registry import PENDING_STATES, Activation, ClinicType, TrainedModel, TrainingRole
from gait.models.sharing import SharedReport
from gait.models.upload_metadata import UploadMetadata

__all__ = [
    "FAILURE_REASON_CODE",
    "PENDING_STATES",
    "UNFINISHED_STATUSES",
    "Activation",
    "Alert",
    "AlertReason",
    "Assessment",
    "ClinicTest",
    "ClinicType",
    "Conditions",
    "Entry",
    "FailedAnalysis",
    "Goal",
    "Inspection",
    "Milestone",
    "Note",
    "Recording",
    "RecordingStatus",
    "Review",
    "SharedReport",
    "TrainedModel",
    "TrainingRole",
    "Upload",
    "UploadMetadata",
    "WalkRequest",
    "build_file_key",
]
