"""What a function can remember between calls, saved so that it can be put back.

That is what it reaches through its defaults, closure, attributes and the globals that it names. Putting these back
tells a fault of memory from any other, and lets a second check start where the first did.
"""

from __future__ import annotations

import dis
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

import numpy as np

from novikoff.testing.guard import is_library

_MOST_OBJECTS = 20_000
_MOST_ENTRIES = 100_000
_ABSENT = object()


class Memory:
    """A snapshot. `numbers` holds the whole numbers met on the way, among which any cap on a loop will be."""

    def __init__(self, function: object) -> None:
        self.numbers: set[int] = set()
        self.names: set[str] = set()  # of variables and attributes
        self.texts: set[str] = set()
        self._undo: list[Callable[[], object]] = []
        seen: dict[int, object] = {}
        waiting: list[object] = [function]
        while waiting and len(seen) < _MOST_OBJECTS:
            item = waiting.pop()
            if id(item) not in seen:
                seen[id(item)] = item
                waiting.extend(self._save(item))

    def restore(self) -> None:
        """Put everything back as it was when this was made."""
        for undo in self._undo:
            undo()

    def _save(self, item: Any) -> Iterable[object]:
        """Note how to restore one object, and give the objects that it holds."""
        match item:
            case int() | float():
                if abs(item) < 2**53 and item == int(item):
                    self.numbers.add(int(item))
            case str():
                self.texts.add(item)
            case np.ndarray() if item.flags.writeable and item.size <= _MOST_ENTRIES:
                self._undo.append(partial(np.copyto, item, item.copy()))
            case dict() | list() | set() if len(item) <= _MOST_ENTRIES:
                self._undo.append(partial(_refill, item, item.copy()))
                return list(item.values() if isinstance(item, dict) else item)
            case tuple():
                return item
            case slice():
                return [item.start, item.stop]
            case CellType():
                with suppress(ValueError):  # an empty cell
                    self._undo.append(partial(setattr, item, "cell_contents", item.cell_contents))
                    return [item.cell_contents]
            case MethodType():
                return [item.__func__, item.__self__]
            case partial():
                return [item.func, item.args, item.keywords]
            case FunctionType() if not is_library(item.__module__):
                return self._save_function(item)
            case type() if not is_library(item.__module__):
                members = {name: value for name, value in vars(item).items() if name[:2] != "__" or callable(value)}
                plain = {name: value for name, value in members.items() if isinstance(value, int | float | None)}
                self._undo.extend(partial(_reset, item, name, value) for name, value in plain.items())
                return [*members.values(), *item.__bases__]
            case _ if not is_library(type(item).__module__):
                return [type(item), getattr(item, "__dict__", None)]
            case _ if hasattr(type(item), "get_params"):  # the settings of a scikit-learn model
                return [value for value in vars(item).values() if isinstance(value, int)]
        return ()

    def _save_function(self, function: FunctionType) -> list[object]:
        codes = list(nested(function.__code__))
        self.names.update(name for code in codes for name in (*code.co_varnames, *code.co_cellvars, *code.co_names))
        scope = function.__globals__
        named = {name: scope.get(name, _ABSENT) for code in codes for name in code.co_names}
        stored = {op.argval for code in codes for op in dis.get_instructions(code) if op.opname == "STORE_GLOBAL"}
        self._undo.append(partial(_rebind, scope, {name: named[name] for name in stored}))
        # Where a constant is kept differs between releases of Python, but an instruction always shows its value.
        operations = (op for code in codes for op in dis.get_instructions(code))
        constants = [op.argval for op in operations if "CONST" in op.opname or "INT" in op.opname.split("_")]
        held = [function.__defaults__, function.__kwdefaults__, function.__closure__, function.__dict__]
        return [*held, *named.values(), *constants]


def nested(code: CodeType) -> Iterator[CodeType]:
    """This code, and that of the functions and classes inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def _refill(container: Any, content: Any) -> None:
    container.clear()
    (container.extend if isinstance(container, list) else container.update)(content)


def _reset(owner: type, name: str, value: object) -> None:
    if vars(owner).get(name) is not value:
        setattr(owner, name, value)


def _rebind(scope: dict[str, Any], named: dict[str, Any]) -> None:
    for name, value in named.items():
        if value is _ABSENT:
            scope.pop(name, None)
        else:
            scope[name] = value
