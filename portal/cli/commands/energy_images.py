"""`gait-portal energy-images`: write a data set's GEIs or SEIs as PNG files."""

import sys
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ml.datasets.errors import ResearchInputError
from ml.datasets.preprocessing import generate_examples, select_best_sources
from ml.energy_images.files import encode_png
from ml.experiments.config import ExperimentConfig, select_sources
from ml.pose.silhouette import IMAGE_SIZE_PX


def run_command(form: str, **options: Any) -> int:
    config = ExperimentConfig.from_options(options)
    for data_directory in config.data_directories:
        if config.output_directory.resolve().is_relative_to(data_directory.resolve()):
            raise ResearchInputError(f"--out must be outside the data directory {data_directory}")
    try:
        image_count = _write_images(config, form)
    except OSError as error:
        raise ResearchInputError(str(error)) from error
    if not image_count:
        raise ResearchInputError(f"The data holds nothing from which a {form.upper()} can be made.")
    print(f"Wrote {image_count} {form.upper()}s to {config.output_directory}")
    return 0


def _write_images(config: ExperimentConfig, form: str) -> int:
    """Write the images into one directory per label and subject, and return their count."""
    preprocessing = config.build_preprocessing_config(form, IMAGE_SIZE_PX)
    sources = select_best_sources(select_sources(config), preprocessing)
    image_count = 0
    for source in tqdm(sources, unit="recording", leave=False):
        directory = config.output_directory / source.label / source.subject_id.replace("/", "-")
        prefix = f"{form}-{source.collection}-{source.original_subject_id}{source.recording_name}"
        prefix = prefix.replace("/", "-")
        images = generate_examples(source, preprocessing, _report_skipped_input)
        for image_number, image in enumerate(images, start=1):
            directory.mkdir(parents=True, exist_ok=True)
            (directory / f"{prefix}-{image_number}.png").write_bytes(encode_png(image))
            image_count += 1
    return image_count


def _report_skipped_input(path: Path, reason: str) -> None:
    tqdm.write(f"Skipped {path}: {reason}", sys.stderr)
