"""A quadratic form on a sphere or an ellipsoid, or a ratio of two forms: an eigenvalue problem."""

from __future__ import annotations

from dataclasses import replace

from proofs.optima.algebra import Algebra
from proofs.optima.cases import Conditions, Outcome, Spectral, fails_somewhere
from proofs.optima.linear import linear_equation
from proofs.optima.problem import Problem, at
from proofs.optima.working import Row, Section, same
from symbolic.printing.sentence import say
from symbolic.terms import build, tree
from symbolic.terms.build import ONE
from symbolic.terms.claims import Relation
from symbolic.terms.shapes import is_column
from symbolic.terms.tree import Node, Symbol
from symbolic.terms.walk import bare

_LARGEST = 6  # side of a matrix whose eigenvalues are looked for


def matrix_of(form: Node, x: Symbol, algebra: Algebra) -> Node | None:
    """The symmetric A for which the form is `x^T A x` plus a constant."""
    equation = linear_equation(algebra.gradient(form, x), x, algebra.shorten) if x in form.free else None
    if not equation or not build.is_zero(equation.constant) or len(equation.sides) > 1:
        return None
    matrix = algebra.short(build.mul(build.HALF, equation.scale, equation.sides[0][0]))
    return None if build.is_zero(matrix) else matrix


def on_its_ellipsoid(problem: Problem) -> Problem | None:
    """A ratio of quadratic forms does not change with scale, so its denominator may be fixed at 1."""
    ratio, (x, *more) = bare(problem.objective), problem.unknowns
    if more or not is_column(x.shape) or not isinstance(ratio, tree.Div):
        return None
    algebra, zero = Algebra(problem), {x: build.zeros(x.shape)}
    if not all(isinstance(c, Relation) and c.sign == "!=" for c in problem.constraints):
        return None
    if not all(
        matrix_of(form, x, algebra) and not fails_somewhere(same(at(form, zero), build.ZERO), ())
        for form in ratio.children
    ):
        return None
    return replace(problem, objective=ratio.numerator, constraints=(same(ratio.denominator, ONE),))


def solve_spectral(conditions: Conditions, section: Section) -> Outcome | None:
    problem, algebra, show = conditions.problem, conditions.algebra, conditions.show
    (x, *more), multipliers = problem.unknowns, conditions.lagrangian.multipliers
    if more or len(multipliers) != 1 or not is_column(x.shape) or not (m := multipliers[0]).symbol.is_scalar:
        return None
    A, B = matrix_of(problem.objective, x, algebra), matrix_of(m.gap, x, algebra)
    if not (A and B) or m.kind not in ("equation", "inequality"):
        return None
    tidy, zero, largest = algebra.tidy, {x: build.zeros(x.shape)}, problem.sense == "max"
    level, offset = algebra.put(build.neg(m.gap), zero), algebra.put(problem.objective, zero)
    value = m.symbol if largest else build.neg(m.symbol)
    left, right = tidy.mul(A, x), tidy.mul(value, B, x)
    rearranged = same(conditions.gradients[x], build.mul(build.TWO, build.sub(left, right)))
    plain = isinstance(B, tree.Identity)
    reached = tidy.add(tidy.mul(level, value), offset)
    known = same(left, right), same(m.gap, build.ZERO)
    section.show(
        Row(left, right, "an eigenvalue equation" if plain else "a generalised eigenvalue equation", rearranged),
        Row(
            problem.objective,
            reached,
            say("multiply by {}, and use the constraint", show(build.transpose(x))),
            same(problem.objective, reached),
            given=known,
        ),
    )
    extreme = "largest" if largest else "smallest"
    gap = build.sub(tidy.mul(value, B), A) if largest else build.sub(A, tidy.mul(value, B))
    given = (same(m.gap, build.ZERO), Relation(">>=", gap, build.zeros(gap.shape)))
    unsolved = Outcome(spectral=Spectral(problem.no_worse(reached, problem.objective), given))
    whole = A if plain else tidy.mul(tidy.inverse(B), A)
    section.say(
        say(
            f"So {{}} is an eigenvector of {{}}, and the best is one for the {extreme} eigenvalue {{}}.",
            show(x),
            show(whole),
            show(value),
        )
    )
    if m.kind == "inequality":
        section.say(say(f"If that is {'negative' if largest else 'positive'}, {{}} = 0 is better.", show(x)))
    if A.free or B.free or level.free or not isinstance(x.shape[0], int) or x.shape[0] > _LARGEST:
        return unsolved
    found = _eigenpair(A, B, level, largest)
    if found is None:
        return unsolved
    values = {x: found[1], m.symbol: found[0] if largest else algebra.neat(build.neg(found[0]))}
    if any(fails_somewhere(at(bound, values), ()) for bound in m.bounds):
        return Outcome({x: build.zeros(x.shape), m.symbol: build.ZERO})
    section.show(
        Row(
            value,
            found[0],
            "a root of the characteristic polynomial",
            same(tree.Det(build.sub(A, build.mul(found[0], B))), build.ZERO),
        ),
        Row(x, found[1], "its eigenvector, scaled to meet the constraint", at(same(left, right), values)),
    )
    return Outcome(values, others=[values | {x: tidy.mul(build.MINUS_ONE, found[1])}])


def _eigenpair(A: Node, B: Node, level: Node, largest: bool) -> tuple[Node, Node] | None:
    """None unless the eigenvalue is rational, or the root of a quadratic."""
    import sympy

    from proofs.optima.numbers import as_node, written_out
    from proofs.optima.scalars import DECLINES

    try:
        a, b, t = written_out(A), written_out(B), sympy.Symbol("t")
        if not b.is_positive_definite:
            return None
        root = sympy.Poly((a - t * b).det(), t).real_roots()[-1 if largest else 0]
        if root.has(sympy.CRootOf):
            return None
        vector = (a - root * b).nullspace(simplify=True)[0].applyfunc(sympy.radsimp)
        vector *= sympy.lcm([entry.as_numer_denom()[1] for entry in vector])
        vector *= sympy.sign(next(entry for entry in vector if entry != 0))
        squared = sympy.expand((vector.T * b * vector)[0] / written_out(level)[0])
        length = build.ONE if squared == 1 else as_node(sympy.Matrix([sympy.sqrt(squared)]))
        direction = as_node(vector.expand())
        return as_node(sympy.Matrix([root])), direction if length is ONE else build.mul(
            build.div(ONE, length), direction
        )
    except (*DECLINES, IndexError):
        return None
