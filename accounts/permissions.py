"""Access rules for patients. Pages, the API and files all start from `get_visible_patients`."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.utils import timezone

from accounts.models import (
    CareTeam,
    Consent,
    EmergencyAccess,
    Patient,
    Role,
    User,
    normalize_search_text,
)

HOUSEHOLD_ROLES = (Role.PATIENT, Role.CARER)
_is_emergency_access_enabled = ContextVar("is_emergency_access_enabled", default=False)


@contextmanager
def use_emergency_access(*, is_enabled: bool) -> Iterator[None]:
    """Set whether `get_visible_patients` honors emergency access. By default it does not."""
    token = _is_emergency_access_enabled.set(is_enabled)
    try:
        yield
    finally:
        _is_emergency_access_enabled.reset(token)


def get_visible_patients(user: User | AnonymousUser) -> QuerySet[Patient]:
    """Return the patients whom `user` may read. An admin or an inactive user gets none."""
    if isinstance(user, User) and user.is_active:
        if user.role == Role.CLINICIAN:
            condition = Q(care_team__in=user.care_teams.all())
            if _is_emergency_access_enabled.get():
                condition |= Q(pk__in=get_active_emergency_accesses(user).values("patient"))
            return Patient.objects.filter(condition)
        if user.role in HOUSEHOLD_ROLES:
            return Patient.objects.filter(Q(user=user) | Q(pk__in=user.cares_for.all()))
    return Patient.objects.none()


def get_active_emergency_accesses(user: User) -> QuerySet[EmergencyAccess]:
    """Return `user`'s unexpired emergency accesses to patients outside their care teams."""
    unexpired_accesses = user.emergencies.filter(expires_at__gt=timezone.now())
    return unexpired_accesses.exclude(patient__care_team__in=user.care_teams.all())


def get_clinically_visible_patients(user: User) -> QuerySet[Patient]:
    """Return the patients whose clinical pages `user` may read, emergency access included."""
    return get_visible_patients(user) if user.is_clinician else Patient.objects.none()


def get_editable_patients(user: User) -> QuerySet[Patient]:
    """Return the patients whom `user` may edit: those of their own care teams."""
    if not (user.is_active and user.is_clinician):
        return Patient.objects.none()
    return Patient.objects.filter(care_team__in=user.care_teams.all())


def can_upload(user: User, patient: Patient) -> bool:
    """Return whether `user`, who can see `patient`, may upload a recording for them.

    Patients and carers need clearance to film at home. Refused consent to care blocks everyone.
    """
    is_cleared = user.is_clinician or patient.films_at_home
    return is_cleared and patient.get_consent(Consent.Purpose.CARE) is not False


def search_patients(patients: QuerySet[Patient], query: str) -> QuerySet[Patient]:
    """Return the `patients` whose name, record number and birth date contain all of `query`.

    The terms of `query` match as substrings, in any order.
    """
    terms = normalize_search_text(query.replace(",", " ")).split()
    return patients.filter(*(Q(search_text__contains=term) for term in terms))


def get_household_users(patient: Patient) -> list[User]:
    """Return the active users among `patient`'s own user and their carers."""
    return [user for user in (patient.user, *patient.carers.all()) if user and user.is_active]


def get_active_members(team: CareTeam) -> QuerySet[User]:
    return team.clinicians.filter(is_active=True, role=Role.CLINICIAN)


def get_care_team_clinicians(patient: Patient) -> list[User]:
    """Return the active members of `patient`'s care team."""
    return list(get_active_members(patient.care_team))


def get_active_admins() -> list[User]:
    return list(User.objects.filter(role=Role.ADMIN, is_active=True))


def require_user(request: HttpRequest) -> User:
    """Return the authenticated user, or raise PermissionDenied."""
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def require_clinician(request: HttpRequest) -> User:
    """Return the authenticated user if they are a clinician. Raise Http404 for other roles."""
    if not (user := require_user(request)).is_clinician:
        raise Http404
    return user
