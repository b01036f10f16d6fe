"""The API's URLs, in the `api` namespace."""

from django.urls import URLPattern, path
from drf_spectacular.views import SpectacularAPIView

from gait.api import (
    assessments,
    corrections,
    exports,
    model_card,
    patients,
    recordings,
    trends,
    uploads,
)
from gait.api.docs import show_api_docs
from gait.api.tokens import TokenView

app_name = "api"

_PATIENT_PATH = "patients/<uuid:patient_id>/"
_RECORDING_PATH = "recordings/<uuid:recording_id>/"
_ASSESSMENT_PATH = "assessments/<uuid:assessment_id>/"


def _build_export_patterns(prefix: str, resource_name: str) -> list[URLPattern]:
    views = {"pdf": exports.PdfView, "csv": exports.CsvView, "fhir": exports.FhirView}
    return [
        path(f"{prefix}{extension}/", view.as_view(), name=f"{resource_name}_{extension}")
        for extension, view in views.items()
    ]


urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", show_api_docs, name="docs"),
    path("token/", TokenView.as_view(), name="token"),
    path("model/", model_card.ModelCardView.as_view(), name="model_card"),
    path("patients/", patients.PatientListView.as_view(), name="patient_list"),
    path("patients/search/", patients.PatientSearchView.as_view(), name="patient_search"),
    path(_PATIENT_PATH, patients.PatientDetailView.as_view(), name="patient_detail"),
    path(
        f"{_PATIENT_PATH}recordings/",
        recordings.PatientRecordingsView.as_view(),
        name="patient_recording_list",
    ),
    path(f"{_PATIENT_PATH}uploads/", uploads.UploadsView.as_view(), name="upload_create"),
    path(f"{_PATIENT_PATH}trends/", trends.TrendsView.as_view(), name="patient_trends"),
    *_build_export_patterns(_PATIENT_PATH, "patient"),
    path("uploads/<uuid:upload_id>/", uploads.UploadPartsView.as_view(), name="upload_detail"),
    path("recordings/", recordings.RecordingListView.as_view(), name="recording_list"),
    path(_RECORDING_PATH, recordings.RecordingDetailView.as_view(), name="recording_detail"),
    path(f"{_RECORDING_PATH}answer/", recordings.AnswerView.as_view(), name="recording_answer"),
    path(
        f"{_RECORDING_PATH}exclusion/",
        corrections.ExclusionView.as_view(),
        name="recording_exclusion",
    ),
    path(
        f"{_RECORDING_PATH}retraction/",
        corrections.RetractionView.as_view(),
        name="recording_retraction",
    ),
    path(
        f"{_RECORDING_PATH}reanalysis/",
        corrections.ReanalysisView.as_view(),
        name="recording_reanalysis",
    ),
    path(
        f"{_RECORDING_PATH}files/<slug:name>/",
        recordings.RecordingFileView.as_view(),
        name="recording_file",
    ),
    *_build_export_patterns(_RECORDING_PATH, "recording"),
    path("assessments/", assessments.AssessmentListView.as_view(), name="assessment_list"),
    path("export/csv/", exports.CsvView.as_view(), name="export_csv"),
    path("export/fhir/", exports.FhirView.as_view(), name="export_fhir"),
    path(_ASSESSMENT_PATH, assessments.AssessmentDetailView.as_view(), name="assessment_detail"),
    path(f"{_ASSESSMENT_PATH}review/", assessments.SignView.as_view(), name="assessment_review"),
    path(
        f"{_ASSESSMENT_PATH}release/", assessments.ReleaseView.as_view(), name="assessment_release"
    ),
    *_build_export_patterns(_ASSESSMENT_PATH, "assessment"),
    path("reviews/", assessments.ReviewListView.as_view(), name="review_list"),
]
