"""The grammar of `given`: which statements declare, which define, and which are hypotheses."""

from __future__ import annotations

import re
from dataclasses import replace

from outcomes.errors import InputError
from symbolic.reader.grammar import chance_given
from symbolic.reader.grammar.descriptions import FORMS, GRADED, Description, constant_start, describe, near
from symbolic.reader.grammar.given import Declared, Defined, Given, Signature, merged, vocabulary_of
from symbolic.reader.grammar.hypotheses import (
    Link,
    Stated,
    abbreviated,
    having,
    limits,
    links,
    one_of,
    quantified,
    related,
    with_trait,
)
from symbolic.reader.grammar.parser import parse
from symbolic.reader.grammar.parts import Parts, gives_a_value
from symbolic.reader.grammar.sentences import Statement, statements
from symbolic.reader.grammar.shapes import read_dim, word_cursor
from symbolic.reader.grammar.statements import (
    ABBREVIATIONS,
    ORDERS,
    PROPERTIES,
    Tokens,
    outside,
    span,
    spelled,
    split,
    texts,
    verb_at,
)
from symbolic.reader.grammar.subjects import (
    are_numbered,
    listed_subjects,
    moving_name,
    plain_name,
    read_head,
    whole_name,
)
from symbolic.reader.grammar.syntax import Name, Parsed, spell
from symbolic.reader.grammar.words import INDEX_LETTERS, Vocabulary, split_words
from symbolic.reader.lexing import tables
from symbolic.reader.lexing.macros import Macros, expand
from symbolic.reader.lexing.sides import depths
from symbolic.reader.lexing.source import Place
from symbolic.reader.lexing.tokens import Token, tokenize
from symbolic.terms.claims import REVERSED, Order
from symbolic.terms.shapes import SCALAR, Dim, Shape, is_column, is_matrix, with_article
from symbolic.terms.tree import Property

__all__ = ["PROPERTIES", "SQUARE", "parse_definition", "parse_given"]

SQUARE: frozenset[Property] = frozenset(["symmetric", "positive definite", "diagonal", "orthogonal", "invertible"])
_BY_SIGN: dict[Order, Property] = {">": "positive", ">>": "positive definite"}

ENTRYWISE: dict[Order, Order] = {">>": ">", ">>=": ">=", "<<": "<", "<<=": "<="}  # what these say of vectors


def parse_given(text: str, macros: Macros, outer: Vocabulary) -> Given:
    """The declarations in a text. `outer` has the names that were declared before it."""
    tokens, macros = expand(tokenize(text), macros)
    notes: list[str] = []
    reader = _Declarations(outer)
    for statement in statements(tokens, notes):
        reader.statement(statement)
    reader.sort_values()
    return replace(reader.finish(), macros=macros, notes=tuple(notes))


def parse_definition(tokens: list[Token], outer: Vocabulary) -> Given | None:
    """The definition that a pasted `J(w) = ...` makes, or None if the tokens are not one definition of a new name."""
    equals = [k for k, depth in enumerate(depths(tokens)) if depth == 0 and tokens[k].text in ("=", ":=")]
    if len(equals) != 1 or not equals[0]:
        return None
    reader = _Declarations(outer)
    try:
        head, parameters = read_head(tokens[: equals[0]])
    except InputError:
        return None
    used = set(texts(tokens[equals[0] :]))
    if "|" in texts(tokens[: equals[0]]) and not chance_given.spells_out(head, parameters, used):
        return None
    if parameters and chance_given.is_operator(head, parameters, outer.random, used):
        return None
    reader.written[head] = tokens[: equals[0]]
    if (
        head.full in outer.names
        or (head.stem in outer.functions and head.upper in tuple("3456"))  # a derivative
        or head.stem in tables.FUNCTION_NAMES
        or (len(head.stem) == 2 and not head.stem.islower())
    ):
        return None
    reader.pending.append((head, parameters, tokens[equals[0] + 1 :], tokens[equals[0]].place))
    found = reader.finish()
    return found if found.defined else None  # `ab` may be a product of known names


class _Declarations:
    def __init__(self, outer: Vocabulary) -> None:
        self.outer = outer
        self.entries: list[Declared] = []
        self.pending: list[tuple[Name, list[Name], list[Token], Place]] = []
        self.indices: dict[str, Dim] = {}
        self.letters: set[str] = set()
        self.differential: Name | None = None
        self.functions: dict[str, Signature] = {}
        self.stated: list[Stated] = []
        self.random: set[str] = set()
        self.drawn: list[Tokens] = []  # the random subjects of the current sentence
        self.einstein = False
        self.written: dict[Name, Tokens] = {}  # for what turns out to be said of a formula, and not of a new name

    def statement(self, statement: Statement) -> None:
        tokens, start = statement.tokens, len(self.stated)
        every, where = quantified(statement.every)
        at = verb_at(tokens)
        self.drawn = self.drawn if statement.goes_on else []
        if texts(tokens) == ["einstein"]:
            self.einstein = True
            return
        if not at:
            raise span(tokens).error("this is not a declaration", near(tokens[-1].text) + FORMS)
        if tokens[at].text in GRADED and tokens[at - 1].text == "-":
            at = constant_start(tokens, at - 1) or at
        verb, rest = tokens[at], tokens[at + 1 :]
        said = "".join(token.text for token in rest if token.text not in "{}")
        word = at + (verb.text in ("is", "are", "has", "have") and bool(rest))
        if tokens[word].text in ABBREVIATIONS:
            self.abbreviation(tokens[:at], tokens[word].text, tokens[word + 1 :])
        elif verb.text == "⊥" and self.is_fixed_vector(tokens[:at]):
            raise verb.place.error("this may mean orthogonal, or independent", "Write u^T v = 0, or u, v independent.")
        elif verb.text not in (*ORDERS, ":=") and chance_given.speaks_of_chance(tokens[at:]):
            self.chances(tokens[:at], chance_given.read_chances(tokens[at:]), every)
        elif len(options := split(tokens, ["or"])) > 1 and all(len(outside(part, ORDERS)) == 1 for part in options):
            self.stated.append(one_of([related(*link) for part in options for link in links(part)]))
        elif verb.text == ":=" or (verb.text == "=" and self.defines(tokens[:at], rest, every, bool(where))):
            head, parameters = read_head(tokens[:at])
            self.written[head] = tokens[:at]
            if re.fullmatch(re.escape(head.full) + r"(\^T|\^top|'|\.T)", said):
                self.entries.append(Declared(head, properties=frozenset(["symmetric"])))
            else:
                self.pending.append((head, parameters, rest, verb.place))
        elif verb.text in ORDERS:
            self.chain(tokens, every, simple=not where)
        elif said == "differential":
            self.differential = moving_name(tokens[:at])
        elif said == "size" or texts(rest[:1]) == ["index"]:
            self.counters(tokens[:at], rest)
        elif not rest and verb.text in (":", "in"):
            raise verb.place.error("a shape must follow", FORMS)
        else:
            self.describe(tokens[:at], describe(tokens[at:]), every, simple=not where)
        for stated in self.stated[start:]:
            stated.every += every
            stated.where += where

    def is_fixed_vector(self, subject: Tokens) -> bool:
        name = plain_name(subject)
        shapes = (entry.shape for entry in self.entries if name and entry.name.full == name.full not in self.random)
        return any(shape and is_column(shape) for shape in shapes)

    def abbreviation(self, subject: Tokens, word: str, rest: Tokens) -> None:
        subjects, count = listed_subjects(subject)
        listed = "dots" in texts(subject) or texts(subject[1:]) == ["_", "i"]
        if word == "orthonormal" and len(subjects) > 1:
            raise span(subject).error("orthonormal is read of one matrix, or as in u_1, ..., u_n")
        self.entries += [Declared(whole_name(subjects[0]), count=count)] * listed
        self.stated += [abbreviated(word, each, rest, listed) for each in subjects]

    def defines(self, left: Tokens, right: Tokens, every: list[Declared], limited: bool) -> bool:
        """Whether an equation gives a new name its meaning."""
        try:
            head, parameters = read_head(left)
        except InputError:
            return False
        used = set(texts(split_words(right, self.outer))) | set(texts(right))
        if outside(right, ORDERS) or any(head.full == old.full for old, *_ in self.pending) or limited:
            return False
        if every and (
            head.stem in used or not {*head.scripts, *(p.full for p in parameters)} >= {e.name.full for e in every}
        ):
            return False
        known = head.stem in tables.FUNCTION_NAMES or head.full in self.functions or head.full in self.outer.functions
        if "|" in texts(left) and not chance_given.spells_out(head, parameters, used):
            return False
        if parameters and chance_given.is_operator(head, parameters, self.random | self.outer.random, used):
            return False
        return not (parameters and known and (head.stem in used or not used & {p.stem for p in parameters}))

    def chain(self, tokens: Tokens, every: list[Declared], simple: bool) -> None:
        """Relations, of which a side may be `a_1, ..., a_n`."""
        counts: list[Dim | None] = []
        for side in split(tokens, ORDERS):
            if ["dots"] in map(texts, split(side, [","])):
                (member,), count = listed_subjects(side)
                at = tokens.index(side[0])
                tokens = [*tokens[:at], *member, *tokens[at + len(side) :]]
                self.entries.append(Declared(whole_name(member), SCALAR, count=count))
                counts.append(count)
        if len(set(counts)) > 1:
            raise span(tokens).error("these lists have different lengths")
        start = len(self.entries)
        for left, sign, right in links(tokens):
            self.relate(left, sign, right, simple)
        self.entries[start:] = [replace(entry, count=_count_of(entry.name, every)) for entry in self.entries[start:]]

    def relate(self, left: Tokens, sign: Order, right: Tokens, simple: bool) -> None:
        """A relation between a name and 0 may be a property of the name."""
        if texts(left) == ["0"]:
            left, sign, right = right, REVERSED[sign], left
        if simple and texts(right) == ["0"] and (name := plain_name(left)):
            self.written[name] = left
            if any(old.name.full == name.full and old.shape and is_column(old.shape) for old in self.entries):
                sign = ENTRYWISE.get(sign, sign)
            if sign in _BY_SIGN:
                self.entries.append(Declared(name, properties=frozenset([_BY_SIGN[sign]])))
                return
            if sign in (">>=", "<<=", "<<"):
                self.entries.append(Declared(name, properties=frozenset(["symmetric"])))
        self.stated.append(related(left, sign, right))

    def counters(self, subject: Tokens, rest: Tokens) -> None:
        names = [whole_name(part).full for part in listed_subjects(subject)[0]]
        if rest[0].text == "size":
            self.letters.update(names)
            return
        cursor = word_cursor(rest)
        cursor.take()
        self.indices.update(dict.fromkeys(names, read_dim(cursor)))
        if cursor.token.kind != "end":
            raise cursor.unexpected()

    def describe(
        self, subject: Tokens, said: Description, every: list[Declared], simple: bool, count: Dim | None = None
    ) -> None:
        subjects, listed = listed_subjects(subject)
        count = listed or count
        for part in subjects:
            if said.is_function:
                self.function(part, said)
                continue
            name = plain_name(part) if simple else None
            if name and said.count and name.full in ("i", "j", "k", "l"):
                self.indices[name.full] = said.count
                continue
            if name:
                self.written[name] = part
                runs = count or _count_of(name, every)
                self.entries.append(Declared(name, said.shape, frozenset(said.properties), tuple(said.families), runs))
            elif said.families or not (said.properties or said.bounds or said.values or "unit" in said.words):
                whole_name(part)
            else:
                self.stated += [having(part, quality) for quality in sorted(said.properties)]
            for sign, bound in said.bounds:
                self.relate(part, sign, bound, simple)
            self.stated += limits(part, said)

    def chances(self, subject: Tokens, said: chance_given.Chances, every: list[Declared]) -> None:
        if not all(parts := split(subject, ["|"])):
            raise span(subject).error("a name must stand on each side of this bar", "As in y | x ~ N(x, 1).")
        subject, *given = parts
        said.given += [part for each in given for part in split(each, [","]) if part]
        subjects, count = listed_subjects(subject)
        if "iid" in said.words and not count and are_numbered(subjects):
            subjects, count = listed_subjects([*subjects[0], *spelled(", ...,", span(subject)), *subjects[-1]])
        count = count or next((entry.count for entry in every), None)
        description = describe(said.rest) if said.rest else Description()
        if said.words & {"event", "disjoint", "partition"}:
            description.shape, description.properties = SCALAR, {"binary"}
        for part in (name for each in subjects for name in chance_given.members(each)):
            name, parameters = read_head(part)
            self.random.add(name.stem)
            if description.is_function or parameters:
                self.function(part, description)
            elif description.is_telling or (count and name.scripts):
                self.describe(part, description, every, simple=True, count=count)
        if len(subjects) == 1 and said.words & {"independent", "iid"} and not chance_given.is_sample(subjects[0]):
            if not self.drawn:
                raise span(subject).error("nothing says what this is independent of", "As in X independent of Y.")
            self.stated += chance_given.assumptions(
                [*self.drawn, *subjects], chance_given.Chances(words={"independent"})
            )
        self.drawn += subjects
        self.stated += chance_given.assumptions(subjects, said, count)

    def function(self, subject: Tokens, said: Description) -> None:
        traits = said.traits
        if subject[0].text in ("nabla", "grad") and [trait for trait, _ in traits] == ["lipschitz"] and subject[1:]:
            subject, traits = subject[1:], [("smooth", traits[0][1])]
        name, _ = read_head(subject)
        if said.takes:
            self.functions[name.full] = Signature(name, said.takes, said.shape or SCALAR, frozenset(said.properties))
        else:
            self.functions.setdefault(name.full, Signature(name, properties=frozenset(said.properties)))
        for trait, constant in traits:
            self.stated.append(with_trait(name, trait, constant))
            if constant and (letter := plain_name(constant)):
                self.written[letter] = constant
                self.entries.append(Declared(letter, SCALAR, frozenset(["positive"])))
        if "monotone" in said.words:
            self.stated.append(one_of([with_trait(name, "increasing", []), with_trait(name, "decreasing", [])]))
        points = [(f"u_{k + 1}", shape) for k, shape in enumerate(said.takes or [None])]
        value = [*subject, *spelled(f"({', '.join(point for point, _ in points)})", name.place)]
        for stated in [related(value, sign, bound) for sign, bound in said.bounds] + limits(value, said):
            stated.every = [Declared(whole_name(spelled(point, name.place)), shape) for point, shape in points]
            self.stated.append(stated)

    def sort(self) -> None:
        """Make hypotheses of what was said of no new name: `Xw = y`, `n > 0` of a size, `A_ij > 0` of a matrix."""
        shapes: dict[str, Shape] = {e.name.stem: (e.count, 1) for e in self.entries if e.count and _is_listed(e)}
        shapes |= {entry.name.full: entry.shape for entry in self.entries if entry.shape}
        heads = {head.full for head, *_ in self.pending}
        known = {entry.name.full for entry in self.entries} | heads | self.outer.names
        sizes = Given(
            {str(k): e for k, e in enumerate(self.entries)}, {}, {}, self.indices, frozenset(self.letters)
        ).sizes
        sizes |= {entry.count for entry in self.entries if isinstance(entry.count, str)}
        stems = {family.stem for entry in self.entries for _, family in entry.families}

        def is_product(name: Name) -> bool:
            whole = name.full in shapes or name.full in self.outer.names
            return not whole and len(name.full) in (2, 3) and set(name.full) <= known and name.full not in tables.GREEK

        stepped = [head for head, *_ in self.pending] + [entry.name for entry in self.entries]
        iterated = {name.stem for name in stepped if any("+" in s or "-" in s or s == "0" for s in name.scripts)}
        parts = Parts(shapes, {*sizes, *self.indices, *heads, *self.bounded()}, iterated)
        for head, parameters, body, _ in self.pending[:]:
            if body and not parameters and (is_product(head) or parts.gives_an_entry(head, body)):
                self.assume_instead(head, body)
        kept: list[Declared] = []
        for entry in self.entries:
            name, whole = entry.name, shapes.get(entry.name.stem)
            numeric = entry.shape in (None, SCALAR) and bool(entry.properties) and not entry.properties & SQUARE
            indexed = numeric and bool(name.scripts) and set(name.scripts) <= INDEX_LETTERS
            array = "" if _is_listed(entry) and entry.count == (whole or SCALAR)[0] else parts.array_of(name)
            is_whole = entry.count is None or entry.count == shapes.get(array, SCALAR)[0]
            if numeric and array and is_whole and parts.is_every_entry(name):
                kept.append(Declared(Name(name.place, array), None, entry.properties))
            elif array and (numeric or not (entry.shape or entry.properties or entry.families)):
                for quality in sorted(entry.properties):
                    self.stated.append(claim := _as_claim(self.written[name], quality))
                    claim.where += [] if is_whole else [_up_to(name, str(entry.count))]
            elif numeric and (name.full in sizes or name.full in self.indices):
                continue
            elif (
                name.full in heads
                or is_product(name)
                or (
                    indexed
                    and not entry.shape
                    and (whole not in (None, SCALAR) or name.stem in stems | self.outer.names)
                )
            ):
                self.stated += [_as_claim(self.written[name], quality) for quality in sorted(entry.properties)]
                kept += [replace(entry, properties=frozenset())] * bool(entry.shape or entry.families)
            elif entry.count and _is_listed(entry):
                kept.append(Declared(Name(name.place, name.stem, font=name.font), (entry.count, 1), entry.properties))
            else:
                kept.append(entry)
        self.entries = kept

    def assume_instead(self, head: Name, body: Tokens) -> None:
        self.pending = [each for each in self.pending if each[0] is not head]
        self.stated.append(related(self.written[head], "=", body))

    def sort_values(self) -> None:
        """Make hypotheses of the values of functions at points."""
        known = {*(entry.name.full for entry in self.entries), *(head.full for head, *_ in self.pending)}
        for head, parameters, body, _ in self.pending[:]:
            if body and gives_a_value(parameters, body, known):
                self.assume_instead(head, body)

    def bounded(self) -> set[str]:
        """The letters, other than those of steps, of which a hypothesis speaks by themselves, as in `1 <= m <= n`."""
        sides = (side for stated in self.stated if not stated.every for side in stated.formulas)
        return {side[0].text for side in sides if len(side) == 1} - {"k", "t"}

    def finish(self) -> Given:
        self.name_bars()
        self.sort()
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
        heads = {head.full for head, *_ in self.pending}
        functions = {name: entry for name, entry in self.functions.items() if name not in heads}
        for key in functions.keys() & declared.keys():
            entry = declared.pop(key)
            if entry.shape:
                raise entry.name.place.error(
                    f"{key} is declared twice: as a function and as {with_article(entry.shape)}"
                )
            functions[key] = replace(functions[key], properties=functions[key].properties | entry.properties)
        given = replace(given, functions=functions, random=frozenset(self.random), einstein=self.einstein)
        if self.pending:
            given = replace(given, defined=self.definitions(given))
        if self.stated:
            vocabulary = self.outer | given.vocabulary
            given = replace(given, hypotheses=tuple(stated.parsed(vocabulary) for stated in self.stated))
        return given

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
            defined[name] = Defined(head, tuple(parameters), indices, body, "|" in texts(self.written[head]))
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


def _count_of(name: Name, every: list[Declared]) -> Dim | None:
    return next((entry.count for entry in every if entry.name.full in name.scripts), None)


def _is_listed(entry: Declared) -> bool:
    """Whether it is the general one of some numbers, which together are a vector."""
    return entry.shape == SCALAR and len(entry.name.scripts) == 1


def _up_to(name: Name, last: str) -> Link:
    return spelled(name.scripts[0], name.place), "<=", spelled(last, name.place)


def _as_claim(subject: Tokens, quality: Property) -> Stated:
    return related(subject, ">", spelled("0", span(subject))) if quality == "positive" else having(subject, quality)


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
