from gait.services import exports
from tests.factories import AssessmentFactory


def test_csv_export_includes_each_recording_once_across_batches(
    clinician_client, clinic, monkeypatch
):
    monkeypatch.setattr(exports, "_PATIENTS_PER_QUERY", 2)
    assessments = AssessmentFactory.create_batch(
        5, recording__patient__care_team=clinic.patient.care_team
    )
    text = clinician_client.get("/api/export/csv/").getvalue().decode()
    assert [text.count(str(assessment.recording_id)) for assessment in assessments] == [1] * 5
