"""A run of the perceptron as the scenes that the page steps through. The page draws them, and decides nothing."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import novikoff as nk
from novikoff.data import Dataset, parse_data
from novikoff.documents.model import Document, Paragraph
from novikoff.learning import Run, wording
from numeric.arrays import Array, Number
from outcomes.errors import InputError

MAX_POINTS = 200
MAX_UPDATES = 300  # that can be stepped through; the run itself goes on to its end
MAX_COORDINATE = 10**100  # the browser draws in floats


def step_through(text: str, offset: bool) -> tuple[dict[str, Any], Document]:
    """The points and the state after each update, and what theory says of the run."""
    data = _read(text)
    run = nk.perceptron(data.X, data.y, offset, trace=MAX_UPDATES, progress=False).read_from(data)
    found = run.separability
    test = "y (θ · x + b)" if offset else "y (θ · x)"
    states = [_state(data, 0 * run.theta, 0, ["0", "", ""], "Start at zero, where every point is a mistake.", offset)]
    for count, update in enumerate(run.trace, start=1):
        margin = wording.number(update.margin)
        said = f"Update {count}: point {update.point + 1} has {test} = {margin} ≤ 0, so θ gains y x"
        said += ", and b gains y." if offset else "."
        said += " Now every point is right." * (run.converged and count == run.updates)
        cells = [str(count), str(update.point + 1), margin]
        states.append(_state(data, update.after, update.b_after, cells, said, offset) | {"current": update.point})
    points = [_point(x, int(y)) for x, y in zip(data.X, data.y, strict=True)]
    scenes = {
        "points": points,
        "header": ["update", "point", test, "new θ", *["new b"] * offset],
        "states": states,
        "widest": None if found.theta is None else _direction(found.theta, found.b or 0),
    }
    as_written = text.split() == " ".join(point["row"] for point in points).split()
    reading = [] if as_written else [Paragraph(data.reading)]
    return scenes, Document("", [_outcome(run), found.verdict(), *found.certificate(), *reading])


def _read(text: str) -> Dataset:
    data = parse_data(text, "the box")
    if len(data.X) > MAX_POINTS or abs(data.X).max() > MAX_COORDINATE:
        cause = f"the page takes at most {MAX_POINTS} points, with coordinates up to {MAX_COORDINATE:.0e}"
        raise InputError(cause, hint="`novikoff perceptron FILE` takes more.")
    return data


def _point(x: Array, y: int) -> dict[str, Any]:
    exact = [str(value) if wording.is_rounded([value]) else wording.number(value) for value in x]
    shown = f"{wording.vector(x, 4)}, labelled {y:+d}"
    return {"x": list(map(float, x)), "y": y, "row": ", ".join([*exact, f"{y:+d}"]), "shown": _signed(shown)}


def _state(data: Dataset, theta: Array, b: Number | int, cells: list[str], said: str, offset: bool) -> dict[str, Any]:
    return {
        "weights": _direction(theta, b),
        "mistaken": "".join("01"[bool(margin <= 0)] for margin in data.y * (data.X @ theta + b)),
        "cells": [_signed(cell) for cell in [*cells, wording.vector(theta, 4), *[wording.number(b)] * offset]],
        "said": _signed(said),
    }


def _direction(theta: Array, b: Number | int) -> list[float]:
    """`[theta, b]`, scaled to stay within floats. The boundary is the same."""
    weights = [Fraction(weight) for weight in [*theta, b]]
    largest = max(map(abs, weights)) or 1
    return [float(weight / largest) for weight in weights]


def _signed(text: str) -> str:
    return text.replace("-", "−")


def _outcome(run: Run) -> Paragraph:
    work = f"{wording.counted(run.updates, 'update')} in {wording.counted(run.epochs, 'epoch')}"
    outcome = f"Converged after {work}." if run.converged else f"Not converged: stopped after {work}."
    shown = f" The table has the first {MAX_UPDATES}." * (run.updates > MAX_UPDATES)
    return Paragraph(f"{outcome} {run.missed()}{shown}")
