from tests.support.recordings import DEFAULT_CONDITIONS


def test_upload_form_prefills_conditions_except_medication(submit_video, patient_client, clinic):
    submit_video(b"x", **DEFAULT_CONDITIONS | {"aid": "frame", "medication": "off", "fell": True})
    submit_video(b"y", **DEFAULT_CONDITIONS, is_import=True)
    form = patient_client.get(f"/patients/{clinic.patient.pk}/upload/").context["form"]
    expected_values = ["frame", "shoes", "none", "usual", None, None, None]
    assert [field.value() for field in form] == expected_values


def test_import_form_prefills_latest_conditions(submit_video, clinician_client, clinic):
    url = f"{clinic.patient.get_absolute_url()}import/"
    assert clinician_client.get(url).text.count(" required") == 6
    conditions = DEFAULT_CONDITIONS | {"aid": "stick"}
    submit_video(b"x", **conditions)
    form = clinician_client.get(url).context["form"]
    assert {field.name: field.value() for field in form} == conditions
