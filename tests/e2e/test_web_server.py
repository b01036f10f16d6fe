"""The real web server. tests/faults/test_timeouts.py waits for its timeouts."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.support.slow_clients import FILE_SIZE, SlowClients, read_response
from tests.support.waiting import wait_until

CLIENT_COUNT = 200


@pytest.fixture(scope="module")
def seeded_clients(shared_server):
    return SlowClients(shared_server)


@pytest.fixture
def clients(seeded_clients):
    with seeded_clients:
        yield seeded_clients


@pytest.mark.parametrize(
    "kind", ["headers", "form", "upload", "download", "range_download", "export"]
)
def test_web_server_answers_beside_stalled_clients(clients, kind):
    initial_rss_bytes = clients.get_rss_bytes()
    for _ in range(CLIENT_COUNT):
        getattr(clients, f"start_{kind}")()
    response = read_response(clients.send_request("GET", "/api/patients/", clients.authorization))
    assert response.status == 200
    wait_until(lambda: clients.count_connections() >= CLIENT_COUNT, timeout_s=10)
    assert clients.get_rss_bytes() - initial_rss_bytes < 200_000_000
    if kind == "export":
        archive = ZipFile(BytesIO(read_response(clients.start_export(clinician_index=1)).read()))
        assert archive.testzip() is None
        assert max(entry.file_size for entry in archive.infolist()) == FILE_SIZE
    clients.close()
    wait_until(lambda: clients.count_connections() == 0, timeout_s=30)


def test_web_server_sends_whole_files_and_ranges(clients):
    url = clients.server.url + clients.file_path
    content = bytes(range(250)) * (FILE_SIZE // 250)
    assert clients.api.request("GET", url).content == content
    response = clients.api.request("GET", url, headers={"Range": "bytes=7-300006"})
    assert (response.status_code, response.content) == (206, content[7:300007])
    assert clients.api.request("HEAD", url).headers["Content-Length"] == str(FILE_SIZE)


@pytest.mark.parametrize(
    ("content_length", "has_token", "expected_status"),
    [(2 * 10**9, True, 413), (10**7, False, 401)],
)
def test_web_server_refuses_before_reading_body(
    clients, content_length, has_token, expected_status
):
    headers = {"Content-Length": content_length} | (clients.authorization if has_token else {})
    response = read_response(clients.send_request("POST", clients.upload_path, headers))
    assert response.status == expected_status
    assert b"detail" in response.read()


def test_web_server_refusal_reaches_client_that_sends_whole_body(clients):
    client = clients.send_request(
        "POST", clients.upload_path, {"Content-Length": 10**7}, bytes(10**7)
    )
    assert read_response(client).status == 401


def test_web_server_stores_spooled_upload_intact(clients):
    content = bytes(range(251)) * 20_000
    recording_id = clients.api.upload(content)
    stored = clients.api.request("GET", f"recordings/{recording_id}/files/original/")
    assert stored.content == content


def test_web_server_refuses_long_url(clients):
    assert read_response(clients.send_request("GET", "/?" + "a" * 5000, {})).status == 414
