"""The words for a slip in plain arithmetic. Any two numbers are a term or a factor apart, so the value says most."""

from __future__ import annotations

from dataclasses import replace
from decimal import Context, Decimal
from fractions import Fraction
from math import log10

from proofs.answers.verdict import Verdict
from symbolic.values.pair import Counterexample

Value = int | Fraction | Decimal

_DIGITS = 6
_SMALL = 100  # a denominator that people leave standing
_ALIKE = 0.002  # in powers of ten: what rounding to three digits may change


def in_numbers(verdict: Verdict, found: Counterexample) -> Verdict:
    """The verdict on a step, with the values of its sides if it has no names and no repair of one number."""
    is_mended = verdict.correction is not None and verdict.mistake not in ("other", "missing-term")
    if is_mended or found.left is None or found.symbols or found.sizes or found.positions or found.functions:
        return verdict
    pairs = [
        ((i, j), written, true)
        for i, rows in enumerate(zip(found.left, found.right, strict=True), start=1)
        for j, (written, true) in enumerate(zip(*rows, strict=True), start=1)
    ]
    differing = [pair for pair in pairs if pair[1] != pair[2]]
    if not differing:
        return verdict
    (row, column), written, true = max(differing, key=lambda pair: abs(Fraction(pair[1]) - Fraction(pair[2])))
    entry = max(row, column) if 1 in (len(found.left), len(found.left[0])) else (row, column)
    subject = f"Entry {entry} of the left side" if len(pairs) > 1 else "The left side"
    message = f"{subject} comes to {_shown(true)}, and not {_shown(written)}."
    if _is_shifted(Fraction(written), Fraction(true)):
        message += " The digits agree: is a decimal point misplaced?"
    return replace(verdict, message=message, correction=None, _detail="value" if len(pairs) == 1 else "")


def _shown(value: Value) -> str:
    """
    >>> _shown(Fraction(165, 2)), _shown(Fraction(65, 6)), _shown(Fraction(117, 383))
    ('82.5', '65/6', 'about 0.305483')
    """
    exact = Fraction(value)
    top, bottom = Decimal(exact.numerator), Decimal(exact.denominator)
    whole = Context(prec=2 * _DIGITS).divide(top, bottom)
    if not isinstance(value, Decimal) and whole == exact:
        return f"{whole:g}"
    if exact.denominator < _SMALL and not isinstance(value, Decimal) and abs(exact) < 10**_DIGITS:
        return str(exact)
    return f"about {Context(prec=_DIGITS).divide(top, bottom):g}"


def _is_shifted(written: Fraction, true: Fraction) -> bool:
    if written * true <= 0:
        return False
    ratio = written / true
    places = log10(ratio.numerator) - log10(ratio.denominator)
    return round(places) != 0 and abs(places - round(places)) < _ALIKE
