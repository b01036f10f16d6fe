"""The common skeleton, to which the keypoints of every pose estimator are mapped."""

from enum import IntEnum, StrEnum


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"

    @property
    def opposite(self) -> Side:
        return Side.RIGHT if self is Side.LEFT else Side.LEFT

    @property
    def column(self) -> int:
        """This side's index in arrays shaped [..., joint, side, ...]."""
        return 0 if self is Side.LEFT else 1


class Joint(IntEnum):
    """A keypoint, as an index into arrays shaped [..., joint, side, ...]."""

    SHOULDER = 0
    ELBOW = 1
    WRIST = 2
    HIP = 3
    KNEE = 4
    ANKLE = 5
    HEEL = 6
    TOE = 7


LEG = slice(Joint.HIP, None)
FOOT = slice(Joint.ANKLE, None)
