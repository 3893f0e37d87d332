"""Other ways to read an answer that seems wrong."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from outcomes.budget import OutOfBudget
from outcomes.errors import InputError
from proofs.answers.minimiser import Objective
from proofs.answers.names import new_names, sizes_of, split_part
from proofs.answers.verdict import Verdict
from symbolic.formula import Formula
from symbolic.reader.grammar.syntax import Name
from symbolic.terms import build
from symbolic.terms.glossary import Definition, Glossary
from symbolic.terms.shapes import SCALAR, Shape
from symbolic.terms.tree import Node

Judge = Callable[[str, Glossary], Verdict]

_MOST_SHAPINGS = 8


def with_multipliers(answer: str, glossary: Glossary, objective: Objective, verdict: Verdict, judge: Judge) -> Verdict:
    """A new name in the answer to a constrained problem has the shape of a multiplier. By habit `v` is a vector."""
    with suppress(InputError, OutOfBudget):
        names = new_names(answer, glossary) if objective.problem.constraints else []
        shapes = [each.symbol.shape for each in objective.solver.lagrangian.of_constraints] if names else []
        tried = verdict.answer.glossary.symbols if verdict.answer else {}
        for shaped in _shapings(names, shapes, glossary) if shapes else ():
            if not shaped.symbols.items() <= tried.items():
                with suppress(InputError):
                    if found := judge(answer, shaped):
                        return found
                    verdict = found if verdict.mistake == "shape" and found.mistake not in ("shape", None) else verdict
    return verdict


def _shapings(names: Sequence[Name], shapes: Sequence[Shape], glossary: Glossary) -> Iterator[Glossary]:
    for chosen in islice(product(dict.fromkeys(shapes), repeat=len(names)), _MOST_SHAPINGS):
        spellings = [name.full if shape == SCALAR else name.stem for name, shape in zip(names, chosen, strict=True)]
        symbols = {each: build.symbol(each, *shape) for each, shape in zip(spellings, chosen, strict=True)}
        yield replace(glossary, symbols={**glossary.symbols, **symbols})


def excuse(answer: str, glossary: Glossary, judge: Judge) -> str:
    """A reading that makes a wrong answer right, for a person to weigh; or "". An `a` for `A` may be a real slip."""
    part, rest, _ = split_part(answer, glossary)
    with suppress(InputError, OutOfBudget):
        if part and judge(rest, glossary):
            return f"This is right if {part} marks a part of the question, and wrong if it is a factor."
    with suppress(InputError, OutOfBudget):
        aliases = _in_other_case(new_names(answer, glossary), glossary)
        if aliases and judge(answer, glossary.defining(*aliases)):
            meant = " and ".join(f"{each.name} means {Formula(each.body, glossary)}" for each in aliases)
            return f"This is right if {meant}, but the question has no {aliases[0].name}."
    return ""


def _in_other_case(names: Sequence[Name], glossary: Glossary) -> list[Definition]:
    """Each name that is one of the question's but for its case, defined as that one."""
    ours: dict[str, Node] = {**{size: build.size(size) for size in sizes_of(glossary)}, **glossary.symbols}
    spellings = [spelling for name in names for spelling in dict.fromkeys([name.full, name.stem])]
    return [Definition(each, ours[own]) for each in spellings if (own := each[0].swapcase() + each[1:]) in ours]
