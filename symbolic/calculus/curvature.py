"""Whether a stationary point is a minimum, as far as the form of the Hessian shows it."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

from numeric.errors import InputError
from symbolic import build
from symbolic.algebra.terms import split
from symbolic.algebra.tidy import Tidy
from symbolic.calculus.draft import Draft, listed
from symbolic.domain import Signs, needs
from symbolic.sentence import say
from symbolic.shapes import is_matrix
from symbolic.tree import Add, Derivative, Div, Mul, Node, Property, Sum, Symbol
from symbolic.walk import rewrite, symbols

_MOST_ASSUMPTIONS = 3
_MOST_NAMES = 12


@dataclass(frozen=True)
class Curvature:
    convex: bool
    why: str
    assumed: tuple[str, ...] = ()


class _Forms(Signs):
    def __init__(self) -> None:
        super().__init__()
        self.tidy = Tidy(True)

    def definite(self, node: Node) -> int:
        """2 if the form shows a symmetric matrix to be positive definite, 1 if semidefinite, and 0 if neither."""
        match node:
            case Sum(_, body):
                return min(self.definite(body), 1)
            case Symbol() if node.has("diagonal") and node.has("positive"):
                return 2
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

    def shows(self, matrices: list[Node]) -> bool:
        return bool(matrices) and all(self.definite(matrix) for matrix in matrices)


def curvature(draft: Draft, matrices: list[Node], goal: Derivative) -> Curvature:
    """`matrices` is the Hessian, or for a matrix variable the two sides of each term of the Hessian."""
    forms, whole = _Forms(), not is_matrix(goal.variable.shape)
    not_shown = Curvature(False, "That this is a minimum was not shown: the form of the Hessian does not settle it.")
    if not matrices:
        return Curvature(False, "That a stationary point is a minimum was not shown.")
    if len(matrices) == 1 and forms.shows([forms.tidy.add(*map(build.neg, build.terms_of(matrices[0])))]):
        raise InputError(
            "this formula is concave, so a point where its gradient is zero is a maximum",
            hint="To maximise it, minimise its negative.",
        )
    if any(goal.variable in need.subject.free for need in needs(goal.arg)):
        return not_shown  # convexity says nothing across a gap in the domain
    for assumed in _assumptions(matrices):
        if forms.shows([_assuming(matrix, assumed) for matrix in matrices]):
            shown = [draft.show(matrix) for matrix in dict.fromkeys(matrices)]
            subject = "The Hessian" if whole else say("The Hessian is made of {}, and", listed(shown))
            each = "" if whole else " each" if len(shown) > 1 else " that"
            why = say(
                "{}{} is {} by its form, so the formula is convex, and any zero of the gradient is a global minimum.",
                subject,
                each,
                "never negative" if matrices[0].is_scalar else "positive semidefinite",
            )
            words = (say(f"{{}} is {_wanted(old)}", draft.show(old)) for old in assumed)
            return Curvature(True, why, tuple(words))
    return not_shown


def _assuming(matrix: Node, assumed: dict[Node, Node]) -> Node:
    return rewrite(matrix, lambda node: assumed.get(node, node))


def _wanted(symbol: Node) -> Property:
    square = isinstance(symbol, Symbol) and is_matrix(symbol.shape) and not symbol.has("diagonal")
    return "positive definite" if square else "positive"


def _assumptions(matrices: list[Node]) -> list[dict[Node, Node]]:
    """The sets of names that might be taken as positive, the smallest first."""
    names = [s for s in symbols(*matrices) if not is_matrix(s.shape) or s.has("symmetric")][:_MOST_NAMES]
    return [
        {s: Symbol(s.name, s.shape, s.properties | {_wanted(s)}) for s in chosen}
        for count in range(_MOST_ASSUMPTIONS + 1)
        for chosen in combinations(names, count)
    ]
