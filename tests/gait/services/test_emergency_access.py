"""What a clinician with emergency access is offered."""

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from gait.models import Recording, WalkRequest
from gait.services.emergency_access import grant_emergency_access
from tests.support.auth import create_signed_in_client


@pytest.mark.slow
def test_emergency_access_shows_no_form_and_no_broken_link(
    create_assessed_recording,
    sign_review,
    submit_video,
    send_progress_report,
    clinician_client,
    clinic,
    carer,
    patient_url,
):
    sign_review(create_assessed_recording(days_ago=2, fell=True), release="on")
    create_assessed_recording(is_import=True)
    misfiled = create_assessed_recording()
    clinician_client.post(f"{misfiled.get_absolute_url()}retract/", {"reason": "Mixed up"})
    create_assessed_recording()
    Recording.objects.filter(pk=submit_video(b"x").pk).update(status="failed", reason_code="failed")
    WalkRequest.objects.create(patient=clinic.patient)
    send_progress_report("gp@example.net")
    milestone_form = {"kind": "other", "day": timezone.localdate()}
    clinician_client.post(f"{patient_url}add/event/", milestone_form)
    clinic.patient.consents.all().delete()
    grant_emergency_access(
        patient=clinic.patient, clinician=clinic.other_clinician, reason="In resus"
    )
    client = create_signed_in_client(clinic.other_clinician)

    pending_urls = {patient_url}
    visited_urls = set()
    while pending_urls:
        url = pending_urls.pop()
        visited_urls.add(url)
        response = client.get(url)
        assert response.status_code == 200, url
        main = BeautifulSoup(response.text, "html.parser").main
        assert main.select("form[method=post], #upload") == [], url
        links = {link["href"] for link in main.select("a[href]")}
        record_links = {link for link in links if link.startswith(("/patients/", "/walks/"))}
        pending_urls |= record_links - visited_urls
    assert len(visited_urls) >= 11
    for path in ("edit/", "upload/", "request/", "consent/", "erase/", "send/", "add/goal/"):
        assert client.get(patient_url + path).status_code == 404
