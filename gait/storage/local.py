"""The storage backend for a local directory."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage
from django.http import Http404, HttpRequest, HttpResponseBase
from whitenoise.responders import SlicedFile

from gait.storage import FileEntry, PatientFileStorage
from gait.storage.responses import build_file_response

# Uploads stop before the disk is full, because the database may share it.
_RESERVE_BYTES = 200 * 10**6


def has_free_space(directory: str | os.PathLike[str], size: int = 0) -> bool:
    """Return whether `directory`'s disk can take `size` more bytes and keep its reserve."""
    return shutil.disk_usage(directory).free > size + _RESERVE_BYTES


def flush_to_disk(path: Path, root: Path) -> None:
    """Call fsync on `path` and on its parent directories up to `root`, which may all be new."""
    for synced_path in (
        path,
        *(directory for directory in path.parents if directory.is_relative_to(root)),
    ):
        descriptor = os.open(synced_path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class LocalStorage(FileSystemStorage, PatientFileStorage):
    def _save(self, name: str, content: Any) -> str:
        """Save and fsync: a committed row will refer to the file, even after a power failure."""
        try:
            saved_name: str = super()._save(name, content)  # type: ignore[misc]
        except OSError:
            self.delete(name)
            raise
        flush_to_disk(Path(self.path(saved_name)), Path(self.location))
        return saved_name

    def build_response(
        self, name: str, request: HttpRequest, headers: Mapping[str, str]
    ) -> HttpResponseBase:
        path = Path(self.path(name))

        def open_range(offsets: range) -> Any:
            file = path.open("rb")
            # A plain file object lets the server use sendfile.
            is_whole_file = len(offsets) == file_stat.st_size
            return file if is_whole_file else SlicedFile(file, offsets[0], offsets[-1])

        try:
            file_stat = path.stat()
            etag = f'"{file_stat.st_mtime_ns:x}-{file_stat.st_size:x}"'
            return build_file_response(
                request, headers, size=file_stat.st_size, etag=etag, open_range=open_range
            )
        except FileNotFoundError as error:
            raise Http404 from error

    @contextmanager
    def open_local_path(self, name: str) -> Iterator[Path]:
        yield Path(self.path(name))

    def list_entries(self) -> Iterator[FileEntry]:
        # Unlike `Path.rglob`, it skips a directory that is deleted during the walk.
        for directory, _, names in os.walk(self.location):
            for path in (Path(directory, name) for name in names):
                try:
                    file_stat = path.stat()
                except FileNotFoundError:
                    continue
                modified_at = datetime.fromtimestamp(file_stat.st_mtime, UTC)
                yield FileEntry(
                    str(path.relative_to(self.location)), file_stat.st_size, modified_at
                )

    def delete_directory(self, name: str) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self.path(name))

    def is_ready(self) -> bool:
        return os.access(self.location, os.W_OK) and has_free_space(self.location)
