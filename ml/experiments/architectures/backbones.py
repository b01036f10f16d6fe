"""ImageNet backbones with timm's layout, and timm's name for each layer that has weights.

`keras.applications` differs in strides, padding and biases, so timm's weights would not give the
same features there.
"""

from keras import KerasTensor, layers

# By VGG depth: the number of convolutions in each block.
_VGG_CONV_COUNTS = {16: (2, 2, 3, 3, 3), 19: (2, 2, 4, 4, 4)}
_VGG_FILTER_COUNTS = (64, 128, 256, 512, 512)
# For each stage: the filter count, the block count and the first block's stride.
_MOBILENET_STAGES = ((24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1))
_IMAGENET_MEANS = (0.485, 0.456, 0.406)
_IMAGENET_SDS = (0.229, 0.224, 0.225)


def apply_vgg(image: KerasTensor, depth: int) -> KerasTensor:
    """Apply the convolutional blocks of VGG-16 or VGG-19."""
    x = _standardize_image(image)
    # timm's layer indices also count the activations and the pooling layers.
    layer_index = 0
    for filter_count, conv_count in zip(_VGG_FILTER_COUNTS, _VGG_CONV_COUNTS[depth], strict=True):
        for _ in range(conv_count):
            name = f"features.{layer_index}"
            x = layers.Conv2D(filter_count, 3, padding="same", activation="relu", name=name)(x)
            layer_index += 2
        x = layers.MaxPooling2D()(x)
        layer_index += 1
    return x


def apply_vgg_dense_layers(x: KerasTensor) -> KerasTensor:
    """Apply VGG's two hidden dense layers, after resizing `x` to the 7 by 7 that they expect."""
    x = layers.Flatten()(x if x.shape[1] == 7 else layers.Resizing(7, 7, "nearest")(x))
    for name in ("pre_logits.fc1", "pre_logits.fc2"):
        x = layers.Dropout(0.5)(layers.Dense(4096, activation="relu", name=name)(x))
    return x


def apply_resnet50(image: KerasTensor) -> KerasTensor:
    x = layers.ReLU()(_apply_conv_bn(_standardize_image(image), 64, 7, 2, "conv1", "bn1"))
    x = layers.MaxPooling2D(3, 2)(layers.ZeroPadding2D(1)(x))
    for stage, block_count in enumerate((3, 4, 6, 3)):
        width = 64 << stage
        for block in range(block_count):
            prefix = f"layer{stage + 1}.{block}."
            stride = 2 if stage > 0 and block == 0 else 1
            y = layers.ReLU()(_apply_conv_bn(x, width, 1, 1, "conv1", "bn1", prefix))
            y = layers.ReLU()(_apply_conv_bn(y, width, 3, stride, "conv2", "bn2", prefix))
            y = _apply_conv_bn(y, 4 * width, 1, 1, "conv3", "bn3", prefix)
            if block == 0:
                x = _apply_conv_bn(x, 4 * width, 1, stride, "downsample.0", "downsample.1", prefix)
            x = layers.ReLU()(layers.Add()([x, y]))
    return x


def apply_mobilenetv2(image: KerasTensor) -> KerasTensor:
    x = layers.ReLU(6)(_apply_conv_bn(_standardize_image(image), 32, 3, 2, "conv_stem", "bn1"))
    x = layers.ReLU(6)(_apply_conv_bn(x, None, 3, 1, "conv_dw", "bn1", "blocks.0.0."))
    x = _apply_conv_bn(x, 16, 1, 1, "conv_pw", "bn2", "blocks.0.0.")
    for stage, (filter_count, block_count, first_stride) in enumerate(_MOBILENET_STAGES, start=1):
        for block in range(block_count):
            prefix = f"blocks.{stage}.{block}."
            stride = first_stride if block == 0 else 1
            y = layers.ReLU(6)(_apply_conv_bn(x, 6 * x.shape[-1], 1, 1, "conv_pw", "bn1", prefix))
            y = layers.ReLU(6)(_apply_conv_bn(y, None, 3, stride, "conv_dw", "bn2", prefix))
            y = _apply_conv_bn(y, filter_count, 1, 1, "conv_pwl", "bn3", prefix)
            x = y if block == 0 else layers.Add()([x, y])
    return layers.ReLU(6)(_apply_conv_bn(x, 1280, 1, 1, "conv_head", "bn2"))


def _standardize_image(image: KerasTensor) -> KerasTensor:
    offsets = [-mean / sd for mean, sd in zip(_IMAGENET_MEANS, _IMAGENET_SDS, strict=True)]
    return layers.Rescaling([1 / sd for sd in _IMAGENET_SDS], offsets)(image)


def _apply_conv_bn(
    x: KerasTensor,
    filter_count: int | None,
    kernel_size: int,
    stride: int,
    conv_name: str,
    bn_name: str,
    name_prefix: str = "",
) -> KerasTensor:
    """Apply a convolution, depthwise if `filter_count` is None, and batch normalization."""
    # With a stride, Keras's "same" padding is asymmetric, whereas PyTorch pads both sides.
    if stride > 1 and kernel_size > 1:
        x = layers.ZeroPadding2D(kernel_size // 2)(x)
    padding = "same" if stride == 1 else "valid"
    options = {"padding": padding, "use_bias": False, "name": name_prefix + conv_name}
    if filter_count is None:
        x = layers.DepthwiseConv2D(kernel_size, stride, **options)(x)
    else:
        x = layers.Conv2D(filter_count, kernel_size, stride, **options)(x)
    return layers.BatchNormalization(epsilon=1e-5, name=name_prefix + bn_name)(x)
