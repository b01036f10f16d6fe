"""Submitting a form after the session has ended or the CSRF token has rotated."""

import pytest
from django.test import Client

from accounts.middleware.sessions import LAST_ACTIVITY_AT_KEY
from gait.models import Alert, AlertReason, Note, Review
from tests.factories import PASSWORD, AssessmentFactory, RecordingFactory
from tests.support.forms import read_form


def follow_sign_in(client, redirect, user):
    credentials = {"login": user.email, "password": PASSWORD}
    return client.post(redirect["Location"], credentials, follow=True)


@pytest.fixture
def timed_out_client(clinic, settings):
    """Return a clinician's client whose session has exceeded the idle timeout."""
    settings.DEMO = True  # Waives the second factor.
    client = Client()
    client.force_login(clinic.clinician)
    session = client.session
    session[LAST_ACTIVITY_AT_KEY] = 1
    session.save()
    return client


@pytest.fixture
def note_url(clinic):
    return f"{clinic.patient.get_absolute_url()}add/note/"


@pytest.mark.parametrize("has_polled", [False, True])
@pytest.mark.parametrize("action", ["sign", "note", "resolve"])
def test_form_after_idle_timeout_is_offered_again(timed_out_client, clinic, action, has_polled):
    client = timed_out_client
    assessment = AssessmentFactory(recording__patient=clinic.patient, versions={"code": "0.4.0"})
    recording = assessment.recording
    alert = Alert.objects.create(
        patient=clinic.patient, recording=recording, reason=AlertReason.FALL
    )
    url, data, saved_rows = {
        "sign": (
            f"{recording.get_absolute_url()}review/",
            {"version": 1, "gait_type": "other", "comment": "Typed\r\ntext"},
            Review.objects.filter(comment="Typed\r\ntext"),
        ),
        "note": (
            f"{recording.get_absolute_url()}comment/",
            {"text": "Typed text"},
            Note.objects.filter(text="Typed text"),
        ),
        "resolve": (
            f"{clinic.patient.get_absolute_url()}alerts/{alert.pk}/close/",
            {},
            Alert.objects.filter(pk=alert.pk).exclude(closed_at=None),
        ),
    }[action]
    if has_polled:
        client.get("/")
    page = follow_sign_in(client, client.post(url, data), clinic.clinician)
    assert f'action="{url}"' in page.text
    assert not saved_rows.exists()
    assert client.post(url, read_form(page), follow=True).status_code == 200
    assert saved_rows.exists()
    assert "Send it now" not in client.get("/?unsaved").text


def test_unsaved_form_is_not_shown_to_another_user(timed_out_client, clinic, note_url):
    redirect = timed_out_client.post(note_url, {"text": "Private"})
    page = follow_sign_in(timed_out_client, redirect, clinic.other_clinician)
    assert page.status_code == 200
    assert "Private" not in page.text
    assert "Private" not in str(dict(timed_out_client.session))


def test_form_without_session_keeps_text_only_in_page(client, note_url):
    page = client.post(note_url, {"text": "Typed text"})
    assert page.status_code == 403
    assert read_form(page)["text"] == "Typed text"
    assert "Typed text" not in str(dict(client.session))


def test_password_after_idle_timeout_is_not_stored(timed_out_client):
    redirect = timed_out_client.post("/accounts/password/", {"oldpassword": "a secret"})
    assert redirect["Location"] == "/accounts/login/?next=/"
    assert "a secret" not in str(dict(timed_out_client.session))


@pytest.mark.parametrize(("site", "is_offered"), [("same-origin", True), ("cross-site", False)])
def test_outdated_csrf_token_offers_only_same_origin_form_again(clinic, note_url, site, is_offered):
    client = Client(enforce_csrf_checks=True, headers={"Sec-Fetch-Site": site})
    client.force_login(clinic.clinician)
    page = client.post(note_url, {"text": "Typed text", "csrfmiddlewaretoken": "a" * 64})
    assert page.status_code == 403
    assert ("Typed text" in page.text) == is_offered
    assert not Note.objects.exists()
    if is_offered:
        client.post(note_url, read_form(page))
        assert Note.objects.get().text == "Typed text"


def test_second_form_after_idle_timeout_keeps_both_texts(timed_out_client, clinic, note_url):
    redirect = timed_out_client.post(note_url, {"text": "First text"})
    assert "Second text" in timed_out_client.post(note_url, {"text": "Second text"}).text
    assert "First text" in follow_sign_in(timed_out_client, redirect, clinic.clinician).text


def test_close_alert_never_redirects_to_post_only_url(clinician_client, clinic):
    recording_url = RecordingFactory(patient=clinic.patient).get_absolute_url()
    patient_url = clinic.patient.get_absolute_url()
    alert = Alert.objects.create(patient=clinic.patient, reason=AlertReason.FALL)
    url = f"{patient_url}alerts/{alert.pk}/close/"
    locations_by_referrer = {
        f"{recording_url}review/": recording_url,
        url: patient_url,
        "/unknown/": patient_url,
    }
    for referrer, expected in locations_by_referrer.items():
        headers = {"Referer": f"http://testserver{referrer}"}
        assert clinician_client.post(url, headers=headers)["Location"] == expected
