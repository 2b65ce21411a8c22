"""Rarer operators; each entry takes a size and returns (inputs, function)."""

from __future__ import annotations

from typing import Any

import tensorflow as tf
from tensorflow.compiler.tf2xla.python import xla

from conformance.generators.converted.drawing import (
    In,
    ids,
    operand,
    table,
)


def spectrum(x: Any) -> Any:
    z = tf.signal.rfft2d(x)
    return tf.abs(z), tf.math.real(z), tf.math.imag(z)


table(
    lambda r, make: make(r.randint(3, 24)),
    {
        "add_n": lambda n: ([In([1, n, 4])] * 3, lambda *xs: tf.add_n(xs)),
        "bitcast": lambda n: ([ids([n, 4], 9)], lambda x: tf.bitcast(x, tf.uint32)),
        "broadcast_to": lambda n: ([In([1, n]), operand([3, n])], tf.broadcast_to),
        "broadcast_args": lambda n: ([operand([1] * (n % 5 + 1)), operand([n])], tf.broadcast_dynamic_shape),
        "bucketize": lambda n: ([In([1, n])], lambda x: tf.raw_ops.Bucketize(input=x, boundaries=[-0.5, 0.0, 0.5])),
        "dynamic_update_slice": lambda n: (
            [In([1, n, 4]), In([1, 1, 4]), operand([0, 2, 0])],
            xla.dynamic_update_slice,
        ),
        "fill": lambda n: ([operand([2] * (n % 5 + 1)), In([])], tf.fill),
        "gather_nd": lambda n: ([In([n, 4, 3]), ids([5, 1 + n % 2], 3)], tf.gather_nd),
        "scatter_nd": lambda n: ([operand([[0], [2]]), In([2, 4])], lambda i, u: tf.scatter_nd(i, u, [n, 4])),
        "lrn": lambda n: ([In([1, 4, 4, n])], lambda x: tf.nn.local_response_normalization(x, 2)),
        "matrix_diag": lambda n: ([In([2, n])], tf.linalg.diag),
        "matrix_set_diag": lambda n: ([In([1, n, n]), In([1, n])], tf.linalg.set_diag),
        "nms": lambda n: (
            [In([n, 4], low=0), In([n], low=0)],
            lambda b, s: (
                tf.image.non_max_suppression_with_scores(b, s, 3)
                if n % 2
                else tf.raw_ops.NonMaxSuppressionV4(
                    boxes=b,
                    scores=s,
                    max_output_size=3,
                    iou_threshold=0.5,
                    score_threshold=0.1,
                    pad_to_max_output_size=True,
                )
            ),
        ),
        "one_hot": lambda n: ([ids([1, 4], n)], lambda i: tf.one_hot(i, n)),
        "random": lambda n: (
            [In([1, n])],
            lambda x: (
                x + tf.random.uniform([1, n], seed=1),
                tf.random.normal([1, n], seed=2),
                tf.random.categorical(x, 2, seed=3),
            ),
        ),
        "range": lambda n: ([operand(n)], lambda limit: tf.range(0, limit, 1 + n % 5)),
        "reverse_sequence": lambda n: ([In([2, n, 3]), operand([2, 3])], lambda x, k: tf.reverse_sequence(x, k, 1, 0)),
        "rfft2d": lambda n: ([In([n, 4, 8])], spectrum),
        "segment_sum": lambda n: ([In([4, n]), operand([0, 0, 1, 2])], tf.math.segment_sum),
        "unsorted_segment": lambda n: (
            [In([4, n]), ids([4], 2)],
            lambda x, i: [
                f(x, i, 2)
                for f in (
                    tf.math.unsorted_segment_sum,
                    tf.math.unsorted_segment_max,
                    tf.math.unsorted_segment_min,
                    tf.math.unsorted_segment_prod,
                )
            ],
        ),
        "shape": lambda n: ([In([None, n, 2])], lambda x: tf.reshape(x, [tf.shape(x)[0], -1])),
        "sparse_to_dense": lambda n: (
            [operand([[0], [2]]), In([2])],
            lambda i, v: tf.raw_ops.SparseToDense(
                sparse_indices=i, output_shape=[n], sparse_values=v, default_value=0.0
            ),
        ),
        "top_k": lambda n: ([In([1, n])], lambda x: tuple(tf.math.top_k(x, 1 + n % 3))),
        "unique": lambda n: ([ids([n], 4)], lambda x: tuple(tf.unique(x))),
        "where": lambda n: ([In([2, n])], lambda x: tf.where(x > 0)),
        "zeros_like": lambda n: ([In([None, n])], tf.zeros_like),
        "cond": lambda n: (
            [In([], tf.bool, 0, 2), In([1, n])],
            lambda c, x: tf.cond(c, lambda: tf.tanh(x), lambda: x * x),
        ),
        "while_loop": lambda n: (
            [In([1, n])],
            lambda x: tf.while_loop(lambda i, y: i < n, lambda i, y: (i + 1, tf.tanh(y + x)), (0, x))[1],
        ),
    },
)
