"""Signs that the two sides of a refuted step were not meant as equal, or not by themselves."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from proofs.answers.lines import blame
from proofs.answers.lines.statements import has_words, is_derivative, is_zero, spaced, spelling
from proofs.answers.lines.steps import Step
from proofs.answers.verdict import Verdict
from symbolic.reader.lexing.tokens import ROW, WIDE

_NUMBER = re.compile(r"[\d.]+")
_OPTIMUM = re.compile(r"(?:arg ?)?(?:min|max)")
_CONSTRAINED = re.compile(r"\bs\. ?t\b|subject")
_CITED = re.compile(r"(?:frac \( \d+ \) )?\( \d+ \)(?: [-+/] \( \d+ \))*")
_E_NOTATION = re.compile(r"(?:- )?[\d.]+ e \^ - \d+")
_ZEROED = re.compile(r"brace.*[_^]\{?\s*(?:=?\s*0\b|(?:\\\w+\{)?\s*const)", re.S)
_ENDS_IN_A_CONSTANT = re.compile(r"\+ (?:[cC]|const\w*)$")
_LONE = re.compile(r"\w+(?: _ \w+)?")
_PARTIAL_AND_TOTAL = re.compile(r"frac partial \w+ partial \w+"), re.compile(r"frac d ?[A-Za-z]+ d ?[A-Za-z]+\b")
_BARE_NEGATIVE = re.compile(r"(?:^|[({*+]|cdot|times) ?- [\d.]+ \^ (?:{ )?2\b")
_SHAPE = re.compile(r"(?:\( )?\d+ times \d+(?: \))?")
_ONLY_SHAPES = re.compile(r"(?:[()+ ]|cdot|times)*")
_GROWTH = re.compile(r"\b(?:O|Theta|Omega) \(")


def cut_short(step: Step) -> Iterator[str]:
    if step.statement.cue.is_cut and step.link.right.tokens is step.statement.sides[-1].tokens:
        yield "the next formula may go on with its right side"


def doubts(step: Step, verdict: Verdict | None) -> Iterator[str]:
    statement, link = step.statement, step.link
    sides = [spaced(side) for side in link.sides]
    if step.memory.unread_case == step.memory.thought and step.memory.names_in(*link.sides):
        yield "it speaks of another case, which was not understood"
    if any(has_words(before) and side is link.left for before, side in pairwise(statement.sides)):
        yield "its left side may end a condition"
    if link.left.relation == "->" and statement.goes_on and not step.memory.names_in(*link.sides):
        yield "it may go on from what stands before the arrow"
    if statement.cue.is_resumed and link.right.tokens is statement.sides[0].tokens:
        yield "the words before it may start another calculation"
    if step.is_opening and (sides[0].startswith("+") or (statement.names and not step.memory.names_in(*link.sides))):
        yield "it may go on with what stands before it"
    if all(map(_GROWTH.search, sides)) or _GROWTH.match(spaced(statement.sides[-1])):
        yield "it may speak of orders of growth"
    if _OPTIMUM.match(sides[0]) and _CONSTRAINED.search(link.left.place.source, link.left.place.end):
        yield "its constraints stand after it"
    is_tabled = link.right.relation == "=" or statement.goes_on or not (step.is_opening or link.right.relation in "<>")
    if is_tabled and all(map(_NUMBER.fullmatch, sides)):
        yield "the two numbers may be cells of a table, or a bound and its rounding"
    if link.right.place.source[slice(*link.right.relation_span)] in (r"\equiv", "≡") and len(statement.sides) > 2:
        yield "≡ may define, or join two equations"
    if any(map(_CITED.fullmatch, sides)):
        yield "the numbers in brackets may be those of equations"
    starts = [token for token in link.right.tokens[1:] if token.gap >= ROW and token.text == "-"]
    if starts and is_zero(statement.sides[-1]):
        yield "a row that opens with a minus may be an equation of its own"
    is_last = link.right.tokens is statement.sides[-1].tokens
    if is_last and _NUMBER.fullmatch(sides[1]) and statement.cue.has_unit:
        yield "a unit follows its number"
    if is_last and is_derivative(statement.sides[0]) and is_zero(link.right) and (link.premise or not step.is_opening):
        yield "it may set the derivative to 0"
    if all(pattern.search(" ".join(sides)) for pattern in _PARTIAL_AND_TOTAL):
        yield "it may tell partial derivatives from total ones"
    if _E_NOTATION.fullmatch(sides[1]) and not {"e", "exp"} & set(spelling(link.left)):
        yield "e may stand for a power of ten"
    if sides[1].endswith(("* 100", "cdot 100", "times 100")) and "%" in statement.sides[-1].text:
        yield "the factor 100 may turn it into per cent"
    if (
        any(_BARE_NEGATIVE.search(" ".join(t.text for t in side.tokens)) for side in link.sides)
        and len(statement.sides) > 2
    ):
        yield "a negative number that is squared may lack its brackets"
    if _SHAPE.fullmatch(sides[1]) and "(" in sides[0] and _ONLY_SHAPES.fullmatch(_SHAPE.sub("", sides[0])):
        yield "its numbers may be shapes"
    if sides[1] in ("frac 0 0", "0 / 0", "frac ∞ ∞"):
        yield "it may only name the form of a limit"
    if verdict is None:
        return
    best = step.trial.best
    is_whole = verdict._detail == "whole" or (best is not None and best.verdict._detail == "whole")
    is_scaled = verdict.mistake == "factor" and is_whole
    is_lossy = verdict.mistake in ("missing-term", "other") or (is_scaled and not link.premise)
    if is_lossy and (statement.cue.is_loose or _ZEROED.search(link.left.text)):
        yield "the text leaves something out on purpose"
    end = link.right.tokens[-1]
    if not is_last and end.gap >= WIDE and end.kind != "sign" and verdict.mistake != "sign":
        yield "its last name may start another statement"
    is_unmended = blame.is_unmended(verdict)
    if is_unmended and all(map(_ENDS_IN_A_CONSTANT.search, sides)):
        yield "its constant may take in other terms"
    if is_unmended and statement.cue.follows_words and link.right.tokens is statement.sides[0].tokens:
        yield "the words before it may name an operation"
    if link.premise and statement.cue.is_inline and not statement.arrow and verdict.mistake not in blame.SLIPS:
        yield "it may stand beside the equation before it, and not follow from it"
    if statement.arrow and step.is_opening and not link.premise and verdict.mistake not in blame.SLIPS:
        yield "what it is said to follow from was not read"
    is_proportional = any(side.relation == "∝" for side in statement.sides) or spaced(statement.sides[0])[:3] == "arg"
    if (is_scaled or is_lossy) and (is_proportional or is_zero(statement.sides[0])):
        yield "the chain may hold only up to a constant"
    ends_in_one = spelling(statement.sides[-1]) == ("1",) and link.right in statement.sides[-3:-1]
    if ends_in_one and verdict.mistake == "exponent":
        yield "both sides may be said to be 1"
    if len(statement.sides) > 2 and not link.premise and all(map(_LONE.fullmatch, map(spaced, statement.sides))):
        yield "it may give its names a value"
