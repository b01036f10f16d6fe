import json

import pytest
from fhirclient.models.bundle import Bundle


def download_bundle(client, url):
    """Return the bundle at `url`, validated against FHIR R4."""
    return Bundle(json.loads(client.get(url).getvalue()), strict=True)


def test_fhir_bundle_without_assessments_has_no_entry(clinician_client):
    assert download_bundle(clinician_client, "/api/export/fhir/").entry is None


@pytest.mark.slow
def test_fhir_bundle_is_valid_r4_with_resolvable_references(
    create_assessed_recording, sign_review, clinician_client, clinic
):
    sign_review(create_assessed_recording(1.1, days_ago=9), "scissor", side="both", comment="Noted")
    create_assessed_recording()
    bundle = download_bundle(clinician_client, f"/api/patients/{clinic.patient.pk}/fhir/")
    resources = {entry.fullUrl: entry.resource for entry in bundle.entry}
    assert len(resources) == len(bundle.entry)
    signed_report, unsigned_report = (
        resource for resource in resources.values() if resource.resource_type == "DiagnosticReport"
    )
    assert signed_report.status == "final"
    assert signed_report.conclusion == "Noted"
    assert unsigned_report.status == "preliminary"
    assert resources[signed_report.subject.reference].name[0].text == "Test Patient"

    observations = [resources[result.reference] for result in signed_report.result]
    by_code = {observation.code.coding[0].code: observation for observation in observations}
    speed = by_code["speed_mps"].valueQuantity
    assert (speed.value, speed.code, speed.system) == (1.1, "m/s", "http://unitsofmeasure.org")
    assert by_code["gait_type"].valueCodeableConcept.coding[1].code == "22090007"
    units = {
        observation.valueQuantity.code for observation in observations if observation.valueQuantity
    }
    assert units == {"m/s", "m", "s", "%", "deg", "{steps}/min"}
