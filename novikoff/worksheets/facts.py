"""Questions about stated points: the facts of a perceptron's run, and separability."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations

import numpy as np

from novikoff.documents.inline import pieces, plain
from novikoff.documents.model import Block, Math, Paragraph, Table, Text, prose
from novikoff.learning import wording
from novikoff.worksheets.numbers import Entry, read_equation, read_numbers
from novikoff.worksheets.quantities import COUNTS, Bound, Weights
from novikoff.worksheets.question import Outcome, Task, certainty
from numeric.perceptron import perceptron
from numeric.separability import separability
from outcomes.errors import InputError
from outcomes.status import Status
from symbolic.values.exact import is_exact, sign

_NO = re.compile(
    r"(no|none|false|impossible|(they are |they're |it is |it's )?(not|non|in)[- ]?(linearly )?separable)"
    r"([,.:;] *(they are |they're |it is |it's )?not( (linearly )?separable)?)?[.!]*",
    re.IGNORECASE,
)
# A reason for the no is not marked, but one that takes the no back is for a person to read.
_REASON = re.compile(
    r"[,.:;]? (?:because|since|it is|it's|this is|they are|the)\b"
    r"(?!.*\b(?:but|unless|only|except|however|yes|if|separable)\b).*",
    re.IGNORECASE | re.DOTALL,
)
_YES = re.compile(r"((yes|true|(linearly )?separable)\b[\s,.:;!]*)+((with|by|e\.g\.|for example)[\s,:]+)?", re.I)


@dataclass(frozen=True)
class Setup:
    """Labelled points, and how a run on them goes. `order` counts from 0, and `after` is where the run is stopped."""

    X: Sequence[Sequence[Fraction]]
    y: Sequence[int]
    offset: bool = False
    order: Sequence[int] | None = None
    start: Sequence[Fraction] | None = None
    after: int | None = None

    @property
    def dimension(self) -> int:
        return len(self.X[0])

    def margins(self, weights: Sequence[Entry]) -> list[Entry]:
        """Each `y (theta . x + b)`. The weights end with b, unless it is zero."""
        return [
            y * sum(w * v for w, v in zip(weights, [*x, 1], strict=False)) for x, y in zip(self.X, self.y, strict=True)
        ]

    def run(self) -> tuple[list[Entry], list[int]]:
        """The weights, and the mistakes on each point, where the run ends or is stopped."""
        after = self.after
        run = perceptron(
            self.X, self.y, self.offset, order=self.order, start=self.start, max_epochs=after, trace=after or 0
        )
        if after is None:
            if not run.converged:
                raise InputError("the perceptron does not stop on these points", hint="Stop it with `after`.")
            return [*run.theta, *[run.b] * self.offset], run.mistakes.tolist()
        if run.updates < after:
            raise InputError(f"after is {after}, but the run ends after {wording.counted(run.updates, 'update')}")
        last, missed = run.trace[-1], [update.point for update in run.trace]
        return [*last.after, *[last.b_after] * self.offset], [missed.count(i) for i in range(len(self.y))]


class _PointsTask(Task):
    mistakes = ("shape", "sign", "factor", "order", "other", "unfinished")

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @abstractmethod
    def _request(self) -> list[Text]:
        """The sentences that say what is to be done with the points."""

    def statement(self) -> list[Block]:
        rows = enumerate(zip(self.setup.X, self.setup.y, strict=True), 1)
        table = Table(["point", Math("x"), Math("y")], [[str(k), _written(x), f"{y:+d}"] for k, (x, y) in rows])
        return [table, Paragraph([piece for part in self._request() for piece in (*pieces(part), " ")][:-1])]

    @property
    def _weights(self) -> str:
        return r"$\theta$ and then $b$" if self.setup.offset else r"$\theta$"

    def _outcome(
        self, reading: str, status: Status, message: Text, mistake: str | None = None, hint: str = "", more: Text = ""
    ) -> Outcome:
        shown = reading if reading.isalpha() else Math(wording.typeset(reading), reading, reading)
        blocks: list[Block] = [Paragraph(["Answer: ", shown]), Paragraph(message, status)]
        blocks += [Paragraph(more)] if more else []
        blocks += [Paragraph(["Solution: ", *pieces(self.solution())])] if status == "wrong" else []
        return Outcome(status, plain(message), mistake, reading, shown, message, hint or plain(message), tuple(blocks))

    def _miscounted(self, values: list[Entry], wanted: int) -> Outcome:
        message = f"This has {wording.counted(len(values), 'number')}, but it must have {wanted}."
        return self._outcome(_written(values), "wrong", message, "shape")

    def _off_origin(self, values: list[Entry]) -> Outcome:
        return self._outcome(_written(values), "wrong", "This hyperplane does not pass through the origin.", "other")

    def _hyperplane(self, answer: str) -> tuple[list[Entry], bool]:
        """The weights in an answer, and whether it was an equation, which has no positive side."""
        setup = self.setup
        equation = read_equation(answer, setup.dimension)
        values = equation or read_numbers(answer, setup.dimension + setup.offset, Weights(setup.dimension))
        if not setup.offset and len(values) == setup.dimension + 1 and not sign(values[-1]):
            values = values[:-1]
        return values, equation is not None

    def _misclassified(self, weights: Sequence[Entry]) -> Text:
        """The first point that the weights get wrong, as a counterexample."""
        margins = self.setup.margins(weights)
        k = next((k for k, margin in enumerate(margins) if sign(margin) != 1), None)
        if k is None:
            return ""
        product = r"$y (\theta \cdot x + b)$" if self.setup.offset else r"$y (\theta \cdot x)$"
        where = f"Counterexample: at point {k + 1}, {_written(self.setup.X[k])}, "
        return [where, *prose(product), f" is {_written([margins[k]])}, and it must be above 0."]


class RunTask(_PointsTask):
    """Theta, the count of updates, the mistakes on each point, or the count of points that are still misclassified."""

    def __init__(self, setup: Setup, ask: str) -> None:
        super().__init__(setup)
        self.ask = ask
        weights, mistakes = setup.run()
        wrong = sum(margin <= 0 for margin in setup.margins(weights))
        facts = {"updates": [sum(mistakes)], "mistakes": mistakes, "misclassified": [wrong]}
        self.values: list[Entry] = facts.get(ask, weights)

    def _request(self) -> list[Text]:
        setup = self.setup
        start = _written(setup.start) if setup.start else "zero"
        order = "the order " + ", ".join(str(k + 1) for k in setup.order) if setup.order else "order"
        how = f"Run the perceptron {wording.kind(setup.offset)} from {start}, visiting the points in {order}."
        when = "at the end" if setup.after is None else f"after {wording.counted(setup.after, 'update')}"
        what = {
            "theta": f"Give {self._weights} {when}.",
            "boundary": f"Give the boundary {when}, as {self._weights} or as an equation in $x_1, x_2, \\ldots$",
            "updates": "Give the number of updates.",
            "mistakes": f"Give the number of mistakes on each point {when}, from point 1 on.",
            "misclassified": f"Give the number of points that are misclassified {when}.",
        }
        return [how, "A tie is a mistake.", prose(what[self.ask])]

    def solution(self) -> Text:
        return _written(self.values)

    def judge(self, answer: str) -> Outcome:
        values = read_numbers(answer, len(self.values), COUNTS.get(self.ask, Weights(self.setup.dimension)))
        if len(values) != len(self.values):
            return self._miscounted(values, len(self.values))
        reading, order = _written(values), self.setup.order
        if _same(values, self.values):
            return self._outcome(reading, certainty("=", values, self.values), "This is what the run gives.")
        if self.ask == "theta" and _same([-v for v in values], self.values):
            return self._outcome(reading, "wrong", "Every sign is the wrong way round.", "sign")
        if self.ask == "theta" and _ratio(values, self.values):
            return self._outcome(reading, "wrong", "This is a multiple of the weights that the run gives.", "factor")
        if self.ask == "mistakes" and order and _same(values, [self.values[k] for k in order]):
            return self._outcome(reading, "wrong", "The counts follow the visits, and not the points.", "order")
        ends = self.ask == "theta" and self.setup.after is None
        more = self._misclassified(values) if ends else ""
        return self._outcome(reading, "wrong", "The run gives something else.", "other", more=more)


class BoundaryTask(RunTask):
    """The run's hyperplane: any positive multiple of its weights, or any equation of it."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, "boundary")
        if not any(self.values[: setup.dimension]):
            raise InputError("theta is zero at that point of the run, so there is no boundary")

    def solution(self) -> Text:
        return f"{_written(self.values)}, or any positive multiple"

    def judge(self, answer: str) -> Outcome:
        values, is_equation = self._hyperplane(answer)
        reading = _written(values)
        if len(values) != len(self.values):
            return self._off_origin(values) if is_equation else self._miscounted(values, len(self.values))
        ratio = _ratio(values, self.values)
        if ratio == 1 or (ratio and is_equation):
            k = next(k for k, value in enumerate(self.values) if value)
            status = certainty("=", [v * self.values[k] for v in values], [v * values[k] for v in self.values])
            return self._outcome(reading, status, "This is the run's boundary.")
        if ratio:
            return self._outcome(reading, "wrong", "The hyperplane is right, but its sides are swapped.", "sign")
        more = self._misclassified(values) if self.setup.after is None and not is_equation else ""
        return self._outcome(reading, "wrong", "The run has another boundary.", "other", more=more)


class BoundTask(_PointsTask):
    """Novikoff's bound for the widest separator."""

    def __init__(self, setup: Setup, exactly: bool = True) -> None:
        super().__init__(setup)
        self.exactly = exactly
        self.bound = separability(setup.X, setup.y, setup.offset).bound
        if self.bound is None:
            raise InputError(f"the points are not separable {wording.kind(setup.offset)}, so there is no bound")

    def _request(self) -> list[Text]:
        points = " of the points $[x, 1]$" * self.setup.offset
        how = " exactly" * self.exactly
        return [prose(rf"Give $(R / \gamma)^2${how}, for the radius $R$ and the widest margin $\gamma${points}.")]

    def solution(self) -> Text:
        return str(self.bound)

    def judge(self, answer: str) -> Outcome:
        values = read_numbers(answer, 1, Bound())
        if len(values) != 1:
            return self._miscounted(values, 1)
        if _same(values, [self.bound]):
            return self._outcome(_written(values), certainty("=", values, [self.bound]), "This is the bound.")
        return self._outcome(_written(values), "wrong", "The bound is another number.", "other")


class SeparabilityTask(_PointsTask):
    """A plain no, or any separator that works."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.found = separability(setup.X, setup.y, setup.offset)

    def _request(self) -> list[Text]:
        asked = f"Are the points separable {wording.kind(self.setup.offset)}? "
        return [prose(f"{asked}Answer no, or give {self._weights} for any separator.")]

    def solution(self) -> Text:
        found = self.found
        if found.theta is not None:
            return f"{_written([*found.theta, *[found.b] * found.offset])}, or any other separator"
        assert found.weights is not None
        point = "$y_i [x_i, 1]$" if found.offset else "$y_i x_i$"
        return prose(f"no, since the {point} add up to zero with the weights {_written(found.weights.tolist())}")

    @cached_property
    def _inseparable(self) -> Status:
        """The points, with their labels and with weights that are not negative, add up to zero."""
        assert self.found.weights is not None
        weights, axes = self.found.weights.tolist(), np.eye(self.setup.dimension + self.setup.offset, dtype=int)
        sums = [sum(w * v for w, v in zip(weights, self.setup.margins(axis), strict=True)) for axis in axes.tolist()]
        return certainty("=", [*sums, sum(map(abs, weights)), sum(weights)], [*[0] * len(sums), 1, 1])

    def judge(self, answer: str) -> Outcome:
        answer, separable = answer.strip().strip("\"'"), self.found.separable
        if _NO.fullmatch(answer) or (_NO.match(answer) and _NO.fullmatch(_without_reason(answer))):
            if separable:
                return self._outcome("no", "wrong", "There is a separator.", "other")
            return self._outcome("no", self._inseparable, "No hyperplane separates the points.")
        if (yes := _YES.match(answer)) and not (answer := answer[yes.end() :]):
            if separable:
                return self._outcome("yes", "unfinished", "A separator is still to be given.")
            return self._outcome("yes", "wrong", "No hyperplane separates the points.", "other", "Try to give one.")
        values, is_equation = self._hyperplane(answer)
        if len(values) != (wanted := self.setup.dimension + self.setup.offset):
            return self._off_origin(values) if is_equation else self._miscounted(values, wanted)
        reading, sides = _written(values), [sign(margin) for margin in self.setup.margins(values)]
        if set(sides) == {1} or (set(sides) == {-1} and is_equation):
            margins = self.setup.margins(values)
            status = certainty(">" if sides[0] == 1 else "<", margins, [0] * len(margins))
            return self._outcome(reading, status, "This separates the points.")
        if set(sides) == {-1}:
            return self._outcome(reading, "wrong", "The hyperplane will do, but its sides are swapped.", "sign")
        turned = [-v for v in values] if is_equation and sides.count(-1) > sides.count(1) else values
        more = self._misclassified(turned)
        return self._outcome(reading, "wrong", "This does not separate the points.", "other", more=more)


def _without_reason(answer: str) -> str:
    starts = (found.start() for k in range(80) if (found := _REASON.match(answer, k)))
    return answer[: next(starts, None)]


def _same(left: Sequence[Entry], right: Sequence[Entry]) -> bool:
    return not any(sign(a - b) for a, b in zip(left, right, strict=True))


def _ratio(left: Sequence[Entry], right: Sequence[Entry]) -> int:
    """1 if one vector is a positive multiple of the other, -1 if a negative one, and 0 if neither."""
    pairs = list(zip(left, right, strict=True))
    if any(sign(a * d - c * b) for (a, b), (c, d) in combinations(pairs, 2)):
        return 0
    return sign(sum(a * b for a, b in pairs)) or 0


def _written(values: Sequence[Entry]) -> str:
    """Numbers as text, in full wherever that takes under thirty characters."""
    words = []
    for value in values:
        word = wording.number(value if is_exact(value) else float(value))
        if is_exact(value) and wording.is_rounded([value]) and max(abs(value.numerator), value.denominator) < 10**14:
            word = str(value)
        words.append(word)
    return words[0] if len(words) == 1 else f"({', '.join(words)})"
