import pytest

from gait.models import RecordingStatus
from tests.factories import RecordingFactory

INVALID_BODIES = {
    "nested arrays": "[" * 100_000 + "]" * 100_000,
    "nested objects": '{"a":' * 100_000 + "1" + "}" * 100_000,
    "nested within the parser's stack": '{"aid":' + "[" * 2000 + "]" * 2000 + "}",
    "too large": '{"q":"' + "a" * 3_000_000 + '"}',
    "NUL": r'{"q":"\u0000"}',
    "surrogate in a value": r'{"aid":"\ud800"}',
    "surrogate in a key": r'{"\ud800":1}',
    "NaN": '{"height_cm":NaN}',
    "infinity": '{"height_cm":1e999}',
    "large integer": '{"size":1' + "0" * 400 + "}",
    "array": "[1]",
    "null": "null",
}


@pytest.mark.slow
def test_json_parser_rejects_invalid_bodies(clinic, clinician_client):
    recording = RecordingFactory(patient=clinic.patient, status=RecordingStatus.REFUSED)
    endpoints = [
        ("POST", "token/"),
        ("POST", "patients/"),
        ("POST", "patients/search/"),
        ("PATCH", f"patients/{clinic.patient.pk}/"),
        ("POST", f"patients/{clinic.patient.pk}/uploads/"),
        ("POST", f"recordings/{recording.pk}/retraction/"),
        ("POST", f"recordings/{recording.pk}/reanalysis/"),
    ]
    for method, path in endpoints:
        for name, body in INVALID_BODIES.items():
            response = clinician_client.generic(method, f"/api/{path}", body, "application/json")
            assert (response.status_code, list(response.json())) == (400, ["detail"]), (path, name)


def test_json_parser_accepts_surrogate_pair(clinician_client):
    body = r'{"q":"\ud83d\ude00"}'
    assert (
        clinician_client.post("/api/patients/search/", body, "application/json").status_code == 200
    )


@pytest.mark.parametrize("charset", ["utf-7", "unicode_escape"])
def test_form_with_unsafe_charset_is_rejected(clinic, clinician_client, charset):
    content_type = f"application/x-www-form-urlencoded; charset={charset}"
    path = f"/api/patients/{clinic.patient.pk}/uploads/"
    response = clinician_client.generic("POST", path, rb"aid=%2B2AA-\ud800", content_type)
    assert response.status_code == 400
