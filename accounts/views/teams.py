"""A clinician's care teams: pending members, current members and recent changes."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.errors import ConflictError
from accounts.http import paginate
from accounts.models import AuditAction
from accounts.permissions import require_clinician
from accounts.services import audit
from accounts.services.teams import decide_request, get_reviewable_requests, get_visible_events


@require_safe
def list_care_teams(request: HttpRequest) -> HttpResponse:
    user = require_clinician(request)
    context = {
        "pending_requests": get_reviewable_requests(user).select_related("team", "clinician"),
        "own_requests": user.membership_requests.select_related("team"),
        "teams": user.care_teams.prefetch_related("clinicians"),
        "page": paginate(request, get_visible_events(user).select_related("team")),
    }
    return render(request, "accounts/care_teams.html", context)


@require_POST
def decide_membership(request: HttpRequest, request_id: UUID) -> HttpResponse:
    """Approve or decline a membership request, by the posted `decision`."""
    user = require_clinician(request)
    decision = request.POST.get("decision")
    if decision not in ("approved", "declined"):
        messages.warning(request, _("Choose Approve or Decline."))
        return redirect("accounts:care_team_list")
    is_approved = decision == "approved"
    try:
        membership_request = decide_request(
            request_id=request_id, is_approved=is_approved, actor=user
        )
    except ConflictError as error:
        messages.warning(request, str(error))
        return redirect("accounts:care_team_list")
    email = membership_request.clinician.email
    verb = "joined by" if is_approved else "declined for"
    audit.record_event(
        request,
        AuditAction.CHANGE,
        object_id=membership_request.team_id,
        description=f"care team: {verb} {email}",
    )
    if is_approved:
        message = _("%(email)s has joined %(team)s.")
    else:
        message = _("%(email)s was not added to %(team)s. The admins have been told.")
    messages.success(request, message % {"email": email, "team": membership_request.team})
    return redirect("accounts:care_team_list")
