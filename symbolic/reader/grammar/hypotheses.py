"""Hypotheses as tokens, and their parsing once all the declared names are known."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise, product

from symbolic.reader.grammar.claims import Described, Related, joined
from symbolic.reader.grammar.descriptions import Description, describe, whole_numbers
from symbolic.reader.grammar.given import Declared, Either, Every, vocabulary_of
from symbolic.reader.grammar.parser import parse
from symbolic.reader.grammar.shapes import parse_dim, read_name, word_cursor
from symbolic.reader.grammar.statements import ORDERS, Tokens, outside, span, spelled, split, texts, verb_at
from symbolic.reader.grammar.syntax import Name, Parsed, Syntax
from symbolic.reader.grammar.words import Vocabulary
from symbolic.reader.lexing.source import MAX_CASES, Place
from symbolic.terms.claims import Order, Trait
from symbolic.terms.tree import Property

Link = tuple[Tokens, Order, Tokens]


@dataclass
class Stated:
    """A hypothesis: its formulas, and how its syntax is made from theirs."""

    place: Place
    formulas: list[Tokens]
    make: Callable[[list[Syntax]], Syntax]
    every: list[Declared] = field(default_factory=list)
    where: list[Link] = field(default_factory=list)

    def parsed(self, vocabulary: Vocabulary) -> Parsed:
        vocabulary |= vocabulary_of([entry.name.full for entry in self.every], (), (), False)
        written = self.formulas + [side for left, _, right in self.where for side in (left, right)]
        parts = [parse(tokens, self.place, vocabulary) for tokens in written]
        roots, count = [part.root for part in parts], len(self.formulas)
        where = [_compared(sign, roots[count + 2 * k : count + 2 * k + 2]) for k, (_, sign, _) in enumerate(self.where)]
        root = self.make(roots[:count])
        if self.every or where:
            root = Every(self.place, root, tuple(self.every), list(where))
        return joined(root, parts or [Parsed(root, (), (), frozenset(), (), 0, 1)])


def _compared(sign: Order, sides: list[Syntax]) -> Related:
    return Related(sides[0].place.to(sides[1].place), sides, [sign])


def related(left: Tokens, sign: Order, right: Tokens) -> Stated:
    return Stated(span(left).to(span(right)), [left, right], lambda sides: _compared(sign, sides))


def one_of(options: list[Stated]) -> Stated:
    place = options[0].place.to(options[-1].place)

    def make(roots: list[Syntax]) -> Syntax:
        rest = iter(roots)
        return Either(place, [option.make([next(rest) for _ in option.formulas]) for option in options])

    return options[0] if len(options) == 1 else Stated(place, [f for o in options for f in o.formulas], make)


def having(subject: Tokens, quality: Property) -> Stated:
    return Stated(span(subject), [subject], lambda roots: Described(roots[0].place, roots[0], quality, None))


def with_trait(name: Name, trait: Trait, constant: Tokens) -> Stated:
    def make(roots: list[Syntax]) -> Syntax:
        return Described(name.place, name, trait, roots[0] if roots else None)

    return Stated(name.place, [constant] * bool(constant), make)


def links(tokens: Tokens) -> list[Link]:
    """The single relations of a chain, whose sides may be lists: `0 < a, b <= 1`."""
    for before, comma, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        is_glued = comma.text == "," and before.kind == after.kind == "number" and not after.gap
        if is_glued and tokens.index(comma) in outside(tokens, [","]):
            raise before.place.to(after.place).error("this may be one number, or two", "Write a decimal point.")
    sides = [split(side, [",", "and"]) for side in split(tokens, ORDERS)]
    signs = [tokens[k] for k in outside(tokens, ORDERS)]
    found: list[Link] = []
    for (lefts, rights), sign in zip(pairwise(sides), signs, strict=True):
        if not all(lefts + rights) or len(lefts) * len(rights) > 5 * MAX_CASES:
            raise sign.place.error(f"one formula must stand on each side of {sign.place.text}")
        found += [(left, ORDERS[sign.text], right) for left, right in product(lefts, rights)]
    return found


def limits(subject: Tokens, said: Description) -> list[Stated]:
    """What a description says of a formula besides its bounds and properties."""
    place = span(subject)
    found = [one_of([related(subject, "=", value) for value in said.values])] if said.values else []
    for word, function in (("simplex", "sum"), ("unit", "norm")):
        if word in said.words:
            measured = [*spelled(function + "(", place), *subject, *spelled(")", place)]
            found.append(related(measured, "=", spelled("1", place)))
    return found


def quantified(items: list[Tokens]) -> tuple[list[Declared], list[Link]]:
    """The names after a "for all", and what limits them."""
    every: dict[str, Declared] = {}
    where: list[Link] = []
    for item in items:
        at = verb_at(item) or len(item)
        said, verb = Description(), texts(item[at : at + 1])
        subjects = split(item[:at], [","])
        if verb == ["="] and "dots" in texts(item):
            whole_numbers(_counted(item[at + 1 :]), said)
        elif verb and verb[0] in ORDERS:
            chain = links(item)
            between = len(chain) == 2 and chain[0][2] is chain[1][0]
            subjects = [chain[0][2]] if between or item[0].kind == "number" else subjects
            if between and texts(chain[0][0]) == ["1"] and chain[0][1] == chain[1][1] == "<=":
                said.count = parse_dim("".join(texts(chain[1][2]))) if subjects[0][0].text in "ijkl" else None
            where += [] if said.count else chain
            if every and (len(subjects[0]) > 1 or subjects[0][0].text in every):
                continue
            others = [["i"], ["j"], *[["k"]] * (verb == ["!="])]
            subjects += [chain[0][2]] * (texts(chain[0][2]) in others and chain[0][2] not in subjects)
        elif verb:
            said = describe(item[at:])
            if said.values or said.words & {"unit", "simplex"}:
                raise span(item).error("this set is not read after `for all`", "Give its bounds, as in for all i <= 2.")
        for subject in subjects:
            if not subject:
                raise span(item).error("a name is missing after `for all`")
            cursor = word_cursor(subject)
            name = read_name(cursor)
            if cursor.token.kind != "end":
                raise span(subject).error("a name must follow `for all`", "As in x_i > 0 for all i.")
            properties = frozenset(() if said.count else said.properties)
            every.setdefault(name.full, Declared(name, None if said.count else said.shape, properties, (), said.count))
            where += [(subject, sign, bound) for sign, bound in said.bounds if not said.count]
    return list(every.values()), where


def _counted(tokens: Tokens) -> list[Tokens]:
    """The items of `1, ..., n`, which may lack their commas."""
    at = texts(tokens).index("dots")
    return [part for part in (*split(tokens[:at], [","]), [tokens[at]], *split(tokens[at + 1 :], [","])) if part]


def _filled(template: str, subject: Tokens) -> Tokens:
    """The template's tokens, with the subject for each `X`."""
    return [each for token in spelled(template, span(subject)) for each in (subject if token.text == "X" else [token])]


def abbreviated(word: str, subject: Tokens, rest: Tokens, listed: bool) -> Stated:
    """What a word such as `orthonormal` says of its subject, which is the general member if several are `listed`."""
    place = span(subject)
    if word in ("minimises", "maximises"):
        if not rest:
            raise place.error(f"nothing says what this {word}", "As in x^* minimises f.")
        best, other = ([*rest, *_filled(point, subject)] for point in ("(X)", "(u_0)"))
        stated = related(best, "<=" if word == "minimises" else ">=", other)
        stated.every = [Declared(Name(place, "u", ("0",)))]
        return stated
    if rest:
        raise span(rest).error("this cannot stand here", "Put a semicolon between declarations.")
    if word == "orthonormal" and listed:
        inner = _filled("X_i^T X_j", subject[:1])
        return related(inner, "=", spelled(r"\delta_{ij}", place))
    gram = _filled("(X) (X)^T" if "row" in word else "(X)^T (X)", subject)
    return having(gram, "invertible") if "rank" in word else related(gram, "=", spelled("I", place))
