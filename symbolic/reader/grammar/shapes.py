"""The spellings of declared names and sizes: `x_i`, `n`, `d+1`, `m x n`."""

from __future__ import annotations

import re

from symbolic.reader.grammar.cursor import Cursor
from symbolic.reader.grammar.syntax import Name
from symbolic.reader.grammar.words import INDEX_LETTERS, Vocabulary
from symbolic.reader.lexing.source import MAX_SIZE
from symbolic.reader.lexing.tokens import Token
from symbolic.terms.shapes import Dim, Shape, summands, total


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


def read_dims(cursor: Cursor) -> Shape:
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


def word_cursor(tokens: list[Token]) -> Cursor:
    """A cursor for which a run of letters is one word, two indices or `nxd` aside."""
    split: list[Token] = []
    for k, token in enumerate(tokens):
        text = token.text
        lowered = "_" in [t.text for t in tokens[max(0, k - 2) : k]]
        if token.kind == "letters" and len(text) == 2 and lowered and set(text) <= INDEX_LETTERS:
            pair = [token.as_("name", letter) for letter in text]
            split += pair if split[-1].text == "{" else [token.as_("sign", "{"), *pair, token.as_("sign", "}")]
        else:
            split.append(token.as_("name", text) if token.kind in ("letters", "function") else token)
    return Cursor(split, tokens[0].place, Vocabulary())


def read_name(cursor: Cursor) -> Name:
    name = cursor.name()
    if cursor.token.kind == "number" and cursor.glued() and not name.lower:
        name.lower = (cursor.whole(),)
    if not name.scripts and cursor.sign == "'" and cursor.tokens[cursor.at + 1].kind == "end":
        name.stem += cursor.take().text
    elif not name.scripts and (cursor.accept("^", "+") or cursor.accept("^", "{", "+", "}")):
        name.stem += "^+"
    return name
