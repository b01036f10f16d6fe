"""An HTTP client for a `PortalServer`, with a patient and two clinicians of its own."""

import hashlib
import time
from contextlib import suppress

import requests

from tests.support.waiting import wait_until

CLINICIAN_EMAILS = ("clinician1@example.org", "clinician2@example.org")
_RETRY_DELAY_S = 0.3
_SEED_SCRIPT = f"""
from datetime import date
from knox.models import AuthToken
from accounts.models import CareTeam, Patient, User
team = CareTeam.objects.create(name="team")
patient = Patient.objects.create(
    care_team=team, name="Test Patient", birth_date=date(1970, 6, 1), height_cm=170
)
users = [User.objects.create_user(email) for email in {CLINICIAN_EMAILS}]
team.clinicians.set(users)
print(patient.pk, *(AuthToken.objects.create(user)[1] for user in users))
"""


class ApiClient:
    def __init__(self, server):
        self.server = server
        self.patient_id, *self.tokens = server.run_python(_SEED_SCRIPT).split()
        self.recordings_path = f"patients/{self.patient_id}/recordings/"
        self.uploads_path = f"patients/{self.patient_id}/uploads/"

    def request(self, method, path, clinician_index=0, headers=(), **options):
        """Send one request. `path` is an absolute URL, or relative to /api/."""
        url = path if path.startswith("http") else f"{self.server.url}/api/{path}"
        headers = {"Authorization": f"Token {self.tokens[clinician_index]}", **dict(headers)}
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, url, headers=headers, timeout=90, **options)

    def request_with_retries(self, method, path, **options):
        """Retry after a connection error or a 5xx response, as the upload page does."""

        def send_request():
            with suppress(requests.RequestException):
                response = self.request(method, path, **options)
                if response.status_code < 500:
                    # In a list, because a 4xx response is falsy.
                    return [response]
            time.sleep(_RETRY_DELAY_S)
            return None

        return wait_until(send_request)[0]

    def get_json(self, path):
        return self.request_with_retries("GET", path).json()

    def upload(self, content):
        """Upload `content` in one request, and return the recording's ID."""
        response = self.request_with_retries("POST", self.recordings_path, files={"video": content})
        return response.json()["id"]

    def upload_in_parts(self, content, part_size=20_000):
        """Upload `content` with the resumable protocol, and return the recording's ID."""
        key = hashlib.sha256(content).hexdigest()
        metadata = {"key": key, "name": "a.mp4", "size": len(content)}
        upload = self.request_with_retries("POST", self.uploads_path, json=metadata).json()
        while not upload["recording"]:
            offset = upload["received"]
            self.request_with_retries(
                "PATCH",
                upload["url"],
                data=content[offset : offset + part_size],
                headers={"Upload-Offset": str(offset)},
            )
            upload = self.get_json(upload["url"])
        return upload["recording"]

    def get_recording(self, recording_id):
        return self.get_json(f"recordings/{recording_id}/")

    def wait_for_status(self, recording_id, *statuses):
        wait_until(lambda: self.get_recording(recording_id)["status"] in statuses, timeout_s=200)

    def assert_assessed_once(self, recording_id, content):
        """Wait for the analysis; assert one assessment, and an original equal to `content`."""
        self.wait_for_status(recording_id, "done", "refused", "failed")
        assert self.get_recording(recording_id)["status"] == "done"
        assert self.get_json(f"assessments/?recording={recording_id}")["count"] == 1
        original = self.request_with_retries("GET", f"recordings/{recording_id}/files/original/")
        assert original.content == content
