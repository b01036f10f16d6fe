"""Which inputs of an analysis can be corrected."""

from datetime import date

import pytest

from accounts.models import Patient
from gait.services.correction_rules import can_correct_height


@pytest.mark.parametrize(
    ("walked_on", "expected"), [(date(1988, 5, 31), True), (date(1988, 6, 1), False), (None, False)]
)
def test_can_correct_height_only_before_18th_birthday(walked_on, expected):
    assert can_correct_height(Patient(birth_date=date(1970, 6, 1)), walked_on) is expected
