"""Runs of the perceptron and the batch perceptron, shown as the table that a student would write."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numeric.batch
import numeric.perceptron
from novikoff.documents.jsonable import jsonable
from novikoff.documents.model import Block, Document, Math, Paragraph, Table, Text, prose
from novikoff.learning import wording
from novikoff.learning.certificates import Separability
from novikoff.learning.progress import progress_bar
from novikoff.learning.shown import OnPoints
from novikoff.learning.wording import counted, number, vector
from numeric.arrays import to_float
from numeric.perceptron import TRACE

if TYPE_CHECKING:
    import matplotlib.figure

_WHOLE = 40  # updates up to which the table is whole
_SAMPLE = 10  # rows of a table that is not
_ROOM = 16  # characters of a vector, up to which a row of the table has three
_COUNTS = 20  # points up to which each one's mistakes are listed
_JSON = 4000  # entries of theta in the trace that JSON holds


def _is_wide(updates: tuple[Any, ...]) -> bool:
    return any(len(vector(update.after)) > _ROOM for update in updates)


@dataclass(frozen=True, eq=False)
class _Shown(OnPoints, numeric.perceptron.Training):
    _asked: bool = field(default=False, repr=False, kw_only=True)  # the caller said how long the trace is

    @property
    @abstractmethod
    def trace(self) -> tuple[Any, ...]: ...

    @abstractmethod
    def table(self, updates: tuple[Any, ...]) -> Table:
        """A row for each of these updates."""

    @abstractmethod
    def guarantee(self, ratio: Fraction) -> tuple[str, Fraction]:
        """The theorem's bound on the updates from zero, given (R/gamma)^2: its name and its value."""

    @cached_property
    def separability(self) -> Separability:
        """Whether the points are separable at all, with the certificate. Computed on first use."""
        return Separability.of(self._problem.separability, _source=self._source)

    @property
    def exit_code(self) -> int:
        return int(not self.converged)

    def decided(self) -> Separability | None:
        """The separability, unless that would hold up the report."""
        return None if self._problem.at_hand() is None else self.separability

    def report(self, name: str) -> Document:
        rows = self._kept if self._asked else _WHOLE if self.converged and self.updates <= _WHOLE else _SAMPLE
        shown = self.trace[:rows]
        blocks: list[Block] = [self.table(shown)] if shown else []
        if self.exact and any(wording.is_rounded(update.after[:4]) for update in shown):
            blocks.append(Paragraph("The run is exact, but the table rounds long numbers."))
        if shown and len(shown) < self.updates:
            option = "--trace N" if self._source else "trace=N"
            blocks.append(
                Paragraph(f"These are the first {len(shown):,} of {self.updates:,} updates; {option} shows N.")
            )
        work = f"{counted(self.updates, 'update')} in {counted(self.epochs, 'epoch')}"
        blocks += [
            Paragraph(f"Converged after {work}." if self.converged else f"Not converged: stopped after {work}."),
            wording.weights(self.theta, self.b, self.offset),
            *wording.boundary(self.theta, self.b),
            Paragraph(self.missed()),
            *self.outlook(),
        ]
        title = f"{name} {wording.kind(self.offset)}" + ", in floats" * (not self.exact)
        return self.page(title, blocks, "The last boundary, and the boundary after each of the first updates.")

    def missed(self) -> str:
        if len(self.mistakes) <= _COUNTS:
            return f"Mistakes on each point: {', '.join(map(str, self.mistakes))}."
        worst = int(self.mistakes.argmax())
        most = f", {self.named([worst])} the most often: {counted(int(self.mistakes[worst]), 'time')}" * bool(
            self.updates
        )
        return f"{(self.mistakes > 0).sum():,} of the {len(self.mistakes):,} points were missed{most}."

    def outlook(self) -> list[Block]:
        """What the theory says of this run."""
        if self.converged and not self.from_zero:
            return []
        found = self.decided()
        if found is None:
            return self.unsettled()
        if found.bound is None:
            if self.converged:
                return [Paragraph("Only rounding made this run converge."), found.verdict(), *found.certificate()]
            return [found.verdict(), *found.certificate(), Paragraph("So no run on these points can converge.")]
        name, bound = self.guarantee(found.bound)
        sizes = rf"$R \approx {wording.typeset(number(found.radius))}$ and "
        sizes += rf"$\gamma \approx {wording.typeset(number(found.margin or 0.0))}$" + " for $[x, 1]$" * self.offset
        relation = r"\approx" if wording.is_rounded([bound]) else "="
        limit = f"{name} {relation} {wording.typeset(number(bound))}$"
        if self.converged:
            against = "within" if self.updates <= bound else "beyond, through rounding,"
            return [Paragraph(prose(f"{counted(self.updates, 'update')}, {against} {limit}, where {sizes}."))]
        option = "--max-epochs" if self._source else "max_epochs"
        words = f"The points are separable, so a longer run converges: raise {option}. "
        return [Paragraph(prose(f"{words}From zero, its updates stay within {limit}, where {sizes}."))]

    def unsettled(self) -> list[Block]:
        """What can be said without the widest separator."""
        way = "novikoff separable" if self._source else "run.separability"
        later = "is over the limit of work." if self._problem.is_refused else f"is slow at this size; {way} tries it."
        if not self.converged:
            return [Paragraph(f"Deciding whether the points are separable {later}", "undecided")]
        if (ratio := self.own_bound) is None:
            return [Paragraph(f"Novikoff's bound needs the widest margin, and finding it {later}")]
        name, bound = self.guarantee(ratio)
        limit = rf"{name} \approx {wording.typeset(number(to_float(bound)))}$"
        words = f"{counted(self.updates, 'update')}, within {limit} for the margin of this boundary. "
        return [Paragraph(prose(f"{words}The widest margin may give far less, but finding it {later}"))]

    def weight_columns(self, updates: tuple[Any, ...]) -> tuple[list[Text], list[list[Text]]]:
        """The headings and cells of the weights. Where room is short, the row above stands for those before."""
        names: list[Math] = [Math(r"\theta"), *[Math("b")] * self.offset]
        new: list[Text] = [["new ", name] for name in names]

        def cells(theta: Any, b: Any) -> list[Text]:
            return [vector(theta, 4 if len(theta) == 4 else 3), *[number(b)] * self.offset]

        if _is_wide(updates):
            return new, [cells(u.after, u.b_after) for u in updates]
        return [*names, *new], [cells(u.before, u.b_before) + cells(u.after, u.b_after) for u in updates]

    def figure(self) -> matplotlib.figure.Figure:
        from novikoff.plots.separators import run_figure

        return run_figure(self, self.trace, None if self.converged else self.decided(), self.first)

    def to_json(self) -> dict[str, Any]:
        trace = jsonable(self.trace[: self._kept if self._asked else max(_SAMPLE, _JSON // (len(self.theta) + 2))])
        for update in trace:
            if "point" in update:
                update["point"] += self.first
            else:
                update["points"] = self.renumbered(update["points"])
        found = self.decided()
        return super().to_json() | {"trace": trace, "separability": None if found is None else found.to_json()}


@dataclass(frozen=True, eq=False)
class Run(numeric.perceptron.Run, _Shown):
    """A run of the perceptron."""

    def table(self, updates: tuple[numeric.perceptron.Update, ...]) -> Table:
        points, roomy = self._problem.points, not _is_wide(updates)
        headings, weights = self.weight_columns(updates)
        margin = Math(r"y (\theta \cdot x + b)" if self.offset else r"y (\theta \cdot x)")
        rows = [
            [
                *map(str, (k + 1, update.epoch, update.point + self.first)),
                *[vector(points.point(update.point))] * roomy,
                f"{points.labels[update.point]:+d}",
                number(update.margin),
                *weights[k],
            ]
            for k, update in enumerate(updates)
        ]
        return Table(["#", "epoch", "point", *[Math("x")] * roomy, Math("y"), margin, *headings], rows)

    def guarantee(self, ratio: Fraction) -> tuple[str, Fraction]:
        return r"Novikoff's bound $(R/\gamma)^2", ratio

    def document(self) -> Document:
        return self.report("Perceptron")


@dataclass(frozen=True, eq=False)
class BatchRun(numeric.batch.BatchRun, _Shown):
    """A run of the batch perceptron."""

    def table(self, updates: tuple[numeric.batch.BatchUpdate, ...]) -> Table:
        def listed(update: numeric.batch.BatchUpdate) -> str:
            return self.named(update.points) if update.misclassified <= 4 else counted(update.misclassified, "point")

        headings, weights = self.weight_columns(updates)
        rows = [[str(k + 1), listed(update), number(update.loss), *weights[k]] for k, update in enumerate(updates)]
        return Table(["#", "misclassified", Math("J_p"), *headings], rows)

    def guarantee(self, ratio: Fraction) -> tuple[str, Fraction]:
        return r"the batch bound $n (R/\gamma)^2", len(self.mistakes) * ratio

    def document(self) -> Document:
        return self.report("Batch perceptron")


def perceptron(
    X: Any,
    y: Any,
    offset: bool = False,
    *,
    order: Any = None,
    start: Any = None,
    max_epochs: int | None = None,
    exact: bool | None = None,
    trace: int | None = None,
    progress: bool = True,
) -> Run:
    """Visit the points in `order`, again and again, and add `y x` to theta on each mistake, until there is none.

    Without `max_epochs` the run has a budget of work, and gives up early on points that are not separable. `trace` is
    how many updates are kept and shown. `progress` allows a bar, on a terminal, in a long run.

    >>> run = perceptron([[1, 2], [-1, -1], [1, -2]], [1, 1, -1], order=[2, 1, 0])
    >>> run.theta.tolist(), run.updates, run.mistakes.tolist()
    ([Fraction(-3, 1), Fraction(2, 1)], 7, [2, 4, 1])
    """
    kept = TRACE if trace is None else trace
    with progress_bar(progress) as tell:
        run = numeric.perceptron.perceptron(
            X, y, offset, order=order, start=start, max_epochs=max_epochs, exact=exact, trace=kept, progress=tell
        )
    return Run.of(run, _asked=trace is not None)


def batch_perceptron(
    X: Any,
    y: Any,
    offset: bool = False,
    *,
    step: Any = 1,
    start: Any = None,
    max_epochs: int | None = None,
    exact: bool | None = None,
    trace: int | None = None,
    progress: bool = True,
) -> BatchRun:
    """Add `step` times the sum of the misclassified `y_i x_i` to theta, until there is none. An epoch is one step.

    >>> batch_perceptron([[1, 0]] * 20 + [[-1, 1]], [1] * 21).updates
    11
    """
    kept = TRACE if trace is None else trace
    with progress_bar(progress) as tell:
        run = numeric.batch.batch_perceptron(
            X, y, offset, step=step, start=start, max_epochs=max_epochs, exact=exact, trace=kept, progress=tell
        )
    return BatchRun.of(run, _asked=trace is not None)
