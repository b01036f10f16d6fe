"""Forms of advanced mode, which explains a model's prediction for one energy image."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from gait.models import Inspection, TrainedModel

_MAX_IMAGE_BYTES = 10 * 10**6


class _ModelSelectionForm(forms.Form):
    model = forms.ModelChoiceField(
        TrainedModel.objects.exclude(weights="").only("name"),
        empty_label=_("Starter model"),
        label=_("Model"),
        required=False,
    )


class InspectionUploadForm(_ModelSelectionForm):
    field_order = ("picture", "model")

    picture = forms.FileField(
        label=_("GEI or SEI"),
        help_text=_("A side view, as PNG, JPEG, BMP, TIFF or WebP, of up to 10 MB."),
        widget=forms.FileInput({"accept": "image/*"}),
    )

    def clean_picture(self) -> bytes:
        file: UploadedFile[bytes] = self.cleaned_data["picture"]
        if (file.size or 0) > _MAX_IMAGE_BYTES:
            raise forms.ValidationError(_("This file is larger than 10 MB."))
        return file.read()


class InspectionOptionsForm(_ModelSelectionForm):
    """Selects the model, the target class and the layer whose feature maps are shown."""

    label = forms.CharField(label=_("Explain the class"), required=False, max_length=255)
    layer = forms.CharField(label=_("Convolutional layer"), required=False, max_length=255)

    def __init__(
        self, data: Any, inspection: Inspection, class_names: Mapping[str, object]
    ) -> None:
        initial = {
            "label": inspection.label,
            "layer": inspection.layer,
            "model": inspection.model_id,
        }
        super().__init__(data, initial=initial)
        layer_choices = [(name, name) for name in inspection.found.get("layers", ())]
        self.fields["label"].widget = forms.Select(choices=list(class_names.items()))
        self.fields["layer"].widget = forms.Select(choices=layer_choices)
