"""The numbers in an answer, however they are written: `[3, 0]`, `3 0`, `theta = (3, 0), b = 1`, `3 x_1 = 2 x_2`."""

from __future__ import annotations

import re
from typing import Any

from novikoff.data.cells import signed
from novikoff.worksheets.quantities import OFFSET, WHOLE, Place, Quantity, Weights
from numeric.arrays import to_fraction
from outcomes.errors import InputError
from proofs.answers.names import syntax_of
from symbolic.formula import read, read_answer
from symbolic.reader import Side, split_chain
from symbolic.reader.grammar import syntax
from symbolic.terms import build, tree, walk
from symbolic.terms.glossary import Glossary
from symbolic.values import evaluate
from symbolic.values.exact import Exact, is_missing, sign

Entry = Any  # a whole number or a Fraction; or, for an irrational number, an Interval round it

_NUMBER = r"[-+]?(?:\d+/\d+|\d+(?:\.\d*)?(?:[eE][-+]?\d+)?|\.\d+)"
_LIST = re.compile(rf"[\[(<⟨]?\s*({_NUMBER}(?:(?:\s*[,;]\s*|\s+){_NUMBER})*)\s*[\])>⟩]?(?:\^T|ᵀ|')?")
_GROUPED = re.compile(r"(?<![\d.])\d{1,3}(?: \d{3})+(?!\d)|\.(?:\d{3} )+\d{1,3}(?![\d.])")
_NAME = r"\\?[^\W\d_][^\s=,;]{0,24}(?: ?\d+)?"
_NEXT = re.compile(rf"(?:[,;]|\band\b|\bwith\b|(?<=[\d)\]>}}]) ) ?(?={_NAME} ?=)(?![^(\[]*[)\]])")
_OTHER_RELATION = re.compile(r"[!/~]=|[<>≤≥≠]|\\(?:[lg]eq?|[lg]t|neq?|not)(?![a-z])")
_UNITS = re.compile(r"\s*\b(?:updates?|mistakes?|steps?|points?|times?)$", re.IGNORECASE)
_COORDINATE = re.compile(r"(?<![A-Za-z\\])[xy](?![A-Za-z])")


def read_numbers(answer: str, wanted: int, quantity: Quantity) -> list[Entry]:
    """The numbers of an answer, with an offset last. `wanted` settles only whether `3 -2` is a list or a difference.

    A left side has to name the quantity, or its entries, which may come in any order.

    >>> [str(v) for v in read_numbers(r"b = -1, \\theta = [2, 2] + [1, -2] = [3, \\frac{0}{2}]", 3, Weights(2))]
    ['3', '0', '-1']
    """
    named: dict[Place, list[Entry]] = {}
    parts = _parts(answer, quantity)
    for part in parts:
        label, equals, rest = part.partition("=")
        if _OTHER_RELATION.search(re.sub(r"<([^<>=]*)>", r"(\1)", part)):
            raise InputError("it does not say what the value is equal to")
        places = quantity.places(label) if equals else None
        if places is None and equals and label.strip() and not _is_value(label):
            raise InputError(f"it gives {label.strip()[:40]}, which may not be what is asked for")
        if places is None or len(places) == 1:
            (place,) = places or [WHOLE]
            count = max(wanted - len(parts) + 1, 1) if place == WHOLE else 1
            found = {place: _worked(rest if places else part, count)}
        elif len(values := _worked(rest, wanted)) == len(places):
            found = {place: [value] for place, value in zip(places, values, strict=True)}
        elif WHOLE in places:
            start, end = places.index(WHOLE), len(values) - len(places) + places.index(WHOLE) + 1
            groups = [*([v] for v in values[:start]), values[start:end], *([v] for v in values[end:])]
            found = dict(zip(places, groups, strict=False))
        else:
            raise InputError(f"it names {len(places)} numbers, and gives {len(values)}")
        if found.keys() & named.keys() or (places and len(set(places)) < len(places)):
            raise InputError("it is not clear which numbers are the answer")
        named |= found
    numbered = [place for place in named if isinstance(place, int)]
    if len(numbered) == 1 and WHOLE not in named and len(named[numbered[0]]) > 1:
        named[WHOLE] = named.pop(numbered[0])  # the 4 of `theta_4 = (2, 1)` counts updates
    values = _in_order(named)
    if OFFSET in named and isinstance(quantity, Weights) and wanted == quantity.dimension:
        if len(values) == wanted:
            raise InputError("it gives an offset in place of an entry of theta")
        return values if sign(values[-1]) else values[:-1]
    return values


def _parts(answer: str, quantity: Quantity) -> list[str]:
    """The equations of an answer, or its bare value."""
    text = re.sub(r"\s*(?::=?|(?<![a-z])(?:is|are|equals)(?![a-z])|→|->|\\to\b)\s*", " = ", _bare(answer))
    text = quantity.as_equation(text)
    if re.fullmatch(r"\d+ = [^,;=]+([,;] ?\d+ = [^,;=]+)+", text):  # entries by their numbers alone
        text = re.sub(r"(\d+) =", r"point \1 =", text)
    return list(filter(str.strip, _NEXT.split(text)))


def is_written_out(answer: str, wanted: int, quantity: Quantity) -> bool:
    r"""Whether each number that `read_numbers` finds is a numeral, with no arithmetic left but a power of ten.

    >>> [is_written_out(text, 1, Weights(1)) for text in (r"w = \boxed{6.9 \times 10^{-1}}", "69/100", "0.7 - 0.01")]
    [True, False, False]
    """
    for part in _parts(answer, quantity):
        text = _joined(part.rpartition("=")[2], wanted)
        if words := _numerals(text, wanted):
            if "/" in "".join(words):
                return False
        elif not all(_is_numeral(side) for side in split_chain(text).sides):
            return False
    return True


def _is_numeral(side: Side) -> bool:
    parsed = syntax_of(side, Glossary())
    return parsed is not None and _is_decimal(parsed.root)


def _is_decimal(part: syntax.Syntax) -> bool:
    match part:
        case syntax.Bracket(inner=inner) | syntax.Terms(terms=[(_, inner)]):
            return _is_decimal(inner)
        case syntax.Call(function="transpose", arguments=[inner]):
            return _is_decimal(inner)
        case syntax.Table(rows=rows):
            return all(_is_decimal(entry) for row in rows for entry in row)
        case syntax.Factors(
            factors=[(_, digits), (sign, syntax.Raised(base=syntax.Literal(value=10), exponent=power))]
        ):
            return "/" not in sign and _is_decimal(digits) and _is_decimal(power) and "." not in power.place.text
    return isinstance(part, syntax.Literal)


def _is_value(side: str) -> bool:
    try:
        return bool(_listed(side, 0))
    except InputError:
        return False


def _in_order(named: dict[Place, list[Entry]]) -> list[Entry]:
    numbered = sorted(place for place in named if isinstance(place, int))
    if any(len(values) != 1 for place, values in named.items() if place != WHOLE):
        raise InputError("an offset or an entry is one number")
    if not named or numbered != list(range(1, len(numbered) + 1)) or (numbered and WHOLE in named):
        raise InputError("it is not clear which numbers are the answer")
    order: list[Place] = [WHOLE, *numbered, OFFSET]
    return [value for place in order for value in named.get(place, [])]


def _bare(answer: str) -> str:
    text = " ".join(re.sub(r"\$|(?<!\\)\\(?:[ ,;]|q?quad)", " ", signed(answer)).split())
    return _UNITS.sub("", text.removesuffix(".").strip())


def _worked(text: str, wanted: int) -> list[Entry]:
    """The last side of `working = value`. Nothing that might be a second answer is passed over."""
    *earlier, last = text.split("=")
    values = _listed(last, wanted)
    for side in filter(str.strip, earlier):
        try:
            other = _listed(side, wanted)
        except InputError:
            if len(values) != wanted or re.search(r"\bor\b|[,;](?![^(\[]*[)\]])", side):
                raise InputError("it is not clear which numbers are the answer") from None
        else:
            if len(other) != len(values) or any(sign(a - b) for a, b in zip(other, values, strict=True)):
                raise InputError("its sides differ, so it is not clear which is the answer")
    return values


def _joined(text: str, wanted: int) -> str:
    """A list with commas only. Where one number is wanted, spaces can only group its digits."""
    text = re.sub(r"(?<=\d),? and (?=[-\d])", ", ", text.strip(" ,;"))
    return _GROUPED.sub(lambda digits: digits[0].replace(" ", ""), text) if wanted == 1 else text


def _numerals(text: str, wanted: int) -> list[str]:
    """The numbers of a plain list."""
    listed = _LIST.fullmatch(text)
    return re.findall(_NUMBER, listed[1]) if listed and not (wanted == 1 and re.search(r"\d\s+[-+]", text)) else []


def _listed(text: str, wanted: int) -> list[Entry]:
    text = _joined(text, wanted)
    if wanted == 1 and re.fullmatch(r"-?\d+,\d+", text):
        raise InputError(f"{text} could be a decimal, a large number or a list", hint="Write a decimal with a point.")
    if words := _numerals(text, wanted):
        return [to_fraction(word) for word in words]
    try:
        node = read(text).node
    except InputError as error:
        try:
            node = read(f"[{text}]").node
        except InputError:
            raise error from None
    if node.free or not all(isinstance(size, int) for size in node.shape) or 1 not in node.shape:
        raise InputError("this is not a number or a list of numbers", text, (0, len(text)))
    return values_of(node, {})


def values_of(node: tree.Node, at: dict[str, int]) -> list[Entry]:
    """The entries of a formula at a point."""
    values = evaluate(node, at, Exact()).ravel().tolist()
    if any(map(is_missing, values)):
        raise InputError("a number in it does not exist")
    return list(values)


def read_equation(answer: str, dimension: int) -> list[Entry] | None:
    """The theta and b of a hyperplane's equation, in `x_1, x_2, ...` or in `x, y`. None if the answer is no equation.

    >>> [str(v) for v in read_equation("y = 1.5 x - 1", 2)]
    ['-3/2', '1', '1']
    """
    text = _bare(answer)
    if "=" not in text or not _COORDINATE.search(text):
        return None
    numbered = dimension > 2 or re.search(r"x(_|[\d₀-₉])", text)
    names = [f"x_{j}" for j in range(1, dimension + 1)] if numbered else ["x", "y"][:dimension]
    glossary = read("0", "; ".join(f"{name}: scalar" for name in names)).glossary
    sides = split_chain(text, glossary).sides
    if [side.relation for side in sides] != ["", "="]:
        raise InputError("a boundary is one equation, or the numbers of theta")
    left, right = (read_answer(side, glossary).node for side in sides)
    if not (left.is_scalar and right.is_scalar and _is_affine(left) and _is_affine(right)):
        raise InputError("this is not a linear equation, multiplied out")
    excess = build.sub(left, right)
    if strangers := [symbol.name for symbol in walk.symbols(excess) if symbol.name not in names]:
        raise InputError(f"{strangers[0]} is not a coordinate", hint=f"They are {', '.join(names)}.")
    b, *moved = (values_of(excess, {name: int(name == one) for name in names})[0] for one in [None, *names])
    return [*(value - b for value in moved), b]


def _is_affine(node: tree.Node) -> bool:
    moving = [child for child in node.children if child.free]
    match node:
        case tree.Mul() if len(moving) > 1:
            return False
        case tree.Div() if node.denominator.free:
            return False
        case tree.Add() | tree.Mul() | tree.Div() | tree.Symbol() | tree.Block() | tree.Transpose():
            return all(map(_is_affine, moving))
    return not node.free
