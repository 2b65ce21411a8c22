"""Common patterns."""

from __future__ import annotations

from typing import Any

import tensorflow as tf

from conformance.generators.converted.drawing import (
    Case,
    Draw,
    In,
    family,
    ids,
)


@family(3)
def dilated_conv(r: Draw) -> Case:
    rate, pad, w = r.pick(2, 3, 4, 6), r.pick("SAME", "VALID"), r.const(3, 3, 4, r.pick(1, 4))
    if r.chance(0.5):
        return [In([r.batch(), 16, 16, 4])], lambda x: tf.nn.atrous_conv2d(x, w, rate, pad)
    return [In([r.batch(), 16, 16, 4])], lambda x: tf.nn.depthwise_conv2d(x, w, [1] * 4, pad, dilations=[rate, rate])


@family(2)
def pad_conv(r: Draw) -> Case:
    shape, p, s = r.nhwc(), r.pick(1, 1, 2, 3), r.pick(1, 2, 4)
    w = r.const(3, 3, shape[3], 4)
    return [In(shape)], lambda x: tf.nn.relu(tf.nn.conv2d(tf.pad(x, [[0, 0], [p, p], [p, p], [0, 0]]), w, s, "VALID"))


@family(2)
def residual(r: Draw) -> Case:
    shape = r.nhwc()
    w, v = r.const(3, 3, shape[3], 1), r.const(1, 1, shape[3], shape[3])
    return [
        In(shape)
    ], lambda x: x + tf.nn.conv2d(tf.nn.relu6(tf.nn.depthwise_conv2d(x, w, [1] * 4, "SAME")), v, 1, "SAME")


@family(1)
def squeeze_excite(r: Draw) -> Case:
    shape = r.nhwc()
    w = r.const(1, 1, shape[3], shape[3])
    return [In(shape)], lambda x: x * tf.sigmoid(tf.nn.conv2d(tf.reduce_mean(x, [1, 2], True), w, 1, "SAME"))


@family(2)
def float_island(r: Draw) -> Case:
    """An operator with no integer kernel between two that have one."""
    shape, op = r.nhwc(), r.pick(tf.sin, tf.floor, tf.nn.elu, tf.negative, tf.round)
    w, v = r.const(1, 1, shape[3], 4), r.const(3, 3, 4, 2)
    return [In(shape)], lambda x: tf.nn.conv2d(op(tf.nn.conv2d(x, w, 1, "SAME")), v, 1, "SAME")


@family(2)
def layer_norm(r: Draw) -> Case:
    shape = [*r.shape(2, 4, huge=False)[:-1], r.pick(8, 32)]
    gain, bias = r.const(shape[-1]), r.const(shape[-1])
    if r.chance(0.3):
        return [In(shape)], lambda x: x * tf.math.rsqrt(tf.reduce_mean(x * x, -1, True) + 1e-5) * gain
    return [In(shape)], lambda x: tf.nn.batch_normalization(x, *tf.nn.moments(x, [-1], keepdims=True), bias, gain, 1e-5)


@family(2)
def attention(r: Draw) -> Case:
    shape = [r.batch(), *r.pick([], [2], [4]), r.pick(4, 16), r.pick(8, 16)]
    return [In(shape)] * 3, lambda q, k, v: tf.matmul(tf.nn.softmax(tf.matmul(q, k, transpose_b=True) * 0.3), v)


@family(2)
def embedding(r: Draw) -> Case:
    rows = r.const(r.pick(16, 128), 16)
    return [ids([1, r.pick(4, 12)], 16)], lambda i: tf.reduce_mean(tf.gather(rows, i), 1)


@family(2)
def fake_quant(r: Draw) -> Case:
    """A layer as quantization-aware training leaves it, with 8-bit or 4-bit weights."""
    shape, bits, dense = r.nhwc(), r.pick(8, 4), r.chance(0.5)
    w = r.const(shape[3], 4) if dense else r.const(3, 3, shape[3], 4)
    quantize = tf.quantization.fake_quant_with_min_max_args

    def layer(x: Any) -> Any:
        x, weights = quantize(x, -1, 1), quantize(w, -1, 1, bits, narrow_range=True)
        return quantize(tf.matmul(x, weights) if dense else tf.nn.conv2d(x, weights, 1, "SAME"), -6, 6)

    return [In(shape[::3] if dense else shape)], layer


class RingBuffer(tf.Module):  # type: ignore[misc]
    """The state of a streaming model: keeps the latest frames in a variable."""

    def __init__(self, frames: int, width: int) -> None:
        super().__init__()
        self.state = tf.Variable(tf.zeros([1, frames, width]))

    def __call__(self, frame: Any) -> Any:
        window = tf.concat([self.state[:, 1:], frame], 1)
        self.state.assign(window)
        return window


@family(2)
def streaming(r: Draw) -> Case:
    width = r.pick(4, 8, 40)
    return [In([1, 1, width])], RingBuffer(r.randint(2, 6), width)


@family(5)
def recurrent(r: Draw) -> Case:
    import tf_keras

    tf_keras.backend.clear_session()
    tf_keras.utils.set_random_seed(r.getrandbits(30))
    kind = r.pick(*[tf_keras.layers.LSTM] * 4, tf_keras.layers.GRU, tf_keras.layers.SimpleRNN)
    layer = kind(r.pick(4, 8), return_sequences=r.chance(0.6), go_backwards=r.chance(0.15))
    shape = [r.batch(), r.pick(3, 10), r.pick(4, 6)]
    layer.build(tf.TensorShape(shape))
    return [In(shape)], layer
