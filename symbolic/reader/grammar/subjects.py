"""What a statement of `given` speaks of: a name, a list of names, or the head of a definition."""

from __future__ import annotations

from outcomes.errors import InputError
from symbolic.reader.grammar import chance_given
from symbolic.reader.grammar.descriptions import FORMS, near
from symbolic.reader.grammar.shapes import parse_dim, read_name, word_cursor
from symbolic.reader.grammar.statements import (
    Tokens,
    span,
    spelled,
    split,
    texts,
)
from symbolic.reader.grammar.syntax import Name
from symbolic.reader.lexing.tokens import Token
from symbolic.terms.shapes import Dim


def read_head(tokens: list[Token]) -> tuple[Name, list[Name]]:
    cursor = word_cursor(tokens)
    head, parameters = read_name(cursor), list[Name]()
    opening = cursor.token
    if cursor.accept("("):
        while (
            not parameters or cursor.accept(",") or cursor.accept(";") or (head.stem in "pqPf" and cursor.accept("|"))
        ):
            parameters.append(read_name(cursor))
            parameters[-1].stem += "'" * (not parameters[-1].scripts and cursor.accept("'"))
        cursor.close(")", opening)
    transposed = head.upper[:1] == "T" and head.upper[1:].isalpha() and head.upper in texts(tokens[:4])  # `x^TAx`
    if cursor.token.kind != "end" or transposed:
        raise (
            tokens[0]
            .place.to(tokens[-1].place)
            .error("only a name can be defined", "As in r = X w - y, or J(w) = ||r||^2.")
        )
    if len({name.full for name in parameters}) < len(parameters):
        raise head.place.error("two parameters of this function have one name")
    return head, parameters


def plain_name(tokens: Tokens) -> Name | None:
    """The name that the tokens are, if they are one."""
    try:
        head, parameters = read_head(tokens)
    except InputError:
        return None
    return None if parameters else head


def whole_name(tokens: Tokens) -> Name:
    cursor = word_cursor(tokens)
    name = read_name(cursor)
    if cursor.token.kind != "end":
        raise cursor.token.place.error(f"{cursor.token.place.text} cannot stand here", near(cursor.token.text) + FORMS)
    return name


def moving_name(tokens: Tokens) -> Name:
    """The x of `dx: differential`."""
    if tokens[0].text[0] == "d":
        first = tokens[0].as_("letters", tokens[0].text[1:])
        tokens = [first, *tokens[1:]] if first.text or len(tokens) == 1 else tokens[1:]
        if not tokens[0].text:
            raise first.place.error("the variable is missing", "Write dx: differential.")
    return whole_name(tokens)


def listed_subjects(tokens: Tokens) -> tuple[list[Tokens], Dim | None]:
    """The subjects of a statement. `x_1, ..., x_n` is the one subject `x_i`, of which there are n."""
    parts = split(tokens, [",", "and"])
    if not all(parts):
        raise span(tokens).error("a name is missing in this list")
    if ["dots"] not in map(texts, parts):
        return parts, None
    if len(pair := chance_given.members(parts[0])) > 1:  # (x_1, y_1), ..., (x_n, y_n)
        dots = spelled(", ...,", span(tokens))
        found = [listed_subjects([*a, *dots, *b]) for a, b in zip(pair, chance_given.members(parts[-1]), strict=False)]
        inner = [token for names, _ in found for token in (dots[0], *names[0])][1:]
        return [[parts[0][0], *inner, parts[0][-1]]], found[0][1]
    first, last = whole_name(parts[0]), whole_name(parts[-1]) if texts(parts[-1]) != ["dots"] else None
    if first.scripts not in (("0",), ("1",)) or (last and (last.stem != first.stem or len(last.scripts) != 1)):
        raise span(tokens).error("dots are read here as in x_1, ..., x_n")
    count = parse_dim(last.scripts[0]) if last and first.scripts == ("1",) else None
    letter, place = "i" if count else "t", span(tokens)
    return [[parts[0][0], *spelled(f"^{{({letter})}}" if first.upper else f"_{letter}", place)]], count


def are_numbered(subjects: list[Tokens]) -> bool:
    """Whether they are `X_1, X_2, X_3`."""
    names = [plain_name(subject) for subject in subjects]
    found = [name and (name.stem, name.scripts) for name in names]
    return len(names) > 1 and found == [names[0] and (names[0].stem, (str(k + 1),)) for k in range(len(names))]
