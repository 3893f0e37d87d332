"""Which classes are +1 and which are -1."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence
from fractions import Fraction

from novikoff.data.cells import MISSING, is_number, number, signed
from outcomes.errors import InputError

Class = Fraction | str

_SIGNS: dict[Class, int] = {
    **dict.fromkeys([Fraction(1), "+", "yes", "y", "true", "t", "pos", "positive", "wahr", "vrai", "ja", "oui"], 1),
    **dict.fromkeys([Fraction(-1), Fraction(0), "-", "no", "n", "false", "f", "neg", "negative"], -1),
    **dict.fromkeys(["falsch", "faux", "nein", "non"], -1),
}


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
    class_of = {cell: _class(cell) for cell in dict.fromkeys(cells)}
    spelled: dict[Class, str] = {}
    for cell, key in class_of.items():
        if key in MISSING:
            raise InputError(f"{place(cells.index(cell))}: the label is missing" + f" ({cell})" * bool(cell))
        spelled.setdefault(key, cell)

    def listed(classes: Sequence[Class]) -> str:
        names = [repr(spelled[key][:30]) for key in classes[:6]]
        return ", ".join(names) + f" and {len(classes) - 6:,} more" * (len(classes) > 6) or "no point"

    def chosen(option: object) -> list[Class]:
        if option is None:
            return []
        whole = isinstance(option, str) and _class(option) not in spelled
        names = option.split(",") if isinstance(option, str) and whole else option
        keys = [_class(str(name)) for name in (names if isinstance(names, list | tuple | set) else [names])]
        if unknown := [key for key in keys if key not in spelled]:
            raise InputError(f"no point has the label {str(unknown[0])!r}", hint=f"The labels: {listed([*spelled])}.")
        return keys

    plus, minus = chosen(positive), chosen(negative)
    if both := [key for key in plus if key in minus]:
        raise InputError(f"{listed(both)} cannot be both positive and negative")
    if not plus and not minus:
        if len(spelled) > 2 or (len(spelled) == 1 and next(iter(spelled)) not in _SIGNS):
            last = [*spelled.values()][:3][-1]
            raise InputError(
                f"{place(cells.index(last))}: two classes are needed, but the labels are {listed([*spelled])}",
                hint=other() or "Pick classes with --positive and --negative, or another column with --label.",
            )
        plus, minus = _by_convention([*spelled])
    else:
        rest = [key for key in spelled if key not in plus and key not in minus]
        plus, minus = plus or rest, minus or rest
    sign = dict.fromkeys(plus, 1) | dict.fromkeys(minus, -1)
    return [sign.get(class_of[cell], 0) for cell in cells], f"+1 is {listed(plus)}, and -1 is {listed(minus)}"


def _class(cell: str) -> Class:
    text = signed(unicodedata.normalize("NFKC", cell).strip())
    if is_number(text):
        return number(text, "," if "," in text and "." not in text else ".")
    return " ".join(text.casefold().split())


def _by_convention(classes: list[Class]) -> tuple[list[Class], list[Class]]:
    """Words such as yes and no mean what they say. Otherwise the later in sorted order is +1, as in scikit-learn."""
    if len(classes) == 1:
        return (classes, []) if _SIGNS[classes[0]] > 0 else ([], classes)
    numbers = all(isinstance(key, Fraction) for key in classes)
    low, high = sorted(classes) if numbers else sorted(classes, key=lambda key: (_SIGNS.get(key, 0), str(key)))
    return [high], [low]
