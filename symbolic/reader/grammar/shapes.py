"""The spellings of a declared shape: `n`, `m x n`, `scalar`, `R^{m \\times n}`, `{-1, 1}^n`."""

from __future__ import annotations

import re

from symbolic.reader.grammar.cursor import Cursor
from symbolic.reader.grammar.syntax import Name
from symbolic.reader.lexing.source import MAX_SIZE
from symbolic.reader.lexing.tokens import Token
from symbolic.terms.shapes import SCALAR, Dim, Shape, summands, total
from symbolic.terms.tree import Property

_VALUES: dict[str, Property] = {"-1,1": "signs", "1,-1": "signs", "±1": "signs", "0,1": "binary"}


def unglued(token: Token) -> list[Token]:
    """The letters of `nxd`, each by itself."""
    glued = token.kind == "letters" and re.fullmatch("[A-Za-z]?x[A-Za-z]?", token.text)
    return [token.as_("name", letter) for letter in token.text] if glued else [token]


def read_dim(cursor: Cursor) -> Dim:
    first = cursor.token
    bracketed = cursor.accept("(")
    text = cursor.size()
    if bracketed:
        cursor.close(")", first)
    dim = parse_dim(text)
    if dim is None:
        raise cursor.since(first.place).error("a size is a letter, a whole number from 1, or a sum of those")
    return dim


def parse_dim(text: str) -> Dim | None:
    """The size that `n`, `3` or `d+1` spells."""
    if not re.fullmatch(r"(\w+\+)*\w+", text):
        return None
    dim = total(summands(text))
    return dim if isinstance(dim, str) or 0 < dim <= MAX_SIZE else None


def read_shape(cursor: Cursor, properties: set[Property]) -> Shape:
    first = cursor.token
    if first.text == "scalar":
        cursor.take()
        return SCALAR
    if first.text == "R" and (
        first.font or cursor.signs[cursor.at + 1] in ("^", "_") or cursor.tokens[cursor.at + 1].kind == "end"
    ):
        cursor.take()
        if any(
            cursor.accept("_", *signs) for signs in (("{", "+", "+", "}"), ("+",), ("{", "+", "}"))
        ) or cursor.accept("^", "+"):
            properties.add("positive")
    elif first.text == "S" and (first.font or cursor.signs[cursor.at + 1] == "^"):
        return _symmetric(cursor, properties)
    elif cursor.sign in ("{", "⦃"):
        cursor.take()
        values = ""
        while not (cursor.accept("}") or cursor.accept("⦄")):
            values += cursor.take().text.strip("+")
        if values not in _VALUES:
            raise cursor.since(first.place).error("the sets that can be declared are {-1, 1} and {0, 1}")
        properties.add(_VALUES[values])
    else:
        return _dims(cursor)
    if not cursor.accept("^"):
        return SCALAR
    opening = cursor.token
    if cursor.accept("{"):
        shape = _dims(cursor)
        cursor.close("}", opening)
        return shape
    return _dims(cursor)


def _symmetric(cursor: Cursor, properties: set[Property]) -> Shape:
    """The symmetric matrices `S^n`, or the positive definite ones, `S^n_{++}`."""
    cursor.take()
    cursor.lower_first()
    properties.add("positive definite" if cursor.accept("_", "{", "+", "+", "}") else "symmetric")
    if not cursor.accept("^"):
        raise cursor.token.place.error("the sets of matrices are S^n and S^n_{++}")
    opening = cursor.token
    braced, side = cursor.accept("{"), read_dim(cursor)
    if braced:
        cursor.close("}", opening)
    return side, side


def _dims(cursor: Cursor) -> Shape:
    opening = cursor.token
    closing = (
        cursor.signs.index(")", cursor.at) if cursor.sign == "(" and ")" in cursor.signs[cursor.at :] else cursor.at
    )
    pair = any(token.text in (",", "x", "times") for token in cursor.tokens[cursor.at : closing]) and cursor.accept("(")
    rows: Dim = read_dim(cursor)
    columns: Dim = 1
    if cursor.token.text in ("x", "times", "*", "by") or (pair and cursor.sign == ","):
        cursor.take()
        columns = 1 if pair and cursor.sign == ")" else read_dim(cursor)
    if pair:
        cursor.close(")", opening)
    return rows, columns


def read_family(cursor: Cursor) -> Name:
    name = cursor.name()
    letters = name.scripts
    if len(letters) != 1 or not (len(letters[0]) == 1 and letters[0].isalpha()):
        raise name.place.error("a family is named with one index", "As in X: n x d rows x_i.")
    return name
