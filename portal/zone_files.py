"""Look up time zones in the tzdata package, which has every name, deprecated ones included."""

from importlib.resources import files
from pathlib import Path
from zoneinfo import TZPATH

from portal.errors import SetupError

# Django rejects a TIME_ZONE that is missing from this directory, if the directory exists.
SYSTEM_ZONE_DIRECTORY = Path("/usr/share/zoneinfo")


def _read_zone_file(name: str) -> bytes | None:
    if name not in files("tzdata").joinpath("zones").read_text().split():
        return None
    return files("tzdata").joinpath("zoneinfo", name).read_bytes()


def get_posix_rule(name: str) -> str | None:
    """Return the current rule of zone `name`, such as IST-5:30, from its TZif footer (RFC 9636)."""
    content = _read_zone_file(name)
    if content is None:
        # A name that only this system has, such as "localtime".
        paths = (Path(directory, name) for directory in TZPATH)
        content = next((path.read_bytes() for path in paths if path.is_file()), None)
    return content.split(b"\n")[-2].decode() if content else None


def resolve_system_zone(name: str) -> str:
    """Return `name`, or an alias with the same rules if the system has no file for `name`."""
    if name and (SYSTEM_ZONE_DIRECTORY / name).is_file():
        return name
    if (content := _read_zone_file(name)) is None:
        raise SetupError(f"GAIT_TIME_ZONE: unknown zone {name!r}. Use one such as Europe/Lisbon.")
    if not SYSTEM_ZONE_DIRECTORY.exists():
        return name
    for alias in files("tzdata").joinpath("zones").read_text().split():
        is_installed = (SYSTEM_ZONE_DIRECTORY / alias).is_file()
        if is_installed and files("tzdata").joinpath("zoneinfo", alias).read_bytes() == content:
            return alias
    raise SetupError(f"GAIT_TIME_ZONE: {SYSTEM_ZONE_DIRECTORY} lacks {name!r}. Update tzdata.")
