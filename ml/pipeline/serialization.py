"""Serialize an `Analysis` as JSON values and PNG files, for the command line and the portal."""

from collections.abc import Mapping
from typing import Any

from ml.energy_images.files import encode_png
from ml.pipeline.result import Analysis

_DECIMAL_PLACES = 3


def serialize_analysis(analysis: Analysis) -> dict[str, Any]:
    """Return the JSON-compatible part of `analysis`. The keys are a stored and public format."""
    attention = analysis.explanation.attention if analysis.explanation else {}
    return {
        "events": [_round_numbers(event.to_dict()) for event in analysis.events],
        "episodes": [_round_numbers(episode.to_dict()) for episode in analysis.episodes],
        "measures": {
            key: _round_numbers(measure.to_dict()) for key, measure in analysis.measures.items()
        },
        "usual_ranges": {
            key: _round_numbers(reference_range.to_dict())
            for key, reference_range in analysis.reference_ranges.items()
        },
        "curves": {key: curve.round(1).tolist() for key, curve in analysis.curves.items()},
        "curve_bands": analysis.reference_bands,
        "findings": [finding.to_dict() for finding in analysis.findings],
        "remarks": [warning.to_dict() for warning in analysis.quality_warnings],
        "gait_type": analysis.gait_type.to_dict(),
        "explanation": {
            "signs": [sign.to_dict() for sign in analysis.signs],
            "attention": _round_numbers(attention),
        },
        "versions": analysis.versions,
    }


def encode_analysis_images(analysis: Analysis) -> dict[str, bytes]:
    """Return the energy images and attribution maps that `analysis` has, as PNG bytes by name."""
    images = {"gei": analysis.gei, "sei": analysis.sei}
    if explanation := analysis.explanation:
        images["saliency"] = explanation.render_overlay(explanation.saliency)
        images["grad_cam"] = explanation.render_overlay(explanation.grad_cam)
    return {name: encode_png(image) for name, image in images.items() if image is not None}


def _round_numbers(values: Mapping[str, Any]) -> dict[str, str | float]:
    """Round the numbers in `values`, and convert enum members and NumPy scalars to built-ins."""
    return {
        key: str(value) if isinstance(value, str) else round(float(value), _DECIMAL_PLACES)
        for key, value in values.items()
    }
