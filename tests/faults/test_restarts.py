"""Kill the demo's worker or `serve` itself, and start it again."""

import time

from tests.support.demo import DemoApi
from tests.support.server import PortalServer, is_alive
from tests.support.waiting import wait_until


def kill_busy_worker(server, api):
    """Kill the worker during an analysis, stop the seeder, and wait for the queue to empty."""
    wait_until(lambda: api.count_recordings("analysing"))
    server.find_analysis_process().kill()
    wait_until(lambda: api.count_recordings("done") >= 3)
    (seeder,) = server.find_processes("portal.demo")
    seeder.kill()
    wait_until(lambda: api.count_recordings("done") == api.count_recordings())


def kill_idle_worker(server, api):
    """Kill the worker while it holds its queue's lock, and wait for it to take a new upload."""
    time.sleep(1)
    server.find_analysis_process().kill()
    patient_id = api.list_recordings()[0]["patient"]
    upload_url = f"{api.url}/patients/{patient_id}/recordings/"
    recording_url = api.session.post(upload_url, files={"video": b"not a video"}).json()["url"]
    wait_until(lambda: api.session.get(recording_url).json()["status"] == "refused", timeout_s=180)


def test_demo_survives_killed_worker_and_restart(tmp_path):
    home_directory = tmp_path / "home"
    with PortalServer(home_directory, "--demo") as first_server:
        api = DemoApi(first_server)
        kill_busy_worker(first_server, api)
        kill_idle_worker(first_server, api)
        old_recordings = api.list_recordings()
        processes = [first_server.get_database_process(), *first_server.list_descendants()]
    assert first_server.process.returncode == 0
    wait_until(lambda: not any(map(is_alive, processes)), timeout_s=10)

    with PortalServer(home_directory, "--demo") as second_server:
        assert second_server.demo_passwords != first_server.demo_passwords
        api = DemoApi(second_server)
        wait_until(lambda: api.count_recordings() > len(old_recordings))
        assessments = {row["id"]: row["assessment"] for row in api.list_recordings()}
        assessed_recordings = [row for row in old_recordings if row["assessment"]]
        assert len(assessed_recordings) >= 3
        for recording in assessed_recordings:
            assert assessments[recording["id"]]["measures"] == recording["assessment"]["measures"]


def test_serve_starts_and_stops_cleanly_after_sigkill(tmp_path):
    with PortalServer(tmp_path / "home") as server:
        processes = server.list_descendants()
        server.process.kill()
    assert processes
    wait_until(lambda: not any(map(is_alive, processes)), timeout_s=60)
    with PortalServer(tmp_path / "home"):
        pass
    assert not (tmp_path / "home/postgres/postmaster.pid").exists()
