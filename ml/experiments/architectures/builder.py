"""Build an untrained network from its architecture config.

Keras draws a layer's seed when the layer is constructed, so the order of construction determines
the weights that a given random seed produces.
"""

from collections.abc import Callable
from functools import partial

import keras
from keras import KerasTensor, layers, ops

from ml.classifier.architectures import build_gait_cnn
from ml.experiments.architectures import backbones
from ml.experiments.architectures.config import (
    BACKBONE_OUTPUT_LAYER,
    DEFAULT_BLOCK_COUNTS,
    ArchitectureConfig,
)
from ml.experiments.architectures.inception import apply_inceptionv3

_CNN6_FILTER_COUNTS = (32, 64, 64, 128, 128, 128)
_LSTM_UNIT_COUNT = 128
# The convolutions of the first two blocks.
_FROZEN_VGG_LAYERS = ("features.0", "features.2", "features.5", "features.7")

type FeatureExtractor = Callable[[KerasTensor, ArchitectureConfig], KerasTensor]
"""Applies all of a network's layers except the output layer."""


def build_network(config: ArchitectureConfig) -> keras.Model:
    if config.architecture == "gait-cnn":
        return build_gait_cnn(config.class_count, config.size_px)
    sequence_shape = (config.frame_count,) if config.frame_count > 1 else ()
    image = keras.Input((*sequence_shape, config.size_px, config.size_px, 3))
    output_layer = layers.Dense(config.class_count)
    features = _FEATURE_EXTRACTORS[config.architecture](image, config)
    return keras.Model(image, output_layer(features), name=config.architecture)


def count_trainable_parameters(model: keras.Model) -> int:
    """Count the parameters that training changes, including batch normalization's statistics."""
    return sum(layer.count_params() for layer in model.layers if layer.trainable)


def _apply_finetuned_vgg19(image: KerasTensor, _: ArchitectureConfig) -> KerasTensor:
    features = backbones.apply_vgg(image, 19)
    for name in _FROZEN_VGG_LAYERS:
        keras.Model(image, features).get_layer(name).trainable = False
    return backbones.apply_vgg_dense_layers(features)


def _apply_cnn6(image: KerasTensor, config: ArchitectureConfig) -> KerasTensor:
    x = layers.Dropout(0.5)(layers.Flatten()(_apply_conv_blocks(image, config)))
    x = _apply_dense(x, 512, config)
    return _apply_dense(x, 256, config)


def _apply_cnn_lstm(image: KerasTensor, config: ArchitectureConfig) -> KerasTensor:
    # Merging time into the batch axis is equivalent to TimeDistributed, without its loop.
    frames = ops.reshape(image, (-1, *image.shape[-3:]))
    feature_maps = _apply_conv_blocks(frames, config)
    # Without normalization, RMSprop's first steps saturate the LSTM's gates and it never learns.
    features = layers.LayerNormalization()(layers.Flatten()(feature_maps))
    sequences = ops.reshape(features, (-1, config.frame_count, features.shape[-1]))
    return _apply_dense(layers.LSTM(_LSTM_UNIT_COUNT, dropout=0.4)(sequences), 256, config)


def _apply_conv_blocks(x: KerasTensor, config: ArchitectureConfig) -> KerasTensor:
    block_count = config.block_count or DEFAULT_BLOCK_COUNTS[config.architecture]
    dropout_count = (
        block_count if config.dropout_layer_count is None else config.dropout_layer_count
    )
    for number, filter_count in enumerate(_CNN6_FILTER_COUNTS[:block_count], start=1):
        x = layers.Conv2D(
            filter_count,
            5 if number == 1 else 3,
            padding="same",
            activation="relu",
            kernel_initializer="he_normal",
            kernel_regularizer=_create_regularizer(config),
            name=f"conv{number}",
        )(x)
        x = layers.MaxPooling2D(padding="same")(x)
        if number > block_count - dropout_count:
            x = layers.Dropout(0.1)(x)
    return x


def _apply_resnet9(image: KerasTensor, _: ArchitectureConfig) -> KerasTensor:
    def apply_conv_bn_relu(x: KerasTensor, filter_count: int, name: str) -> KerasTensor:
        x = layers.Conv2D(filter_count, 3, padding="same", use_bias=False, name=name)(x)
        return layers.ReLU()(layers.BatchNormalization(momentum=0.9)(x))

    x = apply_conv_bn_relu(image, 64, "conv1")
    for number, filter_count in enumerate((128, 256, 512), start=2):
        x = layers.MaxPooling2D()(apply_conv_bn_relu(x, filter_count, f"conv{number}"))
        if filter_count != 256:
            residual = apply_conv_bn_relu(x, filter_count, f"residual{number}a")
            x = layers.Add()([x, apply_conv_bn_relu(residual, filter_count, f"residual{number}b")])
    return layers.GlobalMaxPooling2D()(x)


def _create_transfer_extractor(
    apply_backbone: Callable[[KerasTensor], KerasTensor],
    *dense_widths: int,
    use_average_pooling: bool = False,
) -> FeatureExtractor:
    """Return an extractor of a frozen backbone followed by trainable layers of `dense_widths`."""

    def extract_features(image: KerasTensor, config: ArchitectureConfig) -> KerasTensor:
        reduction_class = layers.GlobalAveragePooling2D if use_average_pooling else layers.Flatten
        x = reduction_class(name=BACKBONE_OUTPUT_LAYER)(apply_backbone(image))
        keras.Model(image, x).trainable = False
        for width in dense_widths:
            x = _apply_dense(x, width, config)
        if len(dense_widths) > 1:
            return x
        return layers.Dropout(0.2 if use_average_pooling else 0.5)(x)

    return extract_features


def _apply_dense(x: KerasTensor, width: int, config: ArchitectureConfig) -> KerasTensor:
    return layers.Dense(width, activation="relu", kernel_regularizer=_create_regularizer(config))(x)


def _create_regularizer(config: ArchitectureConfig) -> keras.Regularizer | None:
    return keras.regularizers.L2(config.l2_penalty) if config.l2_penalty else None


_FEATURE_EXTRACTORS: dict[str, FeatureExtractor] = {
    "vgg19-finetuned": _apply_finetuned_vgg19,
    "cnn6": _apply_cnn6,
    "cnn-lstm": _apply_cnn_lstm,
    "mobilenetv2": _create_transfer_extractor(
        backbones.apply_mobilenetv2, use_average_pooling=True
    ),
    "inceptionv3": _create_transfer_extractor(apply_inceptionv3, 256),
    "vgg16": _create_transfer_extractor(partial(backbones.apply_vgg, depth=16), 256),
    "vgg19": _create_transfer_extractor(partial(backbones.apply_vgg, depth=19), 512, 256),
    "resnet9": _apply_resnet9,
    "resnet50": _create_transfer_extractor(backbones.apply_resnet50, 256),
}
