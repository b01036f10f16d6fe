"""The storage backend for an S3 bucket."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from io import BufferedIOBase
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponseBase
from storages.backends.s3 import S3Storage

from gait.storage import FileEntry, PatientFileStorage
from gait.storage.responses import build_file_response
from gait.storage.s3_errors import HTTP_NOT_IMPLEMENTED, get_http_status, translate_errors

_MAX_MEMORY_BYTES = 2**18
_READ_TIMEOUT_S = 30


class _ObjectBody(BufferedIOBase):
    """A GetObject body that raises StorageUnavailableError if it is cut short."""

    def __init__(self, body: Any) -> None:
        self._body = body

    @translate_errors()
    def read(self, size: int | None = -1) -> bytes:
        return bytes(self._body.read(None if size is None or size < 0 else size))

    def close(self) -> None:
        super().close()
        self._body.close()


class S3BucketStorage(S3Storage, PatientFileStorage):  # type: ignore[misc]
    """An S3 bucket. Every operation raises the errors of `translate_errors`."""

    def __init__(self, url: str) -> None:
        url_parts = urlsplit(url)
        super().__init__(
            endpoint_url=f"{url_parts.scheme}://{url_parts.netloc.rpartition('@')[2]}",
            bucket_name=url_parts.path.strip("/"),
            # Always passed, or boto would query the instance metadata service for credentials.
            access_key=unquote(url_parts.username or ""),
            secret_key=unquote(url_parts.password or ""),
            region_name=parse_qs(url_parts.query).get("region", ["us-east-1"])[0],
            client_config=Config(
                s3={"addressing_style": "path"},
                connect_timeout=3,
                read_timeout=_READ_TIMEOUT_S,
                retries={"total_max_attempts": 2},
                # Not every S3 server supports the newer checksums.
                request_checksum_calculation="when_required",
            ),
            file_overwrite=False,
            max_memory_size=_MAX_MEMORY_BYTES,
        )

    @property
    def _client(self) -> Any:
        return self.connection.meta.client

    @translate_errors()
    def _open(self, name: str, mode: str = "rb") -> Any:
        """Download now. S3File would do so at its first read, outside `translate_errors`."""
        return super()._open(name, mode).open()

    @translate_errors()
    def _save(self, name: str, content: Any) -> str:
        return str(super()._save(name, content))

    @translate_errors()
    def exists(self, name: str) -> bool:
        return bool(super().exists(name))

    @translate_errors()
    def size(self, name: str) -> int:
        return int(super().size(name))

    @translate_errors()
    def listdir(self, name: str) -> tuple[list[str], list[str]]:
        directories, names = super().listdir(name)
        return directories, names

    @translate_errors()
    def get_modified_time(self, name: str) -> datetime:
        modified_at: datetime = super().get_modified_time(name)
        return modified_at

    def build_response(
        self, name: str, request: HttpRequest, headers: Mapping[str, str]
    ) -> HttpResponseBase:
        """Proxy the object. A presigned URL would outlive the permission and bypass the audit."""
        object_location = {"Bucket": self.bucket_name, "Key": name}

        def open_range(offsets: range) -> Any:
            header = f"bytes={offsets[0]}-{offsets[-1]}"
            result = self._client.get_object(
                **object_location, Range=header, IfMatch=metadata["ETag"]
            )
            return _ObjectBody(result["Body"])

        try:
            with translate_errors():
                metadata = self._client.head_object(**object_location)
                return build_file_response(
                    request,
                    headers,
                    size=metadata["ContentLength"],
                    etag=metadata["ETag"],
                    open_range=open_range,
                )
        except FileNotFoundError as error:
            raise Http404 from error

    @contextmanager
    def open_local_path(self, name: str) -> Iterator[Path]:
        with NamedTemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as local_copy:
            with translate_errors():
                self._client.download_fileobj(self.bucket_name, name, local_copy)
            local_copy.flush()
            yield Path(local_copy.name)

    def list_entries(self) -> Iterator[FileEntry]:
        with translate_errors():
            for item in self._paginate("list_objects", "", "Contents"):
                yield FileEntry(item["Key"], item["Size"], item["LastModified"])

    def delete(self, name: str) -> None:
        if not name:
            raise ValueError("name must not be empty")
        self._delete_objects(name, lambda key: key == name)

    def delete_directory(self, name: str) -> None:
        self._delete_objects(f"{name}/", lambda key: True)

    def is_ready(self) -> bool:
        try:
            self._client.head_bucket(Bucket=self.bucket_name)
        except BotoCoreError, ClientError:
            return False
        return True

    @translate_errors()
    def _delete_objects(self, prefix: str, is_selected: Callable[[str], bool]) -> None:
        """Delete every version and delete marker of the selected keys under `prefix`."""
        try:
            items = list(
                self._paginate("list_object_versions", prefix, "Versions", "DeleteMarkers")
            )
            for item in items:
                if is_selected(item["Key"]):
                    self._delete_object(Key=item["Key"], VersionId=item["VersionId"])
        except ClientError as error:
            if get_http_status(error) not in (403, HTTP_NOT_IMPLEMENTED):
                raise
            for item in list(self._paginate("list_objects", prefix, "Contents")):
                if is_selected(item["Key"]):
                    self._delete_unversioned_object(item["Key"])

    def _delete_unversioned_object(self, key: str) -> None:
        """Delete without the version API, unless that would only hide the object."""
        with suppress(FileNotFoundError), translate_errors():
            metadata = self._client.head_object(Bucket=self.bucket_name, Key=key)
            if "VersionId" in metadata:
                raise PermissionError(
                    "The bucket is versioned: grant s3:ListBucketVersions and "
                    "s3:DeleteObjectVersion, and turn off Object Lock."
                )
            self._delete_object(Key=key)

    def _delete_object(self, **parameters: str) -> None:
        try:
            self._client.delete_object(Bucket=self.bucket_name, **parameters)
        except ClientError as error:
            if get_http_status(error) != 404:
                raise

    def _paginate(self, operation: str, prefix: str, *result_keys: str) -> Iterator[Any]:
        paginator = self._client.get_paginator(operation)
        for page in paginator.paginate(Bucket=self.bucket_name, Prefix=prefix):
            for result_key in result_keys:
                yield from page.get(result_key, ())
