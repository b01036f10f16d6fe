"""URLs of the server-rendered pages.

`gait.middleware` audits requests by view name and URL keyword argument, and stores the view name.
"""

from django.urls import include, path

from gait.views import (
    care,
    comparison,
    corrections,
    emergency_access,
    entries,
    erasure,
    home,
    inspections,
    model_card,
    patients,
    privacy,
    recordings,
    registry,
    sharing,
    uploads,
)

app_name = "gait"

_patient_patterns = [
    path("", patients.show_patient, name="patient_detail"),
    path("trends/", patients.show_trends, name="patient_trends"),
    path("walks/", patients.list_recordings, name="recording_list"),
    path("rescale/", patients.reanalyze_recordings, name="patient_reanalyze"),
    path("alerts/<uuid:entry_id>/close/", patients.close_alert, name="alert_close"),
    path("upload/", uploads.create_recording, name="recording_create"),
    path("import/", uploads.import_recordings, name="recording_import"),
    path("notes/", entries.list_entries, name="entry_list"),
    path("add/<slug:kind>/", entries.create_entry, name="entry_create"),
    path("strike/<slug:kind>/<uuid:entry_id>/", entries.delete_entry, name="entry_delete"),
    path("care/", care.show_care, name="patient_care"),
    path("request/", care.update_walk_request, name="walk_request_update"),
    path("request/cancel/", care.cancel_walk_request, name="walk_request_cancel"),
    path("carers/new/", care.create_carer, name="carer_create"),
    path("carers/<uuid:entry_id>/remove/", care.delete_carer, name="carer_delete"),
    path("hand-over/", care.transfer_patient, name="patient_transfer"),
    path("privacy/", privacy.show_privacy, name="patient_privacy"),
    path("consent/", privacy.update_consent, name="consent_update"),
    path("download/", privacy.export_patient, name="patient_export"),
    path("erase/", erasure.create_erasure_request, name="erasure_request_create"),
    path("send/", sharing.send_progress_report, name="progress_report_send"),
    path("reports/<uuid:entry_id>/revoke/", sharing.revoke_report, name="shared_report_revoke"),
]
_recording_patterns = [
    path("", recordings.show_recording, name="recording_detail"),
    path("row/", patients.poll_recording_row, name="recording_row"),
    path("retry/", recordings.retry_analysis, name="recording_retry"),
    path("answer/", recordings.answer_question, name="recording_answer"),
    path("review/", recordings.create_review, name="review_create"),
    path("mark/", corrections.apply_recording_action, name="recording_action"),
    path("comment/", corrections.create_recording_note, name="recording_note_create"),
    path("correct/", corrections.correct_recording, name="recording_correct"),
    path("exclude/", corrections.exclude_recording, name="recording_exclude"),
    path("retract/", corrections.retract_recording, name="recording_retract"),
    path("send/", sharing.send_assessment_report, name="assessment_report_send"),
]
urlpatterns = [
    path("", home.show_home, name="home"),
    path("patients/", home.list_patients, name="patient_list"),
    path("patients/<uuid:patient_id>/", include(_patient_patterns)),
    path("walks/<uuid:recording_id>/", include(_recording_patterns)),
    path("emergency/", emergency_access.create_emergency_access, name="emergency_access_create"),
    path(
        "erasures/<uuid:erasure_id>/", erasure.review_erasure_request, name="erasure_request_review"
    ),
    path("compare/", comparison.compare_assessments, name="assessment_compare"),
    path("guide/", uploads.show_recording_guide, name="recording_guide"),
    path("reports/<str:token>/", sharing.show_shared_report, name="shared_report_detail"),
    path("model/", model_card.show_active_model_card, name="active_model_card"),
    path("model/typical.png", model_card.serve_typical_sei, name="typical_sei"),
    path("models/", registry.list_models, name="model_list"),
    path("models/starter/", model_card.show_pretrained_model_card, name="pretrained_model_card"),
    path("models/train/", registry.train_model, name="model_train"),
    path("models/<uuid:model_id>/", registry.show_model, name="model_detail"),
    path("models/<uuid:model_id>/act/", registry.apply_model_action, name="model_action"),
    path("advanced/", inspections.create_inspection, name="inspection_create"),
    path(
        "advanced/of/<uuid:assessment_id>/",
        inspections.inspect_assessment,
        name="assessment_inspect",
    ),
    path("advanced/<uuid:inspection_id>/", inspections.show_inspection, name="inspection_detail"),
]
