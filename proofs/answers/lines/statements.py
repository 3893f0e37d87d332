"""A text cut into its statements, and what their spelling shows before any name has a meaning."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile
from typing import Literal

from symbolic.reader import Side
from symbolic.reader.grammar.claims import ARROWS, ORDERS
from symbolic.reader.lexing.tokens import WIDE

JUDGED = frozenset([*ORDERS, "≈"])
EQUALS = ("=", ":=")

Stance = Literal["", "introduces", "supposes", "cites", "solves", "concludes", "asks", "denies"]


@dataclass(frozen=True)
class Cue:
    """What the words round a statement say of it."""

    stance: Stance = ""
    passing: bool = False  # it holds only to the end of its train of thought, as after "if"
    general: bool = False  # it is said of all values
    justified: bool = False  # words give a reason for it
    is_later: bool = False  # it speaks of the time after an update
    explains: bool = False  # the statements before it need it, as after "where"
    is_inline: bool = False
    is_worded: bool = False  # its sentence says more than "so we get", and that may be a condition
    is_loose: bool = False  # its sentence leaves something out, as "up to a constant" does
    follows_words: bool = False
    is_option: bool = False  # "or" joins it to another
    has_unit: bool = False  # a unit or a word such as "million" follows it
    base: str = ""  # of its logarithms, if "bits" or "nats" follows it
    is_goal: bool = False  # it is what is to be shown
    is_cut: bool = False  # the next formula opens with a sign, and may go on with its last side
    is_resumed: bool = False  # it starts with a relation, after words that open a case


@dataclass(frozen=True, eq=False)
class Statement:
    """A chain of relations, or the part of one between two arrows."""

    sides: tuple[Side, ...]
    line_at: Callable[[int], int]
    cue: Cue = field(default_factory=Cue)
    arrow: Side | None = None  # its first side, if an arrow stands before that
    names: tuple[Side, ...] = ()  # the `x` of `x, y \in R^n`
    is_row: bool = False  # it comes straight after another statement of its formula
    after: Statement | None = field(default=None, repr=False)  # the next one of its formula
    source: object = None
    cases: tuple[Statement, ...] = field(default=(), repr=False)  # the "for x > 0" that follow it in its sentence

    @property
    def goes_on(self) -> bool:
        """Whether it starts with a relation, and so carries on the chain before it."""
        return self.sides[0].relation not in ("", *ARROWS)

    @property
    def is_next_row(self) -> bool:
        """Whether it follows another statement of its formula with no arrow between them."""
        return self.is_row and self.arrow is None

    @property
    def has_equivalent(self) -> bool:
        """Whether a two-way arrow follows it. It must then follow from the next statement, as no definition does."""
        return self.after is not None and self.after.arrow is not None and self.after.arrow.relation == "<=>"

    @property
    def declares(self) -> bool:
        """Whether it is a membership, a signature or a distribution."""
        if len(self.sides) != 2:
            return False
        relation = self.sides[1].relation
        return relation in ("in", "~=") or (relation == "->" and ":" in spelling(self.sides[0]))

    def line_of(self, side: Side) -> int:
        """The line of the relation before a side."""
        return self.line_at(side.relation_span[0])


def spelling(side: Side) -> tuple[str, ...]:
    """A side without its layout, by which it is known again."""
    shown = (token for token in side.tokens if token.text not in "{}")
    return tuple(t.place.text if t.kind == "fault" else t.text + t.accent.replace("vec", "") for t in shown)


def spaced(side: Side) -> str:
    """Its spelling as one text, for patterns."""
    return " ".join(spelling(side))


def is_zero(side: Side) -> bool:
    return spelling(side) == ("0",)


def is_fraction_of_differentials(side: Side) -> bool:
    """Whether a side is a derivative written as a fraction, which courses lay out in either way."""
    words = spelling(side)
    return words[:1] == ("frac",) and len(words) > 2 and (words[1] == "partial" or words[1].startswith("d"))


def is_derivative(side: Side) -> bool:
    return bool({"nabla", "partial", "grad"} & set(spelling(side))) or is_fraction_of_differentials(side)


def has_words(side: Side) -> bool:
    """Whether words that were not understood stand in a side. They may end its chain."""
    return any(token.kind == "fault" and token.place.text.startswith((r"\text", r"\mbox")) for token in side.tokens)


def is_unclosed(side: Side) -> bool:
    """Whether a bracket that is never closed hides a relation."""
    words = spelling(side)
    return "=" in words and words.count("(") + words.count("[") > words.count(")") + words.count("]")


def opening(side: Side) -> Side:
    """The side as the first of a statement."""
    return replace(side, relation="")


def statements_in(chains: Sequence[Sequence[Side]], line_at: Callable[[int], int]) -> list[Statement]:
    """The statements of one formula, in order."""
    found: list[Statement] = []
    names: list[Side] = []
    is_listing = False  # whether the names of a "for all" may go on
    for k, whole in enumerate(chains, start=1):
        chain = _unquantified(whole)
        if is_listing and chain and _opens_with_a_variable(chain[0]):
            chain[0], names = _from(chain[0], 1), []
        is_listing = not chain or (is_listing and len(chain) == 1)
        if len(chain) == 1 and not chain[0].relation and k < len(chains):
            names.append(chain[0])
            continue
        for piece in _pieces(chain):
            arrow = piece[0] if piece[0].relation in ARROWS else None
            if len(piece) > 2:  # as in X = [...] \in R^{n x d}
                found += [Statement((opening(piece[0]), s), line_at) for s in piece[1:] if s.relation == "in"]
                piece = [piece[0], *(side for side in piece[1:] if side.relation != "in")]
            name = piece.pop() if len(piece) > 1 and _is_named_last(piece[-1]) else None
            if len(piece) > 1 or piece[0].relation or not name:
                found.append(Statement(tuple(piece), line_at, arrow=arrow, names=tuple(names), is_row=bool(found)))
            if name:
                found.append(Statement(_turned_round(piece[-1], name), line_at))
            names = []
    for k in reversed(range(len(found) - 1)):
        found[k] = replace(found[k], after=found[k + 1])
    return found


def _opens_with_a_variable(side: Side) -> bool:
    r"""Whether it starts with the last name of a "for all", as the Q of `\forall P, Q \quad KL(P, Q) \ge 0`."""
    return len(side.tokens) > 1 and (side.tokens[1].gap >= WIDE or side.tokens[1].text == ":")


def _from(side: Side, start: int) -> Side:
    tokens = side.tokens[start + (side.tokens[start].text == ":") :] or side.tokens
    return replace(side, tokens=tokens, place=tokens[0].place.to(tokens[-1].place))


def _is_named_last(side: Side) -> bool:
    return side.relation == "=" and len(side.tokens) > 1 and side.tokens[0].text == ":"


def _turned_round(formula: Side, name: Side) -> tuple[Side, Side]:
    """`formula =: name` as `name := formula`."""
    tokens = name.tokens[1:]
    left = replace(name, relation="", tokens=tokens, place=tokens[0].place.to(tokens[-1].place))
    return left, replace(formula, relation=":=", relation_span=name.relation_span)


def _pieces(chain: list[Side]) -> Iterator[list[Side]]:
    """The chain cut at its arrows. A plain arrow between two statements is one of them."""
    for k, side in enumerate(chain[:-1]):
        if side.relation == "->" and chain[k + 1].relation in JUDGED and (not k or chain[k - 1].relation in JUDGED):
            chain[k] = replace(side, relation="=>")
    cuts = [0, *(k for k, side in enumerate(chain) if k and side.relation in ARROWS), len(chain)]
    yield from (chain[start:end] for start, end in pairwise(cuts) if start < end)


def _unquantified(chain: Sequence[Side]) -> list[Side]:
    """A chain without its "for all i". Whoever reads the words round it notes that."""
    kept: list[Side] = []
    for side in chain:
        signs = [token.text for token in side.tokens]
        if "∀" not in signs:
            kept.append(side)
            continue
        at = signs.index("∀")
        tokens = side.tokens[:at] or side.tokens[3 if signs[2:3] == [":"] else 2 :]
        if tokens:
            kept.append(replace(side, tokens=tokens, place=tokens[0].place.to(tokens[-1].place)))
        if at or not tokens:
            break
    return kept


def _is_a_case(statement: Statement) -> bool:
    is_bound = all(side.relation in ("<", "<=", ">", ">=") for side in statement.sides[1:])
    return is_bound and not statement.goes_on and (statement.cue.explains or statement.is_next_row)


def in_order(statements: Sequence[Statement]) -> list[Statement]:
    """A sentence's statements, with first what the others need: declarations, and what follows "where"."""
    statements = [replace(s, cases=tuple(takewhile(_is_a_case, statements[k + 1 :]))) for k, s in enumerate(statements)]
    declaring = [s for s in statements if s.declares]
    explaining = [s for s in reversed(statements) if s.cue.explains]
    return list(dict.fromkeys([*declaring, *explaining, *statements]))
