"""A name that was given a shape only so that the step would fit."""

from __future__ import annotations

import re
from itertools import pairwise, product

from proofs.answers.lines.attempts import derivatives, names_of, square_designs
from proofs.answers.lines.memory import ARRAY, FUNCTION, NO_SIGMOID
from proofs.answers.lines.misreadings.read import Read
from proofs.answers.lines.statements import spelling
from symbolic.probability import involves
from symbolic.reader.grammar.syntax import Call, Factors, Name
from symbolic.terms.build import factors_of, symbol
from symbolic.terms.shapes import is_matrix
from symbolic.terms.tree import (
    Div,
    Inverse,
    Softmax,
    Symbol,
    Transpose,
)
from symbolic.terms.walk import nodes, symbols, unfold

_AFTER_A_TRANSPOSE = re.compile(r"\b[a-z]+ \^ (?:T ?|top )(x|w|theta)(?: \)|$)")
_IN_A_FORM = re.compile(
    r"\^ (?:T ?|top )(Sigma|Lambda|[KCM])(?: _ \w)?(?: \^ - 1)? ?(?:\(|[a-z]\b|mu|alpha|theta)"
)  # as in x^T K x
_TRANSPOSED_RATE = re.compile(r"\b(?:eta|lambda)(?: \))? (?:\^|')|⟨|(?:nabla _|partial) (?:eta|lambda)")
_RATES = frozenset(["eta", "lambda"])
_SIGMOID = re.compile(r"sigma (?:' )?\(")
_DEVIATION = re.compile(r"\bmu (\( \w+ \)).*\bsigma \1")  # beside a mean of the same argument
_APPLIED = {*product(("A", "X", "W", "Phi", "Sigma"), ("x", "w", "theta", "beta", "u", "v")), ("K", "alpha")}
_WEIGHTS = symbol("w"), symbol("beta")


def _is_shrunk(read: Read) -> bool:
    """Whether the A of `\\nabla_A` or `tr A`, the w of `d/dw` or `x^T w`, was taken for a number only so as to fit."""
    spelled = {word for side in read.link.sides for word in spelling(side)}
    names = [slope.variable for slope in derivatives(read.claim)] * ("nabla" in spelled)
    if not spelled.isdisjoint(("tr", "det")) and all(node.is_scalar for node in nodes(read.claim)):
        names += symbols(read.claim)
    names = [x for x in names if isinstance(x, Symbol) and len(x.name) == 1 and x.name.isupper()]
    multiplied = {name for text in read.texts for name in _AFTER_A_TRANSPOSE.findall(text)}
    multiplied |= {name for text in read.texts for name in _IN_A_FORM.findall(text)}
    if read.claim.contains(Transpose):
        names += [
            name
            for name in symbols(read.claim)
            if name.name in multiplied or name.name.partition("_")[0] in multiplied & {"Sigma"}
        ]
    if read.attempt.halves and is_matrix(read.attempt.halves[0].shape):
        names += [slope.variable for slope in derivatives(read.claim) if slope.variable in _WEIGHTS]
    if any(isinstance(node, Transpose) and getattr(node.arg, "name", "") == "X" for node in nodes(read.claim)):
        names += [name for name in symbols(read.claim) if name in _WEIGHTS]
    return any(isinstance(x, Symbol) and x.is_scalar and x.name in read.attempt.claim.glossary.inferred for x in names)


def _applies_a_number(read: Read) -> bool:
    """Whether the matrix of `A x` or `\\Sigma w` was taken for a number, as it must be if one divides by it."""
    sides = [side for fact in read.attempt.premise for side in (fact.left, fact.right)]
    products = (
        each.factors
        for part in (*read.parts, *read.memory.readable(*sides))
        for each in part.parts
        if isinstance(each, Factors)
    )
    applied = {
        first.full
        for factors in products
        for (_, first), (_, second) in pairwise(factors)
        if isinstance(first, Name) and isinstance(second, Name) and (first.full, second.full) in _APPLIED
    }
    guessed = applied & read.attempt.claim.glossary.inferred
    divisors = (node.children[1] for node in nodes(read.claim) if isinstance(node, Div))
    return any(x.is_scalar and x.name in guessed for divisor in divisors for x in symbols(divisor))


def _is_stretched(read: Read) -> bool:
    """Whether the rate in `\\lambda w` was taken for a vector only so as to fit, and the product for an inner one."""
    turned = {node.arg for node in nodes(read.claim) if isinstance(node, Transpose)}
    rates = {x.name for x in turned if isinstance(x, Symbol) and x.shape[1] == 1} & _RATES
    is_written = any(_TRANSPOSED_RATE.search(text) for text in read.texts)
    return not is_written and not rates.isdisjoint(read.attempt.claim.glossary.inferred)


def _is_squared_up(read: Read) -> bool:
    """Whether the X of `X^T X` was taken to be square only since the step inverts it, which is the usual mistake."""
    if not (designs := [x for x in square_designs(read.attempt) if not x.properties]):
        return False
    parts = set(nodes(read.attempt.claim.node))
    inverted = {node.arg for node in parts if isinstance(node, Inverse)}
    products = inverted | (parts - set(nodes(read.claim)) if read.attempt.premise else set())
    return any(x in inverted and {x, Transpose(x)} <= {*factors_of(each)} for x in designs for each in products)


def _has_only_numbers(read: Read) -> bool:
    """Whether a step with an inner product or a transpose was read with no array in it."""
    if involves(read.claim) or not all(node.is_scalar for node in nodes(read.claim)):
        return False
    is_guessed = not names_of(read.claim).isdisjoint(read.attempt.claim.glossary.inferred)
    calls = (each for part in read.parts for each in part.parts if isinstance(each, Call))
    is_turned = any(call.function == "transpose" and call.option != "'" for call in calls)  # a prime may be a slope
    return "⟨" in "".join(read.texts) or (is_guessed and is_turned)


def _is_against_the_words(read: Read) -> bool:
    """Whether what the text calls a vector is a number here, a function a factor, or a function of x constant in x."""
    for name in symbols(read.claim):
        said = read.memory.said_loosely(name.name)
        if (name.is_scalar and ARRAY in said) or (FUNCTION in said and any(f"{name.name} (" in t for t in read.texts)):
            return True
    is_deviation = _DEVIATION.search(" ".join(read.texts))
    is_other = read.memory.said_loosely("sigma") & {NO_SIGMOID, "tanh", "relu"}
    if (is_deviation or is_other) and any(map(_SIGMOID.search, read.texts)):
        is_softmax = bool(is_deviation) and read.claim.contains(Softmax)
        return is_softmax or any(getattr(node, "function", "") == "sigmoid" for node in nodes(unfold(read.claim)))
    for slope in derivatives(read.claim):
        moving = names_of(slope.variable)
        if any(read.memory.said_loosely(name.name) & moving for name in symbols(slope.arg) if name.name not in moving):
            return True
    return False


SIGNS = {
    _is_shrunk: "its shapes fit only if a vector or a matrix is a number",
    _applies_a_number: "it divides by what is written as a matrix",
    _is_stretched: "its shapes fit only if a rate is a vector",
    _is_squared_up: "its shapes fit only if the data matrix is square",
    _has_only_numbers: "its shapes fit only if an inner product or a transpose is one of numbers",
    _is_against_the_words: "it uses a name against what the text says of it",
}
