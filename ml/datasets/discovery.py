"""Find the recordings in a data set's directory, by recognizing its layout."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ml.datasets.casia import match_casia_layout
from ml.datasets.errors import ResearchInputError
from ml.datasets.gait_it import match_gait_it_layout
from ml.datasets.init_gait import match_init_layout
from ml.datasets.sources import RecordingSource, SourceKind, get_natural_sort_key
from ml.energy_images.files import has_image_suffix

_VIDEO_SUFFIXES = {".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm", ".mts", ".mpg", ".wmv", ".3gp"}
_ARCHIVE_SUFFIXES = {".zip", ".tar", ".gz", ".tgz", ".xz", ".rar", ".7z"}
_SPLIT_DIRECTORY_NAMES = {"train", "training", "test", "testing", "val", "valid", "validation"}
_LAYOUT_MATCHERS = (match_gait_it_layout, match_casia_layout, match_init_layout)
_SUPPORTED_LAYOUTS = (
    "GAIT-IT, GAIT-IST, CASIA B or C, INIT, or CLASS/SUBJECT/ directories of videos or images"
)


def find_sources(root: Path) -> list[RecordingSource]:
    """Return the sources under `root`, which has a published or the CLASS/SUBJECT/ layout."""
    if not root.is_dir():
        advice = "extract it first" if root.is_file() else "it does not exist"
        raise ResearchInputError(f"{root} is not a directory: {advice}.")
    names_by_directory = dict(_scan_directories(root))
    matches = {
        directory: _match_published_layout(directory, file_names)
        for directory, file_names in names_by_directory.items()
    }
    unmatched = [directory for directory, sources in matches.items() if sources is None]
    if len(unmatched) == len(matches):
        return _parse_generic_layout(root, names_by_directory)
    if unmatched:
        raise ResearchInputError(f"{unmatched[0]} does not match the layout of the rest of {root}.")
    return [source for sources in matches.values() for source in sources or ()]


def _scan_directories(root: Path) -> Iterator[tuple[Path, list[str]]]:
    """Yield each directory that contains images, videos or keypoints, with those files' names."""

    def raise_scan_error(error: OSError) -> None:
        raise ResearchInputError(f"Cannot read {error.filename}: {error.strerror}")

    for directory, subdirectories, names in os.walk(
        root, onerror=raise_scan_error, followlinks=True
    ):
        subdirectories[:] = sorted(filter(_is_visible, subdirectories), key=get_natural_sort_key)
        file_names = [name for name in names if _is_visible(name) and _get_source_kind(name)]
        if file_names:
            yield Path(directory), sorted(file_names, key=get_natural_sort_key)


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "__MACOSX"))


def _get_source_kind(file_name: str) -> SourceKind | None:
    path = Path(file_name)
    if file_name.endswith("_keypoints.json"):
        return SourceKind.KEYPOINTS
    if has_image_suffix(path):
        return SourceKind.IMAGES
    return SourceKind.VIDEO if path.suffix.lower() in _VIDEO_SUFFIXES else None


def _match_published_layout(
    directory: Path, file_names: Sequence[str]
) -> list[RecordingSource] | None:
    image_names = tuple(name for name in file_names if _get_source_kind(name) is SourceKind.IMAGES)
    for match_layout in _LAYOUT_MATCHERS:
        if (sources := match_layout(directory, image_names)) is not None:
            return sources
    return None


def _parse_generic_layout(
    root: Path, names_by_directory: Mapping[Path, list[str]]
) -> list[RecordingSource]:
    """Parse CLASS/SUBJECT/ and CLASS/SUBJECT/RECORDING/ directories.

    A subject name has no prefix, so it identifies one subject across all classes and data sets.
    That cannot leak a subject from a training set into a test set.
    """
    if not names_by_directory:
        archives = (path for path in root.rglob("*") if path.suffix.lower() in _ARCHIVE_SUFFIXES)
        if archive := next(archives, None):
            advice = f"Extract {archive} and any other archives first."
        else:
            advice = f"Expected {_SUPPORTED_LAYOUTS}."
        raise ResearchInputError(f"{root} contains no images, videos or keypoints. {advice}")
    # Archives often extract into an extra top-level directory.
    top_directory = Path(os.path.commonpath(list(names_by_directory)))
    collection = root.resolve().name
    sources = []
    for directory, file_names in names_by_directory.items():
        label, subject_id, *recording_parts = _parse_generic_path(directory, top_directory)
        names_by_source: dict[tuple[SourceKind, str], list[str]] = {}
        for file_name in file_names:
            kind = _get_source_kind(file_name) or SourceKind.IMAGES
            parts = [*recording_parts, file_name] if kind is SourceKind.VIDEO else recording_parts
            names_by_source.setdefault((kind, "-".join(parts)), []).append(file_name)
        sources += [
            RecordingSource(
                collection, subject_id, label, recording_name, kind, directory, tuple(names)
            )
            for (kind, recording_name), names in names_by_source.items()
        ]
    return sources


def _parse_generic_path(directory: Path, top_directory: Path) -> list[str]:
    """Return the class label, the subject ID and, if there is one, the recording name."""
    parts = [part.strip().casefold() for part in directory.relative_to(top_directory).parts]
    if len(parts) > 2 and parts[0] == parts[1]:
        del parts[0]
    if parts and parts[0] in _SPLIT_DIRECTORY_NAMES:
        raise ResearchInputError(
            f"{top_directory} is already split into training and test sets. "
            "Pass each set as a DATA argument; the experiment splits them by subject."
        )
    if len(parts) not in (2, 3):
        raise ResearchInputError(
            f"{directory} has an unknown layout. "
            f"Expected {_SUPPORTED_LAYOUTS}, with two or more classes."
        )
    return parts
