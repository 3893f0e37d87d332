"""What a text has said that the reader cannot take in. A verdict that goes against it is only a doubt."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from outcomes.budget import budget
from outcomes.errors import InputError
from proofs.answers.lines import edits
from proofs.answers.lines.attempts import GLANCE, SEARCH, Attempt, derivatives, is_equation, named_in, names_of
from proofs.answers.lines.blame import needs_symmetry
from proofs.answers.lines.memory import Fact
from proofs.answers.lines.numerals import has_plain_log, in_base
from proofs.answers.lines.readings import Readings
from proofs.answers.lines.trial import Trial
from proofs.judge import judge
from proofs.kernel.existence import requirements
from symbolic.probability import involves
from symbolic.reader.grammar.syntax import Factors, Name, Parsed, Syntax, Use
from symbolic.reader.meaning.habits import is_vector
from symbolic.refutation import witness
from symbolic.terms import build, tree
from symbolic.terms.binders import Infinity, Integral
from symbolic.terms.claims import Claim, Relation
from symbolic.terms.tree import Apply, Named, Node, Norm
from symbolic.terms.walk import nodes, substitute, symbols
from symbolic.values.ranges import is_estimate

_SIGNS = frozenset(["*", "circ", "["])
_FAR = build.number(10**9)  # stands in for infinity


def against_the_reading(trial: Trial, attempt: Attempt) -> Iterator[str]:
    """Why neither a proof nor a counterexample of this attempt says anything of what the author wrote."""
    memory, relation = trial.memory, attempt.relation
    if line := _line_of_a_passed_range(attempt):
        yield f"it uses a definition outside the range that line {line} gives it"
    if "spectral" in memory.said_loosely("norm") and any("Frobenius" in n for n in attempt.claim.glossary.notes):
        yield "the text speaks of the spectral norm"
    written = {token.place.text.lstrip("\\") for side in trial.link.sides for token in side.tokens}
    for sign in sorted(written & _SIGNS):
        if memory.said_loosely(sign) and (sign == "[" or not all(name.is_scalar for name in symbols(relation))):
            yield f"the text gives {sign} a meaning of its own"
    for name in symbols(relation):
        if "oblong" in memory.said_loosely(name.name) and name.shape[0] == name.shape[1]:
            yield f"the text says that {name.name} is not square"
        if "complex" in memory.said_loosely(name.name) and _needs_real_numbers(relation):
            yield f"the text says that {name.name} is complex"


def _needs_real_numbers(claim: Claim) -> bool:
    is_partial = any(isinstance(node, Apply) and node.function in ("abs", "sqrt", "log") for node in nodes(claim))
    return is_partial or claim.contains(Norm) or not is_equation(claim)


def against_the_accusation(trial: Trial, attempt: Attempt) -> Iterator[str]:
    """Why a step that fails as it was read may hold as it was meant."""
    yield from against_the_reading(trial, attempt)
    said, relation = trial.memory.said_loosely, attempt.relation
    if "other" in said("norm") and relation.contains(Norm) and attempt.verdict.mistake != "sign":
        yield "the text speaks of another norm"
    if said("matrices") and (needs_symmetry(attempt) or attempt.verdict.mistake == "transpose"):
        yield "the text calls a matrix symmetric, and does not name it"
    if said("products") and attempt.verdict.mistake == "order":
        yield "the text speaks of matrices that commute"
    if said("entries") and isinstance(attempt.verdict._by, tree.Entry):
        yield "the text speaks of a vector of ones"
    if said("derivative") and any(len(named_in(slope)) > 1 for slope in derivatives(relation)):
        yield "the text may hold a defined name fixed"
    if "Laplacian" in said("nabla") and any(slope.order == 2 for slope in derivatives(relation)):
        yield "the text speaks of the Laplacian"
    if said("number") and not names_of(relation):
        yield "the text may compute in another number system"
    if said("angle") and any(getattr(node, "function", "") in ("sin", "cos", "tan") for node in nodes(relation)):
        yield "an angle may be in degrees"


def against_the_proof(trial: Trial, attempt: Attempt, unit: str) -> Iterator[str]:
    """Why a step that holds as it was read may not hold as it was meant. A `unit` gives its logarithms a base."""
    yield from against_the_reading(trial, attempt)
    bases = [unit] if unit else trial.memory.said_loosely("log")
    for base in bases if has_plain_log(attempt, trial.link) else ():
        if base == "e" and attempt.base:
            yield "the text takes natural logarithms"
        elif base != "e" and not attempt.base and not trial.judge(in_base(attempt, int(base)), 3 * GLANCE):
            yield f"the text takes logarithms to base {base}"
    if "is read as a factor" in attempt.note:
        yield f"{attempt.note.partition(' is read')[0]} may be a function"
    if _fails_for_vectors(trial, attempt):
        yield "it fails if its dots are inner products"
    if _hides_behind_a_definition(trial, attempt):
        yield "it fails without a definition that may be only a model, or one solution"
    if _is_emptied(trial, attempt):
        yield "the lines that it uses make both its sides 0, so one of them may be wrong or misread"
    if line := _line_that_rules_out(trial, attempt):
        yield f"no point was found at which both sides exist and line {line} holds"


def _fails_for_vectors(trial: Trial, attempt: Attempt) -> bool:
    """Whether it needs the dots of `(u . v)^2 = (u . u)(v . v)` to be products of numbers, which is only a guess."""
    link, memory = trial.link, trial.memory
    left, right = (_dotted(memory.parsed(side)) for side in link.sides)
    if not attempt.is_plain or not any(_are_vectors(*pair) for pair in (*left, *right)):
        return False
    turned = replace(link, left=edits.undotted(link.left, left), right=edits.undotted(link.right, right))
    other = Readings(turned, memory, trial.rules).read(lambda _: attempt.entries)
    return other is not None and trial.judge(other, GLANCE).status == "wrong"


def _dotted(side: Parsed | InputError) -> list[tuple[Syntax, Syntax]]:
    """The products that are two names or calls with a dot between them."""
    pairs: list[tuple[Syntax, Syntax]] = []
    for part in side.parts if isinstance(side, Parsed) else ():
        match part:
            case Factors(factors=[(_, Name() | Use() as first), ("cdot", Name() | Use() as second)]):
                pairs.append((first, second))
    return pairs


def _are_vectors(first: Syntax, second: Syntax) -> bool:
    """Nobody writes `r . r` for the square of a number."""
    is_usual = all(isinstance(each, Name) and is_vector(each) for each in (first, second))
    return is_usual or first.place.text == second.place.text


def _hides_behind_a_definition(trial: Trial, attempt: Attempt) -> bool:
    """Whether a step fails without a definition that makes a part 0: `y = w x` a residual, or a solution its slope."""
    defined = [entry for entry in attempt.prose_definitions if not entry.given.defined[entry.name].parameters]
    if not defined or not attempt.is_plain or not attempt.halves or not is_equation(attempt.relation):
        return False
    (left, right), names = attempt.halves, {entry.name for entry in defined}
    if names.isdisjoint(node.name for node in named_in(right)):
        return False
    moving = {name.full for part in trial.memory.readable(trial.link.left) for name in part.variables}
    sums = (node for node in nodes(*left.children) if isinstance(node, tree.Add))
    residuals = (
        node
        for node in sums
        if any(getattr(f, "name", "") in names for t in node.children for f in build.factors_of(t))
    )
    if names.isdisjoint(moving) and not any(trial.is_zero(node, attempt) for node in residuals):
        return False
    defined = [entry for entry in defined if entry.name in moving] or defined
    free = trial.readings.read(lambda _: [entry for entry in attempt.entries if entry not in defined])
    return free is not None and trial.judge(free, GLANCE).status == "wrong"


def _is_emptied(trial: Trial, attempt: Attempt) -> bool:
    """Whether earlier lines, none of which sets anything to 0, leave an equation nothing to say."""
    if attempt.premise or not attempt.hypotheses or not attempt.halves or not is_equation(attempt.relation):
        return False
    if not all(map(names_of, attempt.halves)) or involves(attempt.relation):
        return False
    if any(build.is_zero(side) for claim in attempt.hypotheses for side in claim.children):
        return False
    return trial.vanishes(attempt)


def _line_of_a_passed_range(attempt: Attempt) -> int:
    """That of a definition "for 0 < x < 1" which the step uses at a number outside, or integrates beyond."""
    for entry in (entry for entry in attempt.entries if entry.limits):
        parameters = [name.full for name in entry.given.defined[entry.name].parameters]
        for values in _arguments(attempt.relation, entry.name):
            known = {name: value for name, value in zip(parameters, values, strict=False) if not names_of(value)}
            if any(_is_passed(limit, known) for limit in entry.limits):
                return entry.line
    return 0


def _arguments(root: Node, function: str) -> Iterator[tuple[Node, ...]]:
    """Where a function is called, and under an integral, at both its ends."""
    for node in nodes(root):
        if isinstance(node, Named) and node.name == function:
            yield node.arguments
        elif isinstance(node, Integral):
            for values in _arguments(node.body, function):
                for end in node.start, node.stop:
                    finite = end if not end.contains(Infinity) else _FAR if _is_upwards(end) else build.neg(_FAR)
                    yield tuple(finite if value is node.variable else value for value in values)


def _is_upwards(end: Node) -> bool:
    return isinstance(end, Infinity) and end.sign > 0


def _is_passed(limit: Relation, known: dict[str, Node]) -> bool:
    """Its edge counts as inside. A bound that is a name is passed only at infinity."""
    values: dict[Node, Node] = {s: known[s.name] for s in symbols(limit) if s.name in known and s.is_scalar}
    if not values or not all(value.is_scalar for value in values.values()):
        return False
    closed = Relation(">=" if ">" in limit.sign else "<=", *(substitute(side, values) for side in limit.children))
    if names_of(closed) and not any(_FAR in nodes(value) for value in values.values()):
        return False
    with budget(GLANCE):
        return judge(cast(Claim, substitute(closed, dict.fromkeys(symbols(closed), build.ONE)))).status == "wrong"


def _line_that_rules_out(trial: Trial, attempt: Attempt) -> int:
    """A proof holds where both sides exist. A line just before may leave no such point, as `a = 0` for `1/a`."""
    relation, memory = attempt.relation, trial.memory
    needed = names_of(*requirements(relation), *(node for node in nodes(relation) if is_estimate(node)))
    facts = [fact for fact in memory.facts if _is_at_hand(fact, memory.thought) and fact.names <= needed]
    if not facts or involves(relation) or not (other := trial.leaning.read_with(list, (), facts)):
        return 0
    assumed = [*other.hypotheses]
    with budget(SEARCH):
        is_void = assumed and witness([], other.relation) and witness(assumed) and not witness(assumed, other.relation)
    return max(fact.line for fact in other.hypotheses.values()) if is_void else 0


def _is_at_hand(fact: Fact, thought: int) -> bool:
    return fact.is_sound and not fact.is_shown and bool(fact.names) and thought - fact.thought <= 1
