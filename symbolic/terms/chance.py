"""Probability: what is assumed of random names, and the formulas that speak of them.

A random variable is a Symbol, or a FunctionSymbol, that a hypothesis calls random. Outside an expectation it stands for
its value at one outcome. `symbolic.probability` gives these nodes their meaning.
"""

from __future__ import annotations

from typing import Literal

from symbolic.terms.build import factors_of, mul
from symbolic.terms.claims import Claim
from symbolic.terms.interning import fields_by_position
from symbolic.terms.shapes import SCALAR, Shape, ShapeError, is_matrix, with_article
from symbolic.terms.tree import Binder, Index, Node, Number, Symbol

Kind = Literal["random", "discrete", "continuous", "event", "guessed"]


@fields_by_position
class Law(Node):
    """A row of `symbolic.terms.laws` at its parameters. It is no value, but has the shape of what is drawn from it."""

    name: str
    parameters: tuple[Node, ...]

    def _shape(self) -> Shape:
        return self.parameters[0].shape if self.name == "Normal" else SCALAR


@fields_by_position
class Random(Claim):
    """A name is random. It is "guessed" if only its place under an expectation suggests that."""

    subject: Node
    kind: Kind


@fields_by_position
class Drawn(Claim):
    """A name, or an entry or row of one, has this law once the random names in `given` and in the law are known."""

    subject: Node
    law: Law
    given: tuple[Node, ...]


@fields_by_position
class Independent(Claim):
    """The subjects are mutually independent, once those in `given` are known. A subject may be a `Jointly`."""

    subjects: tuple[Node, ...]
    given: tuple[Node, ...]


@fields_by_position
class Jointly(Node):
    """Several random names taken as one, as in `(X, Y)`."""

    members: tuple[Node, ...]


@fields_by_position
class Sample(Claim, Binder):
    """The members for different values of the index are "independent", of "identical" law, or both: "iid"."""

    index: Index
    members: tuple[Node, ...]
    kind: Literal["independent", "identical", "iid"]

    @property
    def bound(self) -> tuple[Symbol | Index, ...]:
        return (self.index,)


@fields_by_position
class Alike(Claim):
    """The subjects have one law."""

    subjects: tuple[Node, ...]


@fields_by_position
class Occurs(Claim):
    """An event that has only a name: its symbol is 1 if it occurs, and otherwise 0."""

    event: Node


@fields_by_position
class Not(Claim):
    claim: Claim


@fields_by_position
class Moment(Node):
    """`E`, `Var` or `Cov`, given some random names or events. The variance of a vector is its covariance matrix.

    With `over`, only those names are averaged out, and the other random names are given.
    """

    kind: Literal["E", "Var", "Cov"]
    arguments: tuple[Node, ...]
    given: tuple[Node, ...]
    over: tuple[Node, ...]

    def _shape(self) -> Shape:
        first, last = self.arguments[0], self.arguments[-1]
        if self.kind == "E":
            return first.shape
        for part in (first, last):
            if is_matrix(part.shape) or part.shape[1] != 1:
                raise ShapeError(f"{self.kind} takes scalars and columns, and this is {with_article(part.shape)}")
        return first.shape[0], last.shape[0]


@fields_by_position
class Probability(Node):
    """The chance of an event, given some random names or events."""

    event: Claim
    given: tuple[Node, ...]


@fields_by_position
class Average(Binder):
    """`E_{x ~ N(0, 1)}[...]`: the mean over a new draw from a law, whatever x means outside."""

    variable: Symbol
    law: Law
    body: Node

    unbound = ("law",)

    @property
    def bound(self) -> tuple[Symbol | Index, ...]:
        return (self.variable,)

    def _shape(self) -> Shape:
        return self.body.shape


@fields_by_position
class Outcome(Node):
    """An argument of a density: the variable `name`, at its positions, takes this value. `p(x)` is `p(x = x)`."""

    name: str
    positions: tuple[Node, ...]
    value: Node


@fields_by_position
class Density(Node):
    """`p(x, z | y; theta)`. All those of one name and the same parameters belong to one joint distribution."""

    name: str
    of: tuple[Outcome, ...]
    given: tuple[Outcome, ...]
    parameters: tuple[Node, ...]


@fields_by_position
class Marginal(Binder):
    """The "sum" or "integral" over all values of a density's argument. Under `E_q` it is "either"."""

    variable: Symbol
    body: Node
    kind: Literal["sum", "integral", "either"]

    @property
    def bound(self) -> tuple[Symbol | Index, ...]:
        return (self.variable,)

    def _shape(self) -> Shape:
        return self.body.shape


ASSUMPTIONS = (Random, Drawn, Independent, Sample, Alike)
FORMULAS = (Moment, Probability, Average, Density, Marginal, Law)


def expectation(body: Node, *given: Node) -> Moment:
    return Moment("E", (body,), given, ())


def weighted(node: Marginal) -> tuple[Density, Node] | None:
    """The density and the body of `E_q[body]`, if the sums run over just the variables of a leading density."""
    variables, body = [node.variable], node.body
    while isinstance(body, Marginal):
        variables, body = [*variables, body.variable], body.body
    factors = factors_of(body)
    at = next((k for k, factor in enumerate(factors) if not isinstance(factor, Number)), 0)
    if isinstance(weight := factors[at], Density) and [outcome.value for outcome in weight.of] == variables:
        return weight, mul(*factors[:at], *factors[at + 1 :])
    return None
