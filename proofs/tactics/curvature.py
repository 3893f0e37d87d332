"""Proving that a formula is convex or concave: from its parts, from another form of it, or from its Hessian."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from proofs.kernel import convexity, logic
from proofs.kernel.convexity import Bends
from proofs.kernel.theorem import Refusal, Theorem
from symbolic.terms import build, tree
from symbolic.terms.build import ONE, add, neg, sub
from symbolic.terms.claims import Claim
from symbolic.terms.functions import exp, log
from symbolic.terms.tree import Apply, Node


def bending(claim: Bends, prove: Callable[[Claim], Theorem | None]) -> Theorem | None:
    for theorem in _attempts(claim):
        for needed in theorem.hypotheses:
            if (proof := prove(needed)) is None:
                break
            theorem = logic.discharge(theorem, proof)
        else:
            return theorem
    return None


def _attempts(claim: Bends) -> Iterator[Theorem]:
    with suppress(Refusal):
        if (other := _opened(claim.body)) is not None and not claim.is_affine(claim.body):
            yield convexity.alike(claim, other)
    with suppress(Refusal):
        yield from convexity.composed(claim)
    with suppress(Refusal):
        yield convexity.hessian(claim)


def _opened(body: Node) -> Node | None:
    """The same value, in a form that the rules of composition can take apart."""
    match body:
        case Apply("log", inner):
            return _logarithm(inner)
        case Apply("sqrt", tree.Add(terms)) if body.is_scalar:
            roots = [_root(term) for term in terms]
            return tree.Norm(tree.Block(tuple(filter(None, roots)), 1), build.TWO.value) if all(roots) else None
        case tree.Mul((left, right)) if left is build.transpose(right) and body.is_scalar and not right.is_scalar:
            return build.power(tree.Norm(right, build.TWO.value), 2)
        case tree.Power(base, exponent) if exponent.free and not base.free:
            return exp(build.mul(exponent, log(base)))
    return None


def _root(term: Node) -> Node | None:
    if isinstance(term, tree.Power) and term.exponent is build.TWO:
        return term.base
    return None if term.free else Apply("sqrt", term)


def _logarithm(inner: Node) -> Node | None:
    match inner:
        case Apply("exp", u):
            return u
        case Apply("sigmoid", u):
            return neg(Apply("softplus", neg(u)))
        case tree.Add((build.ONE, tree.Mul((build.MINUS_ONE, Apply("sigmoid", u))))):
            return neg(Apply("softplus", u))
        case tree.Add((build.ONE, tree.Mul((build.MINUS_ONE, tree.Div(build.ONE, tree.Add((build.ONE, u))))))):
            return neg(log(add(ONE, build.div(ONE, u))))
        case tree.Div(build.ONE, Apply("exp", u)):
            return neg(u)
        case tree.Softmax(u):
            return sub(u, tree.LogSumExp(u))
        case tree.Entry(arg, row, column) if (whole := _logarithm(arg)) is not None:
            return tree.Entry(whole, row, column)
        case tree.Div(above, below):
            return sub(log(above), log(below))
        case tree.Mul(factors) if all(factor.is_scalar for factor in factors):
            return add(*map(log, factors))
        case tree.Power(base, exponent):
            return build.hadamard(exponent, log(base))
        case tree.Product(index, term, conditions):
            return tree.Sum(index, log(term), conditions)
    return None
