"""Timestamps for dates that have no time."""

from datetime import date, datetime, time

from django.utils import timezone


def get_local_noon(day: date) -> datetime:
    """Return noon on `day` in the current time zone, which is that date in nearly every zone."""
    return datetime.combine(day, time(12), timezone.get_current_timezone())
