from datetime import timedelta

from django.utils import timezone
from django_q.models import OrmQ


def test_health_check_is_public(client, db):
    assert client.get("/healthz").json() == {
        "status": "ok",
        "database": True,
        "storage": True,
        "queue_age_s": 0,
    }


def test_health_check_reports_queue_backlog(client, db):
    OrmQ.objects.create(key="gait", payload="", lock=timezone.now() - timedelta(minutes=20))
    body = client.get("/healthz").json()
    assert (body["status"], body["queue_age_s"]) == ("behind", 1200)


def test_health_check_returns_503_when_disk_is_full(client, db, monkeypatch):
    monkeypatch.setattr("gait.storage.local._RESERVE_BYTES", 10**18)
    assert client.get("/healthz").status_code == 503


def test_health_check_accepts_any_host(client, db):
    headers = {"Host": "192.0.2.7:8000"}
    assert client.get("/healthz", headers=headers).status_code == 200
    assert client.get("/accounts/login/", headers=headers).status_code == 400
