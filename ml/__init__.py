"""Gait analysis without Django. The entry point is `ml.analysis.analyze`."""

import os
import sys

# Set here, so that the settings apply whichever module imports these libraries first.
os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# oneDNN logs a banner to stderr regardless of the log level.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
# The arrays are small, so these thread pools would only busy-wait on cores needed for frames.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")

# `import openvino` also imports its model converter, which sends telemetry to Intel. The converter
# is not needed and a clinic must send nothing, so make both imports fail.
for _module_name in ("openvino.tools.ovc", "openvino_telemetry"):
    sys.modules[_module_name] = None  # type: ignore[assignment]
