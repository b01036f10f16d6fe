"""Real django-q clusters and a real SMTP server, with a suspended analysis."""

import time
from pathlib import Path

from tests.support.api_client import ApiClient
from tests.support.server import PortalServer
from tests.support.smtp import Mailbox
from tests.support.waiting import wait_until

_COUNT_SESSIONS = (
    "from django.contrib.sessions.models import Session; print(Session.objects.count())"
)
_ADD_EXPIRED_SESSION = """
from django.contrib.sessions.models import Session
Session.objects.create(session_key="expired", expire_date="2020-01-01T00:00Z")
"""
_LIST_ANALYZED = """
from gait.models import Assessment
print(*Assessment.objects.order_by("created_at").values_list("recording", flat=True))
"""


def test_queues_keep_order_and_send_alerts_during_long_analysis(tmp_path, synthetic_video):
    with Mailbox() as mailbox, PortalServer(tmp_path / "home", EMAIL_URL=mailbox.url) as server:
        api = ApiClient(server)

        def upload_video(padding_size, **metadata):
            video = synthetic_video.read_bytes() + bytes(padding_size)
            response = api.request(
                "POST", api.recordings_path, data=metadata, files={"video": video}
            )
            return response.json()["id"]

        first_id = upload_video(0)
        api.wait_for_status(first_id, "analysing")
        worker = server.find_analysis_process()
        worker.suspend()
        try:
            import_ids = [upload_video(size, is_import=True) for size in (1, 2)]
            upload_ids = [upload_video(3), upload_video(4, fell=True)]
            wait_until(lambda: any("attention" in mail["Subject"] for mail in mailbox.messages), 30)
            server.run_python(_ADD_EXPIRED_SESSION)
            wait_until(lambda: int(server.run_python(_COUNT_SESSIONS)) == 0, timeout_s=150)
            assert api.get_recording(first_id)["status"] == "analysing"
        finally:
            worker.resume()
        api.wait_for_status(import_ids[-1], "done")
        assert server.run_python(_LIST_ANALYZED).split() == [first_id, *upload_ids, *import_ids]
    assert "Restarting" not in server.read_log()


def test_queue_retries_through_storage_outage_without_restart(tmp_path, synthetic_video):
    with PortalServer(
        tmp_path / "home",
        DJANGO_SETTINGS_MODULE="tests.faults.storage_outage_settings",
        PYTHONPATH=str(Path(__file__).parents[2]),
    ) as server:

        def count_deferrals():
            return server.read_log().count("will be retried")

        api = ApiClient(server)
        (server.home_directory / "outage").touch()
        recording_id = api.upload(synthetic_video.read_bytes())
        wait_until(count_deferrals, timeout_s=200)
        # Longer than the supervisor's stall timeout.
        time.sleep(75)
        assert 3 <= count_deferrals() <= 6
        (server.home_directory / "outage").unlink()
        api.assert_assessed_once(recording_id, synthetic_video.read_bytes())
    assert "Restarting" not in server.read_log()
