"""The recipients and timing of result, reminder and digest mail."""

from datetime import UTC, datetime, time, timedelta

import pytest
from django.utils import timezone

from accounts.models import AlertFrequency, User
from gait.models import Assessment
from gait.tasks.analysis import analyze_recording
from gait.tasks.maintenance import run_maintenance
from tests.support.queue import run_queued_tasks
from tests.support.text import extract_link

TODAY = timezone.localdate()


@pytest.fixture
def get_recipients_at(monkeypatch, mailoutbox):
    """Return a function that runs the maintenance twice at a UTC time and lists who was mailed."""

    def get_recipients_at(day_offset, hour):
        now = datetime.combine(TODAY + timedelta(days=day_offset), time(hour), UTC)
        with monkeypatch.context() as patch:
            patch.setattr(timezone, "now", lambda: now)
            mailoutbox.clear()
            for _ in range(2):
                run_maintenance()
                run_queued_tasks()
        return [mail.to[0] for mail in mailoutbox]

    return get_recipients_at


@pytest.mark.slow
def test_outcome_mail_is_sent_once_with_only_a_link(db, mailoutbox, assessed_recording):
    analyze_recording(assessed_recording.pk)
    run_queued_tasks()
    assert Assessment.objects.count() == 1
    recipients = sorted(mail.to[0] for mail in mailoutbox)
    assert recipients == ["clinician@example.org", "patient@example.org"]
    for mail in mailoutbox:
        link = extract_link(mail.body)
        assert link.endswith(assessed_recording.get_absolute_url())
        assert mail.body.replace(link, "").split("\n")[0] == "Sign in to see it."
        assert f'href="{link}"' in mail.alternatives[0].content


@pytest.mark.slow
def test_reminders_are_sent_three_times_in_daytime(request_walk, get_recipients_at):
    request_walk(due_in_days=2)
    assert get_recipients_at(2, hour=3) == []
    reminder_days = [
        day for day in range(1, 16) if get_recipients_at(day, hour=10) == ["patient@example.org"]
    ]
    assert reminder_days == [2, 5, 9]


def test_reminders_respect_time_zone_preference_and_home_filming(
    request_walk, get_recipients_at, patient_client, clinic
):
    request_walk(due_in_days=2)
    preferences = {"time_zone": "Pacific/Auckland", "mail_reminders": "on"}
    patient_client.post("/accounts/preferences/", preferences)
    assert get_recipients_at(1, hour=22) == ["patient@example.org"]
    patient_client.post("/accounts/preferences/", {"time_zone": "UTC"})
    assert get_recipients_at(5, hour=10) == []
    User.objects.update(mail_reminders=True)
    clinic.patient.films_at_home = False
    clinic.patient.save()
    assert get_recipients_at(9, hour=10) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("every_days", "expected_days"), [(7, [2, 5, 9, 12, 16]), (14, [2, 5, 9, 16])]
)
def test_reminders_continue_after_missed_dates(
    request_walk, get_recipients_at, every_days, expected_days
):
    request_walk(due_in_days=2 - 10 * every_days, every_days=every_days)
    get_recipients_at(1, hour=10)
    assert [day for day in range(2, 18) if get_recipients_at(day, hour=10)] == expected_days


@pytest.mark.slow
def test_digest_replaces_alert_mail_and_requires_open_alert(
    clinic, submit_video, get_recipients_at, mailoutbox
):
    User.objects.update(mail_alerts=AlertFrequency.DAILY, mail_results=False)
    assert get_recipients_at(1, hour=8) == []
    submit_video(b"x", fell=True)
    run_queued_tasks()
    assert mailoutbox == []
    assert get_recipients_at(1, hour=5) == []
    assert get_recipients_at(1, hour=8) == ["clinician@example.org"]
    assert get_recipients_at(1, hour=9) == []
