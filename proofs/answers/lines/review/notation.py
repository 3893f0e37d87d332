"""Signs that the author of a refuted step has another convention."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofs.answers.lines import blame
from proofs.answers.lines.attempts import Attempt, derivatives, names_of
from proofs.answers.lines.conditions import unsaid
from proofs.answers.lines.review.context import SHORT
from proofs.answers.lines.statements import spaced, spelling
from proofs.answers.lines.steps import Step
from symbolic.reader.grammar.syntax import Comparison, Name, descendants, letter_of
from symbolic.reader.grammar.words import GROUPINGS
from symbolic.terms.binders import Infinity, Series
from symbolic.terms.build import terms_of
from symbolic.terms.derived import Factorial
from symbolic.terms.shapes import is_matrix
from symbolic.terms.tree import (
    Add,
    Apply,
    Binder,
    Det,
    Entry,
    Mul,
    Named,
    Node,
    Number,
    Over,
    Product,
    Sum,
    Symbol,
    Trace,
    Transpose,
)
from symbolic.terms.walk import free_indices, nodes, symbols

_CIRCULAR = ("sin", "cos", "tan")
_LABELS, _SIZES = frozenset("o"), frozenset("CDKMN")
_CALLED = re.compile(r"(?<!_ )\b([A-Za-z]+)(?: _ \w+)? \( [a-z]+ \)")  # nobody writes a(x) for a product
_MEAN = re.compile(r"(?<!_ )\b(E) [(\[|‖]")
_OPERATOR = re.compile(r"([DEFGHKLPRSTUVpq]|Phi|Psi|Gamma|Omega) is read as a function")
_COSET = re.compile(r"\+ ([HKNSUVW])(?: \)|$)")
_EVALUATED = re.compile(r"^[^\[(|].* [-+] .*[^\]] \|>? _ \w+ = \w+$")
_ONE_SOFTMAX = re.compile(r"softmax \( \w+ _ \w \)")


def doubts(step: Step, attempt: Attempt) -> Iterator[str]:
    left, *right = attempt.relation.children
    for slope in derivatives(left):
        is_kept = slope.at is not None and names_of(slope.variable) <= names_of(*right) - names_of(slope.at)
        if is_kept and attempt.verdict.mistake != "sign":
            yield "the point may be put in later"
        is_general = slope.at is None and isinstance(slope.arg, Named) and names_of(slope.arg)
        is_fixed = any(fact.value_of in names_of(slope.variable) - names_of(*right) for fact in step.memory.facts)
        is_number = not names_of(*right) and attempt.verdict.mistake == "other"
        if is_general and step.is_opening and (is_number or (is_fixed and attempt.verdict.mistake not in blame.SLIPS)):
            yield "it may be the value at a point"
    if isinstance(left, Add) and any(map(_is_idle_sum, left.children[:-1])):
        yield "the sum may reach over all its terms"
    if index := _summed_without_a_sign(attempt):
        yield f"the index {index} may be summed over without a sign"
    if attempt.verdict.mistake in ("factor", "missing-term") and (label := _label_beside_a_sum(left)):
        yield f"the sum may leave out the member {label}"
    if attempt.verdict.mistake == "order" and (size := _size_among_matrices(attempt)):
        yield f"{size} may be a size, and its names numbers"
    factors = {letter_of(name.name) for name in symbols(attempt.relation)}
    for side in step.link.sides:
        for name in factors.intersection([*_CALLED.findall(spaced(side)), *_MEAN.findall(spaced(side))]):
            yield f"{name} may be a function"
    for other in step.trial.failed:
        found = _OPERATOR.match(other.note)
        if found and found[1] in factors and all(found[1] in spelling(side) for side in step.link.sides):
            step.trial.diagnose(other)
            if other.verdict.mistake not in blame.SLIPS:
                yield f"{found[1]} may be a function"
    moving = {letter_of(name) for slope in derivatives(left) for name in names_of(slope.variable)}
    is_turned = "Sigma" in moving and attempt.verdict.mistake in ("layout", "transpose")
    if is_turned or attempt.verdict.holds_if == "Sigma is symmetric":
        yield "a covariance is symmetric"
    if not step.is_opening and any(
        step.trial.judge(near, step.rules.glance) for near in step.trial.readings.passed_over
    ):
        yield "a derivative may take only the bracket after it"
    if attempt.verdict.mistake != "sign" and (value := _unbounded_value(step)):
        yield f"nothing says over what values {value} runs"
    if attempt.verdict.mistake == "factor" and _leaves_out_on_one_side(attempt):
        yield "a sum may leave out a term without saying so"
    words = [word for side in step.link.sides for word in spelling(side)]
    is_primed = words.count("'") == 1 and attempt.relation.contains(Transpose)
    if step.is_opening and len(words) < SHORT and is_primed and not derivatives(attempt.relation):
        yield "the prime may make another name"
    for name in set.intersection(*(set(_COSET.findall(spaced(side))) for side in step.link.sides)):
        if attempt.verdict.mistake != "sign" and set(filter(str.isupper, words)) == {name}:
            yield f"{name} may be a subspace, which its multiples equal"
    if all(_EVALUATED.search(spaced(side)) for side in step.link.sides) and attempt.verdict.mistake != "sign":
        yield "the bar may put its value into all the terms"
    if any(_ONE_SOFTMAX.search(spaced(side)) for side in step.link.sides) and attempt.verdict.mistake != "sign":
        yield "the softmax of an entry may mean that entry of the softmax"
    if "e" in words and ("^" not in words or "sum" in words) and _is_finite_arithmetic(attempt):
        yield "e may be a name"
    calls = [node for node in nodes(attempt.relation) if isinstance(node, Apply)]
    if any(call.function in _CIRCULAR and isinstance(call.arg, Number) and call.arg.value >= 10 for call in calls):
        yield "an angle may be in degrees"
    is_spectral = attempt.relation.contains(Det, Trace) and attempt.verdict.mistake != "sign"
    for call in calls:
        if is_matrix(call.shape) and (call.function == "sqrt" or (is_spectral and call.function in ("exp", "log"))):
            yield f"{call.function} may be that of the matrix, and not of its entries"
    if not attempt.is_plain and any(call.function == "sign" for call in calls):
        yield "the text may give 0 a sign"
    glossary = attempt.claim.glossary
    notes = " ".join(glossary.notes)
    if "read as the Frobenius norm" in notes and attempt.verdict.mistake == "other":
        yield "the text may mean another norm"
    if "read as an inner product" in notes and attempt.verdict.mistake in ("transpose", "order", "layout"):
        yield "its names may be numbers"
    if "counted from 0" in notes and attempt.verdict.mistake != "sign" and free_indices(attempt.relation):
        yield "an index may be counted from 0"
    if "stands outside its sum" in notes and attempt.verdict._detail != "whole" and _is_reach_unclear(step):
        yield "it is not clear how far a sum reaches"
    if "standing in each" in notes and glossary.inferred:
        yield "it was read with a vector added to a matrix"
    for other in step.trial.failed:
        if other.note and other.verdict.status == "wrong" and (condition := unsaid(step.trial, other, likely=True)):
            yield f"it holds under another reading, if {condition}"


def _is_idle_sum(term: Node) -> bool:
    """Whether a sum's terms do not depend on its index, so that nothing shows where it ends."""
    return isinstance(term, Sum | Series) and term.body.free.isdisjoint(term.bound)


def _summed_without_a_sign(attempt: Attempt) -> str:
    """An index that only one side has, in a step with no sum: it is gone from the right, or stands twice there."""
    if not attempt.halves or attempt.relation.contains(Binder) or attempt.premise:
        return ""
    left, right = (set(free_indices(half)) for half in attempt.halves)
    if len(left) <= 2:  # a lost entry is then likelier
        return ""
    entries = [node for node in nodes(attempt.halves[1]) if isinstance(node, Entry)]
    twice = {index for index in right - left if sum(index in entry.free for entry in entries) > 1}
    return min((index.name for index in (twice if right - left else left - right)), default="")


def _label_beside_a_sum(root: Node) -> str:
    """The o of a derivative by `u_o` of a sum over `u_k`. Nobody counts with that letter, so it marks another case."""
    slopes = (slope for slope in derivatives(root) if slope.arg.contains(Sum))
    return min({index.name for slope in slopes for index in free_indices(slope.variable)} & _LABELS, default="")


def _size_among_matrices(attempt: Attempt) -> str:
    """The D of `D H + H K`, if nothing but their capitals makes the names matrices."""
    names = {name.name for name in symbols(attempt.relation)}
    is_bare = all(isinstance(node, Add | Mul | Symbol | Number) for node in nodes(*attempt.relation.children))
    if not is_bare or not names <= attempt.claim.glossary.inferred:
        return ""
    return min((name for name in names if letter_of(name) in _SIZES), default="")


def _is_finite_arithmetic(attempt: Attempt) -> bool:
    return not names_of(attempt.relation) and not attempt.relation.contains(Infinity, Factorial)


def _is_reach_unclear(step: Step) -> bool:
    """Whether both sides hold a sum, and reading it over the terms after it shows no plain slip either."""
    reaching = [other for other in step.trial.failed if other.note == GROUPINGS["reach"]]
    for other in reaching:
        if other.verdict.status == "wrong":
            step.trial.diagnose(other)
    is_clear = any(other.verdict.mistake in blame.MISCOPIED for other in reaching)
    return not is_clear and all("sum" in spelling(side) for side in step.link.sides)


def _unbounded_value(step: Step) -> str:
    """The x of `\\sum_x x f(x)`. That it runs from 1 is only a guess."""
    for parsed in step.memory.readable(*step.link.sides):
        for loop in parsed.loops:
            used = {part.full for part in descendants(loop.body) if isinstance(part, Name)}
            compared = (part for part in descendants(loop.body) if isinstance(part, Comparison))
            used -= {part.full for each in compared for part in descendants(each) if isinstance(part, Name)}
            is_open = not loop.above and all(isinstance(item, Name) for item in loop.below)
            if is_open and (values := loop.letters & used):
                return min(values)
    return ""


def _leaves_out_on_one_side(attempt: Attempt) -> bool:
    """Whether only one side has a sum that skips a term, and does not write that term out beside it."""
    sides = attempt.relation.children
    skipping = [side for side in sides if any(isinstance(node, Over) and node.conditions for node in nodes(side))]
    return len(skipping) == 1 and all(term.contains(Sum, Product) for term in terms_of(skipping[0]))
