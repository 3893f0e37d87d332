"""One walk over a tree for all dialects: the fewest brackets with which the text reads back as the same tree."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from outcomes.room import room
from symbolic.printing.dialects import Latex, Level, Piece, Plain, Unicode
from symbolic.printing.implied import is_elastic, is_entrywise, is_ranged, is_solid
from symbolic.terms import tree
from symbolic.terms.binders import Extremum, Limit, Optimiser
from symbolic.terms.build import coefficient, is_inner, mul
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.glossary import Glossary
from symbolic.terms.names import GREEK
from symbolic.terms.shapes import Dim, is_column, is_matrix, summands
from symbolic.terms.tree import Node
from symbolic.terms.walk import nodes

_CALLS: dict[type[Node], str] = {
    tree.Trace: "tr",
    tree.Det: "det",
    tree.DiagMatrix: "diag",
    tree.Diagonal: "diag",
    tree.Total: "sum",
    tree.Softmax: "softmax",
    tree.LogSumExp: "logsumexp",
}
_WORDS_WITH_D = ("det", "diag", "dot", "delta")  # the differential of eta is not det(a)


Row = Callable[["Printer", Any], Piece]
_ROWS: dict[type[Node], Row] = {}
_R = TypeVar("_R", bound=Row)


def prints(*kinds: type[Node]) -> Callable[[_R], _R]:
    """Marks the function that prints these kinds of node. Its module is imported by this package."""

    def enter(row: _R) -> _R:
        _ROWS.update(dict.fromkeys(kinds, row))
        return row

    return enter


@room
def plain(node: Node, glossary: Glossary) -> str:
    """The formula as one would type it."""
    return Printer(Plain(glossary)).text(node)


@room
def unicode(node: Node, glossary: Glossary) -> str:
    """The formula for a terminal."""
    return Printer(Unicode(glossary)).text(node)


@room
def latex(node: Node, glossary: Glossary) -> str:
    """The formula in LaTeX, with names dressed as their author wrote them."""
    return Printer(Latex(glossary)).text(node)


def _decimal(value: Fraction) -> str | None:
    """A positive number's decimal digits, where they read better than the fraction: 0.01 and 2.75, but 1/2."""
    places = next((k for k in range(1, 21) if 10**k % value.denominator == 0), 0)
    is_decimal = value.denominator % 5 == 0 and value.numerator > 10  # 38/5 was more likely written 7.6
    if not places or (value.denominator < 10 and not is_decimal):
        return None
    whole, rest = divmod(int(value * 10**places), 10**places)
    digits = f"{whole}.{rest:0{places}}"
    return digits if len(digits) < len(str(value)) + 2 * is_decimal else None


def _reaches_on(terms: Sequence[Node], dialect: Plain) -> bool:
    """Whether a limit or an optimum in the first term could take in the terms after it."""
    kinds = (Limit, Optimiser, *[Extremum] * dialect.opens_optima)
    return (
        len(terms) > 1
        and terms[0].contains(*kinds)
        and not all(isinstance(coefficient(t)[1], kinds) for t in terms[1:])
    )


class Printer:
    """Prints nodes in one dialect, each shared part once. `placed` says that a node's place fixes its size."""

    def __init__(self, dialect: Plain) -> None:
        self.dialect = dialect
        self.glossary = dialect.glossary
        self.families = {(f.matrix, f.axis): f.name for f in reversed(list(self.glossary.families.values()))}
        self.memo: dict[tuple[Node, bool], Piece] = {}

    def text(self, node: Node) -> str:
        return self.piece(node).text

    def piece(self, node: Node, placed: bool = False) -> Piece:
        key = node, placed and is_elastic(node)
        if key not in self.memo:
            row = _ROWS.get(type(node))
            self.memo[key] = row(self, node) if row else _METHODS[type(node)](self, *key)
        return self.memo[key]

    def held(self, piece: Piece, level: Level, *, followed: bool = False) -> Piece:
        """The piece, in brackets if it is looser than `level` or would swallow what follows it."""
        if piece.level >= level and not (followed and piece.open):
            return piece
        return Piece(self.dialect.brackets(piece.text))

    def size(self, dim: Dim) -> str:
        return "+".join(self.dialect.letter(part) if isinstance(part, str) else str(part) for part in summands(dim))

    def raised(self, base: Piece, script: str) -> Piece:
        return Piece(self.held(base, Level.LOWERED).text + self.dialect.above(script), Level.RAISED)

    def position(self, node: Node) -> str:
        """A formula as it stands in a script: `i+1`."""
        return self.text(node).replace(" + ", "+").replace(f" {self.dialect.minus} ", self.dialect.minus)

    def lowered(self, base: Piece, positions: Sequence[Node | None]) -> Piece:
        texts = [":" if position is None else self.position(position) for position in positions]
        word = "".join(texts)  # indices p and i must not spell pi
        tight = word.isalpha() and len(word) == len(texts) and word not in GREEK and not self.dialect.is_taken(word)
        script = self.dialect.below(("" if tight else ",").join(texts))
        return Piece(self.held(base, Level.ATOM).text + script, Level.LOWERED)

    def magnitude(self, value: Fraction) -> Piece:
        digits = str(value.numerator) if value.denominator == 1 else _decimal(value)
        return Piece(digits) if digits else self.dialect.ratio(value)

    def negated(self, piece: Piece) -> Piece:
        piece = self.held(piece, Level.QUOTIENT)
        return Piece(self.dialect.minus + piece.text, Level.SIGNED, piece.open)

    def _number(self, node: tree.Number, placed: bool) -> Piece:
        piece = self.magnitude(abs(node.value))
        return self.negated(piece) if node.value < 0 else piece

    def _pi(self, node: tree.Pi, placed: bool) -> Piece:
        return Piece(self.dialect.letter("pi"))

    def _letter(self, node: tree.Size | tree.Index, placed: bool) -> Piece:
        return Piece(self.dialect.letter(node.name), Level.LOWERED if "_" in node.name else Level.ATOM)

    def _symbol(self, node: tree.Symbol, placed: bool) -> Piece:
        return self.dialect.name(node.name)

    def _identity(self, node: tree.Identity, placed: bool) -> Piece:
        if self.dialect.is_taken("I"):
            return self.dialect.call("eye", self.size(node.size))
        return Piece("I") if placed else Piece("I" + self.dialect.below(self.size(node.size)), Level.LOWERED)

    def _filled(self, node: tree.Ones | tree.Zeros, placed: bool) -> Piece:
        sizes = () if placed else node.shape[:1] if is_column(node.shape) else node.shape
        return self.dialect.filled("ones" if isinstance(node, tree.Ones) else "zeros", [*map(self.size, sizes)])

    def _add(self, node: tree.Add, placed: bool) -> Piece:
        terms, minus = node.terms, self.dialect.minus
        if is_matrix(node.shape) and any(term.is_scalar for term in terms) and not is_entrywise(node):
            terms = tuple(mul(term, tree.Ones(node.shape)) if term.is_scalar else term for term in terms)
        placed = any(map(is_solid, terms))
        pieces = [self.held(self.piece(term, placed), Level.SIGNED) for term in terms]
        first, *others = [
            self.dialect.brackets(piece.text) if piece.open and _reaches_on(terms[k:], self.dialect) else piece.text
            for k, piece in enumerate(pieces)
        ]
        signed = [f" {minus} {text[1:]}" if text[0] == minus else f" + {text}" for text in others]
        return Piece(first + "".join(signed), Level.SUM)

    def _mul(self, node: tree.Mul, placed: bool) -> Piece:
        lead = node.factors[0].value if isinstance(node.factors[0], tree.Number) else None
        factors = node.factors[lead is not None :]
        if lead == -1 and len(factors) == 1:
            return self.negated(self.piece(factors[0], placed))
        if lead is not None and lead.denominator == 1 and [type(factor) for factor in factors] == [tree.Hadamard]:
            inner = self.piece(factors[0])
            number = str(abs(lead))
            piece = Piece(number + self.dialect.beside(number, inner.text) + inner.text, inner.level, inner.open)
        else:
            number_piece = [] if lead is None or lead == -1 else [self.magnitude(abs(lead))]
            piece = self.product([self.held(p, Level.LOOSE) for p in number_piece] + self.factors(factors, placed))
        return self.negated(piece) if lead is not None and lead < 0 else piece

    def factors(self, factors: Sequence[Node], placed: bool) -> list[Piece]:
        arrays = [factor for factor in factors if not factor.is_scalar]
        pieces, seen = [], 0
        for k, factor in enumerate(factors):
            last = k == len(factors) - 1
            if factor.is_scalar:
                # A closing inner product among scalars reads well bare: y_i w^T x_i.
                bare = last and not arrays and is_inner(factor) and not any(map(is_inner, factors[:k]))
                piece, level = self.piece(factor), Level.PRODUCT if bare else Level.LOOSE
            else:
                rows, columns = factor.shape
                left = seen > 0 and rows != 1 and is_solid(arrays[seen - 1])
                right = seen + 1 < len(arrays) and columns != 1 and is_solid(arrays[seen + 1])
                piece = self.piece(factor, placed or left or right)
                level = Level.RAISED if isinstance(factor, tree.Power) and len(arrays) > 1 else Level.LOOSE
                seen += 1
            # The name of a function would take a bracket after it as its argument.
            piece = piece._replace(open=True) if self.is_bare_function(factor) else piece
            pieces.append(self.held(piece, level, followed=not last))
        return pieces

    def is_bare_function(self, node: Node) -> bool:
        if not isinstance(node, tree.Named) or node.arguments:
            return False
        definition = self.glossary.definitions.get(node.name)
        return definition is not None and bool(definition.parameters)

    def product(self, pieces: Sequence[Piece]) -> Piece:
        parts = [pieces[0].text]
        for piece in pieces[1:]:
            parts += [self.dialect.beside(parts[-1], piece.text), piece.text]
        return Piece("".join(parts), Level.PRODUCT, pieces[-1].open)

    def entrywise(self, sign: str, operands: Sequence[Node], levels: Sequence[Level]) -> Piece:
        placed = any(map(is_solid, operands))
        pieces = [
            self.held(self.piece(operand, placed), level, followed=True)
            for operand, level in zip(operands, levels, strict=True)
        ]
        return Piece(sign.join(piece.text for piece in pieces), Level.QUOTIENT)

    def _hadamard(self, node: tree.Hadamard, placed: bool) -> Piece:
        return self.entrywise(self.dialect.hadamard, node.factors, [Level.LOOSE] * len(node.factors))

    def _div(self, node: tree.Div, placed: bool) -> Piece:
        if not node.denominator.is_scalar:
            return self.entrywise(self.dialect.entry_divide, node.children, [Level.LOOSE] * 2)
        top, bottom = self.piece(node.numerator, placed), self.piece(node.denominator)
        if built_up := self.dialect.fraction(top.text, bottom.text):
            return built_up
        top, bottom = self.held(top, Level.PRODUCT, followed=True), self.held(bottom, Level.LOOSE, followed=True)
        tight = all(isinstance(child, tree.Number | tree.Size) for child in node.children)
        return Piece(top.text + ("/" if tight else " / ") + bottom.text, Level.QUOTIENT)

    def _power(self, node: tree.Power, placed: bool) -> Piece:
        base, exponent = self.piece(node.base), self.piece(node.exponent)
        if node.is_scalar:
            is_mark = exponent.text in ("T", self.dialect.minus + "T")  # a number named T is no transpose
            return self.raised(base, exponent.text.replace("T", "1 T") if is_mark else exponent.text)
        return self.dialect.entry_power(self.held(base, Level.LOWERED).text, exponent)

    def _apply(self, node: tree.Apply, placed: bool) -> Piece:
        argument = self.text(node.arg)
        if node.function == "log" and isinstance(node.arg, tree.Det):
            return Piece(f"{self.dialect.function('log')} {argument}", Level.LOOSE, open=True)
        return self.dialect.apply(node.function, argument, node.shape)

    def _extreme(self, node: tree.Extreme, placed: bool) -> Piece:
        return self.dialect.call(node.kind, self.text(node.left), self.text(node.right))

    def comparison(self, node: tree.Indicator) -> str:
        relation = self.dialect.relations.get(node.relation, node.relation)
        return f"{self.text(node.left)} {relation} {self.text(node.right)}"

    def _indicator(self, node: tree.Indicator, placed: bool) -> Piece:
        return Piece(self.dialect.indicator(self.comparison(node)))

    def _transpose(self, node: tree.Transpose, placed: bool) -> Piece:
        arg = node.arg
        if isinstance(arg, tree.Inverse):
            return self.raised(self.piece(arg.arg), "-" + self.dialect.transposed)
        if isinstance(arg, tree.Entry) and arg.column is None and (sample := self.sample(arg.arg, "rows", arg.row)):
            return sample
        if isinstance(arg, tree.Differential):  # dx^T could be taken for d(x^T)
            return self.raised(Piece(self.dialect.brackets(self.text(arg))), self.dialect.transposed)
        return self.raised(self.piece(arg, placed), self.dialect.transposed)

    def _inverse(self, node: tree.Inverse, placed: bool) -> Piece:
        return self.raised(self.piece(node.arg), "-1")

    def _pseudo_inverse(self, node: tree.PseudoInverse, placed: bool) -> Piece:
        sign = self.dialect.pseudo_inverse
        return self.raised(self.piece(node.arg), sign) if sign else self.dialect.call("pinv", self.text(node.arg))

    def _matrix_power(self, node: tree.MatrixPower, placed: bool) -> Piece:
        return self.raised(self.piece(node.arg), str(node.exponent))

    def _call(self, node: tree.Unary, placed: bool) -> Piece:
        return self.dialect.call(_CALLS[type(node)], self.text(node.arg))

    def _norm(self, node: tree.Norm, placed: bool) -> Piece:
        text = self.dialect.norm(self.text(node.arg))
        if node.order == 2 and not is_matrix(node.arg.shape):
            return Piece(text)
        return Piece(text + self.dialect.below("F" if node.order == 2 else str(node.order)), Level.LOWERED)

    def member(self, name: str, position: Node) -> Piece | None:
        """`x_i` or `x^{(i)}`, unless that is a name of its own."""
        if isinstance(position, tree.Number | tree.Index):
            label = position.name if isinstance(position, tree.Index) else str(position.value)
            if self.dialect.is_taken(f"{name}_{label}"):
                return None
        base = self.dialect.name(name)
        if self.dialect.dresses_samples and name in self.glossary.raised and isinstance(position, tree.Index):
            return self.raised(base, f"({self.text(position)})")
        return self.lowered(base, [position])

    def sample(self, matrix: Node, axis: str, position: Node | None) -> Piece | None:
        """A row or column by its family's name, as a column."""
        name = self.families.get((matrix, axis))  # type: ignore[arg-type]
        return self.member(name, position) if name and position is not None else None

    def has_units(self, size: Dim) -> bool:
        """Whether `e_1` can only be a unit vector of this length."""
        sides = {side for symbol in self.glossary.symbols.values() for side in symbol.shape} | self.glossary.sizes
        return sides - {1} == {size} and not any(name.partition("_")[0] == "e" for name in self.glossary.symbols)

    def _entry(self, node: tree.Entry, placed: bool) -> Piece:
        arg, row, column = node.arg, node.row, node.column
        if column is None and (sample := self.sample(arg, "rows", row)):
            return self.raised(sample, self.dialect.transposed)
        if row is None and (sample := self.sample(arg, "columns", column)):
            return sample
        if isinstance(arg, tree.Identity) and isinstance(column, tree.Index):
            letter = "e" if row is None else "delta"
            if not self.dialect.is_taken(letter) and not isinstance(row, tree.Number):
                return self.lowered(Piece(self.dialect.letter(letter)), node.children[1:])
        if isinstance(arg, tree.Identity) and row is None and self.has_units(arg.size):
            return self.lowered(Piece(self.dialect.letter("e")), [column])
        if is_matrix(arg.shape):
            indexed = isinstance(row, tree.Index) or isinstance(column, tree.Index)
            return self.lowered(self.piece(arg, indexed and isinstance(arg, tree.Identity)), [row, column])
        if isinstance(arg, tree.Symbol) or (isinstance(arg, tree.Named) and len(arg.children) == 1):
            bracketed = Piece(self.dialect.brackets(self.text(arg)))
            return self.member(arg.name, node.children[1]) or self.lowered(bracketed, node.children[1:])
        return self.lowered(self.piece(arg), node.children[1:])

    def condition(self, node: Node) -> str:
        if isinstance(node, tree.Entry):
            return self.text(node.children[1]) + self.dialect.member + self.text(node.arg)
        return self.comparison(node) if isinstance(node, tree.Indicator) else self.text(node)

    def limits(self, node: tree.Over) -> str:
        dialect, index = self.dialect, self.text(node.index)
        conditions = [self.condition(condition) for condition in node.conditions]
        if not is_ranged(node.index, node.body, *node.conditions) or (dialect.shows_ranges and not conditions):
            start = f"{index}=1{dialect.such_that}{', '.join(conditions)}" if conditions else f"{index}=1"
            return f"_{{{start}}}{Plain.above(dialect, self.size(node.index.size))}"
        if not conditions:
            return dialect.below(index)
        only = node.conditions[0]
        names_index = only.children[isinstance(only, tree.Entry)] is node.index  # i in M, or j < i
        simple = isinstance(only, tree.Entry) or all(isinstance(side, tree.Index) for side in only.children)
        if len(conditions) == 1 and names_index and simple and getattr(only, "relation", "") != "=":
            return dialect.below(conditions[0])
        return dialect.below(index + dialect.such_that + ", ".join(conditions))

    def _over(self, node: tree.Over, placed: bool) -> Piece:
        operator = self.dialect.operators["sum" if isinstance(node, tree.Sum) else "prod"]
        body = self.held(self.piece(node.body), Level.QUOTIENT)
        inner = [part for part in nodes(node.body) if isinstance(part, tree.Product) and part is not node.body]
        if isinstance(node, tree.Product) and any(node.index not in part.free for part in inner):
            body = Piece(self.dialect.brackets(self.text(node.body)))  # or the second product is read as a next one
        return Piece(f"{operator}{self.limits(node)} {body.text}", Level.LOOSE, open=True)

    def _named(self, node: tree.Named, placed: bool) -> Piece:
        stem = node.name.rstrip("'")
        if stem in FUNCTIONS and not self.dialect.is_taken(stem):
            piece = Piece(self.dialect.function(stem) + node.name[len(stem) :])
        elif len(node.subscripts) == 1 and (member := self.member(node.name, node.subscripts[0])):
            piece = member
        else:
            piece = self.dialect.name(node.name)
            piece = self.lowered(piece, node.subscripts) if node.subscripts else piece
        if not node.arguments:
            return piece
        return Piece(piece.text + self.dialect.brackets(", ".join(map(self.text, node.arguments))))

    def _derivative(self, node: tree.Derivative, placed: bool) -> Piece:
        arg = node.arg if node.order <= 2 else tree.Derivative(node.arg, node.variable, node.order - 2, None)
        outer = tree.Derivative(arg, node.variable, min(node.order, 2), None)
        variable = self.text(node.variable)
        piece = self.dialect.derivative(outer, self.piece(arg), variable)
        return piece if node.at is None else self.dialect.evaluated(piece.text, f"{variable} = {self.text(node.at)}")

    def _differential(self, node: tree.Differential, placed: bool) -> Piece:
        arg = self.piece(node.arg)
        is_name = isinstance(node.arg, tree.Symbol) or (isinstance(node.arg, tree.Named) and not node.arg.arguments)
        joined = "d" + arg.text
        if is_name and not self.dialect.is_taken(joined) and not joined.startswith(_WORDS_WITH_D):
            return Piece(self.dialect.differential(arg.text), min(arg.level, Level.LOWERED))
        return Piece(self.dialect.differential(self.dialect.brackets(arg.text)), Level.RAISED)


_METHODS: dict[type[Node], Callable[[Printer, Any, bool], Piece]] = {
    tree.Number: Printer._number,
    tree.Pi: Printer._pi,
    tree.Size: Printer._letter,
    tree.Index: Printer._letter,
    tree.Symbol: Printer._symbol,
    tree.Identity: Printer._identity,
    tree.Zeros: Printer._filled,
    tree.Ones: Printer._filled,
    tree.Add: Printer._add,
    tree.Mul: Printer._mul,
    tree.Hadamard: Printer._hadamard,
    tree.Div: Printer._div,
    tree.Power: Printer._power,
    tree.Apply: Printer._apply,
    tree.Extreme: Printer._extreme,
    tree.Indicator: Printer._indicator,
    tree.Transpose: Printer._transpose,
    tree.Inverse: Printer._inverse,
    tree.PseudoInverse: Printer._pseudo_inverse,
    tree.MatrixPower: Printer._matrix_power,
    tree.Norm: Printer._norm,
    tree.Entry: Printer._entry,
    tree.Sum: Printer._over,
    tree.Product: Printer._over,
    tree.Named: Printer._named,
    tree.Derivative: Printer._derivative,
    tree.Differential: Printer._differential,
    **dict.fromkeys(_CALLS, Printer._call),
}
