"""The import page's three steps: the file, its columns, and the confirmation."""

import base64
import hashlib
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from accounts.forms.patients import configure_care_team_field
from accounts.models import User
from accounts.patient_import.columns import propose_mapping, validate_mapping
from accounts.patient_import.options import DateOrder, Field, HeightUnit
from accounts.patient_import.table import Column, Table, read_table

# The file returns in a hidden field, whose base64 must fit DATA_UPLOAD_MAX_MEMORY_SIZE.
MAX_FILE_BYTES = 1_800_000
_SAMPLE_COUNT = 3


class FileForm(forms.Form):
    file = forms.FileField(
        label=_("Excel or CSV file"),
        required=False,
        widget=forms.FileInput({"accept": ".xlsx,.csv,.tsv,.txt"}),
    )
    encoding = forms.ChoiceField(
        label=_("Alphabet"),
        required=False,
        help_text=_("For a CSV file that is not saved as Unicode."),
        choices=[
            ("", _("Western European")),
            ("cp1250", _("Central European")),
            ("cp1257", _("Baltic")),
            ("cp1251", _("Cyrillic")),
            ("cp1253", _("Greek")),
            ("cp1254", _("Turkish")),
            ("cp1255", _("Hebrew")),
            ("cp1256", _("Arabic")),
            ("gb18030", _("Chinese, simplified")),
            ("cp950", _("Chinese, traditional")),
            ("cp932", _("Japanese")),
            ("cp949", _("Korean")),
            ("mac_roman", _("Western European, from an older Mac")),
            ("cp850", _("Western European, from MS-DOS")),
        ],
    )
    sheet = forms.CharField(label=_("Sheet"), required=False, strip=False, widget=forms.Select)
    file_content = forms.CharField(required=False, widget=forms.HiddenInput)
    file_name = forms.CharField(required=False, widget=forms.HiddenInput)

    table: Table | None = None
    encoded_content = ""
    retained_name = ""

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        content = self._get_content()
        # Retained before reading, so that another encoding can be tried without a new upload.
        self.encoded_content = base64.b64encode(content).decode()
        self.retained_name = data["file"].name if data["file"] else data["file_name"]
        sheet_name = "" if data["file"] else data["sheet"]
        self.table = read_table(content, encoding=data["encoding"], sheet_name=sheet_name)
        self.fields["sheet"].widget.choices = [(name, name) for name in self.table.sheet_names]
        self.data = {**dict(self.data.items()), "sheet": self.table.sheet_name}
        return data

    def _get_content(self) -> bytes:
        if upload := self.cleaned_data["file"]:
            if upload.size > MAX_FILE_BYTES:
                raise forms.ValidationError(_("This file is larger than 1.8 MB. Split it."))
            return bytes(upload.read())
        try:
            content = base64.b64decode(self.cleaned_data["file_content"])
        except ValueError:
            content = b""
        if not content:
            raise forms.ValidationError(_("Choose a file."))
        return content


class ColumnsForm(forms.Form):
    """Always bound: to the posted choices if they were made for `table`, else to the proposal."""

    date_order = forms.TypedChoiceField(
        label=_("Order of dates"),
        required=False,
        choices=[("", _("As the file shows")), *DateOrder.choices],
        coerce=DateOrder,
        empty_value=None,
    )
    height_unit = forms.TypedChoiceField(
        label=_("Unit of height"),
        required=False,
        choices=[("", _("As the file shows")), *HeightUnit.choices],
        coerce=HeightUnit,
        empty_value=None,
    )
    table_digest = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, data: QueryDict, table: Table) -> None:
        self.table = table
        digest = hashlib.sha256(repr(table.rows).encode()).hexdigest()
        proposal = {
            _get_field_name(column): field.value for field, column in propose_mapping(table).items()
        }
        is_same_table = data.get("table_digest") == digest
        super().__init__(data if is_same_table else {**proposal, "table_digest": digest})
        for column in table.columns:
            self.fields[_get_field_name(column)] = forms.ChoiceField(
                label=column.label, required=False, choices=[("", _("Not used")), *Field.choices]
            )

    def get_column_fields(self) -> list[tuple[forms.BoundField, list[str]]]:
        """Return each column's select, with its first distinct values."""
        return [
            (
                self[_get_field_name(column)],
                list(dict.fromkeys(filter(None, column.values)))[:_SAMPLE_COUNT],
            )
            for column in self.table.columns
        ]

    def clean(self) -> dict[str, Any]:
        mapping: dict[Field, Column] = {}
        for column in self.table.columns:
            if not (choice := self.cleaned_data.get(_get_field_name(column))):
                continue
            field = Field(choice)
            if field in mapping:
                raise forms.ValidationError(
                    _("“%(first)s” and “%(second)s” are both chosen for %(field)s. Keep one.")
                    % {"first": mapping[field].label, "second": column.label, "field": field.label}
                )
            mapping[field] = column
        validate_mapping(mapping)
        return {**self.cleaned_data, "mapping": mapping}


class ConfirmationForm(forms.Form):
    send_invitations = forms.BooleanField(
        label=_("Mail an invitation to those with an address"), required=False
    )

    def __init__(self, data: QueryDict, clinician: User) -> None:
        """Bind only when adding, which requires a team. A preview keeps `data` as `initial`."""
        super().__init__(data if "add" in data else None, initial=data.dict())
        configure_care_team_field(self, clinician)


def _get_field_name(column: Column) -> str:
    return f"column_{column.index}"
