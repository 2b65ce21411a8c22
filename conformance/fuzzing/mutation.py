"""Damages bytes, text and JSON, knowing no more of a format than its tokens."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from random import Random
from typing import Any

_WORDS = (0, 0, 1, 2, 3, 4, 5, 8, -1, -2, -4, 70_000, 2**31 - 1)
_LITERAL = re.compile(r"""(?<![\w.])(?:\d[\w.]*|True|False|None|true|false)\b|"[^"\n]*"|'[^'\n]*'|\[[^\[\]\n]*\]""")
_NAME = re.compile(r"[A-Za-z_][\w-]*")
_ATTRIBUTE = re.compile(r"(?<=\.)[A-Za-z_]\w*")
_JSON_VALUES: tuple[Any, ...] = (None, True, -1, 1e308, 10**30, "", "\0", "\ud800", "x" * 5000, [], {}, [[]], [1])


def damaged_bytes(content: bytes, random: Random) -> bytes:
    damaged = bytearray(content)
    for _ in range(random.randint(1, 3)):
        at, choice = random.randrange(len(damaged) or 1), random.random()
        if choice < 0.55:
            damaged[at & ~3 : (at & ~3) + 4] = random.choice(_WORDS).to_bytes(4, "little", signed=True)
        elif choice < 0.9:
            damaged[at : at + 1] = [random.randrange(random.choice((20, 256)))]
        else:
            damaged[at : at + random.choice((0, 4, len(damaged)))] = random.randbytes(random.randrange(5))
    return bytes(damaged)


def damaged_text(text: str, random: Random, values: Sequence[str]) -> str:
    """`values` take the place of literals and names, so that the text mostly still parses."""
    for _ in range(random.randint(1, 3)):
        pattern = random.choice((_LITERAL, _LITERAL, _LITERAL, _NAME, _ATTRIBUTE, None))
        if pattern and (tokens := list(pattern.finditer(text))):
            token = random.choice(tokens)
            is_swap = pattern is _ATTRIBUTE or random.random() < 0.3
            replacement = random.choice(tokens)[0] if is_swap else random.choice(values)
            text = text[: token.start()] + replacement + text[token.end() :]
        else:
            lines = text.split("\n")
            at, other = random.randrange(len(lines)), random.choice(lines)
            lines[at : at + 1] = random.choice(([], [other], [other, lines[at]], [lines[at][: len(lines[at]) // 2]]))
            text = "\n".join(lines)
    return text


def damaged_json(document: Any, random: Random) -> bytes:
    def damaged(value: Any) -> Any:
        if not value or not isinstance(value, dict | list) or random.random() < 0.15:
            return random.choice(_JSON_VALUES)
        copy: Any = value.copy()
        key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        copy[key] = damaged(copy[key])
        if random.random() < 0.1:
            del copy[key]
        return copy

    return json.dumps(damaged(document)).encode()
