"""An admin fine-tunes a model on a real server, while an upload arrives and the trainer dies."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support.api_client import ApiClient
from tests.support.browser import (
    assert_accessible,
    click_button,
    follow_link,
    sign_in,
    submit_totp_code,
)
from tests.support.server import PortalServer, kill_processes
from tests.support.waiting import wait_until

_SEED_SCRIPT = """
from allauth.mfa.totp.internal.auth import TOTP
from accounts.models import User
from gait.models import ClinicType
from tests.support.recordings import LEANING_BACK, create_reviewed_recording
from tests.support.auth import TOTP_SECRET
TOTP.activate(User.objects.create_superuser("admin@example.org", "password"), TOTP_SECRET)
ClinicType.objects.create(code=LEANING_BACK, name="Leaning back")
for label in ["normal", LEANING_BACK] * 6:
    create_reviewed_recording(User.objects.get(email="clinician1@example.org"), label)
"""


def test_fine_tuning_survives_kill_and_does_not_block_uploads(tmp_path, open_page, synthetic_video):
    video = synthetic_video.read_bytes()
    with PortalServer(tmp_path / "home", PYTHONPATH=str(Path(__file__).parents[2])) as server:
        api = ApiClient(server)
        page = open_page(1280)
        server.run_python(_SEED_SCRIPT)
        page.goto(server.url)
        sign_in(page, "admin@example.org", "password")
        submit_totp_code(page)
        follow_link(page, "Models")
        click_button(page, "Train a model")
        expect(page.get_by_text("uploads go first")).to_be_visible(timeout=120_000)
        assert_accessible(page)
        kill_processes(server.find_processes("portal.server.trainer"))
        wait_until(lambda: server.find_processes("portal.server.trainer"))
        api.assert_assessed_once(api.upload(video), video)
        expect(page.get_by_text("uploads go first")).to_be_visible()
        expect(page.get_by_text("Mean of the types")).to_be_visible(timeout=900_000)
        assert_accessible(page)
        click_button(page, "Activate")
        expect(page.get_by_text("now classified by Clinic model 1")).to_be_visible()
        assert_accessible(page)
        version = api.request("GET", "model/").json()["version"]
        recording_id = api.upload(video + b"0")
        api.wait_for_status(recording_id, "done")
        (assessment,) = api.get_json(f"assessments/?recording={recording_id}")["results"]
        assert assessment["versions"]["classifier"] == version
        assert assessment["gait_type"]["label"] == "normal"
        click_button(page, "Roll back to the starter model")
        expect(page.get_by_text("now classified by the starter")).to_be_visible()
        assert api.request("GET", "model/").json()["version"] != version
        wait_until(lambda: not server.find_processes("portal.server.trainer"), timeout_s=20)
