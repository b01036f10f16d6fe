"""Run a TFLite image model on the CPU with OpenVINO."""

from collections.abc import Collection
from pathlib import Path
from threading import local

import openvino
from openvino.preprocess import PrePostProcessor

from ml.core.arrays import FloatArray, UInt8Array
from ml.core.cpu import get_core_count
from ml.core.openvino_core import OPENVINO_CORE


class OpenVinoModel:
    """A compiled model. It is thread-safe, and each inference uses one core."""

    def __init__(
        self,
        path: Path,
        *,
        black_level: float,
        output_indices: Collection[int],
        allow_bfloat16: bool = False,
    ) -> None:
        """Compile the model at `path`, with pixel values rescaled to [`black_level`, 1].

        Outputs that are not in `output_indices` are not computed. With `allow_bfloat16`, inference
        uses bfloat16 on processors that support it.
        """
        model = OPENVINO_CORE.read_model(path)
        for index, result in enumerate(model.get_results()):
            if index not in output_indices:
                model.remove_result(result)
        preprocessor = PrePostProcessor(model)
        scale = 255 / (1 - black_level)
        preprocessor.input().tensor().set_element_type(openvino.Type.u8)
        float_input = preprocessor.input().preprocess().convert_element_type(openvino.Type.f32)
        float_input.mean(-black_level * scale).scale(scale)
        config: dict[str, object] = {
            "INFERENCE_NUM_THREADS": get_core_count(),
            "NUM_STREAMS": get_core_count(),
            "ENABLE_CPU_PINNING": False,
            "EXECUTION_MODE_HINT": "PERFORMANCE" if allow_bfloat16 else "ACCURACY",
        }
        self._compiled_model = OPENVINO_CORE.compile_model(preprocessor.build(), "CPU", config)
        self._thread_local = local()

    def __call__(self, rgb: UInt8Array) -> list[FloatArray]:
        """Run inference on `rgb`. This thread's next call overwrites the returned buffers."""
        if not hasattr(self._thread_local, "request"):
            self._thread_local.request = self._compiled_model.create_infer_request()
        outputs = self._thread_local.request.infer(rgb[None], share_inputs=True, share_outputs=True)
        return [output[0] for output in outputs.to_tuple()]
