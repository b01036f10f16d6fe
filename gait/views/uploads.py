"""Pages that add recordings: the recording guide, a new upload and a batch import."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from accounts.http import get_post_data
from accounts.models import Consent
from accounts.permissions import require_user
from accounts.services.consent import can_give_consent
from gait.forms.uploads import ImportConditionsForm, RecordingUploadForm
from gait.models import UploadMetadata
from gait.models.validators import TOO_LARGE_MESSAGE
from gait.services.recordings import submit_recording
from gait.services.upload_eligibility import UploadEligibility, get_upload_eligibility
from gait.services.upload_limits import check_upload_rate
from gait.views.lookups import get_editable_patient_or_404, get_writable_patient_or_404
from ml.core.limits import MAX_VIDEO_BYTES

_SIZE_LIMIT_CONTEXT = {"max_bytes": MAX_VIDEO_BYTES, "too_large_message": TOO_LARGE_MESSAGE}


@require_safe
def show_recording_guide(request: HttpRequest) -> HttpResponse:
    return render(request, "gait/recording_guide.html")


def create_recording(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    """Render the upload form, and accept its POST from a browser without JavaScript.

    With JavaScript, `recording-form.js` sends the video through the resumable upload API instead.
    """
    user = require_user(request)
    patient = get_writable_patient_or_404(request, patient_id)
    eligibility = get_upload_eligibility(user, patient)
    if eligibility is UploadEligibility.CONSENT_UNRECORDED:
        return redirect(f"{reverse('gait:consent_update', args=[patient.pk])}?filming")
    if eligibility is not UploadEligibility.ELIGIBLE:
        context = {
            "patient": patient,
            "is_consent_withdrawn": eligibility is UploadEligibility.CONSENT_WITHDRAWN,
            "can_consent": can_give_consent(user, patient, Consent.Purpose.CARE),
        }
        return render(request, "gait/upload_forbidden.html", context, status=403)
    form = RecordingUploadForm(get_post_data(request), request.FILES or None, patient)
    if not form.is_valid():
        context = {"patient": patient, "form": form, **_SIZE_LIMIT_CONTEXT}
        return render(request, "gait/recording_form.html", context)
    check_upload_rate(user)
    metadata = UploadMetadata.from_dict(form.cleaned_data)
    recording, is_new = submit_recording(
        patient=patient, video=form.video, user=user, metadata=metadata
    )
    return redirect(recording.get_absolute_url() + ("" if is_new else "?again"))


@require_safe
def import_recordings(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    """Render the page from which `import.js` uploads older videos."""
    patient = get_editable_patient_or_404(request, patient_id)
    context = {"patient": patient, "form": ImportConditionsForm(patient), **_SIZE_LIMIT_CONTEXT}
    return render(request, "gait/recording_import.html", context)
