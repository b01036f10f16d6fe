import pytest

from tests.factories import AssessmentFactory
from tests.support.text import extract_pdf_text


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["Tęst Łódź Őÿßșğ", "Δοκιμή Ώρα", "Проба Їґђ", "ტესტი Փորձ", "<b>**{nb}** & (x)\\"]
)
def test_reports_print_patient_name_unchanged(clinician_client, clinic, name):
    clinic.patient.name = name
    clinic.patient.save()
    assessment = AssessmentFactory(recording__patient=clinic.patient, versions={"code": "0.4.0"})
    for path in (f"patients/{clinic.patient.pk}", f"recordings/{assessment.recording_id}"):
        assert name in extract_pdf_text(clinician_client.get(f"/api/{path}/pdf/").content)
