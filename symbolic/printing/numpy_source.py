"""A tree as the source of a Python function that computes it with NumPy. Vectors are flat, rows and columns alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from outcomes.errors import InputError
from outcomes.room import room
from symbolic.printing.printer import plain
from symbolic.terms import binders, build, derived, tree, walk
from symbolic.terms.calls import Call
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.glossary import Glossary
from symbolic.terms.laws import GammaFunction
from symbolic.terms.names import identifier
from symbolic.terms.shapes import Dim, Shape, describe, is_column, is_matrix, summands, with_article
from symbolic.terms.tree import Node

# Written so that no exponential overflows.
_HELPERS = {
    "sigmoid": "def sigmoid(z):\n    return np.exp(-np.logaddexp(0, -z))",
    "softmax": "def softmax(z):\n    weights = np.exp(z - np.max(z))\n    return weights / np.sum(weights)",
    "logsumexp": "def logsumexp(z):\n    return np.max(z) + np.log(np.sum(np.exp(z - np.max(z))))",
}
_FUNCTIONS = {"sigmoid": "sigmoid({})", "softplus": "np.logaddexp(0, {})", "relu": "np.maximum({}, 0)"}
_UNARY: dict[type[Node], str] = {
    tree.PseudoInverse: "np.linalg.pinv",
    tree.Inverse: "np.linalg.inv",
    tree.Trace: "np.trace",
    tree.Det: "np.linalg.det",
    tree.DiagMatrix: "np.diag",
    tree.Diagonal: "np.diag",
    tree.Total: "np.sum",
    tree.Softmax: "softmax",
    tree.LogSumExp: "logsumexp",
}
# The derived kinds that have a routine. The others are computed by their definitions.
_ROUTINES: dict[type[Node], str] = {
    derived.Factorial: "special.factorial",
    derived.Binomial: "special.binom",
    GammaFunction: "special.gamma",
    derived.SpectralNorm: "np.linalg.norm({}, 2)",
    derived.MaxNorm: "np.linalg.norm(np.atleast_1d({}), np.inf)",
    derived.RepeatedProduct: "np.linalg.matrix_power",
}
_MODULES = {"reduce": "functools", "quad_vec": "scipy.integrate", "special": "scipy"}
_RESERVED = {"np", "sum", "range", "len", "float", "int", "min", "max", *_HELPERS, *_MODULES}
_WORTH_NAMING = 14  # characters from which a repeated part is computed once, under a name
_WIDEST = 2000  # terms in one expression; Python's compiler recurses over them


class _Level(IntEnum):
    SUM = 0
    PRODUCT = 1
    POWER = 2
    ATOM = 3


class _Code(NamedTuple):
    text: str
    level: _Level = _Level.ATOM

    def at(self, level: _Level) -> str:
        return self.text if self.level >= level else f"({self.text})"


@room
def source(node: Node, glossary: Glossary, name: str = "f") -> str:
    """A module that defines the function `name`, with an argument for each symbol.

    >>> A, x = build.symbol("A", "n", "n"), build.symbol("x", "n")
    >>> print(source(build.mul(tree.Inverse(A), x), Glossary()).splitlines()[-1])
        return np.linalg.solve(A, x)
    """
    if identifier(name) != name or name in _RESERVED:
        raise InputError(f"{name!r} cannot be the name of the function")
    return _Writer(_spelled_out(node), glossary, name).module(plain(node, glossary))


def _spelled_out(root: Node) -> Node:
    def defined(node: Node) -> Node:
        if isinstance(node, tree.Derived) and type(node) not in _ROUTINES:
            return _spelled_out(node.definition())
        return node

    return walk.rewrite(root, defined)


def _callable_name(call: Call) -> str:
    """`g`, `dg`, `d2g`, or `df_1_0` for the derivative by the first of two arguments."""
    order, name = sum(call.orders), call.function.name
    by = "".join(f"_{k}" for k in call.orders) * (len(call.orders) > 1)
    return f"d{order if order > 1 else ''}{name}{by}" if order else name


class _Writer:
    def __init__(self, root: Node, glossary: Glossary, name: str) -> None:
        self.root, self.glossary, self.name = root, glossary, name
        parts = list(walk.nodes(root))
        self.uses = Counter(child for part in parts for child in part.children)
        self.taken = {*_RESERVED, name}
        declared = {symbol: k for k, symbol in enumerate(glossary.symbols.values())}
        self.bound = dict.fromkeys(name for part in parts if isinstance(part, tree.Binder) for name in part.bound)
        symbols = [symbol for symbol in walk.symbols(root) if symbol in root.free or symbol not in self.bound]
        symbols.sort(key=lambda symbol: declared.get(symbol, len(declared)))
        self.inputs: dict[Node, str] = {symbol: self.fresh(symbol.name) for symbol in symbols}
        for part in parts:
            if isinstance(part, tree.Differential):
                self.inputs[part] = self.fresh("d" + part.variable.name)
        indices = [part for part in parts if isinstance(part, tree.Index)]
        self.indices: dict[Node, str] = {index: self.fresh(index.name) for index in indices}
        self.sizes: dict[str, str] = {}
        self.helpers: set[str] = set()
        self.lines: list[str] = []
        self.callables: dict[str, tuple[str, Call]] = {}
        inner = [name for name in self.bound if isinstance(name, tree.Symbol) and name not in self.inputs]
        self.variables = self.inputs | {name: self.fresh(name.name) for name in inner}
        self.memo = {part: _Code(text) for part, text in self.variables.items()}

    def fresh(self, name: str) -> str:
        name = identifier(name)
        while name in self.taken:
            name += "_"
        self.taken.add(name)
        return name

    def module(self, title: str) -> str:
        result = self.code(self.root).text
        free = [self.indices[index] for index in walk.free_indices(self.root)]
        measured = {letter: self.measure(letter) for letter in self.sizes}
        stated = [self.sizes[letter] for letter, text in measured.items() if text is None]
        notes = [f"{text}: {describe(part.shape)}" for part, text in self.inputs.items()]
        notes += [f"{text}: {self.described(call)}" for text, call in self.callables.values()]
        notes += [f"{text}: index, counted from 1" for text in free] + [f"{text}: size" for text in stated]
        title = title.replace("\\", "").replace('"', "")
        body = [f'"""{title}', "", *notes, '"""'] if notes else [f'"""{title}"""']
        body += [f"{text} = np.asarray({text}, dtype=float)" for text in self.inputs.values()]
        body += [f"{self.sizes[letter]} = {text}" for letter, text in measured.items() if text]
        body += [*(f"{text} = {text} - 1" for text in free), *self.lines, f"return {result}"]
        arguments = [*self.inputs.values(), *(text for text, _ in self.callables.values()), *free, *stated]
        header = f"def {self.name}({', '.join(arguments)}):"
        function = "\n".join([header, *(line and f"    {line}" for line in body)])
        helpers = [text for name, text in _HELPERS.items() if name in self.helpers]
        used = {helper.partition(".")[0] for helper in self.helpers}
        imports = [f"from {module} import {name}" for name, module in _MODULES.items() if name in used]
        return "\n\n\n".join(["\n".join(["import numpy as np", *imports]), *helpers, function]) + "\n"

    def described(self, call: Call) -> str:
        function, name = call.function, call.function.name.rstrip("_")
        what = f"the derivative of {name} of order {', '.join(map(str, call.orders))}" if any(call.orders) else name
        if function.is_entrywise:
            return f"a function that gives {what} at each entry"
        return f"a function that gives {what}, {with_article(call.shape)}"

    def measure(self, letter: str) -> str | None:
        """How to read a size off the arguments, if they have it."""
        for part, text in self.inputs.items():
            if letter in part.shape:
                return f"{text}.shape[{part.shape.index(letter)}]" if is_matrix(part.shape) else f"len({text})"
        return None

    def size(self, dim: Dim) -> str:
        for part in summands(dim):
            if isinstance(part, str) and part not in self.sizes:
                self.sizes[part] = self.fresh(part)
        return " + ".join(self.sizes[part] if isinstance(part, str) else str(part) for part in summands(dim))

    def dimensions(self, shape: Shape) -> str:
        sides = [self.size(dim) for dim in shape if dim != 1]
        return sides[0] if len(sides) == 1 else f"({', '.join(sides)})"

    def code(self, node: Node) -> _Code:
        if node not in self.memo:
            code = self.expression(node)
            if isinstance(node, tree.Named):
                code = self.local(node.name, node, code)
            elif self.uses[node] > 1 and len(code.text) >= _WORTH_NAMING:
                code = self.local(f"t{len(self.lines) + 1}", node, code)
            self.memo[node] = code
        return self.memo[node]

    def local(self, name: str, node: Node, code: _Code) -> _Code:
        """A local variable for a value, or a local function if the value depends on a bound name."""
        name = self.fresh(name)
        bound = ", ".join(self.indices.get(each) or self.variables[each] for each in self.bound if each in node.free)
        if not bound:
            self.lines.append(f"{name} = {code.text}")
            return _Code(name)
        self.lines += [f"def {name}({bound}):", f"    return {code.text}"]
        return _Code(f"{name}({bound})")

    def call(self, function: str, *arguments: Node) -> _Code:
        self.helpers.add(function.partition("(")[0])
        text = ", ".join(self.code(argument).text for argument in arguments)
        return _Code(function.format(text) if "{" in function else f"{function}({text})")

    def expression(self, node: Node) -> _Code:
        match node:
            case tree.Number(value):
                text = str(value).replace("/", " / ") + "." * (abs(value) >= 2**63 and value.denominator == 1)
                return _Code(text, _Level.ATOM if text.isdigit() else _Level.PRODUCT)
            case tree.Pi():
                return _Code("np.pi")
            case tree.Size(name):
                return _Code(self.size(name))
            case tree.Index():
                return _Code(f"{self.indices[node]} + 1", _Level.SUM)
            case tree.Identity(size):
                return _Code(f"np.eye({self.size(size)})")
            case tree.Zeros() | tree.Ones():
                return _Code(f"np.{'ones' if isinstance(node, tree.Ones) else 'zeros'}({self.dimensions(node.shape)})")
            case tree.Block():
                return self.block(node)
            case tree.Add(terms):
                return self.total(terms)
            case tree.Mul():
                return self.product(node)
            case tree.Hadamard(factors):
                return _Code(" * ".join(self.code(factor).at(_Level.POWER) for factor in factors), _Level.PRODUCT)
            case tree.Div(top, bottom):
                text = f"{self.code(top).at(_Level.PRODUCT)} / {self.code(bottom).at(_Level.POWER)}"
                return _Code(text, _Level.PRODUCT)
            case tree.Power(base, exponent) if isinstance(exponent, tree.Number) and exponent.value in range(100):
                return _Code(f"{self.code(base).at(_Level.ATOM)}**{exponent.value}", _Level.POWER)
            case tree.Power():
                return self.call("np.float_power", *node.children)
            case tree.Apply():
                return self.function(node)
            case tree.Extreme(kind):
                return self.call(f"np.{kind}imum", *node.children)
            case tree.Indicator():
                return _Code(f"np.where({self.condition(node)}, 1.0, 0.0)")
            case tree.Transpose(arg):
                return _Code(f"{self.code(arg).at(_Level.ATOM)}.T") if is_matrix(arg.shape) else self.code(arg)
            case tree.MatrixPower(arg, exponent):
                return self.call(f"np.linalg.matrix_power({{}}, {exponent})", arg)
            case tree.Norm(arg, order):
                flat = "np.ravel({})" if is_matrix(arg.shape) or arg.is_scalar else "{}"
                return self.call("np.linalg.norm" if order == 2 else f"np.linalg.norm({flat}, {order})", arg)
            case tree.Unary(arg):
                return self.call(_UNARY[type(node)], arg) if is_matrix(arg.shape) else self.of_vector(node)
            case tree.Entry():
                return self.entry(node)
            case tree.Over():
                return self.over(node)
            case tree.Named(_, body):
                return self.code(body)
            case Call():
                return self.unnamed(node)
            case derived.RepeatedProduct(arg, exponent):
                return self.call(f"np.linalg.matrix_power({{}}, {self.whole(exponent)})", arg)
            case tree.Derived():
                return self.call(_ROUTINES[type(node)], *node.children)
            case binders.Series() | binders.SeriesProduct() if binders.Infinity not in map(type, node.children):
                return self.series(node)
            case binders.Infinity(sign):
                return _Code("np.inf" if sign > 0 else "-np.inf", _Level.PRODUCT)
            case binders.Integral(variable, start, stop, body):
                integrand = f"lambda {self.variables[variable]}: {self.code(body).text}"
                self.helpers.add("quad_vec")
                return _Code(f"quad_vec({integrand}, {self.code(start).text}, {self.code(stop).text})[0]")
            case binders.Extremum(variable=tree.Index()) | binders.Optimiser(variable=tree.Index()):
                return self.best(node)
            case binders.Extremum() | binders.Optimiser():
                raise InputError("an optimum over a variable has no NumPy form", hint="Use the result of minimize.")
        raise InputError(f"{plain(node, self.glossary)[:60]} has no NumPy form")

    def whole(self, node: Node, shift: int = 0) -> str:
        """A whole number, with `shift` added, as a Python int."""
        texts = []
        for term in build.terms_of(node):
            if isinstance(term, tree.Number):
                shift += int(term.value)
            elif isinstance(term, tree.Index):
                texts.append(self.indices[term])
                shift += 1
            else:
                exact = isinstance(term, tree.Size) or (term in self.bound and term not in self.inputs)
                texts.append(self.code(term).text if exact else f"int({self.code(term).text})")
        return " + ".join([*texts, *[str(shift)] * (shift != 0 or not texts)]).replace("+ -", "- ")

    def unnamed(self, node: Call) -> _Code:
        name = _callable_name(node)
        if name not in self.callables:
            self.callables[name] = self.fresh(name), node
        arguments = [self.whole(each) if node.function.is_sequence else self.code(each).text for each in node.arguments]
        return _Code(f"{self.callables[name][0]}({', '.join(arguments)})")

    def series(self, node: binders.Series | binders.SeriesProduct) -> _Code:
        span = f"range({self.whole(node.start)}, {self.whole(node.stop, 1)})"
        terms = f"{self.code(node.body).text} for {self.variables[node.variable]} in {span}"
        if isinstance(node, binders.Series):
            return _Code(
                f"sum({terms})" if node.is_scalar else f"sum(({terms}), {self.code(build.zeros(node.shape)).text})"
            )
        if node.is_scalar:
            return _Code(f"np.prod([{terms}], dtype=float)")
        self.helpers.add("reduce")
        return _Code(f"reduce(np.matmul, ({terms}), np.eye({self.size(node.shape[0])}))")

    def best(self, node: binders.Extremum | binders.Optimiser) -> _Code:
        assert isinstance(node.variable, tree.Index)
        index, value = self.indices[node.variable], self.code(node.arg).text
        among = f"for {index} in range({self.size(node.variable.size)})"
        among += "".join(f" if {self.condition(constraint)}" for constraint in node.constraints)
        if isinstance(node, binders.Extremum):
            return _Code(f"{node.sense}({value} {among})")
        return _Code(f"{node.sense}(({index} {among}), key=lambda {index}: {value}) + 1", _Level.SUM)

    def of_vector(self, node: tree.Unary) -> _Code:
        """An operation on a vector or scalar, which NumPy's routines for matrices would not take as it is."""
        arg = node.arg
        if isinstance(node, tree.PseudoInverse | tree.Inverse):
            return self.call("np.linalg.pinv(np.atleast_2d({})).squeeze()", arg)
        if arg.is_scalar and not isinstance(node, tree.Softmax):
            return self.code(arg)
        return self.call(_UNARY[type(node)], arg)

    def total(self, terms: Sequence[Node]) -> _Code:
        first, *others = texts = [self.code(term).at(_Level.PRODUCT) for term in terms]
        if len(texts) > _WIDEST:
            return _Code(f"sum([{', '.join(texts)}])")
        return _Code(first + "".join(f" - {t[1:]}" if t[0] == "-" else f" + {t}" for t in others), _Level.SUM)

    def product(self, node: tree.Mul) -> _Code:
        if build.is_inner(node):
            return self.chain(node.factors)
        lead, rest = build.coefficient(node)
        factors = build.factors_of(rest)
        texts = [self.code(build.number(abs(lead))).text] * (abs(lead) != 1)
        texts += [self.code(factor).at(_Level.POWER) for factor in factors if factor.is_scalar]
        if arrays := [factor for factor in factors if not factor.is_scalar]:
            texts.append(self.chain(arrays).at(_Level.PRODUCT))
        return _Code("-" * (lead < 0) + " * ".join(texts), _Level.PRODUCT)

    def chain(self, factors: Sequence[Node]) -> _Code:
        """A matrix product, which forms no inverse and no diagonal matrix that stands before another factor."""
        for k, factor in enumerate(factors[:-1], 1):
            if is_column(factor.shape):
                return _Code(f"np.outer({self.chain(factors[:k]).text}, {self.chain(factors[k:]).text})")
        code = self.code(factors[-1])
        for factor in reversed(factors[:-1]):
            if isinstance(factor, tree.Transpose) and isinstance(factor.arg, tree.Inverse):
                factor = tree.Inverse(build.transpose(factor.arg.arg))
            if isinstance(factor, tree.Inverse):
                code = _Code(f"np.linalg.solve({self.code(factor.arg).text}, {code.text})")
            elif isinstance(factor, tree.DiagMatrix):
                weights = self.code(factor.arg).at(_Level.ATOM) + "[:, None]" * (factors[-1].shape[1] != 1)
                code = _Code(f"({weights} * {code.at(_Level.POWER)})")
            else:
                code = _Code(f"{self.code(factor).at(_Level.POWER)} @ {code.at(_Level.POWER)}", _Level.PRODUCT)
        return code

    def function(self, node: tree.Apply) -> _Code:
        match node.function, node.arg:
            case "log", tree.Det(matrix) if not matrix.is_scalar:
                return self.call("np.linalg.slogdet({}).logabsdet", matrix)
            case "log", tree.Add((build.ONE, tree.Apply("exp", z)) | (tree.Apply("exp", z), build.ONE)):
                return self.call(_FUNCTIONS["softplus"], z)
            case "log", tree.Apply("sigmoid", z):
                return self.code(build.neg(tree.Apply("softplus", build.neg(z))))
            case "log", tree.Softmax(z):
                return self.code(build.sub(z, tree.LogSumExp(z)))
        definition = FUNCTIONS[node.function].definition
        if definition and node.function not in _FUNCTIONS and not hasattr(np, node.function):
            return self.code(definition(node.arg))
        return self.call(_FUNCTIONS.get(node.function, f"np.{node.function}"), node.arg)

    def block(self, node: tree.Block) -> _Code:
        if len(node.entries) == 1:
            return self.code(node.entries[0])
        function = "np.array" if all(entry.is_scalar for entry in node.entries) else None
        if not is_matrix(node.shape):
            return self.call(f"{function or 'np.hstack'}([{{}}])", *node.entries)
        rows = [
            ", ".join(
                f"{self.code(e).at(_Level.ATOM)}[:, None]" if is_column(e.shape) else self.code(e).text for e in row
            )
            for row in node.rows
        ]
        return _Code(f"{function or 'np.block'}([{', '.join(f'[{row}]' for row in rows)}])")

    def entry(self, node: tree.Entry) -> _Code:
        sides = [side for side, size in zip((node.row, node.column), node.arg.shape, strict=True) if size != 1]
        texts = [self.whole(side, -1) if side else ":" for side in sides]
        return _Code(f"{self.code(node.arg).at(_Level.ATOM)}[{', '.join(texts).removesuffix(', :')}]")

    def condition(self, node: Node) -> str:
        if not isinstance(node, tree.Indicator):
            return self.code(node).text
        both_indices = all(side in self.indices for side in node.children)
        left, right = (self.indices[side] if both_indices else self.code(side).text for side in node.children)
        return f"{left} {'==' if node.relation == '=' else node.relation} {right}"

    def over(self, node: tree.Over) -> _Code:
        terms = f"{self.code(node.body).text} for {self.indices[node.index]} in range({self.size(node.index.size)})"
        if node.conditions:
            terms += " if " + " and ".join(map(self.condition, node.conditions))
        if isinstance(node, tree.Product):
            return _Code(f"np.prod([{terms}])")
        if node.conditions and not node.is_scalar:  # an empty sum must keep its shape
            return _Code(f"sum(({terms}), np.zeros({self.dimensions(node.shape)}))")
        return _Code(f"sum({terms})")
