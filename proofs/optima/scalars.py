"""Scalar algebra by SymPy, to which every part that is not arithmetic on numbers is one symbol."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

import sympy

from outcomes.budget import OutOfBudget, spend
from proofs.optima.problem import Problem
from symbolic.index import Prover
from symbolic.simplify.products import root_or_power, split
from symbolic.simplify.shorten import Shortener
from symbolic.simplify.tidy import Tidy
from symbolic.sympy_bridge.counted import counted
from symbolic.sympy_bridge.inward import with_names
from symbolic.terms import build, tree
from symbolic.terms.claims import Relation
from symbolic.terms.existence import Signs
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.tree import Apply, Node, Symbol
from symbolic.terms.walk import nodes, rewrite

Expr = Any  # SymPy has no annotations

DECLINES = (OutOfBudget, ValueError, NotImplementedError, ArithmeticError, TypeError, sympy.PolynomialError)
MOST_WORK = 60_000  # for one of SymPy's searches
_MOST_OPERATIONS = 120  # in an expression that is factored
_FUNCTIONS = {
    "exp": sympy.exp,
    "log": sympy.log,
    "sqrt": sympy.sqrt,
    "abs": sympy.Abs,
    "sin": sympy.sin,
    "cos": sympy.cos,
}


class Root(NamedTuple):
    """A solution, with the equations on the way to it, each with its reason."""

    value: Node
    way: list[tuple[Node, Node, str]]


class Scalars:
    def __init__(self, problem: Problem, tidy: Tidy, shorten: Shortener) -> None:
        self._tidy, self._shorten, self._prover, self._signs = tidy, shorten, Prover(), Signs()
        self._atoms: dict[Node, Expr] = {}  # one for each value
        self._known: dict[Node, Expr] = {}
        self._simplest: dict[Node, Node] = {}
        self._unknowns = set(problem.unknowns)
        self._positive = {
            c.left for c in problem.hypotheses if isinstance(c, Relation) and c.sign == ">" and c.right is build.ZERO
        }
        for part in nodes(problem.objective, *problem.constraints):  # the author's order is that of the result
            if isinstance(part, Symbol | tree.Size) and part.is_scalar:
                self._atom(part)

    def _atom(self, node: Node) -> Expr:
        if node not in self._atoms and node.children:
            for other, atom in self._atoms.items():
                if other.children and other.free == node.free:
                    if self._prover.equal(other, node):
                        return atom
                    if isinstance(other, tree.Norm) and self._prover.equal(build.power(other, 2), node):
                        return atom**2
        if node not in self._atoms:
            positive = node in self._positive or self._signs.entries(node)
            self._atoms[node] = sympy.Symbol(f"a{len(self._atoms):03}", **{"positive" if positive else "real": True})
        return self._atoms[node]

    def expression(self, node: Node) -> Expr:
        if node not in self._known:
            spend(5)
            self._known[node] = self._expression(node)
        return self._known[node]

    def _expression(self, node: Node) -> Expr:
        of = self.expression
        match node:
            case tree.Number(value):
                return sympy.Rational(value.numerator, value.denominator)
            case tree.Pi():
                return sympy.pi
            case tree.Named(_, body) if not (body.free and body.free.isdisjoint(self._unknowns)):
                return of(body)
            case _ if not all(child.is_scalar for child in node.children):
                pass
            case tree.Add(terms):
                return sympy.Add(*map(of, terms))
            case tree.Mul(factors):
                return sympy.Mul(*map(of, factors))
            case tree.Div(top, bottom):
                return of(top) / of(bottom)
            case tree.Power(base, exponent):
                return of(base) ** of(exponent)
            case Apply(function, arg) if function in _FUNCTIONS:
                return _FUNCTIONS[function](of(arg))
            case Apply(function, arg) if (row := FUNCTIONS[function]).definition and not row.kink:
                return of(row.definition(arg))
        return self._atom(node)

    def node(self, expression: Expr) -> Node:
        """Raises InputError if the expression has no tree."""
        names = {node: atom for node, atom in self._atoms.items() if atom.is_Symbol}
        return rewrite(with_names(expression, names), self._ordered)

    def _ordered(self, node: Node) -> Node:
        if isinstance(node, tree.Add):
            return build.add(*sorted(node.terms, key=lambda term: build.coefficient(term)[0] < 0))
        if not isinstance(node, tree.Mul | tree.Div) or not node.is_scalar or build.is_inner(node):
            return node
        term = split(node)
        sums = [base for base, power in term.scalars.items() if isinstance(base, tree.Add) and power % 2 == 1]
        for base in sorted(sums, key=_is_backwards, reverse=True):
            if _minuses(base) and (
                term.coefficient < 0 or sum(map(_is_backwards, sums)) % 2 == 0 < _is_backwards(base)
            ):
                term.scalars[self._ordered(build.add(*map(build.neg, base.terms)))] = term.scalars.pop(base)
                term.coefficient *= -1
        return self._tidy.join(term)

    def simplest(self, node: Node) -> Node:
        """The shortest of the node and a few forms that SymPy gives it."""
        if not node.children:
            return node
        if node not in self._simplest:
            self._simplest[node] = min([*self._forms(self.expression(node)), node], key=self._shorten.cost)
        return self._simplest[node]

    def _forms(self, expression: Expr) -> Iterator[Node]:
        ways: list[Callable[[Expr], Expr]] = [lambda e: e]
        if expression.has(sympy.Add) and sympy.count_ops(expression) < _MOST_OPERATIONS:
            ways.append(_factored)
        if expression.has(sympy.log):
            ways.append(lambda e: _factored(sympy.expand(sympy.expand_log(e, force=True))))
        roots = [f.exp.q for f in sympy.Mul.make_args(expression) if f.is_Pow and f.exp.is_Rational and f.exp.q > 1]
        if len(roots) > 1 and (expression.is_positive or expression.is_negative):
            with suppress(*DECLINES):
                degree = math.lcm(*roots)
                root = root_or_power(self.node(abs(expression) ** degree), Fraction(1, degree))
                yield root if expression.is_positive else build.neg(root)
        for way in ways:
            with suppress(*DECLINES):
                spend(200)
                yield self.node(way(expression))

    def _best(self, expression: Expr) -> Node:
        return min(self._forms(expression), key=self._shorten.cost, default=None) or self.node(expression)

    def quotient(self, top: Node, bottom: Node, unknown: Symbol) -> Node | None:
        """Of two polynomials in the unknown, if nothing remains."""
        with suppress(*DECLINES):
            sides = (sympy.expand(self.expression(side)) for side in (top, bottom))
            whole, rest = counted(lambda: sympy.div(*sides, self._atom(unknown)), MOST_WORK)
            return self.node(sympy.expand(whole)) if sympy.expand(rest) == 0 else None
        return None

    def roots(self, zero: Node, unknown: Symbol) -> list[Root] | None:
        """The real solutions of `zero = 0`, or None if they were not found. If the unknown cancels, it is its own."""
        expression, name = self.expression(zero), self._atom(unknown)
        hidden = [a for n, a in self._atoms.items() if unknown in n.free and n is not unknown and expression.has(a)]
        if hidden or sympy.count_ops(expression) > _MOST_OPERATIONS:
            return None
        try:
            if (top := sympy.numer(sympy.together(expression)).expand()) == 0:
                return [Root(unknown, [])]
            found = [root for factor in _factors(top, name) for root in self._solved(factor, name, unknown)]
            return [root for root in found if root.value is not build.ZERO or not unknown.has("positive")]
        except DECLINES:
            return None

    def _solved(self, zero: Expr, name: Expr, unknown: Symbol) -> Iterator[Root]:
        groups = _collected(zero, name)
        if len(groups) == 2:
            (one, a), (other, b) = sorted(groups.items(), key=lambda group: _degree(group[0], name), reverse=True)
            left, right = sympy.powsimp(one / other), _factored(-b / a)
            a, b = (-a, -b) if a.could_extract_minus_sign() else (a, b)
            way = [(self._best(a * one), self._best(-b * other), "collect the terms")] * (a != 1 and left == name)
            for value, steps in _peeled(left, right, name, "rearrange"):
                yield Root(self._best(value), [*way, *((self.node(x), self._best(y), why) for x, y, why in steps)])
            if other.is_polynomial(name) and zero.xreplace({name: 0}) == 0:  # the ratio of the terms has lost this one
                yield Root(build.ZERO, [])
            return
        for value in _searched(zero, name):
            yield Root(self._best(value), [(self._best(zero), build.ZERO, "clear the fractions")])


def _minuses(node: tree.Add) -> int:
    return sum(build.coefficient(term)[0] < 0 for term in node.terms)


def _is_backwards(node: tree.Add) -> bool:
    """Whether people would write its negative, as `1 - p` for `p - 1`. SymPy goes by the order of its symbols."""
    return 2 * _minuses(node) > len(node.terms) or (len(node.terms) == 2 and node.terms[-1] is build.MINUS_ONE)


def _factored(expression: Expr) -> Expr:
    return sympy.powsimp(sympy.factor(expression, deep=True), combine="exp")


def _factors(expression: Expr, name: Expr) -> list[Expr]:
    """Those that can be 0."""
    if len(_collected(expression, name)) == 2:
        return [expression]
    bases = (f.base if f.is_Pow and not f.exp.has(name) else f for f in sympy.Mul.make_args(sympy.factor(expression)))
    return [base for base in bases if base.has(name) and base.is_zero is not False]


def _collected(expression: Expr, name: Expr) -> dict[Expr, Expr]:
    groups: dict[Expr, Expr] = {}
    for term in sympy.Add.make_args(sympy.expand(expression, log=False)):
        fixed, moving = term.as_independent(name, as_Add=False)
        moving = sympy.powsimp(moving)
        groups[moving] = groups.get(moving, 0) + fixed
    return {moving: fixed for moving, fixed in groups.items() if fixed != 0}


def _degree(term: Expr, name: Expr) -> float:
    """Roughly how fast it grows, so that the ratio of two terms can be made to grow."""
    with suppress(TypeError):
        point = dict.fromkeys(term.free_symbols, 1.5)
        return float(abs(term.xreplace(point | {name: 9.0}) / term.xreplace(point | {name: 3.0})))
    return 0


def _peeled(left: Expr, right: Expr, name: Expr, reason: str) -> Iterator[tuple[Expr, list[tuple[Expr, Expr, str]]]]:
    """Undo the functions round the unknown, from the outside in."""
    if left == name:
        yield right, []
        return
    base, exponent = left.as_base_exp()
    options: list[tuple[Expr, Expr]]
    if left.is_Add or left.is_Mul:
        fixed, moving = left.as_independent(name, as_Add=left.is_Add)
        if moving != left:
            yield from _peeled(moving, right - fixed if left.is_Add else right / fixed, name, reason)
            return
    if isinstance(left, sympy.log):
        options, why = [(left.args[0], sympy.exp(right))], "exponentiate"
    elif not base.has(name):
        options, why = [(exponent, sympy.log(right) / sympy.log(base))] * (not right.is_nonpositive), "take logarithms"
    elif exponent != 1 and not exponent.has(name):
        root = -((-right) ** (1 / exponent)) if exponent.is_odd and right.is_negative else right ** (1 / exponent)
        options, why = (
            [(base, root), *[(base, -root)] * bool(exponent.is_even and not base.is_positive)],
            "take the root",
        )
        options = [] if right.is_negative and not exponent.is_odd else options
    elif isinstance(left, sympy.Abs):
        options, why = [(left.args[0], right), (left.args[0], -right)], "either sign"
    else:
        yield from ((value, [(left, right, reason)]) for value in _searched(left - right, name))
        return
    for inner, value in options:
        for found, steps in _peeled(inner, value, name, why):
            yield found, [(left, right, reason), *steps]


def _searched(zero: Expr, name: Expr) -> list[Expr]:
    """By SymPy's own solver. Raises NotImplementedError if a solution may have been missed."""
    if zero.is_polynomial(name) and max(sympy.degree(f, name) for f, _ in sympy.factor_list(zero, name)[1]) > 2:
        raise NotImplementedError
    found = counted(lambda: sympy.solve(zero, name, simplify=False, check=False), MOST_WORK)
    return [value for value in found if not value.has(sympy.I)]
