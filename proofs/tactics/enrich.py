"""Adding to what is known, in stages from the cheap to the dear."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import chain, islice

from proofs.kernel import algebra, axioms, logic
from proofs.kernel.theorem import Refusal, Theorem
from proofs.tactics import equations, lemmas, ranges, vectors
from proofs.tactics.arithmetic import digest
from proofs.tactics.facts import Fact, moved
from proofs.tactics.knowledge import KINDS, Item, Knowledge
from proofs.tactics.polynomials import generics
from proofs.tactics.readback import Stuck
from proofs.tactics.sight import Sight, at_generic_entry
from proofs.tactics.splits import unequal
from proofs.tactics.squares import squares_for, variants
from symbolic.index.forms import factor_of
from symbolic.terms import build, tree
from symbolic.terms.claims import Claim, Implies, Or, Relation, conjuncts, has
from symbolic.terms.tree import Apply, Symbol
from symbolic.terms.walk import free_indices

_ROUNDS = 3  # of applying rules and replacing names


def in_sight(known: Knowledge, goal: int, only: bool = False) -> Sight:
    items = [item for item in known.shown.values() if not item.cost and not isinstance(item.claim, Or)]
    atomic = [item for item in [*known.comparisons, *known.qualities, *known.implications] if not item.cost]
    claims = [] if only else [item.claim for item in atomic if item.goal != goal]
    rest = [claim.conclusion if isinstance(claim, Implies) else claim for claim in claims]
    return Sight([*(item.claim for item in [*atomic, *items] if item.goal == goal), *rest])


def prepared(known: Knowledge, goal: int) -> tuple[Knowledge, Sight]:
    """With rules applied, solved names replaced, and positive names declared so."""
    if pinned := [*_pinned(known, goal), *_declared(known, goal)]:
        known = known.knowing(pinned)
    for round_ in range(_ROUNDS):
        before = known
        if known.rules:
            found = equations.instances(known, in_sight(known, goal), in_sight(known, goal, only=round_ > 0))
            fresh = [Item(theorem, known) for theorem in found if theorem.conclusion not in known.shown]
            known = known.with_items(item for item in fresh if _holds(item)) if fresh else known
        if placed := list(_at_single_indices(known, goal)):
            known = known.knowing(placed)
        if known.implications and (fired := list(consequences(known, 0))):
            known = known.knowing(fired)
        known = equations.substituted(known) if known.equations else known
        if known is before or not known.rules:
            break
    if ordered := list(_ordered(digest(known))):
        known = known.knowing(ordered)
    sight = in_sight(known, goal)
    if positive := list(_positive(known, sight)):
        known = known.restarted([*known.positive, *positive], known.sources)
    return digest(known), sight


def _holds(item: Item) -> bool:
    try:
        return bool(item.settled())
    except Stuck:
        return False


def _pinned(known: Knowledge, goal: int) -> Iterator[Theorem]:
    """A count that is below 1 is 0, which matters where it says which member of a sequence is meant."""
    for item in known.comparisons:
        match item.claim:
            case Relation("<", Symbol() as k, tree.Number(value)) if k.has("integer") and item.goal == goal:
                if theorem := known.session.quickly(known, Relation("=", k, build.number(value - 1))):
                    yield theorem


def _ordered(known: Knowledge) -> Iterator[Theorem]:
    for claim in unequal(known):
        either = (Relation(sign, claim.left, claim.right) for sign in (">", "<"))
        proofs = (known.session.quickly(known, order) for order in either if order not in known.shown)
        yield from islice(filter(None, proofs), 1)


def _declared(known: Knowledge, goal: int) -> Iterator[Theorem]:
    """What a declaration says of a matrix, and the index form does not use."""
    for matrix in in_sight(known, goal).of(Symbol, tree.Inverse):
        if not matrix.is_scalar and (definite := has(matrix, "positive definite")) not in known.shown:
            with suppress(Refusal):
                yield algebra.evident(definite)


def _at_single_indices(known: Knowledge, goal: int) -> Iterator[Theorem]:
    """What holds for all indices but is no comparison, at the indices that the goal speaks of."""
    singles = [i for i in free_indices(*(item.claim for item in known.sources if item.goal == goal)) if not generics(i)]
    for item in [*known.implications, *known.alternatives, *known.equations] if singles else ():
        scope = generics(item.claim)
        for single in singles if len(scope) == 1 and not item.cost else ():
            if single.size == scope[0].size:
                with suppress(Refusal, Stuck):
                    if (theorem := moved(item.settled(), {scope[0]: single})).conclusion not in known.shown:
                        yield theorem


def _positive(known: Knowledge, sight: Sight) -> Iterator[Theorem]:
    """The index form takes a factor out of a root or a logarithm only if it is declared positive."""
    under = [part.arg for part in sight.of(Apply) if part.function in ("log", "sqrt", "abs")]
    under += [part.base for part in sight.of(tree.Power) if not tree.is_whole(part.exponent) or part.exponent.free]
    under += [part.arg for part in sight.of(tree.Norm, tree.Inverse) if not isinstance(part.arg, Symbol)]
    names = frozenset().union(*(part.free for part in under))
    for symbol in sight.of(Symbol):
        if symbol in names and not symbol.has("positive") and not symbol.has("diagonal"):
            form = digest(known).form(at_generic_entry(symbol))
            factor = factor_of(form) if form else None
            sign = known.signs.of(factor) if factor is not None else None
            if (
                sign
                and sign.side > 0
                and sign.strict
                and (theorem := known.session.quickly(known, has(symbol, "positive")))
            ):
                yield theorem


def consequences(known: Knowledge, most_cost: int = 1) -> Iterator[Theorem]:
    """What follows from the implications whose premises hold."""
    session = known.session
    if session.chaining:
        return
    for item in known.implications:
        claim = item.claim
        assert isinstance(claim, Implies)
        if claim.conclusion not in known.shown and item.cost <= most_cost:
            session.chaining = True
            try:
                premise = session.quickly(known, claim.premise)
            finally:
                session.chaining = False
            if premise:
                yield logic.discharge(logic.consequence(item.theorem), premise)


def _whole_numbers(known: Knowledge) -> Iterator[Theorem]:
    for item in known.comparisons:
        claim = item.claim
        assert isinstance(claim, Relation)
        if claim.sign in ("<", ">") and not item.cost and tree.is_whole(claim.left) and tree.is_whole(claim.right):
            yield axioms.next_whole(*((claim.left, claim.right) if claim.sign == "<" else (claim.right, claim.left)))


def lightly(known: Knowledge, assumption: Claim) -> Knowledge:
    """What is enough for most side conditions."""
    more = known.knowing(chain(lemmas.plain_bounds(known, Sight([assumption])), _whole_numbers(known)), 1)
    return more.knowing(list(consequences(digest(known), 0))) if known.implications else more


def _masked(known: Knowledge) -> Iterator[Fact]:
    """What holds of the terms that a condition lets into a sum holds of all terms, times that condition."""
    for item in known.implications:
        claim = item.claim
        assert isinstance(claim, Implies)
        test, result = claim.premise, claim.conclusion
        if generics(test) and not item.cost and isinstance(test, Relation) and isinstance(result, Relation):
            with suppress(Refusal):
                member = test.sign == "=" and test.right is build.ONE and isinstance(test.left, tree.Entry)
                mask = test.left if member else tree.Indicator(*test.parts)
                product = build.mul(mask, algebra.gap(result))
                bound = Relation("=" if result.sign == "=" else ">=", product, build.ZERO)
                if form := known.form(product):
                    yield Fact(form, KINDS[bound.sign], generics(bound), cache(partial(known.search, bound)))


def _decided_pieces(known: Knowledge) -> Iterator[Theorem]:
    """The value of a function with cases, where it is known which case holds."""
    for part in in_sight(known, 0).numbers(Apply, tree.Extreme, tree.Indicator) + list(lemmas.unwritten(known)):
        with suppress(Refusal):
            options = axioms.pieces(part).conclusion
            for option in options.children:
                assert isinstance(option, Claim)
                case = next(conjuncts(option))
                unsplit = generics(part) or (isinstance(part, Apply) and part.function == "abs")
                shown = known.session.quickly(known, case) if unsplit else None
                if shown and (theorem := _in_case(known, part, option, shown)):
                    yield theorem
                    break


def _in_case(known: Knowledge, part: tree.Node, option: Claim, shown: Theorem) -> Theorem | None:
    split, (_, value) = axioms.pieces(part), conjuncts(option)
    branches = []
    for other in split.conclusion.children:
        assert isinstance(other, Claim)
        if other is option:
            branches.append(logic.conjunct(logic.assume(option), value))
        else:
            case = next(conjuncts(other))
            opposite = logic.negation(case)
            denied = opposite and known.session.quickly(known.knowing([shown]), opposite)
            if not denied:
                return None
            branches.append(logic.absurd(value, logic.clash(logic.conjunct(logic.assume(other), case), denied)))
    return logic.cases(split, *branches)


def stages(known: Knowledge, sight: Sight) -> Iterator[Knowledge]:
    own = list(known.facts)
    first = chain(
        lemmas.plain_bounds(known, sight), _whole_numbers(known), lemmas.traits(known, sight),
        vectors.triangles(known, sight), vectors.stretches(sight), vectors.solved_by_inverses(known, sight),
    )  # fmt: skip
    known = digest(known.knowing(first, 1).with_facts([*_masked(known), *ranges.added_up(known, sight)]))
    known = digest(known.knowing(_decided_pieces(known), 1).with_facts(ranges.aligned(known)))
    curved = [fact for fact in known.facts[len(own) :] if len(fact.form) > 3 and known.qualities][:6]
    known = digest(
        known.knowing(
            chain(vectors.cauchy_schwarz(known, sight), vectors.distances(known, sight), lemmas.tangents(known, sight)),
            2,
        )
    )
    squared = variants(known, own)
    known = known.with_facts([*squared, *squares_for(known, [*own, *squared, *curved])])
    yield known
    known = known.knowing(chain(lemmas.orders(known, sight), equations.congruences(known, sight)), 1)
    size = len(known.facts)
    known = digest(known.knowing(chain(lemmas.logarithms(known), vectors.single_terms(known, sight)), 1))
    for _ in range(2):
        fired = list(consequences(known, 2))
        known = digest(known.knowing(fired, 1))
        if len(known.facts) > size:
            size = len(known.facts)
            yield known
        if not fired:
            return
