"""`GAIT_HOME`: the directory that holds everything an installation stores."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from portal.errors import SetupError


def get_home_directory() -> Path:
    """Return GAIT_HOME as an absolute path, creating it if needed."""
    path = Path(os.environ.get("GAIT_HOME") or "~/.gait-portal").expanduser().resolve()
    path.mkdir(parents=True, exist_ok=True)
    return path


def ensure_private_directory(name: str) -> Path:
    """Create `name` in GAIT_HOME with mode 0700, whatever the mode of GAIT_HOME itself."""
    path = get_home_directory() / name
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def get_secret_key_path() -> Path:
    return ensure_private_directory("secrets") / "secret_key"


def get_or_create_secret_key() -> str:
    path = get_secret_key_path()
    if not path.exists():
        # The key encrypts the second factors, so concurrent first starts must agree on one.
        # The hard link is atomic, and fails if another process was first.
        with NamedTemporaryFile("w", dir=path.parent) as file, suppress(FileExistsError):
            file.write(secrets.token_urlsafe(50))
            file.flush()
            os.fsync(file.fileno())
            path.hardlink_to(file.name)
    return path.read_text()


@contextmanager
def lock_home_directory() -> Iterator[None]:
    """Hold the exclusive lock of `serve` and `restore`, or raise SetupError if it is taken."""
    with (ensure_private_directory("secrets") / "serve.lock").open("w") as lock_file:
        try:
            fcntl.flock(lock_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SetupError(f"The portal in {get_home_directory()} is already running.") from None
        yield
