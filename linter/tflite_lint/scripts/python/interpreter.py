"""One pass over a script: its state, its budget, and how values are called and looked into."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from tflite_lint.model import UNKNOWN, is_known
from tflite_lint.scripts.project import Project
from tflite_lint.scripts.python import attributes, classes, expressions, functions, statements
from tflite_lint.scripts.python.branches import Choices
from tflite_lint.scripts.python.builtins import BUILTINS
from tflite_lint.scripts.python.modules import Module
from tflite_lint.scripts.python.standard import STANDARD, STATEFUL
from tflite_lint.scripts.python.values import (
    FAILURES,
    MISSING,
    Bound,
    Call,
    Class,
    Function,
    Host,
    Instance,
    Opaque,
    Scope,
    Site,
    leaves,
)

MOST_STEPS = 150_000
_LIBRARIES = frozenset(name.partition(".")[0] for name in STANDARD)


class OutOfSteps(Exception):
    pass


class Framework(Protocol):
    """What the interpreter needs of the library whose models it follows."""

    words: frozenset[str]  # names whose use suggests that code builds or converts a model

    @property
    def progress(self) -> int:
        """A count that grows whenever the script adds to a model."""

    def lookup(self, name: str, run: Interpreter) -> Any:
        """What a dotted name stands for, or MISSING."""

    def is_part(self, value: Any) -> bool:
        """Whether this is a piece of a model."""

    def operate(self, operator: str, call: Call) -> Any:
        """The result of one of Python's operators, named as in `ast`, or MISSING if no operand is a tensor."""

    def member(self, value: Any, name: str) -> Any:
        """An attribute of a tensor, or MISSING."""

    def unknown_result(self, callee: Any, call: Call) -> Any:
        """What a call that cannot be followed gives."""

    def undecided(self, test: Any, site: Site) -> None:
        """Told of each condition whose value is not known."""


class Interpreter:
    def __init__(self, project: Project, framework: Framework, choices: Choices, steps: int = MOST_STEPS) -> None:
        self.project, self.framework, self.choices, self.steps = project, framework, choices, steps
        self.stack: list[Site] = []  # the calls that are under way
        self.modules: dict[Path, Module] = {}
        self.defined: list[Function | Class] = []  # at the top of a module
        self.entered: set[ast.AST] = set()  # functions and classes that were used
        self._shared: dict[str, Any] = {}
        self.vague_loops: list[Site] = []  # the loops under way whose number of rounds is not known
        # By id, each with its container so that the id stays taken.
        self.incomplete: dict[int, Any] = {}  # containers that such a loop filled
        self.entry_sites: dict[int, tuple[Any, dict[Any, Site]]] = {}  # where a dict's entries were written

    def step(self, count: int = 1) -> None:
        self.steps -= count
        if self.steps < 0:
            raise OutOfSteps

    def evaluate(self, node: ast.AST, scope: Scope) -> Any:
        self.steps -= 1
        try:
            return expressions.EVALUATORS[type(node)](node, scope)
        except FAILURES:
            return UNKNOWN

    def execute(self, body: list[ast.stmt], scope: Scope) -> statements.Jump | None:
        for node in body:
            self.step()
            if (executor := statements.EXECUTORS.get(type(node))) and (jump := executor(node, scope)):
                return jump
        return None

    def lookup(self, name: str, scope: Scope) -> Any:
        if holder := scope.holder(name):
            return holder.variables[name]
        for package in scope.module.star_imports:
            if is_known(found := self.imported(f"{package}.{name}")):
                return found
        return BUILTINS[name] if name in BUILTINS else Opaque(name)

    def imported(self, name: str) -> Any:
        """Something from outside the project."""
        if name in STANDARD:
            return STANDARD[name]
        if name in STATEFUL:
            return self.shared(name)
        found = self.framework.lookup(name, self)
        return Opaque(name, is_import=True) if found is MISSING else found

    def is_library(self, package: str) -> bool:
        """Whether a folder of this name is more likely one of data (`json/`, `yaml/`) than a package."""
        return package in _LIBRARIES

    def shared(self, name: str) -> Any:
        """An object that a library keeps for the whole run, such as `os.environ`."""
        if name not in self._shared:
            self._shared[name] = STATEFUL[name]()
        return self._shared[name]

    def attribute(self, value: Any, name: str, site: Site, default: Any = UNKNOWN) -> Any:
        found = attributes.read(value, name, site)
        return default if found is MISSING else found

    def call(self, callee: Any, call: Call) -> Any:
        self.step()
        try:
            if isinstance(callee, Function):
                return functions.enter(callee, call)
            if isinstance(callee, Bound):
                return self.call(callee.function, call.preceded_by(callee.receiver))
            if isinstance(callee, Class):
                return classes.instantiate(callee, call)
            if isinstance(callee, Instance):
                if (method := callee.kind.find("__call__")) is not MISSING:
                    return self.call(attributes.bound(method, callee, call.site), call)
                callee = callee.native or Opaque(callee.kind.name)
            if isinstance(callee, Host):
                return callee.call(call)
        except FAILURES:
            pass
        return self.unknown_result(callee, call)

    def unknown_result(self, callee: Any, call: Call) -> Any:
        return self.framework.unknown_result(callee, call)

    def truth(self, value: Any) -> bool | None:
        """None when it cannot be told."""
        if not is_known(value) or id(value) in self.incomplete:
            return None
        if isinstance(value, Host | Function | Bound):
            return True
        return None if self.framework.is_part(value) else bool(value)

    def elements(self, value: Any, site: Site) -> list[Any] | range | None:
        """What iterating gives, or None when that is not known."""
        if isinstance(value, range):
            return value
        if isinstance(value, list | tuple | dict | set | frozenset | str):
            if id(value) in self.incomplete and not self.holds_parts(value):
                return None
            self.step(len(value) // 8)
            return sorted(value, key=str) if isinstance(value, set | frozenset) else list(value)
        if isinstance(value, Host):
            return value.elements()
        found = self.framework.operate("Iterate", Call(site, [value]))
        return found if isinstance(found, list) else None

    def holds_parts(self, value: Any) -> bool:
        return any(map(self.framework.is_part, leaves(value)))

    def changed(self, container: Any) -> None:
        if self.vague_loops:
            self.incomplete[id(container)] = container

    @contextmanager
    def vaguely(self, loop: Site) -> Iterator[None]:
        """For one round that stands for any number of them."""
        self.vague_loops.append(loop)
        try:
            yield
        finally:
            self.vague_loops.pop()
