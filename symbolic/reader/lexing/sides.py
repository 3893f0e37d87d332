"""A chain `a = b = c` split into its sides, each of which is then read by itself."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import takewhile

from outcomes.errors import Span
from symbolic.reader.lexing.macros import Macros
from symbolic.reader.lexing.source import Place
from symbolic.reader.lexing.stream import ends_operand, starts_operand
from symbolic.reader.lexing.tables import RELATIONS
from symbolic.reader.lexing.tokens import COLUMN, INDENTED_ROW, NEWLINE, QUAD, ROW, SPACE, WIDE, Token

_OPENINGS = frozenset(["(", "[", "{", "⦃", "⟦", "⟨", "begin"])
_CLOSINGS = frozenset([")", "]", "}", "⦄", "⟧", "⟩", "end"])
_BREAKS = frozenset([",", ";", ".", "and", "words"])
_ROMAN = frozenset(["i", "ii", "iii", "iv"])
_UNCONDITIONAL = re.compile(r"x( , x)*( = 1 , (2 , )?dots , x| in \[ x \])?( [.,])?")
_COMPOSED = {
    frozenset([weaker, stronger]): stronger
    for scale in (("=", "<=", "<"), ("=", ">=", ">"), ("=", "≽", "≻"), ("=", "≼", "≺"), ("<=>", "=>"))
    for k, stronger in enumerate(scale)
    for weaker in scale[: k + 1]
}


@dataclass(frozen=True)
class Side:
    """One side of a chain. `read` and `read_answer` take it in place of a text, and their errors point into the chain.

    `relation` joins it to the side before: "=", ":=", "<", "<=", ">", ">=", "!=", "in", "≈", "=>", "<=>", "<-" and
    so on. It is "" where a new chain starts. A text that begins with a relation has it on its first side.
    """

    place: Place
    relation: str
    relation_span: Span
    tokens: tuple[Token, ...] = field(repr=False)

    @property
    def span(self) -> Span:
        return self.place.start, self.place.end

    @property
    def text(self) -> str:
        """The side as it was written, to be shown. It may hold macros and layout."""
        return self.place.source[self.place.start : self.place.end]


@dataclass(frozen=True)
class Sides:
    """The sides of a text in their order, and all the macros that are known after it."""

    sides: tuple[Side, ...]
    macros: Macros = field(repr=False)
    notes: tuple[str, ...] = ()

    @property
    def chains(self) -> list[list[Side]]:
        """The sides, grouped into the separate chains that the text holds."""
        chains: list[list[Side]] = []
        for side in self.sides:
            if not side.relation or not chains:
                chains.append([])
            chains[-1].append(side)
        return chains


def depths(tokens: list[Token]) -> list[int]:
    """How many brackets are round each token. An aligned relation ends any that were left open."""
    found: list[int] = []
    opened: list[str] = []
    for k, token in enumerate(tokens):
        sign = token.text if token.kind == "sign" else ""
        if opened and (sign in _CLOSINGS or (sign == ">" and opened[-1] == "<")):
            found.append(len(opened))
            opened.pop()
            continue
        if sign == "=" and token.gap >= NEWLINE and "{" not in opened[-1:]:
            opened.clear()
        angle = sign == "<" and _lacks_an_operand(tokens[max(k - 3, 0) : k]) and _closes_angle(tokens[k + 1 : k + 60])
        found.append(len(opened) + angle)
        if sign in _OPENINGS or angle:
            opened.append(sign)
    return found


def _lacks_an_operand(before: list[Token]) -> bool:
    r"""Whether nothing stands before a sign that it could compare. The x of `\max_x` is no operand."""
    is_below = len(before) == 3 and before[1].text == "_" and before[0].kind in ("function", "fault")
    return not before or not ends_operand(before[-1]) or is_below


def _closes_angle(tokens: list[Token]) -> bool:
    texts = [token.text for token in tokens]
    return ">" in texts and "," in texts[: texts.index(">")]


def split_sides(tokens: list[Token]) -> tuple[Side, ...]:
    """Split tokens that are laid out at each relation outside brackets, and where a new statement starts."""
    tokens = _by_columns(
        _without_for_all(_without_stress(_without_labels(_without_numbering(_with_last_stops(tokens)))))
    )
    levels = depths(tokens)
    outside = [level == 0 and (t.kind == "sign" or t.text == "and") for t, level in zip(tokens, levels, strict=True)]
    # In LaTeX a line of the source is not a row of the page.
    rows = ROW if any(token.gap >= COLUMN for token in tokens[1:]) else NEWLINE
    next_relation: list[Token | None] = [None] * (len(tokens) + 1)
    for k in reversed(range(len(tokens))):
        ahead = (
            None
            if k + 1 < len(tokens) and tokens[k + 1].gap >= rows and tokens[k + 1].gap != COLUMN
            else next_relation[k + 1]
        )
        next_relation[k] = tokens[k] if outside[k] and tokens[k].text in RELATIONS else ahead
    sides: list[Side] = []
    current: list[Token] = []
    relation: Token | None = None

    def close() -> None:
        if current or relation:
            place = (
                current[0].place.to(current[-1].place) if current else relation.place if relation else tokens[0].place
            )
            mark = relation.place if relation else place._replace(end=place.start)
            sides.append(Side(place, relation.text if relation else "", (mark.start, mark.end), tuple(current)))
            current.clear()

    for k, token in enumerate(tokens):
        if outside[k] and token.text in RELATIONS:
            if current or (relation and relation.text != token.text):  # a relation may be repeated on the next row
                close()
            relation = token
        elif outside[k] and token.text in _BREAKS and not _in_number(tokens, k) and not _multiplies(tokens, k):
            if current:
                close()
                relation = None
        else:
            is_finished = relation or (sides and token.gap >= ROW)  # as the n of `i = 1, ..., n` is
            if current and is_finished and not levels[k] and _starts_statement(current, token, next_relation[k], rows):
                close()
                relation = None
            current.append(token)
    close()
    return tuple(_without_skips(sides))


def _by_columns(tokens: list[Token]) -> list[Token]:
    """The tokens with chains that run down side by side put one after the other."""
    levels = depths(tokens)
    rows: list[list[list[Token]]] = []  # of cells, each with one aligned relation
    is_open = False  # whether the cell has its relation
    for token, level in zip(tokens, levels, strict=True):
        is_relation = not level and token.kind == "sign" and token.text in RELATIONS
        if not rows or (token.gap >= ROW and not level):
            rows.append([[]])
            is_open = False
        elif is_open and token.gap == COLUMN and not level and ends_operand(rows[-1][-1][-1]):
            rows[-1].append([])
            is_open = False
        rows[-1][-1].append(token)
        is_open |= is_relation and token.gap in (COLUMN, INDENTED_ROW) and token.text not in ("=>", "<=>")
    blocks: list[list[list[Token]]] = []
    for row in rows:
        is_below = len(row) > 1 and all(cell[0].text in RELATIONS for cell in row)
        if is_below and blocks and len(blocks[-1]) == len(row):
            for column, cell in zip(blocks[-1], row, strict=True):
                column += [cell[0].after(INDENTED_ROW), *cell[1:]]
        else:
            blocks.append(row)
    return [token for block in blocks for column in block for token in column]


def _without_numbering(tokens: list[Token]) -> list[Token]:
    r"""The `(2)` of `(2) \quad a = b` numbers its row."""
    for k in reversed(range(len(tokens) - 3)):
        first, number, last, after = tokens[k : k + 4]
        is_numbered = (first.text, last.text) == ("(", ")") and number.text.isdigit() and after.gap in (QUAD, COLUMN)
        if is_numbered and (not k or first.gap >= ROW) and starts_operand(after):
            tokens = [*tokens[:k], after.after(first.gap), *tokens[k + 4 :]]
    return tokens


def _with_last_stops(tokens: list[Token]) -> list[Token]:
    """The t of an `s.t` that lacks its last stop is no factor of what follows."""
    for k in reversed(range(len(tokens) - 3)):
        if [token.text for token in tokens[k : k + 3]] == ["s", ".", "t"] and tokens[k + 3].gap >= WIDE:
            tokens = [*tokens[: k + 3], tokens[k + 1], *tokens[k + 3 :]]
    return tokens


def _without_labels(tokens: list[Token]) -> list[Token]:
    r"""The `---(1)` or the `\; (ii)` that ends a row labels it."""
    for k in reversed(range(2, len(tokens) - 2)):
        is_bracketed = [token.text for token in tokens[k : k + 3 : 2]] == ["(", ")"]
        if not is_bracketed or any(after.gap < ROW for after in tokens[k + 3 : k + 4]):
            continue
        first, label = tokens[k : k + 2]
        dashes = len(list(takewhile(lambda token: token.text == "-", reversed(tokens[:k]))))
        is_apart = first.gap >= WIDE and ends_operand(tokens[k - 1]) and label.text in _ROMAN
        if is_apart or (dashes > 1 and (label.text.isdigit() or label.text in _ROMAN)):
            tokens = [*tokens[: k - dashes], *tokens[k + 3 :]]
    return tokens


def _without_stress(tokens: list[Token]) -> list[Token]:
    """Beside a bold 3, a bold 1 is a number that is stressed, and no vector of ones."""
    if all(token.text in ("0", "1") for token in tokens if token.kind == "number" and token.font):
        return tokens
    return [token._replace(font="") if token.kind == "number" else token for token in tokens]


def _without_for_all(tokens: list[Token]) -> list[Token]:
    """A `for all i` that ends its row and sets no condition says what goes without saying."""
    for start in reversed([k for k, token in enumerate(tokens) if token.text == "∀" and k]):
        row = list(takewhile(lambda token: token.gap < ROW, tokens[start + 1 : start + 20]))
        text = " ".join(
            "x" if token.kind in ("name", "letters") and len(token.text) == 1 else token.text for token in row
        )
        if _UNCONDITIONAL.fullmatch(text):
            tokens = tokens[:start] + tokens[start + 1 + len(row) :]
    return tokens


def _without_skips(sides: list[Side]) -> list[Side]:
    """`a = ... <= b` leaves steps out, and says that `a <= b`."""
    kept: list[Side] = []
    for side in sides:
        skipped = bool(kept) and kept[-1].relation and [token.text for token in kept[-1].tokens] == ["dots"]
        if skipped and (relation := _COMPOSED.get(frozenset([kept[-1].relation, side.relation]))):
            kept.pop()
            side = replace(side, relation=relation)
        kept.append(side)
    return kept


def _starts_statement(side: list[Token], token: Token, relation: Token | None, rows: int) -> bool:
    """Whether a token that follows a finished right side begins another equation, and does not carry that side on."""
    if token.gap < rows and token.gap not in (COLUMN, QUAD):
        return False
    texts = [each.text for each in side[-2:]]
    if relation is None or not (ends_operand(side[-1]) or texts == ["^", "*"]):
        return False
    is_flush = token.gap == ROW or texts == ["0"] or (relation.gap == COLUMN and token.gap != INDENTED_ROW)
    return starts_operand(token) or (is_flush and token.text == "-")


def _multiplies(tokens: list[Token], k: int) -> bool:
    """Whether a full stop is spaced as a sign is, as in `c . f(x)`. It then ends nothing."""
    if tokens[k].text != "." or not 0 < k < len(tokens) - 1 or not tokens[k].gap == tokens[k + 1].gap == SPACE:
        return False
    return ends_operand(tokens[k - 1]) and starts_operand(tokens[k + 1])


def _in_number(tokens: list[Token], k: int) -> bool:
    r"""Whether this is the mark in `0,5`, `1,000` or `0.\bar{6}`, which spoils its side and starts no other."""
    around = tokens[max(k - 1, 0) : k + 2]
    kinds = [token.kind for token in around]
    is_repeating = kinds == ["number", "sign", "fault"] and tokens[k].text == "." and around[2].gap == SPACE
    return is_repeating or (kinds[:2] == ["number", "sign"] and kinds[-1] in ("number", "fault") and not around[2].gap)
