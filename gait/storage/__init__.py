"""Storage for patients' files: a private local directory, or an S3 bucket shared by machines."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, cast

from django.core.files.storage import Storage, default_storage
from django.http import HttpRequest, HttpResponseBase


class StorageUnavailableError(OSError):
    """A transient storage failure: a later attempt may succeed."""


class FileEntry(NamedTuple):
    name: str
    size: int
    modified_at: datetime


class PatientFileStorage(Storage):
    """Django's storage interface, with the further operations that both backends implement."""

    def build_response(
        self, name: str, request: HttpRequest, headers: Mapping[str, str]
    ) -> HttpResponseBase:
        """Stream the file `name`. Honor a Range header, which browsers need to seek in a video."""
        raise NotImplementedError

    def open_local_path(self, name: str) -> AbstractContextManager[Path]:
        """Provide a local path to the contents of `name`, valid inside the `with` block."""
        raise NotImplementedError

    def list_entries(self) -> Iterator[FileEntry]:
        """Yield every stored file, recursively."""
        raise NotImplementedError

    def list_names(self) -> Iterator[str]:
        return (entry.name for entry in self.list_entries())

    def delete_directory(self, name: str) -> None:
        """Delete every file under `name`. A missing directory is not an error."""
        raise NotImplementedError

    def is_ready(self) -> bool:
        """Return whether the storage passes its health check."""
        raise NotImplementedError


def get_storage() -> PatientFileStorage:
    return cast(PatientFileStorage, default_storage)
