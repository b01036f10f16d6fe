"""The broker on PostgreSQL. tests/faults/test_queues.py runs it in real clusters."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.conf import settings
from django.db.models import F
from django.utils import timezone
from django_q.brokers import get_broker
from django_q.brokers.orm import ORM
from django_q.models import OrmQ
from django_q.signing import SignedPackage
from django_q.tasks import async_task

from accounts.mail.kinds import MailKind
from accounts.mail.outbox import queue_mail
from gait.models import Recording, RecordingStatus
from gait.services.advisory_locks import is_analysis_stalled
from gait.services.queue import (
    ANALYSIS_TASK,
    ERASURE_TASK,
    INSPECTION_TASK,
    MAIL_TASK,
    MAINTENANCE_TASK,
    enqueue_analysis,
    requeue_unfinished_recordings,
)
from gait.tasks import analysis, broker
from tests.factories import RecordingFactory
from tests.support.queue import run_queued_tasks


@pytest.fixture
def enqueue_recording(clinic):
    def enqueue_recording(**fields):
        recording = RecordingFactory(patient=clinic.patient, **fields)
        enqueue_analysis(recording.pk)
        return recording.pk

    return enqueue_recording


@pytest.fixture
def analyzed_ids(monkeypatch):
    """Replace the analysis task with a stub, and return the list of the IDs that it receives."""
    recording_ids = []

    def finish_recording(recording_id):
        recording_ids.append(recording_id)
        Recording.objects.filter(pk=recording_id).update(status=RecordingStatus.REFUSED)

    monkeypatch.setattr(analysis, "analyze_recording", finish_recording)
    return recording_ids


def lease_task(cluster):
    """Return the task ID and the recording ID of the one task that `cluster` leases."""
    ((task_id, payload),) = cluster.lease_tasks()
    return task_id, SignedPackage.loads(payload)["args"][0]


def advance_clock(monkeypatch, duration):
    now = timezone.now
    monkeypatch.setattr(timezone, "now", lambda: now() + duration)


def test_broker_orders_by_priority_then_arrival(enqueue_recording, analyzed_ids):
    import_ids = [enqueue_recording(is_import=True) for _ in range(3)]
    retried_id = enqueue_recording(uploaded_at=timezone.now() - timedelta(days=9))
    upload_ids = [enqueue_recording() for _ in range(3)]
    # An UPDATE moves a row to the end of the heap, which is the order of an unsorted query.
    OrmQ.objects.filter(key__contains=upload_ids[0]).update(lock=F("lock"))
    run_queued_tasks()
    assert analyzed_ids == [*upload_ids, retried_id, *import_ids]


def test_broker_does_not_prefetch(enqueue_recording):
    cluster = get_broker()
    import_ids = [enqueue_recording(is_import=True) for _ in range(3)]
    task_id, _ = lease_task(cluster)
    assert cluster.lease_tasks() == []
    assert lease_task(get_broker())[1] == import_ids[1]
    upload_id = enqueue_recording()
    Recording.objects.filter(pk=import_ids[0]).update(status=RecordingStatus.REFUSED)
    cluster.acknowledge(task_id)
    assert lease_task(cluster)[1] == upload_id


def test_broker_leases_mail_while_analysis_and_maintenance_run(enqueue_recording, clinic):
    background_cluster = get_broker(settings.BACKGROUND_CLUSTER)
    enqueue_recording()
    async_task(INSPECTION_TASK, uuid4())
    async_task(MAINTENANCE_TASK)
    async_task(ERASURE_TASK)
    lease_task(get_broker())
    ((_, payload),) = background_cluster.lease_tasks()
    assert SignedPackage.loads(payload)["func"] == MAINTENANCE_TASK
    queue_mail(MailKind.ALERT, clinic.clinician)
    ((_, payload),) = background_cluster.lease_tasks()
    assert SignedPackage.loads(payload)["func"] == MAIL_TASK
    ((_, payload),) = get_broker().lease_tasks()
    assert SignedPackage.loads(payload)["func"] == INSPECTION_TASK


def test_broker_lease_expires_unless_renewed(enqueue_recording, monkeypatch):
    recording_id = enqueue_recording()
    cluster = get_broker()
    lease_task(cluster)
    for _ in range(3):
        advance_clock(monkeypatch, broker.LEASE_DURATION / 2)
        assert cluster.lease_tasks() == get_broker().lease_tasks() == []
    advance_clock(monkeypatch, broker.LEASE_DURATION)
    assert lease_task(get_broker())[1] == recording_id


def test_broker_defers_unfinished_recording(enqueue_recording, analyzed_ids, monkeypatch):
    deferred_id = enqueue_recording()
    cluster = get_broker()
    cluster.acknowledge(lease_task(cluster)[0])
    assert not is_analysis_stalled()
    other_id = enqueue_recording()
    run_queued_tasks()
    assert analyzed_ids == [other_id]
    later_id = enqueue_recording()
    advance_clock(monkeypatch, broker.RETRY_DELAY)
    assert is_analysis_stalled()
    run_queued_tasks()
    assert analyzed_ids == [other_id, deferred_id, later_id]
    assert not OrmQ.objects.exists()


def test_broker_slow_failures_do_not_starve_other_recordings(enqueue_recording, monkeypatch):
    recording_ids = [enqueue_recording() for _ in range(3)]
    cluster = get_broker()
    leased_ids = []
    for _ in recording_ids:
        task_id, recording_id = lease_task(cluster)
        leased_ids.append(recording_id)
        cluster.acknowledge(task_id)
        advance_clock(monkeypatch, broker.RETRY_DELAY)
    assert leased_ids == recording_ids


def test_broker_routes_tasks_with_legacy_key(clinic, analyzed_ids, mailoutbox):
    imported, uploaded = (
        RecordingFactory(patient=clinic.patient, is_import=is_import) for is_import in (True, False)
    )
    for recording in (imported, uploaded):
        async_task(ANALYSIS_TASK, recording.pk, broker=ORM("gait"))
    queue_mail(MailKind.ALERT, clinic.clinician)
    OrmQ.objects.create(payload="unsigned")
    # As if prefetched by a worker that was then stopped.
    OrmQ.objects.update(key="gait", lock=timezone.now() + timedelta(minutes=30))
    run_queued_tasks()
    assert analyzed_ids == [uploaded.pk, imported.pk]
    assert len(mailoutbox) == 1
    assert not OrmQ.objects.exists()


def test_broker_keeps_one_pending_maintenance_task(db):
    for _ in range(3):
        async_task(MAINTENANCE_TASK)
    assert OrmQ.objects.count() == 1


def test_requeue_unfinished_adds_only_missing_tasks(enqueue_recording, analyzed_ids):
    lost_id = enqueue_recording()
    OrmQ.objects.all().delete()
    queued_id = enqueue_recording()
    requeue_unfinished_recordings()
    requeue_unfinished_recordings()
    run_queued_tasks()
    assert analyzed_ids == [queued_id, lost_id]
