"""A worksheet, read and validated. `docs/worksheets.md` describes the format, which is a stored one."""

from __future__ import annotations

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from importlib.resources import files
from pathlib import Path
from typing import Any, ClassVar

from novikoff.documents import formats
from novikoff.documents.inline import pieces
from novikoff.documents.model import Block, Document, Heading, Paragraph
from novikoff.files import FilePath, check_distinct, read_text
from novikoff.results import Result
from novikoff.worksheets import chains, facts, formulas, proving, rounding, syntax
from novikoff.worksheets.quantities import Bound, Weights
from novikoff.worksheets.question import Question, Task, tidy
from numeric.arrays import to_fraction
from outcomes.errors import InputError

FORMAT = 1
SHIPPED = ("course",)

MAX_AFTER = 10_000
MAX_POINTS = 1_000_000

_COMMON = ("id", "ask", "prompt", "hint", "points", "credit")
_FORMULA = ("reference", "given")
_DATA = ("X", "y", "offset")
_RUN = (*_DATA, "order", "start")
KEYS = {
    "formula": (*_FORMULA, "free_of", "decimals"),
    "number": (*_FORMULA, "decimals"),
    "optimizer": (*_FORMULA, "free_of"),
    "minimizer": (*_FORMULA, "free_of"),
    "maximizer": (*_FORMULA, "free_of"),
    "lagrangian": _FORMULA,
    "dual": _FORMULA,
    "chain": (*_FORMULA, "free_of", "steps"),
    "proof": (*_FORMULA, "steps"),
    "theta": (*_RUN, "after", "decimals"),
    "boundary": (*_RUN, "after"),
    "mistakes": (*_RUN, "after"),
    "misclassified": (*_RUN, "after"),
    "updates": _RUN,
    "bound": (*_DATA, "decimals"),
    "separability": _DATA,
}
_TYPES = {str: "text in quotes", bool: "true or false", int: "a whole number", list: "a list", dict: "a table"}
_FAULTS_SHOWN = 10


@dataclass(frozen=True, repr=False)
class Worksheet(Result):
    """Questions whose references have all been computed. It shows itself with the solutions, as an answer key."""

    title: str
    questions: tuple[Question, ...]
    path: str
    _text: str = field(compare=False)

    json_extras: ClassVar[tuple[str, ...]] = ("points",)

    def __repr__(self) -> str:
        return f"<Worksheet {self.title!r}: {', '.join(question.id for question in self.questions)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return parse_worksheet, (self._text, self.path)

    @property
    def points(self) -> Decimal:
        """The full score."""
        return tidy(sum(question.points for question in self.questions))

    @property
    def exit_code(self) -> int:
        return 0

    def document(self) -> Document:
        blocks: list[Block] = []
        for question in self.questions:
            blocks += [Heading(f"{question.id} ({worth(question.points)})"), *question.statement]
            blocks.append(Paragraph(["Solution: ", *pieces(question.solution)]))
            blocks += [Paragraph(["Warning: ", *pieces(question.warning)])] if question.warning else []
        return Document(self.title, blocks)

    def handout(self) -> Document:
        """The questions alone, with no solution, hint or credit."""
        blocks: list[Block] = []
        for question in self.questions:
            if not question.is_stated:
                raise InputError(f"{question.id} has no prompt, and its reference would give the answer away")
            blocks += [Heading(f"{question.id} ({worth(question.points)})"), *question.statement]
        return Document(self.title, blocks)

    def save_handout(self, path: FilePath) -> None:
        """Write the questions alone, in the format of the path's suffix."""
        check_distinct(path, [self.path])
        formats.save(self.handout(), path)


def worth(points: Decimal) -> str:
    """Such as `1 point` or `2.5 points`."""
    return f"{points} point{'s' * (points != 1)}"


def read_worksheet(sheet: FilePath) -> Worksheet:
    """Read and validate a TOML worksheet, or the one named `course` that comes with the package.

    >>> question = read_worksheet("course").questions[0]
    >>> question.judge("A x + A x").status, question.judge("A x").mistake
    ('proved', 'factor')
    """
    name = os.fspath(sheet)
    if name in SHIPPED and not os.path.isfile(name):
        return parse_worksheet(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"), name)
    if not Path(name).suffix and name != "-" and not os.path.exists(name):
        raise InputError(f"there is no worksheet {name}", hint=f"Name a TOML file, or {' or '.join(SHIPPED)}.")
    if Path(name).suffix.lower() in (".csv", ".tsv", ".xlsx"):
        raise InputError(
            f"{name} is a table, not a worksheet", hint="The TOML worksheet comes first, then the answers."
        )
    return parse_worksheet(read_text(sheet), name)


def parse_worksheet(text: str, name: str) -> Worksheet:
    """The worksheet in a text. The faults of all its questions are reported together."""
    keys = syntax.parse(text, name)
    try:
        title, entries = _head(keys)
    except InputError as error:
        raise InputError(f"{name}: {error.cause}", hint=error.hint) from None
    questions: dict[str, Question] = {}
    faults = []
    for number, entry in enumerate(entries, 1):
        try:
            question = _question(entry)
            if questions.setdefault(column_key(question.id), question) is not question:
                raise InputError(f"an earlier question has the id {questions[column_key(question.id)].id}")
        except InputError as error:
            place = f"{name}, question {number}" + (f" ({entry['id']})" if entry.get("id") else "")
            faults.append(InputError(f"{place}: {error.cause}", error.source, error.span, error.hint))
    if len(faults) > 1:
        shown = "\n\n".join(map(str, faults[:_FAULTS_SHOWN]))
        raise InputError(f"{len(faults)} questions of {name} have faults.\n\n{shown}")
    if faults:
        raise faults[0]
    return Worksheet(title or Path(name).stem, tuple(questions.values()), os.path.abspath(name), text)


def column_key(name: str) -> str:
    """What is left of an id or a column's heading once case and spacing are set aside."""
    return "".join(name.casefold().replace("_", " ").split())


def _head(keys: dict[str, Any]) -> tuple[str, list[dict[str, Any]]]:
    version = _get(keys, "format", int, FORMAT)
    if version > FORMAT:
        raise InputError(
            f"this worksheet has format {version}, and this version of novikoff reads only format {FORMAT}",
            hint="Upgrade novikoff to open it.",
        )
    if version < 1:
        raise InputError(f"there is no format {version}")
    _only(keys, ("format", "title", "question"), "a key of a worksheet")
    entries = keys.get("question")
    if not entries or not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise InputError("it has no list of questions", hint="Start each with [[question]], in two pairs of brackets.")
    return _get(keys, "title", str, ""), entries


def _question(keys: dict[str, Any]) -> Question:
    name = str(keys["id"]) if type(keys.get("id")) is int else _get(keys, "id", str).strip()
    if column_key(name) in ("", "student", "total") or not name.isprintable():
        raise InputError(f"{name!r} cannot be an id, since it could not head a column of the marks")
    if "ask" not in keys and "X" in keys:
        raise InputError(
            "it has points X, but no ask", hint=f"Add one of {', '.join(a for a in KEYS if 'X' in KEYS[a])}."
        )
    ask = _get(keys, "ask", str, "formula").strip().lower().replace("miser", "mizer")
    _only([ask], KEYS, "something that a question can ask")
    if typed := [key for key in ("answer", "solution", "result") if key in keys]:
        hint = "Write the problem as the reference, such as 'grad_x(x^T A x)'." * ("reference" in KEYS[ask])
        raise InputError(f"there is no key {typed[0]}, since the right answer is computed", hint=hint)
    _only(keys, (*_COMMON, *KEYS[ask]), f"a key of a question that asks for {ask!r}")
    points = _amount(keys.get("points", 1), "points", MAX_POINTS)
    shares = _get(keys, "credit", dict, {})
    credit = {
        kind: _amount(share, f"the credit for {kind}, a share of the points,", 1) for kind, share in shares.items()
    }
    task = _task(ask, keys, credit)
    _only(shares, task.mistakes, "a kind of mistake here")
    return Question(name, ask, _get(keys, "prompt", str, "").strip(), _get(keys, "hint", str, ""), points, credit, task)


def _task(ask: str, keys: dict[str, Any], credit: dict[str, Decimal]) -> Task:
    decimals = _count(keys, "decimals", rounding.MAX_DECIMALS, least=0)
    if "reference" in KEYS[ask]:
        reference, given = _get(keys, "reference", str), _get(keys, "given", str, "")
        free_of = [keys["free_of"]] if isinstance(keys.get("free_of"), str) else _get(keys, "free_of", list, [])
        steps = _count(keys, "steps", 50) or 2
        if ask == "number" or decimals is not None:
            _only(keys.keys() & {"free_of"}, ["decimals"], "a key of a question that asks for a number")
            return rounding.NumberTask(reference, given, _get(keys, "decimals", int))
        if ask == "proof":
            return proving.ProofTask(reference, given, steps)
        if ask == "chain":
            return chains.ChainTask(reference, given, credit, free_of, steps)
        kinds = {"formula": formulas.FormulaTask, "lagrangian": formulas.LagrangianTask, "dual": formulas.DualTask}
        return kinds.get(ask, formulas.OptimiserTask)(reference, given, credit, free_of)
    setup = _setup(keys)
    match ask:
        case "boundary":
            return facts.BoundaryTask(setup)
        case "separability":
            return facts.SeparabilityTask(setup)
        case "bound":
            bound = facts.BoundTask(setup, exactly=decimals is None)
            if decimals is None:
                return bound
            return rounding.RoundedTask([bound.bound], decimals, Bound(), bound.statement())
    run = facts.RunTask(setup, ask)
    if decimals is None:
        return run
    return rounding.RoundedTask(run.values, decimals, Weights(setup.dimension), run.statement())


def _setup(keys: dict[str, Any]) -> facts.Setup:
    X = [_numbers(row, f"point {k} of X") for k, row in enumerate(_get(keys, "X", list), 1)]
    if not X or not X[0] or any(len(row) != len(X[0]) for row in X):
        raise InputError("X must list points with equally many coordinates", hint="For example: X = [[1, 2], [-1, 0]]")
    y = _numbers(_get(keys, "y", list), "y")
    if len(y) != len(X) or not set(y) <= {1, -1}:
        raise InputError(f"y must have a label, 1 or -1, for each of the {len(X)} points of X")
    order = None
    if "order" in keys:
        order = [int(k) - 1 for k in _numbers(keys["order"], "order") if k.denominator == 1]
        if sorted(order) != list(range(len(X))) or len(keys["order"]) != len(X):
            raise InputError(f"order must list each of the points 1 to {len(X)} once")
    start = _numbers(keys["start"], "start") if "start" in keys else None
    offset = _get(keys, "offset", bool, False)
    return facts.Setup(X, [int(label) for label in y], offset, order, start, _count(keys, "after", MAX_AFTER))


def _get(keys: dict[str, Any], key: str, kind: type, default: Any = None) -> Any:
    if key not in keys and default is None:
        near = get_close_matches(key, keys, 1, 0.75) or [other for other in keys if other.lower() == key.lower()]
        raise InputError(f"it has no {key}", hint=f"Is {near[0]} meant to be {key}?" if near else "")
    if type(value := keys.get(key, default)) is not kind:
        raise InputError(f"{key} must be {_TYPES[kind]}")
    return value


def _count(keys: dict[str, Any], key: str, most: int, least: int = 1) -> int | None:
    if key in keys and not least <= _get(keys, key, int) <= most:
        raise InputError(f"{key} must be from {least} to {most:,}")
    return keys.get(key)


def _amount(value: Any, what: str, most: int) -> Decimal:
    if type(value) not in (int, Decimal) or not Decimal(value).is_finite() or not 0 <= value <= most:
        raise InputError(f"{what} must be a number from 0 to {most:,}" + ", with no quotes" * isinstance(value, str))
    return tidy(abs(round(Decimal(value), 6)))


def _numbers(values: Any, what: str) -> list[Fraction]:
    try:
        return [to_fraction(value) for value in (values if isinstance(values, list) else [values])]
    except InputError as error:
        raise InputError(f"{what}: {error.cause}") from None


def _only(words: Collection[str], allowed: Collection[str], what: str) -> None:
    for word in words:
        if word not in allowed:
            near = [a for a in allowed if a.lower() == word.lower()] or get_close_matches(word, allowed, 1, 0.7)
            hint = f"Did you mean {near[0]}?" if near else f"The choices are {', '.join(allowed)}."
            raise InputError(f"{word!r} is not {what}", hint=hint)
