"""What is worth saying of a wrong answer that no repair explains: when it does hold, and how nearly."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from symbolic.formula import Formula
from symbolic.printing.sentence import say
from symbolic.refutation import Side, refute
from symbolic.terms.glossary import Glossary
from symbolic.terms.shapes import is_matrix
from symbolic.terms.tree import Node, Property, Symbol
from symbolic.terms.walk import substitute
from symbolic.values.pair import Counterexample
from symbolic.values.sizes import Sizes

_NAMES_TRIED = 3


def is_slight(found: Counterexample) -> bool:
    """Whether the sides differ only far down in their digits."""
    if found.left is None:
        return False
    pairs = [
        (Fraction(a), Fraction(b))
        for rows in zip(found.left, found.right, strict=True)
        for a, b in zip(*rows, strict=True)
    ]
    return all(abs(a - b) * 10**3 <= max(abs(b), Fraction(1, 10**3)) for a, b in pairs)


def _at_sizes(answer: Side, reference: Side, found: Counterexample) -> Iterator[str]:
    def holds_with(**fixed: int | str) -> bool:
        def pin(sizes: Sizes) -> Sizes:
            # An argument that a definition ignores has no sizes here.
            pinned = {letter: sizes.get(to) if isinstance(to, str) else to for letter, to in fixed.items()}
            return {**sizes, **{letter: size for letter, size in pinned.items() if size}}

        return bool(refute(answer, reference, pin))

    for letter, size in found.sizes.items():
        if true := [str(k) for k in range(2, min(size, 7)) if holds_with(**{letter: k})]:
            yield f"It is true for {letter} = {' and '.join(true)}, as far as tests show, but not at every size."
            return
    for first, second in combinations(found.sizes, 2):
        if found.sizes[first] != found.sizes[second] and holds_with(**{first: second}):
            yield f"It is true where {first} = {second}, as far as tests show, but these sizes may differ."
            return
    for letter, size in found.sizes.items():
        if size == 1 and len(found.sizes) == 1 and holds_with(**{letter: 2}):
            yield f"It is true for {letter} = 2, as far as tests show, but not at every size."


def _with_properties(answer: Side, reference: Side, found: Counterexample, glossary: Glossary) -> Iterator[str]:
    def holds_with(names: list[Symbol], added: Property) -> bool:
        changes: dict[Node, Node] = {name: Symbol(name.name, name.shape, name.properties | {added}) for name in names}
        return bool(refute(substitute(answer.worked, changes), substitute(reference.worked, changes)))

    for name in [s for s in found.symbols if s.properties <= {"invertible"}][:_NAMES_TRIED]:
        rows = found.symbols[name]
        if is_matrix(name.shape):
            mixed = any(entry for i, row in enumerate(rows) for j, entry in enumerate(row) if i != j)
            if name.shape[0] == name.shape[1] and mixed and holds_with([name], "diagonal"):
                yield say("It is true if {} is diagonal, as far as tests show.", Formula(name, glossary))
        elif any(entry <= 0 for row in rows for entry in row) and holds_with([name], "positive"):
            subject = "{} is" if name.is_scalar else "each entry of {} is"
            yield say(f"It is true if {subject} positive, as far as tests show.", Formula(name, glossary))


def when_true(answer: Side, reference: Side, found: Counterexample, glossary: Glossary) -> str:
    """A sentence on the sizes or the assumption under which the answer is right, or none."""
    at_sizes = "" if found.stand_ins else next(_at_sizes(answer, reference, found), "")
    return at_sizes or next(_with_properties(answer, reference, found, glossary), "")
