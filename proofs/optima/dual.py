"""The dual problem: the Lagrangian at its best over the unknowns, as a function of the multipliers."""

from __future__ import annotations

from dataclasses import dataclass, replace

from proofs.optima.algebra import Algebra
from proofs.optima.elimination import Equation, solve_system
from proofs.optima.lagrangian import Lagrangian, inner
from proofs.optima.linear import is_affine
from proofs.optima.problem import Problem, at, opened
from proofs.optima.working import Row, Section, same, stated
from symbolic.calculus.draft import Draft
from symbolic.printing.sentence import listed, say
from symbolic.simplify.entries import pick
from symbolic.simplify.gather import gather
from symbolic.simplify.products import split
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build, tree
from symbolic.terms.binders import Sense
from symbolic.terms.build import ZERO
from symbolic.terms.calls import Call, call
from symbolic.terms.claims import REVERSED, Claim, Relation, for_all
from symbolic.terms.existence import Signs
from symbolic.terms.glossary import Definition
from symbolic.terms.tree import Apply, Index, Named, Node, Sum, Symbol
from symbolic.terms.walk import bare, free_indices, fresh_index, map_children, nodes, rewrite, substitute


@dataclass(frozen=True)
class Dual:
    """`point` has the unknowns that the multipliers settle. `conditions` are the constraints on all multipliers."""

    problem: Problem
    point: dict[Symbol, Node]
    conditions: tuple[Claim, ...]


def lifted(problem: Problem) -> tuple[Problem, list[Symbol]]:
    """The same problem with a new unknown for each residual and each hinge, tied to it by constraints."""
    added: list[Symbol] = []
    ties: list[Claim] = []

    def named(part: Node, indices: tuple[Index, ...], *wishes: str) -> Node:
        nonlocal problem
        shape = (indices[0].size, 1) if indices else part.shape
        added.append(symbol := build.symbol(Draft(problem.glossary).unused(*wishes), *shape))
        problem = problem.knowing(symbol)
        return tree.Entry(symbol, indices[0], None) if indices else symbol

    def visit(node: Node, indices: tuple[Index, ...]) -> Node:
        if not problem.moves(node) or len(indices) > 1:
            return node
        match node:
            case Named(_, body):
                return visit(body, indices)
            case Sum(index, body, conditions):
                return Sum(index, visit(body, (*indices, index)), conditions)
            case tree.Extreme("max", build.ZERO, arg) | tree.Extreme("max", arg, build.ZERO) | Apply("relu", arg):
                slack = named(arg, indices, "xi", "zeta")
                ties.extend(for_all(Relation(">=", slack, low), *indices) for low in (arg, ZERO))
                return slack
            case tree.Power(tree.Norm(arg, 2) | arg, build.TWO) if _is_residual(bare(arg), problem):
                if arg.is_scalar or not indices:
                    residual = named(arg, indices, "r", "z", "u")
                    forwards = all(
                        split(term).coefficient > 0 for term in build.terms_of(bare(arg)) if problem.moves(term)
                    )
                    ties.append(for_all(same(residual, arg) if forwards else same(arg, residual), *indices))
                    return substitute(node, {arg: residual})
            case tree.Add() | tree.Mul() | tree.Div() | tree.Total() | tree.Power():
                return map_children(node, lambda child: visit(child, indices))
        return node

    objective = visit(problem.objective, ())
    unknowns, constraints = (*problem.unknowns, *added), (*problem.constraints, *ties)
    return replace(problem, objective=objective, unknowns=unknowns, constraints=constraints), added


def _is_residual(node: Node, problem: Problem) -> bool:
    plain = all(term in problem.unknowns or not problem.moves(term) for term in build.terms_of(node))
    return isinstance(node, tree.Add) and not plain and all(is_affine(node, x) for x in problem.unknowns)


def dual_of(
    lagrangian: Lagrangian, name: Node, algebra: Algebra, gradients: dict[Symbol, Node], section: Section
) -> Dual | None:
    """None if the Lagrangian's best value has no closed form. `name` is what the rows call the Lagrangian."""
    problem, show = lagrangian.problem, lagrangian.problem.show
    linear = [x for x in problem.unknowns if not problem.moves(gradients[x]) and not x.properties]
    curved = [x for x in problem.unknowns if x not in linear]
    equations = [Equation(gradients[x], x, say("the equation for {}", show(x))) for x in curved]
    found = solve_system(algebra, equations, curved)
    if not found or len(found) > 1 or found[0].free:
        return None
    point = {x: value for x, value in found[0].values.items() if x in curved}
    vanishing = [_vanishing(gradients[x], algebra) for x in linear if not build.is_zero(gradients[x])]
    best = "least" if problem.sense == "min" else "greatest"
    if curved:
        section.say(
            say(
                f"For fixed multipliers, {{}} is {best} where its gradient by {{}} is zero:",
                show(name),
                listed([show(x) for x in curved]),
            )
        )
        section.show(*found[0].rows)
    if vanishing:
        section.say(say("It is linear in {}, and so has no bound unless:", listed([show(x) for x in linear])))
        section.show(*(stated(claim) for claim in vanishing))
    rows, value = _substituted(lagrangian, name, algebra, gradients, point, tuple(vanishing))
    problem, rewritten = _by_inner_products(problem, value, algebra)
    for reason, node in rewritten:
        rows.append(Row(None, node, reason, same(value, node)))
        value = node
    section.say("Put this into the Lagrangian:")
    section.show(*rows)
    conditions = (*(bound for m in lagrangian.multipliers for bound in m.bounds), *vanishing)
    unknowns, constraints = _without_idle(lagrangian, value, list(conditions), algebra, section)
    sense: Sense = "max" if problem.sense == "min" else "min"
    return Dual(Problem(value, sense, unknowns, constraints, problem.glossary), point, conditions)


def _vanishing(gradient: Node, algebra: Algebra) -> Claim:
    row, column = algebra.indices(gradient)
    entrywise = all(
        isinstance(part, Symbol | tree.Add | tree.Number | tree.Ones)
        or part.is_scalar
        or (len(split(part).chain) == 1 and isinstance(part, tree.Mul))
        for part in nodes(gradient)
    )
    side = pick(gradient, row, column, algebra.tidy) if entrywise else gradient
    if all(split(term).coefficient < 0 for term in build.terms_of(side)):
        side = algebra.tidy.add(*map(build.neg, build.terms_of(side)))
    return for_all(same(side, build.zeros(side.shape)), *filter(None, (row, column) if entrywise else ()))


def _substituted(
    lagrangian: Lagrangian,
    name: Node,
    algebra: Algebra,
    gradients: dict[Symbol, Node],
    point: dict[Symbol, Node],
    vanishing: tuple[Claim, ...],
) -> tuple[list[Row], Node]:
    """A quadratic `q(x) + g^T x + c` is `c + g^T x / 2` at its best point."""
    problem, tidy, whole = lagrangian.problem, algebra.tidy, lagrangian.node
    origin = {x: build.zeros(x.shape) for x in problem.unknowns}
    flat = {x: zero for x, zero in origin.items() if x not in point}
    given = (*vanishing, *(same(x, value) for x, value in point.items()))
    if not all(is_affine(gradient, x) for gradient in gradients.values() for x in problem.unknowns):
        less = build.add(whole, *(build.neg(inner(x, gradients[x])) for x in point))
        gathered = tidy.add(*algebra.shorten.multiply_out(tidy(gather(less, tidy, lambda _: True))))
        value = min(
            (algebra.put(algebra.put(node, flat), point) for node in (whole, gathered)), key=algebra.shorten.cost
        )
        return [Row(name, value, "substitute", same(at(whole, point), value), given=vanishing)], value
    slopes = {x: algebra.put(gradient, origin) for x, gradient in gradients.items()}
    straight = {x: tidy(inner(x, slope)) for x, slope in slopes.items()}
    constant = algebra.put(whole, origin)
    bends = [t for t in build.terms_of(bare(whole)) if not all(is_affine(t, x) for x in problem.unknowns)]
    bends = [
        algebra.short(
            build.add(
                t, build.neg(at(t, origin)), *(build.neg(inner(x, at(algebra.gradient(t, x), origin))) for x in origin)
            )
        )
        for t in bends
    ]
    kept = tidy.add(*bends, *(straight[x] for x in point), constant)
    collected = tidy.add(*bends, *straight.values(), constant)
    rows = [Row(name, collected, "collect the terms in each unknown", same(whole, collected))]
    if kept is not collected:
        rows.append(
            Row(
                None,
                kept,
                say("the terms in {} vanish", listed([problem.show(x) for x in flat])),
                same(collected, kept),
                given=vanishing,
            )
        )
    halves = (algebra.short(build.mul(build.HALF, _paired(slopes[x], value, algebra))) for x, value in point.items())
    value = tidy.add(constant, *halves)
    if point:
        rows.append(
            Row(
                None,
                value,
                say("substitute for {}", listed([problem.show(x) for x in point])),
                same(at(kept, point), value),
                given=given[: len(vanishing)],
            )
        )
    return rows, value


def _paired(left: Node, right: Node, algebra: Algebra) -> Node:
    """An inner product, as a squared norm if the two are multiples of one vector."""
    tidy, (one, other) = algebra.tidy, (split(left), split(right))
    if one.chain and one.chain == other.chain:
        return tidy.scaled(one, tidy.scaled(other, build.power(tree.Norm(build.mul(*one.chain), build.TWO.value), 2)))
    return tidy(inner(left, right))


def _by_inner_products(problem: Problem, value: Node, algebra: Algebra) -> tuple[Problem, list[tuple[str, Node]]]:
    """So that the data stand only in inner products, and those of a feature map as its kernel."""
    tidy = algebra.tidy

    def multiplied(node: Node) -> Node:
        match node:
            case tree.Power(tree.Norm(Sum(index, body, ()) as whole, 2), build.TWO):
                other = fresh_index(index.size, whole, *problem.unknowns, letters="jklpq")
                return Sum(index, Sum(other, _outer_first(body, substitute(body, {index: other})), ()), ())
            case tree.Power(tree.Norm(tree.Mul() as product, 2), build.TWO) if product.shape[1] == 1:
                return build.mul(tidy.transpose(product), product)
        return node

    def by_kernel(node: Node) -> Node:
        nonlocal problem
        match node:
            case tree.Mul((tree.Transpose(Call(f, (a,))), Call(g, (b,)))) if f is g:
                problem, kernel = _kernel(problem, node, a, b)
                return kernel
            case tree.Mul(factors):
                for d in problem.glossary.definitions.values():
                    run = build.factors_of(d.body)
                    for k in range(len(factors)) if len(run) > 1 and not (d.parameters or d.indices) else ():
                        if factors[k : k + len(run)] == run:
                            return build.mul(*factors[:k], Named(d.name, d.body, (), ()), *factors[k + len(run) :])
        return node

    expanded = rewrite(value, multiplied)
    kernelised = rewrite(expanded, by_kernel)
    steps = [("multiply out", expanded)] * (expanded is not value) + [("the kernel", kernelised)] * (
        kernelised is not expanded
    )
    return problem, steps


def _outer_first(left: Node, right: Node) -> Node:
    """`alpha_i alpha_j y_i y_j x_i^T x_j`."""
    ours, theirs = build.factors_of(left), build.factors_of(right)
    scalars = [f for pair in zip(ours, theirs, strict=True) for f in pair if f.is_scalar]
    return build.mul(*scalars, inner(*(build.mul(*(f for f in side if not f.is_scalar)) for side in (ours, theirs))))


def _kernel(problem: Problem, product: Node, a: Node, b: Node) -> tuple[Problem, Node]:
    for d in problem.glossary.definitions.values():
        fits = [p.shape for p in d.parameters] == [a.shape, b.shape]
        if fits and substitute(d.body, dict(zip(d.parameters, (a, b), strict=True))) is product:
            return problem, Named(d.name, product, (a, b), ())
    feature, draft = product.children[1], Draft(problem.glossary)
    assert isinstance(feature, Call)
    u, v = build.symbol(draft.unused("u", "p"), *a.shape), build.symbol(draft.unused("v", "q"), *a.shape)
    definition = Definition(
        draft.unused("k", "kappa"), build.dot(call(feature.function, u), call(feature.function, v)), (u, v)
    )
    return replace(problem, glossary=problem.glossary.defining(definition)), Named(definition.name, product, (a, b), ())


def by_gram_matrix(dual: Problem, section: Section) -> tuple[Problem, list[Symbol]]:
    """The dual with a matrix for the values of its kernel, if it has one."""
    values = (
        n for n in nodes(dual.objective) if isinstance(n, Named) and len(n.arguments) == len(free_indices(n)) == 2
    )
    if (kernel := next(values, None)) is None:
        return dual, []
    i, j = free_indices(kernel)
    gram = build.symbol(Draft(dual.glossary).unused("K", "G"), i.size, j.size, ["symmetric"])
    entry, dual = tree.Entry(gram, i, j), dual.knowing(gram)
    section.say(say("Write {} for the matrix with the entries {}.", dual.show(gram), dual.show(same(entry, kernel))))
    return replace(dual, objective=gather(substitute(dual.objective, {kernel: entry}), Tidy(), lambda _: True)), [gram]


def _without_idle(
    lagrangian: Lagrangian, value: Node, claims: list[Claim], algebra: Algebra, section: Section
) -> tuple[tuple[Symbol, ...], tuple[Claim, ...]]:
    """A multiplier that stands in one equation and its own bounds alone turns that equation into bounds."""
    kept, show = [m.symbol for m in lagrangian.multipliers], lagrangian.problem.show
    for m in lagrangian.bounded[::-1]:
        holding = [claim for claim in claims if m.symbol in claim.free and claim not in m.bounds]
        if m.symbol in value.free or len(holding) != 1 or m.kind == "norm":
            continue
        equation, indices = opened(holding[0])
        zero = algebra.stacked(equation.children[0], *(*indices, None, None)[:2])
        if not (found := solve_system(algebra, [Equation(zero, m.symbol, "")], [m.symbol])) or found[0].free:
            continue
        solved = found[0].values[m.symbol]
        bounds = [_rearranged(at(bound, {m.symbol: solved}), kept, algebra) for bound in m.bounds]
        section.say(
            say(
                "{} = {} has left the objective. All that remains of it is {}, which says that {}.",
                show(m.symbol),
                show(solved),
                listed([show(opened(b)[0]) for b in m.bounds]),
                listed([show(opened(b)[0]) for b in bounds]),
            )
        )
        place = claims.index(m.bounds[0])
        claims = [*claims[:place], *bounds, *(c for c in claims[place:] if m.symbol not in c.free)]
        kept.remove(m.symbol)
    return tuple(kept), tuple(claims)


def _rearranged(bound: Claim, multipliers: list[Symbol], algebra: Algebra) -> Claim:
    """`alpha_i <= C` for `C - alpha_i >= 0`."""
    relation, indices = opened(bound)
    assert isinstance(relation, Relation)
    tidy, sign = algebra.tidy, relation.sign
    terms = build.terms_of(algebra.deep(build.sub(relation.left, relation.right)))
    left = tidy.add(*(term for term in terms if not term.free.isdisjoint(multipliers)))
    right = tidy.add(*(build.neg(term) for term in terms if term.free.isdisjoint(multipliers)))
    if split(left).coefficient < 0:
        left, right, sign = tidy.mul(build.MINUS_ONE, left), tidy.mul(build.MINUS_ONE, right), REVERSED[sign]
    for base, power in split(left).scalars.items():
        if power == -1 and Signs().entries(base) == 2:
            left, right = tidy.mul(base, left), tidy.mul(base, right)
    claim = Relation(sign, left, right)
    return for_all(claim, *(index for index in indices if index in free_indices(claim)))
