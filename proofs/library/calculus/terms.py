"""The language of the proofs. A term is immutable, and one whose parts do not fit cannot be built."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal


class Refusal(Exception):
    """The kernel will not take this step."""


def require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise Refusal(otherwise)


@dataclass(frozen=True)
class Space:
    """A real inner-product space of any dimension, with `extra` coordinates appended."""

    name: str
    extra: int = 0


@dataclass(frozen=True)
class Map:
    """The sort of the linear maps from one space to another. Neither has appended coordinates."""

    source: Space
    target: Space


# A natural number is also a real one. A set is a finite set of natural numbers.
Sort = Literal["natural", "real", "set", "claim"] | Space | Map
NUMBERS = ("natural", "real")
ORDERS = ("<=", "<", ">=", ">")
BINDERS = ("sum", "all")  # their parts are an index, the set that it runs over, and a body


@dataclass(frozen=True)
class Symbol:
    """An unknown. With `indices` above 0 it is a family, with a value for every natural index."""

    name: str
    sort: Sort
    indices: int = 0


@dataclass(frozen=True)
class Term:
    """A number, vector, map, set or claim. `sort_of` lists the operations."""

    op: str
    parts: tuple[Term, ...] = ()
    leaf: Symbol | Fraction | Space | None = None
    sort: Sort = field(init=False, compare=False)
    free: frozenset[Symbol] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        require(type(self.op) is str and type(self.parts) is tuple, "a term is an operation and a tuple of parts")
        require(all(type(part) is Term for part in self.parts), "the parts of a term must be terms")
        require(_is_plain(self.leaf), "a leaf is a symbol, an exact fraction or a space")
        object.__setattr__(self, "sort", sort_of(self.op, [part.sort for part in self.parts], self.leaf))
        free = frozenset[Symbol]().union(*(part.free for part in self.parts))
        if self.op in BINDERS:
            index = variable(self.parts[0])
            require(index not in self.parts[1].free, "an index cannot run over a set that depends on it")
            free -= {index}
        object.__setattr__(self, "free", free | {self.leaf} if isinstance(self.leaf, Symbol) else free)

    def __init_subclass__(cls) -> None:
        raise Refusal("a subclass of Term could lie about equality")

    def __bool__(self) -> bool:
        raise Refusal("a claim is not a truth value; write a < b and b < c as two claims")

    # The operators only call the constructor. `a @ b` is the inner product, and `==` compares spellings.
    def __add__(self, other: Term | int) -> Term:
        return make("+", self, other)

    def __sub__(self, other: Term | int) -> Term:
        return make("-", self, other)

    def __neg__(self) -> Term:
        return make("negative", self)

    def __mul__(self, other: Term | int) -> Term:
        return make("apply" if isinstance(self.sort, Map) else "*", self, other)

    def __rmul__(self, other: int) -> Term:
        return make("*", other, self)

    def __truediv__(self, other: Term | int) -> Term:
        return make("/", self, other)

    def __matmul__(self, other: Term) -> Term:
        return make("dot", self, other)

    def __le__(self, other: Term | int) -> Term:
        return make("<=", self, other)

    def __lt__(self, other: Term | int) -> Term:
        return make("<", self, other)

    def __ge__(self, other: Term | int) -> Term:
        return make(">=", self, other)

    def __gt__(self, other: Term | int) -> Term:
        return make(">", self, other)


def make(op: str, *parts: Term | int) -> Term:
    """The operation on these parts, of which an int stands for that number."""
    return Term(op, tuple(number(part) if isinstance(part, int) else part for part in parts))


def number(value: int | Fraction) -> Term:
    return Term("number", leaf=Fraction(value) if type(value) is int else value)  # type: ignore[arg-type]


def sort_of(op: str, sorts: list[Sort], leaf: Symbol | Fraction | Space | None) -> Sort:
    """The whole grammar: what each operation takes, and what it gives."""
    match op, ["real" if sort in NUMBERS else sort for sort in sorts], leaf:
        case "symbol", _, Symbol() if sorts == ["natural"] * leaf.indices:
            return leaf.sort
        case "number", [], Fraction():
            return "natural" if leaf >= 0 and leaf.denominator == 1 else "real"
        case "zero", [], Space():
            return leaf
        case "+", _, None if sorts == ["natural", "natural"]:
            return "natural"
        case "+" | "-" | "*" | "/", ["real", "real"], None:
            return "real"
        case ("negative" | "square", ["real"], None) | ("norm", [Space()], None):
            return "real"
        case "+" | "-", [Space() as space, other], None if space == other:
            return space
        case ("negative", [Space() as space], None) | ("*", ["real", Space() as space], None):
            return space
        case "dot", [Space() as space, other], None if space == other:
            return "real"
        case "pair", [Space() as space, "real"], None:  # [x, t]
            return Space(space.name, space.extra + 1)
        case "apply", [Map() as linear, space], None if space == linear.source:
            return linear.target
        case "adjoint", [Map() as linear], None:
            return Map(linear.target, linear.source)
        case "below" | "upto", _, None if sorts == ["natural"]:  # {0, ..., n - 1} and {1, ..., n}
            return "set"
        case "size", ["set"], None:
            return "natural"
        case "sum", ["real", "set", body], None if body == "real" or isinstance(body, Space):
            return "real" if body == "real" else sorts[2]
        case "all", ["real", "set", "claim"], None:
            return "claim"
        case "in", _, None if sorts == ["natural", "set"]:
            return "claim"
        case "=", [Space() as space, other], None if space == other:
            return "claim"
        case "=" | "<=" | "<" | ">=" | ">", ["real", "real"], None:
            return "claim"
    raise Refusal(f"the operation {op} does not take {sorts}")


def _is_plain(leaf: Any) -> bool:
    """Whether a leaf is built of exactly the types declared above, so that `==` on it can be believed."""
    if type(leaf) is Symbol:
        known = leaf.sort in (*NUMBERS, "set") if type(leaf.sort) is str else type(leaf.sort) in (Space, Map)
        plain = type(leaf.name) is str and type(leaf.indices) is int and leaf.indices >= 0
        return known and plain and (type(leaf.sort) is str or _is_plain(leaf.sort))
    if type(leaf) is Map:
        return all(type(end) is Space and _is_plain(end) and not end.extra for end in (leaf.source, leaf.target))
    if type(leaf) is Space:
        return type(leaf.name) is str and type(leaf.extra) is int and leaf.extra >= 0
    return leaf is None or type(leaf) is Fraction


def variable(term: Term) -> Symbol:
    """The symbol of a term that can serve as an index: a natural-number unknown, standing alone."""
    if type(term) is not Term or not isinstance(term.leaf, Symbol) or term.sort != "natural" or term.parts:
        raise Refusal("an index must be a natural-number variable")
    return term.leaf


def substitute(term: Term, values: Mapping[Term, Term], spaces: Mapping[str, Space] | None = None) -> Term:
    """The term with its unknowns, and its named spaces, replaced all at once.

    A key is an unknown with variables for its indices: `{x_i: [x_i, 1]}` replaces the whole family.
    """
    moves = dict(spaces or {})
    require(all(type(space) is Space and _is_plain(space) for space in moves.values()), "a space becomes a space")

    def moved(sort: Any) -> Any:
        if isinstance(sort, Space) and sort.name in moves:
            return Space(moves[sort.name].name, moves[sort.name].extra + sort.extra)
        return Map(moved(sort.source), moved(sort.target)) if isinstance(sort, Map) else sort

    def walk(term: Term, table: dict[Any, tuple[Term, Term]]) -> Term:
        if term.op in BINDERS:
            index = variable(term.parts[0])
            table = {symbol: entry for symbol, entry in table.items() if symbol in term.free}
            brought = [value.free - {variable(part) for part in key.parts} for key, value in table.values()]
            require(not any(index in free for free in brought), f"the bound index {index.name} would capture a value")
        parts = tuple(walk(part, table) for part in term.parts)
        if term.leaf in table:
            key, value = table[term.leaf]
            return substitute(value, dict(zip(key.parts, parts, strict=True)))
        require(term.op != "symbol" or moved(term.sort) == term.sort, "each unknown of a replaced space needs a value")
        return Term(term.op, parts, moved(term.leaf))

    entries = list(values.items())
    for key, value in entries:
        require(type(key) is type(value) is Term and key.op == "symbol", "only an unknown can be given a value")
        require(len({variable(part) for part in key.parts}) == len(key.parts), "a family's indices must differ")
        fits = value.sort == moved(key.sort) or (key.sort, value.sort) == ("real", "natural")
        require(fits, f"a {key.sort} cannot be replaced by a {value.sort}")
    return walk(term, {key.leaf: (key, value) for key, value in entries})
