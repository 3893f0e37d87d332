"""The data of the index form: atoms, factors, monomials and their sums, and the names of indices."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

Rational = int | Fraction
Indices = tuple[int, ...]
Monomial = tuple[tuple["Factor", Rational], ...]  # factors with their exponents, in the order of their numbers
Form = dict[Monomial, Rational]  # never changed once it is returned, and with no zero coefficient
Token = tuple["Atom", Indices, Rational]  # a factor and its exponent, in a term whose sums are all opened

ONE: Form = {(): 1}


class NoProof(Exception):
    """The formula needs a rule that the index form lacks."""


class OutOfWork(NoProof):
    """The limit on counted work is reached."""


# The kinds of atom. Each is a bit, so that a mask tells at once what an atom holds at any depth.
TENSOR = 1 << 0  # an entry of a symbol, or of its differential
CONSTANT = 1 << 1  # a size, or pi
DELTA = 1 << 2
POSITION = 1 << 3  # an index as a number
PLACE = 1 << 4  # 1 where an index of a stack is a given index of one of its parts
SUM = 1 << 5  # a connected product, summed over some of its indices
PRODUCT = 1 << 6
BASE = 1 << 7  # a bracket that is kept whole, mostly under a negative or fractional exponent
EXP = 1 << 8
LOG = 1 << 9
LOG_ABS = 1 << 10
POWER = 1 << 11  # a base of unknown sign under an exponent that is no number
STEP = 1 << 12  # [u > 0]
ABS = 1 << 13
FOLDED = 1 << 14  # a function whose definition is not yet written out
WAVE = 1 << 15  # sin or cos
ARCTAN = 1 << 16
RECIPROCAL = 1 << 17  # 1/u, and 0 where u is 0
INVERSE = 1 << 18
DET = 1 << 19
ADJUGATE = 1 << 20
PSEUDO = 1 << 21
CALL = 1 << 22  # a function that has only a name, or a node for which there is no rule
ENTRY = 1 << 23  # an entry whose position is a form, as x_{i+1}
HIT = 1 << 24  # 1 where an index is such a position
RANGE = 1 << 25  # a sum or product whose number of terms is a form
# Two marks on tensors: their declared properties are waiting to be used, or are in use.
WAITING = 1 << 26
CONSTRAINED = 1 << 27
FIRST_TENSOR_BIT = 28  # from here on each tensor has a bit of its own

# An index is `serial * DIMS + the number of its size`. The fixed position k is the index -k.
DIMS = 1 << 12
ROW, COLUMN, MIDDLE, BY_ROW, BY_COLUMN = range(5)
FIRST_SLOT, FIRST_BOUND, FIRST_NAMED = 8, 32, 1 << 12
ENDLESS = "..."  # the size of the variable of a range, which is 1 or more
SIGNED = "+-..."  # that of a variable which runs over all integers
UNBOUNDED = (ENDLESS, SIGNED)


def renumbered(index: int, serial: int) -> int:
    """Another index of the same size."""
    return serial * DIMS + index % DIMS


@dataclass(eq=False, slots=True)
class Atom:
    """A family of numbers, one for each value of its `slots`. Its `args` are forms in those slots.

    The first `own` slots address an entry, as those of a tensor or an inverse do. The others are the free indices of
    the arguments: a factor gives them distinct indices, and no fixed position.
    """

    number: int
    kind: int
    data: Any
    args: tuple[Form, ...]
    slots: Indices
    own: int
    symmetries: tuple[Indices, ...]  # the other orders of the slots that give the same value
    mask: int
    binary: bool = False  # each value is 0 or 1
    unit: bool = False  # each value is 1 or -1
    nonzero: bool = False
    whole: bool = False  # each value is a whole number
    sign: int | None = None  # filled in by `signs`


class Factor(int):
    """An atom at given indices. It is its own serial number, which makes monomials quick to sort and to hash."""

    atom: Atom
    indices: Indices
    special: bool  # a product that holds it may simplify


def exact(value: Rational) -> Rational:
    """The same number, as an int if it is whole."""
    return value.numerator if value.denominator == 1 else value


def ratio(numerator: Rational, denominator: Rational) -> Rational:
    if denominator in (1, -1):
        return numerator * denominator
    return exact(Fraction(numerator, denominator))


def bits(value: Rational) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length() - 2


def magnitude(value: Rational) -> Rational:
    return -value if value < 0 else value


def constant(value: Rational) -> Form:
    return {(): exact(value)} if value else {}


def single(factor: Factor, exponent: Rational = 1) -> Form:
    return {((factor, exponent),): 1}


def value_of(form: Form) -> Rational | None:
    """The number that a form is, if it is one."""
    return form.get(()) if len(form) == 1 else None if form else 0


def factor_of(form: Form) -> Factor | None:
    """The factor that a form is, if it is one."""
    if len(form) == 1:
        ((monomial, coefficient),) = form.items()
        if coefficient == 1 and len(monomial) == 1 and monomial[0][1] == 1:
            return monomial[0][0]
    return None


def add_into(total: Form, form: Form, scale: Rational = 1) -> None:
    """Add a multiple of `form` to a sum that is still being built."""
    plain = scale == 1
    for monomial, coefficient in form.items():
        value = coefficient if plain else scale if coefficient == 1 else coefficient * scale
        if monomial in total:
            value += total[monomial]
            if not value:
                del total[monomial]
                continue
        total[monomial] = value


def plus(left: Form, right: Form, scale: Rational = 1) -> Form:
    total = dict(left)
    add_into(total, right, scale)
    return total


def minus(left: Form, right: Form) -> Form:
    return plus(left, right, -1)


def scaled(form: Form, scale: Rational) -> Form:
    if scale == 1:
        return form
    return {monomial: exact(coefficient * scale) for monomial, coefficient in form.items()} if scale else {}


def mask_of(form: Form) -> int:
    mask = 0
    for monomial in form:
        for factor, _ in monomial:
            mask |= factor.atom.mask
    return mask


def free_in(*forms: Form) -> set[int]:
    return {index for form in forms for term in form for factor, _ in term for index in factor.indices if index >= 0}


def factors_in(form: Form) -> list[Factor]:
    """The distinct factors of the terms, without looking inside them."""
    return sorted({factor for monomial in form for factor, _ in monomial})


def switch_in(form: Form) -> Factor | None:
    """A factor of some term that has just two values."""
    return next((factor for factor in factors_in(form) if factor.special), None)


def powers_within(kinds: int, *forms: Form) -> Iterator[tuple[Factor, Rational]]:
    """The factors of these kinds at any depth, with their exponents. Each atom is entered once."""
    seen: set[Atom] = set()
    stack = list(forms)
    while stack:
        for monomial in stack.pop():
            for factor, exponent in monomial:
                atom = factor.atom
                if atom.kind & kinds:
                    yield factor, exponent
                if atom.mask & kinds and atom not in seen:
                    seen.add(atom)
                    stack += atom.args


def atoms_within(kinds: int, *forms: Form) -> list[Atom]:
    return list(dict.fromkeys(factor.atom for factor, _ in powers_within(kinds, *forms)))


def is_count(exponent: Rational) -> bool:
    """Whether a power is a repeated product."""
    return exponent.denominator == 1 and exponent > 0


def is_whole(form: Form) -> bool:
    """Whether it is a polynomial in whole numbers, with whole coefficients."""
    return all(c.denominator == 1 and all(is_count(e) and f.atom.whole for f, e in term) for term, c in form.items())
