"""Slips in what a step only carries over. They show even where its real work needs something that was not read.

In `a - 2 x y = b + 2 x y`, the text may well have said that a is b, but that does not turn the sign of the other term.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, islice, product

from proofs.answers.lines.attempts import Attempt, names_of
from proofs.answers.lines.trial import Trial
from proofs.answers.mistakes import Mistake
from proofs.answers.repairs import multiplied_out
from proofs.answers.verdict import Verdict
from symbolic.formula import Formula
from symbolic.printing.sentence import say
from symbolic.terms import build
from symbolic.terms.binders import Integral, Limit
from symbolic.terms.calls import Call
from symbolic.terms.claims import Relation
from symbolic.terms.tree import Add, Derivative, Div, Entry, Inverse, Mul, Named, Node, Number, Power, Size, Sum, Symbol
from symbolic.terms.walk import nodes

_MOST_PARTS = 200  # of each side
_LEAST_NAMES = 2  # in a part, for its likeness to another to be no chance
_WHAT = {"sign": "A sign", "factor": "A factor", "exponent": "An exponent"}
_UNCHECKED = "The rest of the step could not be checked."

Factors = frozenset[tuple[Hashable, int]]


@dataclass(frozen=True)
class _Product:
    """A term, whatever the order of its scalar factors."""

    number: Fraction = Fraction(1)
    above: Factors = frozenset()
    below: Factors = frozenset()
    arrays: tuple[Node, ...] = ()

    @property
    def body(self) -> _Product:
        return replace(self, number=Fraction(1))


@dataclass(frozen=True)
class _Copy:
    old: Node  # a part of the left side
    new: Node  # what has become of it
    mistake: Mistake
    changed: Node  # the innermost part of the old one that differs


def miscopied(trial: Trial, attempt: Attempt) -> Attempt | None:
    """An equation with its verdict, if a part of its left side comes back with a sign turned or a factor lost."""
    sides = attempt.relation.children
    if any(getattr(node, "kind", "") == "Var" for node in nodes(*sides)):  # that of X - Y may well be that of X + Y
        return None
    written = tuple(map(build.terms_of, sides))
    expanded = tuple(tuple(multiplied_out(side, definitions=False)) for side in sides)
    for left, right in dict.fromkeys([written, expanded]):
        for copy in chain(_among_terms(left, right), _in_brackets(left, right)):
            is_alone = not names_of(copy.changed) <= _worked_on(left, right, copy)  # else another may make up for it
            if is_alone and not _is_harmless(trial, attempt, copy):
                parts = (Formula(part, attempt.claim.glossary) for part in (copy.old, copy.new))
                message = say(f"{_WHAT[copy.mistake]} is wrong: {{}} is carried over as {{}}.", *parts)
                verdict = Verdict("wrong", message, copy.mistake, remarks=(_UNCHECKED,), _detail="copy")
                return replace(attempt, verdict=verdict)
    return None


def _is_harmless(trial: Trial, attempt: Attempt, copy: _Copy) -> bool:
    """Whether the part keeps its value, as an indicator does that loses its square."""
    if copy.old.shape != copy.new.shape:
        return False
    same = Formula(Relation("=", copy.old, copy.new), attempt.claim.glossary)
    return bool(trial.judge(replace(attempt, claim=same), trial.rules.glance))


def _worked_on(left: Sequence[Node], right: Sequence[Node], copy: _Copy) -> set[str]:
    """The names in all that the step changes besides."""
    kept = {part for part in _parts(left).keys() & _parts(right).keys() if part.children} | {copy.old, copy.new}
    kept |= _kept_terms(left, right)

    def names(node: Node) -> frozenset[str]:
        if node in kept and not isinstance(node, Entry):
            return frozenset()
        is_name = not node.children or isinstance(node, Entry | Named)
        return names_of(node) if is_name else frozenset().union(*map(names, node.children))

    return set().union(*map(names, (*left, *right)))


def _kept_terms(left: Sequence[Node], right: Sequence[Node]) -> set[Node]:
    """Those that stand on both sides, whatever the order of their scalar factors."""
    products = {term: _product(term) for term in (*left, *right)}
    shared = {products[term] for term in left} & {products[term] for term in right}
    return {term for term, own in products.items() if own in shared}


def _among_terms(left: Sequence[Node], right: Sequence[Node]) -> Iterator[_Copy]:
    """Collecting like terms changes a number too. So the term must be alone of its kind, and none may vanish."""
    products = {term: _product(term) for term in (*left, *right)}
    kinds = [Counter(products[term].body for term in side) for side in (left, right)]
    kept = _kept_terms(left, right)
    before, after = ([term for term in side if term not in kept] for side in (left, right))
    for old, new in product(before, after) if 2 <= len(before) <= len(after) else ():
        if kinds[0][products[old].body] == kinds[1][products[new].body] == 1 and _is_telling(new):
            if mistake := _lost(old, new):
                yield _Copy(old, new, mistake, old)
            elif change := _change(old, new, is_whole=True):
                yield _Copy(old, new, *change)


def _in_brackets(left: Sequence[Node], right: Sequence[Node]) -> Iterator[_Copy]:
    before, after = _parts(left), _parts(right)
    moving = {part.variable for part in before if isinstance(part, Derivative | Integral | Limit)}
    worked = frozenset().union(*(variable.free for variable in moving))  # these change what holds them
    gone = [part for part in before if part not in after and worked.isdisjoint(part.free)]
    for old, new in product(gone, [part for part in after if part not in before and _is_telling(part)]):
        if ((old,), (new,)) != (tuple(left), tuple(right)) and (change := _change(old, new)):
            yield _Copy(old, new, *change)


def _change(old: Node, new: Node, is_whole: bool = False) -> tuple[Mistake, Node] | None:
    """The slip and its place, if it is all that differs.

    Powers and added numbers count only where a whole term is carried over. Elsewhere another factor may have changed
    them, as `t` turns `t^(n-1)` into `t^n`.
    """
    is_raised = isinstance(old, Inverse) or (isinstance(old, Power) and old.exponent is build.TWO)
    if is_whole and is_raised and old.children[0] is new:
        return "exponent", old
    if type(old) is not type(new) or len(old.children) != len(new.children) or isinstance(old, Entry | Named):
        return None
    differing = [pair for pair in zip(old.children, new.children, strict=True) if pair[0] is not pair[1]]
    if len(differing) != 1 or _labels(old) != _labels(new):
        return None
    before, after = differing[0]
    if isinstance(old, Add) and isinstance(before, Number):
        return ("factor", old) if is_whole and isinstance(after, Number) else None
    if isinstance(old, Add) and (mistake := _lost(before, after)):
        return mistake, before
    is_shifted = isinstance(before, Add) and not isinstance(old, Mul | Div)  # as an argument or an exponent often is
    return _change(before, after, is_whole and not is_shifted)


def _lost(old: Node, new: Node) -> Mistake | None:
    """Whether a term has lost its sign, a 2, a half or a divisor."""
    before, after = _product(old), _product(new)
    if before.body == after.body and before.number == -after.number:
        return "sign"
    is_plain = abs(after.number) == 1 and before.number in (2 * after.number, after.number / 2)
    is_undivided = after.below < before.below and before == replace(after, below=before.below)
    return "factor" if (is_plain and before.body == after.body) or (is_undivided and _is_count(before, after)) else None


def _is_count(before: _Product, after: _Product) -> bool:
    (divisor, power), *others = before.below - after.below
    return not others and power == 1 and getattr(divisor, "name", "") in ("n", "m", "N")


def _product(node: Node) -> _Product:
    if isinstance(node, Number):
        return _Product(node.value)
    if isinstance(node, Sum):
        inner = _product(node.body)
        return _Product(inner.number, frozenset([((node.index, node.conditions, inner.body), 1)]))
    if not ((isinstance(node, Mul) and not build.is_inner(node)) or (isinstance(node, Div) and node.is_scalar)):
        return _Product(above=frozenset([(node, 1)])) if node.is_scalar else _Product(arrays=(node,))
    parts = list(map(_product, node.children))
    if isinstance(node, Div):
        parts[1] = _Product(parts[1].number and 1 / parts[1].number, parts[1].below, parts[1].above)
    number, above, below = Fraction(1), Counter[Hashable](), Counter[Hashable]()
    for part in parts:
        number *= part.number
        above.update(dict(part.above))
        below.update(dict(part.below))
    arrays = tuple(array for part in parts for array in part.arrays)
    return _Product(number, frozenset(above.items()), frozenset(below.items()), arrays)


def _labels(node: Node) -> list[object]:
    return [part for part in node.parts if not isinstance(part, Node | tuple)]


def _parts(terms: Sequence[Node]) -> dict[Node, None]:
    return dict.fromkeys(islice(chain.from_iterable(map(_written, terms)), _MOST_PARTS))


def _written(node: Node) -> Iterator[Node]:
    """The parts that stand on the page, so not those of a definition."""
    yield node
    for child in node.arguments if isinstance(node, Named) else () if isinstance(node, Entry) else node.children:
        yield from _written(child)


def _is_telling(node: Node) -> bool:
    names = (part for part in _written(node) if isinstance(part, Symbol | Named | Entry | Size | Call))
    return len(list(islice(names, _LEAST_NAMES))) == _LEAST_NAMES
