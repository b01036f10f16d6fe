"""The process's shared pose network."""

from functools import cache
from threading import Lock

from ml.pose.blazepose import BlazePose
from ml.pose.network import PoseNetwork

_load_pose_network = cache(BlazePose)
_load_lock = Lock()


def get_pose_network() -> PoseNetwork:
    """Return the pose network, loading it once even if several threads call concurrently."""
    with _load_lock:
        return _load_pose_network()
