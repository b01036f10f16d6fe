"""Change a care team's membership. An admin requests a member; the team's clinicians approve.

A team with patients and no active clinician can be recovered by an admin once RECOVERY_DELAY has
passed since its last departure, or at once by a management command. The delay and the mails stop
an admin from emptying a team and admitting a user of their own unnoticed.
"""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from accounts.errors import ConflictError
from accounts.mail.kinds import MailKind
from accounts.mail.outbox import queue_mail
from accounts.models import CareTeam, MembershipRequest, Role, TeamEvent, User
from accounts.permissions import get_active_admins, get_active_members
from accounts.services.user_locks import lock_staff

RECOVERY_DELAY = timedelta(hours=24)
_EVENT_DISPLAY_PERIOD = timedelta(days=90)
_DEPARTURE_KINDS = (
    TeamEvent.Kind.REMOVED,
    TeamEvent.Kind.DEACTIVATED,
    TeamEvent.Kind.EMAIL_CHANGED,
)


def get_reviewable_requests(user: User) -> QuerySet[MembershipRequest]:
    """Return the requests that `user` may decide: other clinicians' to join `user`'s teams."""
    return MembershipRequest.objects.filter(team__clinicians=user).exclude(clinician=user)


def get_visible_events(user: User) -> QuerySet[TeamEvent]:
    """Return recent events of `user`'s teams and account, and every team's recoveries."""
    return TeamEvent.objects.filter(
        Q(team__in=user.care_teams.all())
        | Q(clinician_email=user.email)
        | Q(kind=TeamEvent.Kind.RECOVERED),
        created_at__gt=timezone.now() - _EVENT_DISPLAY_PERIOD,
    )


def get_recovery_time(team: CareTeam) -> datetime | None:
    """Return when an admin may first recover `team`, or None if no delay remains."""
    departed_at = _get_last_departure_time(team.events.all())
    if departed_at and team.patients.exists() and timezone.now() < departed_at + RECOVERY_DELAY:
        return departed_at + RECOVERY_DELAY
    return None


@transaction.atomic
def update_members(
    *, team: CareTeam, added_ids: Collection[UUID], removed_ids: Collection[UUID], actor: User
) -> list[User]:
    """Apply an admin's additions and removals. Return the clinicians who now await approval."""
    lock_staff(actor)
    needs_approval = get_active_members(team).exists() or team.patients.exists()
    team.membership_requests.filter(clinician__in=removed_ids).delete()
    for clinician in team.clinicians.filter(pk__in=removed_ids):
        remove_member(team=team, clinician=clinician, actor=actor)
    candidates = list(
        User.objects.filter(pk__in=added_ids, role=Role.CLINICIAN, is_active=True).exclude(
            Q(care_teams=team) | Q(membership_requests__team=team)
        )
    )
    for clinician in candidates:
        if needs_approval:
            _create_request(team, clinician, MembershipRequest.Reason.ADDED, actor)
        else:
            team.clinicians.add(clinician)
            _record_event(team, TeamEvent.Kind.ADDED, clinician.email, actor)
    if not needs_approval and len(candidates) > 1:
        _notify_clinicians(candidates)
    return candidates if needs_approval else []


@transaction.atomic
def decide_request(*, request_id: UUID, is_approved: bool, actor: User) -> MembershipRequest:
    """Approve or decline a membership request, and return its deleted row."""
    lock_staff(actor)
    request = _pop_request(get_reviewable_requests(actor), request_id)
    if is_approved:
        request.team.clinicians.add(request.clinician)
        queue_mail(MailKind.OVERSIGHT, request.clinician, reverse("accounts:care_team_list"))
    kind = TeamEvent.Kind.APPROVED if is_approved else TeamEvent.Kind.DECLINED
    _record_event(request.team, kind, request.clinician.email, actor)
    if not is_approved:
        _notify_admins()
    return request


@transaction.atomic
def recover_team(*, request_id: UUID, actor: User | None) -> MembershipRequest:
    """Admit a member to a team with no active clinician. A command (`actor` None) has no delay."""
    lock_staff(actor)
    request = _pop_request(MembershipRequest.objects.all(), request_id)
    team = request.team
    if actor and get_active_members(team).exists():
        raise ConflictError(_("%s has an active clinician, who must approve this.") % team)
    if actor and (recovery_time := get_recovery_time(team)):
        formatted_time = date_format(timezone.localtime(recovery_time), "j M Y, H:i")
        raise ConflictError(
            _(
                "%(team)s has only just lost its clinicians, so this is possible from %(time)s. "
                "Sooner, the operator can run: gait-portal manage approve_team_member %(email)s"
            )
            % {"team": team, "time": formatted_time, "email": request.clinician.email}
        )
    team.clinicians.add(request.clinician)
    _record_event(team, TeamEvent.Kind.RECOVERED, request.clinician.email, actor)
    _notify_admins()
    _notify_clinicians(User.objects.filter(role=Role.CLINICIAN, is_active=True))
    return request


# The functions below are steps of `accounts.services.users`, which holds `lock_staff`.


def remove_member(*, team: CareTeam, clinician: User, actor: User | None) -> None:
    team.clinicians.remove(clinician)
    if clinician.is_active:
        _record_departure(team, TeamEvent.Kind.REMOVED, clinician.email, actor)
        queue_mail(MailKind.SECURITY, clinician.email, reverse("accounts:care_team_list"))


def remove_from_all_teams(*, clinician: User, actor: User | None) -> None:
    clinician.membership_requests.all().delete()
    for team in clinician.care_teams.all():
        remove_member(team=team, clinician=clinician, actor=actor)


def require_reapproval(*, clinician: User, previous_email: str, actor: User) -> None:
    """Turn `clinician`'s memberships into requests after an address change.

    Pending requests get new IDs, so that a page showing the previous address cannot approve them.
    """
    teams = list(clinician.care_teams.all())
    pending_teams = [request.team for request in clinician.membership_requests.all()]
    clinician.membership_requests.all().delete()
    clinician.care_teams.clear()
    for team in teams:
        _record_departure(team, TeamEvent.Kind.EMAIL_CHANGED, previous_email, actor)
    for team in {*teams, *pending_teams}:
        reason = MembershipRequest.Reason.EMAIL_CHANGED
        _create_request(team, clinician, reason, actor, previous_email)


def record_deactivation(*, clinician: User, actor: User | None, deactivated_at: datetime) -> None:
    clinician.membership_requests.all().delete()
    teams = clinician.care_teams.all()
    for team in teams:
        _record_departure(team, TeamEvent.Kind.DEACTIVATED, clinician.email, actor, deactivated_at)
    if teams:
        # By address, as mail to an inactive user is dropped.
        queue_mail(MailKind.SECURITY, clinician.email)


def review_reactivation(*, clinician: User, actor: User) -> None:
    """Keep a membership only where `clinician` was the last to leave; request the others."""
    for team in clinician.care_teams.all():
        last_departed_at = _get_last_departure_time(team.events.all())
        clinician_departed_at = _get_last_departure_time(
            team.events.filter(clinician_email=clinician.email)
        )
        has_approver = get_active_members(team).exclude(pk=clinician.pk).exists()
        if has_approver or last_departed_at != clinician_departed_at:
            team.clinicians.remove(clinician)
            _create_request(team, clinician, MembershipRequest.Reason.REACTIVATED, actor)
        else:
            _record_event(team, TeamEvent.Kind.REACTIVATED, clinician.email, actor)
            _notify_admins()


def record_second_factor_reset(*, clinician: User, actor: User | None) -> None:
    for team in clinician.care_teams.all():
        _record_event(team, TeamEvent.Kind.SECOND_FACTOR_RESET, clinician.email, actor)
        _notify_clinicians(get_active_members(team).exclude(pk=clinician.pk))


def _create_request(
    team: CareTeam,
    clinician: User,
    reason: MembershipRequest.Reason,
    actor: User,
    previous_email: str = "",
) -> None:
    team.membership_requests.create(
        clinician=clinician,
        reason=reason,
        previous_email=previous_email,
        requester_email=actor.email,
    )
    _notify_clinicians(get_active_members(team))


def _pop_request(requests: QuerySet[MembershipRequest], request_id: UUID) -> MembershipRequest:
    request = requests.select_related("team", "clinician").filter(pk=request_id).first()
    if request is None:
        raise ConflictError(_("This request has already been decided, changed or withdrawn."))
    MembershipRequest.objects.filter(pk=request_id).delete()
    return request


def _get_last_departure_time(events: QuerySet[TeamEvent]) -> datetime | None:
    departures = events.filter(kind__in=_DEPARTURE_KINDS)
    departed_at: datetime | None = departures.aggregate(latest=Max("created_at"))["latest"]
    return departed_at


def _record_departure(
    team: CareTeam,
    kind: TeamEvent.Kind,
    email: str,
    actor: User | None,
    departed_at: datetime | None = None,
) -> None:
    """Record the event, and notify the admins if `team`'s patients have no clinician left."""
    _record_event(team, kind, email, actor, departed_at)
    if not get_active_members(team).exists() and team.patients.exists():
        _notify_admins()


def _record_event(
    team: CareTeam,
    kind: TeamEvent.Kind,
    email: str,
    actor: User | None,
    created_at: datetime | None = None,
) -> None:
    team.events.create(
        kind=kind,
        clinician_email=email,
        actor_email=actor.email if actor else "",
        created_at=created_at or timezone.now(),
    )


def _notify_clinicians(clinicians: Iterable[User]) -> None:
    for clinician in clinicians:
        queue_mail(MailKind.OVERSIGHT, clinician, reverse("accounts:care_team_list"))


def _notify_admins() -> None:
    for admin in get_active_admins():
        queue_mail(MailKind.OVERSIGHT, admin, reverse("admin:accounts_teamevent_changelist"))
