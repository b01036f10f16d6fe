"""Logging configuration: one JSON line per event, without patient data."""

import json
import logging
import traceback
from datetime import UTC, datetime

LOGGING_DICT_CONFIG = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "portal.logs.JsonLinesFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},
        # fpdf warns about each glyph that its font lacks, and those can spell a name.
        "fpdf": {"level": "ERROR"},
        "gunicorn.error": {"level": "WARNING", "handlers": [], "propagate": True},
        # URLs can hold secret tokens. The audit trail serves as the access log.
        "uvicorn.access": {"level": "CRITICAL", "handlers": [], "propagate": False},
        "gunicorn.access": {"level": "CRITICAL", "handlers": [], "propagate": False},
    },
}
_MAX_CHAINED_EXCEPTIONS = 5
_MAX_STACK_FRAMES = 12


class JsonLinesFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": _get_redacted_message(record),
        }
        if record.exc_info and (error := record.exc_info[1]):
            entry["errors"] = _summarize_exception_chain(error)
        return json.dumps(entry)


def _get_redacted_message(record: logging.LogRecord) -> str:
    if request := getattr(record, "request", None):
        # Log the URL pattern, because the path can hold a secret token.
        route = getattr(getattr(request, "resolver_match", None), "route", "")
        return f"{getattr(record, 'status_code', '')} {getattr(request, 'method', '')} /{route}"
    if record.name == "django-q":
        # A failed task's exception message follows the dash.
        return record.getMessage().partition(" - ")[0]
    if record.name.startswith("gunicorn") and record.exc_info:
        return str(record.msg)
    return record.getMessage()


def _summarize_exception_chain(error: BaseException | None) -> list[dict[str, object]]:
    """Return each exception's type, code and stack. Its message can quote a row or user input."""
    chain: list[dict[str, object]] = []
    while error and len(chain) < _MAX_CHAINED_EXCEPTIONS:
        frames = traceback.extract_tb(error.__traceback__)[-_MAX_STACK_FRAMES:]
        chain.append(
            {
                "type": type(error).__qualname__,
                "code": getattr(error, "errno", None) or getattr(error, "pgcode", None),
                "at": [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames],
            }
        )
        error = error.__cause__ or error.__context__
    return chain
