"""The working as it will be shown: sections of sentences and aligned rows, each row with the claim that it rests on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from outcomes.status import Status
from proofs.optima.problem import opened
from symbolic.printing.sentence import joined, listed, say
from symbolic.printing.written import Written
from symbolic.terms.claims import Claim, Order, Relation
from symbolic.terms.glossary import Glossary
from symbolic.terms.tree import Index, Node


@dataclass(frozen=True)
class Row:
    """`left sign right`. Without a left side it carries on the row before. Without a claim it only states something."""

    left: Node | None
    right: Node
    reason: str = ""
    claim: Claim | None = None
    sign: Order | None = "="  # None if `right` is a whole claim
    given: tuple[Claim, ...] = ()  # what the claim may assume, beside the hypotheses
    status: Status | None = None  # once the claim has been judged


def same(left: Node, right: Node) -> Relation:
    return Relation("=", left, right)


def for_each(indices: Sequence[Index]) -> str:
    return say("for each {}", listed([Written(index, Glossary()) for index in indices])) if indices else ""


def stated(claim: Claim, reason: str = "") -> Row:
    """A row that states a claim, for each value of its indices."""
    relation, indices = opened(claim)
    reason = joined(filter(None, [reason, for_each(indices)]), ", ")
    if isinstance(relation, Relation):
        return Row(relation.left, relation.right, reason, sign=relation.sign)
    return Row(None, relation, reason, sign=None)


@dataclass
class Section:
    title: str
    parts: list[str | list[Row]] = field(default_factory=list)

    @property
    def rows(self) -> list[Row]:
        return [row for part in self.parts if isinstance(part, list) for row in part]

    def say(self, sentence: str) -> None:
        self.parts.append(sentence)

    def show(self, *rows: Row) -> None:
        """Rows that are aligned with each other."""
        if rows:
            self.parts.append(list(rows))
