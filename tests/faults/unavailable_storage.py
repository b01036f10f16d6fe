"""The storage backend of `storage_outage_settings`."""

from contextlib import contextmanager

from gait.storage import StorageUnavailableError
from gait.storage.local import LocalStorage
from portal.home import get_home_directory


class UnavailableStorage(LocalStorage):
    @contextmanager
    def open_local_path(self, name):
        if (get_home_directory() / "outage").exists():
            raise StorageUnavailableError
        with super().open_local_path(name) as path:
            yield path
