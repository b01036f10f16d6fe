"""Write the fixtures in `release_0_4_0/`. README.md gives the command.

This script runs against a checkout of release 0.4.0, so it uses that release's names.
"""

import gzip
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from datetime import date, timedelta
from html import unescape
from pathlib import Path
from types import ModuleType
from unittest.mock import patch
from urllib.parse import urljoin, urlsplit

import numpy as np

SECRET_KEY = "synthetic-key-for-tests-only-0123456789-abcdefghijklmnop"
TOTP_SECRET = "A" * 32
TRACK_FORMAT_1_COMMIT = "718d618"
VIDEO_SIZE = (640, 360)
UPLOAD_CONTENT = bytes(range(256)) * 4
CONDITIONS = {
    "aid": "none",
    "footwear": "shoes",
    "help": "none",
    "pace": "usual",
    "medication": "none",
}
# A backup omits these tables, but an upgrade in place keeps them.
TRANSIENT_TABLES = ("django_session", "gait_inspection", "gait_upload")


def main(output_directory, scratch_directory):
    os.environ.update(
        GAIT_HOME=str(scratch_directory / "home"),
        GAIT_SECRET_KEY=SECRET_KEY,
        DJANGO_SETTINGS_MODULE="portal.settings",
    )
    from portal.database import running_database
    from portal.preparing import migrate

    output_directory.mkdir()
    with running_database() as embedded_database:
        migrate(embedded_database)
        from django.conf import settings

        settings.ALLOWED_HOSTS.append("testserver")
        # A slower preset than the portal's, for smaller files.
        with patch("ml.video.encode._QUICKLY", {"preset": "slow", "crf": "30"}):
            ClinicBuilder(output_directory, scratch_directory).build()


class ClinicBuilder:
    def __init__(self, output_directory, scratch_directory):
        self.output_directory = output_directory
        self.scratch_directory = scratch_directory
        self.clients = {}
        self.ids = {}

    def build(self):
        from django.utils import timezone

        from gait.models import SharedReport

        for step in (
            self.create_users,
            self.train_clinic_model,
            self.add_recordings,
            self.add_entries,
            self.add_experiment_network,
            self.add_pending_work,
        ):
            print(step.__name__, flush=True)
            step()
        expected = {
            "ids": self.ids,
            "api": {role: self.record_api(role) for role in ("clinician", "patient")},
            "pages": {role: self.crawl_pages(role) for role in ("clinician", "patient", "admin")},
            "tracks": self.save_tracks(),
            "report_link": SharedReport.objects.get().link,
            "session_keys": {
                role: client.session.session_key for role, client in self.clients.items()
            },
            "created_at": timezone.now().isoformat(),
        }
        self.save_backup()
        expected["after_tasks"] = self.record_task_results()
        self.save_json("expected.json.gz", expected)

    def save_json(self, name, data):
        content = gzip.compress(json.dumps(data, indent=1).encode(), mtime=0)
        (self.output_directory / name).write_bytes(content)

    def post(self, role, url, data=None, content_type=None):
        options = {"content_type": content_type} if content_type else {}
        response = self.clients[role].post(url, data or {}, **options)
        assert response.status_code in (201, 202, 204, 302), (url, response.text)
        return response

    def sign_in(self, role, user):
        from allauth.mfa.totp.internal.auth import TOTP
        from django.test import Client

        client = Client()
        client.force_login(user)
        if role != "patient":
            TOTP.activate(user, TOTP_SECRET)
            session = client.session
            session["second_factor_of"] = str(user.pk)
            session.save()
        self.clients[role] = client

    def create_patient(self, team, record_number, **fields):
        patient = team.patients.create(
            name=f"Synthetic Patient {record_number}",
            birth_date=date(1960, 1, 1),
            sex="female",
            height_cm=170,
            record_number=record_number,
            films_at_home=True,
            **fields,
        )
        patient.consents.create(purpose="care", is_given=True)
        return patient

    def create_users(self):
        from accounts.models import CareTeam, User

        self.sign_in("admin", User.objects.create_superuser("admin@example.org", "password"))
        self.teams = {}
        for role in ("clinician", "cohort_clinician"):
            user = User.objects.create_user(f"{role}@example.org", "password")
            self.teams[role] = CareTeam.objects.create(name=f"Team of {role}")
            self.teams[role].clinicians.add(user)
            self.sign_in(role, user)
        user = User.objects.create_user("patient@example.org", "password", role="patient")
        self.sign_in("patient", user)
        patient = self.create_patient(self.teams["clinician"], "R-1", user=user)
        self.ids["patient"] = str(patient.pk)

    def sign(self, role, recording_id, **review):
        assessment = self.clients[role].get(f"/api/recordings/{recording_id}/").json()["assessment"]
        self.post(role, assessment["url"] + "review/", review, "application/json")

    def train_clinic_model(self):
        """Fine-tune on nine patients' exact tracks, with one gait type of the clinic's own."""
        from django.utils import timezone
        from gait.registry import jobs, training
        from ml.clinic import adapting
        from ml.walker.motion import Gait

        from gait import tasks
        from gait.models import Recording, Status, TrainedModel
        from ml.analysis import analyze_tracks
        from tests.helpers import exact_track

        gait_type = {
            "name": "Leaning back",
            "description": "The trunk is thrown back.",
            "plain_words": "You lean back as you walk.",
            "is_offered": True,
        }
        self.post("admin", "/admin/gait/clinictype/add/", gait_type)
        for index, label in enumerate(["normal"] * 3 + ["leaning-back"] * 6):
            patient = self.create_patient(self.teams["cohort_clinician"], f"T-{index}")
            patient.consents.create(purpose="training", is_given=True)
            stoop_deg = index % 3 - (0 if label == "normal" else 28)
            track = exact_track(Gait(stride_share=0.9 + index / 60, stoop_deg=stoop_deg), seconds=4)
            track = replace(track, points=track.points.round(1))
            recording = Recording.objects.create(
                patient=patient, height_cm=170, video_deleted_at=timezone.now(), **CONDITIONS
            )
            subject = tasks._subject(recording)
            analysis = analyze_tracks([track], subject)
            recording.assessment = tasks._stored_assessment(recording, subject, analysis)
            tasks.finish_recording(recording=recording, status=Status.DONE)
            self.sign("cohort_clinician", recording.pk, gait_type=label)

        self.post("admin", "/models/train/")
        with (
            patch.object(adapting, "STEP_RANGE", (40, 40)),
            patch.object(adapting, "_HALF_BATCH", 4),
            patch.object(training, "adapt", lambda *a, **k: prune(adapting.adapt(*a, **k))),
        ):
            jobs.work()
        model = TrainedModel.objects.get()
        assert not model.problem, model.problem
        self.ids["clinic_model"] = str(model.pk)

    def upload(self, name, frames, days_ago=0, **details):
        from django.utils import timezone

        from ml.video.encode import write_mp4

        path = self.scratch_directory / f"{name}.mp4"
        write_mp4(frames, path)
        if days_ago:
            details["walked_on"] = timezone.localdate() - timedelta(days_ago)
        with path.open("rb") as video:
            url = f"/api/patients/{self.ids['patient']}/recordings/"
            response = self.post("patient", url, {"video": video, **CONDITIONS, **details})
        self.ids[name] = response.json()["id"]
        return f"/api/recordings/{self.ids[name]}/"

    def add_recordings(self):
        from gait.registry.active import activate
        from ml.walker.film import empty_room, film
        from ml.walker.motion import Gait

        from accounts.models import User
        from gait.models import TrainedModel
        from ml.video.decode import Frame
        from tests.helpers import run_queue

        self.upload("amended", film(Gait(), size=VIDEO_SIZE), days_ago=60)
        stooped_gait = Gait(cadence_spm=100, stride_share=0.55, stoop_deg=18)
        reanalyzed_url = self.upload(
            "reanalyzed", film(stooped_gait, size=VIDEO_SIZE), days_ago=30, fell=True
        )
        frames = film(Gait(cadence_spm=114, stride_share=0.9), fps=60, size=VIDEO_SIZE)
        answered_url = self.upload(
            "answered", (replace(frame, time_s=2 * frame.time_s) for frame in frames), days_ago=10
        )
        frame_pairs = zip(
            film(Gait(cadence_spm=104), size=VIDEO_SIZE),
            film(Gait(cadence_spm=90), size=VIDEO_SIZE, direction=-1),
            strict=True,
        )
        self.upload(
            "unanswered",
            (Frame(left.time_s, np.hstack([left.rgb, right.rgb])) for left, right in frame_pairs),
        )
        self.upload("refused", (Frame(i / 30, empty_room(VIDEO_SIZE)) for i in range(90)))
        run_queue()

        self.sign("clinician", self.ids["amended"], gait_type="normal", release=True)
        amendment = {"gait_type": "normal", "comment": "An amendment.", "amends": True}
        self.sign("clinician", self.ids["amended"], release=True, **amendment)
        self.sign("clinician", self.ids["reanalyzed"], gait_type="leaning-back", release=True)
        admin = User.objects.get(email="admin@example.org")
        activate(model=TrainedModel.objects.get(), user=admin, although_worse=True)
        correction = {"height_cm": 168}
        self.post("clinician", reanalyzed_url + "reanalysis/", correction, "application/json")
        self.post("clinician", answered_url + "answer/", {"slowed_by": 2}, "application/json")
        run_queue()

    def add_entries(self):
        from django.utils import timezone

        from gait.models import WalkRequest

        today = timezone.localdate()
        entries = {
            "note": {"text": "A synthetic note."},
            "goal": {"measure": "speed_mps", "target": 1.2, "words": "To cross the road"},
            "event": {"kind": "therapy", "day": today - timedelta(40), "text": "A weekly class"},
            "test": {"kind": "10mwt", "day": today, "seconds": 9.5, **CONDITIONS},
        }
        patient_url = f"/patients/{self.ids['patient']}/"
        for kind, fields in entries.items():
            self.post("clinician", f"{patient_url}add/{kind}/", fields)
        report = {"address": "colleague@example.org", "reader": "professional", "days": 7}
        self.post("clinician", f"/walks/{self.ids['amended']}/send/?version=2", report)
        WalkRequest.objects.create(
            patient_id=self.ids["patient"], due_on=today + timedelta(14), every_days=28
        )

    def add_experiment_network(self):
        from django.core.management import call_command
        from ml.walker.motion import Gait

        from gait.models import TrainedModel
        from tests.research.drawing import silhouettes, write_frames

        subjects = [("it", f"s{n}", "side_view") for n in range(1, 6)] + [("ist", "sub1", "")]
        labels = ("Diplegic", "Hemiplegic", "Neuropathic", "Normal", "Parkinson")
        for index, label in enumerate(labels):
            frames = silhouettes(Gait(stoop_deg=15 * index), seconds=1, fps=3)
            gei = np.mean([frame[:, :180] for frame in frames], axis=0).astype(np.uint8)
            for collection, subject, view in subjects:
                directory = self.scratch_directory / collection / label / subject / "GEIs" / view
                write_frames(directory / "walk", [gei] * 3, "GEI{}.jpg")
        options = "--out out --models gait-cnn --form gei --size 32 --epochs 3 --first-folds 1"
        run_portal(
            "experiment", "paper-a", "it", "ist", *options.split(), cwd=self.scratch_directory
        )
        card_path = min(self.scratch_directory.glob("out/runs/*/network.json"))
        shutil.copy(card_path, self.output_directory)
        call_command("add_model", card_path.parent)
        self.ids["experiment_network"] = str(TrainedModel.objects.get(kind="pictures").pk)

    def start_inspection(self, name, model_id):
        from django.core.files.base import ContentFile

        url = f"/api/recordings/{self.ids['amended']}/files/gei/"
        image = ContentFile(self.clients["clinician"].get(url).getvalue(), "gei.png")
        response = self.post("clinician", "/advanced/", {"picture": image, "model": model_id})
        self.ids[name] = response.url.split("/")[-2]

    def add_pending_work(self):
        from gait.routine import schedule_routine
        from ml.walker.film import film
        from ml.walker.motion import Gait

        from tests.helpers import run_queue

        schedule_routine()
        self.start_inspection("finished_inspection", self.ids["experiment_network"])
        run_queue()

        self.start_inspection("queued_network_inspection", self.ids["experiment_network"])
        self.start_inspection("queued_model_inspection", self.ids["clinic_model"])
        gait = Gait(cadence_spm=94, stride_share=0.8, stoop_deg=6)
        self.upload("queued", film(gait, size=VIDEO_SIZE, direction=-1))
        # Releasing queues a mail to the patient.
        self.sign("clinician", self.ids["answered"], gait_type="normal", release=True)
        metadata = {"key": "key", "name": "unfinished.mp4", "size": len(UPLOAD_CONTENT)}
        metadata |= CONDITIONS | {"aid": "stick", "fell": False, "walked_on": "2026-12-01"}
        url = f"/api/patients/{self.ids['patient']}/uploads/"
        upload = self.post("patient", url, metadata, "application/json").json()
        self.ids["upload"] = upload["id"]
        response = self.clients["patient"].patch(
            upload["url"], UPLOAD_CONTENT[:512], headers={"Upload-Offset": "0"}
        )
        assert response.json()["received"] == 512

    def record_api(self, role):
        """Return the response to every GET of the API for `role`, by URL."""
        client = self.clients[role]
        patient_url = f"/api/patients/{self.ids['patient']}/"
        paths = ("model", "patients", "recordings", "assessments", "reviews")
        urls = [f"/api/{path}/" for path in (*paths, "export/csv", "export/fhir")]
        urls += [patient_url + path for path in ("", "recordings/", "trends/", "pdf/", "csv/")]
        urls += [f"{patient_url}fhir/", f"/api/uploads/{self.ids['upload']}/"]
        for recording in client.get("/api/recordings/").json()["results"]:
            urls += [recording["url"], *recording["files"].values()]
        for assessment in client.get("/api/assessments/").json()["results"]:
            urls += [assessment["url"] + path for path in ("", "pdf/", "csv/", "fhir/")]
        return {urlsplit(url).path: summarize_response(client.get(url)) for url in urls}

    def crawl_pages(self, role):
        """Return the URLs, reachable by links, of the pages that `role` can open."""
        pending_urls = ["/", "/models/", "/admin/"] if role == "admin" else ["/"]
        if role == "clinician":
            pending_urls.append(f"/advanced/{self.ids['finished_inspection']}/")
        visited_keys = set()
        page_urls = []
        while pending_urls:
            url = pending_urls.pop(0)
            parts = urlsplit(url)
            # Visit one URL per path and set of parameter names, and one row per admin list.
            path = re.sub(r"^(/admin/\w+/\w+/)[\w-]+/(change|history|delete)/", r"\1\2", parts.path)
            key = (path, re.sub(r"=[^&]*", "", parts.query))
            is_excluded = parts.netloc or url.startswith(("/api/", "/static/", "/accounts/"))
            if key in visited_keys or is_excluded or (role == "admin" and parts.query):
                continue
            visited_keys.add(key)
            response = self.clients[role].get(url)
            if response.status_code == 302:
                pending_urls.append(response.url)
            if response.status_code != 200:
                continue
            page_urls.append(url)
            if response["Content-Type"].startswith("text/html"):
                links = re.findall(r'(?:href|hx-get)="([/?][^"#]*)', response.text)
                pending_urls += [urljoin(url, unescape(link)) for link in links]
        return page_urls

    def save_tracks(self):
        """Write one recording's track in both formats, and return each file's analysis."""
        from ml.report import analysis_report
        from ml.subject import Subject

        from gait.models import Recording
        from ml.analysis import analyze_tracks
        from ml.pose.track import load_tracks

        source = subprocess.check_output(
            ["git", "show", f"{TRACK_FORMAT_1_COMMIT}:ml/pose/track.py"], cwd=Path(__file__).parent
        )
        format_1 = sys.modules["format_1"] = ModuleType("format_1")
        exec(source, vars(format_1))
        content = Recording.objects.get(pk=self.ids["amended"]).assessment.pose_track.read()
        contents = {
            "pose_track_1.npz": format_1.dump_tracks(load_tracks(content)),
            "pose_track_2.npz": content,
        }
        reports = {}
        for name, content in contents.items():
            (self.output_directory / name).write_bytes(content)
            analysis = analyze_tracks(load_tracks(content), Subject(170, 60, "female"))
            reports[name] = analysis_report(analysis)
        return reports

    def save_backup(self):
        from django.db import connection

        # The pose network is third-party, and a backup copies it if GAIT_POSE_DIR has it.
        environment = os.environ | {"GAIT_POSE_DIR": str(self.scratch_directory / "empty")}
        run_portal("backup", self.output_directory / "backup", env=environment)
        rows = {}
        with connection.cursor() as cursor:
            for table in TRANSIENT_TABLES:
                cursor.execute(f"SELECT json_agg(t) FROM {table} t")
                rows[table] = cursor.fetchone()[0]
        self.save_json("transient_rows.json.gz", rows)

    def record_task_results(self):
        """Answer the open question, run the queue, and return what this release computes."""
        from gait.models import Inspection
        from tests.helpers import run_queue

        url = f"/api/recordings/{self.ids['unanswered']}/answer/"
        self.post("clinician", url, {"walker": 1}, "application/json")
        url = f"/api/recordings/{self.ids['answered']}/reanalysis/"
        self.post("clinician", url, {}, "application/json")
        run_queue()
        results = {}
        for name in ("queued", "unanswered", "answered"):
            url = f"/api/recordings/{self.ids[name]}/"
            results[name] = self.clients["clinician"].get(url).json()["assessment"]
        for name in ("queued_network_inspection", "queued_model_inspection"):
            results[name] = Inspection.objects.get(pk=self.ids[name]).found["probabilities"]
        return results


def prune(classifier):
    """Zero most of each CNN's hidden layer and drop most prototypes, so that the file is small."""
    from ml.networks.trained import Network

    networks = {name: classifier.network(name) for name in ("measures", "curves")}
    familiarity = dict(classifier.familiarity)
    for name in ("gei", "sei"):
        networks[name] = Network(classifier.network(name).weights)
        networks[name].weights[-4][:, 8:] = 0
        familiarity[name] = replace(familiarity[name], prototypes=familiarity[name].prototypes[:8])
    return replace(classifier, network=networks.__getitem__, familiarity=familiarity)


def summarize_response(response):
    summary = {"status": response.status_code, "content_type": response["Content-Type"]}
    content = response.getvalue()
    if response.status_code != 200 or "pdf" in summary["content_type"]:
        return summary
    if "/files/" in response.request["PATH_INFO"]:
        return summary | {"sha256": hashlib.sha256(content).hexdigest()}
    if "json" in summary["content_type"]:
        data = json.loads(content)
        # A FHIR bundle carries the time of the request.
        data.pop("timestamp", None)
        return summary | {"json": data}
    return summary | {"csv": content.decode()}


def run_portal(*arguments, **options):
    subprocess.run([sys.executable, "-P", "-m", "portal", *arguments], check=True, **options)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        main(Path(sys.argv[1]).resolve(), Path(directory))
