"""Data that earlier releases stored, after migrating it to the current schema."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from django.utils.module_loading import import_string
from django_q.models import OrmQ, Schedule
from django_q.signing import SignedPackage

from accounts.models import Patient
from accounts.services.heights import HeightHistory
from gait.models import Alert, AlertReason, TrainedModel
from gait.services.queue import (
    ANALYSIS_TASK,
    ERASURE_TASK,
    INSPECTION_TASK,
    MAIL_TASK,
    MAINTENANCE_TASK,
    build_task_key,
)
from tests.support.text import extract_pdf_text

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("committed_db")]


def migrate_to(*targets):
    """Migrate to the `(app, migration)` `targets`, and return the historical app registry."""
    return MigrationExecutor(connection).migrate(targets).apps


def migrate_to_latest():
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())


def test_assessment_from_0_1_is_readable_after_migration(client, clinic):
    old_apps = migrate_to(("gait", "0001_initial"), ("accounts", "0002_cache_table"))
    recording = old_apps.get_model("gait", "Recording").objects.create(
        patient_id=clinic.patient.pk, original="original", status="done"
    )
    stored = {
        "subject": {"height_cm": 170, "age": 56, "sex": "female"},
        "versions": {"code": "0.1.0"},
        "events": [{"kind": "toe_off", "side": "left", "time_s": 1.3}],
        "measures": {"knee_peak_right_deg": {"value": 37.0, "low": 28.0, "high": 46.0}},
        "curves": {"knee_right_deg": [3.0, 37.0]},
        "remarks": [{"code": "left_knee_hidden", "message": "The left knee was not measured."}],
        "findings": [{"code": "stiff_knee_right", "message": "Stiff right knee in swing"}],
        "gait_type": {"label": "spastic", "probabilities": {"spastic": 1.0}},
    }
    old_apps.get_model("gait", "Assessment").objects.create(recording=recording, **stored)
    migrate_to_latest()

    client.force_login(clinic.clinician)
    assessment = client.get(f"/api/recordings/{recording.pk}/").json()["assessment"]
    assert assessment["gait_type"].items() >= stored.pop("gait_type").items()
    assert {key: assessment[key] for key in stored} == stored
    html = client.get(f"/walks/{recording.pk}/").text
    for text in ("28 to 46", "Stiff right knee", "was not measured", '<polyline class="right"'):
        assert text in html
    assert "An earlier release" in html
    assert "Spastic pattern" in html
    assert "a stroke" not in html
    assert "Awaiting review" in client.post("/patients/", {"q": "test pat"}, follow=True).text
    assert "Earlier method" in client.get(f"/patients/{clinic.patient.pk}/trends/?group=5").text
    assert "Stiff right knee" in extract_pdf_text(
        client.get(f"/api/recordings/{recording.pk}/pdf/").content
    )


def test_migration_from_0_4_keeps_heights_falls_and_consent_authors(clinic):
    now = timezone.now()
    Patient.objects.update(birth_date=now.date() - timedelta(days=3650), height_cm=140)
    old_apps = migrate_to(("gait", "0008_indexes_for_long_lists"), ("accounts", "0006_append_only"))
    recordings = old_apps.get_model("gait", "Recording").objects
    alerts = old_apps.get_model("gait", "Alert").objects
    year_ago = now - timedelta(days=365)
    patient_id = clinic.patient.pk
    recordings.create(
        patient_id=patient_id, height_cm=134, walked_at=year_ago, uploaded_at=year_ago
    )
    recordings.create(patient_id=patient_id, height_cm=140, walked_at=now - timedelta(days=1500))
    retracted = recordings.create(patient_id=patient_id, height_cm=1, retracted_at=now)
    fall_fields = {"patient_id": patient_id, "recording": retracted, "reason": AlertReason.FALL}
    closed_by_retraction = alerts.create(closed_at=now + timedelta(seconds=1), **fall_fields)
    alerts.create(closed_at=year_ago, **fall_fields)
    migrate_to_latest()

    heights = HeightHistory(Patient.objects.get(pk=patient_id))
    days = [(now - timedelta(days=days_ago)).date() for days_ago in (0, 365, 1500)]
    assert [heights.get_height_cm(day) for day in days] == [140, 134, None]
    assert Alert.objects.get(closed_at=None).pk == closed_by_retraction.pk
    consent = clinic.patient.consents.get()
    assert (consent.author_name, consent.author_role) == ("patient@example.org", "patient")


def test_migration_from_0_5_rewrites_task_paths_and_keeps_renamed_fields(clinic):
    old_apps = migrate_to(("gait", "0010_child_heights_and_retracted_falls"))
    recording = old_apps.get_model("gait", "Recording").objects.create(
        patient_id=clinic.patient.pk, met_request={"every_days": "7"}
    )
    old_apps.get_model("gait", "TrainedModel").objects.create().taught_on.add(recording)
    old_erasure_path = "gait.services.erasure.delete_leftovers"
    old_tasks = [
        (f"analysis/1/{recording.pk}", "gait.tasks.analyse_recording", (recording.pk,)),
        ("analysis/1/", "gait.inspecting.inspect", (uuid4(),)),
        ("maintenance/0/gait.routine.run", "gait.routine.run", ()),
        (f"maintenance/0/{old_erasure_path}", old_erasure_path, ()),
        # Release 0.4.0 gave every task the same key.
        ("gait", "gait.routine.run", ()),
        ("gait", "accounts.mail.outbox.deliver", (uuid4(),)),
    ]
    for key, path, arguments in old_tasks:
        task = {"func": path, "args": arguments, "kwargs": {}, "started": timezone.now()}
        OrmQ.objects.create(key=key, payload=SignedPackage.dumps(task), lock=timezone.now())
    OrmQ.objects.create(key="gait", payload="unsigned", lock=timezone.now())
    Schedule.objects.create(func="gait.routine.run")
    migrate_to_latest()

    *rows, unsigned_row = OrmQ.objects.order_by("pk")
    tasks = [SignedPackage.loads(row.payload) for row in rows]
    assert [task["func"] for task in tasks] == [
        ANALYSIS_TASK,
        INSPECTION_TASK,
        MAINTENANCE_TASK,
        ERASURE_TASK,
        MAINTENANCE_TASK,
        MAIL_TASK,
    ]
    assert all(callable(import_string(task["func"])) for task in tasks)
    assert [task["args"] for task in tasks] == [arguments for _key, _path, arguments in old_tasks]
    assert [row.key for row in rows] == [*map(build_task_key, tasks[:4]), "gait", "gait"]
    assert unsigned_row.payload == "unsigned"
    assert Schedule.objects.get().func == MAINTENANCE_TASK
    training_recording = TrainedModel.objects.get().training_recordings.get()
    assert training_recording.fulfilled_request == {"every_days": "7"}
