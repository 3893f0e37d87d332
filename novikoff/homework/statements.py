"""A formula cut into its statements, and what the spelling of one shows before it is read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from novikoff.homework.passages import Passage
from novikoff.homework.prose import Setting
from symbolic.reader import Macros, Side, split_chain

ARROWS = ("=>", "<=>")
ORDERS = ("<", "<=", ">", ">=")

_SPACE = re.compile(r"\bR\b|⦃ (?:[-+] |± )?[01] , [-+ ]*1 ⦄|⦃ ± 1")
_SYMMETRIC = re.compile(r"S(?:_(\+*))?\^(\w+)(?:_(\+*))?")


@dataclass(frozen=True, eq=False)
class Statement:
    """A chain, or the part of one between two arrows."""

    sides: list[Side]
    passage: Passage
    setting: Setting
    names: str = ""  # the `x, ` of `x, y \in R^n`
    has_arrow: bool = False
    is_first: bool = True  # in its formula

    @property
    def joined(self) -> list[str]:
        """The `A` of "$A$ and $B$ are symmetric", for the statement `B`. It must be in the same space."""
        (_, *space), *others = (
            re.split(r"\\in\b|∈", text.strip()) for text in (self.passage.text, *self.setting.listed)
        )
        return [
            name for name, *own in others if "".join(own).split() == "".join(space).split() and self.setting.is_plural
        ]

    @property
    def is_inequality(self) -> bool:
        return len(self.sides) == 2 and not self.sides[0].relation and self.sides[1].relation in ORDERS

    @property
    def solved_for(self) -> str | None:
        """The x of `x = 11`, unless it follows "where" or "with"."""
        left, *others = self.sides
        is_value = others and others[0].relation == "=" and len(left.tokens) == 1 and not self.setting.explains
        return left.tokens[0].text if is_value else None

    @property
    def is_membership(self) -> bool:
        return len(self.sides) == 2 and self.sides[1].relation == "in"

    @property
    def is_unclosed(self) -> bool:
        """Whether an open bracket has swallowed its `=`."""
        signs = [token.text for token in self.sides[0].tokens if token.kind == "sign"]
        return len(self.sides) == 1 and "=" in signs and sum(map(signs.count, "([{")) > sum(map(signs.count, ")]}"))

    @property
    def is_symmetry(self) -> bool:
        """Whether it opens with `A = A^T`."""
        left, right = ("".join(t.text for t in side.tokens if t.text not in "{}") for side in self.sides[:2])
        return self.sides[1].relation == "=" and right in (left + "^T", left + "^top", left + "'")

    def space(self) -> str | None:
        """What a membership such as `x \\in R^n` declares of its name, as it would follow the name in `given`."""
        if not self.is_membership:
            return None
        words = [token.text for token in self.sides[1].tokens]
        if found := _SYMMETRIC.fullmatch(re.sub("[{}]", "", "".join(words))):
            is_definite = "++" in (found[1], found[3])
            return f": {found[2]} x {found[2]} {'positive definite' if is_definite else 'symmetric'}"
        return rf" \in {self.sides[1].text}" if _SPACE.search(" ".join(words)) else None

    def line_of(self, side: Side) -> int:
        """The line of the relation before a side."""
        return self.passage.line_at(side.relation_span[0])


def statements_in(passage: Passage, setting: Setting, macros: Macros) -> Iterator[Statement]:
    chains = split_chain(passage.text, macros=macros).chains
    names, is_first = "", True
    for k, chain in enumerate(chains, start=1):
        if len(chain) == 1 and not chain[0].relation and k < len(chains):
            names += chain[0].text + ", "
            continue
        cuts = [0, *(k for k, side in enumerate(chain) if k and side.relation in ARROWS), len(chain)]
        for start, end in pairwise(cuts):
            has_arrow = len(cuts) > 2 or chain[0].relation in ARROWS
            yield Statement(chain[start:end], passage, setting, names, has_arrow, is_first)
            is_first = False
        names = ""


def in_order(statements: list[Statement]) -> list[Statement]:
    """A sentence's statements, with first what the others need: shapes, conditions, and what follows "where"."""
    shapes = [s for s in statements if any(side.relation == "in" for side in s.sides)]
    continued = {s for s, after in pairwise(statements) if after.sides[0].relation}
    conditions = [s for s in statements if s.is_inequality and not s.is_first and s not in continued]
    explaining = [s for s in reversed(statements) if s.setting.explains]
    return list(dict.fromkeys([*shapes, *explaining, *conditions, *statements]))
