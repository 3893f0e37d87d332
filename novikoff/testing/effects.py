"""Which of a file's global names a statement changes, going by its text and that of the file's functions."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field

from novikoff.testing.calling.models import METHODS
from novikoff.testing.guard import is_library

Function = ast.FunctionDef | ast.AsyncFunctionDef

_MUTATORS = {
    *("add", "append", "appendleft", "clear", "discard", "extend", "fill", "insert", "pop", "popitem", "remove"),
    *("resize", "reverse", "set_params", "setdefault", "sort", "update", "__setitem__", "__setattr__"),
}
_WRITERS = {"setattr", "delattr", "copyto", "fill_diagonal", "put", "shuffle"}  # each changes its first argument


@dataclass
class Effect:
    """`heavy` code loops, or calls the code under test: it does the script's work, as opposed to setting it up."""

    names: set[str] = field(default_factory=set)
    parameters: set[str] = field(default_factory=set)  # of a function, that it changes in place
    heavy: bool = False


class Effects:
    """What the `tested` definitions do to the globals is their own business, and counts as no change."""

    def __init__(self, statements: Iterable[ast.stmt], tested: Set[str]) -> None:
        self.tested = tested
        self.functions: dict[str, list[Function]] = defaultdict(list)
        self.methods: dict[str, list[tuple[str, Function]]] = defaultdict(list)
        self.classes: set[str] = set()
        self.modules: set[str] = set()  # and what is imported from libraries; `os.remove` changes no `os`
        self._known: dict[Function, Effect] = {}
        nodes = [node for statement in statements for node in _executed(statement)]
        self.aliases = _aliases(nodes)
        for node in nodes:
            if isinstance(node, Function):
                self.functions[node.name].append(node)
            elif isinstance(node, ast.ClassDef):
                self.classes.add(node.name)
                for method in (each for each in node.body if isinstance(each, Function)):
                    self.methods[method.name].append((node.name, method))
            elif isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and is_library(node.module)):
                self.modules |= {each.asname or each.name.partition(".")[0] for each in node.names}

    def of(self, statement: ast.stmt) -> Effect:
        """What a top-level statement changes, beyond the names that it assigns."""
        effect, written = self._within(list(_executed(statement)))
        effect.names |= _with_aliases(written, self.aliases)
        return effect

    def _of_function(self, function: Function) -> Effect:
        if function not in self._known:
            self._known[function] = Effect()  # for a function that calls itself
            nodes = [node for statement in function.body for node in ast.walk(statement)]  # closures are called too
            effect, written = self._within(nodes)
            declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
            stored = {node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)}
            parameters = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
            written = _with_aliases(written, _aliases(nodes))
            effect.parameters = written & parameters
            effect.names |= _with_aliases(written - stored - parameters, self.aliases) | (declared & stored)
            self._known[function] = effect
        return self._known[function]

    def _within(self, nodes: list[ast.AST]) -> tuple[Effect, set[str]]:
        """The effect of the functions that these nodes call, and the names whose values they change in place."""
        effect = Effect(heavy=any(isinstance(node, ast.For | ast.While) for node in nodes))
        written: list[ast.expr] = []
        for node in nodes:
            if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
                written.append(node)
            elif isinstance(node, ast.Call):
                written += self._called(node, effect)
            elif isinstance(node, Function | ast.ClassDef):
                written += (each for decorator in node.decorator_list for each in self._decorated(decorator, effect))
        return effect, {name for each in written if (name := root(each))}

    def _decorated(self, decorator: ast.expr, effect: Effect) -> Iterator[ast.expr]:
        """A decorator may file the definition away: in a global, in its own owner, or in a class that it is given."""
        call = decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], [])
        for function in self.functions.get(root(call.func), []):
            effect.names |= self._of_function(function).names
        if isinstance(call.func, ast.Attribute) and root(call.func) not in self.modules:
            yield call.func
        yield from (each for each in call.args if root(each) in self.classes)

    def _called(self, call: ast.Call, effect: Effect) -> Iterator[ast.expr]:
        """The arguments that a call changes. The rest of what it does is added to `effect`."""
        name, keywords = callee(call), {each.arg: each.value for each in call.keywords}
        if isinstance(call.func, ast.Attribute):
            receiver = call.func.value
            of_module = isinstance(receiver, ast.Name) and receiver.id in self.modules
            if not of_module and (name in _MUTATORS or "inplace" in keywords):
                yield receiver
            # Fitting a model uses it; the check fits it anew.
            first = ast.Constant(None) if name in METHODS else receiver
            found = [] if of_module else [(*each, [first, *call.args]) for each in self.methods.get(name, [])]
        else:
            effect.heavy |= name in self.tested and (name in self.functions or name in self.classes)
            found = [(name, each, call.args) for each in self.functions.get(name, []) if name not in self.tested]
            made = [each for owner, each in self.methods.get("__init__", []) if owner == name]
            found += [(name, each, [ast.Constant(None), *call.args]) for each in made]
        for owner, function, arguments in found:
            inner = self._of_function(function)
            effect.heavy |= inner.heavy
            effect.names |= set() if owner in self.tested else inner.names
            places = [each.arg for each in (*function.args.posonlyargs, *function.args.args)]
            passed = keywords | dict(zip(places, arguments, strict=False))
            yield from (value for place, value in passed.items() if place in inner.parameters)
        yield from call.args[: name in _WRITERS]
        yield from (value for place, value in keywords.items() if place == "out")


def _executed(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a statement that run with it, which the bodies of its definitions do not."""
    yield node
    if isinstance(node, Function | ast.ClassDef):
        yield from (each for decorator in node.decorator_list for each in _executed(decorator))
    elif not isinstance(node, ast.Lambda):
        yield from (each for child in ast.iter_child_nodes(node) for each in _executed(child))


def root(node: ast.AST) -> str:
    """The name at the start of the likes of `a.b[0].c`, or nothing."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def callee(call: ast.Call) -> str:
    return call.func.attr if isinstance(call.func, ast.Attribute) else getattr(call.func, "id", "")


def _aliases(nodes: Iterable[ast.AST]) -> list[tuple[str, str]]:
    """`(a, b)` for each `a = b` or `a = b[...]`, after which a change to a is one to b."""
    assignments = (node for node in nodes if isinstance(node, ast.Assign) and root(node.value))
    return [(each.id, root(node.value)) for node in assignments for each in node.targets if isinstance(each, ast.Name)]


def _with_aliases(names: set[str], aliases: list[tuple[str, str]]) -> set[str]:
    more = {whole for part, whole in aliases if part in names} - names
    return _with_aliases(names | more, aliases) if more else names
