"""What shows that a refuted step of a document holds a slip, and was not misread."""

from __future__ import annotations

import re

from outcomes.errors import InputError
from proofs.answers.equality import ill_shaped
from proofs.answers.lines import blame, repairs, roles
from proofs.answers.lines.attempts import (
    Attempt,
    derivatives,
    has_kink,
    has_primed_call,
    has_sizes,
    lone_names,
    names_and_indices,
    names_of,
)
from proofs.answers.lines.blame import MISCOPIED
from proofs.answers.lines.conditions import may_be_symmetric, unsaid
from proofs.answers.lines.statements import Cue, Statement, is_derivative, is_zero, spaced, spelling
from proofs.answers.lines.trial import Trial
from proofs.answers.verdict import Verdict
from symbolic.probability import involves
from symbolic.reader import IllShaped
from symbolic.reader.grammar.syntax import Table, bare, letter_of
from symbolic.terms.chance import Moment
from symbolic.terms.claims import Claim
from symbolic.terms.tree import (
    Add,
    Binder,
    Derivative,
    Div,
    Entry,
    Index,
    Mul,
    Named,
    Node,
    Number,
    Ones,
    Power,
    Size,
    Symbol,
    Transpose,
)
from symbolic.terms.walk import nodes, symbols

_LISTED = re.compile(r"[A-Z](?: _ \w+)? \( [^()]*,")  # M(a, b) is more likely a call than M times a list
_PRIMED = re.compile(r"(?<!\b[i-n] )(?<!\b[i-n] \^ )(?:'|\bprime\b)")  # a primed index is only another index
_STARS = frozenset(["times", "*"])
_ARITHMETIC = frozenset([Add, Div, Mul, Number, Power, Transpose])
_NEAR = 30  # lines
_JUST_ABOVE = 5  # lines
_SHORT = 26  # signs, in both sides together
_PLAIN = 4  # the greatest numerator or denominator of a factor that is lost by a slip of the pen


class Grounds:
    def __init__(self, trial: Trial, statement: Statement, is_opening: bool) -> None:
        self.trial, self.statement, self.is_opening = trial, statement, is_opening
        self.link, self.memory = trial.link, trial.memory

    def is_slip(self, attempt: Attempt) -> bool:
        """Whether a repair shows what was meant. Any name is a factor away from 1, and a symmetry may be unseen."""
        mistake = attempt.verdict.mistake
        is_lone = attempt.halves and not all(map(names_of, attempt.halves))
        is_trivial = blame.is_trivial(attempt) and not (mistake == "sign" and self._is_regrouped())
        if blame.is_flat(attempt.relation) or is_trivial or self._is_too_short(attempt):
            return False
        if self.is_other_case(attempt) or self._has_new_prime() or blame.has_stray_d(attempt):
            return False
        is_loosened = mistake in MISCOPIED or (mistake == "exponent" and bool(attempt.premise))
        if self.link.is_order and is_loosened:  # any inequality can be loosened until it holds
            return False
        if mistake == "factor" and not (self._is_dropped(attempt) or _is_by_a_constant(attempt, self.trial)):
            return False
        if mistake == "factor" and not self._is_likely_factor(attempt):
            return False
        is_cancelling = mistake == "sign" and not self.is_opening and is_zero(self.statement.sides[-1])
        if (derivatives(attempt.relation) or not is_cancelling) and self.trial.is_hollow(attempt):
            return False  # a repair then only makes the right side cancel too
        is_short = self.is_opening and attempt.is_plain and len(self.link.left.tokens) < 4
        if is_short and not attempt.relation.contains(Named, Derivative, Moment) and names_of(attempt.relation):
            return False
        if attempt.is_plain and roles.is_pinning(attempt) and self.is_opening and names_of(attempt.relation):
            return not is_lone and mistake in MISCOPIED and len(self.link.right.tokens) > 3
        if mistake in MISCOPIED:
            return not (is_lone and self.is_opening and _has_arrays(attempt.relation))
        is_bare = attempt.is_plain and not attempt.claim.glossary.hypotheses and not blame.open_question(self.trial)
        if mistake == "direction" and not is_bare and blame.unseen(self.trial, attempt, Cue()):
            return False
        if blame.misreading(attempt) or (is_lone and mistake != "direction"):
            return False
        if mistake == "transpose" and self._is_row_or_column():
            return bool(attempt.halves and attempt.halves[1].is_scalar)
        is_turned = mistake == "transpose" or (mistake == "layout" and not derivatives(attempt.relation))
        if is_turned and may_be_symmetric(self.trial, attempt):
            return False
        if mistake == "chain-rule" and has_kink(attempt.relation):
            return False
        return not unsaid(self.trial, attempt)

    def _is_regrouped(self) -> bool:
        """Whether a long side of a calculation is written again with other brackets, or in another order."""
        left, right = ([word for word in spelling(side) if word not in ("+", "-")] for side in self.link.sides)
        return len(self.statement.sides) > 2 and len(left) + len(right) > _SHORT and left != right

    def uncancelled(self, name: str) -> Attempt | None:
        """The step with its slip, if it adds a new name and takes it away again, and one sign is wrong."""
        if self.link.is_order or spelling(self.link.right).count(letter_of(name)) < 2 or len(self.link.left.tokens) < 6:
            return None
        if not (attempt := blame.diagnosed(self.trial) or repairs.in_general(self.trial)) or not attempt.is_plain:
            return None
        if attempt.verdict.mistake != "sign":
            attempt = repairs.mended(self.trial, attempt) or attempt
        return attempt if attempt.verdict.mistake == "sign" and self.is_slip(attempt) else None

    def _is_dropped(self, attempt: Attempt) -> bool:
        """Whether one term of a rewritten side lacks a name, which the text has nowhere given a number such as 1."""
        by, is_whole = attempt.verdict._by, attempt.verdict._detail == "whole"
        is_open = isinstance(by, Symbol) and letter_of(by.name) not in self.memory.valued
        return is_open and attempt.is_plain and not (is_whole or self.is_opening or attempt.verdict.correction is None)

    def _is_likely_factor(self, attempt: Attempt) -> bool:
        """Any two multiples of a term are a factor apart. So an odd one counts only where nothing was put in."""
        by, has_slope = attempt.verdict._by, bool(derivatives(attempt.relation))
        if attempt.is_plain and blame.starts_from_a_name(attempt):
            return False
        if isinstance(by, Number) and max(abs(by.value.numerator), by.value.denominator) > _PLAIN:
            names = [names_of(side) for side in attempt.relation.children]
            is_worked = has_slope or (attempt.verdict._detail != "whole" and not self.is_opening)
            return attempt.is_plain and (len(set(names)) == 1 or (is_worked and all(names)))
        if by is None or isinstance(by, Number):
            return True
        if has_kink(attempt.relation) and names_of(by) and not has_slope:  # in the case y = 1, a factor y is nothing
            return False
        if attempt.premise and by.contains(Size):  # a sum may reach over the term that seems to lack it
            sums = (node for node in nodes(attempt.claim.node) if isinstance(node, Add) and not node.contains(Size))
            is_open = any(term.contains(Binder) for node in sums for term in node.children[:-1])
            return not (is_open or attempt.relation.contains(Size))
        if (self.statement.is_next_row or isinstance(by, Entry)) and _is_lost(attempt):
            return True
        spelled = spaced(self.link.left)
        is_written = set(map(letter_of, names_of(by))) <= set(map(letter_of, self.memory.names_in(*self.link.sides)))
        is_summed = isinstance(by, Entry) and not by.free <= attempt.relation.free
        is_written &= is_summed or not self.is_opening  # else it may be an equation in that name
        is_inside = names_of(by) <= names_of(*derivatives(attempt.relation))
        return ((has_slope and is_inside) or is_written) and not any(f"( {name} )" in spelled for name in names_of(by))

    def is_other_case(self, attempt: Attempt) -> bool:
        """Whether it gives a bare value, and no arrow says from what: as `w^T x = -1` may after `w^T x = 1`."""
        is_listed = self.is_opening and not self.statement.arrow and not attempt.is_plain
        is_bare = len(spelling(self.link.right)) < 3 or roles.is_lone_name(self.link.right, self.memory)
        is_again = any(spelling(fact.left) == spelling(self.link.left) for fact in attempt.premise)
        if is_again or not self.statement.is_row:
            is_bare |= bool(attempt.premise) and not self.memory.names_in(self.link.right)
        elif roles.is_lone_name(self.link.left, self.memory):
            return False
        return is_listed and is_bare and not derivatives(attempt.relation)

    def _is_row_or_column(self) -> bool:
        """Whether the right side is a name such as `H_i`, which may be either."""
        return "_" in spelling(self.link.right) and roles.is_lone_name(self.link.right, self.memory)

    def _has_no_transpose(self) -> bool:
        return {"T", "top"}.isdisjoint(spelling(self.link.right))

    def _is_too_short(self, attempt: Attempt) -> bool:
        """Whether a repair may fit by chance, in a text that was not all understood.

        That is so for a few signs that open a statement, unless they speak for themselves: the
        right side brings in no name, or what they need was said just above.
        """
        memory, link = self.memory, self.link
        if not self.is_opening or not memory.gap or sum(len(spelling(side)) for side in link.sides) > _SHORT:
            return False
        if derivatives(attempt.relation) or has_primed_call(attempt.relation):
            return False
        if attempt.premise or not memory.names_in(*link.sides):
            return False
        since = self.statement.line_of(link.right) - _JUST_ABOVE
        used = [entry.line for entry in attempt.prose_definitions]
        used += [fact.line for fact in attempt.hypotheses.values()]
        left, right = ({name.lower() for name in memory.names_in(side)} for side in link.sides)
        is_rewritten = attempt.halves is not None and names_of(attempt.halves[1]) <= names_of(attempt.halves[0])
        return min(used) < since if used else not (right <= left or is_rewritten)

    def _has_new_prime(self) -> bool:
        """Whether the right side brings in a prime, which may make a new name, and no transpose."""
        left, right = (bool(_PRIMED.search(spaced(side))) for side in self.link.sides)
        return right and not left and not is_derivative(self.link.left)

    def misfit(self, is_claim: bool) -> Verdict | None:
        """Shapes that do not fit are wrong if a transpose mends them, or no others than those declared would do."""
        trial, link = self.trial, self.link
        if not isinstance(error := trial.readings.error, IllShaped) or self._is_row_or_column():
            return None
        if error.cause.endswith("is transposed"):  # that does a number no harm, so the name is meant as an array
            return None
        if error.cause.startswith(("dots", "cannot compare `I`")):
            return None  # the dots may stand for rows, and I may be a name
        if error.cause.startswith("cannot compare") and spelling(link.right) in (("0",), ("1",)):
            return None  # a bold number may only be stressed
        if self._has_loose_table() or (self._is_listing() and error.cause.startswith("cannot compare")):
            return None
        if " takes " in error.cause or "subscripts do not fit" in error.cause:
            return None  # the shapes of a function's arguments, and of what has subscripts, are only guessed
        if any(_STARS.intersection(spelling(s)) for s in link.sides):
            return None  # it may be a product by entries, or a convolution
        if error.cause.startswith("cannot compare") and "sum" in spelling(link.right) and self._has_no_transpose():
            return None  # its x_i may be rows or columns
        if (verdict := repairs.misfit(trial, error, left_too=self.is_opening)) is not None:
            return None if self.memory.gap and repairs.holds_for_a_row(trial) else verdict
        if not is_claim or (self.is_opening and len(link.left.tokens) < 4) or "determinant" in error.cause:
            return None
        if any(_LISTED.search(spaced(side)) for side in link.sides):
            return None
        if error.source != link.right.place.source or not self._is_all_declared():  # else it lies in a definition
            return None
        if self.memory.gap and not self._is_bare_product(error):
            return None
        free = trial.readings.without_shapes()
        if free and (lone_names(free) or involves(free.relation) or trial.judge(free, trial.rules.glance)):
            return None
        return ill_shaped(error)

    def _has_loose_table(self) -> bool:
        """Whether the shape of a table is a guess: a list may be a row, and matrices in a column may be a batch."""
        parsed = self.memory.readable(*self.link.sides)
        tables = (each for part in parsed for each in part.parts if isinstance(each, Table))
        return any(table.flat or all(isinstance(bare(row[0]), Table) for row in table.rows) for table in tables)

    def _is_listing(self) -> bool:
        """Whether it only names the entries of a vector, which a line of text may set as a row."""
        return roles.is_lone_name(self.link.left, self.memory) and "dots" in spelling(self.link.right)

    def _is_bare_product(self, error: IllShaped) -> bool:
        """Whether whole arrays cannot be multiplied. Sums may broadcast, and subscripts and layouts vary by course."""
        return (
            error.cause.startswith("cannot multiply") and "_" not in error.cause and not is_derivative(self.link.right)
        )

    def _is_all_declared(self) -> bool:
        """Whether every name was given its shape by the caller, or by the text just above."""
        memory, sides = self.memory, self.link.sides
        entries = [entry for entry in memory.relevant(sides) if not entry.is_stale]
        given = memory.given(entries)
        known = {*(name for name, entry in given.declared.items() if entry.shape), *given.defined, *given.sizes, "I"}
        parts = [memory.parsed(side) for side in sides]
        names = [name for part in parts if not isinstance(part, InputError) for name in part.names]
        if any(entry.slot[0] == "definition" and entry.in_prose and entry.part != memory.part for entry in entries):
            return False
        since = {entry.name: entry.line for entry in entries if entry.slot[0] == "shape" and entry.in_prose}
        line = self.statement.line_of(self.link.right)
        if any(start < (memory.unread(name) or 0) for name, start in since.items()):  # it may have been given anew
            return False
        return all(n.full in known and since.get(n.full, line) > line - _NEAR for n in names)


def is_bridged(attempt: Attempt, after: Attempt) -> bool:
    """Whether a side that is out of line with its two equal neighbours is a slip. A misread one is out of line too.

    It is, if it is written with nothing that they do not use. `after` relates the neighbours.
    """
    if not attempt.halves or isinstance(attempt.halves[1], Symbol | Named) or involves(attempt.relation):
        return False
    own, others = ({type(node) for node in nodes(root)} for root in (attempt.halves[1], after.relation))
    return own - _ARITHMETIC <= others and names_and_indices(attempt.halves[1]) <= names_and_indices(after.relation)


def _has_arrays(root: Node) -> bool:
    """Whether a formula has no names, but sizes or arrays of ones, which may be names in disguise."""
    return not names_of(root) and (has_sizes(root) or root.contains(Ones))


def _is_lost(attempt: Attempt) -> bool:
    """Whether the factor that mends a row is a number of the row before, which this one no longer has."""
    by = attempt.verdict._by
    return bool(attempt.premise) and isinstance(by, Symbol | Entry) and not names_of(by) & names_of(attempt.relation)


def _is_by_a_constant(attempt: Attempt, trial: Trial) -> bool:
    """Whether the factor that mends a step is no guessed size, and no number that may be 1 in the case at hand."""
    if (mended := attempt.verdict.correction) is None:
        return bool(derivatives(attempt.relation)) or len(set(map(names_of, attempt.relation.children))) == 1
    sizes: set[int | str] = {node.name for node in nodes(attempt.claim.node) if isinstance(node, Size)}
    sizes |= {
        index.size
        for node in nodes(attempt.claim.node)
        if isinstance(node, Binder)
        for index in node.bound
        if isinstance(index, Index)
    }
    is_written = all(node.name in sizes for node in nodes(mended.node) if isinstance(node, Size))
    own = attempt.relation if isinstance(mended.node, Claim) or not attempt.halves else attempt.halves[1]
    head = attempt.halves[0] if attempt.halves else None
    if isinstance(head, Named) and (_divisors(mended.node) - _divisors(own)) & set(head.arguments):
        return False  # an argument is no constant: the function is defined anew
    if _is_lost(attempt):
        return True
    is_long = not attempt.premise and all(names_of(half) and half.children for half in attempt.halves or ())
    arrays = {name.name for other in trial.failed for name in symbols(other.relation) if not name.is_scalar}
    arrays -= {"y", "t"}  # labels, which are 1 in one case
    added = names_of(mended.node) - names_of(own)
    return is_written and (not added or (is_long and (added <= arrays or bool(derivatives(attempt.relation)))))


def _divisors(root: Node) -> set[Node]:
    return {node.denominator for node in nodes(root) if isinstance(node, Div)}
