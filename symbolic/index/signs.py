"""What is known of a form's sign, wherever the form exists."""

from __future__ import annotations

from symbolic.index.forms import (
    ABS,
    BASE,
    CONSTANT,
    EXP,
    FOLDED,
    POSITION,
    SUM,
    Atom,
    Factor,
    Form,
    Monomial,
    Rational,
    magnitude,
)

UNKNOWN, NONNEGATIVE, POSITIVE = range(3)

_FOLDED_SIGNS = {"sigmoid": POSITIVE, "relu": NONNEGATIVE}
_BELOW_ONE = ("sigmoid", "tanh")


def sign(form: Form) -> int:
    """POSITIVE or NONNEGATIVE if that follows term by term, and else UNKNOWN."""
    best = NONNEGATIVE
    for monomial, coefficient in form.items():
        found = _monomial_sign(monomial) if coefficient > 0 else UNKNOWN
        if found == UNKNOWN:
            return POSITIVE if _constant_dominates(form) else UNKNOWN
        best = max(best, found)
    return best


def power_sign(factor: Factor, exponent: Rational) -> int:
    """An exponent that is not whole stands only on what is not negative, and a negative one on what is not 0."""
    found = atom_sign(factor.atom)
    if found == UNKNOWN and exponent % 2 == 1:
        return UNKNOWN
    return POSITIVE if exponent < 0 or _never_zero(factor.atom) else NONNEGATIVE


def atom_sign(atom: Atom) -> int:
    if atom.sign is None:
        if atom.kind & (CONSTANT | POSITION | EXP):
            atom.sign = POSITIVE
        elif atom.kind & (SUM | BASE):
            atom.sign = sign(atom.args[0])
        elif atom.kind == FOLDED:
            atom.sign = _FOLDED_SIGNS.get(atom.data, UNKNOWN)
        else:
            atom.sign = NONNEGATIVE if atom.binary or atom.kind == ABS else UNKNOWN
    return atom.sign


def is_nonzero(form: Form) -> bool:
    if len(form) != 1:
        return POSITIVE in (sign(form), sign({monomial: -value for monomial, value in form.items()}))
    (monomial,) = form
    return all(exponent < 0 or _never_zero(factor.atom) for factor, exponent in monomial)


def _never_zero(atom: Atom) -> bool:
    return atom_sign(atom) == POSITIVE or atom.unit or atom.nonzero


def _monomial_sign(monomial: Monomial) -> int:
    return min([power_sign(factor, exponent) for factor, exponent in monomial], default=POSITIVE)


def _constant_dominates(form: Form) -> bool:
    """As in 1 - sigmoid(u) and 1 - tanh(u)^2."""
    rest = [(monomial, value) for monomial, value in form.items() if monomial]
    small = all(f.atom.kind == FOLDED and f.atom.data in _BELOW_ONE and e > 0 for term, _ in rest for f, e in term)
    return small and form.get((), 0) >= sum(magnitude(value) for _, value in rest) > 0
