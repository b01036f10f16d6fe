"""Export the Keras architectures to OpenVINO IR. Run `python -m ml.classifier.export`.

The graphs hold no weights, so training does not change them. They need exporting again only after
a change to an architecture or to the number of features.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import keras
import numpy as np
import openvino
import tensorflow as tf

from ml.classifier.architectures import build_feature_network, build_gait_cnn
from ml.classifier.inputs import FEATURE_EXTRACTORS
from ml.classifier.network import GRAPH_DIRECTORY, get_graph_file_name
from ml.core.gait_type import CLASSES
from ml.core.openvino_core import OPENVINO_CORE
from ml.segmentation.cycles import PHASE_COUNT
from ml.segmentation.kinematics import Segment


def export_graphs(output_directory: Path = GRAPH_DIRECTORY) -> None:
    """Write an .xml and a .bin file for the gait CNN and for each feature network."""
    models = {get_graph_file_name(None): build_gait_cnn(len(CLASSES))}
    segment_angles = np.zeros((1, PHASE_COUNT, len(Segment), 2))
    for extract in FEATURE_EXTRACTORS.values():
        feature_count = extract(segment_angles).shape[1]
        model = build_feature_network(feature_count, len(CLASSES))
        models[get_graph_file_name(feature_count)] = model
    for file_name, model in models.items():
        graph = _convert_model(model)
        openvino.save_model(graph, output_directory / file_name, compress_to_fp16=False)


def _convert_model(model: keras.Model) -> openvino.Model:
    """Trace `model` for one sample, as a graph whose parameters are the input and each weight."""

    def run_model(inputs: tf.Tensor, *weights: tf.Tensor) -> tf.Tensor:
        # The only integer weight is a Normalization layer's sample count, which inference ignores.
        state = [
            (variable, value)
            for variable, value in zip(model.weights, weights, strict=True)
            if variable.dtype == "float32"
        ]
        with keras.StatelessScope(state):
            for layer in model.layers:
                if isinstance(layer, keras.layers.Normalization):
                    layer.finalize_state()
            return model(inputs, training=False)

    input_spec = tf.TensorSpec((1, *model.input_shape[1:]), name="inputs")
    weight_specs = [
        tf.TensorSpec(variable.shape, name=f"weight_{index}")
        for index, variable in enumerate(model.weights)
    ]
    function = tf.function(run_model, autograph=False).get_concrete_function(
        input_spec, *weight_specs
    )
    # Read a GraphDef file, because `openvino.convert_model` sends telemetry and is disabled.
    with TemporaryDirectory() as directory:
        graph_def_path = Path(directory, "graph.pb")
        graph_def_path.write_bytes(function.graph.as_graph_def().SerializeToString())
        graph = OPENVINO_CORE.read_model(graph_def_path)
    # OpenVINO adds a result for each unused parameter. Keep only the logits.
    logits = graph.output(function.outputs[0].name).get_node()
    return openvino.Model([logits], graph.get_parameters(), "classifier_network")


if __name__ == "__main__":
    export_graphs()
