from gait.api import pagination
from tests.factories import PatientFactory


def test_pagination_with_stale_cached_count_returns_every_row(
    clinician_client, clinic, monkeypatch
):
    monkeypatch.setattr(pagination, "_MIN_CACHED_COUNT", 3)
    PatientFactory.create_batch(4, care_team=clinic.patient.care_team)
    url = "/api/patients/?page_size=1"
    assert clinician_client.get(url).json()["count"] == 5
    PatientFactory(care_team=clinic.patient.care_team)
    assert clinician_client.get(url).json()["count"] == 5
    patient_ids = set()
    while url:
        page = clinician_client.get(url).json()
        patient_ids |= {patient["id"] for patient in page["results"]}
        url = page["next"]
    assert len(patient_ids) == 6
    assert page["count"] == 6
