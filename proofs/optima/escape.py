"""That a problem has no optimum: a move that improves on every allowed point."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from outcomes.budget import budget
from proofs.judge import Judgement, judge
from proofs.optima.algebra import Algebra
from proofs.optima.cases import Values, fails_somewhere
from proofs.optima.problem import Problem, at
from symbolic.printing.sentence import Sentence, listed, say
from symbolic.simplify import explicit
from symbolic.terms import build, tree
from symbolic.terms.build import HALF, ONE, TWO
from symbolic.terms.claims import Claim, Relation, all_of
from symbolic.terms.shapes import is_matrix
from symbolic.terms.tree import Apply, Node, Symbol
from symbolic.terms.walk import rewrite, symbols

_MOST_JUDGED = 2  # moves that could be neither proved nor faulted
_ONE_MOVE = 150_000  # units of work
_MOST_DIRECTIONS = 4


@dataclass(frozen=True)
class Move:
    """One of the `points` is better than the unknowns' own, if what is `assumed` holds."""

    points: tuple[Values, ...]
    way: str
    assumed: tuple[Claim, ...] = ()


@dataclass(frozen=True)
class Escape:
    move: Move
    judgement: Judgement

    def in_words(self, problem: Problem) -> Sentence:
        show = problem.show

        def together(parts: Iterable[Node]) -> Sentence:
            shown = [show(part) for part in parts]
            return say("({})" if shown[1:] else "{}", listed(shown, ", "))

        names = together(self.move.points[0])
        targets = listed([together(point.values()) for point in self.move.points], " or to ")
        change = "lowers" if problem.sense == "min" else "raises"
        return say(f"from any {{}}, going to {{}} {change} it. It escapes {{}}", names, targets, self.move.way)


def escape(problem: Problem) -> Escape | None:
    """The first move for which the judge proves that."""
    judged = 0
    for move in _moves(problem):
        values = [at(problem.objective, point) for point in move.points]
        better = problem.no_worse(build.add(*values), build.mul(build.number(len(values)), problem.objective), True)
        whole = [{x: point.get(x, x) for x in problem.unknowns} for point in move.points]
        claims = [better, *(claim for point in whole for claim in problem.met_by(point))]
        known = [*problem.hypotheses, *problem.region, *move.assumed]
        if any(fails_somewhere(claim, known) for claim in claims):
            continue
        with budget(_ONE_MOVE):
            judgement = judge(all_of(*claims), known, lemmas=_hints(better))
        if judgement.theorem:
            return Escape(move, judgement)
        if (judged := judged + (judgement.status != "wrong")) == _MOST_JUDGED:
            break
    return None


def _hints(better: Claim) -> list[Claim]:
    """The judge knows that the softplus increases, but not that `log(1 + exp(u))` does."""

    def named(node: Node) -> Node:
        match node:
            case Apply("log", tree.Add((build.ONE, Apply("exp", u)))):
                return Apply("softplus", u)
        return node

    hint = rewrite(better, named)
    return [hint] if hint is not better and isinstance(hint, Claim) else []


def _moves(problem: Problem) -> Iterator[Move]:
    algebra, show = Algebra(problem), problem.show
    for x in problem.unknowns:
        name, both = show(x), list[Move]()
        for direction, assumed in _directions(x, algebra):
            plus, minus = (algebra.tidy.add(x, step) for step in (direction, build.neg(direction)))
            if direction is ONE:
                ways = say("as {} grows without bound", name), say("as {} falls without bound", name)
            else:
                ways = (say("in the direction {}", show(algebra.tidy(d))) for d in (direction, build.neg(direction)))  # type: ignore[assignment]
            yield from (Move(({x: there},), way, assumed) for there, way in zip((plus, minus), ways, strict=True))
            both.append(
                Move(
                    ({x: plus}, {x: minus}),
                    say("along {}, one way or the other", show(direction))
                    if direction is not ONE
                    else say("as {} goes far from 0", name),
                    assumed,
                )
            )
        doubled, halved = {x: build.mul(TWO, x)}, {x: build.div(x, TWO)}
        yield Move((halved,), say("as {} goes to 0", name))
        yield Move((doubled,), say("as {} grows without bound", name))
        for claim in problem.region:
            if isinstance(claim, Relation) and claim.sign in ("<", ">") and x.is_scalar and x in claim.children:
                edge = claim.right if claim.left is x else claim.left
                yield Move(({x: build.mul(HALF, build.add(x, edge))},), say("as {} goes to {}", name, show(edge)))
        yield from both
        yield Move((doubled, halved), say("as {} goes to 0 or grows without bound", name))
        for sign, way in ((1, "grows"), (-1, "falls")) if x.is_scalar else ():
            far = build.mul(build.number(2 * sign), build.add(Apply("abs", x), build.number(10)))
            yield Move(({x: far},), say(f"as {{}} {way} without bound", name))
    if len(problem.unknowns) > 1:
        yield Move(({x: build.mul(TWO, x) for x in problem.unknowns},), "as they grow without bound")
        for steps in ((1, 1), (1, -1)) if len(problem.unknowns) == 2 else ():
            pairs = list(zip(problem.unknowns, steps, strict=True))
            points = [{x: build.add(x, build.number(way * step)) for x, step in pairs} for way in (1, -1)]
            yield from (Move(chosen, "along that line") for chosen in ((points[0],), (points[1],), tuple(points)))


def _directions(x: Symbol, algebra: Algebra) -> Iterator[tuple[Node, tuple[Claim, ...]]]:
    problem = algebra.problem
    gradient = algebra.short(algebra.gradient(problem.objective, x))
    if not problem.moves(gradient) and gradient.free:
        yield gradient, (Relation("!=", gradient, build.zeros(x.shape)),)
    yield build.identity(x.shape[0]) if x.has("symmetric") else build.ones(x.shape), ()
    if x.is_scalar or is_matrix(x.shape):
        return
    if not gradient.free and not build.is_zero(gradient):
        yield gradient, ()
    others = [name for name in symbols(*problem.hypotheses) if name.shape == x.shape]
    yield from ((name, ()) for name in others[:_MOST_DIRECTIONS])
    if isinstance(x.shape[0], int) and (rows := explicit.numbers(algebra.short(algebra.gradient(gradient, x)))):
        vectors = np.linalg.eigh(np.array(rows, dtype=float))[1]
        vector = vectors[:, 0 if problem.sense == "min" else -1]
        entries = (Fraction(entry / max(vector, key=abs)).limit_denominator(20) for entry in vector)
        yield tree.Block(tuple(map(build.number, entries)), 1), ()
