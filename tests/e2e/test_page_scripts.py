"""The upload, import and draft scripts, in Chromium against a live server."""

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test.testcases import LiveServerThread
from playwright.sync_api import expect

from gait.models import Alert, AlertReason, Note, Recording, Review, Upload
from tests.support.auth import create_signed_in_client
from tests.support.browser import assert_accessible, click_button, sign_in
from tests.support.queue import run_queued_tasks
from tests.support.recordings import DEFAULT_CONDITIONS

UPLOAD_PART_URL = "**/api/uploads/*/"


@pytest.fixture
def server_url(committed_db):
    """Not pytest-django's `live_server`, whose flush would precede `committed_db`'s teardown."""
    server = LiveServerThread("127.0.0.1", static_handler=lambda application: application)
    server.start()
    server.is_ready.wait()
    yield f"http://127.0.0.1:{server.port}"
    server.terminate()


@pytest.fixture
def open_page_as(server_url, clinic, monkeypatch, request):
    """Return a function that opens `path` in a phone-sized page, signed in as `user`."""
    # Playwright runs an event loop in this thread, which the ORM would otherwise refuse.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    create_page = request.getfixturevalue("open_page")

    def open_page_as(user, path):
        page = create_page(390)
        session_key = create_signed_in_client(user).session.session_key
        page.context.add_cookies([{"name": "sessionid", "value": session_key, "url": server_url}])
        page.goto(server_url + path)
        return page

    yield open_page_as
    # Under the event loop the ORM opened a connection of its own.
    connection.close()


def choose_video(page, content):
    file = {"name": "walk.mp4", "mimeType": "video/mp4", "buffer": content}
    page.get_by_label("Choose a video").set_input_files(file)


@pytest.fixture
def upload_page(open_page_as, clinic, submit_video):
    """Return the upload form, with a video selected and every question answered."""
    submit_video(b"earlier", **DEFAULT_CONDITIONS)
    page = open_page_as(clinic.patient_user, f"{clinic.patient.get_absolute_url()}upload/")
    choose_video(page, b"first")
    for name, value in (("medication", "none"), ("fell", "false"), ("suddenly_worse", "false")):
        page.check(f"[name={name}][value={value}]")
    return page


def test_upload_changed_while_offline_sends_new_values(upload_page):
    page = upload_page
    page.route(UPLOAD_PART_URL, lambda route: route.abort())
    click_button(page, "Send the walk")
    expect(page.get_by_text("The connection dropped")).to_be_visible()
    page.locator(".prefilled summary").click()
    page.get_by_label("Walking frame").check()
    page.locator(".prefilled summary").click()
    expect(page.locator(".prefilled summary")).to_contain_text(
        "Your answers: Walking frame · Shoes"
    )
    with page.expect_response("**/uploads/"):
        page.check("[name=fell][value=true]")
    choose_video(page, b"second")
    page.unroute(UPLOAD_PART_URL)
    page.wait_for_url("**/walks/*/")
    recording = Recording.objects.first()
    assert (recording.original.read(), recording.aid, recording.fell) == (b"second", "frame", True)
    assert Alert.objects.get(reason=AlertReason.FALL).recording == recording


def test_upload_resumes_after_new_sign_in(upload_page, clinic):
    page = upload_page
    Session.objects.all().delete()
    click_button(page, "Send the walk")
    link = page.get_by_role("link", name="Sign in, in a new tab")
    expect(link).to_be_visible()
    assert_accessible(page)
    with page.expect_popup() as popup:
        link.click()
    sign_in(popup.value, clinic.patient_user.email, "password")
    page.wait_for_url("**/walks/*/")
    assert Upload.objects.get().recording.original.read() == b"first"


def test_upload_fails_after_repeated_server_errors(upload_page):
    page = upload_page
    requests = []
    page.route(UPLOAD_PART_URL, lambda route: requests.append(route.fulfill(status=500)))
    page.evaluate("setInterval(() => dispatchEvent(new Event('online')), 20)")
    click_button(page, "Send the walk")
    expect(page.get_by_text("the fault is on our side")).to_be_visible()
    expect(page.get_by_role("button", name="Send the walk")).to_be_enabled()
    assert len(requests) == 8


def test_import_of_non_video_reports_failure(open_page_as, clinic, submit_video):
    submit_video(b"earlier", **DEFAULT_CONDITIONS)
    page = open_page_as(clinic.clinician, f"{clinic.patient.get_absolute_url()}import/")
    file = {"name": "letter.mp4", "mimeType": "video/mp4", "buffer": b"a letter"}
    page.get_by_label("Videos").set_input_files(file)
    click_button(page, "Import")
    expect(page.locator(".state")).to_contain_text("Waiting for its analysis")
    run_queued_tasks()
    expect(page.locator(".state")).to_contain_text("Not measured")
    assert Recording.objects.get(is_import=True).conditions.to_dict() == DEFAULT_CONDITIONS


def test_draft_survives_submission_of_another_form(open_page_as, clinic, create_assessed_recording):
    page = open_page_as(clinic.clinician, create_assessed_recording(fell=True).get_absolute_url())
    page.get_by_label("Comment for the report").fill("Unsigned comment")
    page.get_by_label("Other", exact=True).check()
    page.get_by_label("Note", exact=True).fill("First note")
    click_button(page, "Add the note")
    expect(page.locator("#notes li")).to_contain_text("First note")
    expect(page.get_by_label("Note", exact=True)).to_be_empty()
    page.get_by_label("Note", exact=True).fill("Second note")
    with page.expect_navigation():
        click_button(page, "Dealt with")
    with page.expect_navigation():
        click_button(page, "Sign")
    expect(page.get_by_label("Note", exact=True)).to_have_value("Second note")
    assert Review.objects.values_list("gait_type", "comment").get() == ("other", "Unsigned comment")
    assert Note.objects.count() == 1
    with page.expect_navigation():
        click_button(page, "Sign out")
    assert page.evaluate("sessionStorage.length") == 0


def test_draft_of_invalid_review_survives_note_submission(
    open_page_as, clinic, create_assessed_recording
):
    page = open_page_as(clinic.clinician, create_assessed_recording().get_absolute_url())
    page.get_by_label("Comment for the report").fill("Unsigned comment")
    page.get_by_label("Normal", exact=True).check()
    page.select_option("[name=side]", "left")
    with page.expect_navigation():
        click_button(page, "Sign")
    page.get_by_label("Note", exact=True).fill("A note")
    with page.expect_navigation():
        click_button(page, "Add the note")
    expect(page.get_by_label("Comment for the report")).to_have_value("Unsigned comment")
