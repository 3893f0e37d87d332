"""A derivative or a mean that does nothing as it was read, though nobody would write it then."""

from __future__ import annotations

import re
from itertools import pairwise

from proofs.answers.lines.attempts import Attempt, derivatives, is_equation, named_in, names_of
from proofs.answers.lines.misreadings.read import Read
from symbolic.reader.grammar.chance import Averaged
from symbolic.reader.grammar.syntax import (
    Name,
    descendants,
    letter_of,
)
from symbolic.terms.binders import Optimiser
from symbolic.terms.build import is_zero
from symbolic.terms.calls import Call
from symbolic.terms.chance import Density, Moment, Outcome, Probability, Random
from symbolic.terms.claims import Relation
from symbolic.terms.tree import (
    Apply,
    Entry,
    Index,
    Indicator,
    Named,
    Node,
    PseudoInverse,
    Size,
    Symbol,
)
from symbolic.terms.walk import nodes, symbols, unfold

_OPERAND = re.compile(
    r"\}?(?:[A-Za-z]| ?\(|\s*\\(?:left ?\(|langle|operatorname|tr|det|math[bc]|bm|bold|vec|(?!Right|Left|Long)[A-Z]))"
)


def _is_estranged(read: Read) -> bool:
    """Whether a derivative is 0 only since `w_k` or `pi_w` was read as a name that has nothing to do with `w`."""
    for derivative in derivatives(read.claim):
        moving, held = names_of(derivative.variable), names_of(derivative.arg)
        letters = {letter_of(name).lower() for name in moving}
        is_akin = any(name.lower() in letters or name.partition("_")[2] in {*moving, "hat"} for name in held)
        if is_akin and not moving & held:
            return True
    return False


def _is_carried_flat(read: Read) -> bool:
    """Whether a name is differentiated as a constant, where nobody would carry that 0 on unworked.

    That is on each side that is not 0, in the only derivatives that are left, in a link of a chain rule, or as an f.
    """
    if not is_equation(read.claim):
        return False
    found = [_flat(side) for side in read.claim.children if not is_zero(side)]
    bodies = [body.arg if isinstance(body, Entry) else body for side in found for body in side]
    is_open = any(
        body.contains(Call, Density, Probability) or (isinstance(body, Symbol | Named) and names_of(body))
        for body in bodies
    )
    last = read.claim.children[1]
    flat, slopes = _flat(last), derivatives(last)
    is_left_over = len(flat) == len(slopes) and any(body.contains(Apply) for body in flat)
    is_link = not {slope.variable for slope in slopes}.isdisjoint(flat)
    is_function = any(isinstance(body, Symbol) and body.name in ("f", "g", "h") for body in flat)
    return (all(found) and is_open) or is_left_over or is_link or is_function


def _has_differentials(read: Read) -> bool:
    """Whether a d that was read as a factor stands before something each time, as in `d(X Y) = dX Y + X dY`."""
    if not any(isinstance(node, Symbol | Size) and node.name == "d" for node in nodes(read.claim)):
        return False
    places = [name.place for part in read.parts for name in part.names if name.full == "d"]
    return 2 * sum(bool(_OPERAND.match(place.source, place.end)) for place in places) > len(places)


def _has_increments(read: Read) -> bool:
    """Whether the delta of `x + \\delta x` was read as a factor, though it stands before nothing else."""
    text = " = ".join(read.texts)
    moved = re.search(r"\b(\w+) [-+] delta \1\b", text)
    is_factor = any(name.name == "delta" for name in symbols(read.claim))
    return is_factor and moved is not None and text.count("delta") == text.count(f"delta {moved[1]}")


def _has_idle_moment(read: Read) -> bool:
    """Whether a mean or a variance, in an earlier line or of an estimate, is of what is read as a constant here."""
    random = _random(read.attempt)
    own = [n for n in nodes(read.claim) if isinstance(n, Moment) and any("_hat" in name.name for name in named_in(n))]
    moments = (unfold(node) for node in (*nodes(*read.attempt.hypotheses), *own) if isinstance(node, Moment))
    return any(names_of(node) and random.isdisjoint(names_of(node)) and not node.contains(Outcome) for node in moments)


def _averages_a_constant(read: Read) -> bool:
    """Whether the x of `E[x^2]` or `Var(x)` was taken as constant, only since it also stands outside a mean."""
    random = _random(read.attempt)
    held = (names_of(node) for node in nodes(read.claim) if isinstance(node, Moment) and not node.contains(Call, Named))
    guessed = read.attempt.claim.glossary.inferred & {"x", "y", "z"} & _outside_means(read.claim)
    return any(random.isdisjoint(names) and names & guessed for names in held)


def _outside_means(node: Node) -> set[str]:
    if not node.contains(Moment):
        return set(names_of(node))
    return set() if isinstance(node, Moment) else set().union(*map(_outside_means, node.children))


def _has_idle_subscript(read: Read) -> bool:
    """Whether the i of `E_i[x_i]` or the t of an inner `E_t[X]` was dropped, though it says what is averaged."""
    means = [each for part in read.parts for each in part.parts if isinstance(each, Averaged)]
    inner = {each for mean in means for argument in mean.arguments for each in descendants(argument)}
    for mean in (mean for mean in means if mean.below and not mean.source):
        names = [name for argument in mean.arguments for name in descendants(argument) if isinstance(name, Name)]
        below = {name.full for name in mean.below}
        if below.isdisjoint(name.full for name in names):
            is_index = any(below.intersection(name.scripts) for name in names)
            if (is_index and not _random(read.attempt)) or (below == {"t"} and mean in inner):
                return True
    return False


def _has_idle_dagger(read: Read) -> bool:
    """Whether a number is given a pseudoinverse. The dagger then makes another name."""
    return any(isinstance(node, PseudoInverse) and node.is_scalar for node in nodes(read.claim))


def _has_idle_optimum(read: Read) -> bool:
    """Whether an argmax is over a name that its formula does not hold as it was read."""
    posed = (node for node in nodes(read.claim) if isinstance(node, Optimiser))
    return any(names_of(node.variable).isdisjoint(free.name for free in symbols(unfold(node.arg))) for node in posed)


def _has_idle_comparison(read: Read) -> bool:
    """Whether an indicator compares a name with what it is defined as. That definition was then only a case."""
    compared = (node.children for node in nodes(read.claim) if isinstance(node, Indicator))
    return any(left is not right and unfold(left) is unfold(right) and names_of(left) for left, right in compared)


def _holds_by_definition(read: Read) -> bool:
    """Whether it bounds an index or says that a density is positive. A text assumes that, and the reader has too."""
    return not is_equation(read.claim) and any(
        isinstance(one, Index) or (isinstance(one, Density) and is_zero(other) and read.claim.parts[0] == ">")
        for one, other in (
            pairwise([*read.claim.children, *read.claim.children[:1]]) if isinstance(read.claim, Relation) else ()
        )
    )


def _flat(root: Node) -> list[Node]:
    """What is differentiated by a name that it does not hold."""
    return [slope.arg for slope in derivatives(root) if not names_of(unfold(slope.arg)) & names_of(slope.variable)]


def _random(attempt: Attempt) -> frozenset[str]:
    return frozenset(names_of(*(h.subject for h in attempt.claim.glossary.hypotheses if isinstance(h, Random))))


SIGNS = {
    _averages_a_constant: "a mean or a variance is taken of a name that is read as constant",
    _is_estranged: "nothing says how a name depends on the like name that it is differentiated by",
    _is_carried_flat: "nothing says how a name depends on what it is differentiated by",
    _has_differentials: "d may be that of a differential",
    _has_increments: "delta may mark an increment",
    _has_idle_moment: "nothing says what is random in a mean or a variance",
    _has_idle_subscript: "the subscript of a mean names nothing random",
    _has_idle_dagger: "a dagger may make another name",
    _has_idle_optimum: "an optimum is over a name that its formula does not hold",
    _has_idle_comparison: "an indicator compares a name with its own definition",
    _holds_by_definition: "the range of an index, or the sign of a density, is assumed and not shown",
}
