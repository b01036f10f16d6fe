"""The Keras architectures of the classifier's networks.

After changing one, run `python -m ml.classifier.export` to update the graphs used for inference.
"""

import keras
from keras import layers, ops

from ml.pose.silhouette import IMAGE_SIZE_PX


def build_gait_cnn(class_count: int, size_px: int = IMAGE_SIZE_PX) -> keras.Model:
    """Build the CNN of Albuquerque et al. 2021. It outputs logits, which attribution maps need."""
    image = keras.Input((size_px, size_px, 3))
    features = image
    for number, filter_count in enumerate((32, 32, 32, 64, 64), start=1):
        features = layers.Conv2D(
            filter_count, 3, strides=2, padding="same", activation="relu", name=f"conv{number}"
        )(features)
        # With Keras's default momentum, the running statistics lag behind a short training run.
        features = layers.BatchNormalization(momentum=0.9)(features)
    features = layers.Dense(512, activation="relu")(layers.Flatten()(features))
    logits = layers.Dense(class_count)(layers.Dropout(0.5)(features))
    return keras.Model(image, logits, name="gait-cnn")


def build_feature_network(feature_count: int, class_count: int) -> keras.Model:
    """Build an MLP for feature vectors, in which NaN marks a body part that was not visible."""
    features = keras.Input((feature_count,))
    standardized = layers.Normalization(name="standard")(features)
    is_missing = ops.isnan(standardized)
    hidden = ops.concatenate(
        [ops.where(is_missing, 0.0, standardized), ops.cast(is_missing, "float32") / 4], 1
    )
    hidden = layers.Dropout(0.1)(layers.Dense(96, activation="gelu")(hidden))
    logits = layers.Dense(class_count)(layers.Dense(64, activation="gelu")(hidden))
    return keras.Model(features, logits)
