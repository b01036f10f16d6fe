"""Decide which reports can leave the portal, and resolve the links that open them."""

from django.core.signing import BadSignature
from django.utils.translation import gettext as _

from accounts.errors import ConflictError
from gait.models import Assessment, Recording, SharedReport
from gait.models.sharing import LINK_SIGNER


def get_shareable_assessment(recording: Recording) -> Assessment:
    """Return the current assessment of `recording`. Raise ConflictError unless it is signed."""
    assessment = recording.assessment
    if not assessment or not assessment.signed_review:
        raise ConflictError(_("Sign this walk before you send its report."))
    return assessment


def find_shared_report(token: str) -> SharedReport | None:
    """Return the report that the link's signed `token` identifies, even if expired or revoked."""
    try:
        report_id = LINK_SIGNER.unsign(token)
    except BadSignature:
        return None
    return SharedReport.objects.filter(pk=report_id).first()
