"""The PDF report of a patient's progress. It names only gait types that a clinician has signed."""

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from accounts.models import Patient, User
from gait.models.gait_type_names import get_gait_type_name
from gait.presenters.changes import get_measure_name
from gait.presenters.progress import HEADLINE_MEASURE_KEYS, Progress, TrendCard
from gait.reports.document import Report, format_date
from gait.trends.change import ALERT_MEASURE_KEYS

_MAX_LISTED_RECORDINGS = 24


def render_progress_pdf(patient: Patient, reader: User, series_slug: str | None = None) -> bytes:
    """Return the report of one series (default: the latest), as `reader` may see it."""
    goal_keys = patient.goals.exclude_deleted().values_list("measure", flat=True)
    measure_keys = {*HEADLINE_MEASURE_KEYS, *ALERT_MEASURE_KEYS, *goal_keys}
    progress = Progress(patient, reader, measure_keys, series_slug)
    report = Report(_("Gait progress"), patient, reader)
    if progress.cards:
        _write_changes(report, progress)
        _write_charts(report, progress)
    else:
        report.write_heading(_("Change since the baseline"))
        report.write_paragraph(_("No walk has been measured yet."))
    if progress.events:
        _write_events(report, progress)
    if progress.goals:
        _write_goals(report, progress)
    if progress.clinic_tests:
        _write_clinic_tests(report, progress)
    if progress.history.recordings:
        _write_recordings(report, progress, reader)
    return report.to_bytes()


def _write_changes(report: Report, progress: Progress) -> None:
    recordings = progress.cards[0].trend.recordings_since_baseline
    dates = {
        "first": format_date(recordings[0].walked_at),
        "last": format_date(recordings[-1].walked_at),
    }
    report.write_heading(_("Change from %(first)s to %(last)s") % dates)
    report.write_paragraph(progress.series_key)
    header = (_("Measure"), _("Baseline"), _("Latest"), _("Detectable"), _("Change"))
    report.write_table([header, *map(_format_change_row, progress.cards)], (56, 22, 20, 26, 50))
    report.write_caption(
        _(
            "A change is possible when it exceeds the detectable one, confirmed when a second walk "
            "repeats it, and important when it also exceeds the published threshold."
        )
    )


def _format_change_row(card: TrendCard) -> tuple[str, ...]:
    change_text = str(card.badge.text)
    if recent_badge := card.recent_change_badge:
        change_text += f"\n{_('Lately')}: {recent_badge.text}"
    return (
        f"{card.title} ({_(card.trend.quantity.unit)})",
        card.formatted_baseline,
        card.formatted_latest,
        card.formatted_mdc,
        change_text,
    )


def _write_charts(report: Report, progress: Progress) -> None:
    figures = [
        (
            f"{card.title}, {_(card.trend.quantity.unit)}",
            render_to_string("gait/time_chart.svg", {"chart": card.chart}),
        )
        for card in progress.cards
        if card.is_headline or card.is_notable
    ]
    report.write_figures(figures, column_count=2 if len(figures) <= 4 else 3, height_ratio=0.54)
    report.write_caption(
        _(
            "Bars are likely ranges, and the band is usual in healthy adults. The dotted line is "
            "the baseline, and the dashed one the goal. Crosses are walks made in another way. "
            "Numbers are events."
        )
    )


def _write_events(report: Report, progress: Progress) -> None:
    report.write_heading(_("Events"))
    rows = [
        (number, format_date(event.day), event.get_kind_display(), event.text)
        for number, event in enumerate(progress.events, start=1)
    ]
    report.write_table([("", _("Day"), _("Event"), _("Details")), *rows], (8, 28, 42, 96))


def _write_goals(report: Report, progress: Progress) -> None:
    report.write_heading(_("Goals"))
    rows = [
        (
            get_measure_name(goal.quantity),
            goal.formatted_target,
            format_date(goal.by) if goal.by else "",
            goal.words,
        )
        for goal in progress.goals
    ]
    report.write_table([(_("Measure"), _("Target"), _("By"), _("For")), *rows], (46, 30, 28, 70))


def _write_clinic_tests(report: Report, progress: Progress) -> None:
    report.write_heading(_("Timed tests"))
    rows = [
        (
            format_date(test.day),
            test.get_kind_display(),
            f"{test.seconds:g} s" + (f", {test.speed_mps:.2f} m/s" if test.speed_mps else ""),
            f"{test.get_aid_display()} · {test.get_pace_display()}",
        )
        for test in progress.clinic_tests
    ]
    report.write_table([(_("Day"), _("Test"), _("Result"), _("How")), *rows], (28, 56, 34, 56))


def _write_recordings(report: Report, progress: Progress, reader: User) -> None:
    recordings = progress.history.recordings
    if len(recordings) <= _MAX_LISTED_RECORDINGS:
        report.write_heading(_("Walks"))
    else:
        report.write_heading(_("The last %d walks") % _MAX_LISTED_RECORDINGS)
    rows = []
    for recording in recordings[-_MAX_LISTED_RECORDINGS:]:
        label = recording.signed_label if reader.is_clinician else recording.released_label
        speed = recording.measures.get("speed_mps")
        rows.append(
            (
                format_date(recording.walked_at),
                f"{speed.value:.2f} m/s" if speed else "",
                get_gait_type_name(label) if label else "",
                recording.series_key,
            )
        )
    header = (_("Day"), _("Speed"), _("Signed type"), _("How"))
    report.write_table([header, *rows], (26, 20, 26, 102))
