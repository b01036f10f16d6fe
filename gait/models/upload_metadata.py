"""The values that are submitted with a video, and their stored format in `Upload.details`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Self

from gait.models.conditions import Conditions


@dataclass(frozen=True, kw_only=True)
class UploadMetadata:
    """The uploader's answers about one video. None or "" means that a question was not answered."""

    conditions: Conditions = field(default_factory=Conditions)
    fell: bool | None = None
    suddenly_worse: bool | None = None
    walked_on: date | None = None
    is_import: bool = False

    # Override the `Recording` fields of the same names. Refiling and seeded data set these;
    # no form or API request does.
    uploaded_at: datetime | None = None
    walked_at: datetime | None = None
    dated_by: str | None = None
    filmed_at: datetime | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON-compatible stored format, without the overrides that are None."""
        overrides = {
            "uploaded_at": _format_date(self.uploaded_at),
            "walked_at": _format_date(self.walked_at),
            "dated_by": self.dated_by,
            "filmed_at": _format_date(self.filmed_at),
        }
        return {
            **self.conditions.to_dict(),
            "fell": self.fell,
            "suddenly_worse": self.suddenly_worse,
            "walked_on": _format_date(self.walked_on),
            "is_import": self.is_import,
            **{key: value for key, value in overrides.items() if value is not None},
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Parse the stored format, or the validated data of a form or serializer.

        Every key is optional, other keys are ignored, and dates may be objects or ISO 8601 strings.
        """
        return cls(
            conditions=Conditions.from_dict(data),
            fell=data.get("fell"),
            suddenly_worse=data.get("suddenly_worse"),
            walked_on=_parse_date(date, data.get("walked_on")),
            is_import=bool(data.get("is_import")),
            uploaded_at=_parse_date(datetime, data.get("uploaded_at")),
            walked_at=_parse_date(datetime, data.get("walked_at")),
            dated_by=data.get("dated_by"),
            filmed_at=_parse_date(datetime, data.get("filmed_at")),
        )


def _format_date(value: date | None) -> str | None:
    return value.isoformat() if value else None


def _parse_date[T: date](date_type: type[T], value: T | str | None) -> T | None:
    return date_type.fromisoformat(value) if isinstance(value, str) else value
