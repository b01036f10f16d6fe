"""The whole of `GAIT_HOME`, the database included, on a disk that fills up."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress

import pytest

from tests.support.api_client import ApiClient
from tests.support.server import PortalServer
from tests.support.slow_clients import SlowClients, read_response
from tests.support.waiting import wait_until


@pytest.fixture
def small_disk(tmp_path):
    home_directory = tmp_path / "home"
    home_directory.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=400m,mode=755", "none", home_directory]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs permission to mount a small disk")
    yield home_directory
    subprocess.run(["umount", "--lazy", home_directory], check=True)


@contextmanager
def fill_disk(disk):
    filler = disk / "filler"
    with filler.open("wb") as file:
        # The portal writes meanwhile, so the free space can shrink between the two calls.
        while free_bytes := shutil.disk_usage(disk).free:
            with suppress(OSError):
                os.posix_fallocate(file.fileno(), filler.stat().st_size, free_bytes)
    yield
    filler.unlink()


def test_full_disk_rejects_new_uploads_and_keeps_accepted_ones(small_disk, synthetic_video):
    first_video = synthetic_video.read_bytes()
    second_video = first_video + b"x"
    with PortalServer(small_disk) as server:
        api = ApiClient(server)
        recording_id = api.upload(first_video)
        api.wait_for_status(recording_id, "analysing")
        with fill_disk(small_disk):
            for content in (second_video, b"short"):
                response = api.request("POST", api.recordings_path, files={"video": content})
                assert response.status_code in (500, 507)
            assert api.request("GET", f"{server.url}/healthz").status_code == 503
            wait_until(lambda: "gait.tasks.analysis" in server.read_log())
        api.wait_for_status(recording_id, "done", "failed", "refused")
        if api.get_recording(recording_id)["status"] == "failed":
            assert api.request("POST", f"recordings/{recording_id}/reanalysis/").ok
        api.assert_assessed_once(recording_id, first_video)
        api.assert_assessed_once(api.upload(second_video), second_video)
        assert api.request("GET", "recordings/").json()["count"] == 2


def test_web_server_keeps_disk_reserve_during_concurrent_uploads(small_disk):
    with PortalServer(small_disk, "--only", "web") as server, SlowClients(server) as clients:

        def start_upload(size):
            headers = clients.authorization | {"Content-Length": size}
            return clients.send_request("POST", clients.upload_path, headers)

        assert read_response(start_upload(300_000_000)).status == 507
        usable_size = shutil.disk_usage(small_disk).free - 200_000_000
        size = int(0.7 * usable_size)
        first_client = start_upload(size)
        second_client = start_upload(size)
        first_client.sendall(bytes(size - 1))
        second_client.sendall(bytes(size - 1))
        assert read_response(second_client).status == 507
        assert clients.api.request("GET", f"{server.url}/healthz").status_code == 200
