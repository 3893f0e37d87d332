"""The tree that people read: a closed set of immutable nodes, each with a symbolic shape.

Nodes are interned, so equal trees are the same object, and `==` and hashing cost nothing. A tree is therefore a graph
with shared parts: walk it with a memo. Hashes differ from run to run, so never let the order of a set of nodes show.
Fields are given by position. `symbolic.terms.build` has the constructors that keep a tree in its one written form.
"""

from __future__ import annotations

from dataclasses import field
from fractions import Fraction
from itertools import count
from typing import Any, ClassVar, Literal

from symbolic.terms.interning import Interned, fields_by_position
from symbolic.terms.shapes import (
    SCALAR,
    Dim,
    Shape,
    ShapeError,
    broadcast,
    derivative_shape,
    is_matrix,
    total,
    with_article,
)

# "subset" marks the 0/1 vector that stands for a fixed set of indices, as M in `sum_{i in M}`. "natural" counts from 0.
Property = Literal[
    "symmetric", "positive definite", "diagonal", "orthogonal", "invertible",
    "positive", "signs", "binary", "probability", "subset", "integer", "natural",
]  # fmt: skip
Sign = Literal["<", "<=", ">", ">=", "=", "!="]

_IMPLIED: dict[Property, tuple[Property, ...]] = {
    "symmetric": ("positive definite", "diagonal"),
    "invertible": ("positive definite", "orthogonal"),
    "positive": ("probability",),
    "binary": ("subset",),
    "natural": ("binary", "subset"),
    "integer": ("natural", "binary", "subset", "signs"),
}


def implies(declared: frozenset[Property], wanted: Property) -> bool:
    """Whether the property is declared, or follows from one that is."""
    return wanted in declared or not declared.isdisjoint(_IMPLIED.get(wanted, ()))


_BITS = count()
_NONE: frozenset[Node] = frozenset()


@fields_by_position
class Node(Interned):
    """A formula. Building one from parts that do not fit raises ShapeError."""

    shape: Shape = field(init=False, repr=False)
    children: tuple[Node, ...] = field(init=False, repr=False)
    free: frozenset[Node] = field(init=False, repr=False)  # the names and indices that nothing binds
    kinds: int = field(init=False, repr=False)  # a bit for each type of node in the tree
    bit: ClassVar[int]
    family: ClassVar[int] = 0  # its bit, and those of its subclasses

    def __init_subclass__(cls) -> None:
        cls.bit, cls.family = 1 << next(_BITS), 0
        for base in cls.__mro__:
            if issubclass(base, Node):
                base.family |= cls.bit

    def _fill(self, parts: tuple[Any, ...]) -> None:
        state = self.__dict__
        children: tuple[Node, ...] = ()
        for name, part in zip(self.__match_args__, parts, strict=True):  # type: ignore[var-annotated]
            state[name] = part
            if isinstance(part, Node):
                children += (part,)
            elif type(part) is tuple and part and isinstance(part[0], Node):
                children += part
        kinds = type(self).bit
        for child in children:
            kinds |= child.kinds
        state["children"], state["kinds"] = children, kinds
        state["shape"] = self._shape()
        state["free"] = self._free()

    def contains(self, kind: type[Node], *others: type[Node]) -> bool:
        """Whether a node of one of these types stands anywhere in the tree."""
        wanted = kind.family
        for other in others:
            wanted |= other.family
        return self.kinds & wanted != 0

    @property
    def descendants(self) -> tuple[Node, ...]:
        """Each distinct node below this one, in reading order. The tree is walked only the first time."""
        found: tuple[Node, ...] | None = self.__dict__.get("_descendants")
        if found is None:
            seen: dict[Node, None] = {}
            stack = list(reversed(self.children))
            while stack:
                node = stack.pop()
                if node not in seen:
                    seen[node] = None
                    stack += reversed(node.children)
            found = self.__dict__["_descendants"] = tuple(seen)
        return found

    def _shape(self) -> Shape:
        return SCALAR

    def _free(self) -> frozenset[Node]:
        children = self.children
        if len(children) == 2:
            return children[0].free | children[1].free
        return children[0].free if len(children) == 1 else _NONE.union(*[child.free for child in children])

    @property
    def is_scalar(self) -> bool:
        return self.shape == SCALAR

    @property
    def parts(self) -> tuple[Any, ...]:
        """The arguments that build this node."""
        return tuple([getattr(self, name) for name in self.__match_args__])  # type: ignore[var-annotated]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.parts


@fields_by_position
class Binder(Node):
    """A node that binds names: a sum, a product, a limit, an integral, an optimum or a "for all"."""

    unbound: ClassVar[tuple[str, ...]] = ()  # the fields outside their scope, such as the ends of an integral

    @property
    def bound(self) -> tuple[Symbol | Index, ...]:
        raise NotImplementedError

    def _free(self) -> frozenset[Node]:
        return super()._free().difference(self.bound).union(*[getattr(self, name).free for name in self.unbound])


@fields_by_position
class Derived(Node):
    """A node that abbreviates its `definition`, through which it is evaluated, differentiated and proved."""

    def definition(self) -> Node:
        raise NotImplementedError

    def _shape(self) -> Shape:
        return self.definition().shape


@fields_by_position
class Number(Node):
    value: Fraction


@fields_by_position
class Pi(Node):
    """The constant. Euler's number is `exp(1)`."""


@fields_by_position
class Size(Node):
    """A size letter used as a number, as in `1/n`."""

    name: str


@fields_by_position
class Symbol(Node):
    """A name that stands for any value of its shape with its properties."""

    name: str
    dims: Shape
    properties: frozenset[Property]

    def _shape(self) -> Shape:
        return self.dims

    def _free(self) -> frozenset[Node]:
        return frozenset([self])

    def has(self, wanted: Property) -> bool:
        return implies(self.properties, wanted)


@fields_by_position
class Index(Node):
    """An index that runs from 1 to `size`. It is also a number, as in the condition `j < i`."""

    name: str
    size: Dim

    def _free(self) -> frozenset[Node]:
        return frozenset([self])


@fields_by_position
class Identity(Node):
    """The identity matrix. Its entries are Kronecker deltas, and its columns the unit vectors."""

    size: Dim

    def _shape(self) -> Shape:
        return self.size, self.size


@fields_by_position
class _Filled(Node):
    dims: Shape

    def _shape(self) -> Shape:
        return self.dims


class Zeros(_Filled):
    """A vector or matrix of zeros. The scalar is a Number."""


class Ones(_Filled):
    """A vector or matrix of ones. The scalar is a Number."""


@fields_by_position
class Block(Node):
    """Entries written out row by row, `width` to a row: a matrix of numbers, or stacked parts such as `[x, 1]`."""

    entries: tuple[Node, ...]
    width: int

    @property
    def rows(self) -> list[tuple[Node, ...]]:
        return [self.entries[k : k + self.width] for k in range(0, len(self.entries), self.width)]

    def _shape(self) -> Shape:
        rows = self.rows
        widths = [entry.shape[1] for entry in rows[0]]
        for row in rows:
            if [entry.shape for entry in row] != [(row[0].shape[0], width) for width in widths]:
                raise ShapeError("the parts in these brackets do not line up in rows and columns")
        return total(row[0].shape[0] for row in rows), total(widths)


@fields_by_position
class Add(Node):
    """A sum of terms. A scalar term is added to each entry; a subtracted term has a negative coefficient."""

    terms: tuple[Node, ...]

    def _shape(self) -> Shape:
        return broadcast([term.shape for term in self.terms], "add")


@fields_by_position
class Mul(Node):
    """A product. Scalar factors commute, and the others form one matrix product.

    `build.mul` puts one Number first, and makes each inner product (row ... column) a Mul of its own.
    """

    factors: tuple[Node, ...]

    def _shape(self) -> Shape:
        found: Shape | None = None
        for factor in self.factors:
            if (shape := factor.shape) != SCALAR:
                if found and found[1] != shape[0]:
                    raise ShapeError(f"cannot multiply {with_article(found)} by {with_article(shape)}")
                found = (found[0], shape[1]) if found else shape
        return found or SCALAR


@fields_by_position
class _Entrywise(Node):
    """An operation on matching entries of its children; a scalar child serves every entry."""

    def _shape(self) -> Shape:
        return broadcast([child.shape for child in self.children], "pair the entries of")


@fields_by_position
class Hadamard(_Entrywise):
    """The entry-by-entry product of vectors or matrices of one shape."""

    factors: tuple[Node, ...]


@fields_by_position
class Div(_Entrywise):
    """A fraction: `/` under a scalar denominator, and `./` otherwise."""

    numerator: Node
    denominator: Node


@fields_by_position
class Power(_Entrywise):
    """The power of a scalar, or of each entry (`.^`)."""

    base: Node
    exponent: Node


@fields_by_position
class Apply(_Entrywise):
    """A function of `symbolic.terms.functions`, entry by entry."""

    function: str
    arg: Node


@fields_by_position
class Extreme(_Entrywise):
    """The larger or the smaller of two, entry by entry."""

    kind: Literal["max", "min"]
    left: Node
    right: Node


@fields_by_position
class Indicator(_Entrywise):
    """1 where the relation holds and 0 elsewhere, entry by entry."""

    relation: Sign
    left: Node
    right: Node


@fields_by_position
class Unary(Node):
    """An operation on one whole vector or matrix."""

    arg: Node

    def _side(self, result: str) -> Dim:
        rows, columns = self.arg.shape
        if rows != columns:
            raise ShapeError(f"only a square matrix has {result}, and this is {with_article(self.arg.shape)}")
        return rows

    def _length(self, name: str) -> Dim:
        if is_matrix(self.arg.shape):
            raise ShapeError(f"{name} takes a vector, and this is {with_article(self.arg.shape)}")
        rows, columns = self.arg.shape
        return rows if columns == 1 else columns


class Transpose(Unary):
    def _shape(self) -> Shape:
        return self.arg.shape[1], self.arg.shape[0]


class PseudoInverse(Unary):
    def _shape(self) -> Shape:
        return self.arg.shape[1], self.arg.shape[0]


class Inverse(Unary):
    def _shape(self) -> Shape:
        side = self._side("an inverse")
        return side, side


@fields_by_position
class MatrixPower(Unary):
    """A square matrix times itself; the exponent is 2 or more."""

    exponent: int

    def _shape(self) -> Shape:
        side = self._side("powers")
        return side, side


class Trace(Unary):
    def _shape(self) -> Shape:
        self._side("a trace")
        return SCALAR


class Det(Unary):
    def _shape(self) -> Shape:
        self._side("a determinant")
        return SCALAR


class DiagMatrix(Unary):
    """`diag(x)`: the matrix with a vector on its diagonal."""

    def _shape(self) -> Shape:
        side = self._length("diag")
        return side, side


class Diagonal(Unary):
    """`diag(A)`: the diagonal of a matrix, as a column."""

    def _shape(self) -> Shape:
        return self._side("a diagonal"), 1


class Total(Unary):
    """`sum(x)`: the sum of all entries."""


@fields_by_position
class Norm(Unary):
    """The p-norm of all entries, p >= 1. On a matrix, order 2 is the Frobenius norm."""

    order: Fraction


class Softmax(Unary):
    def _shape(self) -> Shape:
        self._length("softmax")
        return self.arg.shape


class LogSumExp(Unary):
    def _shape(self) -> Shape:
        self._length("logsumexp")
        return SCALAR


@fields_by_position
class Entry(Node):
    """Part of a vector or matrix. A position counts from 1, and None stands for all of that side.

    A position is an Index, a Number, or a whole number made of such, as `i + 1` and `n`, which must lie in range.

    Entry i of a column is `Entry(x, i, None)`. Row i of a matrix is `Entry(X, i, None)`, a row vector, so the sample
    `x_i` of `X: n x d rows x_i` is its Transpose. A side of size 1 always has None.
    """

    arg: Node
    row: Node | None
    column: Node | None

    def _shape(self) -> Shape:
        for position, size in zip((self.row, self.column), self.arg.shape, strict=True):
            if position is None or (isinstance(position, Index) and position.size == size):
                continue
            if isinstance(position, Index):
                raise ShapeError(f"{position.name} runs to {position.size}, but here it must run to {size}")
            if isinstance(position, Number):
                value = position.value
                fits = value.denominator == 1 and value >= 1 and not (isinstance(size, int) and value > size)
            else:
                fits = position.is_scalar and is_whole(position)
            if not fits:
                raise ShapeError(f"{with_article(self.arg.shape)} has no such entry")
        rows, columns = self.arg.shape
        return rows if self.row is None else 1, columns if self.column is None else 1


@fields_by_position
class Over(Binder):
    """A sum or product over an index, leaving out the values at which a condition is 0.

    A condition is a scalar Indicator (bounds too: `j < i`, `j != i`), or an Entry of a "subset" Symbol.
    """

    index: Index
    body: Node
    conditions: tuple[Node, ...]

    def _shape(self) -> Shape:
        if not all(condition.is_scalar for condition in self.conditions):
            raise ShapeError("the condition of a sum must compare scalars")
        return self.body.shape

    @property
    def bound(self) -> tuple[Symbol | Index, ...]:
        return (self.index,)


class Sum(Over):
    pass


class Product(Over):
    """The product of scalars."""

    def _shape(self) -> Shape:
        if super()._shape() != SCALAR:
            raise ShapeError(f"a product over an index takes scalars, and this is {with_article(self.body.shape)}")
        return SCALAR


@fields_by_position
class Named(Node):
    """A definition in use: it prints as `r`, `J(v)` or `z_i`, and means `body`, in which the arguments already stand.

    A function's derivative, `sigmoid'(z)`, is Named too, with the prime in its name.
    """

    name: str
    body: Node
    arguments: tuple[Node, ...]
    subscripts: tuple[Node, ...]

    def _shape(self) -> Shape:
        return self.body.shape


@fields_by_position
class Derivative(Node):
    """A gradient, Jacobian or Hessian still to be worked out, taken at the point `at` if there is one.

    The variable is a Symbol, a Named value (held as a variable of its own, as in back-propagation), or an Entry of
    either, perhaps transposed.
    """

    arg: Node
    variable: Node
    order: int
    at: Node | None

    def _shape(self) -> Shape:
        shape, by = self.arg.shape, self.variable.shape
        if self.at is not None and self.at.shape != by:
            raise ShapeError(f"a derivative by {with_article(by)} cannot be taken at {with_article(self.at.shape)}")
        return derivative_shape(shape, by, self.order)


@fields_by_position
class Differential(Node):
    """The first-order change in `arg` when `variable` changes by `Differential(variable, variable)`, its `dx`.

    `dx` is any value of the variable's shape, symmetric or diagonal if the variable is.
    """

    arg: Node
    variable: Symbol

    def _shape(self) -> Shape:
        return self.arg.shape


def is_whole(node: Node) -> bool:
    """Whether the form of a node shows that each entry is a whole number."""
    match node:
        case Number(value):
            return value.denominator == 1
        case Symbol():
            return node.has("integer")
        case Add() | Mul():
            return all(map(is_whole, node.children))
        case Named(_, inner) | Entry(inner):
            return is_whole(inner)
    return isinstance(node, Size | Index | Indicator)
