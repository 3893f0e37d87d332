"""What a document leaves unsaid about its numbers: how they are rounded, the base of log, the sign of 0."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial

import numpy as np

from outcomes.errors import InputError
from proofs.answers.lines.attempts import Attempt, Link, derivatives, names_of
from proofs.answers.lines.readings import Readings
from proofs.answers.lines.statements import spaced, spelling
from proofs.answers.probe import Probe
from proofs.answers.verdict import Verdict
from symbolic.calculus import work_out
from symbolic.formula import Formula
from symbolic.probability import involves
from symbolic.reader import Side
from symbolic.terms import build
from symbolic.terms.calls import FunctionSymbol
from symbolic.terms.claims import Claim, Relation
from symbolic.terms.shapes import ShapeError
from symbolic.terms.tree import Apply, Node
from symbolic.terms.walk import nodes, rewrite, substitute
from symbolic.values import evaluate

ROUNDED = Verdict("undecided", "The two differ, but by no more than the rounding of their decimals explains.")

_MOST_DECIMALS = 40
_TIMES = ("*", "cdot", "times")
_ROUNDED = re.compile(r"\.\d\d")
_SCIENTIFIC = re.compile(r"(?:- )?(\d) \S+ 10 \^ - \d+")
_POWER_OF_TEN = re.compile(r"10 \^ (?:- )?\d+")
_LONG = re.compile(r"\.\d{3}")
_NEAR, _HIDDEN_DIGITS, _SATURATED = 0.01, 5e-4, 1e-4
_TENTH = Decimal("0.1")


def in_other_bases(failed: list[Attempt], link: Link) -> Iterator[Attempt]:
    """A step that ends in a number, with its logarithms to base 2 and to base 10."""
    attempt = max(failed, key=lambda attempt: len(attempt.hypotheses), default=None)
    kinds = {token.kind for token in link.right.tokens}
    is_value = "number" in kinds and "name" not in kinds
    if attempt and is_value and has_plain_log(attempt, link) and not derivatives(attempt.relation):
        yield from (in_base(attempt, base) for base in (2, 10))


def has_plain_log(attempt: Attempt, link: Link) -> bool:
    """Whether the step has a logarithm whose base is the text's own choice. `ln` is always natural."""
    written = [token.place.text for side in link.sides for token in side.tokens]
    return any(map(_is_log, nodes(attempt.relation))) and not any("ln" in word for word in written)


def in_base(attempt: Attempt, base: int) -> Attempt:
    rebased = partial(_to_base, base)
    glossary = replace(attempt.claim.glossary, hypotheses=tuple(map(rebased, attempt.claim.glossary.hypotheses)))
    return Attempt(
        Formula(rebased(attempt.claim.node), glossary),
        rebased(attempt.relation),
        attempt.entries,
        {rebased(claim): fact for claim, fact in attempt.hypotheses.items()},
        attempt.premise,
        is_best=False,
        note=f"Here log is read as the logarithm to base {base}.",
        base=base,
    )


def by_convention(attempt: Attempt, readings: Readings) -> Iterator[Attempt]:
    """A step in numbers, with 1 or -1 for the sign of 0, or without the 100 that turns it into per cent."""
    link = readings.link
    if names_of(attempt.relation) or not attempt.is_plain:
        return
    for sign in (1, -1) if any(map(_is_sign_of_zero, nodes(attempt.relation))) else ():
        signed, note = rewrite(attempt.relation, partial(_with_sign, sign)), f"Here the sign of 0 is taken as {sign}."
        assert isinstance(signed, Claim)
        yield Attempt(Formula(signed, attempt.claim.glossary), signed, attempt.entries, is_best=False, note=note)
    *_, before, last = None, *link.left.tokens
    if "%" in link.right.text and last.text == "100" and last.place.text == "100" and before and before.text in _TIMES:
        shorter = replace(link, left=replace(link.left, tokens=link.left.tokens[:-2]))
        if found := Readings(shorter, readings.memory, readings.rules).best():
            yield replace(found, is_best=False, note="Here the factor 100 only turns the value into per cent.")
    elif "%" in link.right.text and "%" not in link.left.text and not _is_a_share(link):
        first, last = link.left.tokens[0], link.left.tokens[-1]
        marks = [last.as_("sign", ")"), last.as_("sign", "/"), last.as_("number", "100")]
        scaled = replace(link, left=replace(link.left, tokens=(first.as_("sign", "("), *link.left.tokens, *marks)))
        if found := Readings(scaled, readings.memory, readings.rules).best():
            yield replace(found, is_best=False, note="Here the left side is in per cent too.")


def _is_a_share(link: Link) -> bool:
    """Whether a quotient is given as under 1%, as in `5/100 = 0.05%`. It has then most likely not been converted."""
    return bool(re.match(r"0?\.\d", link.right.text)) and {"+", "-"}.isdisjoint(spelling(link.left))


def _is_sign_of_zero(node: Node) -> bool:
    try:
        return isinstance(node, Apply) and node.function == "sign" and not np.any(evaluate(node, {}))
    except InputError:
        return False


def _with_sign(sign: int, node: Node) -> Node:
    return build.number(sign) if node.is_scalar and _is_sign_of_zero(node) else node


def _is_log(node: Node) -> bool:
    return isinstance(node, Apply) and node.function == "log"


def _to_base(base: int, claim: Node) -> Claim:
    unit = Apply("log", build.number(base))
    found = rewrite(claim, lambda node: build.div(node, unit) if _is_log(node) else node)
    assert isinstance(found, Claim)
    return found


def is_within_rounding(attempt: Attempt, readings: Readings) -> bool:
    """Whether an equation's sides differ by no more than the last digits of its decimals can make up.

    A new or a long decimal may have been cut off. Another from the left is rounded, or exact if it is short.
    """
    link = readings.link
    if link.right.relation == "≈":
        link = replace(link, right=replace(link.right, relation="="))
        readings = Readings(link, readings.memory, readings.rules)
        if _POWER_OF_TEN.fullmatch(spaced(link.right)):
            return _is_of_one_magnitude(readings.best())
    new, old = _decimals(link.right), _decimals(link.left)
    slack = {text: unit / 2 if unit == _TENTH else unit for text, unit in new.items() if text not in old}
    slack |= {text: unit / 2 for text, unit in old.items() if unit < _TENTH and Decimal(text) >= 10 * unit}
    slack |= {text: unit for text, unit in old.items() if unit < _TENTH**2 and Decimal(text) >= 100 * unit}
    if found := _SCIENTIFIC.fullmatch(spaced(link.right)):
        slack[found[1]] = Decimal(1)
    if len(link.right.tokens) == 1 and (whole := link.right.tokens[0].text).isdigit() and int(whole) > 2:
        is_count = len(whole) > 1 or not names_of(attempt.relation)  # it may be rounded up or down
        slack |= {whole: Decimal("0.99")} if is_count and whole not in spelling(link.left) else {}
    if not 0 < len(slack) <= _MOST_DECIMALS or link.is_order or attempt.premise:
        return False
    links = [replace(link, left=_moved(link.left, *each), right=_moved(link.right, *each)) for each in slack.items()]
    if "function" in {token.kind for token in link.left.tokens}:  # the 0.13 of `tanh(0.13) = 0.13` is new too
        links += [replace(link, right=_moved(link.right, text, new[text])) for text in new if text in old]
    others = [Readings(other, readings.memory, readings.rules).best() for other in links]
    try:
        gap, *moved = [_gap(reading, attempt) for reading in (readings.best(), *others)]
        if gap is None or (probe := Probe.round(gap)) is None:
            return False
        reach = sum(abs(probe.value(other) - probe.target) for other in moved if other is not None)
    except InputError:
        return False
    return bool(np.all(abs(probe.target) <= reach * (1 + 1e-9)))


def _is_of_one_magnitude(attempt: Attempt | None) -> bool:
    """Whether the power of ten on the right is the nearest to the left side, or that of its first digit."""
    try:
        return bool(attempt and attempt.halves and 0.3 < np.max(evaluate(build.div(*attempt.halves), {})) < 10)
    except (InputError, ShapeError):
        return False


def is_near(attempt: Attempt, link: Link) -> bool:
    """Whether the sides differ by little: from 0 or 1, in another base, or with decimals that were rounded."""
    earlier = [d.body.root.place.text for entry in attempt.entries for d in entry.given.defined.values()]
    earlier += [fact.right.text for fact in (*attempt.hypotheses.values(), *attempt.premise)]
    values = [value for value in (attempt.verdict.values or {}).values() if value is not None]
    if len(values) != 2:
        return False
    try:
        left, right = (np.asarray(value, dtype=float) for value in values)
    except OverflowError:  # no value beyond the floats was rounded
        return False
    if attempt.halves and attempt.halves[1] in (build.ZERO, build.ONE) and not names_of(attempt.relation):
        return bool(abs(left - right).max() < _SATURATED)
    if attempt.base or any(map(_ROUNDED.search, earlier)):
        near = _NEAR * (3 if attempt.base else 1)
    else:  # a program may have worked with more digits than are shown
        near = _HIDDEN_DIGITS * bool(_LONG.search(link.left.text) and not names_of(attempt.relation))
    return left.shape == right.shape and bool(abs(left - right).max() < near * abs(left).max())


def _decimals(side: Side) -> dict[str, Decimal]:
    """The numbers with a decimal point, each with the unit of its last digit."""
    texts = [token.text for token in side.tokens if token.kind == "number" and "." in token.text]
    return {text: Decimal(1).scaleb(int(Decimal(text).as_tuple().exponent)) for text in texts}


def _moved(side: Side, number: str, by: Decimal) -> Side:
    text = f"{Decimal(number) + by:f}"
    return replace(side, tokens=tuple(t.as_("number", text) if t.text == number else t for t in side.tokens))


def _gap(reading: Attempt | None, attempt: Attempt) -> Node | None:
    """The left side less the right, with the numbers that the attempt took for its names from earlier lines."""
    if not reading or not reading.halves or reading.relation.contains(FunctionSymbol) or involves(reading.relation):
        return None
    given = [claim for claim, fact in attempt.hypotheses.items() if fact.value_of and isinstance(claim, Relation)]
    gap = work_out(build.sub(*reading.halves))
    return substitute(gap, {claim.left: claim.right for claim in given if claim.left.shape == claim.right.shape})
