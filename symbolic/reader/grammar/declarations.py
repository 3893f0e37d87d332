"""The grammar of `given`: shapes, properties, families and definitions."""

from __future__ import annotations

import re
from dataclasses import replace
from difflib import get_close_matches
from typing import get_args

from outcomes.errors import InputError
from symbolic.reader.grammar.cursor import Cursor
from symbolic.reader.grammar.given import Axis, Declared, Defined, Given, merged, vocabulary_of
from symbolic.reader.grammar.parser import parse
from symbolic.reader.grammar.shapes import read_dim, read_family, read_shape, unglued
from symbolic.reader.grammar.syntax import Name, Parsed, spell
from symbolic.reader.grammar.words import INDEX_LETTERS, Vocabulary, split_words
from symbolic.reader.lexing import tables
from symbolic.reader.lexing.macros import Macros, expand
from symbolic.reader.lexing.sides import depths
from symbolic.reader.lexing.source import Place
from symbolic.reader.lexing.tokens import COLUMN, NEWLINE, Token, take_argument, tokenize
from symbolic.reader.lexing.visible import ends_operand, lay_out, starts_operand
from symbolic.terms.shapes import SCALAR, Dim, Shape, is_column, is_matrix, with_article
from symbolic.terms.tree import Property

PROPERTIES: dict[str, Property] = {word: word for word in get_args(Property)}
PROPERTIES |= {"spd": "positive definite", "pd": "positive definite", "nonsingular": "invertible"}
SQUARE: frozenset[Property] = frozenset(["symmetric", "positive definite", "diagonal", "orthogonal", "invertible"])
_FILLERS = tables.words("is are a an real matrix vector with and")
_KEYWORDS = {*PROPERTIES, "scalar", "rows", "columns", "is", "are", "in"}
_VERBS = tables.words(": in = := > ≻")
_FORMS = "Write x: n, A: m x n, b: scalar, A symmetric, or r = X w - y."


def parse_given(text: str, macros: Macros, outer: Vocabulary) -> Given:
    """The declarations in a text. `outer` has the names that were declared before it."""
    tokens, macros = expand(tokenize(text), macros)
    notes: list[str] = []
    reader = _Declarations(outer)
    for statement in _statements(lay_out(_undressed(tokens), notes)):
        reader.statement(statement)
    return replace(reader.finish(), macros=macros, notes=tuple(notes))


def _undressed(tokens: list[Token]) -> list[Token]:
    """The tokens with the words of `\\text{ is symmetric}` set free, since they declare something and are no remark."""
    stack, done = tokens[::-1], []
    while stack:
        token = stack.pop()
        inner = take_argument(stack[:], token) if token.text in tables.TEXTS else []
        if any(word.text.lower() in (*PROPERTIES, "definite", "rows", "columns") for word in inner):
            done += take_argument(stack, token)
        else:
            done.append(token)
    return done


def parse_definition(tokens: list[Token], outer: Vocabulary) -> Given | None:
    """The definition that a pasted `J(w) = ...` makes, or None if the tokens are not one definition of a new name."""
    equals = [k for k, depth in enumerate(depths(tokens)) if depth == 0 and tokens[k].text in ("=", ":=")]
    if len(equals) != 1 or not equals[0]:
        return None
    reader = _Declarations(outer)
    try:
        head, parameters = _head(tokens[: equals[0]])
    except InputError:
        return None
    if (
        head.full in outer.names
        or head.stem in tables.FUNCTION_NAMES
        or (len(head.stem) == 2 and not head.stem.islower())
    ):
        return None
    reader.pending.append((head, parameters, tokens[equals[0] + 1 :], tokens[equals[0]].place))
    return reader.finish()


def _statements(tokens: list[Token]) -> list[list[Token]]:
    """Split at semicolons and new lines, and at a comma that is followed by a declaration of its own."""
    found: list[list[Token]] = [[]]
    levels = depths(tokens)
    complete = False
    for k, token in enumerate(tokens):
        last, outside = found[-1], levels[k] == 0
        new_line = token.gap >= NEWLINE and token.gap != COLUMN and starts_operand(token)
        if last and outside and new_line and (ends_operand(last[-1]) or last[-1].text == ","):
            found.append([])
            complete = False
        ahead = tokens[k + 1].text if k + 1 < len(tokens) else ""
        if outside and (token.text == ";" or (token.text in (",", "and") and complete and ahead not in _KEYWORDS)):
            found.append([])
            complete = False
        else:
            found[-1].append(token)
            complete |= outside and len(found[-1]) > 1 and (token.text in _VERBS or token.text in _KEYWORDS)
    for statement in found:
        while statement and statement[-1].text in (".", ","):
            statement.pop()
    return [statement for statement in found if statement]


def _cursor(tokens: list[Token]) -> Cursor:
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


def _name(cursor: Cursor) -> Name:
    name = cursor.name()
    if cursor.token.kind == "number" and cursor.glued() and not name.lower:
        name.lower = (cursor.whole(),)
    return name


def _head(tokens: list[Token]) -> tuple[Name, list[Name]]:
    cursor = _cursor(tokens)
    head, parameters = _name(cursor), []
    opening = cursor.token
    if cursor.accept("("):
        parameters.append(_name(cursor))
        while cursor.accept(",") or cursor.accept(";"):
            parameters.append(_name(cursor))
        cursor.close(")", opening)
    if cursor.token.kind != "end":
        raise (
            tokens[0]
            .place.to(tokens[-1].place)
            .error("only a name can be defined", "As in r = X w - y, or J(w) = ||r||^2.")
        )
    if len({name.full for name in parameters}) < len(parameters):
        raise head.place.error("two parameters of this function have one name")
    return head, parameters


class _Declarations:
    def __init__(self, outer: Vocabulary) -> None:
        self.outer = outer
        self.entries: list[Declared] = []
        self.pending: list[tuple[Name, list[Name], list[Token], Place]] = []
        self.indices: dict[str, Dim] = {}
        self.letters: set[str] = set()
        self.differential: Name | None = None

    def statement(self, tokens: list[Token]) -> None:
        for token in tokens:
            if token.kind == "fault":
                raise token.error()
        levels = depths(tokens)
        verbs = (k for k, t in enumerate(tokens) if k and not levels[k] and (t.text in _VERBS or t.text in _KEYWORDS))
        at = next((k for k in verbs if tokens[k - 1].text != "_"), 0)
        if not at:
            raise (
                tokens[0].place.to(tokens[-1].place).error("this is not a declaration", _near(tokens[-1].text) + _FORMS)
            )
        verb, rest = tokens[at], tokens[at + 1 :]
        said = "".join(token.text for token in rest if token.text not in "{}")
        if verb.text in ("=", ":="):
            head, parameters = _head(tokens[:at])
            if re.fullmatch(re.escape(head.full) + r"(\^T|\^top|'|\.T)", said):
                self.entries.append(Declared(head, properties=frozenset(["symmetric"])))
            else:
                self.pending.append((head, parameters, rest, verb.place))
            return
        names = self.names(tokens[:at], differential=said == "differential")
        if verb.text in (">", "≻"):
            if said != "0":
                raise verb.place.error("the only inequalities that can be declared are x > 0 and A ≻ 0")
            sign: Property = "positive" if verb.text == ">" else "positive definite"
            self.entries += [Declared(name, properties=frozenset([sign])) for name in names]
        elif said == "differential":
            self.differential = names[0]
        elif said == "size":
            self.letters.update(name.full for name in names)
        else:
            rest = rest if verb.text in (":", "in") else tokens[at:]
            if not rest:
                raise verb.place.error("a shape must follow", _FORMS)
            self.describe(names, _cursor([piece for token in rest for piece in unglued(token)]))

    def names(self, tokens: list[Token], differential: bool) -> list[Name]:
        if differential and tokens[0].text[0] == "d":
            first = tokens[0].as_("letters", tokens[0].text[1:])
            tokens = [first, *tokens[1:]] if first.text or len(tokens) == 1 else tokens[1:]
            if not tokens[0].text:
                raise first.place.error("the variable is missing", "Write dx: differential.")
        cursor = _cursor(tokens)
        names = [_name(cursor)]
        while cursor.accept(",") or cursor.accept("and") or (cursor.token.text == "and" and cursor.take()):
            names.append(_name(cursor))
        if cursor.token.kind != "end":
            raise cursor.token.place.error(
                f"{cursor.token.place.text} cannot stand here", _near(cursor.token.text) + _FORMS
            )
        return names

    def describe(self, names: list[Name], cursor: Cursor) -> None:
        if cursor.token.text == "index":
            cursor.take()
            size = read_dim(cursor)
            self.indices.update({name.full: size for name in names})
            if cursor.token.kind != "end":
                raise cursor.unexpected()
            return
        shape: Shape | None = None
        properties: set[Property] = set()
        families: list[tuple[Axis, Name]] = []
        while cursor.token.kind != "end":
            token, start = cursor.token, cursor.at
            word, ahead = token.text.lower() if len(token.text) > 1 else token.text, cursor.tokens[start + 1]
            if word == "positive" and "definite" in (
                ahead.text,
                cursor.tokens[start + 2].text if ahead.text == "-" else "",
            ):
                cursor.at += 2 + (ahead.text == "-")
                properties.add("positive definite")
            elif word in PROPERTIES:
                properties.add(PROPERTIES[cursor.take().text.lower()])
            elif word in ("rows", "columns"):
                cursor.take()
                families.append(("rows" if word == "rows" else "columns", read_family(cursor)))
            elif (
                word == ","
                or (word in _FILLERS and (word != "a" or len(ahead.text) > 2))
                or (word == "in" and ahead.text)
            ):
                cursor.take()
            elif shape is None and (word == "scalar" or token.kind != "name" or len(word) == 1 or word in tables.GREEK):
                shape = read_shape(cursor, properties)
            else:
                known = f"The properties are {', '.join(get_args(Property))}."
                raise token.place.error(
                    f"{token.place.text} is not a shape or a property",
                    _near(word) + (known if len(word) > 2 else _FORMS),
                )
        self.entries += [Declared(name, shape, frozenset(properties), tuple(families)) for name in names]

    def finish(self) -> Given:
        self.name_bars()
        declared: dict[str, Declared] = {}
        members: dict[str, Declared] = {}
        for entry in self.entries:
            name = entry.name
            member = (name.lower, name.upper) in ((("i",), ""), (("j",), ""), ((), "i"), ((), "j"))
            table, key = (
                (members, name.stem) if member and not is_matrix(entry.shape or SCALAR) else (declared, name.full)
            )
            old = table.get(key)
            if old and old.shape and entry.shape and old.shape != entry.shape:
                raise name.place.error(
                    f"{key} is declared twice: as {with_article(old.shape)} and as {with_article(entry.shape)}"
                )
            table[key] = _checked(merged(old, entry) if old else entry)
        stems = [family.stem for entry in declared.values() for _, family in entry.families]
        if len(set(stems)) < len(stems):
            last = [family for entry in declared.values() for _, family in entry.families][-1]
            raise last.place.error("two families have one name")
        given = Given(declared, {}, members, self.indices, frozenset(self.letters), self.differential)
        return replace(given, defined=self.definitions(given)) if self.pending else given

    def name_bars(self) -> None:
        """A barred name is a name of its own if it is declared or defined beside its plain letter."""
        heads = [entry.name for entry in self.entries] + [head for head, *_ in self.pending]
        heads += [family for entry in self.entries for _, family in entry.families]
        plain = {name.stem for name in heads if name.accent != "bar"}
        barred = any(head.accent == "bar" for head, *_ in self.pending)
        bodies = [split_words(body, self.outer) for _, _, body, _ in self.pending if barred]
        used = {token.text for body in bodies for token in body if token.accent != "bar"}
        shaped = {entry.name.full for entry in self.entries if entry.name.accent != "bar" and entry.shape}
        for entry in self.entries:
            if entry.name.accent == "bar" and entry.shape and entry.name.full in shaped:
                entry.name.stem += "_bar"
        for head, *_ in self.pending:
            if head.accent == "bar" and (head.stem in plain | used | self.outer.names or head.stem.upper() in plain):
                head.stem += "_bar"

    def definitions(self, given: Given) -> dict[str, Defined]:
        heads = [name for head, parameters, *_ in self.pending for name in (head, *parameters)]
        functions = {head.full for head, parameters, *_ in self.pending if parameters}
        functions |= {
            head.stem + "_" for head, parameters, *_ in self.pending if parameters and head.scripts in (("i",), ("j",))
        }
        names = [name.stem if set(name.scripts) & set("ij") else name.full for name in heads]
        vocabulary = self.outer | given.vocabulary | vocabulary_of(names, (), functions, False)
        defined: dict[str, Defined] = {}
        for head, parameters, tokens, equals in self.pending:
            if not tokens:
                raise equals.error("this definition has no right side")
            body = parse(tokens, equals, vocabulary)
            indices = head.scripts if _is_indexed(head, body, given) else ()
            name = head.stem if indices else head.full
            if head.upper and head.lower and not indices and head.upper in "ij":
                name, indices = spell(head.stem, head.lower), (head.upper,)
            if name in defined:
                raise head.place.error(f"{name} is defined twice")
            defined[name] = Defined(head, tuple(parameters), indices, body)
        return defined


def _is_indexed(head: Name, body: Parsed, given: Given) -> bool:
    """Whether the head's scripts are indices (`z_i`), and not a label (`J_p`) or the count of an iteration (`g_k`)."""

    def is_index(letter: str) -> bool:
        users = [name for name in body.names if letter in name.scripts]
        if letter in ("i", "j") or letter in given.indices:
            return True
        if len(letter) > 1 or not letter.isalpha() or not users:
            return False
        stems = {name.stem for name in users}
        return letter not in "kt" or any(
            name.stem in given.families or len(name.lower) > 1 or set(name.lower) & set("ij")
            for name in body.names
            if name.stem in stems
        )

    letters = head.scripts
    return bool(letters) and len(set(letters)) == len(letters) and all(map(is_index, letters))


def _near(word: str) -> str:
    near = get_close_matches(word[:40], sorted(_KEYWORDS), 1, 0.7)
    return f"Did you mean {near[0]}? " if near and near[0] != word else ""


def _checked(entry: Declared) -> Declared:
    shape, name = entry.shape, entry.name
    if shape and shape[0] != shape[1] and (square := sorted(entry.properties & SQUARE)):
        raise name.place.error(f"only a square matrix can be {square[0]}, and {name.full} is {with_article(shape)}")
    if shape and entry.families and not is_matrix(shape):
        raise name.place.error(
            f"only a matrix has named {entry.families[0][0]}, and {name.full} is {with_article(shape)}"
        )
    if shape and "subset" in entry.properties and not is_column(shape):
        raise name.place.error(
            "a subset is declared with the number of indices that it chooses from", "As in M: n subset."
        )
    if len(entry.properties & {"signs", "binary", "probability"}) > 1:
        raise name.place.error(f"{name.full} cannot have all of these properties")
    return entry
