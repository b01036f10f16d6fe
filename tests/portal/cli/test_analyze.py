import json
import re

import pytest

from ml.synthetic.motion import SyntheticGait
from portal.cli.main import main
from tests.support.tracks import create_exact_track, write_openpose


def run_analyze(capsys, *arguments):
    assert main(["analyze", *map(str, arguments)]) == 0
    return capsys.readouterr().out


@pytest.fixture
def two_person_directory(tmp_path):
    """Write OpenPose files of two people, at 108 and 80 steps/min."""
    first_track = create_exact_track(SyntheticGait())
    second_track = create_exact_track(SyntheticGait(cadence_spm=80), direction=-1)
    return write_openpose(tmp_path / "openpose", first_track, second_track)


@pytest.mark.slow
def test_analyze_json_prints_one_line_per_input_after_rejection(capsys, synthetic_video):
    output = run_analyze(capsys, "missing.mov", synthetic_video, "--height-cm", 170, "--json")
    rejection, analysis = map(json.loads, output.splitlines())
    assert (rejection["file"], rejection["status"]) == ("missing.mov", "refused")
    assert rejection["reason"]["code"] == "unreadable"
    assert (analysis["status"], analysis["reason"], analysis["findings"]) == ("ok", None, [])
    assert set(analysis["events"][0]) == {"kind", "side", "time_s"}
    assert set(analysis["measures"]["speed_mps"]) == {"value", "low", "high"}
    assert sum(analysis["gait_type"]["probabilities"].values()) == pytest.approx(1, abs=0.001)


@pytest.mark.slow
def test_analyze_with_pictures_prints_table_and_saves_classifiable_images(
    capsys, tmp_path, synthetic_video
):
    output = run_analyze(capsys, synthetic_video, "--pictures", tmp_path)
    assert re.search(r"Cadence +10[789] steps/min +\d+ to \d+ +\d+ to \d+", output)
    assert "Attention: " in output
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        f"1-walk-{name}.png" for name in ("gei", "grad_cam", "saliency", "sei")
    ]

    output = run_analyze(capsys, tmp_path / "1-walk-gei.png", tmp_path / "1-walk-sei.png", "--json")
    labels = [json.loads(line)["gait_type"]["label"] for line in output.splitlines()]
    assert labels == ["normal", "normal"]


def test_analyze_with_two_people_lists_walker_option(capsys, two_person_directory):
    output = run_analyze(capsys, two_person_directory, "--fps", 30)
    assert "--walker 2: seen from 0.0 to 6.0 s" in output


@pytest.mark.slow
def test_analyze_applies_walker_and_slowdown_options(capsys, two_person_directory):
    cadences_spm = set()
    for person_number in (1, 2):
        options = ("--fps", 15, "--walker", person_number, "--slowed-by", 2, "--json")
        analysis = json.loads(run_analyze(capsys, two_person_directory, *options))
        cadences_spm.add(round(analysis["measures"]["cadence_spm"]["value"]))
    assert cadences_spm == {80, 108}
