"""A patient sees a gait type, in any page or export, only while its review is released."""

import pytest

from tests.support.queue import run_queued_tasks
from tests.support.text import extract_pdf_text

pytestmark = pytest.mark.slow


def fetch_visible_texts(client, recording):
    """Return the lowercase text of each page, API response and export that can show `recording`."""
    patient_path = f"patients/{recording.patient_id}/"
    recording_path = f"recordings/{recording.pk}/"
    page_paths = [
        "",
        patient_path,
        f"{patient_path}walks/",
        f"walks/{recording.pk}/",
        f"walks/{recording.pk}/row/",
    ]
    api_paths = [
        patient_path,
        f"{patient_path}trends/",
        recording_path,
        "recordings/",
        "assessments/",
        "reviews/",
        *(
            f"{prefix}{extension}/"
            for prefix in (patient_path, recording_path, "export/")
            for extension in ("csv", "fhir")
        ),
    ]
    urls = [f"/{path}" for path in page_paths] + [f"/api/{path}" for path in api_paths]
    texts = {url: client.get(url, follow=True).getvalue().decode() for url in urls}
    for url in (f"/api/{patient_path}pdf/", f"/api/{recording_path}pdf/"):
        texts[url] = extract_pdf_text(client.get(url).content)
    return {url: text.lower() for url, text in texts.items()}


def find_urls_containing(term, texts):
    return [url for url, text in texts.items() if term in text]


def test_gait_type_is_visible_to_patient_only_while_released(
    create_assessed_recording, sign_review, patient_client, clinician_client, clinic, mailoutbox
):
    recording = create_assessed_recording(gait_type={"label": "propulsive", "evidence": "real"})
    clinic.patient.diagnosis = "Parkinson's"
    clinic.patient.save()
    entries_url = f"/patients/{clinic.patient.pk}/add/"
    clinician_client.post(f"{entries_url}note/", {"text": "Parkinson's"})
    event = {"text": "Parkinson's", "kind": "other", "day": recording.walked_at.date()}
    clinician_client.post(f"{entries_url}event/", event)
    assert len(find_urls_containing("speed", fetch_visible_texts(patient_client, recording))) > 12

    sign_review(recording, "steppage", comment="See me soon")
    texts = fetch_visible_texts(patient_client, recording)
    for term in ("propulsive", "parkinson", "steppage", "neuropathy", "see me soon"):
        assert find_urls_containing(term, texts) == []
    assert patient_client.get(f"/api/recordings/{recording.pk}/files/grad_cam/").status_code == 404

    for _ in range(2):
        clinician_client.post(f"/walks/{recording.pk}/mark/", {"as": "released", "version": 1})
    run_queued_tasks()
    assert [mail.to for mail in mailoutbox if "report" in mail.subject] == [["patient@example.org"]]
    texts = fetch_visible_texts(patient_client, recording)
    assert len(find_urls_containing("steppage", texts)) > 12
    assert "see me soon" in texts[f"/walks/{recording.pk}/"]
    for term in ("propulsive", "parkinson", "neuropathy"):
        assert find_urls_containing(term, texts) == []

    clinician_client.post(f"/walks/{recording.pk}/mark/", {"as": "withheld"})
    assert find_urls_containing("steppage", fetch_visible_texts(patient_client, recording)) == []


def test_condition_is_visible_to_patient_if_review_names_it(
    assessed_recording, sign_review, patient_client
):
    sign_review(assessed_recording, "propulsive", release="on", names_condition="on")
    texts = fetch_visible_texts(patient_client, assessed_recording)
    assert "parkinson" in texts[f"/walks/{assessed_recording.pk}/"]
    assert "parkinson" in texts[f"/api/recordings/{assessed_recording.pk}/pdf/"]


def test_amendment_creates_version_and_withdraws_release(
    assessed_recording, sign_review, patient_client, clinician_client
):
    sign_review(assessed_recording, "scissor", release="on")
    sign_review(assessed_recording, "other", amends="True")
    versions = assessed_recording.assessments.values_list("version", "review__gait_type")
    assert list(versions) == [(2, "other"), (1, "scissor")]
    texts = fetch_visible_texts(patient_client, assessed_recording)
    assert find_urls_containing("scissor", texts) == []
    first_version_url = f"/walks/{assessed_recording.pk}/?version=1"
    assert patient_client.get(first_version_url).status_code == 404
    assert "has been replaced" in clinician_client.get(first_version_url).text
