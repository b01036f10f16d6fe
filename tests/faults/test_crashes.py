"""Inject one fault after another into one server. Each accepted upload gets one assessment."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from urllib.parse import urlsplit

import psycopg2
import pytest
from psycopg2.errors import InsufficientPrivilege

from tests.support.api_client import CLINICIAN_EMAILS, ApiClient
from tests.support.server import PortalServer, kill_processes
from tests.support.smtp import Mailbox
from tests.support.waiting import wait_until

_COUNT_FAILED_MAIL = """
from accounts.models import Mail
print(Mail.objects.exclude(error="").count())
"""
_RETRY_MAIL = """
from django_q.tasks import async_task
from accounts.mail.outbox import retry_mail
from accounts.models import Mail
retry_mail(Mail.objects.all())
async_task("gait.tasks.maintenance.run_maintenance")
"""
_padding_sizes = count()


@pytest.fixture(scope="module")
def mailbox():
    with Mailbox() as mailbox:
        yield mailbox


@pytest.fixture(scope="module")
def api(tmp_path_factory, mailbox):
    with PortalServer(tmp_path_factory.mktemp("crashes") / "home", EMAIL_URL=mailbox.url) as server:
        yield ApiClient(server)
    assert "Test Patient" not in server.read_log()


@pytest.fixture
def video(synthetic_video, api):
    """Return unique video bytes, after retracting the uploads that they would duplicate."""
    for recording in api.request("GET", "recordings/").json()["results"]:
        api.request_with_retries(
            "POST", f"recordings/{recording['id']}/retraction/", json={"reason": "Reset"}
        )
    return synthetic_video.read_bytes() + bytes(next(_padding_sizes))


def test_analysis_completes_after_worker_is_killed(api, video):
    recording_id = api.upload(video)
    api.wait_for_status(recording_id, "analysing")
    api.server.find_analysis_process().kill()
    api.assert_assessed_once(recording_id, video)


def test_upload_resumes_after_web_server_is_killed(api, video):
    metadata = {"key": "k", "name": "a.mp4", "size": len(video)}
    url = api.request("POST", api.uploads_path, json=metadata).json()["url"]
    assert api.request("PATCH", url, data=video[:9000], headers={"Upload-Offset": "0"}).ok
    address = urlsplit(url)
    with socket.create_connection((address.hostname, address.port)) as connection:
        request_head = (
            f"PATCH {address.path} HTTP/1.1\r\nHost: {address.netloc}\r\nUpload-Offset: 9000\r\n"
            f"Authorization: Token {api.tokens[0]}\r\n"
            f"Content-Length: {len(video) - 9000}\r\n\r\n"
        )
        connection.sendall(request_head.encode() + video[9000:12000])
        kill_processes(api.server.find_processes("gunicorn"))
    assert api.get_json(url)["received"] == 9000
    response = api.request("PATCH", url, data=video[9000:], headers={"Upload-Offset": "9000"})
    api.assert_assessed_once(response.json()["recording"], video)


def test_analysis_completes_after_database_is_killed(api, video):
    recording_id = api.upload(video)
    api.wait_for_status(recording_id, "analysing")
    postmaster = api.server.get_database_process()
    kill_processes([postmaster, *postmaster.children()])
    second_recording_id = api.upload_in_parts(video + b"x")
    api.assert_assessed_once(recording_id, video)
    api.assert_assessed_once(second_recording_id, video + b"x")


def test_mail_is_delivered_once_after_smtp_outage(api, video, mailbox):
    with mailbox.simulate_outage():
        recording_id = api.upload(video)
        api.assert_assessed_once(recording_id, video)
        wait_until(lambda: int(api.server.run_python(_COUNT_FAILED_MAIL)) >= 2)
    api.server.run_python(_RETRY_MAIL)

    def list_recipients():
        return sorted(
            message["To"]
            for message in mailbox.messages
            if recording_id in message.get_body("plain").get_content()
        )

    wait_until(lambda: len(list_recipients()) >= 2)
    assert list_recipients() == list(CLINICIAN_EMAILS)


def test_concurrent_signatures_store_one_review(api, video):
    recording_id = api.upload(video)
    api.assert_assessed_once(recording_id, video)
    for amends in (False, True, True):
        path = f"assessments/{api.get_recording(recording_id)['assessment']['id']}/review/"

        def post_review(index, path=path, amends=amends):
            review = {"gait_type": "normal", "comment": str(index), "amends": amends}
            return api.request("POST", path, index % 2, json=review).status_code

        with ThreadPoolExecutor(8) as pool:
            status_codes = list(pool.map(post_review, range(8)))
        assert sorted(status_codes) == [201] + [409] * 7
        stored_review = api.get_recording(recording_id)["assessment"]["review"]
        assert stored_review["comment"] == str(status_codes.index(201))


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM accounts_auditevent",
        "ALTER TABLE accounts_auditevent DISABLE TRIGGER append_only",
        "DROP FUNCTION accounts_append_only CASCADE",
        "DROP TABLE accounts_auditevent",
        "DROP SCHEMA public CASCADE",
    ],
)
def test_portal_role_cannot_alter_audit_trail(api, statement):
    options = {"host": api.server.get_database_socket_directory(), "user": "gait_portal"}
    with closing(psycopg2.connect(**options)) as connection, pytest.raises(InsufficientPrivilege):
        connection.cursor().execute(statement)
