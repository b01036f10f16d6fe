"""The process's OpenVINO runtime, shared by the pose networks and the classifier."""

import openvino

OPENVINO_CORE = openvino.Core()
