"""Assessments as a FHIR R4 bundle. A gait type is an Observation, never a Condition."""

import json
from collections.abc import Iterable, Iterator
from typing import Any
from uuid import UUID, uuid5

from django.conf import settings
from django.utils import timezone

from accounts.models import Patient, User
from gait.models import Assessment, Review
from gait.models.conditions import CONDITION_CHOICES
from gait.models.gait_type_names import get_gait_type_name
from gait.permissions import get_visible_review
from gait.presenters.measure_tables import get_readings
from ml.measures.labels import Reading

type JsonObject = dict[str, Any]

_SNOMED_SYSTEM = "http://snomed.info/sct"
_SNOMED_ABNORMAL_GAIT = "22325002"
_SNOMED_CODES = {
    "speed_mps": "724237005",
    "normal": "8117002",
    "scissor": "22090007",
    **dict.fromkeys(("spastic", "steppage", "propulsive", "other"), _SNOMED_ABNORMAL_GAIT),
}
_UCUM_SYSTEM = "http://unitsofmeasure.org"
# Every other displayed unit is its own UCUM code.
_UCUM_CODES = {"steps/min": "{steps}/min"}
_EXAM_CATEGORY = {
    "system": "http://terminology.hl7.org/CodeSystem/observation-category",
    "code": "exam",
}


def stream_fhir_bundle(
    assessments: Iterable[Assessment], reader: User, patient: Patient | None = None
) -> Iterator[str]:
    """Yield the bundle's JSON in parts, with only the content that `reader` may see.

    `assessments` must be grouped by patient. `patient` is included even without assessments.
    """
    timestamp = timezone.now().isoformat(timespec="seconds")
    yield f'{{"resourceType": "Bundle", "type": "collection", "timestamp": "{timestamp}"'
    # FHIR forbids an empty array, so `entry` opens with the first resource.
    has_entries = False
    for resource in _iterate_resources(assessments, reader, patient):
        entry = {"fullUrl": f"urn:uuid:{resource['id']}", "resource": resource}
        prefix = ",\n" if has_entries else ', "entry": ['
        yield prefix + json.dumps(entry, ensure_ascii=False)
        has_entries = True
    yield "]}" if has_entries else "}"


def _iterate_resources(
    assessments: Iterable[Assessment], reader: User, patient: Patient | None
) -> Iterator[JsonObject]:
    if patient:
        yield _build_patient(patient)
    for assessment in assessments:
        if assessment.recording.patient != patient:
            patient = assessment.recording.patient
            yield _build_patient(patient)
        yield from _iterate_assessment_resources(assessment, reader)


def _build_patient(patient: Patient) -> JsonObject:
    identifier = {"system": _get_local_system("record-number"), "value": patient.record_number}
    return {
        "resourceType": "Patient",
        "id": str(patient.pk),
        "identifier": [identifier],
        "name": [{"text": patient.name}],
        "gender": "unknown" if patient.sex == Patient.Sex.UNSTATED else patient.sex,
        "birthDate": patient.birth_date.isoformat(),
    }


def _iterate_assessment_resources(assessment: Assessment, reader: User) -> Iterator[JsonObject]:
    """Yield the assessment's DiagnosticReport, then its Observations."""
    review = get_visible_review(reader, assessment)
    common_fields = _build_common_fields(assessment, review)
    observations = {
        reading.key: _build_measure_fields(reading) for reading in get_readings(assessment)
    }
    for name, value in assessment.conditions.items():
        if value:
            label = CONDITION_CHOICES[name](value).label
            observations[name] = _build_coded_fields(name, name.title(), value, label)
    if review or reader.is_clinician:
        observations["gait_type"] = _build_gait_type_fields(assessment, review)
    observation_ids = {name: uuid5(assessment.pk, name) for name in observations}
    yield common_fields | _build_report_fields(assessment, review, observation_ids.values())
    for name, fields in observations.items():
        yield {
            "resourceType": "Observation",
            "id": str(observation_ids[name]),
            "category": [{"coding": [_EXAM_CATEGORY]}],
            **common_fields,
            **fields,
        }


def _build_common_fields(assessment: Assessment, review: Review | None) -> JsonObject:
    """Return the fields that a DiagnosticReport shares with its Observations."""
    signed_status = "amended" if assessment.is_amendment else "final"
    fields: JsonObject = {
        "status": signed_status if review else "preliminary",
        "subject": _build_reference(assessment.recording.patient_id),
        "issued": (review.signed_at if review else assessment.created_at).isoformat(),
    }
    if not assessment.is_undated:
        fields["effectiveDateTime"] = assessment.walked_at.isoformat()
    return fields


def _build_report_fields(
    assessment: Assessment, review: Review | None, observation_ids: Iterable[UUID]
) -> JsonObject:
    recording = assessment.recording
    conclusions = [
        review.comment if review else "",
        "Left out of the trends." if recording.excluded_because else "",
    ]
    fields = {
        "resourceType": "DiagnosticReport",
        "id": str(assessment.pk),
        "identifier": [{"system": _get_local_system("recording"), "value": str(recording.pk)}],
        "code": _build_concept("report", "gait_assessment", "Gait assessment from video"),
        "result": list(map(_build_reference, observation_ids)),
        "resultsInterpreter": review and [{"display": review.signed_name}],
        "conclusion": " ".join(filter(None, conclusions)),
    }
    return {key: value for key, value in fields.items() if value}


def _build_gait_type_fields(assessment: Assessment, review: Review | None) -> JsonObject:
    prediction = assessment.predicted_gait_type
    label = review.gait_type if review else prediction.label
    side = review.side if review else prediction.side
    fields = _build_coded_fields(
        "gait_type", "Gait type", label, get_gait_type_name(label), with_snomed=True
    )
    fields["method"] = {"text": "Clinician's review" if review else "Model, not yet reviewed"}
    if side:
        fields["bodySite"] = {"text": side}
    return fields


def _build_measure_fields(reading: Reading) -> JsonObject:
    def build_quantity(value: float) -> JsonObject:
        code = _UCUM_CODES.get(reading.unit, reading.unit)
        return {"value": value, "unit": reading.unit, "system": _UCUM_SYSTEM, "code": code}

    def build_range(low: float, high: float) -> JsonObject:
        return {"low": build_quantity(low), "high": build_quantity(high)}

    measure = reading.measure
    interval = {
        "code": _build_concept("measure", "interval", "95% interval"),
        "valueRange": build_range(measure.low, measure.high),
    }
    fields: JsonObject = {
        "code": _build_concept("measure", reading.key, reading.label, with_snomed=True),
        "valueQuantity": build_quantity(measure.value),
        "component": [interval],
    }
    if reference_range := reading.reference_range:
        fields["referenceRange"] = [build_range(reference_range.low, reference_range.high)]
    return fields


def _build_coded_fields(
    name: str, title: str, value: str, value_label: object, *, with_snomed: bool = False
) -> JsonObject:
    """Return the code and value of the Observation `name`, whose `value` is itself a code."""
    system_name = name.replace("_", "-")
    concept = _build_concept(system_name, value, str(value_label), with_snomed=with_snomed)
    return {"code": _build_concept("measure", name, title), "valueCodeableConcept": concept}


def _build_concept(
    system_name: str, code: str, text: str, *, with_snomed: bool = False
) -> JsonObject:
    """Return a CodeableConcept in a local code system, and in SNOMED CT if asked and mapped."""
    codings = [{"system": _get_local_system(system_name), "code": code, "display": text}]
    if with_snomed and code in _SNOMED_CODES:
        codings.append({"system": _SNOMED_SYSTEM, "code": _SNOMED_CODES[code]})
    return {"coding": codings, "text": text}


def _get_local_system(name: str) -> str:
    """Return the URI of an identifier or code system that this installation defines."""
    return f"{settings.SITE_URL}/fhir/{name}"


def _build_reference(resource_id: UUID) -> JsonObject:
    return {"reference": f"urn:uuid:{resource_id}"}
