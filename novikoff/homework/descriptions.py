"""What a statement, and the words round it, say of its names: shapes, properties, and conditions."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace

from novikoff.homework.claims import names_in
from novikoff.homework.memory import Memory
from novikoff.homework.premises import Assumption, Premises, Restriction
from novikoff.homework.statements import Statement
from outcomes.errors import InputError
from proofs.answers.chain import read_sides
from symbolic.formula import Formula, read
from symbolic.reader import Side
from symbolic.reader.grammar.declarations import PROPERTIES, SQUARE

_REMARK = re.compile(r"\b(?:since|as|because)[\s${}]+([A-Z])(?:[\s${}]|\\text)+(?:is )?symmetric")
_CONDITION = re.compile(r"(?:\\\w+\s*\{\s*)?(?:if|when)\b")
_PERPENDICULAR = re.compile(r"(.+?)(?:\\perp\b|⊥)(.+)")


def describe(statement: Statement, memory: Memory, premises: Premises) -> str | None:
    """Remember what is said. Gives the cause if a shape cannot be read."""
    sides, setting = statement.sides, statement.setting
    line, for_now = statement.passage.line_at(sides[0].span[0]), setting.is_conditional
    for name in _REMARK.findall(statement.passage.text) if statement.is_first else ():
        memory.take(f"{name} symmetric", True, for_now=True)
    if len(sides) == 1 and (pair := _PERPENDICULAR.fullmatch(sides[0].text)):
        premises.assume(Assumption(f"dot({pair[1]}, {pair[2]})", "0", line, for_now))
    elif len(sides) == 1 or statement.is_membership:
        return _describe_names(statement, line, memory, premises)
    elif statement.is_inequality:
        left, right = read_sides([_without_if(sides[0]), sides[1]], memory.relevant(sides))
        if isinstance(left, Formula) and isinstance(right, Formula):
            is_passing = for_now or not (setting.introduces or setting.is_supposed)
            premises.bound(left, right, sides[1].relation, line, is_passing)
    elif sides[1].relation == "≽" and sides[1].text == "0":
        memory.take(f"{sides[0].text} symmetric", True, for_now)
    elif setting.names_a_factoring:
        factors = _names(sides[1], sides[1], memory)
        premises.restrict(Restriction(factors, "a factor of a decomposition", line, False))
    return None


def _describe_names(statement: Statement, line: int, memory: Memory, premises: Premises) -> str | None:
    name, for_now = statement.sides[0], statement.setting.is_conditional
    space, error = statement.space(), None
    if space and memory.take(statement.names + name.text + space, True):
        error = memory.take(name.text + space, True)
    for word in statement.setting.properties():
        for text in (*statement.joined, *statement.names.split(", ")[:-1], name.text):
            names = _names(text, name, memory)
            if word in PROPERTIES and not (word in SQUARE and any(map(memory.is_oblong, names))):
                memory.take(f"{text}: {word}", True, for_now)
            elif word == "unit":
                for each in sorted(names):
                    premises.assume(Assumption(f"||{each}||", "1", line, for_now))
            else:
                premises.restrict(Restriction(names, "" if word.endswith("negative") else word, line, for_now))
    return error.cause if error else None


def _without_if(side: Side) -> Side:
    """The `z` of a row that ends in `if z < 0`."""
    return replace(side, tokens=side.tokens[1:]) if side.tokens[1:] and _CONDITION.match(side.text) else side


def _names(text: str | Side, near: Side, memory: Memory) -> frozenset[str]:
    with suppress(InputError):
        return frozenset(names_in(read(text, memory.relevant([near]))))
    return frozenset()
