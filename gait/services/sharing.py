"""Send PDF reports to recipients outside the portal as expiring links, and revoke the links."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from accounts.mail.kinds import MailKind
from accounts.mail.outbox import queue_mail
from accounts.models import Patient, Role, User, UserManager
from accounts.services.patient_locks import lock_editable_patient
from accounts.services.snapshots import Snapshot, check_snapshot
from gait.models import Recording, SharedReport
from gait.reports.assessment import render_assessment_pdf
from gait.reports.progress import render_progress_pdf
from gait.services.locking import lock_editable_recording
from gait.services.report_disclosure import get_shareable_assessment

_RESUBMISSION_WINDOW = timedelta(seconds=10)


def get_report_state(recording: Recording) -> dict[str, object]:
    """Return the values that determine the content of `recording`'s report, for a snapshot."""
    return {"assessment": recording.assessment_id, "released": recording.released_id}


@transaction.atomic
def send_report(
    *,
    patient: Patient,
    recording: Recording | None,
    address: str,
    valid_days: int,
    user: User,
    is_for_household: bool,
    series_key: str | None = None,
    expected: Snapshot | None = None,
) -> SharedReport:
    """Mail `address` a link to `recording`'s report, or to the progress report of `series_key`.

    The progress report is sent if `recording` is None. A report for the household, which includes
    any report to the patient's or a carer's address, contains only released reviews.

    The PDF is rendered under the lock, so a later retraction finds this link and revokes it.
    """
    patient = lock_editable_patient(patient.pk, user)
    assessment = None
    if recording:
        recording = lock_editable_recording(recording, user)
        check_snapshot(expected, get_report_state(recording))
        assessment = get_shareable_assessment(recording)
    address = UserManager.normalize_email(address)
    is_for_household |= (
        address == patient.login_email or patient.carers.filter(email=address).exists()
    )
    report_fields = {
        "assessment": assessment,
        "address": address,
        "is_for_household": is_for_household,
    }
    now = timezone.now()
    recent_reports = patient.shared_reports.filter(
        sent_at__gt=now - _RESUBMISSION_WINDOW, revoked_at=None
    )
    lifetime = timedelta(days=valid_days)
    if resubmitted := recent_reports.filter(
        expires_at=F("sent_at") + lifetime, **report_fields
    ).first():
        return resubmitted
    reader = User(role=Role.PATIENT, time_zone=user.time_zone) if is_for_household else user
    pdf = (
        render_assessment_pdf(assessment, reader)
        if assessment
        else render_progress_pdf(patient, reader, series_key)
    )
    report = SharedReport(
        patient=patient,
        sent_by=user,
        sent_at=now,
        expires_at=now + lifetime,
        **report_fields,
    )
    report.pdf.save("report.pdf", ContentFile(pdf))
    queue_mail(MailKind.REPORT, address, report.link, deduplication_key=report.pk)
    return report


@transaction.atomic
def revoke_report(*, patient: Patient, report_id: UUID, user: User) -> None:
    patient = lock_editable_patient(patient.pk, user)
    revoke_reports(reports=patient.shared_reports.filter(pk=report_id))


def revoke_reports_by_address(address: str, patient: Patient | None = None, **_kwargs: Any) -> None:
    """Revoke the links sent to `address`, for `patient` or, if that is None, for all patients."""
    reports = patient.shared_reports.all() if patient else SharedReport.objects.all()
    revoke_reports(reports=reports.filter(address__iexact=address))


def revoke_reports(*, reports: QuerySet[SharedReport]) -> None:
    now = timezone.now()
    reports.filter(revoked_at=None, expires_at__gt=now).update(revoked_at=now)


def revoke_recording_reports(*, recording: Recording, **filters: bool) -> None:
    """Revoke the reports matching `filters` that may include `recording`, as they are outdated."""
    is_own_report = Q(assessment__recording=recording)
    is_later_progress_report = Q(assessment=None, sent_at__gt=recording.uploaded_at)
    reports = recording.patient.shared_reports.filter(is_own_report | is_later_progress_report)
    revoke_reports(reports=reports.filter(**filters))


def mark_report_opened(*, report: SharedReport) -> None:
    """Record the time of the first download of `report`."""
    SharedReport.objects.filter(pk=report.pk, opened_at=None).update(opened_at=timezone.now())
