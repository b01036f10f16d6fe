"""Template tags for the pending care team requests."""

from typing import Any

from django import template
from django.db.models import Q

from accounts.models import MembershipRequest, User

register = template.Library()


@register.inclusion_tag("accounts/membership_notice.html")
def render_membership_notice(user: User) -> dict[str, Any]:
    """Render a notice of the membership requests that `user` must review, or is the subject of."""
    requests = MembershipRequest.objects.filter(
        Q(team__in=user.care_teams.all()) | Q(clinician=user)
    )
    candidate_ids = list(requests.values_list("clinician", flat=True))
    own_count = candidate_ids.count(user.pk)
    return {"reviewable_count": len(candidate_ids) - own_count, "own_count": own_count}
