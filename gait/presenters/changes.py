"""Descriptions of a change in a measure, for clinicians and for patients."""

from dataclasses import dataclass
from typing import NamedTuple

from django.utils.formats import date_format
from django.utils.timezone import localdate
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from gait.trends.change import Change, ChangeLevel
from gait.trends.history import Trend
from ml.measures.labels import Quantity

_DIRECTION_TEXTS = {
    "better": _("better"),
    "worse": _("worse"),
    "higher": _("higher"),
    "lower": _("lower"),
}
_LEVEL_TEXTS = {
    ChangeLevel.UNKNOWN: _("Too few walks to judge a change"),
    ChangeLevel.NONE: _("No clear change"),
    ChangeLevel.POSSIBLE: _("Possibly %(way)s"),
    ChangeLevel.CONFIRMED: _("Confirmed %(way)s"),
    ChangeLevel.IMPORTANT: _("Confirmed %(way)s, important"),
}


class PatientMeasureText(NamedTuple):
    """A measure in plain language, with the comparatives for an increase and a decrease."""

    name: StrOrPromise
    meaning: StrOrPromise
    increase: StrOrPromise
    decrease: StrOrPromise


PATIENT_MEASURE_TEXTS = {
    "speed_mps": PatientMeasureText(
        _("Walking speed"), _("Metres walked each second."), _("faster"), _("slower")
    ),
    "stride_length_m": PatientMeasureText(
        _("Stride length"), _("The length of two steps."), _("longer"), _("shorter")
    ),
    "speed_pct_height_per_s": PatientMeasureText(
        _("Walking speed"),
        _("How far you walk each second, compared with your height."),
        _("faster"),
        _("slower"),
    ),
    "stride_length_pct_height": PatientMeasureText(
        _("Stride length"),
        _("The length of two steps, compared with your height."),
        _("longer"),
        _("shorter"),
    ),
    "cadence_spm": PatientMeasureText(
        _("Step rate"), _("Steps taken each minute."), _("quicker"), _("slower")
    ),
}


@dataclass(frozen=True)
class Badge:
    text: StrOrPromise
    color: str = ""
    """A CSS class, or "" for the default color."""


def build_change_badge(change: Change | None) -> Badge:
    """Return the badge for `change`, or the baseline's badge if there is none to report yet."""
    if change is None:
        return Badge(_("Baseline"))
    text = str(_LEVEL_TEXTS[change.level]) % {"way": _DIRECTION_TEXTS[change.direction]}
    if change.level == ChangeLevel.POSSIBLE:
        return Badge(text, "amber")
    if change.mdc_multiple:
        return Badge(text, {"better": "green", "worse": "red"}.get(change.direction, "amber"))
    return Badge(text)


def get_distinct_recent_change(trend: Trend) -> Change | None:
    """Return the recent change if it is confirmed, and the overall change does not show it."""
    overall = trend.result.overall
    recent = trend.result.recent
    if not (overall and recent and recent.mdc_multiple):
        return None
    return None if overall.mdc_multiple and overall.direction == recent.direction else recent


def get_measure_name(quantity: Quantity) -> str:
    """Return the translated name of `quantity`, with its side if it has one."""
    side_names = {"left": gettext("left"), "right": gettext("right")}
    return ", ".join(filter(None, (gettext(quantity.name), side_names.get(quantity.side or ""))))


def describe_change(quantity: Quantity, change: Change) -> str:
    """Return text such as "Speed from 1.20 to 0.80 m/s"."""
    return gettext("%(measure)s from %(old)s to %(new)s") % {
        "measure": get_measure_name(quantity),
        "old": quantity.format_number(change.reference),
        "new": quantity.format_with_unit(change.reference + change.difference),
    }


def describe_trend_for_patient(trend: Trend) -> str:
    """Return the trend in plain language, with a caveat if another series precedes its baseline."""
    description = _describe_series_for_patient(trend)
    if all(other.walked_at >= trend.baseline_at for other in trend.other_series_recordings):
        return description
    # Otherwise "no change" would reassure a patient who changed aid or shoes because of a decline.
    caveat = gettext(
        "This counts only from %s. Earlier walks were made in another way, such as with other "
        "shoes or another aid. If you are walking less well than you were, tell the clinic."
    )
    return f"{description} {caveat % date_format(localdate(trend.baseline_at), 'j F Y')}"


def _describe_series_for_patient(trend: Trend) -> str:
    text = PATIENT_MEASURE_TEXTS[trend.quantity.key]
    recent_change = get_distinct_recent_change(trend)
    change = recent_change or trend.result.overall
    if not change:
        return gettext(
            "This is your starting point. Later walks made in the same way are compared with it."
        )
    if recent_change:
        sentence = gettext("Your last two walks were %(way)s than those before.")
    elif change.mdc_multiple:
        sentence = gettext("Clearly %(way)s than at your starting point.")
    elif change.is_detected:
        sentence = gettext("Perhaps %(way)s than at your starting point. Another walk will tell.")
    else:
        sentence = gettext(
            "No clear change from your starting point. Small ups and downs are usual."
        )
    return sentence % {"way": text.increase if change.difference > 0 else text.decrease}
