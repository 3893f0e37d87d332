"""What a declaration says after its subject: `m x n symmetric`, `in [0, 1]^n`, `R^n -> R, L-smooth`."""

from __future__ import annotations

from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import pairwise
from typing import get_args

from symbolic.reader.grammar.cursor import Cursor
from symbolic.reader.grammar.given import Axis
from symbolic.reader.grammar.shapes import parse_dim, read_dim, read_dims, read_family, unglued, word_cursor
from symbolic.reader.grammar.statements import (
    KEYWORDS,
    PROPERTIES,
    SIGN_WORDS,
    TRAITS,
    Tokens,
    outside,
    span,
    spelled,
    split,
    texts,
)
from symbolic.reader.grammar.syntax import Name
from symbolic.reader.lexing import tables
from symbolic.reader.lexing.source import MAX_CASES
from symbolic.terms.claims import Order, Trait
from symbolic.terms.shapes import SCALAR, Dim, Shape
from symbolic.terms.tree import Property

FORMS = "Write x: n, A: m x n, b: scalar, A symmetric, ||x|| <= 1, or r = X w - y."
GRADED = ("smooth", "lipschitz", "strongly convex")
_FILLERS = tables.words("is are a an real matrix vector vectors matrices number numbers variable variables with and ,")
_FILLERS |= tables.words("constant constants fixed deterministic nonrandom known valued")
_VALUES: dict[str, Property] = {"-1,1": "signs", "1,-1": "signs", "±1": "signs", "0,1": "binary"}
_HALVES: dict[str, Order] = {"+": ">=", "++": ">", ">0": ">", ">=0": ">=", "-": "<", "<0": "<", "<=0": "<="}


@dataclass
class Description:
    """All that is said of one subject. A bound is a relation, and what the subject stands in it to."""

    shape: Shape | None = None
    properties: set[Property] = field(default_factory=set)
    families: list[tuple[Axis, Name]] = field(default_factory=list)
    bounds: list[tuple[Order, Tokens]] = field(default_factory=list)
    values: list[Tokens] = field(default_factory=list)  # a finite set
    count: Dim | None = None  # the n of {1, ..., n}
    traits: list[tuple[Trait, Tokens]] = field(default_factory=list)
    takes: tuple[Shape, ...] | None = None
    words: set[str] = field(default_factory=set)  # "function", "monotone", "unit", "simplex"

    @property
    def is_telling(self) -> bool:
        return bool(self.shape or self.properties or self.bounds or self.values or self.words & {"unit", "simplex"})

    @property
    def is_function(self) -> bool:
        return bool(self.takes or self.traits or self.words & {"function", "monotone", "continuous"})


def near(word: str) -> str:
    close = get_close_matches(word[:40], sorted(KEYWORDS), 1, 0.7)
    return f"Did you mean {close[0]}? " if close and close[0] != word else ""


def describe(tokens: Tokens) -> Description:
    """Read the tokens from a statement's verb on."""
    found = Description()
    tokens = _without_constants(tokens, found)
    if arrows := outside(tokens, ["->"]):
        domain = [token for token in tokens[: arrows[0]] if token.text not in ("function", "from")]
        start = next((k for k, t in enumerate(domain) if t.text not in _FILLERS | KEYWORDS | {":"}), len(domain))
        parts = split(domain[start:], ["times", "x"])
        if not all(parts) or arrows[0] + 1 == len(tokens):
            raise tokens[arrows[0]].place.error("a set must stand on each side of this arrow", "As in f: R^n -> R.")
        found.takes = tuple(_words(part, Description()).shape or SCALAR for part in parts)
        tokens = [*domain[:start], *tokens[arrows[0] + 1 :]]
    return _words(tokens, found)


def constant_start(tokens: Tokens, hyphen: int) -> int:
    """Where the L of `L-smooth` starts, given where it ends."""
    starts = [k for k in outside(tokens[:hyphen], KEYWORDS | _FILLERS | {":"}) if k + 1 < hyphen]
    if starts:
        return starts[-1] + 1
    return next((k for k in range(hyphen - 1, 0, -1) if tokens[k].gap), 0)


def _without_constants(tokens: Tokens, found: Description) -> Tokens:
    """Take out `L-smooth` and `Lipschitz with constant L`, whose constants are formulas."""
    while graded := outside(tokens, GRADED):
        at = graded[-1]
        word, start, end = tokens[at], at, at + 1
        constant: Tokens = []
        if at > 1 and tokens[at - 1].text == "-":
            start = constant_start(tokens, at - 1)
            constant = tokens[start : at - 1]
        elif texts(tokens[end : end + 2]) in (["with", "constant"], ["with", "parameter"]):
            constant = split(tokens[end + 2 :], [",", "and"])[0]
            end += 2 + len(constant)
        if not constant and word.text != "smooth":
            raise word.place.error(f"{word.place.text} needs its constant", f"As in f is L-{word.place.text}.")
        found.traits.append((TRAITS[word.text] if constant else "differentiable", constant))
        tokens = tokens[:start] + tokens[end:]
    return tokens


def _words(tokens: Tokens, found: Description) -> Description:
    if not tokens:
        return found
    cursor = word_cursor([piece for token in tokens for piece in unglued(token)])
    while cursor.token.kind != "end":
        token, ahead = cursor.token, cursor.tokens[cursor.at + 1]
        word = token.text.lower() if len(token.text) > 1 else token.text
        if word in PROPERTIES:
            found.properties.add(PROPERTIES[cursor.take().text.lower()])
        elif word in SIGN_WORDS:
            found.bounds.append((SIGN_WORDS[word], spelled("0", cursor.take().place)))
        elif word in TRAITS:
            found.traits.append((TRAITS[cursor.take().text.lower()], []))
        elif word in ("function", "monotone", "continuous", "unit"):
            found.words.add(cursor.take().text.lower())
        elif word in ("rows", "columns"):
            cursor.take()
            found.families.append(("rows" if word == "rows" else "columns", read_family(cursor)))
        elif (word in _FILLERS and (word != "a" or len(ahead.text) > 2)) or (word in ("in", ":") and ahead.text):
            found.words.add(cursor.take().text)
        elif found.shape is None and (
            word == "scalar" or token.kind != "name" or len(word) == 1 or word in tables.GREEK
        ):
            found.shape = _set(cursor, tokens, found)
        else:
            known = f"The properties are {', '.join(get_args(Property))}."
            raise token.place.error(
                f"{token.place.text} is not a shape or a property", near(word) + (known if len(word) > 2 else FORMS)
            )
    return found


def _set(cursor: Cursor, written: Tokens, found: Description) -> Shape | None:
    """The shape of a set's members. Of `[0, 1]` it is None, since that may be said of each entry."""
    first, ahead = cursor.token, cursor.tokens[cursor.at + 1]
    scripted = ahead.text in ("^", "_")
    if first.text == "scalar":
        cursor.take()
        return SCALAR
    if first.text == "S" and (first.font or ahead.text == "^"):
        return _symmetric(cursor, found)
    if first.text == "Delta" and scripted:
        cursor.at += 2
        found.words.add("simplex")
        found.bounds.append((">=", spelled("0", first.place)))
        return _braced(cursor)
    if first.text == "R" and (
        first.font or scripted or ahead.kind == "end" or len(ahead.text) > 1 or ahead.text == ","
    ):
        cursor.take()
        _half(cursor, found)
    elif first.text in ("N", "Z") and (first.font == "mathbb" or ("in" in found.words and first.font != "mathcal")):
        found.properties.add("natural" if cursor.take().text == "N" else "integer")
        if not cursor.accept("_", "{") or not _zero(cursor):
            _half(cursor, found)
    elif cursor.sign in ("{", "⦃"):
        _finite(_items(cursor, written, ("}", "⦄")), found)
    elif cursor.sign in ("[", "]") or (cursor.sign == "(" and "in" in found.words and not _is_pair(cursor)):
        _interval(cursor, written, found)
        if cursor.sign != "^":
            return None
    elif "in" in found.words and first.text.isupper() and (ahead.kind == "end" or ahead.text == "_"):
        raise first.place.error(f"nothing says what the set {first.text} is", "Write R^n, or a hypothesis in formulas.")
    else:
        return read_dims(cursor)
    return _braced(cursor) if cursor.accept("^") else SCALAR


def _zero(cursor: Cursor) -> bool:
    """Pass the rest of `N_{0}`, or go back before its `_{`."""
    zero = cursor.token.text == "0" and cursor.signs[cursor.at + 1] == "}"
    cursor.at += 2 if zero else -2
    return zero


def _braced(cursor: Cursor) -> Shape:
    opening = cursor.token
    braced = cursor.accept("{")
    shape = read_dims(cursor)
    if braced:
        cursor.close("}", opening)
    return shape


def _script(cursor: Cursor) -> str:
    """The text of the subscript that comes next, if one does."""
    cursor.lower_first()
    if not cursor.accept("_"):
        return ""
    if not cursor.accept("{"):
        return cursor.take().text
    text = ""
    while not cursor.accept("}"):
        text += cursor.take().text
    return text


def _half(cursor: Cursor, found: Description) -> None:
    """The `_+` or `_{>= 0}` of a set of numbers."""
    first = cursor.token
    script = "++" if cursor.accept("^", "+") or cursor.accept("^", "{", "+", "}") else _script(cursor)
    if script in _HALVES:
        found.bounds.append((_HALVES[script], spelled("0", first.place)))
    elif script and not (script == "0" and "natural" in found.properties):
        raise cursor.since(first.place).error("this set is not read", r"Write R_+, R_{\ge 0}, or an inequality.")


def _symmetric(cursor: Cursor, found: Description) -> Shape:
    """The symmetric matrices `S^n`, the semidefinite ones `S^n_+`, or the definite ones `S^n_{++}`."""
    first = cursor.take()
    script = _script(cursor)
    if script not in ("", "+", "++") or not cursor.accept("^"):
        raise cursor.since(first.place).error("the sets of matrices are S^n, S^n_+ and S^n_{++}")
    found.properties.add("positive definite" if script == "++" else "symmetric")
    found.bounds += [(">>=", spelled("0", first.place))] * (script == "+")
    opening = cursor.token
    braced, side = cursor.accept("{"), read_dim(cursor)
    if braced:
        cursor.close("}", opening)
    return side, side


def _is_pair(cursor: Cursor) -> bool:
    """Whether `(n, d)` or `(n x d)` comes next as a shape, and not as an interval."""
    inside = "".join(texts(cursor.tokens[cursor.at + 1 : cursor.at + 12])).partition(")")[0]
    return "," not in inside or all(side in ("", *"dkmnpDKMN") for side in inside.split(","))


def _items(cursor: Cursor, written: Tokens, closers: tuple[str, ...]) -> list[Tokens]:
    """What stands between the commas of a set, as it was written."""
    opening, depth = cursor.take(), 0
    start = cursor.token.place.start
    while depth or cursor.sign not in closers:
        if cursor.token.kind == "end":
            raise opening.place.error("this bracket is never closed")
        depth += (cursor.sign in ("(", "{")) - (cursor.sign in (")", "}"))
        cursor.take()
    end = cursor.take().place.start
    items = split([token for token in written if start <= token.place.start < end], [","])
    if not all(items) or len(items) > MAX_CASES:
        raise cursor.since(opening.place).error(f"a set lists 1 to {MAX_CASES} values")
    return items


def _finite(items: list[Tokens], found: Description) -> None:
    said = ["".join(texts(item)).lstrip("+") for item in items]
    if ",".join(said) in _VALUES:
        found.properties.add(_VALUES[",".join(said)])
    elif "dots" not in said:
        found.values = items
    else:
        whole_numbers(items, found)


def whole_numbers(items: list[Tokens], found: Description) -> None:
    """Read `0, 1, 2, ...` or `1, ..., n`."""
    said = ["".join(texts(item)) for item in items]
    first, last = said[: said.index("dots")], items[said.index("dots") + 1 :]
    numbers = [int(text) for text in first if text.lstrip("-").isdigit() and len(text) < 9]
    counts_up = len(numbers) == len(first) and all(b == a + 1 for a, b in pairwise(numbers))
    if not first or len(last) > 2 or (len(first) > 1 and not counts_up):
        raise span([token for item in items for token in item]).error(
            "dots are read here only among whole numbers that count up", "As in {1, ..., n} or {0, 1, 2, ...}."
        )
    found.properties.add("natural" if first[0].isdigit() else "integer")
    found.bounds += [(">=", items[0])] * (first[0] != "0")
    found.bounds += [("<=", item) for item in last[-1:]]
    if first[0] == "1" and last:
        found.count = parse_dim(said[-1])


def _interval(cursor: Cursor, written: Tokens, found: Description) -> None:
    opening = cursor.token
    ends = _items(cursor, written, (")", "]", "["))
    closing = cursor.tokens[cursor.at - 1]
    if len(ends) == 1 and opening.text == "[":  # [n]
        whole_numbers([spelled("1", opening.place), spelled("...", opening.place), ends[0]], found)
        return
    if len(ends) != 2:
        raise cursor.since(opening.place).error("an interval has two ends", "As in [0, 1] or (0, 1/L].")
    signs: tuple[Order, Order] = ">=" if opening.text == "[" else ">", "<=" if closing.text == "]" else "<"
    found.bounds += [(sign, end) for sign, end in zip(signs, ends, strict=True) if end[-1].text not in ("∞", "inf")]
