"""The byte-range cases that both storages must pass."""

from django.test import RequestFactory

CONTENT = b"0123456789"
# Range header, status, Content-Range, body.
RANGE_CASES = [
    ("", 200, None, CONTENT),
    ("bytes=0-0", 206, "bytes 0-0/10", b"0"),
    ("bytes=4-4", 206, "bytes 4-4/10", b"4"),
    ("bytes=9-", 206, "bytes 9-9/10", b"9"),
    ("bytes=-1", 206, "bytes 9-9/10", b"9"),
    ("bytes=0-", 206, "bytes 0-9/10", CONTENT),
    ("bytes=7-99", 206, "bytes 7-9/10", b"789"),
    ("bytes=-99", 206, "bytes 0-9/10", CONTENT),
    ("bytes=10-", 416, "bytes */10", b""),
    ("bytes=-0", 416, "bytes */10", b""),
    ("bytes=5-2", 200, None, CONTENT),
    ("bytes=0-1,4-5", 200, None, CONTENT),
    ("bytes=-", 200, None, CONTENT),
    ("items=0-1", 200, None, CONTENT),
    ("bytes=0-" + "9" * 5000, 200, None, CONTENT),
]


def request_range(storage, name, header, **headers):
    """Return the response's status, Content-Range and body."""
    request = RequestFactory().get("/", headers={"Range": header, **headers})
    response = storage.build_response(name, request, {"Content-Type": "video/mp4"})
    body = response.getvalue()
    if response.streaming:
        response.file_to_stream.close()
        assert int(response["Content-Length"]) == len(body)
        assert response["Content-Type"] == "video/mp4"
    return response.status_code, response.get("Content-Range"), body
