"""What becomes of a step that did not hold. In a document an unseen assumption is always possible."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import cast

from proofs.answers.equality import ill_shaped
from proofs.answers.lines.trial import Attempt, Trial, has_sizes, names_of
from proofs.answers.verdict import Verdict
from symbolic.formula import Formula
from symbolic.printing.sentence import say
from symbolic.reader import IllShaped, Side
from symbolic.reader.lexing.sides import depths
from symbolic.reader.lexing.tokens import GLUED, Token
from symbolic.terms import build, tree
from symbolic.terms.calls import FunctionSymbol
from symbolic.terms.claims import Claim
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.tree import Binder, Node
from symbolic.terms.walk import nodes, substitute, symbols

# The mistakes that a small repair undoes. A missing term is not one: an unseen assumption often makes a term zero.
SLIPS = frozenset(["sign", "factor", "transpose", "order", "chain-rule", "layout", "direction", "exponent"])
MAX_TURNS = 14  # transposes that are tried on a side whose shapes do not fit


def refuted(trial: Trial) -> list[Attempt]:
    """The refuted attempts that can accuse: the one that leans on most, and the one that leans on nothing."""
    found = [attempt for attempt in trial.failed if attempt.is_best and attempt.verdict.status == "wrong"]
    sound = [a for a in found if all(fact.is_sound for fact in a.hypotheses.values())]
    fullest = max(sound, key=lambda a: len(a.hypotheses) + len(a.premise), default=None)
    others = [a for a in found if a is not fullest and not a.hypotheses]
    return [*([fullest] if fullest else []), *others[:2]]


def open_question(trial: Trial) -> Attempt | None:
    """An attempt under the best reading that was neither proved nor refuted."""
    return next((a for a in reversed(trial.failed) if a.is_best and a.verdict.status != "wrong"), None)


def diagnosed(trial: Trial) -> Attempt | None:
    """The refuted attempt whose mistake is a slip, or else the first, with its diagnosis."""
    attempts = refuted(trial)
    for attempt in attempts:
        attempt.verdict = trial.judge(attempt, diagnose=True)
        if attempt.verdict.mistake in SLIPS:
            return attempt
    for attempt in [a for a in trial.failed if a.note and a.verdict.status == "wrong"][:2]:
        attempt.verdict = trial.judge(attempt, diagnose=True)
        if attempt.verdict.mistake in ("sign", "factor"):
            return attempt
    return attempts[0] if attempts else None


def is_arithmetic(attempt: Attempt, thought: int) -> bool:
    """Whether the step holds only numbers, and names that have just been given numbers."""
    chosen = [claim for claim, fact in attempt.hypotheses.items() if fact.value_of and fact.thought == thought]
    return names_of(attempt.relation) <= names_of(*chosen) and not has_sizes(attempt.relation) and not attempt.premise


def is_in_one_number(attempt: Attempt) -> bool:
    """Whether both sides are smooth functions of the same one number. No assumption but its value makes them equal."""
    sides, names = attempt.halves or (), symbols(attempt.relation)
    is_plain = all(node.is_scalar and not isinstance(node, FunctionSymbol | Binder) for node in nodes(*sides))
    return is_plain and len(names) == 1 and all(map(names_of, sides)) and not has_kink(attempt.relation)


def has_kink(root: Node) -> bool:
    """Whether a formula goes by cases, of which a text often treats one at a time."""
    functions = (FUNCTIONS[node.function] for node in nodes(root) if isinstance(node, tree.Apply))
    return root.contains(tree.Extreme, tree.Indicator) or any(function.kink for function in functions)


def holds_if_symmetric(trial: Trial, attempt: Attempt) -> bool:
    """Whether the step holds of symmetric matrices, which a text often takes for granted."""
    square = [name for name in symbols(attempt.claim.node) if name.shape[0] == name.shape[1] != 1]
    changes: dict[Node, Node] = {s: build.symbol(s.name, *s.shape, {*s.properties, "symmetric"}) for s in square}
    if all(old is new for old, new in changes.items()):
        return False
    claim = Formula(substitute(attempt.claim.node, changes), attempt.claim.glossary)
    hypotheses = {cast(Claim, substitute(own, changes)): fact for own, fact in attempt.hypotheses.items()}
    return bool(trial.judge(replace(attempt, claim=claim, hypotheses=hypotheses), diagnose=False))


def unseen(trial: Trial, attempt: Attempt) -> str:
    """Why something may have been said of the step's names that was not read. Empty if all of it was."""
    memory = trial.memory
    names = sorted(names_of(attempt.claim.node))
    if opaque := sorted(
        attempt.claim.glossary.opaque & {getattr(node, "name", "") for node in nodes(attempt.relation)}
    ):
        return f"{opaque[0]} is not defined"
    for name in names:
        if line := memory.unread(name):
            return f"line {line} says more of {name} than was understood"
    for node in nodes(attempt.relation):
        if isinstance(node, FunctionSymbol) and not node.is_sequence and not memory.is_introduced(node.name):
            return f"{node.name} is not defined"
    if stale := next((entry for entry in attempt.entries if entry.is_stale and entry.slot[0] == "definition"), None):
        return f"{stale.name} may have changed since line {stale.line}"
    if not trial.is_complete or open_question(trial):
        return "not all of the lines before it could be used"
    strangers = [name for name in names if not memory.is_introduced(name) and memory.is_old(name)]
    if strangers:
        return f"nothing here says what {strangers[0]} is"
    return ""


def doubted(verdict: Verdict, why: str) -> Verdict:
    """A refutation that may lack an assumption. It keeps its counterexample."""
    if getattr(verdict, "holds_if", ""):
        message = say("This does not hold in general, but it does if {}.", getattr(verdict, "holds_if", ""))
    elif verdict.mistake == "assumed-symmetric":
        message = verdict.message
    else:
        message = "This does not follow from what was read."
    remark = f"It is not called wrong, since {why}."
    return replace(verdict, status="undecided", message=message, mistake=None, correction=None, remarks=(remark,))


def misfit(trial: Trial, error: IllShaped, left_too: bool) -> Verdict | None:
    """The verdict on a step whose shapes do not fit, if one transpose makes it hold."""
    link = trial.link
    changes = [(replace(link, right=side), what) for side, what in islice(_turned(link.right), MAX_TURNS)]
    changes += [(replace(link, left=side), what) for side, what in islice(_turned(link.left), MAX_TURNS * left_too)]
    for changed, what in changes:
        again = Trial(changed, trial.memory, trial.rules)
        if (attempt := again.read()) and again.holds(attempt):
            verdict = ill_shaped(error)
            return replace(verdict, message=f"The shapes do not fit: {error.cause}. The step holds {what}.")
    return None


def transposed(side: Side) -> Side:
    return replace(side, tokens=_with_transpose(side.tokens, 0, len(side.tokens)))


def _with_transpose(tokens: tuple[Token, ...], start: int, end: int) -> tuple[Token, ...]:
    before, after = tokens[start].as_("sign", "("), Token("sign", ")", tokens[end - 1].place, GLUED)
    marks = after, after.as_("sign", "^"), after.as_("sign", "top")
    return (*tokens[:start], before._replace(font="", accent=""), *tokens[start:end], *marks, *tokens[end:])


def _turned(side: Side) -> Iterator[tuple[Side, str]]:
    """The side with one transpose more or fewer, and the change in words."""
    tokens, texts = side.tokens, [token.text for token in side.tokens]

    def quoted(start: int, end: int) -> str:
        return f"`{tokens[start].place.to(tokens[end - 1].place).text}`"

    levels = depths(list(tokens))
    cuts = [k for k, text in enumerate(texts) if text in ("+", "-") and not levels[k]]
    for start, end in zip([0, *(k + 1 for k in cuts)], [*cuts, len(tokens)], strict=True):
        if start < end:
            yield replace(side, tokens=_with_transpose(tokens, start, end)), f"if {quoted(start, end)} is transposed"
    for k in range(1, len(tokens)):
        for mark in ["^", "T"], ["^", "top"], ["^", "{", "T", "}"], ["^", "{", "top", "}"]:
            if texts[k : k + len(mark)] == mark:
                fewer = (*tokens[:k], *tokens[k + len(mark) :])
                yield replace(side, tokens=fewer), f"without the transpose in {quoted(k - 1, k + len(mark))}"
    for k, token in enumerate(tokens):
        scripted = {"^", "_"} & {*texts[max(k - 2, 0) : k], *texts[k + 1 : k + 2]}
        if (token.kind == "name" or (token.kind == "letters" and len(token.text) == 1)) and not scripted:
            yield replace(side, tokens=_with_transpose(tokens, k, k + 1)), f"if {quoted(k, k + 1)} is transposed"
