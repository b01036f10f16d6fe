"""A patient's whole record as a streamed ZIP file, limited to what the requesting user may see."""

import json
from collections.abc import Iterator
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models.fields.files import FieldFile
from django.http import HttpRequest
from django.utils.translation import gettext as _
from zipstream import ZipStream

from accounts.models import AuditEvent, Patient, User
from accounts.permissions import require_user
from gait.models import Recording
from gait.permissions import (
    get_current_assessments,
    get_visible_assessments,
    get_visible_files,
    get_visible_recordings,
)
from gait.reports.csv_export import stream_csv_lines
from gait.reports.fhir import stream_fhir_bundle
from gait.reports.progress import render_progress_pdf
from gait.serializers.assessments import AssessmentSerializer
from gait.serializers.patients import PatientSerializer
from gait.serializers.recordings import RecordingSerializer

_ASSESSMENTS_PER_FETCH = 200
_RECORDINGS_PER_FETCH = 50
_FILE_CHUNK_BYTES = 2**20


def stream_archive(request: HttpRequest, patient: Patient) -> Iterator[bytes]:
    """Yield the ZIP file in chunks: the summary files, then one directory per recording."""
    user = require_user(request)
    archive = ZipStream()
    _add_summary_files(archive, request, patient)
    yield from archive.all_files()
    recordings = get_visible_recordings(user).filter(patient=patient, retracted_at=None)
    for recording in recordings.iterator(_RECORDINGS_PER_FETCH):
        _add_recording_files(archive, request, recording)
        yield from archive.all_files()
    yield from archive.footer()


def _add_summary_files(archive: ZipStream, request: HttpRequest, patient: Patient) -> None:
    user = require_user(request)
    assessments = (
        get_current_assessments(user).filter(recording__patient=patient).order_by("walked_at")
    )
    details = PatientSerializer(patient, context={"request": request}).data
    csv_lines = stream_csv_lines(assessments.iterator(_ASSESSMENTS_PER_FETCH), user)
    fhir_parts = stream_fhir_bundle(assessments.iterator(_ASSESSMENTS_PER_FETCH), user, patient)
    archive.add(_build_readme(user), "README.txt")
    archive.add(_dump_json(details | _serialize_related_rows(patient, user)), "record.json")
    archive.add(render_progress_pdf(patient, user), "progress.pdf")
    archive.add(map(str.encode, csv_lines), "walks.csv")
    archive.add(map(str.encode, fhir_parts), "fhir.json")


def _add_recording_files(archive: ZipStream, request: HttpRequest, recording: Recording) -> None:
    user = require_user(request)
    context = {"request": request}
    directory = f"walks/{recording.walked_at:%Y-%m-%d}-{recording.pk.hex[:8]}"
    assessments = get_visible_assessments(user).filter(recording=recording)
    data = RecordingSerializer(recording, context=context).data | {
        "versions": AssessmentSerializer(assessments, many=True, context=context).data
    }
    archive.add(_dump_json(data), f"{directory}/walk.json")
    files = get_visible_files(user, recording, recording.assessment)
    if recording.assessment:
        files["pose_track"] = recording.assessment.pose_track
    for name, file in files.items():
        filename = recording.original_name if name == "original" else str(file)
        extension = filename.rpartition(".")[2]
        if not extension.isalnum():
            extension = "bin"
        archive.add(_read_chunks(file), f"{directory}/{name}.{extension}")


def _serialize_related_rows(patient: Patient, user: User) -> dict[str, Any]:
    audit_events = AuditEvent.objects.filter(patients__contains=[patient.pk])
    querysets: dict[str, Any] = {
        "consents": patient.consents.values(
            "purpose", "is_given", "recorded_at", "author_name", "author_role"
        ),
        "heights": patient.heights.values("measured_on", "height_cm"),
        "carers": patient.carers.values("name", "email"),
        "goals": patient.goals.values(),
        "clinic_tests": patient.clinictests.values(),
        "sent_reports": patient.shared_reports.values("address", "sent_at", "opened_at"),
        "emergency_access": patient.emergencies.values("clinician__name", "reason", "opened_at"),
        "access": audit_events.values("at", "action", "role", "staff_email"),
    }
    if user.is_clinician:
        querysets |= {
            "notes": patient.notes.values(),
            "events": patient.milestones.values(),
            "alerts": patient.alerts.values(),
        }
    return {"email": patient.login_email} | {name: list(rows) for name, rows in querysets.items()}


def _build_readme(user: User) -> str:
    lines = [
        _("progress.pdf shows how things have gone. walks.csv opens in a spreadsheet."),
        _("Each folder under walks has one walk's videos and results."),
        _("record.json has the rest of the record, and fhir.json is for other clinics' software."),
    ]
    if not user.is_clinician:
        lines.append(
            _(
                "The diagnosis, the clinicians' notes and any result that is not yet released are "
                "left out. Ask your clinician, who can download a copy that has them."
            )
        )
    return "\n".join(lines) + "\n"


def _dump_json(value: object) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1)


def _read_chunks(file: FieldFile) -> Iterator[bytes]:
    with file.open("rb"):
        yield from file.chunks(_FILE_CHUNK_BYTES)
