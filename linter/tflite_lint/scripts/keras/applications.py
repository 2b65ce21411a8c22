"""keras.applications that are used on edge devices, built from our layers after their papers' tables."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from tflite_lint.model import UNKNOWN, Origin, is_known
from tflite_lint.scripts.converter import ops
from tflite_lint.scripts.converter.graph import Value
from tflite_lint.scripts.keras.arguments import bind, origin_of, parameters_of
from tflite_lint.scripts.keras.layer import BuiltinLayer, declared_input
from tflite_lint.scripts.keras.models import Model
from tflite_lint.scripts.keras.session import session_of
from tflite_lint.scripts.keras.tensors import TensorFunction
from tflite_lint.scripts.python.standard import FIRST_ARGUMENT
from tflite_lint.scripts.python.values import MISSING, Call, Native, Site

# Expansion, channels, repeats and first stride; for EfficientNet, the kernel too.
_V2_STAGES = ((1, 16, 1, 1), (6, 24, 2, 2), (6, 32, 3, 2), (6, 64, 4, 2), (6, 96, 3, 1), (6, 160, 3, 2), (6, 320, 1, 1))
_EFFICIENT_STAGES = (
    *((1, 16, 1, 1, 3), (6, 24, 2, 2, 3), (6, 40, 2, 2, 5), (6, 80, 3, 2, 3)),
    *((6, 112, 3, 1, 5), (6, 192, 4, 2, 5), (6, 320, 1, 1, 3)),
)
# Expansion, channels, kernel, stride, squeeze-and-excite, hard swish.
_V3_SMALL = (
    *((1, 16, 3, 2, 1, 0), (4.5, 24, 3, 2, 0, 0), (88 / 24, 24, 3, 1, 0, 0), (4, 40, 5, 2, 1, 1)),
    *((6, 40, 5, 1, 1, 1), (6, 40, 5, 1, 1, 1), (3, 48, 5, 1, 1, 1), (3, 48, 5, 1, 1, 1)),
    *((6, 96, 5, 2, 1, 1), (6, 96, 5, 1, 1, 1), (6, 96, 5, 1, 1, 1)),
)
_V3_LARGE = (
    *((1, 16, 3, 1, 0, 0), (4, 24, 3, 2, 0, 0), (3, 24, 3, 1, 0, 0), (3, 40, 5, 2, 1, 0), (3, 40, 5, 1, 1, 0)),
    *((3, 40, 5, 1, 1, 0), (6, 80, 3, 2, 0, 1), (2.5, 80, 3, 1, 0, 1), (2.3, 80, 3, 1, 0, 1), (2.3, 80, 3, 1, 0, 1)),
    *((6, 112, 3, 1, 1, 1), (6, 112, 3, 1, 1, 1), (6, 160, 5, 2, 1, 1), (6, 160, 5, 1, 1, 1), (6, 160, 5, 1, 1, 1)),
)
_V1_STAGES = ((64, 1), (128, 2), (128, 1), (256, 2), (256, 1), (512, 2), *[(512, 1)] * 5, (1024, 2), (1024, 1))


@dataclass
class _Network:
    """Applies layers that all stand at the script's call."""

    site: Site
    origin: Origin
    is_legacy: bool
    x: Any
    top: dict[str, Any]

    def add(self, kind: str, *args: Any, on: Any = None, **options: Any) -> Any:
        layer = BuiltinLayer(kind, self.site, self.is_legacy)
        layer.configure(Call(self.site, list(args), options))
        layer.origin = self.origin
        self.x = layer.call(Call(self.site, [self.x if on is None else on]))
        return self.x

    def finish(self, activation: str | None, name: str | None = None) -> Any:
        self.add("BatchNormalization", name=None if activation else name)
        return self.add("Activation", activation, name=name) if activation else self.x

    def convolve(self, filters: Any, size: int, stride: int, activation: str | None, name: str | None = None) -> Any:
        self.add("Conv2D", filters, size, stride, "same", use_bias=False)
        return self.finish(activation, name)

    def depthwise(self, size: int, stride: int, activation: str, name: str | None = None, multiplier: Any = 1) -> Any:
        self.add("DepthwiseConv2D", size, stride, "same", multiplier, use_bias=False)
        return self.finish(activation, name)

    def excite(self, reduced: Any, activation: str, gate: str, reshapes: bool) -> Any:
        features = self.x
        self.add("GlobalAveragePooling2D", keepdims=not reshapes)
        if reshapes:
            self.add("Reshape", (1, 1, features.shape[-1]))
        self.add("Conv2D", reduced, 1, padding="same", activation=activation)
        self.add("Conv2D", features.shape[-1], 1, padding="same")
        if gate == "relu6":
            self.add("Rescaling", 1.0, 3.0)
        self.add("Activation", gate)
        if gate == "relu6":
            self.add("Rescaling", 1 / 6)
        return self.add("Multiply", on=[features, self.x])

    def join(self, start: Value, stride: int, name: str) -> None:
        if stride == 1 and is_known(start.shape[-1]) and start.shape[-1] == self.x.shape[-1]:
            self.add("Add", on=[start, self.x], name=name)

    @property
    def has_top(self) -> bool:
        return bool(self.top.get("include_top", True))

    def classify(self, is_convolutional: bool) -> None:
        classes = self.top.get("classes", 1000)
        if is_convolutional:
            self.add("Conv2D", classes, 1, padding="same")
            self.add(*(("Reshape", (classes,)) if self.origin.layer == "MobileNet" else ("Flatten",)))
        else:
            self.add("GlobalAveragePooling2D")
            self.add("Dense", classes)
        self.add("Activation", self.top.get("classifier_activation", "softmax"))


def _rounded(channels: Any) -> Any:
    """To a multiple of 8, and down by no more than a tenth."""
    if not is_known(channels):
        return UNKNOWN
    near = max(8, int(channels + 4) // 8 * 8)
    return near + 8 if near < 0.9 * channels else near


def _mobilenet(net: _Network, input_shape: Any = None, alpha: Any = 1.0, depth_multiplier: Any = 1) -> None:
    def width(channels: int) -> Any:
        return int(channels * alpha) if is_known(alpha) else UNKNOWN

    net.convolve(width(32), 3, 2, "relu6", "conv1_relu")
    for index, (channels, stride) in enumerate(_V1_STAGES, 1):
        if stride > 1:
            net.add("ZeroPadding2D", ((0, 1), (0, 1)))
        net.add("DepthwiseConv2D", 3, stride, "valid" if stride > 1 else "same", depth_multiplier, use_bias=False)
        net.finish("relu6", f"conv_dw_{index}_relu")
        net.convolve(width(channels), 1, 1, "relu6", f"conv_pw_{index}_relu")
    if net.has_top:
        net.add("GlobalAveragePooling2D", keepdims=True)
        net.classify(is_convolutional=True)


def _mobilenet_v2(net: _Network, input_shape: Any = None, alpha: Any = 1.0, include_top: Any = True) -> None:
    net.convolve(_rounded(32 * alpha), 3, 2, "relu6", "Conv1_relu")
    blocks = [(t, channels, 1 if i else stride) for t, channels, repeats, stride in _V2_STAGES for i in range(repeats)]
    for index, (expansion, channels, stride) in enumerate(blocks):
        start, prefix = net.x, f"block_{index}" if index else "expanded_conv"
        if index:
            net.convolve(expansion * start.shape[-1], 1, 1, "relu6", f"{prefix}_expand_relu")
        net.depthwise(3, stride, "relu6", f"{prefix}_depthwise_relu")
        net.convolve(_rounded(int(channels * alpha)), 1, 1, None, f"{prefix}_project_BN")
        net.join(start, stride, f"{prefix}_add")
    net.add("Conv2D", _rounded(1280 * alpha) if alpha > 1 else 1280, 1, use_bias=False)
    net.finish("relu6", "out_relu")
    if net.has_top:
        net.classify(is_convolutional=False)


def _mobilenet_v3(
    blocks: Any,
    last: int,
    net: _Network,
    input_shape: Any = None,
    alpha: Any = 1.0,
    minimalistic: Any = False,
) -> None:
    swish = "relu" if minimalistic else "hard_swish"
    if net.top.get("include_preprocessing", True):
        net.add("Rescaling", 1 / 127.5, -1.0)
    net.convolve(16, 3, 2, swish)
    for index, (expansion, channels, size, stride, excites, is_hard) in enumerate(blocks):
        start, activation = net.x, swish if is_hard else "relu"
        expanded = _rounded(start.shape[-1] * expansion)
        if index:
            net.convolve(expanded, 1, 1, activation)
        net.depthwise(3 if minimalistic else size, stride, activation)
        if excites and not minimalistic:
            net.excite(_rounded(expanded / 4), "relu", "relu6", reshapes=False)
        net.convolve(_rounded(channels * alpha), 1, 1, None)
        net.join(start, stride, f"expanded_conv_{index}_add")
    net.convolve(_rounded(net.x.shape[-1] * 6), 1, 1, swish)
    if net.has_top:
        net.add("GlobalAveragePooling2D", keepdims=True)
        net.add("Conv2D", _rounded(last * alpha) if alpha > 1 else last, 1, padding="same", activation=swish)
        net.classify(is_convolutional=True)


def _efficientnet(width: float, depth: float, net: _Network, include_top: Any = True) -> None:
    net.add("Rescaling", 1 / 255)
    net.add("Normalization")
    if net.top.get("weights", "imagenet") == "imagenet":
        net.add("Rescaling", [2.1, 2.1, 2.1])
    net.convolve(_rounded(32 * width), 3, 2, "swish", "stem_activation")
    for stage, (expansion, channels, repeats, stride, size) in enumerate(_EFFICIENT_STAGES, 1):
        for index in range(math.ceil(depth * repeats)):
            start, prefix = net.x, f"block{stage}{chr(ord('a') + index)}"
            if expansion > 1:
                net.convolve(expansion * start.shape[-1], 1, 1, "swish", f"{prefix}_expand_activation")
            net.depthwise(size, 1 if index else stride, "swish", f"{prefix}_activation")
            net.excite(max(1, start.shape[-1] // 4), "swish", "sigmoid", reshapes=True)
            net.convolve(_rounded(channels * width), 1, 1, None, f"{prefix}_project_bn")
            net.join(start, 1 if index else stride, f"{prefix}_add")
    net.convolve(_rounded(1280 * width), 1, 1, "swish", "top_activation")
    if net.has_top:
        net.classify(is_convolutional=False)


def _v3(blocks: Any, last: int) -> Callable[..., None]:
    return lambda net, input_shape=None, alpha=1.0, minimalistic=False: _mobilenet_v3(
        blocks, last, net, input_shape, alpha, minimalistic
    )


def _efficient(width: float, depth: float) -> Callable[..., None]:
    return lambda net, include_top=True: _efficientnet(width, depth, net)


# Each with the image size that it has by default.
APPLICATIONS: dict[str, tuple[Callable[..., None], int]] = {
    "MobileNet": (_mobilenet, 224),
    "MobileNetV2": (_mobilenet_v2, 224),
    "MobileNetV3Small": (_v3(_V3_SMALL, 1024), 224),
    "MobileNetV3Large": (_v3(_V3_LARGE, 1280), 224),
    "EfficientNetB0": (_efficient(1.0, 1.0), 224),
    "EfficientNetB1": (_efficient(1.0, 1.1), 240),
    "EfficientNetB2": (_efficient(1.1, 1.2), 260),
    "EfficientNetB3": (_efficient(1.2, 1.4), 300),
}


def _build(name: str, is_legacy: bool, call: Call) -> Model:
    build, default_size = APPLICATIONS[name]
    given = bind(parameters_of(build).positional, call)[0]
    options = call.kwargs | given
    inputs = options.get("input_tensor")
    if not isinstance(inputs, Value):
        size = default_size if options.get("include_top", True) else None
        shape = options.get("input_shape")
        spec = declared_input(Call(call.site, []), is_legacy, (size, size, 3) if shape is None else shape)
        spec.declaration = None
        inputs = session_of(call).placeholder(spec)
    net = _Network(call.site, origin_of(name, call.site, {}), is_legacy, ops.ranked(inputs, 4), options)
    build(net, **given)
    if not net.has_top and options.get("pooling"):
        net.add("GlobalAveragePooling2D" if options["pooling"] == "avg" else "GlobalMaxPooling2D")
    model = Model(name, call.site, is_legacy)
    model.configure(Call(call.site, [inputs, net.x]))
    return model


def lookup(name: str, module: str, is_legacy: bool) -> Any:
    if name in APPLICATIONS:
        return Native(partial(_build, name, is_legacy))
    if name == "preprocess_input" and module in ("mobilenet", "mobilenet_v2"):
        return TensorFunction(name, lambda x: ops.subtract(ops.divide(x, 127.5), 1.0))
    return FIRST_ARGUMENT if name == "preprocess_input" and module in ("mobilenet_v3", "efficientnet") else MISSING
