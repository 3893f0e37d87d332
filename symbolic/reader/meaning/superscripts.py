"""A superscript with no brackets: the `w^{t+1}` of an iteration, the `x^i` of a sample and the `W^l` of a layer.

It is a power, unless the text shows that its base is no number, or that the base has no meaning by itself.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import fields, replace
from typing import Any, TypeVar

from symbolic.reader.grammar import counts
from symbolic.reader.grammar.claims import Related
from symbolic.reader.grammar.given import Defined
from symbolic.reader.grammar.syntax import (
    Call,
    Factors,
    Name,
    Parsed,
    Raised,
    Subscripted,
    Syntax,
    bare,
    descendants,
    letter_of,
)
from symbolic.reader.meaning import habits
from symbolic.reader.meaning.scripts import shift_of
from symbolic.reader.meaning.task import Task, new_task
from symbolic.terms.shapes import SCALAR, is_matrix

_COUNTERS = ("t", "k", "i", "j", "l", "ell", "n", "K", "L", "M", "N")
_RATES = ("gamma", "rho", "beta", "lambda", "e")
_S = TypeVar("_S")


def _script(syntax: Syntax) -> str:
    """The exponent as a script, if a name is raised to a letter, perhaps shifted, or to a whole number."""
    if not (isinstance(syntax, Raised) and syntax.sign == "^" and isinstance(syntax.base, Name)) or syntax.base.upper:
        return ""
    script = str(counts.of_syntax(syntax.exponent) or "")
    return script if script.isdigit() or shift_of(script)[0] in _COUNTERS else ""


def _arrays(task: Task) -> Iterator[Syntax]:
    """What is transposed, follows a transpose, or stands under a norm."""
    for part in task.parts:
        if isinstance(part, Call) and part.function in ("transpose", "norm", "inner"):
            yield from (inner for argument in part.arguments for inner in descendants(argument))
        elif isinstance(part, Factors):
            for (_, first), (_, second) in zip(part.factors, part.factors[1:], strict=False):
                if isinstance(first, Call) and first.function == "transpose":
                    yield bare(second)


class _Superscripts:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.raised: dict[str, list[Raised]] = defaultdict(list)  # by stem
        for part in task.parts:
            if isinstance(part, Raised) and isinstance(part.base, Name) and _script(part):
                self.raised[part.base.stem].append(part)
        bases = {part.base for parts in self.raised.values() for part in parts if _counts(part)}
        self.plain = {name.stem for name in (*task.written, *task.variables) if name not in bases and not name.upper}

    def letters(self, stem: str) -> set[str]:
        return {shift_of(_script(part))[0] for part in self.raised[stem]} - {""}

    def shape_of(self, stem: str) -> object:
        known = self.task.glossary.symbols.get(stem) or self.task.given.declared.get(stem)
        return known and known.shape

    def is_settled(self, stem: str) -> bool:
        """Whether an earlier text has such members of this stem."""
        glossary, given = self.task.glossary, self.task.given
        function = glossary.functions.get(stem)
        names = (*glossary.symbols, *glossary.definitions, *given.declared, *given.defined)
        known = stem in glossary.raised or (function is not None and function.style == "upper")
        return self.shape_of(stem) != SCALAR and (known or any(name.startswith(f"{stem}^(") for name in names))

    def is_power(self, stem: str) -> bool:
        shape = self.shape_of(stem)
        if isinstance(shape, tuple):
            return shape == SCALAR or (is_matrix(shape) and shape[0] == shape[1] and stem != "W")
        return stem in _RATES or stem in self.task.given.defined or stem in self.task.glossary.definitions

    def is_sure(self, stem: str) -> bool:
        parts, letters = self.raised[stem], self.letters(stem)
        if not letters or self.is_power(stem):
            return False
        names = [part.base for part in parts if isinstance(part.base, Name)]
        vector = not habits.is_capital(stem) and not any(name.lower for name in names)
        if vector and (self.shape_of(stem) or any(map(habits.is_bold, names))):
            return not self.task.loops or letters != {"n"}
        if stem in self.plain or not (letter_of(stem) == "W" or any(map(habits.is_vector, names))):
            return False
        moves = not letters.isdisjoint(("t", "l", "ell")) and letter_of(stem) != "x"
        return moves or not set(parts).isdisjoint(_arrays(self.task))

    def may_be_turned(self) -> Raised | None:
        """The `w^t` of `w^t S w` or an `X^t`, if t stands nowhere else and the name is known or used without it."""
        task = self.task
        parts = [part for parts in self.raised.values() for part in parts if _script(part) == "t"]
        letters = sum(name.full == "t" or "t" in "".join(name.scripts) for name in (*task.written, *task.variables))
        if letters > len(parts) or "t" in {*task.glossary.symbols, *task.given.declared}:
            return None
        for part in parts:
            name = part.base
            assert isinstance(name, Name)
            is_whole = (name.stem in self.plain or self.shape_of(name.stem)) and not self.is_settled(name.stem)
            if is_whole and (habits.is_capital(name.stem) or (habits.is_vector(name) and part in task.leading)):
                return part
        return None

    def usual(self) -> set[str]:
        """The stems whose superscripts count. One that is sure speaks for the others with its letter."""
        sure = {stem for stem in self.raised if self.is_settled(stem) or self.is_sure(stem)}
        letters = {letter for stem in sure for letter in self.letters(stem)}
        return sure | {stem for stem in self.possible() if self.letters(stem) & letters}

    def possible(self) -> set[str]:
        return {stem for stem in self.raised if self.letters(stem) and not (stem in self.plain or self.is_power(stem))}


def _scripted(formula: Parsed, stems: Set[str]) -> Parsed:
    new: dict[Syntax, Any] = {}
    gone: set[Syntax] = set()

    def visit(part: _S) -> _S:
        found: Any = part
        if isinstance(part, list | tuple) and not hasattr(part, "_fields"):
            found = type(part)(map(visit, part))
        elif isinstance(part, Raised) and isinstance(base := part.base, Name) and base.stem in stems and _counts(part):
            found = new[base] = replace(base, place=part.place, upper=_script(part), braced=True)
            gone.update(descendants(part.exponent))
        elif isinstance(part, Syntax) and not isinstance(part, Name):
            found = new[part] = replace(part, **{f.name: visit(getattr(part, f.name)) for f in fields(part)[1:]})
        if isinstance(part, Subscripted) and isinstance(part.base, Raised) and isinstance(found.base, Name):
            found = found.base  # `w^l_{jk}` is one name with both its scripts
            found.lower, found.place = found.lower + part.lower, part.place
        return found  # type: ignore[no-any-return]

    def kept(parts: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(new.get(part, part) for part in parts if part not in gone)

    root = visit(formula.root)
    return replace(
        formula, root=root, names=kept(formula.names), variables=kept(formula.variables), loops=kept(formula.loops)
    )


def _counts(part: Raised) -> bool:
    """A 2 stays a square."""
    return _script(part) not in ("", "2")


def _definition(written: Parsed, scripted: Parsed) -> Defined | None:
    """`w^{t+1} = ...` defines a name, as `w^{(t+1)} = ...` does."""
    match written.root, scripted.root:
        case Related(sides=[Raised() | Subscripted(), _]), Related(sides=[Name() as head, body], relations=["="]):
            names = tuple(name for name in scripted.names if name is not head)
            is_sample = head.upper in ("i", "j", "n")
            return None if is_sample else Defined(head, (), (), replace(scripted, root=body, names=names))
    return None


def with_superscripts(task: Task, usual: bool = True) -> Task:
    """The task in which such superscripts are scripts. The reading that is not `usual` is the other plausible one."""
    if not any(name.stem in _COUNTERS for name in (*task.written, *task.variables)) and not task.strict:
        return task
    found = _Superscripts(task)
    if not task.states and (turned := found.may_be_turned()):
        raise turned.place.error("this t may be a transpose, or the number of a step", "Write ^T, or ^{(t)}.")
    stems = found.usual()
    if not usual:
        stems = set() if stems else found.possible()
    if not stems:
        return task
    defined = {name: replace(each, body=_scripted(each.body, stems)) for name, each in task.given.defined.items()}
    hypotheses = []
    for written in task.given.hypotheses:
        made = _definition(written, scripted := _scripted(written, stems))
        if made and made.head.full not in defined:
            defined[made.head.full] = made
        else:
            hypotheses.append(scripted)
    given = replace(task.given, defined=defined, hypotheses=tuple(hypotheses))
    variable = task.compound or task.variable
    return new_task(_scripted(task.formulas[0], stems), given, task.glossary, task.strict, variable)
