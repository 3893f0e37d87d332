"""What becomes of a step that did not hold. In a document an unseen assumption is always possible."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

from proofs.answers.lines import roles
from proofs.answers.lines.attempts import (
    Attempt,
    derivatives,
    has_kink,
    has_sizes,
    is_equation,
    lone_names,
    names_of,
)
from proofs.answers.lines.statements import Cue
from proofs.answers.lines.trial import Trial
from proofs.answers.verdict import Verdict
from symbolic.probability import involves
from symbolic.terms import build
from symbolic.terms.calls import Call, FunctionSymbol
from symbolic.terms.chance import Density, Moment, Probability, Random
from symbolic.terms.claims import Relation
from symbolic.terms.tree import (
    Apply,
    Binder,
    Block,
    Derivative,
    Div,
    Mul,
    Named,
    Node,
    Norm,
    Number,
    Ones,
    Pi,
    Power,
    Symbol,
)
from symbolic.terms.walk import free_indices, nodes, substitute, symbols

# The mistakes that a small repair undoes. A missing term is not one: an unseen assumption often makes a term zero.
SLIPS = frozenset(["sign", "factor", "transpose", "order", "chain-rule", "layout", "direction", "exponent"])
MISCOPIED, NO_SLIPS = frozenset(["sign", "factor"]), frozenset[str]()

_LOOSE = re.compile("as a factor|as a constant|superscript|only the bracket|repeated index")
_CONDITIONAL = frozenset(["strict", "division", "one-way", "missing-hypothesis"])


def refuted(trial: Trial) -> list[Attempt]:
    """The refuted attempts that can accuse: the one that leans on most, and then those that lean on least."""
    found = [attempt for attempt in trial.failed if attempt.is_best and attempt.verdict.status == "wrong"]
    sound = [a for a in found if all(fact.is_sound for fact in a.hypotheses.values())]
    fullest = max(sound, key=lambda a: len(a.hypotheses) + len(a.premise), default=None)
    others = [a for a in sound if a is not fullest and not a.is_plain][-1:] + [a for a in found if a.is_plain][:2][::-1]
    return [*([fullest] if fullest else []), *(a for a in others if a is not fullest)]


def open_question(trial: Trial) -> Attempt | None:
    """An attempt under the best reading that was neither proved nor refuted."""
    return next((a for a in reversed(trial.failed) if a.is_best and a.verdict.status != "wrong"), None)


def diagnosed(trial: Trial) -> Attempt | None:
    """The refuted attempt whose mistake is a slip, or else the first, with its diagnosis."""
    attempts, is_leaning = refuted(trial), trial.link.is_order or bool(trial.link.premise)
    for attempt in sorted(attempts, key=lambda a: (a.is_plain == is_leaning, len(a.hypotheses)))[:3]:
        trial.diagnose(attempt)
        if attempt.verdict.mistake in SLIPS or is_misprint(attempt):
            return attempt if trial.link.is_order else attempt.needing(attempt.verdict._used)
    return (None if trial.link.is_order else in_other_reading(trial)) or next(iter(attempts), None)


def is_firm(attempt: Attempt) -> bool:
    """Whether its reading changes so little that a repair under it does not fit by chance."""
    return not _LOOSE.search(attempt.note)


def in_other_reading(trial: Trial) -> Attempt | None:
    """Another reading under which only a sign or a factor is wrong. That is then the one that was meant."""
    is_open = not refuted(trial)  # else one that forgets a definition counts only for a sign
    others = [a for a in trial.failed if a.note or (a.is_plain and (is_open or not a.is_best))]
    others = [a for a in others if a.verdict.status == "wrong" and not lone_names(a)]
    for attempt in list(filter(is_firm, others))[-3:]:
        trial.diagnose(attempt)
        if attempt.verdict.mistake == "sign" or (attempt.verdict.mistake == "factor" and (attempt.note or is_open)):
            return attempt
    return None


def is_arithmetic(attempt: Attempt, thought: int) -> bool:
    """Whether the step holds only numbers, and names that have just been given numbers."""
    if is_row_reduction(attempt) or _solves_for_pi(attempt) or attempt.relation.contains(Density, Probability):
        return False
    if attempt.relation.contains(Ones) and not attempt.relation.contains(Block):  # 1_k may be a name
        return False
    if free_indices(attempt.relation):
        return False
    if attempt.halves and attempt.halves[0].contains(Norm) and attempt.halves[1].contains(Power):
        return False  # the text may have a norm of its own
    chosen = [claim for claim, fact in attempt.hypotheses.items() if fact.value_of and fact.thought == thought]
    chosen = [claim for claim in chosen if not claim.contains(Binder)]  # the value of a mean gives no sample its own
    return names_of(attempt.relation) <= names_of(*chosen) and not has_sizes(attempt.relation) and not attempt.premise


def _solves_for_pi(attempt: Attempt) -> bool:
    """Whether pi is more likely a name than the number: it is given a value, there is a `1 - pi`, or a side is 0."""
    is_zeroed = attempt.relation.contains(Pi) and any(map(build.is_zero, attempt.halves or ()))
    return is_zeroed or Pi() in (attempt.halves or ()) or build.sub(build.ONE, Pi()) in nodes(attempt.relation)


def is_row_reduction(attempt: Attempt) -> bool:
    """Whether both sides are tables of bare numbers. Nothing is worked out then, and `=` joins equivalent systems."""
    tables = [half for half in attempt.halves or () if isinstance(half, Block) and 1 not in half.shape]
    return len(tables) == 2 and all(isinstance(entry, Number) for entry in tables[0].children)


def is_in_one_number(attempt: Attempt) -> bool:
    """Whether both sides are smooth functions of the same one number. No assumption but its value makes them equal."""
    is_work = not starts_from_a_name(attempt) and not is_trivial(attempt)
    return is_elementary(attempt) and len(symbols(attempt.relation)) == 1 and is_work


def starts_from_a_name(attempt: Attempt) -> bool:
    """Whether the left side is only a name or its opposite, so that there is nothing in it to work out."""
    left = attempt.halves[0] if attempt.halves else None
    return left is not None and any(isinstance(node, Symbol) for node in (left, build.neg(left)))


def is_elementary(attempt: Attempt) -> bool:
    """Whether it is school algebra, with the same numbers on both sides. The k of `sin(k pi)` may be whole."""
    sides = attempt.halves or ()
    is_plain = all(node.is_scalar and not isinstance(node, FunctionSymbol | Binder | Moment) for node in nodes(*sides))
    is_periodic = any(getattr(node, "function", "") in ("sin", "cos") and node.contains(Pi) for node in nodes(*sides))
    is_plain = is_plain and not (has_kink(attempt.relation) or involves(attempt.relation) or is_periodic)
    return is_plain and attempt.is_plain and len(set(map(names_of, sides))) == 1


def is_unmended(verdict: Verdict) -> bool:
    return verdict.mistake not in SLIPS and verdict._by is None


def is_scaled(verdict: Verdict) -> bool:
    """Whether one factor on the whole side mends it."""
    return verdict.mistake == "factor" and verdict._detail == "whole"


def is_misprint(attempt: Attempt) -> bool:
    return attempt.verdict.mistake == "other" and attempt.verdict._by is not None


def needs_symmetry(attempt: Attempt) -> bool:
    """Whether a step holds of symmetric matrices. Of all that goes unsaid, that is most often a mistake."""
    return attempt.verdict.mistake == "assumed-symmetric" or "symmetric" in attempt.verdict.holds_if


def is_calculus(attempt: Attempt) -> bool:
    """Whether it differentiates a defined function of numbers that has no names but its own arguments."""
    left, right = attempt.halves or (None, None)
    if not isinstance(left, Derivative) or not right or not names_of(right) or not is_equation(attempt.relation):
        return False
    rules = [defined for entry in attempt.entries if not entry.is_stale for defined in entry.given.defined.values()]
    arguments = {name.full for defined in rules for name in defined.parameters}
    is_scalar = all(name.is_scalar for name in symbols(attempt.relation))
    return attempt.is_plain and is_scalar and names_of(attempt.relation) <= arguments


def is_flat(root: Node) -> bool:
    """Whether something is differentiated by a name that it does not hold. The text then means more by it."""
    bodies = ((node.arg, names_of(node.variable)) for node in derivatives(root))
    flat = [body for body, moving in bodies if not moving & names_of(body)]
    return any(body.contains(Named, Call, Apply) or (names_of(body) and len(derivatives(root)) == 1) for body in flat)


def has_stray_d(attempt: Attempt) -> bool:
    """Whether the d of a derivative was read as a name, above and below a fraction's line."""
    fractions = (node for node in nodes(attempt.relation) if isinstance(node, Div))
    return any("d" in names_of(node.numerator) & names_of(node.denominator) for node in fractions)


def is_trivial(attempt: Attempt) -> bool:
    """Whether the repair only makes the two sides the same text. Nobody means to write that."""
    mended = attempt.verdict.correction
    if attempt.halves is None:
        return False
    before, after = (build.coefficient(half)[1] for half in attempt.halves)
    if names_of(attempt.relation) and _bag(attempt.halves[0]) == _bag(attempt.halves[1]):
        return True
    if isinstance(before, Derivative) and isinstance(after, Derivative) and before.arg is after.arg:
        return True
    if mended is None:
        return False
    right = mended.node.children[1] if isinstance(mended.node, Relation) else mended.node
    left = mended.node.children[0] if isinstance(mended.node, Relation) else attempt.halves[0]
    left, right = _without_ones(left), _without_ones(right)
    return left is right or (attempt.verdict.mistake == "order" and _bag(left) == _bag(right))


def _bag(node: Node) -> Counter[Node]:
    """The factors of a product, in any order."""
    return sum(map(_bag, node.factors), Counter()) if isinstance(node, Mul) else Counter([node])


def _without_ones(root: Node) -> Node:
    return substitute(root, {n: n.base for n in nodes(root) if isinstance(n, Power) and n.exponent is build.ONE})


def summed_later(attempt: Attempt) -> str:
    """An index that is free on the left only, where the right side writes out a sum over it."""
    if not attempt.halves:
        return ""
    left, right = ({index.name for index in free_indices(half)} for half in attempt.halves)
    before, after = ({i.name for n in nodes(half) if isinstance(n, Binder) for i in n.bound} for half in attempt.halves)
    return min((left - right) & (after - before), default="")


def unexplained_name(attempt: Attempt) -> str:
    """What a refuted equation turns on, and nothing is known of: a function, or a name that it is rid of."""
    if opaque := attempt.claim.glossary.opaque & names_of(attempt.relation):
        return min(opaque).rstrip("_")
    if not attempt.halves or not is_equation(attempt.relation) or derivatives(attempt.relation) or attempt.premise:
        return ""
    left, right = map(names_of, attempt.halves)
    if right and attempt.relation.contains(Moment):
        return ""
    spoken = names_of(*attempt.hypotheses, *attempt.claim.glossary.hypotheses)
    return min(left - right - spoken, default="")


def misreading(attempt: Attempt) -> str:
    """Why the step may not be read as it was meant."""
    if opaque := sorted(attempt.claim.glossary.opaque & names_of(attempt.relation)):
        return f"{opaque[0]} is not defined"
    if is_row_reduction(attempt):
        return "it may be a step of row reduction"
    if has_stray_d(attempt):
        return "d may be that of a derivative"
    if _solves_for_pi(attempt):
        return "pi may be a name"
    if any(isinstance(node, Power) and getattr(node.base, "function", "") == "log" for node in nodes(attempt.relation)):
        return "a power after a logarithm may be meant inside it"
    if attempt.verdict.mistake == "layout" and any(not slope.arg.is_scalar for slope in derivatives(attempt.relation)):
        return "the text may transpose its Jacobians"
    sums = [node for node in nodes(attempt.relation) if isinstance(node, Binder)]
    is_captured = any(set(node.bound) & slope.variable.free for node in sums for slope in derivatives(node))
    if is_captured and attempt.halves and attempt.halves[0].free - attempt.halves[1].free:
        return "one letter may be both the index of a sum and that of a derivative"
    is_other = attempt.verdict.mistake == "other"
    if attempt.relation.contains(Density) and (is_other or attempt.verdict._detail == "independence"):
        return "the text may mean a particular density"
    is_guessed = any(isinstance(each, Random) and each.kind == "guessed" for each in attempt.claim.glossary.hypotheses)
    if is_guessed and is_other and attempt.relation.contains(Moment):
        return "nothing says which of its names are random, or what their means are"
    if is_flat(attempt.relation):
        return "nothing says how a name depends on what it is differentiated by"
    if loose := summed_later(attempt):
        return f"the left side may be meant as a sum over {loose}"
    return ""


def unseen(trial: Trial, attempt: Attempt, cue: Cue) -> str:
    """Why something may have been said of the step's names that was not read. Empty if all of it was."""
    memory = trial.memory
    names = sorted(names_of(attempt.claim.node))
    is_constant = attempt.halves and not names_of(attempt.halves[1]) and not derivatives(attempt.relation)
    is_constant = is_constant and not roles.is_known_mean([attempt])
    if (
        (is_constant or starts_from_a_name(attempt)) and attempt.is_plain and is_equation(attempt.relation)
    ) or is_trivial(attempt):
        return "it may be a condition on its names"
    gone = sorted(names_of(attempt.halves[0]) - names_of(attempt.halves[1])) if attempt.halves else []
    is_rewritten = (attempt.is_plain or is_constant) and not attempt.premise and not derivatives(attempt.relation)
    is_rewritten = is_rewritten and is_equation(attempt.relation)
    if (
        gone
        and is_rewritten
        and not attempt.relation.contains(Moment)
        and attempt.verdict.mistake in ("other", "factor")
    ):
        return f"the text may have put in a value for {gone[0]}"
    sizes = [index.size for index in free_indices(attempt.relation)]
    is_cased = has_kink(attempt.relation) or len(set(sizes)) < len(sizes)  # such as i = j, and i != j
    if derivatives(attempt.relation) and is_cased and attempt.is_plain:
        return "the text may treat one case at a time"
    if attempt.verdict.mistake in _CONDITIONAL and not needs_symmetry(attempt):
        return "the text may take that for granted"
    if is_calculus(attempt) and trial.is_complete:
        return ""
    for name in names:
        if line := memory.unread(name):
            return f"line {line} says more of {name} than was understood"
    for node in nodes(attempt.relation):
        if isinstance(node, FunctionSymbol) and not node.is_sequence and not memory.is_introduced(node.name):
            return f"{node.name} is not defined"
    if stale := next((entry for entry in attempt.entries if entry.is_stale and entry.slot[0] == "definition"), None):
        return f"{stale.name} may have changed since line {stale.line}"
    if cue.justified:
        return "the text gives a reason for it that was not understood"
    is_open = attempt.verdict.mistake in ("other", "missing-term") and not derivatives(attempt.relation)
    if cue.is_worded and cue.is_inline and is_open:
        return "the words round it may set a condition"
    if not trial.is_complete or open_question(trial):
        return "not all of the lines before it could be used"
    slopes = derivatives(attempt.relation)
    is_rewriting = len(set(map(names_of, attempt.relation.children))) == 1 or bool(attempt.premise or slopes)
    is_closed = is_rewriting and is_equation(attempt.relation) and not needs_symmetry(attempt)
    is_short = bool(slopes) and attempt.verdict.mistake == "missing-term"
    moving = names_of(*(slope.variable for slope in slopes))
    strangers = [name for name in names if name not in moving and not memory.is_introduced(name)]
    strangers = [name for name in strangers if not is_closed or (memory.is_old(name) and not is_short)]
    if roles.is_known_mean([attempt]):  # a constant that stands on both sides is any constant
        strangers = [name for name in strangers if any(name not in names_of(s) for s in attempt.relation.children)]
    if strangers:
        return f"nothing here says what {strangers[0]} is"
    is_worked_out = bool(slopes and attempt.halves and not derivatives(attempt.halves[1]))
    if memory.gap and not is_worked_out and not is_elementary(attempt):
        return f"line {memory.gap} was not understood, so the text may assume more"
    return ""


def doubted(verdict: Verdict, why: str) -> Verdict:
    """A refutation that may lack an assumption. It keeps its counterexample."""
    message = "This does not hold in general." if verdict.holds_if else "This does not follow from what was read."
    remark = f"It is not called wrong, since {why}."
    return replace(verdict, status="undecided", message=message, mistake=None, correction=None, remarks=(remark,))
