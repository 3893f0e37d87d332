"""Numbers, vectors and hyperplanes as a reader wants them: exact where that is short, else to seven digits."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from novikoff.documents.model import Equations, Line, Math, Paragraph, Text
from numeric.arrays import Number

_DIGITS = 7
_LONGEST = 13  # characters of an exact number that is shown exactly
_ENTRIES = 8  # of a vector that is shown whole


def number(value: Number | int) -> str:
    """A number as plain text.

    >>> [number(v) for v in (Fraction(13, 10), Fraction(-1, 3), Fraction(10**40, 7), 0.1 + 0.2)]
    ['1.3', '-1/3', '1.428571e39', '0.3']
    """
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    exact = Fraction(value)
    p, q = exact.numerator, exact.denominator
    if not isinstance(value, float) and max(abs(p), q) < 10**_LONGEST:
        forms = [f"{Context(prec=60).divide(p, q):f}"] * (10**_LONGEST % q == 0) + [f"{p}/{q}"] * (q < 10**4)
        if short := [form for form in forms if len(form) <= _LONGEST]:
            return short[0]
    rounded = Context(prec=_DIGITS).divide(Decimal(p), Decimal(q)).normalize()
    return f"{rounded:f}" if -5 < rounded.adjusted() < _DIGITS else f"{rounded:e}".replace("e+", "e")


def is_rounded(values: Iterable[Any]) -> bool:
    """Whether `number` leaves digits out of any of these."""
    return any(
        math.isfinite(v) and float(number(v)) != v if isinstance(v, float) else Fraction(number(v)) != v for v in values
    )


def vector(values: Any, entries: int = _ENTRIES) -> str:
    """A vector as plain text, with the middle of a long one left out.

    >>> vector(range(10), entries=4)
    '(0, 1, 2, ..., 9)'
    """
    listed = np.ravel(values).tolist()
    shown = listed if len(listed) <= entries else [*listed[: entries - 1], None, listed[-1]]
    return f"({', '.join('...' if v is None else number(v) for v in shown)})"


def typeset(text: str) -> str:
    """The LaTeX of what `number` or `vector` wrote."""
    text = re.sub(r"e(-?\d+)", r" \\times 10^{\1}", text).replace("...", r"\ldots")
    return text.replace("inf", r"\infty").replace("nan", r"\mathrm{nan}")


def value(item: Any) -> Math:
    """A number or a vector."""
    text = vector(item) if np.ndim(item) else number(item)
    return Math(typeset(text), text, text)


def equation(left: str, item: Any, reason: Text = "") -> Line:
    """A line that gives a number or a vector, and shows whether it is rounded."""
    rounded = is_rounded(np.ravel(item).tolist()[:_ENTRIES])
    return Line(value(item), Math(left), r"\approx" if rounded else "=", reason)


def weights(theta: Any, b: Number, offset: bool) -> Equations:
    """The lines that give theta, and b if there is one."""
    return Equations([equation(r"\theta", theta), *([equation("b", b)] if offset else [])])


def boundary(theta: Any, b: Number) -> list[Paragraph]:
    """The hyperplane `theta . x + b = 0`, written out. There is none if theta is zero.

    >>> boundary([Fraction(-3), Fraction(1)], Fraction(1, 3))[0].text[1].latex
    '-3 x_{1} + x_{2} + 1/3 = 0'
    """
    terms = [(c, f"x_{{{j}}}") for j, c in enumerate(theta, 1) if c]
    if not terms:
        return []
    written = [_term(c, name) for c, name in terms]
    if len(written) > _ENTRIES:
        written[4:-1] = [r"+ \cdots"]
    text = " ".join([*written, *([_term(b, "")] if b else [])])
    text = text.removeprefix("+ ") if text[0] == "+" else "-" + text[2:]
    return [Paragraph([f"The boundary{', rounded,' * is_rounded([*theta, b])} is ", Math(f"{text} = 0"), "."])]


def _term(coefficient: Any, name: str) -> str:
    size = typeset(number(abs(coefficient)))
    size = "" if name and size == "1" else f"({size})" if name and "/" in size else size
    return " ".join(filter(None, ["-" if coefficient < 0 else "+", size, name]))


def counted(count: int, noun: str) -> str:
    """Such as `1 update` or `2,000 updates`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def kind(offset: bool) -> str:
    """Which of the two problems this is."""
    return "with offset" if offset else "through the origin"
