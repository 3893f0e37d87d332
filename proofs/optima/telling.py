"""The parts of the working that state things: the problem, its conditions, and why the point is best."""

from __future__ import annotations

from collections.abc import Sequence

from proofs.judge import Judgement
from proofs.optima.cases import Spectral, Values
from proofs.optima.lagrangian import Lagrangian, Multiplier
from proofs.optima.optimality import Optimality, Why
from proofs.optima.preparing import Easier
from proofs.optima.problem import Problem, opened
from proofs.optima.working import Row, Section, same, stated
from symbolic.printing.sentence import Sentence, joined, listed, say
from symbolic.terms import build, tree
from symbolic.terms.build import ZERO
from symbolic.terms.claims import Claim, Relation, for_all
from symbolic.terms.tree import Node

SET_TO_ZERO = "set the gradient to zero"


def easier_objective(section: Section, asked: Problem, easier: Easier, old: Node, new: Node) -> None:
    show, node, region = asked.show, easier.problem.objective, tuple(asked.region)
    if easier.by == "square":
        section.say(say(f"{{}} is never negative, so its square is {asked.sense}imised instead.", show(old)))
        return section.show(Row(new, node, "", same(easier.written, node), given=region))
    if easier.by == "logarithm":
        section.say(
            say(
                f"The logarithm increases, so {{}} and its logarithm have their {asked.noun} at the same point.",
                show(old),
            )
        )
        section.show(
            Row(new, tree.Apply("log", old)),
            Row(None, node, "the logarithm of a product is a sum", same(easier.written, node), given=region),
        )
    else:
        reason = (
            "the logarithm of a product is a sum" if not node.contains(tree.Indicator) else "split the sum by the sign"
        )
        section.show(Row(new, node, reason, same(easier.written, node), given=region))
    return None


def the_lagrangian(section: Section, lagrangian: Lagrangian, name: Node) -> None:
    show = lagrangian.problem.show
    for m in lagrangian.multipliers:
        if m.kind == "kink":
            assert m.low and m.high
            section.say(
                say(
                    "{} has a kink where {} = 0. Write {} for its slope, which is {} before the kink, {} after it,"
                    " and anything between at it.",
                    show(m.source),
                    show(m.gap),
                    show(m.entry),
                    show(m.low),
                    show(m.high),
                )
            )
        elif m.kind == "norm":
            section.say(
                say(
                    "{} has a kink at 0. Write {} for its slope, which is the unit vector along {}, and at the kink"
                    " any vector of length at most 1.",
                    show(m.source),
                    show(m.symbol),
                    show(m.gap),
                )
            )
    if multipliers := lagrangian.of_constraints:
        pairs = [say("{} for {}", show(m.entry), show(opened(m.source)[0])) for m in multipliers]  # type: ignore[arg-type]
        several = len(multipliers) > 1 or not multipliers[0].symbol.is_scalar
        section.say(say(f"Take the multiplier{'s' * several} {{}}:", listed(pairs)))
    section.show(Row(name, lagrangian.node))


def the_conditions(lagrangian: Lagrangian, gradients: Values) -> list[Row]:
    several, show = len(gradients) > 1, lagrangian.problem.show
    plain = "stationarity" if lagrangian.multipliers else SET_TO_ZERO
    rows = [Row(g, ZERO, say("stationarity in {}", show(x)) if several else plain) for x, g in gradients.items()]
    signed = [m for m in lagrangian.multipliers if m.kind == "inequality"]
    rows += [stated(m.source, "primal feasibility" if signed else "the constraint") for m in lagrangian.of_constraints]  # type: ignore[arg-type]
    rows += [stated(bound, "dual feasibility") for m in signed for bound in m.bounds]
    return rows + [stated(slackness(m), "complementary slackness") for m in signed]


def slackness(m: Multiplier) -> Claim:
    relation = opened(m.source)[0]  # type: ignore[arg-type]
    left, right = relation.children
    excess = left if build.is_zero(right) else build.add(left, *map(build.neg, build.terms_of(right)))
    return for_all(same(build.hadamard(m.entry, excess), ZERO), *m.indices)


def why_optimal(found: Optimality, lagrangian: Lagrangian, name: Node, hessian: bool) -> Sentence:
    problem = lagrangian.problem
    show, noun, low = problem.show, problem.noun, problem.sense == "min"
    unknowns = listed([show(x) for x in problem.unknowns])
    if found.best.status == "wrong" or (found.allowed is not None and found.allowed.status == "wrong"):
        sometimes = "" if problem.objective.free <= set(problem.unknowns) else "for some values of the names, "
        return say(
            f"That this is a {noun} was not shown: {sometimes}{{}}.",
            "another point does better" if found.best.status == "wrong" else "it is not allowed",
        )
    if not found.is_proved:
        searched = f", though no better point was found in {found.best.detail}" if found.best.status == "tested" else ""
        return say("{}", f"That this is a {noun} was not shown{searched}.")
    if found.why in ("convexity", "squares") and not lagrangian.multipliers:
        return why_convex(problem, name, hessian, False)
    parts = [_at_its_best(found.why, problem, name, problem.unknowns)]
    if found.why == "in turn":
        parts = []
        for k, (x, why) in enumerate(found.turns):
            before, after = (listed([show(y) for y, _ in turns]) for turns in (found.turns[:k], found.turns[k + 1 :]))
            lead = say("With that {}, ", before) if k else say("For any {}, ", after)
            parts.append(Sentence(lead, _at_its_best(why, problem, name, [x])))
    elif found.why == "directly":
        parts = [say("A direct comparison shows that no allowed {} does better.", unknowns)]
    elif lagrangian.multipliers:
        side = "most" if low else "least"
        parts = [
            Sentence(say("With {} as above, ", listed([show(m.symbol) for m in lagrangian.multipliers])), parts[0]),
            say(f"There it equals the objective, and at any other allowed point it is at {side} the objective."),
        ]
    return joined([*parts, f"So this is a global {noun}."], " ")


def _at_its_best(why: Why, problem: Problem, name: Node, unknowns: Sequence[Node]) -> Sentence:
    low, show = problem.sense == "min", problem.show
    shape, best = ("convex", "least") if low else ("concave", "greatest")
    before, after = ("falls", "rises") if low else ("rises", "falls")
    words = {
        "logarithm": f"{{0}} is {shape} as a function of {{2}}, so it is {best} where its derivative is zero.",
        "slope": f"{{0}} {before} up to this {{1}} and {after} after it, by the sign of its derivative.",
        "log det": f"{{0}} is {best} at this {{1}}, since log det is concave and so lies below its tangents.",
        "Cauchy-Schwarz": f"{{0}} is {best} at this {{1}}, by the Cauchy–Schwarz inequality for the quadratic form.",
    }.get(why, f"{{0}} is {shape} in {{1}}, so it is {best} where its gradient is zero.")
    return say(words, show(name), listed([show(x) for x in unknowns]), show(tree.Apply("log", unknowns[0])))


def why_convex(problem: Problem, name: Node, hessian: bool, conditions: bool) -> Sentence:
    low, scalar = problem.sense == "min", problem.unknowns[0].is_scalar
    sign = (
        f"never {'negative' if low else 'positive'}" if scalar else f"{'positive' if low else 'negative'} semidefinite"
    )
    lead = f"The {'second derivative' if scalar else 'Hessian'} is {sign}, so " if hessian else ""
    where = " on the allowed set, which is convex" if problem.constraints else ""
    point = "solution of these conditions" if conditions else "zero of the gradient"
    return say(
        f"{lead}{{}} is {'convex' if low else 'concave'}{where}, and any {point} is a global {problem.noun}.",
        problem.show(name),
    )


def why_not_convex(problem: Problem, name: Node, found: Judgement) -> Sentence:
    shape = "convex" if problem.sense == "min" else "concave"
    cause = (
        say(f"{{}} is not always {shape}", problem.show(name))
        if found.status == "wrong"
        else f"there is no proof that the problem is {shape}"
    )
    return say(f"That a stationary point is a {problem.noun} was not shown: {{}}.", cause)


def why_eigenvector(problem: Problem, spectral: Spectral, found: Judgement) -> Sentence:
    if not found.theorem:
        return say(f"That this is the global {problem.noun} was not shown.")
    return say(
        "For that eigenvalue {}. From this it follows that {} at every point that meets the constraint.",
        problem.show(spectral.given[-1]),
        problem.show(spectral.bound),
    )


def as_ranges(claims: Sequence[Claim]) -> list[Row]:
    """With `0 <= a <= C` for two bounds that follow each other."""
    rows: list[Row] = []
    for row in map(stated, claims):
        if rows and (rows[-1].left, rows[-1].sign, row.sign) == (row.left, ">=", "<=") and row.left:
            row = Row(rows.pop().right, Relation("<=", row.left, row.right), row.reason, sign="<=")
        rows.append(row)
    return rows
