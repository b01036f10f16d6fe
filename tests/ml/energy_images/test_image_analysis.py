"""Classification of energy image files in common formats, sizes and intensities."""

import numpy as np
import pytest
from PIL import Image, ImageOps

from ml.analysis import analyze
from ml.core.errors import InputRejectedError, RejectionReason
from ml.core.subject import Subject
from ml.energy_images.files import convert_to_uint8
from ml.energy_images.sei import compute_sei
from ml.synthetic.motion import SyntheticGait
from ml.synthetic.rendering import render_gait
from ml.video.encode import write_mp4
from tests.support.tracks import compute_near_side_angles

# One worker runs the whole module, so the GEIs are computed and TensorFlow is loaded only once.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("energy_image_analysis")]

GAITS_BY_LABEL = {
    "normal": SyntheticGait(),
    "propulsive": SyntheticGait(stride_scale=0.45, trunk_lean_deg=25),
}
# By file name, whose suffix selects the format.
SEI_TRANSFORMS = {
    "plain.png": lambda image: image,
    "photo.JPG": lambda image: image.convert("RGB"),
    "mirrored.png": ImageOps.mirror,
    "on white.bmp": ImageOps.invert,
    "large.webp": lambda image: image.resize((900, 900)),
    "dim.png": lambda image: image.point(lambda value: value // 2),
    "sixteen bits.tif": lambda image: Image.fromarray(np.asarray(image, np.uint16) * 257),
    "palette.png": lambda image: image.convert("P"),
}
GEI_TRANSFORMS = SEI_TRANSFORMS | {
    "small.png": lambda image: image.resize((64, 64)),
    "narrow.png": lambda image: image.crop((40, 0, 190, 224)),
    "off center.png": lambda image: ImageOps.expand(image, (90, 30, 0, 10)),
}


@pytest.fixture(scope="module")
def geis_by_label(synthetic_video, tmp_path_factory):
    propulsive_video = tmp_path_factory.mktemp("propulsive") / "a.mp4"
    write_mp4(render_gait(GAITS_BY_LABEL["propulsive"], size=(960, 540)), propulsive_video)
    videos = {"normal": synthetic_video, "propulsive": propulsive_video}
    return {label: analyze(video, Subject()).gei for label, video in videos.items()}


def analyze_image(image, path, transform=SEI_TRANSFORMS["plain.png"]):
    transform(Image.fromarray(convert_to_uint8(image))).save(path)
    return analyze(path, Subject(), with_explanation=True)


@pytest.mark.parametrize("file_name", GEI_TRANSFORMS)
def test_analyze_gei_label_is_invariant_to_encoding(geis_by_label, tmp_path, file_name):
    for label, gei in geis_by_label.items():
        analysis = analyze_image(gei, tmp_path / file_name, GEI_TRANSFORMS[file_name])
        assert analysis.gait_type.label == label
        assert list(analysis.gait_type.contributions) == ["gei"]
        assert sum(analysis.explanation.attention.values()) == pytest.approx(1)


def test_analyze_gei_has_no_associated_condition(geis_by_label, tmp_path):
    gait_type = analyze_image(geis_by_label["propulsive"], tmp_path / "a.png").gait_type
    assert gait_type.evidence == "simulated"
    assert gait_type.get_associated_condition() is None


@pytest.mark.parametrize("file_name", SEI_TRANSFORMS)
def test_analyze_sei_uses_sei_network_for_any_encoding(tmp_path, file_name):
    for label, gait in GAITS_BY_LABEL.items():
        sei = compute_sei(compute_near_side_angles(gait))
        gait_type = analyze_image(sei, tmp_path / file_name, SEI_TRANSFORMS[file_name]).gait_type
        assert gait_type.label == label
        assert list(gait_type.contributions) == ["sei"]


def test_analyze_image_without_upright_person_is_uncertain(geis_by_label, tmp_path):
    gei = geis_by_label["normal"]
    rows, columns = np.mgrid[-1:1:224j, -1:1:224j]
    blobs = [np.exp(-3 * rows**2 - sharpness * columns**2) for sharpness in (6, 40)]
    for image in (gei[::-1], gei.T, gei[110:], *blobs):
        assert analyze_image(image, tmp_path / "a.png").gait_type.label == "uncertain"


def test_analyze_image_that_is_not_energy_image_is_rejected(geis_by_label, tmp_path):
    gei = geis_by_label["normal"]
    for image, message in (
        (np.zeros((224, 224)), "blank"),
        (np.random.default_rng(0).random((224, 224)), "no plain background"),
        (gei > 0.5, "no movement"),
        (gei[::10, ::10], "under 32 pixels"),
        (np.zeros((3200, 3200)), "larger than 4K"),
    ):
        with pytest.raises(InputRejectedError, match=message) as raised:
            analyze_image(image, tmp_path / "a.png")
        assert raised.value.reason is RejectionReason.UNSUPPORTED_IMAGE
