"""`LegOcclusionFilter` on drawn legs, with a fake pose network."""

import numpy as np

from ml.pose.leg_occlusion import LegOcclusionFilter
from ml.pose.network import Pose, Region
from ml.pose.skeleton import Joint

BACKGROUND = (225, 225, 220)
BLUE = (40, 60, 160)
YELLOW = (210, 170, 30)
REGION = Region(200, 200, 400)
PATIENT_LEGS = {160: BLUE, 240: BLUE}


class FakePoseNetwork:
    """Like the real network, it assigns the two outermost legs to the person."""

    def estimate_pose(self, rgb, region, previous_pose):
        columns = np.flatnonzero((rgb[300] != BACKGROUND).any(axis=1))
        points = np.zeros((len(Joint), 2, 2))
        points[..., 0] = columns[0] + 8, columns[-1] - 8
        points[Joint.KNEE, :, 1] = 270
        points[Joint.ANKLE, :, 1] = 360
        return Pose(points, np.zeros((256, 256)), region)


def estimate_final_ankle_xs(scenes):
    """Filter one frame for each of `scenes`, which map a leg's column to its color."""
    occlusion_filter = LegOcclusionFilter()
    for scene in scenes:
        rgb = np.full((400, 400, 3), BACKGROUND, np.uint8)
        for column, color in scene.items():
            rgb[200:380, column - 8 : column + 9] = color
        pose = occlusion_filter.estimate_pose(rgb, REGION, FakePoseNetwork())
    return pose.points[Joint.ANKLE, :, 0].tolist()


def test_leg_occlusion_filter_excludes_other_persons_leg():
    scenes = [PATIENT_LEGS] * 20 + [PATIENT_LEGS | {90: YELLOW}] * 5
    assert estimate_final_ankle_xs(scenes) == [160, 240]


def test_leg_occlusion_filter_keeps_leg_in_brace():
    assert estimate_final_ankle_xs([{160: YELLOW, 240: BLUE}] * 25) == [160, 240]


def test_leg_occlusion_filter_keeps_leg_that_enters_shadow():
    assert estimate_final_ankle_xs([PATIENT_LEGS] * 20 + [{160: YELLOW, 240: BLUE}]) == [160, 240]
