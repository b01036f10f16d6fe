"""Admin forms that apply only the edits made since the page was loaded."""

import json
from functools import cached_property
from typing import Any, ClassVar
from uuid import UUID

from django import forms
from django.db.models import Model, Q
from django.utils.translation import gettext_lazy as _

from accounts.models import CareTeam, Role, User, UserManager

_CONFLICT_MESSAGE = _(
    "Someone else changed this to “%s” after you opened the page. Save again to replace it."
)


class ThreeWayMergeForm[Row: Model](forms.ModelForm[Row]):
    """Merge the submitted values with those stored now, using the loaded values as the base.

    The hidden `snapshot` field carries the loaded values, and `changes` receives the user's edits.
    Edits to different fields merge without an error. `SnapshotForm`, in contrast, has its service
    reject the whole submission if any displayed value has changed.
    """

    snapshot = forms.JSONField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.stored_values = self.get_stored_values()
        self.loaded_values = dict(self.stored_values)
        self.changes: dict[str, Any] = {}
        self.initial["snapshot"] = self.stored_values

    def get_stored_values(self) -> dict[str, Any]:
        """Return each editable field's stored value, in a form that JSON preserves."""
        return {name: self.initial.get(name) for name in self.fields if name != "snapshot"}

    def clean_snapshot(self) -> None:
        snapshot = self.cleaned_data["snapshot"]
        for name, value in snapshot.items() if isinstance(snapshot, dict) else ():
            if name in self.stored_values and type(value) is type(self.stored_values[name]):
                self.loaded_values[name] = value

    def clean(self) -> dict[str, Any]:
        for name, stored_value in self.stored_values.items():
            if name in self.cleaned_data and not isinstance(stored_value, list):
                self._merge_field(name, stored_value)
        return super().clean() or {}

    @cached_property
    def changed_data(self) -> list[str]:
        return list(self.changes)

    def _merge_field(self, name: str, stored_value: Any) -> None:
        submitted_value = self.cleaned_data[name]
        if submitted_value in (self.loaded_values[name], stored_value):
            self.cleaned_data[name] = stored_value
        elif stored_value == self.loaded_values[name]:
            self.changes[name] = submitted_value
        else:
            self.add_error(name, _CONFLICT_MESSAGE % stored_value)
            self.loaded_values[name] = stored_value
            data = self.data.copy()  # type: ignore[attr-defined]
            data["snapshot"] = json.dumps(self.loaded_values)
            self.data = data


class StaffForm(ThreeWayMergeForm[User]):
    role = forms.ChoiceField(
        label=_("Role"),
        choices=[(role.value, role.label) for role in (Role.CLINICIAN, Role.ADMIN)],
        help_text=_("A clinician who becomes an admin leaves their care teams."),
    )

    class Meta:
        model = User
        fields = ("email", "name", "role")

    def clean_email(self) -> str:
        return UserManager.normalize_email(self.cleaned_data["email"])


class ClinicianChoiceField(forms.ModelMultipleChoiceField[User]):
    widget = forms.CheckboxSelectMultiple
    pending_ids: frozenset[UUID] = frozenset()

    def label_from_instance(self, user: User) -> str:
        label = f"{user.name} ({user.email})" if user.name else user.email
        if user.pk in self.pending_ids:
            return _("%s: awaiting approval") % label
        return label if user.is_active else _("%s: deactivated") % label


class CareTeamForm(ThreeWayMergeForm[CareTeam]):
    clinicians = ClinicianChoiceField(
        User.objects.none(),
        label=_("Clinicians"),
        required=False,
        help_text=_("A new member has no access until one of the team's clinicians approves them."),
    )

    class Meta:
        model = CareTeam
        fields: ClassVar = ["name", "clinicians"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.added_ids: set[UUID] = set()
        self.removed_ids: set[UUID] = set()
        selected_ids = self.stored_values["clinicians"]
        self.initial["clinicians"] = selected_ids
        field = self.fields["clinicians"]
        assert isinstance(field, ClinicianChoiceField)
        field.pending_ids = frozenset(self._get_pending_ids())
        clinicians = User.objects.filter(role=Role.CLINICIAN).order_by("email")
        field.queryset = clinicians.filter(Q(is_active=True) | Q(pk__in=selected_ids))

    def get_stored_values(self) -> dict[str, Any]:
        member_ids = User.objects.filter(care_teams=self.instance.pk).values_list("pk", flat=True)
        selected_ids = sorted(map(str, [*member_ids, *self._get_pending_ids()]))
        return {"name": self.instance.name, "clinicians": selected_ids}

    def clean(self) -> dict[str, Any]:
        cleaned_data = super().clean()
        other_teams = CareTeam.objects.exclude(pk=self.instance.pk)
        if "name" in self.changes and other_teams.filter(name__iexact=self.changes["name"]):
            self.add_error("name", _("Another care team has this name."))
        if "clinicians" in cleaned_data:
            submitted_ids = {str(user.pk) for user in cleaned_data["clinicians"]}
            loaded_ids = set(map(str, self.loaded_values["clinicians"]))
            stored_ids = set(self.stored_values["clinicians"])
            self.added_ids = set(map(UUID, submitted_ids - loaded_ids - stored_ids))
            self.removed_ids = set(map(UUID, (loaded_ids - submitted_ids) & stored_ids))
            if self.added_ids or self.removed_ids:
                self.changes["clinicians"] = submitted_ids
        return cleaned_data

    def _get_pending_ids(self) -> list[UUID]:
        candidates = User.objects.filter(membership_requests__team=self.instance.pk)
        return list(candidates.values_list("pk", flat=True))
