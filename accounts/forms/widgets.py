"""Form widgets."""

from django import forms


class NativeDateInput(forms.DateInput):
    """The browser's own date picker, which requires ISO 8601 values in every locale."""

    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")
