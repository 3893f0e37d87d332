"""A worked solution `a = b = c`, with each `=` judged by itself."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from outcomes.errors import InputError
from outcomes.status import Status, holds, weakest
from proofs.answers.equality import STEP, accepts_transpose, added_conditions, ill_shaped, judge_equality
from proofs.answers.minimiser import Objective
from proofs.answers.verdict import Verdict
from symbolic import printing, reader
from symbolic.formula import Formula, read, read_answer
from symbolic.index import Prover
from symbolic.printing.conditions import conditions
from symbolic.printing.sentence import say
from symbolic.reader import Given, IllShaped, read_given, split_chain
from symbolic.reader.grammar.declarations import parse_definition
from symbolic.refutation import Side, narrower
from symbolic.terms import build
from symbolic.terms.binders import Optimiser

Reading = Formula | InputError

MAX_STEPS = 200


@dataclass(frozen=True)
class Chain:
    """A verdict on each `=`, with its left side as `reference` and its right as `answer`. `status` is the weakest."""

    verdicts: tuple[Verdict, ...]
    status: Status
    first_wrong: int | None  # which `=`, from 1
    message: str
    conditions: tuple[str, ...]  # under which the first side exists
    readings: tuple[str, ...]

    def __bool__(self) -> bool:
        return holds(self.status)


def definition_in(left: reader.Side, right: reader.Side, given: Given) -> Given | None:
    """The definition that `left = right` makes, if the left side is a new name that the right side does not use."""
    if not left.tokens or not right.tokens:
        return None
    found = parse_definition([*left.tokens, left.tokens[-1].as_("sign", "="), *right.tokens], given.vocabulary)
    if found is None:
        return None
    ((name, defined),) = found.defined.items()
    head, known = defined.head, given.vocabulary.names
    part = head.stem in known and "".join((*head.lower, head.upper))[:1] in tuple("ijkt")  # an entry or an iterate
    same = [
        used
        for used in defined.body.names
        if used.stem == head.stem and (used.accent == "bar") == (head.accent == "bar")
    ]
    recurs = any(used.full == head.full or "".join((*used.lower, used.upper))[:1] in tuple("kt") for used in same)
    return None if name in known or part or recurs else found


def read_sides(sides: Sequence[reader.Side], given: Given) -> list[Reading]:
    """Each side, or what is wrong with it. The first that reads fixes the shapes, and the others are read strictly."""
    found: dict[int, Reading] = {}
    last: Formula | None = None
    shapeless = [len(side.tokens) == 1 and side.tokens[0].text in ("0", "I", "ones") for side in sides]
    for k in sorted(range(len(sides)), key=shapeless.__getitem__):
        try:
            found[k] = last = read_answer(sides[k], last.glossary, shape=last.shape) if last else read(sides[k], given)
        except InputError as error:
            found[k] = error
    return [found[k] for k in range(len(sides))]


def judge_step(left: Formula | IllShaped, right: Formula | IllShaped, prover: Prover, any_layout: bool) -> Verdict:
    """The verdict on one `=`. A step that only narrows the domain passes, with a warning."""
    if isinstance(right, IllShaped):
        return replace(ill_shaped(right), reference=left if isinstance(left, Formula) else None)
    if isinstance(left, IllShaped):
        return Verdict("wrong", "The shapes of the left side do not fit.", "shape", answer=right)
    if isinstance(left.node, Optimiser) or isinstance(right.node, Optimiser):
        return replace(_judge_minimiser(left, right, prover), answer=right, reference=left)
    before, after = Side(left.node), Side(right.node)
    verdict = judge_equality(after, before, right.glossary, prover, STEP, any_layout and bool(before.derivatives))
    after = after if right.shape == left.shape else Side(build.transpose(right.node))
    if verdict and narrower(after, before):
        warning = say("this step holds only where {}.", added_conditions(after, before, right.glossary))
        verdict = replace(verdict, warnings=(warning,))
    return replace(verdict, answer=right, reference=left)


def _judge_minimiser(left: Formula, right: Formula, prover: Prover) -> Verdict:
    problem, other = (left, right) if isinstance(left.node, Optimiser) else (right, left)
    objective = Objective(problem)
    if not isinstance(other.node, Optimiser):
        return objective.judge(Side(other.node).worked, prover)
    second = Objective(other)
    first, last = (
        (objective.formula, second.formula)
        if prover.equal(objective.formula, second.formula)
        else (objective.solution, second.solution)
    )
    if second.variable is objective.variable and first and last and prover.equal(first, last):
        return Verdict("proved", "The two have the same minimiser.")
    return Verdict("undecided", "The two could not be shown to have the same minimiser.")


def check_steps(text: str, given: str = "", layout: str = "standard", hint: bool = False) -> Chain:
    """Judge each `=` of a text. One that defines a new name counts, and holds by definition."""
    if not isinstance(text, str):
        raise InputError(f"a worked solution is text, not {type(text).__name__}")
    any_layout, prover, declared = accepts_transpose(layout), Prover(), read_given(given)
    split = split_chain(text, declared)
    if len(split.sides) > MAX_STEPS + 1:
        raise InputError(f"a worked solution may have up to {MAX_STEPS} steps", hint="Check it in parts, or as a file.")
    verdicts: list[Verdict] = []
    formulas: list[Formula] = []
    checked, unchecked = list[Status](), list[str]()
    for sides in split.chains:
        if len(sides) < 2 or sides[0].relation:
            span = sides[0].relation_span if sides[0].relation else sides[0].span
            raise InputError("this needs a side on each side of an =", text, span, "Write a chain: a = b = c.")
        definition = definition_in(sides[0], sides[1], declared) if sides[1].relation in ("=", ":=") else None
        declared = declared + definition if definition else declared
        readings = [_judgeable(reading, declared) for reading in read_sides(sides, declared)]
        formulas += [reading for reading in readings if isinstance(reading, Formula)]
        for k, (left, right) in enumerate(pairwise(readings), start=1):
            if k == 1 and definition and isinstance(left, Formula) and isinstance(right, Formula):
                verdicts.append(Verdict("proved", "This defines the left side.", answer=right, reference=left))
            elif sides[k].relation == "=":
                step = judge_step(left, right, prover, any_layout)
                if k == 1 and isinstance(left, IllShaped):
                    step = replace(ill_shaped(left), answer=step.answer)
                verdicts.append(replace(step.withholding(), reference=step.reference) if hint else step)
                checked.append(step.status)
            else:
                unchecked.append(sides[k].relation)
    if not checked:
        what = "it only defines a name" if verdicts else "only = is checked, and it has none"
        raise InputError(
            f"there is nothing to check: {what}", hint="Declare the name, if the equation is a claim." * bool(verdicts)
        )
    wrong = [k for k, step in enumerate(verdicts, start=1) if step.status == "wrong"]
    status = weakest([*checked, *(["undecided"] if unchecked else [])])  # type: ignore[list-item]
    glossary = formulas[-1].glossary if formulas else None
    return Chain(
        tuple(verdicts),
        status,
        wrong[0] if wrong else None,
        _summary(checked, wrong, unchecked),
        tuple(conditions(formulas[0])) if formulas else (),
        (*printing.readings(glossary, *(f.node for f in formulas)), *glossary.notes, *split.notes) if glossary else (),
    )


def _judgeable(reading: Reading, declared: Given) -> Formula | IllShaped:
    """A side that cannot be read is bad input, and so is a fault that lies in the declarations."""
    if isinstance(reading, IllShaped):
        read("0", declared)
    elif isinstance(reading, InputError):
        raise reading
    return reading


def _summary(checked: list[Status], wrong: list[int], unchecked: list[str]) -> str:
    if wrong:
        others = f" So {'is step' if len(wrong) == 2 else 'are steps'} {', '.join(map(str, wrong[1:]))}." * (
            len(wrong) > 1
        )
        return f"Step {wrong[0]} is wrong.{others}"
    left_out = f" Only = is checked, and not {unchecked[0]}." if unchecked else ""
    if set(checked) == {"proved"}:
        return f"Every = holds for all sizes and values.{left_out}"
    counts = ", ".join(
        f"{checked.count(status)} {status}" for status in ("proved", "tested", "undecided") if status in checked
    )
    return f"No step was found wrong: {counts}.{left_out}"
