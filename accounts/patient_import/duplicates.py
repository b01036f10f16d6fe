"""Find record numbers and email addresses that are repeated in a list or already stored."""

from collections.abc import Callable, Sequence

from django.utils.translation import gettext as _

from accounts.errors import EMAIL_IN_USE_MESSAGE
from accounts.models import Patient, User
from accounts.patient_import.rows import PatientRow, RowError


def mark_repeated_values(rows: Sequence[PatientRow]) -> None:
    """Add an error to each row that repeats an earlier row's record number or email address."""
    _mark_repeats(
        rows,
        lambda row: _get_record_key(row.record_number),
        _("Row %d has the same record number."),
    )
    _mark_repeats(
        rows,
        lambda row: row.email,
        _("Row %d has the same email address. Each login needs its own."),
    )


def _get_record_key(record_number: str) -> str:
    """Ignore case and spaces: "999 000 0001" and "9990000001" are one number."""
    return record_number.lower().replace(" ", "")


def _mark_repeats(
    rows: Sequence[PatientRow], get_key: Callable[[PatientRow], str], message: str
) -> None:
    first_row_numbers: dict[str, int] = {}
    for row in filter(get_key, rows):
        first_row_number = first_row_numbers.setdefault(get_key(row), row.number)
        if first_row_number != row.number:
            row.errors.append(RowError(message % first_row_number))


def find_stored_conflicts(rows: Sequence[PatientRow]) -> list[tuple[PatientRow, RowError]]:
    stored_numbers = Patient.objects.order_by().values_list("record_number", flat=True)
    record_numbers = set(map(_get_record_key, stored_numbers))
    users = User.objects.filter(email__in=[row.email for row in rows if row.email])
    emails = set(users.values_list("email", flat=True))
    number_error = RowError(_("A patient with this record number is already here."))
    email_error = RowError(str(EMAIL_IN_USE_MESSAGE))
    conflicts = []
    for row in rows:
        if _get_record_key(row.record_number) in record_numbers:
            conflicts.append((row, number_error))
        elif row.email in emails:
            conflicts.append((row, email_error))
    return conflicts


def mark_stored_conflicts(rows: Sequence[PatientRow]) -> None:
    for row, error in find_stored_conflicts(rows):
        row.errors.append(error)
