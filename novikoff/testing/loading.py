"""Take one definition, and what it needs, from a script or a notebook. The rest of the file is not run."""

from __future__ import annotations

import ast
import dis
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from novikoff.files import read_text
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

    def __init__(self, path: str, module: ModuleType, skipped: dict[str, str]) -> None:
        self.path, self.module, self.skipped = path, module, skipped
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

    def _binding(self, name: str) -> list[_Statement]:
        """`fit = fit(X, y)` does not replace a definition, and the main block sets only what nothing else does."""
        found = [each for each in self.statements if name in each.binds]
        found = [each for each in found if not each.guarded] or found
        if any(isinstance(each.node, _DEFINITIONS + _IMPORTS) for each in found):
            return [each for each in found if not _rebinds(each.node, name)]
        return found

    def run(self, names: Iterable[str]) -> None:
        wanted = {each for each in self.statements if each.always}
        waiting, seen = [*names, *(name for each in wanted for name in each.reads)], set()
        while waiting:
            if (name := waiting.pop()) in seen:
                continue
            seen.add(name)
            if name in self.broken:
                self.skipped[name] = self.broken[name]
            for each in self._binding(name):
                if isinstance(each.node, ast.For | ast.While):
                    self.skipped.setdefault(name, f"{name} is set by a loop at the top of the file, which is not run")
                    continue
                wanted.add(each)
                waiting += self._reads(each)
        for each in self.statements:
            if each in wanted and each not in self._done:
                self._done.add(each)
                self._execute(each)

    def _reads(self, statement: _Statement) -> set[str]:
        try:
            return statement.reads
        except SyntaxError:  # such as a break outside a loop, which only compiling finds
            return set()

    def _execute(self, statement: _Statement) -> None:
        try:
            exec(statement.code, vars(self.module))
        except (Exception, SystemExit) as error:
            cause = self.skipped.get(getattr(error, "name", None) or "") if isinstance(error, NameError) else None
            cause = (
                cause
                or f"line {statement.node.lineno} of {os.path.basename(statement.place)} raises {described(error)}"
            )
            self.skipped.update(dict.fromkeys(statement.binds, cause))

    @property
    def defined(self) -> list[str]:
        return list(dict.fromkeys(each.node.name for each in self.statements if isinstance(each.node, _DEFINITIONS)))


def _rebinds(node: ast.stmt, name: str) -> bool:
    """Whether an assignment gives the name another value, other than by wrapping it as a decorator does."""
    if any(isinstance(each, _DEFINITIONS + _IMPORTS) for each in ast.walk(node)):
        return False
    wrapped = node.value.args if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call) else []
    if any(isinstance(each, ast.Name) and each.id == name for each in wrapped):
        return False
    return any(
        isinstance(each, ast.Name) and each.id == name and isinstance(each.ctx, ast.Store) for each in ast.walk(node)
    )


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

    def __init__(self, folders: Sequence[Path], skipped: dict[str, str]) -> None:
        self.folders, self.skipped = folders, skipped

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
        script = Script(module.__file__ or "", module, self.skipped)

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
    return isinstance(node, _DEFINITIONS) or not any(isinstance(each, ast.Call) for each in ast.walk(node))


def load(path: str, name: str, skipped: dict[str, str]) -> Any:
    """What the file binds to a name. `skipped` is told why any other name that this needs has no value."""
    file = Path(path).resolve()
    root, package = file.parent, list[str]()
    while (root / "__init__.py").exists() and root != root.parent:
        root, package = root.parent, [root.name, *package]
    folders = list(dict.fromkeys([file.parent, root, Path.cwd()]))
    sys.path[:0] = map(str, folders[:1])
    sys.path += map(str, folders[1:])
    sys.meta_path.insert(0, _Neighbours(folders, skipped))
    module = ModuleType(file.stem if file.stem not in sys.modules and not is_library(file.stem) else "checked_file")
    module.__file__, module.__package__ = str(file), ".".join(package)
    sys.modules[module.__name__], sys.argv = module, [str(file)]
    script = Script(path, module, skipped)
    if script.statements and isinstance(first := script.statements[0].node, ast.Expr):
        module.__doc__ = ast.get_docstring(ast.Module([first], []))
    script.run([name])
    if name in script.broken or (name not in vars(module) and name in skipped):
        raise InputError(script.broken.get(name) or f"{name} cannot be loaded: {skipped[name]}")
    if name not in vars(module):
        hints = [f"It defines {', '.join(script.defined)}." * bool(script.defined), script.broken.get("", "")]
        raise InputError(f"{path} has no {name}", hint=" ".join(filter(None, hints)))
    return vars(module)[name]
