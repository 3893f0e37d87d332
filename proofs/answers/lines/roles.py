"""What a relation is there for, as far as its form shows. The words round it say the rest."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from outcomes.errors import InputError
from proofs.answers.lines.attempts import (
    Attempt,
    Link,
    derivatives,
    names_of,
)
from proofs.answers.lines.memory import Fact, Memory
from proofs.answers.lines.statements import EQUALS, Statement, is_zero, spelling
from symbolic.formula import Formula
from symbolic.probability import lower
from symbolic.reader import Given, Side
from symbolic.reader.grammar.chance import Averaged, Chance
from symbolic.reader.grammar.declarations import parse_definition
from symbolic.reader.grammar.given import Defined
from symbolic.reader.grammar.syntax import Call, Name, Parsed, Slope, Terms, Use, bare, letter_of
from symbolic.reader.lexing.tables import FUNCTION_NAMES, WHOLE_WORDS
from symbolic.terms import build, tree
from symbolic.terms.chance import Moment
from symbolic.terms.claims import Relation
from symbolic.terms.tree import Node, Symbol
from symbolic.terms.walk import nodes

Role = Literal["claim", "definition", "assumption", "update", "question"]

_DOTS = re.compile(r"dots|\.\.|…")
_LISTING = re.compile(r"=\s*(?:\\[lc]?dots|\.\.\.|…)\s*=")
_INDICES = [(letter,) for letter in "ijkl"]
_COUNTERS = frozenset("ijklmnt")


@dataclass(frozen=True)
class Head:
    """The left side of an equation, where it is a name: `r`, `z_i` or `J(w)`."""

    name: str
    written: Name
    parameters: tuple[Name, ...]
    body: Parsed | None  # None if the right side cannot be read
    given: Given | None  # the definition that the equation would make

    @property
    def _kin(self) -> list[Name]:
        bar = self.written.accent == "bar"
        names = self.body.names if self.body else ()
        return [name for name in names if name.stem == self.written.stem and (name.accent == "bar") == bar]

    @property
    def overwrites(self) -> bool:
        """Whether the right side uses the name itself, as in `w = w - g`."""
        return any(name.full == self.written.full for name in self._kin)

    @property
    def is_total(self) -> bool:
        """Whether it is the sum of its numbered namesakes, as in `N = N_1 + N_2`."""
        root = self.body.root if self.body and not self.written.scripts else None
        terms = [term for _, term in root.terms] if isinstance(root, Terms) else []
        parts = [name for name in self._kin if "".join(name.scripts).isdigit()]
        return bool(terms) and all(term in parts for term in terms)

    @property
    def is_step(self) -> bool:
        """Whether it is a member of a sequence: `w_{t+1}`, or `w^{(0)}` given a number."""
        scripts = [script for name in (self.written, *self._kin) for script in name.scripts]
        shifted = any(script[0].isalpha() and ("+" in script or "-" in script) for script in scripts)
        return shifted or (self.written.scripts in (("0",), ("1",)) and self.is_value)

    @property
    def is_value(self) -> bool:
        """Whether the right side is one number."""
        text = self.body.root.place.text if self.body else ","
        return self.body is not None and not self.body.names and not any(mark in text for mark in (",", "begin", ";"))

    @property
    def is_at_a_point(self) -> bool:
        """Whether it is the value of a function somewhere, as `r(K_1) = p` is, and not its rule."""
        used = {letter_of(name.stem).lower() for name in self.body.names} if self.body else None
        return (
            bool(self.parameters)
            and used is not None
            and not used & {letter_of(parameter.stem).lower() for parameter in self.parameters}
        )


def head_of(left: Side, right: Side, memory: Memory) -> Head | None:
    """The name on the left of an equation, if there is just that."""
    if not left.tokens or not right.tokens or left.tokens[0].font == "mathbb" or left.tokens[0].text in WHOLE_WORDS:
        return None
    if all(spelling(side) in _INDICES for side in (left, right)):  # a case, and no definition
        return None
    if isinstance(parsed := memory.parsed(left), Parsed) and isinstance(parsed.root, Averaged):
        return None
    known = memory.given(memory.relevant([left, right])).vocabulary
    vocabulary, equals = replace(known, names=frozenset()), left.tokens[-1].as_("sign", "=")

    def defined(tokens: tuple[object, ...]) -> tuple[str, Defined, Given] | None:
        given = parse_definition([*left.tokens, equals, *tokens], vocabulary)  # type: ignore[list-item]
        return (*next(iter(given.defined.items())), given) if given and given.defined else None

    try:
        found = defined(right.tokens)
    except InputError:
        try:
            found = defined((equals.as_("number", "0"),))
        except InputError:
            return None
        return found and Head(found[0], found[1].head, found[1].parameters, None, None)
    own, other = spelling(left), spelling(right)
    if own == ("E", "(", *other, ")"):  # the mean of a constant
        return None
    if any(len(word) == 2 and word[-1] in memory.used and word.isalpha() for word in _arguments(left)):  # as in f(tx)
        return None
    if found and found[1].parameters and "(" in own and not {"+", "-"} & set(own):
        call = own[: own.index("(") + 1]
        if any(other[k : k + len(call)] == call for k in range(len(other))):  # as in k(x, z) = k(z, x)
            return None
    return found and Head(found[0], found[1].head, found[1].parameters, found[1].body, found[2])


def _arguments(side: Side) -> list[str]:
    """The runs of letters that stand by themselves between a call's brackets."""
    words = [token.place.text for token in side.tokens]
    around = zip(words, words[1:], words[2:], strict=False)
    return [word for before, word, after in around if before in ("(", ",") and after in (")", ",", ";")]


def is_counting(statement: Statement) -> bool:
    """Whether it only runs a counter over its range, as `i = 1, ..., n` does."""
    left, right = (spelling(side) for side in statement.sides[:2])
    if len(statement.sides) != 2 or len(left) != 1 or left[0] not in _COUNTERS:
        return False
    is_start = len(right) == 1 and right[0].isdigit()
    return "dots" in right or (is_start and (left[0] in "ij" or bool(_DOTS.search(statement.sides[1].place.source))))


def as_unknown(left: Side, head: Head, premise: tuple[Fact, ...], memory: Memory) -> Side | None:
    """The unknown of an equation that `w^*` or `\\hat w` is the solution for."""
    parts = [part for fact in premise for part in memory.readable(fact.left, fact.right)]
    names = [name for part in parts for name in (*part.names, *part.variables)]
    same = [name for name in names if name.stem == letter_of(head.written.stem)]
    is_marked = head.written.stem != letter_of(head.written.stem) or any(len(s) > 1 for s in head.written.lower)
    if head.written.stem.lower() == "y_hat":  # a prediction of y, and no solution for it
        return None
    if head.parameters or not same or not is_marked or any(name.full == head.written.full for name in names):
        return None
    first = left.tokens[0]._replace(accent="vec" if any(name.accent == "vec" for name in same) else "")
    lower = head.written.lower if any(name.lower == head.written.lower for name in same) else ()
    script = [first.as_("number" if part.isdigit() else "letters", part)._replace(font="", accent="") for part in lower]
    marks = [first.as_("sign", sign)._replace(font="", accent="", gap=0) for sign in "_{}"]
    return replace(left, tokens=(first, *marks[:2], *script, marks[2]) if lower else (first,))


def is_name(node: Node) -> bool:
    while isinstance(node, tree.Entry | tree.Transpose):
        node = node.arg
    return isinstance(node, Symbol)


def is_lone_name(side: Side, memory: Memory) -> bool:
    """Whether a side is one name, perhaps transposed."""
    root = bare(parsed.root) if isinstance(parsed := memory.parsed(side), Parsed) else None
    return isinstance(
        bare(root.arguments[0]) if isinstance(root, Call) and root.function == "transpose" else root, Name
    )


def is_bound(link: Link, memory: Memory) -> bool:
    """Whether it only bounds a name that has no definition by a number, as `0 < t` and `x != 0` do."""
    names = memory.names_in(*link.sides)
    lone = [side for side in link.sides if is_lone_name(side, memory)]
    is_numbered = any(memory.readable(side) and not memory.names_in(side) for side in link.sides)
    return link.is_order and bool(lone) and is_numbered and not any(map(memory.definition_of, names))


def gives_a_chance(left: Side, right: Side, memory: Memory) -> bool:
    """Whether it gives one probability a bare number, as each row of a table of them does."""
    is_chance = isinstance(parsed := memory.parsed(left), Parsed) and isinstance(parsed.root, Chance)
    return is_chance and right.relation == "=" and len(right.tokens) == 1 and right.tokens[0].kind == "number"


def is_listing(link: Link, memory: Memory) -> bool:
    """Whether a step equates two names of a list, as in `x_1 = x_2 = ... = x_n`. That describes a point."""
    is_dotted = _LISTING.search(link.right.place.source) is not None
    return is_dotted and not link.is_order and all(is_lone_name(side, memory) for side in link.sides)


def is_expanded(node: Node) -> bool:
    """Whether this is a polynomial with nothing left to multiply out or collect, such as `3 x^2 + 2 y`."""
    monomials = []
    for term in build.terms_of(node):
        factors = [factor for factor in build.factors_of(term) if not isinstance(factor, tree.Number)]
        bases = [f.base if isinstance(f, tree.Power) and isinstance(f.exponent, tree.Number) else f for f in factors]
        if len(set(bases)) < len(bases) or not all(isinstance(b, Symbol) and b.shape[1] == 1 for b in bases):
            return False
        monomials.append(frozenset(factors))
    return len(set(monomials)) == len(monomials)


def _varies(derivative: Formula) -> bool:
    try:
        return bool(names_of(derivative.worked_out().node))
    except InputError:
        return True


def is_pinning(attempt: Attempt) -> bool:
    """Whether one side is a number or a lone name and the other is not worked out from it, as in `||u|| = 1`."""
    if not attempt.halves:
        return False
    left, right = attempt.halves
    if isinstance(left, tree.Size) and not names_of(right):
        return True
    if not names_of(left, right) or left.contains(Moment):
        return False
    if derivatives(left):
        return build.is_zero(right) and _varies(Formula(left, attempt.claim.glossary))
    return not names_of(left) or not names_of(right) or is_name(left) or is_name(right)


def is_condition(attempt: Attempt) -> bool:
    """Whether a relation has the form of a condition on its names, and not that of one side rewritten."""
    if not attempt.halves:
        return False
    left, right = attempt.halves
    if is_pinning(attempt) or not names_of(left, right) or derivatives(left):
        return is_pinning(attempt)
    if left.contains(Moment) and not right.contains(Moment):
        return not is_known_mean([attempt])
    return not names_of(right) <= names_of(left) or (is_expanded(left) and is_expanded(right))


def is_symmetry(attempt: Attempt) -> bool:
    """Whether it equates a square matrix with its own transpose, as in `(A G)^T = A G`."""
    left, right = attempt.halves or (None, None)
    if left is None or right is None or left.shape != right.shape or left.is_scalar:
        return False
    return any(isinstance(one, tree.Transpose) and one.arg is other for one, other in ((left, right), (right, left)))


def is_known_mean(attempts: Iterable[Attempt]) -> bool:
    """Whether the hypotheses of some attempt fix the expectations in a step, which then cannot be assuming them."""
    means = (attempt for attempt in attempts if attempt.relation.contains(Moment))
    return any(lower(a.relation, [*a.hypotheses, *a.claim.glossary.hypotheses]).closed for a in means)


def is_linear(attempt: Attempt) -> bool:
    """Whether this has the form of a school equation in one unknown, and is near no identity: `2 (x + 1) = x + 7`."""
    plain = Relation | tree.Number | Symbol | tree.Add | tree.Mul | tree.Div
    is_plain = all(isinstance(node, plain) for node in nodes(attempt.relation))
    return is_plain and len(names_of(attempt.relation)) == 1 and attempt.verdict.mistake == "other"


def is_label(left: Side, right: Side, memory: Memory) -> bool:
    """Whether the left side is the derivative of something that is not defined, and so only names the right."""
    parsed = memory.parsed(left)
    root = bare(parsed.root) if isinstance(parsed, Parsed) else None
    body = bare(root.body) if isinstance(root, Slope) else None
    name = body.name if isinstance(body, Use) else body
    if not isinstance(name, Name) or not isinstance(parsed, Parsed) or name.stem in FUNCTION_NAMES:
        return False
    known = memory.given(memory.relevant([left])).vocabulary.names
    moving = {variable.stem for variable in parsed.variables}
    return not {name.full, name.stem} & (known | moving | memory.names_in(right))


def is_solved_below(statement: Statement, memory: Memory) -> bool:
    """Whether the rows after a statement rearrange it: they bring in no name, and the last is solved for one."""
    names, relation = memory.names_in(*statement.sides), statement.sides[-1].relation
    row = statement.after
    while row and len(row.sides) > 1 and not row.goes_on:
        own = set(map(letter_of, memory.names_in(*row.sides))) - {"I"}
        if (
            not own
            or not own <= set(map(letter_of, names))
            or (row.sides[1].relation in EQUALS) != (relation in EQUALS)
        ):
            return False
        if is_zero(statement.sides[-1]) or is_zero(statement.sides[0]) or row.arrow:
            return True
        if (head := head_of(row.sides[0], row.sides[1], memory)) and not head.parameters:
            return not head.overwrites and len(statement.sides) == 2
        row = row.after
    return False
