"""Optimistic concurrency: a form posts back the values it displayed, and a service checks them."""

from collections.abc import Mapping

from django.db.models import Model

from accounts.errors import StaleFormError

type Snapshot = dict[str, str]


def to_snapshot(values: Mapping[str, object]) -> Snapshot:
    """Return `values` as the strings that a form would post."""
    return {
        name: "" if value is None else str(value.pk if isinstance(value, Model) else value)
        for name, value in values.items()
    }


def check_snapshot(expected: Snapshot | None, current: Mapping[str, object]) -> None:
    """Raise `StaleFormError` unless `current` equals `expected`. Call it under the row's lock."""
    if expected is not None and expected != to_snapshot(current):
        raise StaleFormError(to_snapshot(current))


def get_changes[Value](
    submitted: Mapping[str, Value], current: Mapping[str, object]
) -> dict[str, Value]:
    """Return the items of `submitted` that differ from `current`."""
    new, old = to_snapshot(submitted), to_snapshot(current)
    return {name: value for name, value in submitted.items() if new[name] != old.get(name)}
