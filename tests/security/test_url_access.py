"""Every URL has a declared access rule, and is requested with each role."""

import re
from types import SimpleNamespace
from uuid import uuid4

import pytest
from django.urls import URLResolver, get_resolver, reverse

from accounts.models import AuditEvent
from gait.models import TrainedModel, UploadMetadata
from gait.services.erasure import request_erasure
from gait.services.inspections import start_inspection
from gait.services.uploads import start_upload
from tests.factories import RecordingFactory

PATIENT = "patient"
CARER = "carer"
CLINICIAN = "clinician"
ADMIN = "admin"
OTHER_PATIENT = "other_patient"
OTHER_CLINICIAN = "other_clinician"
ANONYMOUS = "anonymous"
AUTHENTICATED_ROLES = {PATIENT, CARER, CLINICIAN, ADMIN, OTHER_PATIENT, OTHER_CLINICIAN}
EXPORT_URL_NAMES = " ".join(
    f"api:{resource}_{extension}"
    for resource in ("patient", "recording", "assessment")
    for extension in ("pdf", "csv", "fhir")
)
# The roles that may request each URL name. A list still contains only the user's own patients.
ACCESS_RULES = [
    (
        {*AUTHENTICATED_ROLES, ANONYMOUS},
        """health api:schema api:docs api:token account_login account_logout account_inactive
        account_reset_password account_reset_password_done accounts:password_set admin:login""",
    ),
    (
        AUTHENTICATED_ROLES,
        """gait:home gait:recording_guide accounts:preferences accounts:token_list
        accounts:token_revoke account_change_password account_reauthenticate
        usersessions_list mfa_index mfa_authenticate mfa_activate_totp api:patient_list
        api:patient_search api:recording_list api:assessment_list api:review_list
        api:export_csv api:export_fhir mfa_generate_recovery_codes mfa_reauthenticate""",
    ),
    # Only staff have a second factor in these tests.
    ({CLINICIAN, OTHER_CLINICIAN, ADMIN}, "mfa_deactivate_totp mfa_download_recovery_codes"),
    (
        {CLINICIAN, OTHER_CLINICIAN, ADMIN},
        """gait:active_model_card gait:pretrained_model_card gait:typical_sei api:model_card
        gait:model_list gait:model_detail""",
    ),
    (
        {CLINICIAN, OTHER_CLINICIAN},
        """gait:patient_list accounts:patient_create accounts:patient_import
        gait:emergency_access_create gait:inspection_create""",
    ),
    ({CLINICIAN, OTHER_CLINICIAN}, "accounts:care_team_list accounts:membership_request_decide"),
    (
        {PATIENT, CARER, CLINICIAN},
        f"""gait:patient_detail gait:recording_list gait:recording_create gait:recording_detail
        gait:recording_row gait:recording_retry gait:recording_answer gait:consent_update
        api:patient_detail api:patient_recording_list api:upload_create api:patient_trends
        api:recording_detail api:recording_answer api:recording_file api:assessment_detail
        {EXPORT_URL_NAMES}""",
    ),
    ({PATIENT, CLINICIAN}, "gait:patient_privacy gait:patient_export gait:erasure_request_create"),
    (
        {CLINICIAN},
        """accounts:patient_update accounts:invitation_resend gait:patient_trends
        gait:patient_reanalyze gait:recording_import gait:entry_list gait:entry_create
        gait:entry_delete gait:patient_care gait:walk_request_update gait:walk_request_cancel
        gait:carer_create gait:patient_transfer gait:progress_report_send
        gait:shared_report_revoke gait:review_create gait:recording_action
        gait:recording_note_create gait:recording_correct gait:recording_exclude
        gait:recording_retract gait:assessment_report_send gait:assessment_compare
        api:recording_exclusion api:recording_retraction api:recording_reanalysis
        api:assessment_review api:assessment_release gait:alert_close gait:carer_delete
        gait:assessment_inspect gait:inspection_detail""",
    ),
    ({PATIENT}, "api:upload_detail"),
    ({ADMIN}, "gait:model_train gait:model_action"),
    ({CLINICIAN, ADMIN}, "gait:erasure_request_review"),
    # These require a secret or recovery codes, which no test user has.
    (set(), "gait:shared_report_detail mfa_view_recovery_codes"),
]
ALLOWED_ROLES = {name: roles for roles, names in ACCESS_RULES for name in names.split()}
ADMIN_URL_PATTERN = re.compile(
    r"admin:(index|logout|password_change(_done)?|autocomplete|jsi18n|view_on_site|app_list|"
    r"(accounts_(user|careteam|failedmail|auditevent|emergencyaccess|erasurerequest)"
    r"|accounts_(membershiprequest|teamevent)"
    r"|gait_(failedanalysis|clinictype|trainedmodel))_[a-z]+)"
)
PATIENT_DATA_PARAMETERS = {
    "patient_id",
    "recording_id",
    "assessment_id",
    "upload_id",
    "erasure_id",
    "inspection_id",
}


def iterate_routes(patterns, parent_parameters=(), prefix=""):
    """Yield the namespaced name and the parameter names of each URL in `patterns`."""
    for pattern in patterns:
        parameters = (*parent_parameters, *pattern.pattern.regex.groupindex)
        if isinstance(pattern, URLResolver):
            child_prefix = f"{pattern.namespace}:" if pattern.namespace else prefix
            yield from iterate_routes(pattern.url_patterns, parameters, child_prefix)
        # The admin site's unnamed patterns only redirect to its named ones.
        elif pattern.name or prefix != "admin:":
            yield f"{prefix}{pattern.name}", parameters


ROUTE_PARAMETERS = dict(iterate_routes(get_resolver().url_patterns))


@pytest.fixture
def seeded_objects(clinic, carer, create_assessed_recording):
    """Create an object for each URL parameter, and return the URLs, users and private values."""
    earlier_recording = create_assessed_recording(days_ago=1)
    recording = create_assessed_recording(fell=True)
    request_erasure(patient=clinic.patient, user=clinic.patient_user)
    upload = start_upload(
        patient=clinic.patient,
        user=clinic.patient_user,
        key="k",
        name="n",
        size=1,
        metadata=UploadMetadata(),
    )
    inspection = start_inspection(
        user=clinic.clinician, picture=b"x", model=None, assessment=recording.assessment
    )
    arguments = {
        "patient_id": clinic.patient.pk,
        "recording_id": recording.pk,
        "assessment_id": recording.assessment_id,
        "upload_id": upload.pk,
        "erasure_id": clinic.patient.erasures.get().pk,
        "model_id": TrainedModel.objects.create(name="Test model", state="failed").pk,
        "inspection_id": inspection.pk,
        "entry_id": recording.alerts.first().pk,
        "request_id": uuid4(),
        "object_id": clinic.patient_user.pk,
        "app_label": "accounts",
        "content_type_id": 1,
        "name": "video",
        "kind": "note",
    }
    urls = {
        name: reverse(name, kwargs={key: arguments.get(key, "x") for key in parameters})
        for name, parameters in ROUTE_PARAMETERS.items()
    }
    urls["gait:assessment_compare"] += (
        f"?walk={earlier_recording.assessment_id}&walk={recording.assessment_id}"
    )
    urls["gait:carer_delete"] = reverse("gait:carer_delete", args=[clinic.patient.pk, carer.pk])
    users = {
        PATIENT: clinic.patient_user,
        CARER: carer,
        CLINICIAN: clinic.clinician,
        ADMIN: clinic.admin,
        OTHER_PATIENT: clinic.other_patient_user,
        OTHER_CLINICIAN: clinic.other_clinician,
        ANONYMOUS: None,
    }
    private_ids = (str(clinic.patient.pk), str(recording.pk))
    return SimpleNamespace(urls=urls, users=users, private_ids=private_ids)


def send_supported_methods(client, user, url):
    """Return the response to each HTTP method that `url` supports, in a new session."""
    # Reuse `client`, because a new one would load the middleware again for each URL.
    client.cookies.clear()
    responses = []
    for send_request in (client.get, client.post, client.patch, client.delete):
        if user and "_auth_user_id" not in client.session:
            client.force_login(user)
        response = send_request(url)
        if response.status_code != 405:
            responses.append(response)
    return responses


def is_denied(response, role):
    location = response.headers.get("Location", "")
    if role == ANONYMOUS:
        return response.status_code in (401, 404) or "/login/" in location
    return response.status_code == 404 or location.startswith("/admin/login/")


def is_rule_violation(url_name, role, is_allowed):
    if url_name not in ALLOWED_ROLES:
        return is_allowed and role != ADMIN and url_name != "admin:logout"
    if url_name.startswith(("admin:", "api:token")):
        return False
    return is_allowed != (role in ALLOWED_ROLES[url_name])


def test_every_url_has_access_rule():
    url_names = {name for name in ROUTE_PARAMETERS if not ADMIN_URL_PATTERN.fullmatch(name)}
    assert url_names == set(ALLOWED_ROLES)


@pytest.mark.slow
@pytest.mark.parametrize("role", sorted({*AUTHENTICATED_ROLES, ANONYMOUS}))
def test_every_url_enforces_its_access_rule(client, seeded_objects, role):
    # Admins see IDs in the audit trail.
    private_values = ["Test Patient", *(() if role == ADMIN else seeded_objects.private_ids)]
    violations = []
    for name, url in seeded_objects.urls.items():
        responses = send_supported_methods(client, seeded_objects.users[role], url)
        assert max(response.status_code for response in responses) < 500, name
        is_allowed = not all(is_denied(response, role) for response in responses)
        if is_rule_violation(name, role, is_allowed):
            violations.append(name)
        if role not in (PATIENT, CARER, CLINICIAN):
            text = "".join(response.getvalue().decode(errors="replace") for response in responses)
            text = text.replace("other_Test Patient", "")
            for value in private_values:
                # A page may link to its own URL.
                assert value in url or value not in text, name
    assert violations == []


@pytest.mark.slow
@pytest.mark.parametrize("role", [CLINICIAN, OTHER_CLINICIAN, ANONYMOUS])
def test_every_patient_url_records_audit_event(client, seeded_objects, clinic, role):
    user = seeded_objects.users[role]
    events = AuditEvent.objects.filter(patients__contains=[clinic.patient.pk])
    url_names = [
        name
        for name, parameters in ROUTE_PARAMETERS.items()
        if PATIENT_DATA_PARAMETERS & set(parameters) or name == "gait:assessment_compare"
    ]
    for name in url_names:
        previous_count = events.count()
        send_supported_methods(client, user, seeded_objects.urls[name])
        new_events = events[: events.count() - previous_count]
        assert {event.actor for event in new_events} == {user and user.pk}, name
        assert role == CLINICIAN or "refusal" in {event.action for event in new_events}, name


def test_patient_api_denies_writes_by_patient(patient_client, clinic):
    url = f"/api/patients/{clinic.patient.pk}/"
    assert patient_client.patch(url, {"name": "x"}, "application/json").status_code == 404
    assert patient_client.post("/api/patients/").status_code == 404


def test_recording_is_hidden_after_clinician_leaves_team(clinician_client, clinic):
    url = RecordingFactory(patient=clinic.patient).get_absolute_url()
    assert clinician_client.get(url).status_code == 200
    clinic.patient.care_team.clinicians.clear()
    assert clinician_client.get(url).status_code == 404


@pytest.mark.parametrize("prefix", ["/", "/static/", "/media/"])
def test_uploaded_file_has_no_public_url(clinician_client, submit_video, prefix):
    assert clinician_client.get(prefix + submit_video(b"x").original.name).status_code == 404
