"""Merge a repeated upload, either an identical file or a re-encoded copy, into the original."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from accounts.models import User
from gait.models import AlertReason, Conditions, Recording, UploadMetadata
from gait.services.alerts import raise_alert, reevaluate_alerts
from gait.services.corrections import get_corrected_recording, queue_corrections
from gait.services.notifications import notify_alerts
from gait.services.self_reports import attach_self_reports, detach_self_reports

# A video that is uploaded again after this time was more likely selected by mistake, and its
# metadata then describes the day of the second upload.
_CORRECTION_WINDOW = timedelta(days=2)


def merge_upload_metadata(
    recording: Recording, metadata: UploadMetadata, user: User | None
) -> None:
    """Apply the `metadata` of `user`'s repeated upload to the locked `recording`.

    An older, signed or corrected recording keeps its date and conditions, and its care team is
    alerted instead.
    """
    if metadata.fell or metadata.suddenly_worse:
        recording.fell = metadata.fell or recording.fell
        recording.suddenly_worse = metadata.suddenly_worse or recording.suddenly_worse
        recording.save(update_fields=["fell", "suddenly_worse"])
    if not (changes := _get_changed_values(recording, metadata)):
        return
    is_clinician = bool(user and user.is_clinician)
    is_signed = recording.assessments.filter_signed().exists()
    is_corrected = recording.assessments.filter(version__gt=1).exists()
    is_recent = timezone.now() - recording.uploaded_at < _CORRECTION_WINDOW
    is_deliberate = is_recent or metadata.is_import
    is_applied = is_deliberate and not is_signed and (is_clinician or not is_corrected)
    if not is_applied or (recording.assessment_id and not is_clinician):
        detail = _describe_changes(recording, changes, is_applied=is_applied)
        notify_alerts([raise_alert(recording, AlertReason.ANSWERS_CHANGED, detail)])
    if is_applied:
        queue_corrections(recording, changes)


def mark_as_duplicate(duplicate: Recording, original: Recording) -> None:
    """Exclude the locked `duplicate` from the trends, and merge its metadata into `original`."""
    upload_date = date_format(timezone.localdate(original.uploaded_at), "j M Y")
    duplicate.duplicate_of = original
    duplicate.excluded_because = _("A copy of the video uploaded on %s") % upload_date
    duplicate.save(update_fields=["duplicate_of", "excluded_because"])
    attach_self_reports(detach_self_reports(duplicate), original)
    is_dated_by_user = duplicate.dated_by == Recording.DateSource.TYPED
    metadata = UploadMetadata(
        conditions=duplicate.conditions,
        fell=duplicate.fell,
        suddenly_worse=duplicate.suddenly_worse,
        walked_on=duplicate.walked_on if is_dated_by_user else None,
        is_import=duplicate.is_import,
    )
    reevaluate_alerts(duplicate.patient)
    merge_upload_metadata(original, metadata, duplicate.uploaded_by)


def _get_changed_values(recording: Recording, metadata: UploadMetadata) -> dict[str, Any]:
    """Return the conditions and date in `metadata` that differ from `recording`'s, by name."""
    corrected = get_corrected_recording(recording)
    changes: dict[str, Any] = {}
    # An import's conditions are set for a whole batch, so they do not override a regular upload's.
    if recording.is_import or not metadata.is_import:
        current_conditions = corrected.conditions.to_dict()
        changes = {
            name: value
            for name, value in metadata.conditions.to_dict().items()
            if value and value != current_conditions[name]
        }
    walked_on = metadata.walked_on
    if walked_on and (corrected.is_undated or walked_on != timezone.localdate(corrected.walked_at)):
        changes["walked_on"] = walked_on
    return changes


def _describe_changes(recording: Recording, changes: Mapping[str, Any], *, is_applied: bool) -> str:
    conditions = Conditions.from_dict(changes)
    parts = [] if conditions == Conditions() else [str(conditions)]
    if "walked_on" in changes:
        parts.append(date_format(changes["walked_on"], "j M Y"))
    if is_applied:
        template = _("Sent again with: %(new)s, which its next version will use. It had: %(old)s.")
    else:
        template = _("Sent again with: %(new)s. The walk still has: %(old)s.")
    return template % {"new": " · ".join(parts), "old": recording.conditions}
