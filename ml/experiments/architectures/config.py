"""Architecture hyperparameters and the papers' training defaults. This does not import Keras."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

PAPER_CLASS_COUNT = 5
BACKBONE_OUTPUT_LAYER = "features"
"""The name of a frozen backbone's last layer, whose outputs can be computed once and cached."""
DEFAULT_BLOCK_COUNTS = {"cnn6": 6, "cnn-lstm": 5}
"""The number of convolutional blocks, for the architectures in which it is configurable."""


@dataclass(frozen=True)
class ArchitectureConfig:
    """Everything that determines a network's layers."""

    architecture: str
    size_px: int
    class_count: int = PAPER_CLASS_COUNT
    frame_count: int = 1
    """Above 1 only for `cnn-lstm`."""
    # The remaining fields apply to `cnn6` and `cnn-lstm`.
    block_count: int | None = None
    dropout_layer_count: int | None = None
    """How many of the last blocks end in dropout; by default all."""
    l2_penalty: float = 0

    def to_dict(self) -> dict[str, Any]:
        """Return the stored form. Cache keys also depend on the order of its keys."""
        return {
            "architecture": self.architecture,
            "size_px": self.size_px,
            "classes": self.class_count,
            "frames": self.frame_count,
            "blocks": self.block_count,
            "dropout_layers": self.dropout_layer_count,
            "l2": self.l2_penalty,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> ArchitectureConfig:
        return cls(
            architecture=data["architecture"],
            size_px=data["size_px"],
            class_count=data.get("classes", PAPER_CLASS_COUNT),
            frame_count=data.get("frames", 1),
            block_count=data.get("blocks"),
            dropout_layer_count=data.get("dropout_layers"),
            l2_penalty=data.get("l2", 0),
        )


@dataclass(frozen=True)
class ArchitectureDefaults:
    """The settings that an architecture's paper trained it with."""

    size_px: int
    optimizer: str
    epoch_count: int = 250
    use_augmentation: bool = False
    learning_rate: float | None = None
    """None selects the optimizer's default."""
    imagenet_weights_name: str | None = None
    """timm's name for the initial weights."""
    min_size_px: int = 32


ARCHITECTURES = {
    "gait-cnn": ArchitectureDefaults(224, "nadam", epoch_count=50),
    # At the default learning rate, the first steps destroy the ImageNet features.
    "vgg19-finetuned": ArchitectureDefaults(
        224, "nadam", epoch_count=50, learning_rate=1e-5, imagenet_weights_name="vgg19.tv_in1k"
    ),
    "cnn6": ArchitectureDefaults(220, "adam", use_augmentation=True),
    "cnn-lstm": ArchitectureDefaults(220, "rmsprop"),
    "mobilenetv2": ArchitectureDefaults(
        220, "adamax", imagenet_weights_name="mobilenetv2_100.ra_in1k"
    ),
    "inceptionv3": ArchitectureDefaults(
        220, "rmsprop", imagenet_weights_name="inception_v3.tv_in1k", min_size_px=75
    ),
    "vgg16": ArchitectureDefaults(220, "adam", imagenet_weights_name="vgg16.tv_in1k"),
    "vgg19": ArchitectureDefaults(220, "adamax", imagenet_weights_name="vgg19.tv_in1k"),
    "resnet9": ArchitectureDefaults(180, "adam"),
    "resnet50": ArchitectureDefaults(180, "sgd", imagenet_weights_name="resnet50.a1_in1k"),
}
OPTIMIZERS = ("adam", "sgd", "rmsprop", "adamax", "nadam")
SWEEPS = ("epochs", "augmentation", "convolutions", "dropout", "l2", "optimiser")
