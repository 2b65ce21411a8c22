"""Markdown for hovers."""

from __future__ import annotations

import re

from tflite_lint.words import printable

_MARKUP = re.compile(r"[][\\`*<>|#~&!$]|(?<![^\W_])_|_(?![^\W_])")


def escaped(text: str) -> str:
    """A name from a script or a model stays text: it cannot become a link or an image."""
    return _MARKUP.sub(r"\\\g<0>", printable(text))
