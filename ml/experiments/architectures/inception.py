"""Inception v3 (Szegedy et al. 2016), with timm's name for each layer."""

from keras import KerasTensor, layers

type KernelSize = int | tuple[int, int]

_ROW_KERNEL = (1, 7)
_COLUMN_KERNEL = (7, 1)


def apply_inceptionv3(image: KerasTensor) -> KerasTensor:
    x = _apply_conv_unit(layers.Rescaling(2, -1)(image), "Conv2d_1a_3x3", 32, 3, 2, "valid")
    x = _apply_conv_unit(x, "Conv2d_2a_3x3", 32, 3, padding="valid")
    x = layers.MaxPooling2D(3, 2)(_apply_conv_unit(x, "Conv2d_2b_3x3", 64, 3))
    x = _apply_conv_unit(x, "Conv2d_3b_1x1", 80, 1)
    x = layers.MaxPooling2D(3, 2)(_apply_conv_unit(x, "Conv2d_4a_3x3", 192, 3, padding="valid"))

    for name, pool_filter_count in (("5b", 32), ("5c", 64), ("5d", 64)):
        prefix = f"Mixed_{name}.branch"
        branch_5x5 = _apply_conv_chain(x, prefix + "5x5", (48, 1), (64, 5))
        double_branch = _apply_conv_chain(x, prefix + "3x3dbl", (64, 1), (96, 3), (96, 3))
        x = _merge_branches(x, prefix, 64, [branch_5x5, double_branch], pool_filter_count)
    double_branch = _apply_conv_chain(x, "Mixed_6a.branch3x3dbl", (64, 1), (96, 3))
    x = _reduce_grid(
        x, ("Mixed_6a.branch3x3", x, 384), ("Mixed_6a.branch3x3dbl_3", double_branch, 96)
    )

    for name, width in (("6b", 128), ("6c", 160), ("6d", 160), ("6e", 192)):
        prefix = f"Mixed_{name}.branch"
        branch_7x7 = _apply_conv_chain(
            x, prefix + "7x7", (width, 1), (width, _ROW_KERNEL), (192, _COLUMN_KERNEL)
        )
        double_branch = _apply_conv_chain(
            x,
            prefix + "7x7dbl",
            (width, 1),
            (width, _COLUMN_KERNEL),
            (width, _ROW_KERNEL),
            (width, _COLUMN_KERNEL),
            (192, _ROW_KERNEL),
        )
        x = _merge_branches(x, prefix, 192, [branch_7x7, double_branch], 192)
    branch_3x3 = _apply_conv_chain(x, "Mixed_7a.branch3x3", (192, 1))
    branch_7x7 = _apply_conv_chain(
        x, "Mixed_7a.branch7x7x3", (192, 1), (192, _ROW_KERNEL), (192, _COLUMN_KERNEL)
    )
    x = _reduce_grid(
        x, ("Mixed_7a.branch3x3_2", branch_3x3, 320), ("Mixed_7a.branch7x7x3_4", branch_7x7, 192)
    )

    for name in ("7b", "7c"):
        prefix = f"Mixed_{name}.branch"
        branch_3x3 = _apply_conv_chain(x, prefix + "3x3", (384, 1))
        branches = _split_branch(branch_3x3, prefix + "3x3_2")
        double_branch = _apply_conv_chain(x, prefix + "3x3dbl", (448, 1), (384, 3))
        branches += _split_branch(double_branch, prefix + "3x3dbl_3")
        x = _merge_branches(x, prefix, 320, branches, 192)
    return x


def _merge_branches(
    x: KerasTensor,
    prefix: str,
    pointwise_filter_count: int,
    branches: list[KerasTensor],
    pool_filter_count: int,
) -> KerasTensor:
    """Concatenate `branches` with the 1x1 branch and the pooling branch of `x`."""
    # PyTorch's average includes the padding, and Keras's "same" padding excludes it.
    pooled = layers.AveragePooling2D(3, 1)(layers.ZeroPadding2D(1)(x))
    pointwise_branch = _apply_conv_unit(x, prefix + "1x1", pointwise_filter_count, 1)
    pool_branch = _apply_conv_unit(pooled, prefix + "_pool", pool_filter_count, 1)
    return layers.Concatenate()([pointwise_branch, *branches, pool_branch])


def _reduce_grid(x: KerasTensor, *branches: tuple[str, KerasTensor, int]) -> KerasTensor:
    """Halve the resolution. Each of `branches` is a layer name, an input and a filter count."""
    outputs = [
        _apply_conv_unit(branch, name, filter_count, 3, 2, "valid")
        for name, branch, filter_count in branches
    ]
    return layers.Concatenate()([*outputs, layers.MaxPooling2D(3, 2)(x)])


def _split_branch(x: KerasTensor, name: str) -> list[KerasTensor]:
    return [
        _apply_conv_unit(x, name + "a", 384, (1, 3)),
        _apply_conv_unit(x, name + "b", 384, (3, 1)),
    ]


def _apply_conv_chain(x: KerasTensor, name: str, *units: tuple[int, KernelSize]) -> KerasTensor:
    for number, (filter_count, kernel_size) in enumerate(units, start=1):
        x = _apply_conv_unit(x, f"{name}_{number}", filter_count, kernel_size)
    return x


def _apply_conv_unit(
    x: KerasTensor,
    name: str,
    filter_count: int,
    kernel_size: KernelSize,
    stride: int = 1,
    padding: str = "same",
) -> KerasTensor:
    """Apply a convolution, batch normalization and ReLU."""
    x = layers.Conv2D(
        filter_count, kernel_size, stride, padding, use_bias=False, name=f"{name}.conv"
    )(x)
    return layers.ReLU()(layers.BatchNormalization(epsilon=1e-3, name=f"{name}.bn")(x))
