"""The frames on which the person detector runs, in two seconds of drawn video."""

import numpy as np

from ml.pose.detection_scheduler import DetectionScheduler
from ml.pose.network import Region
from ml.video.decode import Frame


def list_detection_frames(draw_scene, get_tracked_regions=lambda frame_index: []):
    scheduler = DetectionScheduler()
    frame_indices = []
    for frame_index in range(60):
        rgb = np.full((360, 640, 3), 120, np.uint8)
        draw_scene(rgb, frame_index)
        if scheduler.select_region(Frame(frame_index / 30, rgb), get_tracked_regions(frame_index)):
            frame_indices.append(frame_index)
    return frame_indices


def test_detection_scheduler_throttles_static_scene_until_it_changes():
    def draw_entering_person(rgb, frame_index):
        rgb[100:300, : 8 * max(0, frame_index - 30)] = 0

    frame_indices = list_detection_frames(draw_entering_person)
    assert len([index for index in frame_indices if index <= 30]) == 4
    assert set(range(31, 60)) <= set(frame_indices)


def test_detection_scheduler_reacts_only_to_untracked_motion():
    def draw_tracked_person(rgb, frame_index):
        rgb[100:300, 80 + 3 * frame_index : 120 + 3 * frame_index] = 0

    def draw_two_people(rgb, frame_index):
        draw_tracked_person(rgb, frame_index)
        rgb[100:300, 600 - 2 * frame_index : 630 - 2 * frame_index] = 0

    def get_tracked_regions(frame_index):
        return [Region(100 + 3 * frame_index, 200, 250)]

    assert len(list_detection_frames(draw_tracked_person, get_tracked_regions)) == 5
    assert len(list_detection_frames(draw_two_people, get_tracked_regions)) == 12
