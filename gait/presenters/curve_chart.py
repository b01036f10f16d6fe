"""Coordinates for the SVG chart of one joint's angle over the gait cycle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from gait.models import Assessment
from ml.measures.norms import ReferenceBands
from ml.pose.skeleton import Side

# The plot area, in the user units of curve_chart.svg.
_PLOT_LEFT = 40
_PLOT_RIGHT = 320
_PLOT_TOP = 10
_PLOT_BOTTOM = 160
_TICK_INTERVAL_DEG = 20
# Each y-axis spans at least this range, so that the charts of two recordings are comparable.
_MIN_AXIS_RANGES_DEG = {"hip": (-30, 40), "knee": (-10, 80), "ankle": (-30, 30)}
_JOINT_NAMES = {"hip": _("Hip"), "knee": _("Knee"), "ankle": _("Ankle")}


@dataclass(frozen=True)
class CurveChart:
    title: StrOrPromise
    lines: dict[Side, str]
    """The `points` attribute of each side's polyline."""
    reference_band: str
    """The `points` attribute of the band's polygon, or "" without a band."""
    degree_ticks: dict[int, int]
    percent_ticks: dict[int, int]


def build_curve_charts(assessment: Assessment) -> list[CurveChart]:
    """Return a chart for each joint that has a curve on at least one side."""
    charts = (
        _build_chart(joint, assessment.curves, assessment.curve_bands) for joint in _JOINT_NAMES
    )
    return [chart for chart in charts if chart]


def _build_chart(
    joint: str, curves: Mapping[str, Sequence[float]], bands: ReferenceBands
) -> CurveChart | None:
    curves_by_side = {side: curve for side in Side if (curve := curves.get(f"{joint}_{side}_deg"))}
    if not curves_by_side:
        return None
    angles_deg = [angle_deg for curve in curves_by_side.values() for angle_deg in curve]
    min_deg = min(*_MIN_AXIS_RANGES_DEG[joint], *angles_deg)
    max_deg = max(*_MIN_AXIS_RANGES_DEG[joint], *angles_deg)

    def to_x(cycle_fraction: float) -> float:
        return _PLOT_LEFT + cycle_fraction * (_PLOT_RIGHT - _PLOT_LEFT)

    def to_y(angle_deg: float) -> float:
        fraction = (angle_deg - min_deg) / (max_deg - min_deg)
        return _PLOT_BOTTOM - fraction * (_PLOT_BOTTOM - _PLOT_TOP)

    def format_points(curve: Sequence[float]) -> list[str]:
        # The curve is periodic, so its first sample is repeated at 100% of the cycle.
        return [
            f"{to_x(index / len(curve)):.1f},{to_y(angle_deg):.1f}"
            for index, angle_deg in enumerate([*curve, curve[0]])
        ]

    band = bands.get(f"{joint}_deg")
    band_points = format_points(band["low"]) + format_points(band["high"])[::-1] if band else []
    ticks_deg = range(-180, 180, _TICK_INTERVAL_DEG)
    return CurveChart(
        title=_JOINT_NAMES[joint],
        lines={side: " ".join(format_points(curve)) for side, curve in curves_by_side.items()},
        reference_band=" ".join(band_points),
        degree_ticks={tick: round(to_y(tick)) for tick in ticks_deg if min_deg <= tick <= max_deg},
        percent_ticks={tick: round(to_x(tick / 100)) for tick in range(0, 101, 25)},
    )
