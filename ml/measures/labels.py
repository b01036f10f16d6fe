"""The display name, unit, precision and order of each measure."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product

from ml.core.translation import _
from ml.measures.interval import Measure
from ml.measures.norms import ReferenceRange
from ml.pose.skeleton import Side

# By key suffix: the unit's label and its number of decimal places.
_UNITS = {
    "mps": (_("m/s"), 2),
    "pct_height_per_s": (_("% of height/s"), 0),
    "spm": (_("steps/min"), 0),
    "m": (_("m"), 2),
    "pct_height": (_("% of height"), 0),
    "s": (_("s"), 2),
    "pct": ("%", 0),
    "deg": (_("deg"), 0),
}
_RELATIVE_SUFFIXES = {"mps": "pct_height_per_s", "m": "pct_height"}
_DECIMALS_BY_STEM = {"pause_time": 1, "turn_time": 1, "stride_time_variability": 1}
_WHOLE_WALK_GROUP = _("The whole walk")
_SYMMETRY_GROUP = _("Symmetry, left less right")
# Within a group, names are keyed by the metric measure key without its side.
_NAMES_BY_GROUP = {
    _WHOLE_WALK_GROUP: {
        "speed_mps": _("Speed"),
        "cadence_spm": _("Cadence"),
        "stride_length_m": _("Stride length"),
        "stride_time_s": _("Stride time"),
        "double_support_pct": _("Double support"),
        "trunk_lean_deg": _("Trunk lean"),
        "stride_time_variability_pct": _("Stride time variability"),
        "pause_time_s": _("Time paused"),
        "turn_time_s": _("Time to turn"),
    },
    _("Steps"): {
        "step_length_m": _("Step length"),
        "step_time_s": _("Step time"),
        "stance_pct": _("Stance"),
        "swing_pct": _("Swing"),
        "foot_angle_deg": _("Contact angle"),
        "foot_lift_m": _("Foot lift"),
    },
    _SYMMETRY_GROUP: {
        "step_length_asymmetry_pct": _("Step length asymmetry"),
        "step_time_asymmetry_pct": _("Step time asymmetry"),
        "swing_time_asymmetry_pct": _("Swing time asymmetry"),
    },
    _("Arms"): {
        "arm_swing_deg": _("Arm swing"),
        "elbow_flexion_deg": _("Elbow flexion"),
    },
    _("Hip"): {
        "hip_peak_deg": _("Peak hip flexion"),
        "hip_extension_deg": _("Peak hip extension"),
        "hip_range_deg": _("Hip range"),
    },
    _("Knee"): {
        "knee_peak_deg": _("Peak knee flexion"),
        "knee_least_deg": _("Least knee flexion"),
        "knee_range_deg": _("Knee range"),
    },
    _("Ankle"): {
        "ankle_peak_deg": _("Peak dorsiflexion"),
        "ankle_extension_deg": _("Peak plantarflexion"),
        "ankle_range_deg": _("Ankle range"),
    },
}


@dataclass(frozen=True)
class Quantity:
    """The display metadata of one measure key."""

    key: str
    stem: str
    """`key` without its side and its unit suffix."""
    group: str
    name: str
    side: Side | None
    unit: str
    decimals: int

    @property
    def label(self) -> str:
        return f"{self.name}, {self.side}" if self.side else self.name

    def format_number(self, number: float, sign: str = "") -> str:
        """Format `number` to this quantity's precision. `sign` is a format specifier's, as "+"."""
        return f"{number:{sign}z.{self.decimals}f}"

    def format_with_unit(self, number: float, sign: str = "") -> str:
        return f"{self.format_number(number, sign)} {self.unit}"


@dataclass(frozen=True)
class Reading(Quantity):
    """A quantity with its measure and reference range. The properties are formatted for display."""

    measure: Measure
    reference_range: ReferenceRange | None

    @property
    def value(self) -> str:
        return self.format_number(self.measure.value)

    @property
    def interval(self) -> str:
        return self._format_bounds(self.measure)

    @property
    def reference_interval(self) -> str:
        return self._format_bounds(self.reference_range) if self.reference_range else ""

    def _format_bounds(self, bounds: Measure | ReferenceRange) -> str:
        return f"{self.format_number(bounds.low)} to {self.format_number(bounds.high)}"


def _generate_quantities() -> Iterator[Quantity]:
    """Yield every measure in display order, for each side, in metric and height-relative units."""
    for group, names in _NAMES_BY_GROUP.items():
        sides = [None] if group in (_WHOLE_WALK_GROUP, _SYMMETRY_GROUP) else list(Side)
        for (base_key, name), side in product(names.items(), sides):
            stem, metric_suffix = base_key.rsplit("_", 1)
            for suffix in filter(None, (metric_suffix, _RELATIVE_SUFFIXES.get(metric_suffix))):
                key = "_".join(filter(None, (stem, side, suffix)))
                unit, unit_decimals = _UNITS[suffix]
                decimals = _DECIMALS_BY_STEM.get(stem, unit_decimals)
                yield Quantity(key, stem, group, name, side, unit, decimals)


_QUANTITIES = {quantity.key: quantity for quantity in _generate_quantities()}
_DISPLAY_INDICES = {key: index for index, key in enumerate(_QUANTITIES)}
METRIC_QUANTITIES = tuple(
    quantity for key, quantity in _QUANTITIES.items() if "_pct_height" not in key
)


def get_quantity(key: str) -> Quantity:
    return _QUANTITIES[key]


def get_quantities(keys: Iterable[str]) -> list[Quantity]:
    """Return the quantities for `keys` in display order, ignoring unknown keys."""
    known_keys = sorted(_DISPLAY_INDICES.keys() & keys, key=_DISPLAY_INDICES.__getitem__)
    return [_QUANTITIES[key] for key in known_keys]


def build_readings(
    measures: Mapping[str, Measure], reference_ranges: Mapping[str, ReferenceRange]
) -> list[Reading]:
    """Return a reading for each of `measures`, in display order."""
    return [
        Reading(
            key=quantity.key,
            stem=quantity.stem,
            group=quantity.group,
            name=quantity.name,
            side=quantity.side,
            unit=quantity.unit,
            decimals=quantity.decimals,
            measure=measures[quantity.key],
            reference_range=reference_ranges.get(quantity.key),
        )
        for quantity in get_quantities(measures)
    ]
