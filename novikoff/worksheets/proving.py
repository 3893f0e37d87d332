"""Questions whose answer is a proof: every line is checked, none may assume anything, and they end at the claim."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import cast, get_args

from novikoff.documents.inline import math, text
from novikoff.documents.model import Block, Paragraph, Text
from novikoff.verdicts import Chain, Verdict
from novikoff.worksheets.formulas import known
from novikoff.worksheets.question import Outcome, Task
from novikoff.worksheets.typed import refuse_bulk
from outcomes.errors import InputError
from outcomes.status import Status
from proofs.answers import verdict
from proofs.answers.lines import chain
from proofs.answers.mistakes import Mistake
from proofs.answers.steps import judge_claim
from proofs.judge import judge, judge_equal
from symbolic import printing
from symbolic.formula import Formula, read_claim
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.claims import Claim, Implies, Order, Relation, conjuncts
from symbolic.terms.glossary import Glossary
from symbolic.terms.tree import Node
from symbolic.terms.walk import symbols, unfold

_FORMULA = re.compile(
    r"\$\$(.+?)\$\$|\$(.+?)\$|\\\[(.+?)\\\]|\\\((.+?)\\\)|(\\begin\{(align|eq|gather).*?\\end\{\6.*?\})", re.S
)
_RELATION = re.compile(r"[=<>≤≥⇒⟹⇔]|\\(?:[lg]eq?|implies|iff)(?![a-z])")
_OPENING = re.compile(
    r"^(?:(?:since|because|as)\b[^=<>≤≥,]*,\s*"
    r"|(?:so|thus|hence|therefore|then|and|now|but|also|since|because|let|proof|which gives)\b[,:.]?\s*"
    r"|we (?:have|get|know)(?: that)?:?\s*|(?:by|using|expanding|adding|rearranging)\b[^=<>,:]*[,:]\s*|\d+[.)]\s+)*",
    re.I,
)
_CLOSING = re.compile(
    r"(?:\((?:by|since|using|as|given)\b.*\)|\s(?:by|using) [^=<>]*|\bq\.?e\.?d\b|∎|\sas required)?[.,\s]*$", re.I
)
# With one of these words, a line that is false by itself may be right where it stands.
_SUPPOSING = re.compile(
    r"\b(suppos|assum|if\b|when|case|contradict|induct|otherwise|wlog|without|choos|tak|set|pick)", re.I
)
_ARROWS = ("=>", "<=>")
_REVERSED = {">": "<", ">=": "<="}

Step = tuple[str, Node, Node]


class ProofTask(Task):
    """A proof of the reference from what is given, in at least so many steps."""

    mistakes = (*get_args(Mistake), "unfinished")
    work = 400_000

    def __init__(self, reference: str, given: str, steps: int) -> None:
        self.formula, self.given, self.steps = read_claim(reference, given), given, steps
        claim = self.formula.node
        self.premises = list(conjuncts(claim.premise)) if isinstance(claim, Implies) else []
        assert isinstance(claim, Claim)
        goals = list(conjuncts(claim.conclusion if isinstance(claim, Implies) else claim))
        self.goals = [_facing((goal.sign, goal.left, goal.right)) for goal in goals if isinstance(goal, Relation)]
        if len(self.goals) < len(goals):
            raise InputError("a proof's reference is an equation or an inequality, or an arrow that leads to one")
        if (found := judge_claim(self.formula)).status == "wrong":
            raise InputError(f"this claim is false, so it has no proof. {found.message}")
        self.reason = found.reason
        self.given = "; ".join([given, *(str(Formula(premise, self.formula.glossary)) for premise in self.premises)])

    def statement(self) -> list[Block]:
        steps = "one step" if self.steps == 1 else f"{self.steps} steps"
        how: Text = ["Prove that ", math(self.formula), f", in at least {steps}. Each relation is checked."]
        return [*known(self.formula), Paragraph(how)]

    def solution(self) -> Text:
        return [
            "any right steps that end at ",
            math(self.formula),
            *([". It follows by ", *text(self.reason)] if self.reason else []),
        ]

    def judge(self, answer: str) -> Outcome:
        refuse_bulk(lines := "\n".join(_lines(answer)), self.formula)
        found = chain.check_steps(lines, self.given)
        status, message, mistake = self._conclusion(found, bool(_SUPPOSING.search(answer)))
        shown = Chain.of(found, verdicts=tuple(map(Verdict.of, found.verdicts)), status=status, message=message)
        slip = found.verdicts[found.first_wrong - 1] if found.first_wrong and status == "wrong" else None
        said = f"{message} {slip.message}" if slip is not None else message
        reading = "; ".join(
            f"{v.reference} {r} {v.answer}" for v, r in zip(found.verdicts, found.relations, strict=True)
        )
        return Outcome(status, said, mistake, reading, "", said, message, tuple(shown.document().blocks))

    def _conclusion(self, found: chain.Chain, supposes: bool) -> tuple[Status, str, str | None]:
        if found.first_wrong and not supposes:
            mistake = found.verdicts[found.first_wrong - 1].mistake
            return "wrong", f"Step {found.first_wrong} is the first that is wrong.", mistake
        if not found:
            return "undecided", "A step could not be shown to hold by itself.", None
        steps: list[Step] = []
        for k, (step, relation, role) in enumerate(zip(found.verdicts, found.relations, found.roles, strict=True), 1):
            if step.reference is None or step.answer is None:
                return "undecided", f"Step {k} could not be followed.", None
            follows = relation in _ARROWS and k > 1 and str(found.verdicts[k - 2].answer) == str(step.reference)
            if not follows and (doubt := self._doubt(step, relation, role, found.relations[k - 1 :])):
                return "undecided", f"Step {k} {doubt}.", None
            steps += [(relation, step.reference.node, step.answer.node)] if role == "claim" else []
        stated = [step for step in _stated(steps) if step[1] is not step[2] and self._bears(step)]
        # The judge may prove the claim in one step, but a line that only states it shows nothing.
        bare = [step for step in steps if _spelled(step) in map(_spelled, self.goals)]
        shown = list(_stretches([step for step in stated if step not in bare or self.steps == 1]))
        if not all(any(self._gives(step, goal) for step in shown) for goal in self.goals):
            if len({frozenset(step[1:]) for step in stated}) < self.steps:
                return "unfinished", "There are too few steps that lead to the claim.", None
            return "undecided", "Every step is right, but they could not be followed to the claim.", None
        if (count := len({frozenset(step[1:]) for step in stated})) < self.steps:
            return "unfinished", f"This is true, but shows {count} of the {self.steps} steps wanted.", None
        return found.status, "Every step is right, and they reach the claim.", None

    def _doubt(self, step: verdict.Verdict, relation: str, role: str, ahead: Sequence[str]) -> str:
        """Why a person has to read a step that the loop lets pass: it is taken on trust, and is not known."""
        assert step.reference and step.answer
        glossary, left, right = step.answer.glossary, step.reference.node, step.answer.node
        if role == "definition":
            taken = {*self.formula.glossary.symbols, *self.formula.glossary.definitions}
            return "redefines a name of the question" * (getattr(left, "name", "") in taken)
        if isinstance(left, Claim):
            opening = left
        elif role != "claim" and relation in get_args(Order):
            opening = Relation(cast(Order, relation), left, right)
        elif role != "claim":
            return "is not a claim"
        else:
            return ""
        if not judge(opening, glossary.hypotheses):
            return "starts from something that is not given"
        parts = [(c.sign, c.left, c.right) for c in conjuncts(opening) if isinstance(c, Relation)]
        is_circular = any(self._gives(part, goal, exactly=True) for part in parts for goal in self.goals)
        arrows = set(takewhile(_ARROWS.__contains__, ahead))
        return "starts from the claim itself" * (is_circular and arrows != {"<=>"})

    def _bears(self, step: Step) -> bool:
        """Whether a step speaks of the claim's names."""
        wanted = {name.name for name in symbols(unfold(self.formula.node))}
        return not wanted or any(name.name in wanted for name in symbols(*map(unfold, step[1:])))

    def _gives(self, step: Step, goal: Step, exactly: bool = False) -> bool:
        """Whether a relation is the goal, or the goal with terms moved across."""
        sign, left, right = _facing(step)
        if sign != goal[0] and (sign, goal[0]) not in (("<", "<="), ("=", "<=")):
            return False
        sides, wanted = [_plain(left), _plain(right)], [_plain(goal[1]), _plain(goal[2])]
        if sides == wanted or (sign == "=" and sides == wanted[::-1]):
            return True
        if exactly or sign == "=" or left.shape != goal[1].shape or right.shape != goal[2].shape:
            return False
        return bool(judge_equal(build.sub(right, left), build.sub(goal[2], goal[1])).theorem)


def _lines(answer: str) -> Iterator[str]:
    """The relations of a proof, without the words between them."""
    if formulas := [next(filter(None, found)) for found in _FORMULA.findall(answer)]:
        if _RELATION.search(_FORMULA.sub(" ", answer)):
            raise InputError("it has relations both inside and outside its dollar signs")
        lines = [_CLOSING.sub("", formula.strip(), count=1) for formula in formulas]
    else:
        parts = re.split(r"\n|\.\s+(?=[A-Z][a-z])|,?\s(?=(?:so|hence|thus|therefore|and)\s)", answer)
        lines = [_CLOSING.sub("", _OPENING.sub("", part.strip())) for part in parts]
    if not any(map(_RELATION.search, lines)):
        raise InputError("it has no relation to check")
    yield from filter(_RELATION.search, lines)


def _facing(step: Step) -> Step:
    sign, left, right = step
    return (_REVERSED[sign], right, left) if sign in _REVERSED else step


def _spelled(step: Step) -> set[str]:
    return {printing.plain(side, Glossary()) for side in step[1:]}


@lru_cache(1024)
def _plain(node: Node) -> list[str]:
    """The terms of a side as they are spelled once it is tidied, whatever was assumed of its names."""
    return sorted(printing.plain(term, Glossary()) for term in build.terms_of(Tidy(False)(unfold(node))))


def _stated(steps: Sequence[Step]) -> list[Step]:
    """The relations in the steps, with an arrow's two statements in place of the arrow."""
    found: list[Step] = []
    for step in steps:
        parts = conjuncts(*(side for side in step[1:] if isinstance(side, Claim)))
        own = [(part.sign, part.left, part.right) for part in parts if isinstance(part, Relation)]
        found += own if isinstance(step[1], Claim) else [step]
    return list(dict.fromkeys(found))


def _stretches(steps: Sequence[Step]) -> Iterator[Step]:
    """What each run of steps comes to, in which one starts where the last ended."""
    for start, (_, first, _) in enumerate(steps):
        signs, end = set[str](), first
        for sign, left, right in steps[start:]:
            orders = (signs | {sign}) - {"="}
            if _plain(left) == _plain(end) and (orders <= {"<", "<="} or orders <= {">", ">="} or not signs):
                signs, end = orders | {"="}, right
                yield min(orders, key=len, default="="), first, end
