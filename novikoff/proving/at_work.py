"""Novikoff's proof on real points: its two inequalities as a table, and as a plot."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from novikoff.documents.model import Block, Equations, Figure, Math, Paragraph, Table, Text, prose
from novikoff.learning import Separability
from novikoff.learning.wording import counted, equation, kind, number
from numeric.arrays import root, to_float
from proofs.library.squeeze import Squeeze, Stage

if TYPE_CHECKING:
    import matplotlib.figure

ROWS = 40  # of the table
_LINEAR = 20  # the bound over the updates, past which only logarithmic axes show both
_FARTHEST = 1e40  # the plot's last k


def blocks(run: Squeeze, first: int) -> list[Block]:
    """What follows the proof. The first point is shown with the number `first`."""
    if run.margin is None or run.bound is None:
        verdict = prose(rf"These points are not separable {kind(run.offset)}: no $u$ and $\gamma$ meet the hypotheses.")
        return [Paragraph(verdict), Figure(lambda: draw(run), "Why no separator exists.")]
    data = [
        equation("[u, c]" if run.offset else "u", run.direction, "the widest separator"),
        equation(r"\gamma", run.margin, "its margin"),
        equation("R", run.radius, "the longest point" + ", with its 1" * run.offset),
    ]
    failed = [stage.k for stage in run.stages if not stage.holds]
    seen = (
        "every update" if len(run.stages) == run.updates else f"the first {len(run.stages) - 1:,} updates and the last"
    )
    check = (
        f"An inequality fails after update {failed[0]}."
        if failed
        else f"Both inequalities hold, exactly, after {seen}."
    )
    ending = "converged" if run.converged else "used up its budget of work"
    outcome = f"The perceptron {ending} after {counted(run.updates, 'update')}, and the bound is {number(run.bound)}."
    figure = Figure(lambda: draw(run), "The two bounds cross at Novikoff's bound, so the run must end by then.")
    return [Equations(data), _table(run, first), Paragraph(f"{check} {outcome}"), figure]


def _claims(run: Squeeze) -> list[tuple[str, str, str]]:
    """The two claims that the proof's inductions are on."""
    along, length = (r" + c b_k", r" + b_k^2") if run.offset else ("", "")
    return [(rf"u \cdot \theta_k{along}", r"\ge", r"k \gamma"), (rf"\lVert \theta_k \rVert^2{length}", r"\le", "k R^2")]


def _table(run: Squeeze, first: int) -> Table:
    claims = _claims(run)

    def row(stage: Stage) -> list[Text]:
        numbers: list[tuple[float | Fraction, float | Fraction]]
        numbers = [(stage.along, stage.least_along), (stage.length_squared, stage.most_length_squared)]
        cells: list[Text] = [str(stage.k), "" if stage.point is None else str(stage.point + first)]
        for (_, relation, _), (left, right) in zip(claims, numbers, strict=True):
            cells += [number(left), Math(relation) if stage.holds else "?", number(right)]
        return cells

    header: list[Text] = [Math("k"), "point", *(Math(part) for claim in claims for part in claim)]
    if len(run.stages) <= ROWS:
        return Table(header, [row(stage) for stage in run.stages])
    return Table(header, [*map(row, run.stages[: ROWS - 2]), ["…", *[""] * (len(header) - 1)], row(run.stages[-1])])


def draw(run: Squeeze) -> matplotlib.figure.Figure:
    """The length of theta_k, above k gamma and below R sqrt(k); or why the points are not separable."""
    from novikoff.plots.look import BAND, COLOURS, INK, dress, legend, new_figure

    found = run.separability
    if run.bound is None:
        return Separability.of(found).figure()
    # Matplotlib cannot span the whole range of floats, so lengths near its ends are drawn in units of R.
    unit = run.radius if 1e-100 < run.radius < 1e100 else 1.0
    bound, logarithmic = to_float(run.bound), run.bound > _LINEAR * run.updates
    end = min(bound, _FARTHEST)
    ks = np.geomspace(1, 2 * end, 300) if logarithmic else 1.12 * end * np.linspace(0, 1, 300) ** 2
    lower, upper = unit * root(1 / run.bound) * ks, unit * np.sqrt(ks)

    figure = new_figure(7.2, 4.2)
    axes = figure.subplots()
    axes.fill_between(ks, lower, upper, where=(ks <= bound).tolist(), interpolate=True, color=BAND, linewidth=0)
    axes.plot(ks, upper, "--", color=INK, linewidth=1, label=r"$R \sqrt{k}$")
    updates = [stage.k for stage in run.stages]
    lengths = [unit * root(stage.length_squared / found.radius_squared) for stage in run.stages]
    traced = sum(stage.point is not None for stage in run.stages)
    name = r"$\Vert [\theta_k, b_k] \Vert$" if run.offset else r"$\Vert \theta_k \Vert$"
    style = "o-" if traced <= 100 else "-"
    axes.plot(updates[:traced], lengths[:traced], style, color=COLOURS[1], linewidth=1, markersize=3.5, label=name)
    if updates[traced:]:
        axes.plot(updates[-1], lengths[-1], "s", color=COLOURS[1], markersize=5, label="the last update")
    axes.plot(ks, lower, ":", color=INK, linewidth=1.4, label=r"$k \gamma$")
    if bound <= _FARTHEST:
        axes.plot(bound, unit * bound**0.5, "D", color=INK, markerfacecolor="white", label=r"$k = (R / \gamma)^2$")
    if logarithmic:
        axes.set(xscale="log", yscale="log")
    else:
        axes.set(xlim=(0, ks[-1]), ylim=(0, None))
    title = f"{counted(run.updates, 'update')}, against a bound of {number(run.bound)}"
    dress(axes, title, "update $k$", "length" if unit == run.radius else "length, in units of $R$")
    legend(axes)
    return figure
