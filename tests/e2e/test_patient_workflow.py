"""A patient's workflow at phone width, from the invitation to a released report, in Chromium."""

from contextlib import nullcontext
from datetime import UTC, datetime
from itertools import count

from playwright.sync_api import expect

from tests.support.auth import generate_totp_code
from tests.support.browser import (
    assert_accessible,
    click_button,
    delay_upload_script,
    follow_link,
    sign_in,
)
from tests.support.text import extract_link, extract_pdf_text
from tests.support.videos import set_creation_time

PASSWORD = "a long walk home"
CLINICIAN_EMAIL = "clinician@example.org"
PATIENT_EMAIL = "patient@example.org"
ANALYSIS_TIMEOUT_MS = 120_000
# Makes the upload span several parts. The decoder ignores trailing bytes.
PADDING = bytes(3_000_000)


def accept_invitation(page, mailbox, address):
    page.goto(extract_link(mailbox.wait_for_message(address, "invitation")))
    assert_accessible(page)
    page.get_by_label("New password", exact=True).fill(PASSWORD)
    page.get_by_label("New password confirmation").fill(PASSWORD)
    click_button(page, "Save and sign in")
    page.get_by_role("button", name="Sign out").wait_for()


def set_up_second_factor(page):
    assert_accessible(page)
    page.get_by_label("Authenticator code").fill(
        generate_totp_code(page.locator("code").inner_text())
    )
    click_button(page, "Activate")
    expect(page.locator("li code")).to_have_count(10)
    assert_accessible(page)
    follow_link(page, "Go on")


def add_clinician(server, page):
    arguments = ("manage", "createsuperuser", "--noinput", "--email", "admin@example.org")
    assert server.run_command(*arguments, DJANGO_SUPERUSER_PASSWORD=PASSWORD).returncode == 0
    page.goto(f"{server.url}/admin/accounts/user/add/")
    assert_accessible(page)
    sign_in(page, "admin@example.org", PASSWORD)
    set_up_second_factor(page)
    page.goto(f"{server.url}/admin/accounts/user/add/")
    page.get_by_label("Email address").fill(CLINICIAN_EMAIL)
    click_button(page, "Save")
    assert_accessible(page)
    follow_link(page, "Audit trail")


def add_patient(page):
    set_up_second_factor(page)
    follow_link(page, "Add a patient")
    page.get_by_label("Name").fill("Test Patient")
    page.get_by_label("Birth date").fill("1970-06-01")
    page.get_by_label("Sex").select_option("male")
    page.get_by_label("Height").fill("170")
    page.get_by_label("Record number").fill("REC-1")
    page.get_by_label("Email address").fill(PATIENT_EMAIL)
    page.get_by_label("Cleared to film at home").check()
    click_button(page, "Save")
    follow_link(page, "Ask for a recording")
    click_button(page, "Save")


def fill_in_upload_form(page, content, *conditions, fell="No", with_delayed_script=False):
    follow_link(page, "Film")
    if "consent" in page.url:
        page.get_by_role("group", name="for care").get_by_label("Yes").check()
        page.get_by_role("group", name="model").get_by_label("No").check()
        click_button(page, "Save")
    camera_input = page.get_by_label("Record with the camera")
    camera_input.wait_for(state="attached")
    with delay_upload_script(page) if with_delayed_script else nullcontext():
        camera_input.set_input_files(
            {"name": "walk.mp4", "mimeType": "video/mp4", "buffer": content}
        )
    expect(page.get_by_text("Ready to send")).to_be_visible()
    for condition in (*conditions, "No medication"):
        page.get_by_label(condition).first.check()
    page.get_by_role("group", name="falls").get_by_label(fell).check()
    page.get_by_role("group", name="worse").get_by_label("No").check()


def inject_network_faults(page):
    """Drop the second part's request, and the response to its retry.

    Return a list that receives each part's offset in MiB.
    """
    request_indices = count()
    offsets_mib = []

    def handle_route(route):
        if route.request.method != "PATCH":
            return route.continue_()
        offsets_mib.append(int(route.request.headers["upload-offset"]) >> 20)
        request_index = next(request_indices)
        if request_index == 2:
            route.fetch()
        return route.abort() if request_index in (1, 2) else route.continue_()

    page.route("**/api/uploads/**", handle_route)
    return offsets_mib


def upload_invalid_file_and_report_fall(page, mailbox):
    conditions = ("No aid", "Shoes", "No help", "Usual pace")
    fill_in_upload_form(page, b"not a video", *conditions, fell="Yes")
    expect(page.get_by_text("phone the clinic today")).to_be_visible()
    click_button(page, "Send the walk")
    expect(page.get_by_text("Choose the video itself")).to_be_visible(timeout=ANALYSIS_TIMEOUT_MS)
    mailbox.wait_for_message(CLINICIAN_EMAIL, "needs attention")


def upload_with_network_faults(page, content):
    offsets_mib = inject_network_faults(page)
    fill_in_upload_form(page, content)
    click_button(page, "Send the walk")
    expect(page.get_by_text("The connection dropped")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_be_visible()
    result_heading = page.get_by_role("heading", name="Your result")
    expect(result_heading).to_be_visible(timeout=ANALYSIS_TIMEOUT_MS)
    assert offsets_mib[:5] == [0, 1, 1, 1, 2]
    expect(page.get_by_text("Gait type")).to_have_count(0)
    assert_accessible(page)


def upload_duplicate(page, content):
    follow_link(page, "See how things are going")
    expect(page.get_by_role("heading", name="Nothing is due")).to_be_visible()
    fill_in_upload_form(page, content, with_delayed_script=True)
    click_button(page, "Send the walk")
    expect(page.get_by_text("You sent this video before")).to_be_visible()


def sign_and_release(page, mailbox):
    message = mailbox.wait_for_message(CLINICIAN_EMAIL, "result is ready")
    assert not [text for text in ("Test Patient", "REC-1", "ormal") if text in message]
    page.goto(extract_link(message))
    expect(page.get_by_role("heading", name="Gait type: Normal")).to_be_visible()
    for name in ("Gait energy image", "Skeleton energy image", "Saliency map", "Grad-CAM map"):
        expect(page.get_by_alt_text(name, exact=True)).to_have_js_property("naturalWidth", 224)
    page.get_by_label("Release it to the patient").check()
    click_button(page, "Sign")


def read_released_report(page, mailbox):
    page.goto(extract_link(mailbox.wait_for_message(PATIENT_EMAIL, "report is ready")))
    expect(page.get_by_text("Gait type: Normal")).to_be_visible()
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Report (PDF)").click()
    assert "Test Patient" in extract_pdf_text(download.value.path())
    follow_link(page, "Test Patient")
    follow_link(page, "All walks")
    expect(page.locator("#recordings > li")).to_have_count(2)
    follow_link(page, "Account")


def test_invited_patient_uploads_and_receives_released_report(
    shared_server, mailbox, open_page, synthetic_video
):
    add_clinician(shared_server, open_page(1200))
    clinician_page = open_page(1200)
    accept_invitation(clinician_page, mailbox, CLINICIAN_EMAIL)
    add_patient(clinician_page)

    patient_page = open_page(360)
    accept_invitation(patient_page, mailbox, PATIENT_EMAIL)
    expect(patient_page.get_by_role("heading", name="your walk is due")).to_be_visible()
    follow_link(patient_page, "How to film safely")
    follow_link(patient_page, "Home")

    upload_invalid_file_and_report_fall(patient_page, mailbox)
    content = set_creation_time(synthetic_video, datetime.now(UTC)) + PADDING
    upload_with_network_faults(patient_page, content)
    upload_duplicate(patient_page, content)

    sign_and_release(clinician_page, mailbox)
    read_released_report(patient_page, mailbox)
