"""Run advanced mode's inspections. Only analysis workers import this module."""

import logging
from base64 import b64encode
from io import BytesIO
from typing import Any
from uuid import UUID, uuid5

import numpy as np
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from gait.models import Inspection, TrainedModel
from gait.services.advisory_locks import acquire_advisory_lock
from gait.tasks.model_loading import load_registry_classifier, load_registry_network
from ml.core.errors import InputRejectedError
from ml.energy_images.files import convert_to_uint8, encode_png, read_energy_image
from ml.explainability.inspection import NetworkInspection, inspect_classifier, inspect_network

logger = logging.getLogger(__name__)


def run_inspection(inspection_id: UUID) -> None:
    """Compute and store the result of the inspection, if it is still waiting. Idempotent."""
    waiting_rows = Inspection.objects.filter(pk=inspection_id, is_waiting=True)
    inspection = waiting_rows.select_related("model").defer("found", "feature_maps").first()
    if inspection is None:
        return
    # Lock per request, not per row: a newer request supersedes one that is still running.
    request_id = uuid5(inspection_id, inspection.asked_at.isoformat())
    with acquire_advisory_lock(request_id) as is_acquired:
        if is_acquired:
            _attempt_inspection(inspection, waiting_rows.filter(asked_at=inspection.asked_at))


def _attempt_inspection(inspection: Inspection, current_rows: QuerySet[Inspection]) -> None:
    """Write the result through `current_rows`, which is empty once the request is superseded."""
    # Store the error message in advance, so that an image that crashes the worker is not retried.
    if not current_rows.filter(problem="").update(problem=_("That did not work. Try it again.")):
        current_rows.update(is_waiting=False)
        return
    fields: dict[str, Any] = {}
    try:
        fields = _compute_result_fields(inspection) | {"problem": ""}
    except InputRejectedError as error:
        fields = {"problem": f"{_('This is no side-view GEI or SEI.')} {error.detail}"}
    except Exception:
        logger.exception("Inspection %s failed", inspection.pk)
    current_rows.update(is_waiting=False, **fields)


def _compute_result_fields(inspection: Inspection) -> dict[str, Any]:
    output = _run_model(inspection)
    # The requested label and layer may be empty, or belong to a previously selected model.
    top_label = max(output.classes, key=output.probabilities.__getitem__)
    label = inspection.label if inspection.label in output.classes else top_label
    layer_names = output.get_convolution_names()
    layer = inspection.layer if inspection.layer in layer_names else layer_names[0]
    explanation = output.explain_class(label)
    feature_maps = _serialize_feature_maps(output, layer)
    images = {
        "input": output.image,
        "saliency": explanation.render_overlay(explanation.saliency),
        "grad_cam": explanation.render_overlay(explanation.grad_cam),
    }
    result = {
        "form": output.form,
        "probabilities": output.probabilities,
        "untrained_classes": list(output.untrained_classes),
        "is_unfamiliar": output.is_out_of_distribution,
        "has_grad_cam": bool(explanation.grad_cam.any()),
        "layers": layer_names,
        "pictures": {name: b64encode(encode_png(image)).decode() for name, image in images.items()},
    }
    return {"label": label, "layer": layer, "found": result, "feature_maps": feature_maps}


def _serialize_feature_maps(output: NetworkInspection, layer: str) -> bytes:
    """Return an .npz of `layer`'s channels, each min-max scaled to uint8, and of their ranges."""
    feature_maps = output.compute_feature_maps(layer)
    minima = feature_maps.min(axis=(1, 2), keepdims=True)
    maxima = feature_maps.max(axis=(1, 2), keepdims=True)
    scaled_maps = convert_to_uint8((feature_maps - minima) / np.maximum(maxima - minima, 1e-9))
    buffer = BytesIO()
    np.savez_compressed(buffer, maps=scaled_maps, low=minima.ravel(), high=maxima.ravel())
    return buffer.getvalue()


def _run_model(inspection: Inspection) -> NetworkInspection:
    image = read_energy_image(BytesIO(inspection.picture))
    model = inspection.model
    if model and model.kind == TrainedModel.Kind.PICTURES:
        return inspect_network(load_registry_network(model), model.card, image)
    return inspect_classifier(load_registry_classifier(model), image)
