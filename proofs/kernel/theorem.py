"""The one kind of value that stands for "proved"."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from symbolic.terms.claims import Claim


class Refusal(Exception):
    """A rule does not apply."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Refusal(otherwise)


@dataclass(frozen=True, init=False, eq=False)
class Theorem:
    """For all sizes and all values of the free names: if the hypotheses hold, so does the conclusion.

    An operation outside its domain gives some value of which nothing is known. A rule that needs a part to exist adds
    that as a hypothesis. Python cannot seal a class: this one stops mistakes, not code that reaches for `_theorem`.
    """

    hypotheses: tuple[Claim, ...]
    conclusion: Claim
    rule: str
    words: str  # how a reader knows the rule, if it is worth citing
    premises: tuple[Theorem, ...] = field(repr=False)
    almost: bool  # it may fail at the kinks of what is differentiated, and no rule builds on it

    def __new__(cls, *args: object, **kwargs: object) -> Theorem:
        raise Refusal("only the rules make theorems")

    def __init_subclass__(cls) -> None:
        raise Refusal("only the rules make theorems")

    def __deepcopy__(self, memo: object) -> Theorem:
        return self

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        """A result can be pickled, but its theorem comes back as None, since a pickle can be edited."""
        return type(None), ()

    def steps(self) -> Iterator[Theorem]:
        """Each theorem that this one rests on, once, and itself last."""
        seen: set[Theorem] = set()
        stack = [(self, False)]
        while stack:
            theorem, opened = stack.pop()
            if opened:
                yield theorem
            elif theorem not in seen:
                seen.add(theorem)
                stack += [(theorem, True), *((premise, False) for premise in reversed(theorem.premises))]


def _theorem(
    rule: str,
    conclusion: Claim,
    *premises: Theorem,
    adding: Iterable[Claim] = (),
    keeping: Iterable[Claim] | None = None,
    words: str = "",
    almost: bool = False,
) -> Theorem:
    """Unless a rule says which it is `keeping`, a theorem keeps every hypothesis of its premises."""
    require(all(type(premise) is Theorem for premise in premises), "only a theorem can be cited")
    require(not any(premise.almost for premise in premises), "what may fail at a kink cannot be built on")
    kept = (h for premise in premises for h in premise.hypotheses) if keeping is None else keeping
    hypotheses = tuple(dict.fromkeys([*kept, *adding]))
    require(all(isinstance(claim, Claim) for claim in (conclusion, *hypotheses)), "a theorem is made of claims")
    theorem = object.__new__(Theorem)
    vars(theorem).update(
        hypotheses=hypotheses, conclusion=conclusion, rule=rule, words=words, premises=premises, almost=almost
    )
    return theorem
