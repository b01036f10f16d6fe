"""Preview a patient list, then import it. The file is kept in the page, not on the server."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.errors import ConflictError
from accounts.http import get_post_data
from accounts.models import User
from accounts.patient_import.duplicates import mark_stored_conflicts
from accounts.patient_import.forms import ColumnsForm, ConfirmationForm, FileForm
from accounts.patient_import.preview import Preview, build_preview
from accounts.permissions import require_clinician
from accounts.services.patient_import import import_as_clinician

_TEMPLATE = "accounts/import_patients.html"
_MAX_DISPLAYED_ROWS = 200
_MAX_DISPLAYED_ERROR_ROWS = 1000


def import_patients(request: HttpRequest) -> HttpResponse:
    """Render the import step that the posted data has reached: file, columns or confirmation."""
    clinician = require_clinician(request)
    file_form = FileForm(get_post_data(request), request.FILES or None)
    context: dict[str, Any] = {"file_form": file_form}
    if not file_form.is_valid() or not file_form.table:
        return render(request, _TEMPLATE, context)
    columns_form = ColumnsForm(request.POST, file_form.table)
    context["columns_form"] = columns_form
    if not columns_form.is_valid():
        return render(request, _TEMPLATE, context)
    choices = columns_form.cleaned_data
    preview = build_preview(
        file_form.table,
        choices["mapping"],
        date_order=choices["date_order"],
        height_unit=choices["height_unit"],
    )
    # Rows that need a correction are listed before those that are merely stored already.
    error_rows = preview.invalid_rows
    parsed_rows = preview.valid_rows
    mark_stored_conflicts(preview.rows)
    confirmation_form = ConfirmationForm(request.POST, clinician)
    if confirmation_form.is_valid() and _import_previewed_rows(
        request, clinician, preview, confirmation_form
    ):
        return redirect("gait:patient_list")
    error_rows += [row for row in parsed_rows if row.errors]
    context |= {
        "confirmation_form": confirmation_form,
        "preview": preview,
        "displayed_error_rows": error_rows[:_MAX_DISPLAYED_ERROR_ROWS],
        "displayed_rows": preview.valid_rows[:_MAX_DISPLAYED_ROWS],
    }
    return render(request, _TEMPLATE, context)


def _import_previewed_rows(
    request: HttpRequest, clinician: User, preview: Preview, form: ConfirmationForm
) -> bool:
    """Import the valid rows if they are exactly the previewed ones. Return whether they were."""
    rows = preview.valid_rows
    if not rows or request.POST.get("preview_digest") != preview.compute_digest():
        messages.warning(
            request,
            _(
                "Nobody was added this time: the choices have changed since the preview, or some "
                "of these patients are here already. Check the new preview."
            ),
        )
        return False
    try:
        import_as_clinician(
            rows=rows,
            clinician=clinician,
            team=form.cleaned_data.get("care_team"),
            send_invitations=form.cleaned_data["send_invitations"],
        )
    except ConflictError as error:
        messages.warning(request, str(error))
        mark_stored_conflicts(rows)
        return False
    message = ngettext("%d patient was added.", "%d patients were added.", len(rows))
    messages.success(request, message % len(rows))
    return True
