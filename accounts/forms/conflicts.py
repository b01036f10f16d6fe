"""Show a service's `ConflictError` on the form that caused it, keeping the entered values."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import parse_qsl, urlencode

from django import forms
from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext as _

from accounts.errors import AccessEndedError, ConflictError, StaleFormError
from accounts.services.snapshots import Snapshot, to_snapshot


class SnapshotForm(forms.BaseForm):
    """A form that posts back the stored values it displayed. `form_fields.html` renders them."""

    snapshot: Snapshot = {}  # noqa: RUF012 (replaced, never mutated)

    def set_snapshot(self, current: Mapping[str, object]) -> None:
        """Use the posted snapshot if there is one, and otherwise the `current` values."""
        posted_items = parse_qsl(self.data.get("snapshot", ""), keep_blank_values=True)
        self.snapshot = dict(posted_items) or to_snapshot(current)

    @property
    def encoded_snapshot(self) -> str:
        return urlencode(self.snapshot)

    def rebase(self, current: Snapshot) -> None:
        """Replace the snapshot with `current`, and add an error to each field that has changed.

        A field that the user did not edit takes its current value. An edited one keeps theirs.
        """
        submitted = to_snapshot(self.cleaned_data)
        data: Any = self.data.copy() if isinstance(self.data, QueryDict) else dict(self.data)
        for name in submitted.keys() & current.keys():
            if current[name] in (self.snapshot.get(name), submitted[name]):
                continue
            if submitted[name] == self.snapshot.get(name):
                data[name] = current[name]
                self.add_error(name, _("This was changed meanwhile, and now shows the new value."))
            elif current[name]:
                message = _("This was changed meanwhile to “%s”. Your own entry is shown.")
                self.add_error(name, message % self._get_display_value(name, current[name]))
        self.data = data
        self.snapshot = current

    def _get_display_value(self, name: str, value: str) -> str:
        choices = getattr(self.fields[name], "choices", ())
        return next((str(label) for key, label in choices if str(key) == value), value)


@contextmanager
def catch_conflict(form: forms.BaseForm) -> Iterator[None]:
    """Add a conflict to `form`'s errors. Ended access propagates: the page may not be shown."""
    try:
        yield
    except AccessEndedError:
        raise
    except ConflictError as error:
        message = str(error)
        if isinstance(error, StaleFormError) and isinstance(form, SnapshotForm):
            form.rebase(error.current)
            message = f"{message} {_('Check it, then send it again.')}"
        form.add_error(None, forms.ValidationError(message, code="conflict"))


@contextmanager
def warn_on_conflict(request: HttpRequest) -> Iterator[None]:
    """Show a conflict as a message on the next page, for a button that has no form fields."""
    try:
        yield
    except AccessEndedError:
        raise
    except ConflictError as error:
        messages.warning(request, str(error))


def get_form_status(form: forms.BaseForm) -> int:
    """Return the HTTP status for rendering `form`: 409 after a conflict, and else 200."""
    return 409 if form.is_bound and form.has_error(NON_FIELD_ERRORS, "conflict") else 200
