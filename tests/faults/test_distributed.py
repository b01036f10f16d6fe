"""A web server and two workers that share only PostgreSQL and an S3 server."""

import json
import os
import random
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from itertools import count
from threading import Event

import boto3
import psycopg2
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files.base import ContentFile
from django.db import connection

from gait.storage import get_storage
from gait.storage.s3 import S3BucketStorage
from gait.tasks.retention import delete_orphaned_files
from ml.synthetic.motion import SyntheticGait
from ml.synthetic.rendering import render_gait
from ml.video.encode import write_mp4
from tests.support.api_client import ApiClient
from tests.support.byte_ranges import CONTENT, RANGE_CASES, request_range
from tests.support.server import PortalServer, find_free_port, kill_processes, run_portal
from tests.support.waiting import wait_until

UPLOAD_COUNT = int(os.environ.get("FAULT_UPLOADS", "20"))
S3_CREDENTIALS = {"accessKey": "key", "secretKey": "se/cret"}
_GET_FIRST_AUDIT_EVENT = """
from accounts.models import AuditEvent
print(AuditEvent.objects.last().what)
"""
_CREATE_TOKEN = """
from knox.models import AuthToken
from accounts.models import User
print(AuthToken.objects.create(User.objects.first())[1])
"""


@pytest.fixture(scope="module")
def create_bucket(tmp_path_factory):
    """Yield a function that creates a bucket in a local SeaweedFS server, and returns its URL."""
    if not (weed := shutil.which("weed")):
        pytest.skip("needs SeaweedFS's `weed` on the PATH")
    directory = tmp_path_factory.mktemp("s3")
    port = find_free_port()
    identity = {"name": "portal", "credentials": [S3_CREDENTIALS], "actions": ["Admin"]}
    (directory / "s3.json").write_text(json.dumps({"identities": [identity]}))
    # Each bucket takes seven volumes.
    options = [
        "-ip=127.0.0.1",
        f"-dir={directory}",
        "-master.volumeSizeLimitMB=200",
        "-volume.max=99",
    ]
    options += ["-s3", f"-s3.config={directory}/s3.json", "-s3.port.iceberg=0", f"-s3.port={port}"]
    options += [f"-{part}.port={find_free_port()}" for part in ("master", "volume", "filer")]
    options += [
        f"-{part}.port.grpc={find_free_port()}" for part in ("master", "volume", "filer", "s3")
    ]
    client = boto3.client(
        "s3",
        "us-east-1",
        endpoint_url=f"http://127.0.0.1:{port}",
        aws_access_key_id=S3_CREDENTIALS["accessKey"],
        aws_secret_access_key=S3_CREDENTIALS["secretKey"],
        config=Config(proxies={}, retries={"total_max_attempts": 1}),
    )

    def create_bucket(name):
        def try_create_bucket():
            with suppress(BotoCoreError, ClientError):
                return client.create_bucket(Bucket=name)

        wait_until(try_create_bucket)
        return f"http://key:se%2Fcret@127.0.0.1:{port}/{name}"

    with subprocess.Popen(
        [weed, "server", *options], cwd=directory, stderr=subprocess.DEVNULL
    ) as server:
        yield create_bucket
        server.kill()


@pytest.fixture
def external_database_url(django_db_modify_db_settings, request):
    """Create a database in the test run's own server, which no `PortalServer` manages."""
    name = f"external_{abs(hash(request.node.name))}"
    options = connection.get_connection_params() | {"dbname": "gait_portal"}
    with closing(psycopg2.connect(**options)) as admin_connection:
        admin_connection.autocommit = True
        admin_connection.cursor().execute(f"CREATE DATABASE {name}")
    return f"{os.environ['DATABASE_URL'].rpartition('/')[0]}/{name}"


def inject_faults(web_server, worker_servers, stop_event):
    """Kill web and worker processes in turn until `stop_event` is set; return the kinds killed."""
    rng = random.Random(0)
    killed_kinds = []
    for index in count():
        if index % 2 == 0:
            server = web_server
            kind = "gunicorn"
        else:
            server = rng.choice(worker_servers)
            kind = "qcluster"
        if stop_event.wait(rng.uniform(0.5, 2) if index < 3 else rng.uniform(6, 14)):
            break
        if processes := server.find_processes(kind):
            kill_processes([rng.choice(processes)])
            killed_kinds.append(kind)
    return killed_kinds


def count_unfinished_recordings(api):
    paths = (f"recordings/?status={status}&page_size=1" for status in ("waiting", "analysing"))
    return sum(api.get_json(path)["count"] for path in paths)


def test_concurrent_uploads_survive_random_kills(tmp_path, create_bucket, external_database_url):
    shared_variables = {
        "DATABASE_URL": external_database_url,
        "GAIT_STORAGE_URL": create_bucket("recordings"),
        "GAIT_SECRET_KEY": "shared by the machines",
    }
    write_mp4(render_gait(SyntheticGait(), size=(640, 360)), tmp_path / "walk.mp4")
    videos = [(tmp_path / "walk.mp4").read_bytes() + bytes(size) for size in range(UPLOAD_COUNT)]
    with ExitStack() as stack:
        servers = [
            stack.enter_context(PortalServer(tmp_path / name, "--only", role, **shared_variables))
            for name, role in (("web", "web"), ("one", "workers"), ("two", "workers"))
        ]
        web_server, *worker_servers = servers
        api = ApiClient(web_server)
        stop_event = Event()

        def upload_video(index):
            return (api.upload_in_parts if index % 2 else api.upload)(videos[index])

        with ThreadPoolExecutor(1) as fault_executor:
            injection = fault_executor.submit(inject_faults, web_server, worker_servers, stop_event)
            try:
                with ThreadPoolExecutor(20) as upload_executor:
                    recording_ids = list(upload_executor.map(upload_video, range(UPLOAD_COUNT)))
                wait_until(
                    lambda: stop_event.wait(2) or count_unfinished_recordings(api) < 3,
                    timeout_s=60 + 10 * UPLOAD_COUNT,
                )
            finally:
                stop_event.set()
            killed_kinds = injection.result()

        retry_count = 0
        for recording_id, video in zip(recording_ids, videos, strict=True):
            api.wait_for_status(recording_id, "done", "failed", "refused")
            if api.get_recording(recording_id)["status"] == "failed":
                retry_count += api.request("POST", f"recordings/{recording_id}/reanalysis/").ok
            api.assert_assessed_once(recording_id, video)
        stored_count = api.request("GET", "recordings/?page_size=1").json()["count"]
        assert stored_count == len(set(recording_ids)) == UPLOAD_COUNT
        assert set(killed_kinds) == {"gunicorn", "qcluster"}
        print(f"{UPLOAD_COUNT} uploads, {len(killed_kinds)} kills, {retry_count} manual retries")

        path = f"recordings/{recording_ids[0]}/files/video/"
        response = api.request("GET", path, headers={"Range": "bytes=4-7"})
        assert (response.status_code, response.content) == (206, b"ftyp")
        assert api.request("GET", path, headers={"Range": "bytes=99999999-"}).status_code == 416
        assert api.request("GET", path, headers={"Authorization": ""}).status_code == 401
        report = api.request("GET", f"recordings/{recording_ids[0]}/pdf/")
        assert report.content.startswith(b"%PDF")
        for server in servers:
            assert list((server.home_directory / "recordings").iterdir()) == []


def download_recording(api, recording_id):
    """Return the recording's JSON, without the server's URL, and its files' contents."""
    recording = api.get_recording(recording_id)
    contents = {name: api.request("GET", url).content for name, url in recording["files"].items()}
    return json.dumps(recording).replace(api.server.url, ""), contents


def test_backup_moves_installation_between_embedded_and_external_services(
    tmp_path, create_bucket, external_database_url, synthetic_video
):
    with PortalServer(tmp_path / "first") as first_server:
        api = ApiClient(first_server)
        recording_id = api.upload(synthetic_video.read_bytes())
        api.wait_for_status(recording_id, "done")
        assessment_id = api.get_recording(recording_id)["assessment"]["id"]
        review = {"gait_type": "other"}
        assert api.request("POST", f"assessments/{assessment_id}/review/", json=review).ok
        expected = download_recording(api, recording_id)
        assert first_server.run_command("backup", "one").returncode == 0
        assert "exists" in first_server.run_command("backup", "one").stderr
    assert "not empty" in first_server.run_command("restore", "one").stderr

    external_variables = {
        "DATABASE_URL": external_database_url,
        "GAIT_STORAGE_URL": create_bucket("restored"),
        "GAIT_SECRET_KEY": (tmp_path / "one/secret_key").read_text(),
    }
    for name, backup_name, variables in (
        ("second", "one", external_variables),
        ("third", "second-backup", {}),
    ):
        variables = variables | {"GAIT_POSE_DIR": str(tmp_path / f"{name}-pose")}
        result = run_portal(tmp_path / name, "restore", tmp_path / backup_name, **variables)
        assert result.returncode == 0, result.stderr
        assert len(list((tmp_path / f"{name}-pose").iterdir())) == 2
        with PortalServer(tmp_path / name, "--only", "web", **variables) as server:
            api.server = server
            assert api.request("GET", "patients/").status_code == 401
            api.tokens = [server.run_python(_CREATE_TOKEN).strip()]
            assert download_recording(api, recording_id) == expected
            assert server.run_python(_GET_FIRST_AUDIT_EVENT) == "POST api:patient_recording_list\n"
            assert server.run_command("backup", f"{name}-backup").returncode == 0

    # The external database, without its bucket.
    result = run_portal(
        tmp_path / "cron", "backup", tmp_path / "two", DATABASE_URL=external_database_url
    )
    assert "none of the database's files" in result.stderr

    next((tmp_path / "one/files").rglob("original")).write_bytes(b"corrupt")
    assert "damaged" in run_portal(tmp_path / "fourth", "restore", tmp_path / "one").stderr


@pytest.mark.parametrize("versioning", ["Enabled", "Suspended", None])
def test_bucket_deletion_leaves_no_version(create_bucket, versioning):
    bucket = S3BucketStorage(create_bucket(f"versioning-{versioning}".lower()))
    client = bucket.connection.meta.client

    def put_objects():
        for key in ("a/1", "a/b/2", "a/hidden", "ab/kept", "video", "video_kept"):
            client.put_object(Bucket=bucket.bucket_name, Key=key, Body=b"x")

    put_objects()
    if versioning:
        bucket.bucket.Versioning().enable()
        put_objects()
        put_objects()
    if versioning == "Suspended":
        bucket.bucket.Versioning().suspend()
    client.delete_object(Bucket=bucket.bucket_name, Key="a/hidden")
    for _ in range(2):
        bucket.delete("video")
        bucket.delete_directory("a")
    remaining_keys = {version.object_key for version in bucket.bucket.object_versions.all()}
    assert remaining_keys == set(bucket.list_names()) == {"ab/kept", "video_kept"}


def test_bucket_respond_with_ranges(create_bucket):
    bucket = S3BucketStorage(create_bucket("ranges"))
    bucket.save("video", ContentFile(CONTENT))
    for header, *expected in RANGE_CASES:
        assert list(request_range(bucket, "video", header)) == expected, header


def test_delete_orphaned_files_keeps_one_marker_in_bucket(create_bucket, settings, db):
    storage = {
        "BACKEND": "gait.storage.s3.S3BucketStorage",
        "OPTIONS": {"url": create_bucket("pairing")},
    }
    settings.STORAGES = settings.STORAGES | {"default": storage}
    get_storage().bucket.Versioning().enable()
    for _ in range(3):
        delete_orphaned_files()
    assert len(list(get_storage().bucket.object_versions.all())) == 1
