"""Serializers for a patient's details and for a patient search."""

from typing import Any

from rest_framework import serializers

from accounts.forms.patients import PatientForm
from accounts.models import Patient
from gait.serializers.base import BaseSerializer

_CLINICIAN_ONLY_FIELDS = ("diagnosis", "affected_side", "email", "care_team")
_FORM_FIELDS_BY_SOURCE = {"login_email": "email", "care_team_id": "care_team"}


class PatientSerializer(serializers.ModelSerializer[Patient]):
    """`diagnosis`, `affected_side`, `email` and `care_team` are for clinicians only."""

    email = serializers.EmailField(source="login_email", required=False, allow_blank=True)
    care_team = serializers.UUIDField(source="care_team_id", required=False)

    class Meta:
        model = Patient
        fields = (
            "id",
            "name",
            "birth_date",
            "sex",
            "height_cm",
            "record_number",
            "films_at_home",
            "is_synthetic",
            *_CLINICIAN_ONLY_FIELDS,
        )

    def to_representation(self, instance: Patient) -> dict[str, Any]:
        data = super().to_representation(instance)
        if self.context["request"].user.is_clinician:
            return data
        return {key: data[key] for key in data if key not in _CLINICIAN_ONLY_FIELDS}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """Return the `details` for `create_patient`, or the submitted ones for `update_patient`.

        They are validated by `PatientForm`, so that the API and the page apply the same rules.
        """
        user = self.context["request"].user
        changes = {_FORM_FIELDS_BY_SOURCE.get(key, key): value for key, value in attrs.items()}
        if "care_team" in changes and not user.care_teams.filter(pk=changes["care_team"]).exists():
            raise serializers.ValidationError({"care_team": ["Choose one of your own teams."]})
        current_values = PatientForm(instance=self.instance, clinician=user).initial
        form = PatientForm({**current_values, **changes}, instance=self.instance, clinician=user)
        if not form.is_valid():
            raise serializers.ValidationError(dict(form.errors))
        if self.instance:
            return {name: value for name, value in form.cleaned_data.items() if name in changes}
        return form.cleaned_data


class SearchSerializer(BaseSerializer):
    q = serializers.CharField(
        default="", max_length=200, help_text="Parts of the name, record number or birth date."
    )
    record_number = serializers.CharField(
        default="", max_length=64, help_text="A complete record number."
    )
