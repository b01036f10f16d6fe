"""Secure defaults: response headers, CSRF, logging without patient data, and rate limits."""

import json
import logging

import pytest
from django.core.files.base import ContentFile
from django.test import Client

from portal import settings as production_settings
from portal.logs import JsonLinesFormatter

EXPECTED_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


@pytest.mark.parametrize("url", ["/", "/api/patients/", "/accounts/login/", "/nothing/"])
def test_response_has_no_store_and_security_headers(clinician_client, url):
    headers = clinician_client.get(url).headers
    assert headers["Cache-Control"] == "no-store"
    assert headers["Content-Security-Policy"] == EXPECTED_POLICY
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Referrer-Policy"] == "same-origin"


def test_default_settings_disable_debug_and_generate_secret():
    assert production_settings.DEBUG is False
    assert production_settings.DEMO is False
    assert len(production_settings.SECRET_KEY) > 60


def test_post_without_csrf_token_is_rejected(clinic):
    client = Client(enforce_csrf_checks=True)
    client.force_login(clinic.clinician)
    for url in (f"/patients/{clinic.patient.pk}/erase/", "/api/patients/"):
        assert client.post(url).status_code == 403


@pytest.mark.slow
def test_api_urls_take_no_patient_name(client, db):
    paths = client.get("/api/schema/?format=json").json()["paths"]
    free_text_parameters = {
        parameter["name"]
        for operations in paths.values()
        for operation in operations.values()
        for parameter in operation.get("parameters", ())
        if parameter["schema"].keys() <= {"type", "minLength"}
        and parameter["schema"]["type"] == "string"
    }
    # A series key, a file kind and a gait type code.
    assert free_text_parameters == {"like", "name", "gait_type"}


def test_error_log_omits_patient_name_and_url_arguments(
    clinic, clinician_client, caplog, monkeypatch
):
    def raise_with_patient_name(*_):
        raise ValueError(clinic.patient.name)

    monkeypatch.setattr("gait.views.patients.Progress", raise_with_patient_name)
    clinician_client.raise_request_exception = False
    assert "Test Patient" not in clinician_client.get(clinic.patient.get_absolute_url()).text
    logging.getLogger("django-q").error("Failed 'deliver' (task) - Test Patient")
    request_line, task_line = map(JsonLinesFormatter().format, caplog.records)
    request_entry = json.loads(request_line)
    assert request_entry["message"] == "500 GET /patients/<uuid:patient_id>/"
    assert request_entry["errors"][0]["at"][-1].endswith(" raise_with_patient_name")
    assert "Test Patient" not in request_line + task_line


@pytest.mark.slow
def test_pdf_with_missing_glyphs_does_not_log_name(clinic, clinician_client, caplog):
    clinic.patient.name = "王小明"
    clinic.patient.save()
    assert clinician_client.get(f"/api/patients/{clinic.patient.pk}/pdf/").status_code == 200
    assert "王" not in caplog.text


def test_upload_over_hourly_limit_returns_429(clinic, patient_client):
    url = f"/api/patients/{clinic.patient.pk}/"
    for key in range(19):
        patient_client.post(f"{url}uploads/", {"key": key, "name": "walk.mp4", "size": 9})

    def post_video(content):
        return patient_client.post(f"{url}recordings/", {"video": ContentFile(content, "walk.mp4")})

    assert post_video("a").status_code == 201
    assert post_video("b").status_code == 429
