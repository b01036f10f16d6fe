"""The `experiment` and `energy-images` commands, from a data set on disk to their output files."""

import csv
import subprocess
import sys

import cv2
import numpy as np
import pytest

from ml.datasets.discovery import find_sources
from ml.synthetic.motion import SyntheticGait
from portal.cli.main import main
from tests.support.silhouettes import create_empty_files, render_silhouettes, write_frames
from tests.support.tracks import create_exact_track, write_openpose

pytestmark = pytest.mark.slow

GAIT_IT_CLASSES = ("Diplegic", "Hemiplegic", "Neuropathic", "Normal", "Parkinson")


def test_experiment_paper_a_reports_its_results_beside_the_published_ones(tmp_path):
    subjects = [("it", f"s{number}", "side_view") for number in range(1, 6)]
    subjects.append(("ist", "sub1", ""))
    for class_index, class_name in enumerate(GAIT_IT_CLASSES):
        gait = SyntheticGait(trunk_lean_deg=15 * class_index)
        frames = render_silhouettes(gait, duration_s=1, fps=3)
        gei = np.mean([frame[:, :180] for frame in frames], axis=0)
        for collection, subject, view in subjects:
            directory = tmp_path / collection / class_name / subject / "GEIs" / view / "<trial>"
            write_frames(directory, [gei.astype(np.uint8)] * 3, "GEI{}.jpg")
    (directory / "GEI9.jpg").write_text("not an image")

    options = "it ist --out out --models gait-cnn --form gei --size 32 --epochs 15 --first-folds 1"
    command = [sys.executable, "-m", "portal", "experiment", "paper-a", *options.split()]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert process.returncode == 0, process.stderr
    assert "GEI9.jpg" in process.stderr
    with (tmp_path / "out/paper-a/accuracy.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [(row["Paper's %"], row["Tested"]) for row in rows] == [
        ("93.4", "45 of 3 people"),
        ("89.8", "15 of 1 people"),
    ]
    assert float(rows[1]["Accuracy %"]) > 50
    page = (tmp_path / "out/paper-a.html").read_text()
    for expected_text in ("(1,684,421)", "(87)", "&lt;trial&gt;", "curves-2.svg"):
        assert expected_text in page


def test_energy_images_writes_a_readable_dataset(tmp_path, synthetic_video, capsys):
    data_directory = create_empty_files(tmp_path / "data", "upright/p1/corrupt.mp4")
    (data_directory / "upright/p1/trial.mp4").symlink_to(synthetic_video)
    stooped_gait = SyntheticGait(trunk_lean_deg=30)
    write_frames(data_directory / "stooped/p2/trial", render_silhouettes(stooped_gait, line_px=2))
    write_openpose(data_directory / "stooped/p2/keypoints", create_exact_track(stooped_gait))

    options = ["--per", "walk", "--fps", "30", "--out", str(tmp_path / "out")]
    assert main(["energy-images", "sei", str(data_directory), *options]) == 0

    sources = find_sources(tmp_path / "out")
    assert [(source.label, source.subject_id, len(source.file_names)) for source in sources] == [
        ("stooped", "p2", 2),
        ("upright", "p1", 1),
    ]
    assert cv2.imread(next(sources[1].paths)).shape == (224, 224, 3)
    assert "corrupt.mp4" in capsys.readouterr().err
