"""Variations in how a video is recorded and encoded. None should change its analysis."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from ml.core.arrays import UInt8Array
from ml.video.decode import Frame, rotate_image
from ml.video.exposure import PQ_TRANSFER_CHARACTERISTIC

ImageTransform = Callable[[UInt8Array], UInt8Array]
FrameResampler = Callable[[Sequence[Frame]], Iterable[Frame]]

# FFmpeg's enum values for BT.2020 (both its primaries and its color space) and for HLG.
_BT2020 = 9
_HLG_TRANSFER_CHARACTERISTIC = 18
_BT709_TO_BT2020 = np.array([[0.627, 0.329, 0.043], [0.069, 0.920, 0.011], [0.016, 0.088, 0.896]])
_ENCODER_OPTIONS = {
    "h264": {"preset": "ultrafast", "crf": "21"},
    "hevc": {"preset": "ultrafast", "crf": "23", "x265-params": "log-level=none"},
    "vp8": {"deadline": "realtime", "cpu-used": "8", "b": "2500k"},
    "mpeg4": {"b": "4000k"},
}
# A browser streams its WebM, so the file has no duration in its header.
_MUXER_OPTIONS = {".webm": {"live": "1"}, ".mp4": {"movflags": "use_metadata_tags"}}


@dataclass(frozen=True)
class VideoVariation:
    transform_frame: ImageTransform = lambda rgb: rgb
    resample_frames: FrameResampler = iter
    suffix: str = ".mp4"
    codec: str = "h264"
    fps: int = 30
    options: dict[str, str] = field(default_factory=dict)
    """Encoder options that override the codec's defaults."""
    display_rotation_deg: int = 0
    hdr_transfer: int = 0
    """FFmpeg's transfer characteristic for 10-bit HDR, or 0 for SDR."""
    capture_fps: int = 0
    """The capture frame rate that Android writes for slow motion, or 0 to omit the tag."""

    def write_video(self, frames: Sequence[Frame], path_stem: Path) -> Path:
        """Encode this variation of `frames` at `path_stem` plus `suffix`, and return that path."""
        path = path_stem.with_suffix(self.suffix)
        with av.open(str(path), "w", options=_MUXER_OPTIONS.get(self.suffix, {})) as container:
            if self.capture_fps:
                container.metadata["com.android.capture.fps"] = f"{self.capture_fps:f}"
            encoder_options = _ENCODER_OPTIONS[self.codec] | self.options
            stream = container.add_stream(self.codec, self.fps, encoder_options)
            assert isinstance(stream, av.VideoStream)
            self._configure_stream(stream, self.transform_frame(frames[0].rgb))
            for frame in self.resample_frames(frames):
                rgb = self.transform_frame(frame.rgb)
                video_frame = av.VideoFrame.from_ndarray(rgb, format="rgb24")
                if self.hdr_transfer:
                    video_frame = video_frame.reformat(format="yuv420p10le", dst_colorspace=_BT2020)
                video_frame.pts = round(frame.time_s * self._ticks_per_second)
                container.mux(stream.encode(video_frame))
            container.mux(stream.encode())
        return path

    @property
    def _ticks_per_second(self) -> int:
        return self.fps if self.suffix == ".avi" else 12000

    def _configure_stream(self, stream: av.VideoStream, first_rgb: UInt8Array) -> None:
        context = stream.cctx
        context.height, context.width = first_rgb.shape[:2]
        context.time_base = Fraction(1, self._ticks_per_second)
        if self.display_rotation_deg:
            stream.set_display_rotation(self.display_rotation_deg)
        if self.hdr_transfer:
            context.pix_fmt = "yuv420p10le"
            context.color_primaries = _BT2020
            context.colorspace = _BT2020
            context.color_trc = self.hdr_transfer


def _create_resizer(width: int) -> ImageTransform:
    def resize_image(rgb: UInt8Array) -> UInt8Array:
        size = (width, round(width * rgb.shape[0] / rgb.shape[1] / 2) * 2)
        return np.asarray(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA), np.uint8)

    return resize_image


def _pad_to_portrait(rgb: UInt8Array) -> UInt8Array:
    """Fit the full width of `rgb` into 1080 by 1920 pixels, as if recorded from further away."""
    resized = _create_resizer(1080)(rgb)
    top_px = (1920 - len(resized)) // 2
    return np.pad(resized, ((top_px, 1920 - len(resized) - top_px), (0, 0), (0, 0)), "edge")


def _tilt_image(rgb: UInt8Array) -> UInt8Array:
    size = rgb.shape[1::-1]
    matrix = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), 5, 0.95)
    return np.asarray(cv2.warpAffine(rgb, matrix, size, borderMode=cv2.BORDER_REPLICATE), np.uint8)


def _create_exposure_transform(*, gain: float, noise_sd: float) -> ImageTransform:
    def apply_exposure(rgb: UInt8Array) -> UInt8Array:
        seed = int(rgb[::40, ::40].sum())
        noise = np.random.default_rng(seed).standard_normal(rgb.shape, "f")
        return np.asarray((rgb * np.float32(gain) + noise_sd * noise).clip(0, 255), np.uint8)

    return apply_exposure


def _create_hdr_variation(transfer_characteristic: int) -> VideoVariation:
    """Map SDR white to 203 nits, which is 75% of the HLG signal (ITU-R BT.2408)."""

    def convert_to_hdr(rgb: UInt8Array) -> UInt8Array:
        linear = cv2.transform((rgb / np.float32(255)) ** 2.4, _BT709_TO_BT2020)
        if transfer_characteristic == PQ_TRANSFER_CHARACTERISTIC:
            power = (linear * 0.0203) ** 0.1593
            signal = ((0.8359 + 18.8516 * power) / (1 + 18.6875 * power)) ** 78.84
        else:
            scene = 12 * 0.265 * linear ** (1 / 1.2)
            logarithmic = 0.1788 * np.log(np.maximum(scene, 1) - 0.2847) + 0.5599
            signal = np.where(scene < 1, np.sqrt(scene) / 2, logarithmic)
        return np.asarray(255 * signal + 0.5, np.uint8)

    return VideoVariation(convert_to_hdr, codec="hevc", hdr_transfer=transfer_characteristic)


def _create_frame_repeater(repeat_count: int, slowdown_factor: int = 1) -> FrameResampler:
    """Simulate a higher frame rate by repeating each frame of a 30 fps source."""
    return lambda frames: (
        replace(frame, time_s=slowdown_factor * (frame.time_s + index / (30 * repeat_count)))
        for frame in frames
        for index in range(repeat_count)
    )


def _drop_random_frames(frames: Sequence[Frame]) -> Iterator[Frame]:
    rng = np.random.default_rng(0)
    return (frame for index, frame in enumerate(frames) if index == 0 or rng.random() > 0.25)


VIDEO_VARIATIONS = {
    "portrait": VideoVariation(_pad_to_portrait),
    "rotated by metadata": VideoVariation(
        lambda rgb: rotate_image(rgb, 1), display_rotation_deg=-90, suffix=".mov"
    ),
    "sideways, left": VideoVariation(lambda rgb: rotate_image(rgb, 1)),
    "sideways, right": VideoVariation(lambda rgb: rotate_image(rgb, 3)),
    "upside down": VideoVariation(lambda rgb: rotate_image(rgb, 2)),
    "HEVC": VideoVariation(codec="hevc", suffix=".mov"),
    "10-bit HDR, HLG": _create_hdr_variation(_HLG_TRANSFER_CHARACTERISTIC),
    "10-bit HDR, PQ": _create_hdr_variation(PQ_TRANSFER_CHARACTERISTIC),
    "WebM from a browser": VideoVariation(codec="vp8", suffix=".webm"),
    "AVI": VideoVariation(codec="mpeg4", suffix=".avi"),
    "shrunk by a messenger": VideoVariation(
        _create_resizer(480), options={"preset": "fast", "crf": "31"}
    ),
    "15 frames a second": VideoVariation(resample_frames=lambda frames: frames[::2], fps=15),
    "240 frames a second": VideoVariation(resample_frames=_create_frame_repeater(8), fps=240),
    "uneven frame rate": VideoVariation(resample_frames=_drop_random_frames),
    "slow motion, stated": VideoVariation(
        resample_frames=_create_frame_repeater(4, slowdown_factor=4), capture_fps=120
    ),
    "4K": VideoVariation(_create_resizer(3840)),
    "dim": VideoVariation(_create_exposure_transform(gain=0.18, noise_sd=2)),
    "noisy": VideoVariation(_create_exposure_transform(gain=0.8, noise_sd=18)),
    "tilted 5°": VideoVariation(_tilt_image),
}
