"""S3 storage against a local HTTP server with injected faults. tests/faults has an S3 server."""

import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from django.core.files.base import ContentFile
from django.test import RequestFactory

from gait.storage import StorageUnavailableError
from gait.storage.s3 import S3BucketStorage

pytestmark = pytest.mark.slow

_LISTING = b"<ListBucketResult><Contents><Key>a/b</Key></Contents></ListBucketResult>"


class FaultyHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.methods.append(self.command)
        self.server.respond(self)

    do_HEAD = do_PUT = do_DELETE = do_GET  # noqa: N815 (http.server finds handlers by name)

    def send(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body), "ETag": '"1"'} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), FaultyHandler) as server:
        server.methods = []
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def bucket(server):
    bucket = S3BucketStorage(f"http://key:secret@127.0.0.1:{server.server_port}/walks")
    bucket.client_config.retries = {"total_max_attempts": 1}
    bucket.client_config.read_timeout = 0.5
    bucket.client_config.proxies = {}
    return bucket


def read_from_disk(bucket):
    with bucket.open_local_path("a/b") as path:
        return path.read_bytes()


READS = {
    "open": lambda bucket: bucket.open("a/b").read(),
    "open_local_path": read_from_disk,
    "build_response": lambda bucket: bucket.build_response(
        "a/b", RequestFactory().get("/"), {}
    ).getvalue(),
}
OPERATIONS = READS | {
    "save": lambda bucket: bucket.save("a/b", ContentFile(b"x")),
    "exists": lambda bucket: bucket.exists("a/b"),
    "size": lambda bucket: bucket.size("a/b"),
    "get_modified_time": lambda bucket: bucket.get_modified_time("a/b"),
    "listdir": lambda bucket: bucket.listdir("a"),
    "list_names": lambda bucket: list(bucket.list_names()),
    "delete": lambda bucket: bucket.delete("a/b"),
    "delete_directory": lambda bucket: bucket.delete_directory("a"),
}
FAULTS = {
    "server_error": lambda handler: handler.send(500),
    "slow_down": lambda handler: handler.send(503, b"<Error><Code>SlowDown</Code></Error>"),
    "too_many_requests": lambda handler: handler.send(429),
    "disconnect": lambda handler: None,
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("operation", OPERATIONS)
def test_operation_with_transient_fault_raises_unavailable(server, bucket, operation, fault):
    server.respond = FAULTS[fault]
    with pytest.raises(StorageUnavailableError):
        OPERATIONS[operation](bucket)


@pytest.mark.parametrize("operation", READS)
def test_read_with_truncated_body_raises_unavailable(server, bucket, operation):
    server.respond = lambda handler: handler.send(200, b"half", **{"Content-Length": 8})
    with pytest.raises(StorageUnavailableError):
        READS[operation](bucket)


def test_exists_with_timeout_raises_unavailable(server, bucket):
    server.respond = lambda handler: time.sleep(1)
    with pytest.raises(StorageUnavailableError, match="ReadTimeoutError"):
        bucket.exists("a/b")


def test_save_with_failing_upload_raises_unavailable(server, bucket):
    server.respond = lambda handler: handler.send(404 if handler.command == "HEAD" else 503)
    with pytest.raises(StorageUnavailableError, match="PutObject"):
        OPERATIONS["save"](bucket)


@pytest.mark.parametrize(("status", "expected"), [(403, PermissionError), (404, FileNotFoundError)])
@pytest.mark.parametrize("operation", ["open", "open_local_path"])
def test_read_with_permanent_fault_raises_os_error(server, bucket, operation, status, expected):
    server.respond = lambda handler: handler.send(status)
    with pytest.raises(expected):
        READS[operation](bucket)


def deny_version_listing(server, status, **object_headers):
    def respond(handler):
        if "versions" in handler.path:
            handler.send(status)
        else:
            handler.send(200, _LISTING if handler.command == "GET" else b"", **object_headers)

    server.respond = respond
    server.methods.clear()


@pytest.mark.parametrize("status", [403, 501])
def test_delete_without_version_api_deletes_unversioned_object(server, bucket, status):
    deny_version_listing(server, status)
    bucket.delete("a/b")
    assert server.methods.count("DELETE") == 1


def test_delete_without_version_api_refuses_versioned_object(server, bucket):
    deny_version_listing(server, 403, **{"x-amz-version-id": "1"})
    with pytest.raises(PermissionError, match="s3:DeleteObjectVersion"):
        bucket.delete_directory("a")
    assert "DELETE" not in server.methods
