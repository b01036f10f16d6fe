"""Admin pages for care teams, their pending members and their history."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from accounts.admin.base import ListOnlyAdmin, StaffLockingAdmin
from accounts.admin.forms import CareTeamForm
from accounts.errors import ConflictError
from accounts.models import CareTeam, MembershipRequest, TeamEvent
from accounts.permissions import get_active_members, require_user
from accounts.services.teams import get_recovery_time, recover_team, update_members


@admin.register(CareTeam)
class CareTeamAdmin(StaffLockingAdmin):
    form = CareTeamForm
    fields = ("name", "clinicians", "snapshot")
    search_fields = ("name",)
    list_display = ("name", "list_active_members", "list_pending_members", "get_patient_count")

    def get_queryset(self, request: HttpRequest) -> QuerySet[CareTeam]:
        teams: QuerySet[CareTeam] = super().get_queryset(request)
        teams = teams.prefetch_related("clinicians", "membership_requests__clinician")
        return teams.annotate(patient_count=Count("patients")).order_by("name")

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        team = form.instance
        memberships = CareTeam.clinicians.through.objects.filter(careteam=team)
        previous_emails = set(memberships.values_list("user__email", flat=True))
        candidates = update_members(
            team=team,
            added_ids=form.added_ids,
            removed_ids=form.removed_ids,
            actor=require_user(request),
        )
        current_emails = set(memberships.values_list("user__email", flat=True))
        for email in previous_emails ^ current_emails:
            verb = "joined" if email in current_emails else "left"
            self.record_audit_events(request, [team], f"{verb} by {email}")
        for candidate in candidates:
            self.record_audit_events(request, [team], f"requested for {candidate.email}")
        self.warn_about_pending_members(request, team.membership_requests.all())

    @admin.display(description=_("Active clinicians"))
    def list_active_members(self, team: CareTeam) -> str:
        names = [str(member) for member in team.clinicians.all() if member.is_active]
        return ", ".join(names) or str(_("Nobody: its patients are not being followed"))

    @admin.display(description=_("Awaiting approval"))
    def list_pending_members(self, team: CareTeam) -> str:
        return ", ".join(
            str(membership_request.clinician)
            for membership_request in team.membership_requests.all()
        )

    @admin.display(description=_("Patients"))
    def get_patient_count(self, team: Any) -> int:
        return int(team.patient_count)

    def has_delete_permission(self, request: HttpRequest, obj: CareTeam | None = None) -> bool:
        # The confirmation page would list the team's patients by name.
        return obj is not None and not obj.patients.exists()


@admin.register(MembershipRequest)
class MembershipRequestAdmin(ListOnlyAdmin):
    list_display = ("get_email", "team", "reason", "requested_at", "describe_next_step")
    list_select_related = ("team", "clinician")
    actions = ("admit_selected",)

    @admin.display(description=_("Clinician"))
    def get_email(self, membership_request: MembershipRequest) -> str:
        return membership_request.clinician.email

    @admin.display(description=_("Next step"))
    def describe_next_step(self, membership_request: MembershipRequest) -> str:
        if approvers := get_active_members(membership_request.team):
            return _("Approval by one of: %s") % ", ".join(map(str, approvers))
        if recovery_time := get_recovery_time(membership_request.team):
            formatted_time = date_format(timezone.localtime(recovery_time), "j M Y, H:i")
            return _("No active clinician. An admin can admit them from %s.") % formatted_time
        return str(_("No active clinician. An admin can admit them now."))

    @admin.action(description=_("Admit to a team with no active clinician (mails all staff)"))
    def admit_selected(self, request: HttpRequest, selection: QuerySet[MembershipRequest]) -> None:
        if not selection:
            messages.warning(request, _("These requests have already been decided or withdrawn."))
        for membership_request in selection:
            try:
                recover_team(request_id=membership_request.pk, actor=require_user(request))
            except ConflictError as error:
                messages.error(request, str(error))
            else:
                email = membership_request.clinician.email
                self.record_audit_events(
                    request, [membership_request.team], f"admitted without approval: {email}"
                )
                values = {"email": email, "team": membership_request.team}
                messages.success(request, _("%(email)s has joined %(team)s.") % values)


@admin.register(TeamEvent)
class TeamEventAdmin(ListOnlyAdmin):
    list_display = ("created_at", "team", "clinician_email", "kind", "actor_email")
    list_select_related = ("team",)
    list_filter = ("kind",)
