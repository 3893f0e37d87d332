"""Exact values under a finite distribution, straight from the definitions. It shares no code with the rules."""

import math
import operator
from fractions import Fraction
from functools import reduce

import numpy as np

from symbolic.terms import chance, claims, tree
from symbolic.terms.calls import Call
from symbolic.terms.derived import Binomial

SIGNS = {
    "=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


class Unknown(Exception):
    """The oracle has no exact value for this."""


def array(value):
    found = np.array(value, dtype=object)
    return np.vectorize(Fraction, otypes=[object])(found.reshape(len(found) if found.ndim else 1, -1))


class Oracle:
    """`outcomes` has a chance and the values of the random names for each outcome."""

    def __init__(self, outcomes, constants, sizes, calls=None):
        self.outcomes = [(p, {name: array(value) for name, value in at.items()}) for p, at in outcomes if p]
        self.constants = {name: array(value) for name, value in constants.items()}
        self.sizes, self.calls, self._memo = sizes, calls, {}

    def size(self, dim):
        return self.sizes.get(dim, dim)

    def number(self, node, at):
        return self.value(node, at)[0, 0]

    def mean(self, function, given, at):
        """Over the outcomes that agree with this one on the given names, and at which the given events occur."""

        def agrees(each, other):
            if isinstance(each, claims.Claim):
                return self.holds(each, other)
            return (self.value(each, other) == self.value(each, at)).all()

        rows = [(p, {**at, **other}) for p, other in self.outcomes]
        rows = [(p, other) for p, other in rows if all(agrees(each, other) for each in given)]
        if not rows:
            raise ZeroDivisionError
        return sum(p * function(other) for p, other in rows) / sum(p for p, _ in rows)

    def holds(self, claim, at):
        match claim:
            case claims.Relation(sign, left, right) if sign in SIGNS:
                return SIGNS[sign](self.value(left, at), self.value(right, at)).all()
            case claims.And(parts):
                return all(self.holds(part, at) for part in parts)
            case claims.Or(parts):
                return any(self.holds(part, at) for part in parts)
            case claims.Implies(premise, conclusion):
                return not self.holds(premise, at) or self.holds(conclusion, at)
            case claims.ForAll(tree.Index(name, size), inner):
                return all(self.holds(inner, {**at, name: array(k + 1)}) for k in range(self.size(size)))
            case chance.Occurs(event):
                return self.number(event, at) == 1
            case chance.Not(inner):
                return not self.holds(inner, at)
        raise Unknown(claim)

    def value(self, node, at):
        key = node, *(tuple(at[name.name].flat) for name in node.free if name.name in at)
        if key not in self._memo:
            self._memo[key] = self._value(node, at)
        return self._memo[key]

    def _value(self, node, at):
        def of(part, where=at):
            return self.value(part, where)

        def times(a, b):
            return a * b if a.size == 1 or b.size == 1 else a @ b

        match node:
            case tree.Number(value):
                return array(value)
            case tree.Symbol(name) | tree.Index(name):
                return at[name] if name in at else self.constants[name]
            case tree.Size(name):
                return array(self.size(name))
            case tree.Identity(size):
                return array(np.eye(self.size(size), dtype=int).tolist())
            case tree.Zeros() | tree.Ones():
                return array(np.full([*map(self.size, node.shape)], int(isinstance(node, tree.Ones))).tolist())
            case tree.Add(terms):
                return sum(map(of, terms))
            case tree.Mul(factors):
                return reduce(times, map(of, factors))
            case tree.Hadamard(factors):
                return reduce(operator.mul, map(of, factors))
            case tree.Div(top, bottom):
                return of(top) / of(bottom)
            case tree.Power(tree.Norm(arg, 2), tree.Number(by)) if by % 2 == 0:
                return array((of(arg) ** 2).sum() ** int(by // 2))
            case tree.Power(base, exponent) if (by := self.number(exponent, at)).denominator == 1:
                return of(base) ** int(by)
            case tree.Apply("abs", arg):
                return abs(of(arg))
            case tree.Extreme(kind, left, right):
                return (np.maximum if kind == "max" else np.minimum)(of(left), of(right))
            case tree.Indicator(sign, left, right):
                return array(SIGNS[sign](of(left), of(right)).astype(int).tolist())
            case tree.Transpose(arg):
                return of(arg).T
            case tree.Trace(arg):
                return array(of(arg).trace())
            case tree.Total(arg):
                return array(of(arg).sum())
            case tree.Entry(arg, row, column):
                ends = [
                    slice(None) if k is None else slice(int(self.number(k, at)) - 1, int(self.number(k, at)))
                    for k in (row, column)
                ]
                return of(arg)[ends[0], ends[1]]
            case Binomial(top, bottom):
                return array(math.comb(int(self.number(top, at)), int(self.number(bottom, at))))
            case tree.Named(_, body):
                return of(body)
            case tree.Sum(index, body, conditions):
                places = [{**at, index.name: array(k + 1)} for k in range(self.size(index.size))]
                return sum(reduce(times, (of(part, place) for part in (body, *conditions))) for place in places)
            case chance.Moment("E", (body,), given, ()):
                return self.mean(lambda other: of(body, other), given, at)
            case chance.Moment(_, arguments, given, ()):
                x, y = arguments[0], arguments[-1]
                a, b = (self.mean(lambda other, part=part: of(part, other), given, at) for part in (x, y))
                return self.mean(lambda other: times(of(x, other) - a, (of(y, other) - b).T), given, at)
            case chance.Probability(event, given):
                return self.mean(lambda other: array(int(self.holds(event, other))), given, at)
            case Call() if self.calls:
                return self.calls(self, node, at)
        raise Unknown(node)
