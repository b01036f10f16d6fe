"""The demo's three patients: one improves, one declines and one is stable."""

from dataclasses import dataclass
from datetime import timedelta

from accounts.models import Role
from gait.models import Milestone
from ml.synthetic.motion import SyntheticGait

RECORDING_INTERVAL_DAYS = 28


@dataclass(frozen=True)
class ScenarioMilestone:
    days_ago: int
    kind: str
    text: str


@dataclass(frozen=True, kw_only=True)
class PatientScenario:
    name: str
    record_number: str
    diagnosis: str
    gaits: tuple[SyntheticGait, ...]
    """One per recording, oldest first, `RECORDING_INTERVAL_DAYS` apart."""
    milestone: ScenarioMilestone
    due_in_days: int
    """When the next recording is due."""
    goal_speed_mps: float | None = None
    login_role: Role | None = None
    """The demo user, patient or carer, who has access to this patient."""
    is_fully_reviewed: bool = False
    """Whether the last recording is signed too."""

    def get_recording_age(self, index: int) -> timedelta:
        """Return how long before the demo's creation recording `index` was filmed."""
        interval_count = len(self.gaits) - index
        return timedelta(days=RECORDING_INTERVAL_DAYS * interval_count - self.due_in_days)


def _build_gaits(height_m: float, *rows: tuple[float, float, float]) -> tuple[SyntheticGait, ...]:
    """Build one gait per row of (cadence in steps/min, relative stride, stoop in degrees)."""
    return tuple(SyntheticGait(height_m, *row) for row in rows)


SCENARIOS = (
    PatientScenario(
        name="Demo Patient, improving",
        record_number="DEMO-1",
        diagnosis="After knee replacement",
        gaits=_build_gaits(
            1.7,
            (88, 0.66, 0),
            (92, 0.74, 0),
            (98, 0.82, 0),
            (103, 0.9, 0),
            (106, 0.96, 0),
            (108, 1, 0),
        ),
        milestone=ScenarioMilestone(182, Milestone.Kind.SURGERY, "Knee replacement"),
        due_in_days=0,
        goal_speed_mps=1.2,
        login_role=Role.PATIENT,
    ),
    PatientScenario(
        name="Demo Patient, declining",
        record_number="DEMO-2",
        diagnosis="Parkinson's disease",
        gaits=_build_gaits(
            1.64,
            (108, 0.95, 2),
            (108, 0.92, 3),
            (107, 0.86, 6),
            (108, 0.78, 10),
            (108, 0.56, 18),
            (108, 0.46, 22),
        ),
        milestone=ScenarioMilestone(50, Milestone.Kind.MEDICATION, "Dose lowered"),
        due_in_days=26,
        login_role=Role.CARER,
    ),
    PatientScenario(
        name="Demo Patient, stable",
        record_number="DEMO-3",
        diagnosis="Multiple sclerosis",
        gaits=_build_gaits(
            1.78,
            (104, 0.94, 0),
            (107, 0.9, 0),
            (102, 0.96, 0),
            (105, 0.91, 0),
            (103, 0.89, 0),
            (106, 0.95, 0),
        ),
        milestone=ScenarioMilestone(90, Milestone.Kind.THERAPY, "Began a weekly class"),
        due_in_days=18,
        is_fully_reviewed=True,
    ),
)
