"""The models of this app."""

from accounts.models.audit import AuditAction, AuditEvent
from accounts.models.mail import FailedMail, Mail
from accounts.models.patients import (
    CareTeam,
    HeightMeasurement,
    Patient,
    normalize_search_text,
    validate_past_date,
)
from accounts.models.privacy import Consent, EmergencyAccess, ErasureRequest
from accounts.models.teams import MembershipRequest, TeamEvent
from accounts.models.users import AlertFrequency, Role, User, UserManager

__all__ = [
    "AlertFrequency",
    "AuditAction",
    "AuditEvent",
    "CareTeam",
    "Consent",
    "EmergencyAccess",
    "ErasureRequest",
    "FailedMail",
    "HeightMeasurement",
    "Mail",
    "MembershipRequest",
    "Patient",
    "Role",
    "TeamEvent",
    "User",
    "UserManager",
    "normalize_search_text",
    "validate_past_date",
]
