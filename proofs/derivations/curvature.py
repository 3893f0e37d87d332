"""Whether a stationary point is a minimum, as far as the form of the Hessian shows it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import combinations

from outcomes.errors import InputError
from proofs.derivations.stationary import is_affine
from symbolic.calculus.draft import Draft
from symbolic.printing.sentence import listed, say
from symbolic.simplify import explicit
from symbolic.simplify.products import split
from symbolic.simplify.shorten import Shortener
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.existence import Condition, Signs, needs
from symbolic.terms.shapes import is_matrix
from symbolic.terms.tree import Add, DiagMatrix, Div, Mul, Node, Property, PseudoInverse, Softmax, Sum, Symbol
from symbolic.terms.walk import bare, nodes, rewrite, symbols

_MOST_ASSUMPTIONS = 3
_MOST_NAMES = 12
_MAXIMISE = "To maximise it, minimise its negative."


@dataclass(frozen=True)
class Curvature:
    """`assumed` takes each name whose sign had to be assumed to one that is declared with it."""

    is_minimum: bool
    why: str
    assumed: dict[Node, Node] = field(default_factory=dict)

    def in_words(self, draft: Draft) -> list[str]:
        return [say(f"{{}} is {_wanted(name)}", draft.show(name)) for name in self.assumed]


NOT_SHOWN = Curvature(False, "That a stationary point is a minimum was not shown.")


class _Forms(Signs):
    """Signs inside a domain in which the `walls` are positive."""

    def __init__(self, walls: Collection[Node]) -> None:
        super().__init__()
        self.tidy, self.walls = Tidy(True), walls

    def entries(self, node: Node) -> int:
        return 2 if node in self.walls else super().entries(node)

    def definite(self, node: Node) -> int:
        """2 if the form shows a symmetric matrix to be positive definite, 1 if semidefinite, and 0 if neither."""
        if (rows := explicit.numbers(node)) and node.shape[0] == node.shape[1]:
            return int(rows == [list(column) for column in zip(*rows, strict=True)] and explicit.is_semidefinite(rows))
        match node:
            case Sum(_, body):
                return min(self.definite(body), 1)
            case Symbol() if node.has("diagonal") and node.has("positive"):
                return 2
            case Add((DiagMatrix(p), rest)) if isinstance(bare(p), Softmax):
                if rest is build.neg(build.mul(p, build.transpose(p))):
                    return 1  # a covariance
            case Mul() | Div() if (term := split(node)).chain not in ([node], []):
                chain, half = term.chain, len(term.chain) // 2
                if any(chain[k] is not self.tidy.transpose(chain[-1 - k]) for k in range(half)):
                    return 0
                signs = [self.entries(base) or int(exponent % 2 == 0) for base, exponent in term.scalars.items()]
                middle = map(self.definite, chain[half : len(chain) - half])
                return min(2 * (term.coefficient > 0), *signs, *middle, 1 if half else 2)
        if node.is_scalar and not build.is_inner(node) and not isinstance(node, Add):
            return self.entries(node)
        return super().definite(node)

    def shows(self, matrix: Node) -> bool:
        """Whether it is semidefinite as it stands, or term by term once multiplied out."""
        return bool(self.definite(matrix)) or all(
            map(self.definite, Shortener(self.tidy, build.ONE).multiply_out(self.tidy(matrix)))
        )


def walls_of(formula: Node, gradient: Node, variable: Symbol) -> list[Node] | None:
    """The affine parts that are positive exactly where the formula is smooth, which is then a convex set.

    None if it may be any other set: convexity says nothing across a gap or a cusp.
    """
    if any(isinstance(part, PseudoInverse) and variable in part.free for part in nodes(formula)):
        return None
    if "invertible" in variable.properties and not is_affine(gradient, variable):
        return None
    found = [condition for condition in domain(formula, gradient) if variable in condition.subject.free]
    if not all(need == "positive" and is_affine(subject, variable) for subject, need in found):
        return None
    return [subject for subject, _ in found]


def domain(*roots: Node) -> list[Condition]:
    """Where the trees exist, with positive factors left out: `2 pi v` is positive, and not 0, if `v` is positive."""
    signs = Signs()

    def plainer(condition: Condition) -> Condition:
        factors = build.factors_of(condition.subject)
        kept = [factor for factor in factors if not (factor.is_scalar and signs.entries(factor) == 2)]
        return Condition(build.mul(*kept), condition.need) if kept else condition

    found = dict.fromkeys(map(plainer, needs(*roots)))
    return [c for c in found if c.need != "nonzero" or Condition(c.subject, "positive") not in found]


def curvature(draft: Draft, matrices: list[Node], variable: Symbol, walls: list[Node]) -> Curvature:
    """`matrices` is the Hessian, or for a matrix variable the two sides of each term of the Hessian."""
    forms = _Forms(walls)
    if len(matrices) == 1:
        _refuse_if_no_minimum(matrices[0], forms)
    for assumed in _assumptions(matrices, variable):
        if all(forms.shows(assuming(matrix, assumed)) for matrix in matrices):
            subject = "The Hessian"
            if is_matrix(variable.shape):
                shown = [draft.show(matrix) for matrix in dict.fromkeys(matrices)]
                subject = say("The Hessian is made of {}, and {}", listed(shown), "each" if shown[1:] else "that")
            why = say(
                "{} is {} by its form, so the formula is convex, and any zero of the gradient is a global minimum.",
                subject,
                "never negative" if matrices[0].is_scalar else "positive semidefinite",
            )
            return Curvature(True, why, assumed)
    return Curvature(False, "That this is a minimum was not shown: the form of the Hessian does not settle it.")


def by_sign(draft: Draft, slope: Node, denominator: Node, variable: Symbol, walls: list[Node]) -> Curvature:
    """For a scalar whose derivative, times `denominator`, is a line with this `slope`."""
    forms = _Forms(walls)
    if forms.shows(denominator) and forms.shows(_negative(slope, forms.tidy)):
        raise InputError("the point where this formula's derivative is zero is a maximum", hint=_MAXIMISE)
    for assumed in _assumptions([slope, denominator], variable):
        if all(forms.shows(assuming(part, assumed)) for part in (slope, denominator)):
            why = say(
                "The derivative times {}, which is positive, is a rising line in {}. So the formula falls up to the"
                " solution and rises after it, and the solution is a global minimum.",
                draft.show(denominator),
                draft.show(variable),
            )
            return Curvature(True, why, assumed)
    return NOT_SHOWN


def _refuse_if_no_minimum(hessian: Node, forms: _Forms) -> None:
    if forms.shows(hessian):
        return
    if forms.shows(_negative(hessian, forms.tidy)):
        raise InputError(
            "this formula is concave, so a point where its gradient is zero is a maximum",
            hint=_MAXIMISE,
        )
    if explicit.numbers(hessian):
        raise InputError(
            "this formula has no minimum: its Hessian has eigenvalues of both signs, as at a saddle",
            hint="`derive --order 2` shows the Hessian.",
        )


def _negative(node: Node, tidy: Tidy) -> Node:
    return tidy.add(*map(build.neg, build.terms_of(node)))


def assuming(node: Node, assumed: dict[Node, Node]) -> Node:
    return rewrite(node, lambda part: assumed.get(part, part))


def _wanted(symbol: Node) -> Property:
    square = isinstance(symbol, Symbol) and is_matrix(symbol.shape) and not symbol.has("diagonal")
    return "positive definite" if square else "positive"


def _assumptions(matrices: list[Node], variable: Symbol) -> Iterator[dict[Node, Node]]:
    """The sets of names that might be taken as positive, the smallest first. The variable is free to be anything."""
    open_to_it = (s for s in symbols(*matrices) if s is not variable and s.properties.isdisjoint(["signs", "subset"]))
    names = [s for s in open_to_it if not is_matrix(s.shape) or s.has("symmetric")][:_MOST_NAMES]
    for count in range(_MOST_ASSUMPTIONS + 1):
        for chosen in combinations(names, count):
            yield {s: Symbol(s.name, s.shape, s.properties | {_wanted(s)}) for s in chosen}
