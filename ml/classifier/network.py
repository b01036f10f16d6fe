"""A trained network, run on OpenVINO because importing TensorFlow takes longer than an analysis.

A stored model holds only weights. `graphs/` holds each Keras architecture as OpenVINO IR in which
the weights are parameters (see `ml.classifier.export`). A network binds its own weights to them.
"""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import openvino
from openvino import opset13

from ml.core.arrays import FloatArray
from ml.core.openvino_core import OPENVINO_CORE

if TYPE_CHECKING:
    import keras

GRAPH_DIRECTORY = Path(__file__).with_name("graphs")

_COMPILE_CONFIG = {
    # The default is bfloat16 on CPUs that support it, which would change the probabilities.
    "INFERENCE_PRECISION_HINT": "f32",
    # OpenVINO 2026.5's fused kernel for the feature networks' NaN mask returns wrong values.
    "SNIPPETS_MODE": "DISABLE",
    "INFERENCE_NUM_THREADS": 1,
    "ENABLE_CPU_PINNING": False,
}


class Network:
    """The gait CNN or a feature network; the shapes of the weights determine which."""

    def __init__(self, weights: Iterable[FloatArray]) -> None:
        """Take `weights` in Keras's order, and round them to the stored precision."""
        self.weights = [to_float16(array).astype(np.float32) for array in weights]
        self._is_image_network = self.weights[0].ndim == 4
        self._compiled_model: openvino.CompiledModel | None = None

    def __call__(self, inputs: FloatArray) -> FloatArray:
        """Return the logits for a batch of `inputs`, as [sample, class]. This is thread-safe."""
        request = self.compile_graph().create_infer_request()
        samples = np.ascontiguousarray(inputs, np.float32)
        return np.array(
            [request.infer(sample[None], share_inputs=True)[0][0] for sample in samples]
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the weights; a compiled model cannot be pickled."""
        return Network, (self.weights,)

    @property
    def output_count(self) -> int:
        return len(self.weights[-1])

    @cached_property
    def trained_subnetwork(self) -> Network:
        """This network without its untrained outputs.

        A fine-tuned model pads each network that it does not train with one all-zero kernel column
        for each added class. Those outputs are constant, so they are not predictions.
        """
        *hidden_weights, kernel, bias = self.weights
        trained_count = len(np.trim_zeros(kernel.any(axis=0), "b"))
        if trained_count == self.output_count:
            return self
        return Network([*hidden_weights, kernel[:, :trained_count], bias[:trained_count]])

    @cached_property
    def keras_model(self) -> keras.Model:
        """The equivalent Keras model, for callers that need gradients. It imports TensorFlow."""
        from ml.classifier.architectures import build_feature_network, build_gait_cnn

        if self._is_image_network:
            model = build_gait_cnn(self.output_count)
            model.set_weights(self.weights)
        else:
            model = build_feature_network(len(self.weights[0]), self.output_count)
            model.set_weights(self.weights)
            # A Normalization layer computes with a copy of its weights, which this refreshes.
            model.get_layer("standard").finalize_state()
        return model

    def compile_graph(self) -> openvino.CompiledModel:
        """Return the graph with `weights` bound to it, compiling it on the first call."""
        if self._compiled_model is not None:
            return self._compiled_model
        feature_count = None if self._is_image_network else len(self.weights[0])
        graph = OPENVINO_CORE.read_model(GRAPH_DIRECTORY / get_graph_file_name(feature_count))
        input_parameter, *weight_parameters = graph.get_parameters()
        for parameter, array in zip(weight_parameters, self.weights, strict=True):
            parameter.output(0).replace(opset13.constant(array).output(0))
        model = openvino.Model(graph.get_results(), [input_parameter])
        # A fine-tuned network can have more classes than the exported graph.
        model.validate_nodes_and_infer_types()
        self._compiled_model = OPENVINO_CORE.compile_model(model, "CPU", _COMPILE_CONFIG)
        return self._compiled_model


def get_graph_file_name(feature_count: int | None) -> str:
    """Return the IR file name of the feature network for `feature_count`, or the CNN's for None."""
    return "gait_cnn.xml" if feature_count is None else f"feature_network_{feature_count}.xml"


def to_float16(array: FloatArray) -> FloatArray:
    """Convert `array` to the stored precision: half the size, for a change in the fourth digit."""
    return np.asarray(array, dtype=np.float16)
