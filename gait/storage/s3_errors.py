"""Translate boto's exceptions to the OSError subclasses that a local file would raise."""

from collections.abc import Iterator
from contextlib import contextmanager

import urllib3.exceptions
from botocore import exceptions
from botocore.parsers import ResponseParserError
from s3transfer import exceptions as transfer_exceptions  # type: ignore[import-untyped]

from gait.storage import StorageUnavailableError

HTTP_NOT_IMPLEMENTED = 501
_TRANSPORT_ERRORS = (
    exceptions.ConnectionError,
    exceptions.HTTPClientError,
    exceptions.IncompleteReadError,
    exceptions.FlexibleChecksumError,
    ResponseParserError,
    transfer_exceptions.RetriesExceededError,
    transfer_exceptions.S3DownloadFailedError,
    urllib3.exceptions.HTTPError,
    ConnectionError,
    TimeoutError,
)
# 412: the object was replaced between two requests for it.
_TRANSIENT_STATUSES = (408, 412, 429)
_TRANSIENT_CODES = (
    "InternalError",
    "OperationAborted",
    "RequestLimitExceeded",
    "RequestTimeout",
    "SlowDown",
    "Throttling",
    "ThrottlingException",
)


def get_http_status(error: exceptions.ClientError) -> int:
    return int(error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0))


@contextmanager
def translate_errors() -> Iterator[None]:
    """Raise StorageUnavailableError for a transient failure, and another OSError for the rest."""
    try:
        yield
    except _TRANSPORT_ERRORS as error:
        raise StorageUnavailableError(f"The S3 request failed: {type(error).__name__}") from error
    except exceptions.ClientError as error:
        status = get_http_status(error)
        code = error.response.get("Error", {}).get("Code", "")
        message = f"S3 {error.operation_name} returned {status} {code}"
        is_server_error = status >= 500 and status != HTTP_NOT_IMPLEMENTED
        if is_server_error or status in _TRANSIENT_STATUSES or code in _TRANSIENT_CODES:
            raise StorageUnavailableError(message) from error
        if status == 404 and code != "NoSuchBucket":
            raise FileNotFoundError(message) from error
        raise (PermissionError if status == 403 else OSError)(message) from error
