"""Serve the seeded clinic, and create signed-in HTTP sessions for it."""

import re
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from uuid import uuid4

import psutil
import psycopg2
import requests

from benchmarks.speed.clips import get_clip
from benchmarks.speed.timing import PORTAL_COMMAND, BenchmarkConfig
from portal.server.database import EmbeddedDatabase, ensure_database
from portal.server.startup import migrate_database

_CSRF_TOKEN = "t" * 32
_UPLOAD_PART_BYTES = 2**20


@dataclass(frozen=True)
class BenchmarkServer:
    url: str
    process: psutil.Process
    large_patient_id: str
    """The patient with 1,000 recordings."""
    typical_patient_id: str
    """A patient with 20 recordings."""
    recording_id: str
    assessment_id: str

    def create_session(self, username: str = "clinician") -> requests.Session:
        """Return a session of `username`@example.org, which raises on any error response."""
        from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
        from django.test import Client

        from accounts.middleware.sessions import SECOND_FACTOR_USER_KEY
        from accounts.models import User

        user = User.objects.get(email=f"{username}@example.org")
        if not user.authenticator_set.exists():  # type: ignore[attr-defined]
            TOTP.activate(user, generate_totp_secret())
        django_client = Client()
        django_client.force_login(user)
        django_session = django_client.session
        django_session[SECOND_FACTOR_USER_KEY] = str(user.pk)
        django_session.save()

        session = requests.Session()
        session.trust_env = False
        session.headers["X-CSRFToken"] = _CSRF_TOKEN
        session.cookies.update(
            {"sessionid": str(django_session.session_key), "csrftoken": _CSRF_TOKEN}
        )
        session.hooks["response"].append(lambda response, **_: response.raise_for_status())
        return session

    def find_processes(self, argument: str) -> list[psutil.Process]:
        """Return the live descendants that have `argument` in their command line."""
        return [
            process
            for process in self.process.children(recursive=True)
            if process.status() != psutil.STATUS_ZOMBIE and argument in process.cmdline()
        ]

    def upload_video(self, session: requests.Session, video_path: Path) -> tuple[str, float]:
        """Return the new recording's ID, and the `perf_counter` time of its last part's request."""
        # Append a unique MP4 `free` box, because identical bytes would not be analyzed again.
        content = video_path.read_bytes() + bytes(4) + b"free" + uuid4().bytes
        metadata: dict[str, str | int] = {
            "key": uuid4().hex,
            "name": video_path.name,
            "size": len(content),
        }
        uploads_url = f"{self.url}/api/patients/{self.typical_patient_id}/uploads/"
        upload = session.post(uploads_url, json=metadata).json()
        while not upload["recording"]:
            offset = upload["received"]
            sent_at = time.perf_counter()
            part = content[offset : offset + _UPLOAD_PART_BYTES]
            headers = {"Upload-Offset": str(offset)}
            upload = session.patch(upload["url"], part, headers=headers).json()
        return upload["recording"], sent_at

    def wait_for_analysis(self, session: requests.Session, recording_id: str) -> None:
        url = f"{self.url}/api/recordings/{recording_id}/"
        while (status := session.get(url).json()["status"]) in ("waiting", "analysing"):
            time.sleep(0.3)
        if status != "done":
            raise SystemExit(f"Recording {recording_id} ended with status {status!r}")


@contextmanager
def start_server(config: BenchmarkConfig) -> Iterator[BenchmarkServer]:
    """Seed the clinic unless it is cached, run `serve`, and warm it up with one upload."""
    with ensure_database() as embedded_database:
        assert embedded_database
        migrate_database(embedded_database)
        from django.db import connection

        from accounts.models import Patient
        from gait.models import Recording

        if not Patient.objects.exists():
            _seed_and_vacuum(config, embedded_database)
        large_patient = Patient.objects.get(record_number="R-0")
        typical_patient = Patient.objects.get(record_number="R-1")
        recording = Recording.objects.filter(patient=large_patient)[0]
        command = [*PORTAL_COMMAND, "serve", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                (url,) = re.findall(r"running at (\S+)/", read_banner(process))
                server = BenchmarkServer(
                    url=url,
                    process=psutil.Process(process.pid),
                    large_patient_id=str(large_patient.pk),
                    typical_patient_id=str(typical_patient.pk),
                    recording_id=str(recording.pk),
                    assessment_id=str(recording.assessment_id),
                )
                session = server.create_session()
                recording_id, _ = server.upload_video(session, get_clip(config, 5))
                server.wait_for_analysis(session, recording_id)
                yield server
            finally:
                connection.close()
                process.send_signal(signal.SIGINT)
                process.communicate()


def read_banner(process: subprocess.Popen[str]) -> str:
    """Block until `serve` is ready, and return its output so far."""
    return "".join(takewhile(lambda line: "Ctrl-C" not in line, process.stdout or ()))


def _seed_and_vacuum(config: BenchmarkConfig, database: EmbeddedDatabase) -> None:
    from benchmarks.speed.seeding import seed_clinic

    print("  Seeding the clinic, which takes a few minutes and 3 GB", flush=True)
    seed_clinic(get_clip(config, 5))
    # Autovacuum would have done this in a clinic that grew over years.
    with closing(psycopg2.connect(database.server.get_uri("gait_portal"))) as admin_connection:
        admin_connection.autocommit = True
        admin_connection.cursor().execute("VACUUM ANALYZE")
