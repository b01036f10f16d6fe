"""Build a file's response, with the single byte ranges of RFC 9110 section 14."""

import re
from collections.abc import Callable, Mapping
from typing import IO

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from whitenoise.middleware import WhiteNoiseFileResponse

_BLOCK_BYTES = 2**18
_SINGLE_RANGE = re.compile(r"bytes=([0-9]{0,30})-([0-9]{0,30})", re.IGNORECASE)


def parse_byte_range(header: str, size: int) -> range | None:
    """Return the offsets that `header` selects: empty if unsatisfiable, None if it is ignored.

    WhiteNoise's parser rejects every one-byte range, and S3 servers differ on invalid ones.
    """
    match = _SINGLE_RANGE.fullmatch(header.strip())
    if not match or not any(match.groups()):
        return None
    first, last = match.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    if last and int(last) < int(first):
        return None
    return range(int(first), min(int(last) + 1, size) if last else size)


def build_file_response(
    request: HttpRequest,
    headers: Mapping[str, str],
    *,
    size: int,
    etag: str,
    open_range: Callable[[range], IO[bytes]],
) -> HttpResponseBase:
    """Stream all or part of a file of `size` bytes. `open_range` returns the selected bytes."""
    offsets = None
    if request.headers.get("If-Range", etag) == etag:
        offsets = parse_byte_range(request.headers.get("Range", ""), size)
    if offsets is not None and not offsets:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    selected = offsets or range(size)
    body = open_range(selected) if selected and request.method != "HEAD" else ()
    # Unlike FileResponse, this class does not derive headers from the file object.
    response = WhiteNoiseFileResponse(body, headers=headers)
    response.block_size = _BLOCK_BYTES
    response["Content-Length"] = len(selected)
    response["ETag"] = etag
    if offsets:
        response.status_code = 206
        response["Content-Range"] = f"bytes {offsets[0]}-{offsets[-1]}/{size}"
    file_response: HttpResponseBase = response
    return file_response
