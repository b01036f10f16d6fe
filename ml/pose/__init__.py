"""Pose estimation and tracking: from video frames or OpenPose files to pose tracks."""
