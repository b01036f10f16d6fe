"""Reject JSON that serializers or PostgreSQL cannot handle, before a view sees it."""

import math
import re
from collections.abc import Mapping
from typing import IO, Any

from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

MAX_DEPTH = 16
_MAX_INTEGER_BITS = 64
_INVALID_CHARACTER = re.compile(r"[\x00\ud800-\udfff]")
_TOO_DEEP = f"JSON is nested more than {MAX_DEPTH} levels deep."


class StrictJSONParser(JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        try:
            body = super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise ParseError(_TOO_DEEP) from None
        if not isinstance(body, dict):
            raise ParseError("The JSON body must be an object.")
        _validate_value(body, depth=1)
        return body


def _validate_value(value: object, depth: int) -> None:
    match value:
        case dict() | list() if depth > MAX_DEPTH:
            raise ParseError(_TOO_DEEP)
        case dict():
            _validate_value([*value, *value.values()], depth)
        case list():
            for item in value:
                _validate_value(item, depth + 1)
        case str() if _INVALID_CHARACTER.search(value):
            raise ParseError("JSON strings must not contain NUL or unpaired surrogates.")
        case float() if not math.isfinite(value):
            raise ParseError("JSON numbers must be finite.")
        case int() if value.bit_length() > _MAX_INTEGER_BITS:
            raise ParseError(f"JSON integers must fit in {_MAX_INTEGER_BITS} bits.")
