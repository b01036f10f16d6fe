"""Raw HTTP clients that stall partway, for a `PortalServer` on loopback."""

import socket
from contextlib import ExitStack
from http.client import HTTPResponse
from urllib.parse import urlsplit

import psutil

from tests.support.api_client import CLINICIAN_EMAILS, ApiClient

FILE_SIZE = 20_000_000
_CSRF_TOKEN = "t" * 32
# Stores one large file, and prints its recording's ID and each clinician's session key.
_SEED_SCRIPT = """
from allauth.mfa.totp.internal.auth import TOTP
from django.core.files.base import ContentFile
from django.test import Client
from accounts.middleware.sessions import SECOND_FACTOR_USER_KEY
from accounts.models import Patient, User
from gait.models import Recording
patient = Patient.objects.get(pk="{patient_id}")
recording = Recording(patient=patient, height_cm=170, original_name="a.mp4", status="refused")
recording.original.save("original", ContentFile(bytes(range(250)) * ({file_size} // 250)))
print(recording.pk)
for user in User.objects.filter(email__in={emails}).order_by("email"):
    TOTP.activate(user, "A" * 32)
    client = Client()
    client.force_login(user)
    session = client.session
    session[SECOND_FACTOR_USER_KEY] = str(user.pk)
    session.save()
    print(session.session_key)
"""


class SlowClients(ExitStack):
    """Opens sockets to `server`, and closes them all on exit."""

    def __init__(self, server):
        super().__init__()
        self.server = server
        self.api = ApiClient(server)
        script = _SEED_SCRIPT.format(
            patient_id=self.api.patient_id, file_size=FILE_SIZE, emails=CLINICIAN_EMAILS
        )
        recording_id, *self._session_keys = server.run_python(script).split()
        self.file_path = f"/api/recordings/{recording_id}/files/original/"
        self.upload_path = f"/api/{self.api.recordings_path}"
        self.authorization = {"Authorization": f"Token {self.api.tokens[0]}"}

    def connect(self):
        address = urlsplit(self.server.url)
        client = self.enter_context(socket.socket())
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.settimeout(45)
        client.connect((address.hostname, address.port))
        return client

    def send_request(self, method, path, headers, body=b""):
        fields = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        client = self.connect()
        client.sendall(f"{method} {path} HTTP/1.1\r\nHost: localhost\r\n{fields}\r\n".encode())
        client.sendall(body)
        return client

    def start_headers(self):
        client = self.connect()
        client.sendall(b"GET /accounts/login/ HTTP/1.1\r\nHost: loc")
        return client

    def start_form(self, content_length=100):
        headers = {
            "Cookie": f"csrftoken={_CSRF_TOKEN}",
            "X-CSRFToken": _CSRF_TOKEN,
            "Content-Type": "application/x-www-form-urlencoded",
            "Content-Length": content_length,
        }
        return self.send_request("POST", "/accounts/login/", headers, b"login=")

    def start_upload(self):
        headers = self.authorization | {
            "Content-Type": "multipart/form-data; boundary=b",
            "Content-Length": 2_000_000,
        }
        body = b'--b\r\nContent-Disposition: form-data; name="video"; filename="a.mp4"\r\n\r\n'
        return self.send_request("POST", self.upload_path, headers, body + bytes(20_000))

    def start_download(self):
        return self.send_request("GET", self.file_path, self.authorization)

    def start_range_download(self):
        return self.send_request("GET", self.file_path, self.authorization | {"Range": "bytes=1-"})

    def start_export(self, clinician_index=0):
        headers = {
            "Cookie": f"sessionid={self._session_keys[clinician_index]}; csrftoken={_CSRF_TOKEN}",
            "X-CSRFToken": _CSRF_TOKEN,
        }
        return self.send_request("POST", f"/patients/{self.api.patient_id}/download/", headers)

    def get_rss_bytes(self):
        return sum(process.memory_info().rss for process in self.server.find_processes("gunicorn"))

    def count_connections(self):
        port = urlsplit(self.server.url).port
        return sum(
            connection.laddr.port == port and connection.status != psutil.CONN_LISTEN
            for process in self.server.find_processes("gunicorn")
            for connection in process.net_connections("tcp")
        )


def read_response(client):
    response = HTTPResponse(client)
    response.begin()
    return response
