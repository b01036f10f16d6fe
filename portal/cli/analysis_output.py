"""Format one input's analysis, or its rejection, for `gait-portal analyze`."""

import json

from ml.core.errors import InputRejectedError
from ml.core.gait_type import AbstentionReason, EvidenceLevel
from ml.measures.labels import build_readings
from ml.pipeline.result import Analysis
from ml.pipeline.serialization import serialize_analysis
from ml.subjects.clarification import ClarificationRequiredError
from portal.cli.tables import format_table

_ABSTENTION_MESSAGES: dict[str, str] = {
    AbstentionReason.LOW_CONFIDENCE: "No type is likelier than the rest together.",
    AbstentionReason.CYCLES_DISAGREE: "The gait cycles disagree.",
    AbstentionReason.OUT_OF_DISTRIBUTION: "This is unlike anything that the model was trained on.",
    AbstentionReason.CHILD: "The model is not used for children.",
}
_EVIDENCE_MESSAGES: dict[str, str] = {
    EvidenceLevel.REAL: "Tested on real people.",
    EvidenceLevel.ACTED: "Tested only on people acting it.",
    EvidenceLevel.SIMULATED: "Simulated evidence only: a pattern for a clinician to check.",
}
_TOP_LABEL_COUNT = 3


def format_as_json(path: str, result: Analysis | InputRejectedError) -> str:
    """Return `result` as one line of JSON."""
    output: dict[str, object]
    if isinstance(result, Analysis):
        output = {
            "file": path,
            "status": "ok",
            "reason": None,
            **serialize_analysis(result),
            "condition": result.gait_type.get_associated_condition(),
        }
    else:
        output = {
            "file": path,
            "status": "refused",
            "reason": {"code": result.reason, "message": result.message},
            "events": [],
            "measures": {},
            "findings": [],
            "gait_type": None,
        }
        if isinstance(result, ClarificationRequiredError):
            output["question"] = result.to_dict()
    return json.dumps(output)


def format_as_text(path: str, result: Analysis | InputRejectedError) -> str:
    """Return `result` as an indented report under `path`, ending in a newline."""
    lines = _format_analysis(result) if isinstance(result, Analysis) else _format_rejection(result)
    return "\n".join([path, *(f"  {line}" for line in lines), ""])


def _format_analysis(analysis: Analysis) -> list[str]:
    return [
        *_format_gait_type(analysis),
        *(f"Finding: {finding.message}" for finding in analysis.findings),
        *_format_measures(analysis),
        *(
            f"{episode.kind.title()}: {episode.start_s:.1f} to {episode.end_s:.1f} s"
            for episode in analysis.episodes
        ),
        *(f"Note: {warning.message}" for warning in analysis.quality_warnings),
    ]


def _format_gait_type(analysis: Analysis) -> list[str]:
    gait_type = analysis.gait_type
    is_out_of_distribution = gait_type.abstention_reason == AbstentionReason.OUT_OF_DISTRIBUTION
    ranking = [] if is_out_of_distribution else gait_type.ranked_probabilities[:_TOP_LABEL_COUNT]
    heading = "Gait type: " + ", ".join(filter(None, (gait_type.label, gait_type.side)))
    if ranking:
        heading += f" ({_format_fractions(ranking)})"

    details = []
    if message := _ABSTENTION_MESSAGES.get(gait_type.abstention_reason or ""):
        details.append(message)
    if message := _EVIDENCE_MESSAGES.get(gait_type.evidence or ""):
        details.append(message)
    if condition := gait_type.get_associated_condition():
        details.append(f"Associated with {condition}. This is not a diagnosis.")
    if ranking:
        details += _format_signs(analysis)
    if analysis.explanation:
        regions = sorted(analysis.explanation.attention.items(), key=lambda item: -item[1])
        details.append(f"Attention: {_format_fractions(regions)}")
    return [heading, *(f"  {line}" for line in details)]


def _format_signs(analysis: Analysis) -> list[str]:
    """List the measures that support the top label, then those that contradict it."""
    readings = build_readings(analysis.measures, {})
    labels_by_key = {reading.key: reading.label.lower() for reading in readings}
    lines = []
    for heading, agrees in (("For", True), ("Against", False)):
        signs = [sign for sign in analysis.signs if sign.agrees == agrees]
        if signs:
            labels = "; ".join(labels_by_key[sign.measure_key] for sign in signs)
            lines.append(f"{heading} {analysis.gait_type.top_label}: {labels}")
    return lines


def _format_fractions(fractions: list[tuple[str, float]]) -> str:
    return ", ".join(f"{name} {fraction:.0%}" for name, fraction in fractions)


def _format_measures(analysis: Analysis) -> list[str]:
    readings = build_readings(analysis.measures, analysis.reference_ranges)
    rows = [
        (
            reading.label,
            f"{reading.value} {reading.unit}",
            reading.interval,
            reading.reference_interval,
        )
        for reading in readings
    ]
    if not rows:
        return []
    header = ("Measure", "Value", "Likely range", "Usual" if analysis.reference_ranges else "")
    return format_table([header, *rows]).splitlines()


def _format_rejection(error: InputRejectedError) -> list[str]:
    """State the reason and, for a clarification, the option that supplies the missing value."""
    lines = [f"Refused ({error.reason}). {error.message}"]
    if not isinstance(error, ClarificationRequiredError):
        return lines
    if not error.candidates:
        lines.append(
            "Answer with --slowed-by N: 1 for real time, 4 for quarter speed, 0.5 for double."
        )
    for candidate in error.candidates:
        left_px, _, width_px, _ = candidate.bounding_box_px
        lines.append(
            f"--walker {candidate.number}: "
            f"seen from {candidate.first_seen_s:.1f} to {candidate.last_seen_s:.1f} s; "
            f"at {candidate.thumbnail_time_s:.1f} s, {left_px + width_px // 2} px from the left"
        )
    return lines
