"""A clinician's workflow in the demo clinic, in Chromium at desktop width."""

import pytest
from playwright.sync_api import expect

from tests.support.auth import TOTP_SECRET
from tests.support.browser import (
    assert_accessible,
    click_button,
    delay_upload_script,
    follow_link,
    sign_in,
    submit_totp_code,
)
from tests.support.text import extract_link, extract_pdf_text
from tests.support.waiting import wait_until

CLINICIAN_EMAIL = "clinician@demo.invalid"
PASSWORD = "password"
# Seeds each patient's baseline and last two recordings, which suffice to confirm a change, and
# returns once the server's worker has analyzed them.
_SEED_SCRIPT = f"""
from dataclasses import replace
from allauth.mfa.totp.internal.auth import TOTP
from accounts.models import User
from gait.models import Assessment, Review
from portal.demo import history
clinician = User.objects.get(email="{CLINICIAN_EMAIL}")
clinician.set_password("{PASSWORD}")
clinician.save()
TOTP.activate(clinician, "{TOTP_SECRET}")
history.SCENARIOS = [
    replace(scenario, gaits=(scenario.gaits[0], *scenario.gaits[-2:]))
    for scenario in history.SCENARIOS
]
history.seed_recordings()
assessments = Assessment.objects.filter(recording__patient__is_synthetic=True)
print(assessments.count(), Review.objects.filter(assessment__in=assessments).count())
"""
_HAS_DRAWN_PIXELS = """canvas => canvas.getContext("2d")
    .getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"""


def inspect_worklist_and_trends(page):
    expect(page.locator(".worklist > li")).to_contain_text(["declining", "improving"])
    expect(page.locator(".worklist")).not_to_contain_text("stable")
    assert_accessible(page)
    for name, expected_trend in (
        ("stable", "No clear change"),
        ("improving", "better"),
        ("declining", "worse"),
    ):
        page.get_by_label("Name or record number").fill(name)
        click_button(page, "Find")
        follow_link(page, f"Demo Patient, {name}")
        expect(page.locator(".trend").first).to_contain_text(expected_trend)
        follow_link(page, "Worklist")


def play_and_compare_recordings(page):
    follow_link(page, "Really worse")
    video = page.locator("video")
    page.get_by_label("Time in the video").fill("2")
    expect(page.locator(".curves circle[r='7']")).to_have_count(6)
    wait_until(lambda: page.locator("canvas").evaluate(_HAS_DRAWN_PIXELS), timeout_s=5)
    for _ in range(3):
        click_button(page, "Next frame")
    assert video.evaluate("v => v.currentTime") == pytest.approx(2.1, abs=0.01)
    page.get_by_label("Skeleton", exact=True).uncheck()
    assert not page.locator("canvas").evaluate(_HAS_DRAWN_PIXELS)
    page.get_by_label("Playing speed").select_option("0.25")
    click_button(page, "Play")
    expect(video).to_have_js_property("playbackRate", 0.25)
    wait_until(lambda: video.evaluate("v => v.currentTime") > 2.15, timeout_s=10)
    follow_link(page, "Compare with the walk before")
    click_button(page, "Play both from a right heel strike")
    assert page.locator("video").evaluate_all("all => all.map(v => v.paused)") == [False, False]
    page.go_back()


def sign_and_share_report(page, recipient_page, mailbox):
    page.get_by_role("radio", name="Other").check()
    page.get_by_label("Comment for the report").fill("Please book a visit.")
    click_button(page, "Sign")
    expect(page.get_by_role("heading", name="Signed: Other")).to_be_visible()
    click_button(page, "Release to the patient")
    mailbox.wait_for_message("carer@demo.invalid", "report is ready")
    follow_link(page, "Send the report")
    page.get_by_label("Email address").fill("doctor@example.org")
    page.get_by_label("A health professional").check()
    click_button(page, "Send the link")
    recipient_page.goto(
        extract_link(mailbox.wait_for_message("doctor@example.org", "report was sent"))
    )
    assert_accessible(recipient_page)
    with recipient_page.expect_download() as download:
        click_button(recipient_page, "Download the report (PDF)")
    assert "Please book a visit." in extract_pdf_text(download.value.path())
    click_button(page, "Revoke")
    expect(page.get_by_text("revoked")).to_be_visible()
    assert recipient_page.reload().status == 410


def add_timed_test_and_import_video(page, video_path):
    follow_link(page, "Notes and tests")
    follow_link(page, "Add a timed test")
    page.get_by_label("Test").select_option("tug")
    page.get_by_label("Seconds").fill("18.5")
    click_button(page, "Save")
    expect(page.get_by_text("Timed Up and Go: 18.5 s")).to_be_visible()
    for link in ("Trends", "Knee", "Care and reports", "Privacy", "Walks", "Import older videos"):
        follow_link(page, link)
    with delay_upload_script(page):
        page.get_by_label("Videos").set_input_files(video_path)
    page.get_by_label("Day of the walk").fill("2020-02-03")
    click_button(page, "Import")
    expect(page.get_by_text("Imported")).to_be_visible()
    follow_link(page, "See the walks")
    expect(page.locator("#recordings > li").last).to_contain_text("3 February 2020")


def inspect_feature_maps(page):
    recording_url = page.url
    click_button(page, "Open the SEI in advanced mode")
    expect(page.get_by_text("Channel 1 of 32")).to_be_visible()
    page.get_by_label("Explain the class").select_option("Steppage")
    page.get_by_label("Convolutional layer").select_option("conv2")
    click_button(page, "Show")
    expect(page.get_by_text("Feature maps of conv2")).to_be_visible()
    follow_link(page, "Channel 7")
    expect(page.get_by_text("Channel 7 of 32")).to_be_visible()
    follow_link(page, "Upload a picture")
    page.goto(recording_url)


def import_patients(page):
    follow_link(page, "Worklist")
    expect(page.locator(".worklist")).not_to_contain_text("declining")
    follow_link(page, "Import patients")
    rows = b"Name;DOB;Height;MRN\nTest One;28.02.1950;1,72;N-1\nTest Two;never;170;N-2"
    page.get_by_label("CSV file").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": rows}
    )
    click_button(page, "Preview")
    expect(page.get_by_text("is not a date")).to_be_visible()
    assert_accessible(page)
    click_button(page, "Add one patient")
    follow_link(page, "Test One")


def open_model_and_account_pages(page):
    for link in (
        "Models",
        "Starter model",
        "Account",
        "Access for other programs",
        "API reference",
    ):
        follow_link(page, link)


def test_clinician_reviews_signs_and_shares_demo_recordings(
    shared_server, mailbox, open_page, synthetic_video
):
    assessment_count, review_count = shared_server.run_python(_SEED_SCRIPT).split()
    assert (assessment_count, review_count) == ("9", "7")
    page = open_page(1280)
    page.goto(shared_server.url)
    sign_in(page, CLINICIAN_EMAIL, PASSWORD)
    submit_totp_code(page)

    inspect_worklist_and_trends(page)
    play_and_compare_recordings(page)
    inspect_feature_maps(page)
    sign_and_share_report(page, open_page(1280), mailbox)
    add_timed_test_and_import_video(page, synthetic_video)
    import_patients(page)
    open_model_and_account_pages(page)
