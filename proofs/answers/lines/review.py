"""A last look before a step of a document is ticked or accused."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from proofs.answers.lines import blame, context, limits
from proofs.answers.lines.attempts import Attempt, derivatives, named_in, names_of
from proofs.answers.lines.conditions import unsaid
from proofs.answers.lines.context import JUST_ABOVE, SHORT
from proofs.answers.lines.marks import Mark
from proofs.answers.lines.statements import is_derivative, is_zero, spaced, spelling
from proofs.answers.lines.steps import Step
from proofs.answers.verdict import Verdict
from symbolic.printing.sentence import say
from symbolic.probability import involves
from symbolic.reader.grammar.syntax import Comparison, Name, Parsed, descendants, letter_of
from symbolic.reader.grammar.words import GROUPINGS
from symbolic.reader.lexing.tokens import ROW, WIDE
from symbolic.terms.binders import Infinity
from symbolic.terms.build import terms_of
from symbolic.terms.calls import FunctionSymbol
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
    Power,
    Product,
    Sum,
    Symbol,
    Trace,
    Transpose,
)
from symbolic.terms.walk import free_indices, nodes, symbols

_CIRCULAR = ("sin", "cos", "tan")
_SCALES = frozenset(["sigma", "tau", "s"])
_LABELS, _SIZES = frozenset("o"), frozenset("CDKMN")
_NUMBER = re.compile(r"[\d.]+")
_DIGITS = re.compile(r"[-+]?[\d.]+")
_CALLED = re.compile(r"(?<!_ )\b([A-Za-z]+)(?: _ \w+)? \( [a-z]+ \)")  # nobody writes a(x) for a product
_MEAN = re.compile(r"(?<!_ )\b(E) [(\[|‖]")
_OPERATOR = re.compile(r"([DEFGHKLPRSTUVpq]|Phi|Psi|Gamma|Omega) is read as a function")
_OPTIMUM = re.compile(r"(?:arg ?)?(?:min|max)")
_CONSTRAINED = re.compile(r"\bs\. ?t\b|subject")
_CITED = re.compile(r"(?:frac \( \d+ \) )?\( \d+ \)(?: [-+/] \( \d+ \))*")
_ANGLED = re.compile(r"<[^<>=]{1,30},[^<>=]{1,30}>\s*$")
_E_NOTATION = re.compile(r"(?:- )?[\d.]+ e \^ - \d+")
_ZEROED = re.compile(r"brace.*[_^]\{?\s*=?\s*0\b", re.S)
_ENDS_IN_A_CONSTANT = re.compile(r"\+ (?:[cC]|const\w*)$")
_COSET = re.compile(r"\+ ([HKNSUVW])(?: \)|$)")
_LONE = re.compile(r"\w+(?: _ \w+)?")
_EVALUATED = re.compile(r"^[^\[(|].* [-+] .*[^\]] \|>? _ \w+ = \w+$")
_PARTIAL_AND_TOTAL = re.compile(r"frac partial \w+ partial \w+"), re.compile(r"frac d ?[A-Za-z]+ d ?[A-Za-z]+\b")
_ONE_SOFTMAX = re.compile(r"softmax \( \w+ _ \w \)")
_BARE_NEGATIVE = re.compile(r"(?:^|[({*+]|cdot|times) ?- [\d.]+ \^ (?:{ )?2\b")
_GROWTH = re.compile(r"\b(?:O|Theta|Omega) \(")


def reviewed(step: Step, mark: Mark) -> Mark:
    """The mark, or a doubt in its place if there is a sign that the step was not read as meant."""
    if mark.holds and mark.attempt and (why := next(limits.against_the_proof(step.trial, mark.attempt), "")):
        doubt = Verdict("undecided", say("This holds as it was read, but {}.", why))
        return replace(
            mark, verdict=replace(doubt, reference=mark.halves[0], answer=mark.halves[1]) if mark.halves else doubt
        )
    is_suspect = mark.is_wrong or mark.refutation is not None
    if not is_suspect or not (why := next(_doubts(step, mark.attempt), "")):
        return mark
    verdict = mark.verdict if mark.verdict is None else blame.doubted(mark.verdict, why)
    return replace(mark, verdict=verdict, refutation=None)


def _doubts(step: Step, attempt: Attempt | None) -> Iterator[str]:
    yield from _of_the_place(step, attempt.verdict if attempt else None)
    yield from context.doubts(step, attempt)
    if attempt:
        yield from limits.against_the_accusation(step.trial, attempt)
        yield from _of_the_names(step, attempt)
        yield from _of_the_notation(step, attempt)


def _of_the_place(step: Step, verdict: Verdict | None) -> Iterator[str]:
    """Signs that the two sides were not meant as equal, or not by themselves."""
    statement, link = step.statement, step.link
    sides = [spaced(side) for side in link.sides]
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
    if _ANGLED.search(link.left.place.source[: link.left.place.start]):
        yield "< and > may be the brackets of an inner product"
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
    if sides[1] in ("frac 0 0", "0 / 0", "frac ∞ ∞"):
        yield "it may only name the form of a limit"
    if verdict is None:
        return
    is_scaled = verdict.mistake == "factor" and verdict._detail == "whole"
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
    if is_scaled and (is_zero(statement.sides[0]) or any(side.relation == "∝" for side in statement.sides)):
        yield "the chain may hold only up to a factor"
    ends_in_one = spelling(statement.sides[-1]) == ("1",) and link.right in statement.sides[-2:-1]
    if ends_in_one and verdict.mistake == "exponent":
        yield "both sides may be said to be 1"
    if len(statement.sides) > 2 and not link.premise and all(map(_LONE.fullmatch, map(spaced, statement.sides))):
        yield "it may give its names a value"


def _of_the_names(step: Step, attempt: Attempt) -> Iterator[str]:
    """Signs that a name no longer means what an earlier line said."""
    link, relation, gap = step.link, attempt.relation, step.memory.gap
    defined = {node.name for node in named_in(attempt.claim.node)}
    is_twinned = len({_DIGITS.sub("", "".join(spelling(side))) for side in link.sides}) == 1
    if is_twinned and involves(relation) and len(link.right.tokens) < SHORT:
        yield "it may say what the distribution is"
    if (
        is_twinned
        and step.is_opening
        and names_of(relation)
        and not (link.premise or link.is_order or derivatives(relation))
    ):
        yield "it may equate two values of one formula, to be solved"
    is_unmended = blame.is_unmended(attempt.verdict)
    is_mixed = any(fact.right.relation != "=" for fact in attempt.premise) and not link.is_order
    is_told = step.statement.cue.is_inline and step.statement.cue.is_worded
    if attempt.premise and (is_mixed or (is_unmended and (gap or is_told))) and not step.statement.is_next_row:
        yield "the arrow may define or describe, and not conclude"
    if step.is_opening and defined and step.statement.cue.stance == "solves" and not names_of(relation):
        yield f"it may be an equation to be solved for {min(defined)}"
    if not step.is_opening and attempt.verdict.mistake == "factor" and _brings_in_names(attempt):
        yield "a calculation may go on from its last result, as in 6/3 = 2 v"
    if _holds_of_any_names(step, attempt):
        yield f"it holds if {min(defined, default='a name')} is not meant as an earlier line defines it"
    for name in sorted(names_of(relation.children[0]) ^ names_of(relation.children[-1])):
        is_lost = attempt.verdict._detail == "whole" and getattr(attempt.verdict._by, "name", "") == name
        if name[0].isupper() and is_lost and step.memory.unread(name):
            yield f"{name} may be a matrix"
    members = {
        node.name.rstrip("_") for node in nodes(relation) if isinstance(node, FunctionSymbol) and node.is_sequence
    }
    for name in sorted(members & attempt.claim.glossary.inferred & {name.name for name in symbols(relation)}):
        yield f"the members of {name} may be its entries"
    if _is_reparametrised(attempt):
        yield "a function of a name may be written again as one of its square"
    if link.is_leap and (is_unmended or not (names_of(relation) or attempt.verdict.mistake == "sign")):
        yield "the side that cannot be read may end its chain"
    if attempt.verdict.mistake in blame.MISCOPIED and attempt.halves and attempt.is_plain:
        # One that stands on both sides is any name.
        defined -= set.intersection(*({node.name for node in named_in(half)} for half in attempt.halves))
    if link.is_leap and defined:
        yield f"the side that cannot be read may give {min(defined)} another meaning"
    for entry in attempt.entries:
        if entry.has_rival and entry.name in defined and entry.line != step.statement.line_of(link.right):
            yield f"{entry.name} is defined in more than one way, up to line {entry.line}"


def _brings_in_names(attempt: Attempt) -> bool:
    return attempt.halves is not None and not names_of(attempt.halves[0]) and bool(names_of(attempt.halves[1]))


def _is_reparametrised(attempt: Attempt) -> bool:
    """Whether a function of `sigma` is called with `sigma^2`."""
    rules = [defined for entry in attempt.entries if entry.in_prose for defined in entry.given.defined.values()]
    own = {name.full for defined in rules for name in defined.parameters} & _SCALES
    given = (argument for node in named_in(attempt.relation) for argument in node.arguments)
    return any(isinstance(argument, Power) and names_of(argument) & own for argument in given)


def _holds_of_any_names(step: Step, attempt: Attempt) -> bool:
    """Whether it is a rule in its own right, once definitions are forgotten. Those just above stay, if all was read."""
    since = step.statement.line_of(step.link.right) - JUST_ABOVE * (not step.memory.gap)
    old = [entry for entry in attempt.prose_definitions if entry.line <= since]
    bare = step.trial.readings.read(lambda entries: [entry for entry in entries if entry not in old]) if old else None
    return bool(bare and not is_zero(step.link.right) and step.trial.judge(bare, step.rules.glance))


def _of_the_notation(step: Step, attempt: Attempt) -> Iterator[str]:
    """Signs that the author has another convention."""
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
    for fact in step.memory.facts if attempt.verdict._detail == "index" else ():
        case = [*spelling(fact.left), *spelling(fact.right)]
        if fact.right.relation == "=" and len(case) == 2 and set(case) <= set(words):
            yield f"line {fact.line} sets {case[0]} equal to {case[1]}"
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


def _summed_without_a_sign(attempt: Attempt) -> str:
    """An index that only one side has, in a step with no sum: it is gone from the right, or stands twice there."""
    if not attempt.halves or attempt.relation.contains(Binder) or attempt.premise:
        return ""
    left, right = (set(free_indices(half)) for half in attempt.halves)
    entries = [node for node in nodes(attempt.halves[1]) if isinstance(node, Entry)]
    twice = {index for index in right - left if sum(index in entry.free for entry in entries) > 1}
    is_of_indices = len(left) > 2  # with fewer, a lost entry is likelier
    return min((index.name for index in (twice if right - left else left - right)), default="") * is_of_indices


def _label_beside_a_sum(root: Node) -> str:
    """The o of a derivative by `u_o` of a sum over `u_k`. Nobody counts with that letter, so it marks another case."""
    slopes = (slope for slope in derivatives(root) if slope.arg.contains(Sum))
    return min({index.name for slope in slopes for index in free_indices(slope.variable)} & _LABELS, default="")


def _size_among_matrices(attempt: Attempt) -> str:
    """The D of `D H + H K`, if nothing but their capitals makes the names matrices."""
    names = {name.name for name in symbols(attempt.relation)}
    is_bare = all(isinstance(node, Add | Mul | Symbol | Number) for node in nodes(*attempt.relation.children))
    is_guessed = names <= attempt.claim.glossary.inferred
    return min((name for name in names if letter_of(name) in _SIZES), default="") * (is_bare and is_guessed)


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
    for side in step.link.sides:
        for loop in parsed.loops if isinstance(parsed := step.memory.parsed(side), Parsed) else ():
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
