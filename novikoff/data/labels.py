"""Which classes are +1 and which are -1."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction

from novikoff.data.cells import MISSING
from novikoff.data.classes import SIGNS, Class, class_of, is_letter, stated_sign, synonyms
from outcomes.errors import InputError


def signs(
    cells: Sequence[str],
    positive: object,
    negative: object,
    place: Callable[[int], str],
    other: Callable[[], str] = str,
) -> tuple[list[int], str]:
    """For each cell +1, -1, or 0 if its class is left out; and that choice in words. `place` locates a cell.

    If these are no labels, `other` may say which are.

    >>> signs(["cat", "dog", "Cat", "owl"], "cat", None, str)
    ([1, -1, 1, -1], "+1 is 'cat', and -1 is 'dog', 'owl'")
    """
    key_of = {cell: class_of(cell) for cell in dict.fromkeys(cells)}
    spelled: dict[Class, str] = {}
    for cell, key in key_of.items():
        if key in MISSING:
            raise InputError(f"{place(cells.index(cell))}: the label is missing" + f" ({cell})" * bool(cell))
        spelled.setdefault(key, cell)
    first = synonyms(spelled)
    classes = list(dict.fromkeys(first.values()))

    def listed(some: Sequence[Class]) -> str:
        names = [" or ".join(repr(spelled[key][:30]) for key in spelled if first[key] == one) for one in some[:6]]
        return ", ".join(names) + f" and {len(some) - 6:,} more" * (len(some) > 6) or "no point"

    def chosen(option: object) -> list[Class]:
        if option is None:
            return []
        whole = isinstance(option, str) and class_of(option) not in spelled
        names = option.split(",") if isinstance(option, str) and whole else option
        keys = [class_of(str(name)) for name in (names if isinstance(names, list | tuple | set) else [names])]
        if unknown := [key for key in keys if key not in spelled]:
            raise InputError(f"no point has the label {str(unknown[0])!r}", hint=f"The labels: {listed(classes)}.")
        return list(dict.fromkeys(first[key] for key in keys))

    plus, minus = chosen(positive), chosen(negative)
    if both := [key for key in plus if key in minus]:
        raise InputError(f"{listed(both)} cannot be both positive and negative")
    if not plus and not minus:
        last = place(cells.index(spelled[classes[:3][-1]]))
        if len(classes) > 2 or (len(classes) == 1 and classes[0] not in SIGNS):
            raise InputError(
                f"{last}: two classes are needed, but the labels are {listed(classes)}",
                hint=other() or "Pick classes with --positive and --negative, or another column with --label.",
            )
        if len(classes) == 2 and _may_be_one(*classes):
            raise InputError(
                f"{last}: the labels {listed(classes)} may be two classes, or two spellings of {SIGNS[classes[0]]:+d}",
                hint="Spell one class in one way, or name the class that is +1 with --positive.",
            )
        plus, minus = _by_convention(classes)
    else:
        rest = [key for key in classes if key not in plus and key not in minus]
        plus, minus = plus or rest, minus or rest
    sign = dict.fromkeys(plus, 1) | dict.fromkeys(minus, -1)
    by_cell = {cell: sign.get(first[key], 0) for cell, key in key_of.items()}
    return [by_cell[cell] for cell in cells], f"+1 is {listed(plus)}, and -1 is {listed(minus)}"


def _may_be_one(a: Class, b: Class) -> bool:
    """Whether two classes state one sign. Two numbers are two classes all the same, and so are two letters."""
    differ = (isinstance(a, Fraction) and isinstance(b, Fraction)) or (is_letter(a) and is_letter(b))
    return a in SIGNS and SIGNS[a] == SIGNS.get(b) and not differ


def _by_convention(classes: list[Class]) -> tuple[list[Class], list[Class]]:
    """Labels that state a sign mean what they say. Otherwise the later in sorted order is +1, as in scikit-learn."""
    if len(classes) == 1:
        return (classes, []) if SIGNS[classes[0]] > 0 else ([], classes)
    a, b = classes
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return [max(a, b)], [min(a, b)]
    if (sign := stated_sign(a, b)) * stated_sign(b, a) < 0:
        return ([a], [b]) if sign > 0 else ([b], [a])
    low, high = sorted(classes, key=lambda key: (SIGNS.get(key, 0), str(key)))
    return [high], [low]
