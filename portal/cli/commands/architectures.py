"""`gait-portal architectures`: list the experiments' networks and their parameter counts."""

import json

import keras

from ml.experiments.architectures.builder import build_network, count_trainable_parameters
from ml.experiments.architectures.config import ARCHITECTURES, ArchitectureConfig
from portal.cli.tables import format_table


def run_command(as_json: bool) -> int:
    # Counting needs no initialized weights, and VGG-19's would take half a gigabyte.
    with keras.StatelessScope(initialize_variables=False):
        models = {
            name: build_network(ArchitectureConfig(name, architecture.size_px))
            for name, architecture in ARCHITECTURES.items()
        }
    if as_json:
        print(json.dumps({name: model.count_params() for name, model in models.items()}))
        return 0
    header = ("architecture", "parameters", "trained", "pixels", "ImageNet weights")
    rows = [
        (
            name,
            f"{models[name].count_params():,}",
            f"{count_trainable_parameters(models[name]):,}",
            architecture.size_px,
            architecture.imagenet_weights_name or "",
        )
        for name, architecture in ARCHITECTURES.items()
    ]
    print(format_table([header, *rows]))
    return 0
