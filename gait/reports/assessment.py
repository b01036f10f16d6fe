"""The PDF report of one assessment."""

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from accounts.models import User
from gait.models import Assessment, Review
from gait.permissions import get_visible_condition, get_visible_files, get_visible_review
from gait.presenters.curve_chart import build_curve_charts
from gait.presenters.gait_types import describe_gait_type
from gait.presenters.measure_tables import MeasureRow, build_measure_sections
from gait.reports.document import Report, format_date


def render_assessment_pdf(assessment: Assessment, reader: User) -> bytes:
    """Return the report with only the content that `reader` may see."""
    report = Report(_("Gait assessment"), assessment.recording.patient, reader)
    _write_summary(report, assessment)
    if reader.is_clinician or get_visible_review(reader, assessment):
        _write_interpretation(report, assessment, reader)
    _write_joint_angles(report, assessment)
    _write_measures(report, assessment)
    _write_images(report, assessment, reader)
    _write_analysis_details(report, assessment)
    return report.to_bytes()


def _write_summary(report: Report, assessment: Assessment) -> None:
    recording = assessment.recording
    date_text = _("an unknown day") if assessment.is_undated else format_date(assessment.walked_at)
    report.write_heading(_("Walk of %s") % date_text)
    report.write_paragraph(assessment.recording_conditions)
    if recording.fell:
        report.write_paragraph(_("A fall was reported with this walk."), bold=True)
    if recording.suddenly_worse:
        report.write_paragraph(_("The walking was reported to be suddenly worse."), bold=True)
    if recording.excluded_because:
        report.write_paragraph(_("The clinic has left this walk out of the trends."), bold=True)
    if assessment.pk != recording.assessment_id:
        report.write_paragraph(_("There is a newer version of this assessment."), bold=True)


def _write_interpretation(report: Report, assessment: Assessment, reader: User) -> None:
    review = get_visible_review(reader, assessment)
    prediction = describe_gait_type(assessment.predicted_gait_type)
    report.write_heading(_("Gait type"))
    title = review.title if review else _("%s (not yet reviewed)") % prediction.title
    report.write_paragraph(title, bold=True)
    if condition := get_visible_condition(reader, assessment):
        report.write_paragraph(_("Associated with %s. This is not a diagnosis.") % _(condition))
    if review:
        _write_review(report, review, is_amendment=assessment.is_amendment)
    if reader.is_clinician:
        evidence = ""
        if prediction.evidence:
            evidence = _("Evidence for it: %s.") % str(prediction.evidence).lower()
        report.write_caption(_("The model's answer: %s.") % prediction.title + f" {evidence}")
    if assessment.findings:
        report.write_heading(_("Findings"))
        messages = [finding["message"] for finding in assessment.findings]
        report.write_paragraph(". ".join(messages) + ".")


def _write_review(report: Report, review: Review, *, is_amendment: bool) -> None:
    if review.comment:
        report.ln(2)
        report.write_paragraph(review.comment)
    signature = _("Signed by %(name)s on %(day)s.") % {
        "name": review.signed_name,
        "day": format_date(review.signed_at),
    }
    if is_amendment:
        signature += " " + _("This amends an earlier review.")
    report.write_caption(signature)


def _write_joint_angles(report: Report, assessment: Assessment) -> None:
    charts = build_curve_charts(assessment)
    if not charts:
        return
    report.write_heading(_("Joint angles"), min_space_mm=50)
    figures = [
        (str(chart.title), render_to_string("gait/curve_chart.svg", {"chart": chart}))
        for chart in charts
    ]
    report.write_figures(figures, column_count=3, height_ratio=0.6)
    report.write_caption(
        _("Dashed is left, solid is right, and the band is usual in healthy adults.")
    )


def _write_measures(report: Report, assessment: Assessment) -> None:
    report.write_heading(_("Measures"), min_space_mm=50)
    report.write_caption(
        _("In brackets is the likely range. “Usual” is where 95 in 100 healthy adults lie.")
    )
    for section in build_measure_sections(assessment):
        report.ensure_space(5 * len(section.rows) + 8)
        report.ln(2)
        value_headers = (_("Left"), _("Right")) if section.has_sides else (_("Measured"),)
        header = (_(section.title), *value_headers, _("Usual"))
        column_widths = (56, 43, 43, 32) if section.has_sides else (56, 86, 32)
        report.write_table([header, *map(_format_measure_row, section.rows)], column_widths)


def _format_measure_row(row: MeasureRow) -> tuple[str, ...]:
    first = row.first_reading
    values = [
        f"{reading.value}  ({reading.interval})" if reading else _("Not seen")
        for reading in row.cells
    ]
    return (f"{_(first.name)} ({_(first.unit)})", *values, first.reference_interval)


def _write_images(report: Report, assessment: Assessment, reader: User) -> None:
    files = get_visible_files(reader, assessment.recording, assessment)
    captions = {
        "gei": _("Mean silhouette"),
        "sei": _("Mean skeleton"),
        "saliency": _("Saliency"),
        "grad_cam": "Grad-CAM",
    }
    figures: list[tuple[str, str | bytes]] = []
    for name, caption in captions.items():
        if name in files:
            with files[name].open("rb") as file:
                figures.append((caption, file.read()))
    if figures:
        report.write_heading(_("What the model saw, and where it looked"), min_space_mm=60)
        report.write_figures(figures, column_count=4, height_ratio=1)


def _write_analysis_details(report: Report, assessment: Assessment) -> None:
    report.write_heading(_("About this recording"))
    for warning in assessment.remarks:
        report.write_paragraph(warning["message"])
    values = {"version": assessment.version, "height": assessment.subject["height_cm"]}
    if values["height"]:
        report.write_paragraph(
            _("Version %(version)d, scaled to a height of %(height)g cm.") % values
        )
    else:
        report.write_paragraph(_("Version %(version)d.") % values)
    report.write_caption(
        "; ".join(f"{component} {version}" for component, version in assessment.versions.items())
    )
