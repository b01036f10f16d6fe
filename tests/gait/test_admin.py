"""The admin pages for failed analyses and custom gait types."""

from unittest.mock import Mock

import pytest

from gait.models import ClinicType, Recording, RecordingStatus
from gait.tasks import analysis
from tests.support.auth import create_signed_in_client
from tests.support.queue import run_queued_tasks
from tests.support.recordings import LEANING_BACK
from tests.support.registry import CUSTOM_TYPE_FORM, create_custom_gait_type
from tests.support.text import extract_pdf_text


@pytest.fixture
def admin_client(clinic):
    return create_signed_in_client(clinic.admin)


@pytest.mark.slow
def test_failed_analysis_is_retried_without_identifying_patient(
    submit_video, admin_client, monkeypatch, synthetic_video
):
    recording = submit_video(synthetic_video.read_bytes())
    with monkeypatch.context() as patch:
        patch.setattr(analysis, "analyze_video", Mock(side_effect=RuntimeError))
        run_queued_tasks()
    url = "/admin/gait/failedanalysis/"
    text = admin_client.get(url).text
    assert str(recording.pk) in text
    assert "Test Patient" not in text
    assert admin_client.get(f"{url}{recording.pk}/change/").status_code == 403
    admin_client.post(url, {"action": "retry", "_selected_action": recording.pk})
    run_queued_tasks()
    assert Recording.objects.get().status == RecordingStatus.DONE


@pytest.mark.slow
def test_custom_gait_type_is_signed_released_and_exported(
    admin_client, clinician_client, patient_client, assessed_recording, sign_review
):
    gait_type = create_custom_gait_type(admin_client)
    assert sign_review(assessed_recording, "unknown-type").status_code == 400
    sign_review(assessed_recording, LEANING_BACK, release=True)
    assert gait_type.plain_words in patient_client.get(assessed_recording.get_absolute_url()).text
    api_url = f"/api/patients/{assessed_recording.patient_id}"
    assert "Leaning back" in extract_pdf_text(clinician_client.get(f"{api_url}/pdf/").getvalue())
    assert b"Leaning back" in clinician_client.get(f"{api_url}/fhir/").getvalue()
    assert clinician_client.get(f"/api/reviews/?gait_type={LEANING_BACK}").json()["count"] == 1


def test_custom_gait_type_cannot_be_renamed_or_duplicated(admin_client):
    gait_type = create_custom_gait_type(admin_client)
    url = "/admin/gait/clinictype/"
    admin_client.post(f"{url}{gait_type.pk}/change/", CUSTOM_TYPE_FORM | {"name": "Other name"})
    response = admin_client.post(f"{url}add/", CUSTOM_TYPE_FORM | {"name": "leaning  BACK"})
    assert "already a gait type" in response.text
    assert ClinicType.objects.get().name == "Leaning back"
