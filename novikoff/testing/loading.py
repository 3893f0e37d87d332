"""Take one definition, and what it needs, from a script or a notebook. The rest of the file is not run."""

from __future__ import annotations

import ast
import dis
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from novikoff.files import read_text
from novikoff.testing.effects import Effect, Effects, callee
from novikoff.testing.guard import is_library
from novikoff.testing.memory import nested
from novikoff.testing.runner import described
from outcomes.errors import InputError

_MAGIC = re.compile(r"(\s*)([%!?]|\w+\s*=\s*[%!]|[\w.]+\?\??\s*$|(pip|conda) install )")
_OPENS = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
_DEFINES = re.compile(r"^(?:def|class)\s+(\w+)", re.M)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_MOST_REPAIRS = 500


@dataclass(frozen=True)
class Omissions:
    """How the loaded code differs from what running its files whole would give."""

    skipped: dict[str, str] = field(default_factory=dict)  # why a name has no value
    stale: dict[tuple[str, str], str] = field(default_factory=dict)  # why a file's name may have an outdated one


@dataclass(frozen=True, eq=False)
class _Statement:
    node: ast.stmt
    place: str
    guarded: bool  # it stands under `if __name__ == "__main__":`
    flags: int

    @cached_property
    def code(self) -> CodeType:
        code: CodeType = compile(ast.Module([self.node], []), self.place, "exec", self.flags, dont_inherit=True)
        return code

    @cached_property
    def binds(self) -> set[str]:
        return set(_bound(self.node))

    @cached_property
    def reads(self) -> set[str]:
        operations = (op for code in nested(self.code) for op in dis.get_instructions(code))
        return {
            op.argval for op in operations if op.opname in ("LOAD_NAME", "LOAD_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS")
        }

    @cached_property
    def mentions(self) -> set[str]:
        fields = (vars(each).get(key) for each in ast.walk(self.node) for key in ("id", "attr", "name"))
        return {name for name in fields if name}

    def __str__(self) -> str:
        return f"line {self.node.lineno} of {os.path.basename(self.place)}"

    @property
    def always(self) -> bool:
        """A star import may bind anything, and a change to `sys.path` decides what imports find."""
        return "*" in self.binds or (isinstance(self.node, ast.Expr) and ast.unparse(self.node).startswith("sys.path."))


def _bound(node: ast.AST) -> Iterator[str]:
    """The global names that a statement binds, or whose attributes or entries it sets."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield node.name
        case ast.alias():
            yield node.asname or node.name.partition(".")[0]
        case ast.Name(ctx=ast.Store()):
            yield node.id
        case (
            ast.Attribute(ctx=ast.Store(), value=ast.Name(id=name))
            | ast.Subscript(ctx=ast.Store(), value=ast.Name(id=name))
        ):
            yield name
        case ast.comprehension() | ast.Lambda():
            return
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _bound(child)


class Script:
    """A file's top-level statements, each run at most once, and only if a name that is asked for depends on it."""

    def __init__(self, path: str, module: ModuleType, omissions: Omissions) -> None:
        self.path, self.module, self.skipped, self.stale = path, module, omissions.skipped, omissions.stale
        self.broken: dict[str, str] = {}  # definitions that are not valid Python
        self.statements: list[_Statement] = []
        self._done: set[_Statement] = set()
        self._flags = 0
        for place, source in _sources(path):
            self._add(self._parsed(source, place), place, guarded=False)

    def _add(self, nodes: Iterable[ast.stmt], place: str, guarded: bool) -> None:
        for node in nodes:
            if isinstance(node, ast.If) and re.fullmatch(r"__name__ == '__main__'", ast.unparse(node.test)):
                self._add(node.body, place, guarded=True)
            elif isinstance(node, ast.ImportFrom) and node.module == "__future__":
                self._flags |= compile(ast.Module([node], []), place, "exec", dont_inherit=True).co_flags & ~0xFFFF
            else:
                self.statements.append(_Statement(node, place, guarded, self._flags))

    def _parsed(self, source: str, place: str) -> list[ast.stmt]:
        """The statements, without IPython's own lines and without any top-level block that is not valid Python."""
        lines = source.split("\n")
        for _ in range(_MOST_REPAIRS):
            try:
                body = ast.parse("\n".join(lines), place).body
            except SyntaxError as error:
                k = min(error.lineno or 1, len(lines)) - 1
                if magic := _MAGIC.match(lines[k]):
                    lines[k] = f"{magic[1]}pass"
                    continue
                opens = [i for i, line in enumerate(lines) if _OPENS.match(line)]
                first, last = max([0, *(i for i in opens if i <= k)]), min([len(lines), *(i for i in opens if i > k)])
                for name in _DEFINES.findall("\n".join(lines[first:last])):
                    self.broken[name] = f"{place} is not valid Python: {error.msg}, in line {k + 1}"
                self.broken.setdefault("", f"{place} is not valid Python: {error.msg}, in line {k + 1}")
                lines[first:last] = [""] * (last - first)
            else:
                for node in body:  # a later cell may mend an earlier one
                    if isinstance(node, _DEFINITIONS) and not self.broken.get(node.name, place).startswith(
                        f"{place} is"
                    ):
                        self.broken.pop(node.name, None)
                return body
        raise InputError(self.broken.get("", f"{place} is not valid Python"))

    def _changing(self, name: str, effects: Mapping[_Statement, Effect]) -> Iterator[tuple[_Statement, bool]]:
        """The statements that set or change a name, each with whether it is to be run.

        The main block sets only what nothing else does, and `fit = fit(X, y)` does not replace a definition.
        """
        bound = [each for each in self.statements if name in each.binds]
        defined = any(isinstance(each.node, _DEFINITIONS + _IMPORTS) for each in bound)
        main = all(each.guarded for each in bound)
        changed = {each for each, effect in effects.items() if name in effect.names}
        main = main and (bool(bound) or all(each.guarded for each in changed))
        for each in self.statements:
            if each.guarded and not main:
                continue
            if each in bound and defined and _rebinds(each.node, name, self.defined):
                if isinstance(each.node, ast.Assign) and _calls(each.node) and not self._uses(each, name):
                    yield each, False  # it may make another function
            elif each in bound:
                yield each, not isinstance(each.node, ast.For | ast.While)
            elif each in changed:
                yield each, not effects[each].heavy

    def _uses(self, statement: _Statement, name: str) -> bool:
        return name in self._reached(self._reads(statement) - {name}) | self._reads(statement)

    def _reached(self, names: Iterable[str]) -> set[str]:
        """These names, and all that their definitions refer to."""
        seen, waiting = set[str](), list(names)
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                found = (each for each in self.statements if name in each.binds and isinstance(each.node, _DEFINITIONS))
                waiting += (read for each in found for read in self._reads(each))
        return seen

    def run(self, names: Iterable[str], tested: Iterable[str] = ()) -> None:
        """Give these names their values. `tested` names the code under test."""
        found = Effects((each.node for each in self.statements), self._reached(tested))
        effects = {each: found.of(each.node) for each in self.statements}
        plan: dict[_Statement, dict[str, bool]] = {each: {"*": True} for each in self.statements if each.always}
        waiting, seen = [*names, *(name for each in plan for name in each.reads)], set()
        while waiting:
            if (name := waiting.pop()) in seen:
                continue
            seen.add(name)
            if name in self.broken:
                self.skipped[name] = self.broken[name]
            for each, runs in self._changing(name, effects):
                plan.setdefault(each, {})[name] = runs
                waiting += self._reads(each) if runs else ()
        for each in (each for each in self.statements if each in plan and each not in self._done):
            if any(plan[each].values()):
                self._execute(each, plan[each].keys() - {"*"})
            else:
                for name in plan[each]:
                    self._miss(name, each)

    def account_for(self, others: Sequence[Script]) -> None:
        """Note the calls left out here that would change these imported modules, and forget their unused names."""
        needed = self._mentions(others)
        left = [each for each in self.statements if not (each.guarded or each in self._done)]
        called = {callee(call): each for each in left if isinstance(each.node, ast.Expr) for call in _calls(each.node)}
        for other in others:
            effects = Effects((each.node for each in other.statements), other._reached(needed & set(other.defined)))
            for function, each in called.items():
                for name in sorted(effects.of(ast.Expr(ast.Call(ast.Name(function), [], []))).names):
                    other._miss(name, each)
            for key in [key for key in self.stale if key[0] == other.path and key[1] not in needed]:
                del self.stale[key]

    def _mentions(self, others: Sequence[Script]) -> set[str]:
        """The names and attributes in the code that was run here, and in what the other modules bind to those."""
        names, waiting = set[str](), set(self._done)
        rest = {each for other in others for each in other._done}
        while waiting:
            names.update(name for each in waiting for name in each.mentions)
            waiting = {each for each in rest if each.binds & names}
            rest -= waiting
        return names

    def _miss(self, name: str, statement: _Statement, fate: str = "is not run") -> None:
        why = f"{statement}, which sets or changes {name}, {fate}"
        if name in vars(self.module):
            self.stale.setdefault((self.path, name), why)
        else:
            self.skipped.setdefault(name, why)

    def _reads(self, statement: _Statement) -> set[str]:
        try:
            return statement.reads
        except SyntaxError:  # such as a break outside a loop, which only compiling finds
            return set()

    def _execute(self, statement: _Statement, changes: Set[str]) -> None:
        self._done.add(statement)
        try:
            exec(statement.code, vars(self.module))
        except (Exception, SystemExit) as error:
            cause = self.skipped.get(getattr(error, "name", None) or "") if isinstance(error, NameError) else None
            self.skipped.update(dict.fromkeys(statement.binds, cause or f"{statement} raises {described(error)}"))
            # An import that fails is most often repeated from another cell, and leaves what that one gave.
            for name in () if isinstance(statement.node, _IMPORTS) else sorted(changes):
                self._miss(name, statement, f"raises {described(error)}")
        else:
            for name in statement.binds - self._reads(statement):
                self.stale.pop((self.path, name), None)

    @property
    def defined(self) -> list[str]:
        return list(dict.fromkeys(each.node.name for each in self.statements if isinstance(each.node, _DEFINITIONS)))


def _rebinds(node: ast.stmt, name: str, defined: Sequence[str]) -> bool:
    """Whether an assignment gives the name another value, other than a function or a wrapping of it."""
    if any(isinstance(each, _DEFINITIONS + _IMPORTS) for each in ast.walk(node)):
        return False
    if isinstance(node, ast.Assign) and (isinstance(node.value, ast.Lambda) or ast.unparse(node.value) in defined):
        return False
    wrapped = node.value.args if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call) else []
    if any(isinstance(each, ast.Name) and each.id == name for each in wrapped):
        return False
    return any(
        isinstance(each, ast.Name) and each.id == name and isinstance(each.ctx, ast.Store) for each in ast.walk(node)
    )


def _calls(node: ast.stmt) -> list[ast.Call]:
    return [each for each in ast.walk(node) if isinstance(each, ast.Call)]


def _sources(path: str) -> list[tuple[str, str]]:
    """The file's code, or that of each of a notebook's cells, under the name that an error gives it."""
    text = read_text(path)
    if not path.lower().endswith(".ipynb"):
        return [(path, text)]
    try:
        cells = enumerate(json.loads(text)["cells"], 1)
        return [(f"{path} cell {k}", "".join(cell["source"])) for k, cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is not a notebook in Jupyter's format 4") from None


class _Neighbours(MetaPathFinder, Loader):
    """Imports the user's other modules as scripts too. A name that is no definition is worked out when it is used."""

    def __init__(self, folders: Sequence[Path], omissions: Omissions) -> None:
        self.folders, self.omissions, self.skipped = folders, omissions, omissions.skipped
        self.scripts: list[Script] = []

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = None if is_library(name) else PathFinder.find_spec(name, path)
        if spec is None or not (spec.origin or "").endswith(".py"):
            return None
        origin = Path(spec.origin or "").resolve()
        if {"site-packages", "dist-packages"} & set(origin.parts) or not any(map(origin.is_relative_to, self.folders)):
            return None
        spec.loader = self
        return spec

    def exec_module(self, module: ModuleType) -> None:
        script = Script(module.__file__ or "", module, self.omissions)
        self.scripts.append(script)

        def later(name: str) -> Any:
            if not name.startswith("__"):
                script.run([name])
            if name not in vars(module):
                raise AttributeError(self.skipped.get(name, f"module {module.__name__!r} has no attribute {name!r}"))
            return vars(module)[name]

        vars(module)["__getattr__"] = later
        plain = [each for each in script.statements if not each.guarded and _is_plain(each.node)]
        script.run([name for each in plain for name in each.binds])


def _is_plain(node: ast.stmt) -> bool:
    return isinstance(node, _DEFINITIONS) or not _calls(node)


def load(path: str, name: str, omissions: Omissions) -> Any:
    """What the file binds to a name. `omissions` is told of each statement that bears on this and was not run."""
    file, skipped = Path(path).resolve(), omissions.skipped
    root, package = file.parent, list[str]()
    while (root / "__init__.py").exists() and root != root.parent:
        root, package = root.parent, [root.name, *package]
    folders = list(dict.fromkeys([file.parent, root, Path.cwd()]))
    sys.path[:0] = map(str, folders[:1])
    sys.path += map(str, folders[1:])
    sys.meta_path.insert(0, neighbours := _Neighbours(folders, omissions))
    module = ModuleType(file.stem if file.stem not in sys.modules and not is_library(file.stem) else "checked_file")
    module.__file__, module.__package__ = str(file), ".".join(package)
    sys.modules[module.__name__], sys.argv = module, [str(file)]
    script = Script(path, module, omissions)
    if script.statements and isinstance(first := script.statements[0].node, ast.Expr):
        module.__doc__ = ast.get_docstring(ast.Module([first], []))
    script.run([name], tested=[name])
    script.account_for(neighbours.scripts)
    if name in script.broken or (name not in vars(module) and name in skipped):
        raise InputError(script.broken.get(name) or f"{name} cannot be loaded: {skipped[name]}")
    if name not in vars(module):
        hints = [f"It defines {', '.join(script.defined)}." * bool(script.defined), script.broken.get("", "")]
        raise InputError(f"{path} has no {name}", hint=" ".join(filter(None, hints)))
    return vars(module)[name]
