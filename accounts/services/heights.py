"""Store height measurements, and look up a patient's height on a given day."""

from datetime import date, timedelta
from typing import NamedTuple

from django.utils import timezone

from accounts.models import Patient

ADULT_AGE_YEARS = 18
# A child grows about 3 cm in this time, which is 2 to 3% of every distance measured.
_MEASUREMENT_VALIDITY = timedelta(days=183)
# A larger difference within the window is not growth: the newer entry corrects the older.
_CORRECTION_WINDOW = timedelta(days=30)
_MAX_GROWTH_IN_WINDOW_CM = 3


class _Measurement(NamedTuple):
    measured_on: date
    height_cm: float


class HeightHistory:
    """A patient's height over time.

    An adult has `Patient.height_cm` on every day. A child's height is interpolated linearly between
    measurements, or else taken from one within `_MEASUREMENT_VALIDITY`.
    """

    def __init__(self, patient: Patient) -> None:
        self._patient = patient
        rows = patient.heights.values_list("measured_on", "height_cm")
        self._measurements = [_Measurement(*row) for row in rows]
        if not self._measurements and patient.height_cm:
            self._measurements = [_Measurement(timezone.localdate(), patient.height_cm)]

    def get_height_cm(self, day: date | None) -> float | None:
        """Return the height on `day`, or None if it is unknown. `day` is None if undated."""
        if self._patient.get_age_on(day or timezone.localdate()) >= ADULT_AGE_YEARS:
            return self._patient.height_cm
        if day is None:
            return None
        earlier = [item for item in self._measurements if item.measured_on <= day][-1:]
        later = [item for item in self._measurements if item.measured_on > day][:1]
        if earlier and later:
            return _interpolate_height_cm(earlier[0], later[0], day)
        for measurement in earlier + later:
            if abs(measurement.measured_on - day) <= _MEASUREMENT_VALIDITY:
                return measurement.height_cm
        return None


def record_height(patient: Patient, height_cm: float, day: date) -> None:
    """Store a measurement of the locked `patient`, replacing any that it contradicts."""
    window = (day - _CORRECTION_WINDOW, day + _CORRECTION_WINDOW)
    plausible_range_cm = (
        height_cm - _MAX_GROWTH_IN_WINDOW_CM,
        height_cm + _MAX_GROWTH_IN_WINDOW_CM,
    )
    measurements_in_window = patient.heights.filter(measured_on__range=window)
    measurements_in_window.exclude(height_cm__range=plausible_range_cm).delete()
    patient.heights.update_or_create(measured_on=day, defaults={"height_cm": height_cm})


def _interpolate_height_cm(start: _Measurement, end: _Measurement, day: date) -> float:
    fraction = (day - start.measured_on) / (end.measured_on - start.measured_on)
    return round(start.height_cm + (end.height_cm - start.height_cm) * fraction, 1)
