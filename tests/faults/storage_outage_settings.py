"""Settings whose storage is unavailable to workers while the file $GAIT_HOME/outage exists."""

from portal.settings import *  # noqa: F403
from portal.settings import STORAGES

STORAGES["default"] = {"BACKEND": "tests.faults.unavailable_storage.UnavailableStorage"}
