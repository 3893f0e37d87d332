"""The search for a distribution under which a claim fails. All is exact: nothing is ever sampled."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from typing import NamedTuple, cast

from outcomes.budget import OutOfBudget, budget
from outcomes.status import Status
from symbolic.printing.sentence import Sentence, joined, listed, say
from symbolic.printing.written import Written
from symbolic.probability import doubts, slips
from symbolic.probability.couplings import Coupling, apart, couplings, name_of, taken_apart
from symbolic.probability.enumeration import Densities, Enumeration, Row
from symbolic.probability.lowering import involves, lower
from symbolic.probability.spelling import is_equation, settled, two_valued
from symbolic.probability.tables import Network, Plan, times, total
from symbolic.probability.world import Unsupported, World, quantified
from symbolic.refutation import Comparison, Counterexample, refute_claim
from symbolic.terms import build, chance
from symbolic.terms.chance import Density, Drawn, Independent, Law, Moment, Not, Occurs, Random
from symbolic.terms.claims import And, Claim, Relation, conjuncts, for_all
from symbolic.terms.laws import LAWS
from symbolic.terms.tree import Add, Block, Entry, Index, Mul, Node, Number, Symbol
from symbolic.terms.walk import nodes, rewrite, substitute, unfold
from symbolic.values.pair import Rows

# The simplest first. After the last, a claim counts as tested.
_PLANS = (Plan(2, "even", "tied"), Plan(2, "uneven", "linked", 3), Plan(3, "uneven", "linked"))
_APART = (Plan(3, "uneven", "apart"),)
_UNDER_HYPOTHESES = (Plan(2, "open", "apart"), Plan(2, "open", "linked"))
_OPEN = Plan(3, "open", "linked")  # with two levels, a conditional mean that is constant forces independence
_COUPLINGS = 3
_ONE_MODEL = 120_000  # units of work


@dataclass(frozen=True)
class Refutation:
    """A `counterexample` has the constants and the values of the sides, and the `table` has the distribution.

    An undecided claim has them too, if it fails only under a guess of what is random.
    """

    status: Status
    counterexample: Counterexample | None = None
    table: tuple[Sentence, ...] = ()
    detail: str = ""
    slip: tuple[str, str] | None = None  # the name of a usual mistake, and a sentence on it


class Model(NamedTuple):
    """A special case of a problem, in which every mean has a value."""

    claim: Claim
    hypotheses: Sequence[Claim]
    tables: Sequence[list[Row]] = ()
    chosen: Sequence[Claim] = ()  # what has been added to the hypotheses, and is worth telling
    general: bool = False  # whether finding nothing here says much
    apart: Sequence[Node] = ()  # the names that are independent here, though they need not be


def refute(claim: Claim, hypotheses: Sequence[Claim] = (), glance: bool = False) -> Refutation:
    """`wrong` with a distribution that meets the hypotheses, `tested` if some met them and none failed, or neither.

    A glance is a cheap look at one small table. It is `wrong` or `undecided`.
    """
    found = _search(claim, hypotheses, glance)
    if found.status != "wrong" or glance:
        return found
    found = replace(
        found,
        slip=slips.named(claim, hypotheses, lambda goal, assumed: _search(goal, assumed, False).status == "tested"),
    )
    guesses = [each for each in hypotheses if isinstance(each, Random) and each.kind == "guessed"]
    declares = any(each.contains(*chance.ASSUMPTIONS) and each not in guesses for each in hypotheses)
    if found.slip == slips.INDEPENDENCE and claim.contains(Density) and not declares:
        return replace(found, status="undecided", detail="it needs an independence, which nothing declares")
    if any(guess.subject is part.event for guess in guesses for part in nodes(claim) if isinstance(part, Occurs)):
        return replace(found, status="undecided", detail="it fails for some events, and nothing says what these are")
    if guesses and _search(claim, [each for each in hypotheses if each not in guesses], False).status != "wrong":
        names = [Written(guess.subject) for guess in guesses]
        said = say("{} is" if len(names) == 1 else "{} are", listed(names))
        return replace(found, status="undecided", detail=say("it fails if {} random, which nothing declares", said))
    return found


def _search(claim: Claim, hypotheses: Sequence[Claim], glance: bool) -> Refutation:
    obstacles: list[str] = []
    passed: list[Model] = []
    try:
        *stated, root = cast(tuple[Claim, ...], settled(unfold(And((*conjuncts(*hypotheses), claim)))).children)
        for model in _models(root, stated, glance, obstacles):
            found = _tried(model, glance)
            if found.counterexample:
                return _shown(found.counterexample, model, claim, root, stated)
            passed += [model] * (found.status == "tested")
            obstacles.append(found.detail if found.status == "undecided" else "")
            if glance:
                break
    except Unsupported as obstacle:
        obstacles.append(str(obstacle))
    except OutOfBudget:
        return Refutation("undecided", detail="the search for a counterexample ran out of work")
    if any(model.general and not model.apart for model in passed):
        return Refutation("tested", detail="small distributions, each worked out exactly")
    if names := next((model.apart for model in passed if model.general), ()):
        these = (
            listed([Written(name) for name in names]) if len(names) > 1 else say("the entries of {}", Written(names[0]))
        )
        return Refutation(
            "undecided", detail=say("it seems to need {} to be independent, which nothing declares", these)
        )
    few = "only a few special distributions that meet the hypotheses were found"
    return Refutation("undecided", detail=few if passed else next(filter(None, obstacles), "a glance found nothing"))


def _tried(model: Model, glance: bool) -> Comparison:
    claim, hypotheses = model.claim, model.hypotheses
    with budget(_ONE_MODEL):
        if involves(claim, *hypotheses):
            lowered = lower(claim, hypotheses)
            if not (lowered.claim and lowered.exact):
                return Comparison("undecided", detail=lowered.reason if not lowered.claim else _NO_FORMULA)
            claim, hypotheses = lowered.claim, lowered.hypotheses
        return refute_claim(claim, hypotheses, glance)


_NO_FORMULA = "an expectation here has no closed form under its named distribution"


def _models(claim: Claim, stated: list[Claim], glance: bool, obstacles: list[str]) -> Iterator[Model]:
    world = World(stated, claim)
    if world.unread:
        raise Unsupported(f"no distribution was built that meets `{Written(world.unread[0])}`")
    named = [name_of(drawn) for _, drawn in world.laws]
    if len(set(named)) < len(named):
        raise Unsupported("one variable is given two distributions")
    roots = [claim, *world.others]
    used = frozenset().union(*(root.free for root in (*roots, *(drawn for _, drawn in world.laws))))
    used |= {part.name for each in world.independences for part in each.given}
    unnamed = [name for name in world.kinds if name in used and name not in named]
    densities = any(root.contains(Density) for root in roots)
    if doubt := doubts.unsaid(world, claim):
        raise Unsupported(doubt)
    for plan in _plans(world, claim, unnamed) if unnamed or densities else ():
        try:
            yield _tabled(
                claim, stated, unnamed, plan._replace(ties="linked") if densities and plan.ties == "tied" else plan
            )
        except Unsupported as obstacle:
            obstacles.append(str(obstacle))
    if densities:
        return
    if not unnamed or any(map(_is_moment, world.others)) or world.samples or named:
        yield _gaussian(world, claim, stated, unnamed)
    yield from (_coupled(world, claim, each) for each in islice(couplings(world), _COUPLINGS))


def _plans(world: World, claim: Claim, unnamed: list[Node]) -> tuple[Plan, ...]:
    """An equation that fails at all fails for nearly all chances. Hypotheses and inequalities need them chosen."""
    parts, solves = list(nodes(claim, *world.others)), any(map(_is_moment, world.others))
    is_partial = any(isinstance(part, Moment) and part.over for part in parts)
    plans = (*_PLANS, *_APART * is_partial, *_UNDER_HYPOTHESES * solves)
    if _limits_conditionals(world):
        return (*plans, _OPEN)
    if is_equation(claim) or solves:
        return plans
    variables = {part.name for part in parts if isinstance(part, chance.Outcome)} or unnamed
    return (*plans, _OPEN if len(variables) == 1 else _UNDER_HYPOTHESES[-1])


def _limits_conditionals(world: World) -> bool:
    return any(isinstance(part, Moment) and part.given for part in nodes(*world.others))


def _is_moment(hypothesis: Claim) -> bool:
    return hypothesis.contains(*chance.FORMULAS)


def _tabled(claim: Claim, stated: list[Claim], names: list[Node], plan: Plan) -> Model:
    world = World(stated, claim)
    roots, laws = [claim, *world.others], [drawn for _, drawn in world.laws]
    table: Densities | Enumeration
    if any(root.contains(Density) for root in roots):
        table = Densities(world, roots, plan, two_valued(And((*stated, claim))))
        networks: list[Network] = [*table.networks.values()]
    else:
        if any(not drawn.free.isdisjoint(names) for drawn in laws):
            raise Unsupported("no table was built for a variable on which a named distribution depends")
        if any(
            len(set(group).intersection(names)) > 0 and any(d.subject in group for d in laws) for group in world.alike
        ):
            raise Unsupported("no table was built for a variable that shares a named distribution")
        table = Enumeration(world, names, roots, plan)
        networks = [table.network]
    goal, others = table.throughout(claim), [table.assumed(each) for each in world.others]
    tables = list(table.rows())
    kept = [for_all(drawn, *at) for at, drawn in world.laws] + apart(world, laws)
    chances = [each for network in networks for each in network.hypotheses]
    general = plan in (_PLANS[-1], *_APART, _UNDER_HYPOTHESES[-1]) or (plan is _PLANS[1] and len(names) > 3)
    general = plan is _OPEN or (general and not _limits_conditionals(world))
    general &= len(world.independences) < 3  # no network has what is independent in pairs alone
    if isinstance(table, Densities) and not is_equation(claim):
        general &= _is_discrete(world, claim)  # a density, unlike a chance, may exceed 1
    hypotheses = [*others, *kept, *dict.fromkeys(table.hypotheses), *chances]
    return Model(goal, hypotheses, tables, (), general, taken_apart(world, laws, claim))


def _is_discrete(world: World, claim: Claim) -> bool:
    kinds = {part.kind for part in nodes(claim) if isinstance(part, chance.Marginal)}
    said = set(world.kinds.values())
    return "discrete" in said or bool(kinds and "integral" not in kinds and "continuous" not in said)


def _gaussian(world: World, claim: Claim, stated: list[Claim], unnamed: list[Node]) -> Model:
    """All are independent, and those with no law are Gaussian, with the mean and variance that are assumed of them."""
    added: list[tuple[tuple[Index, ...], Drawn]] = []
    for name in unnamed:
        if not isinstance(name, Symbol) or name.properties or world.kinds[name] == "discrete":
            raise Unsupported("no distribution was found that meets the hypotheses")
        at = (Index("i", name.shape[0]),) if any(name in names for names, _ in world.samples) else ()
        subject = build.transpose(Entry(name, at[0], None)) if at else name
        if subject.shape[1] != 1 or any(name in group for group in world.alike):
            raise Unsupported("no distribution was found that meets the hypotheses")
        size = subject.shape[0]
        mean = _assumed(world, "E", subject) or build.symbol(world.name("m"), size)
        spread = _assumed(world, "Var", subject)
        spread = spread or build.symbol(world.name("s"), size, size, ["positive" if size == 1 else "positive definite"])
        added.append((at, Drawn(subject, Law("Normal", (mean, spread)), ())))
    chosen = [for_all(drawn, *at) for at, drawn in added]
    laws = [drawn for _, drawn in (*world.laws, *added)]
    separate = apart(world, laws)
    told = [*(drawn for _, drawn in added), *(each for each in separate if isinstance(each, Independent))]
    general = not added or all(drawn.subject.shape != (1, 1) or at for at, drawn in added)
    told = [each for each in told if each not in stated]
    return Model(claim, [*stated, *chosen, *separate], (), told, general, taken_apart(world, laws, claim))


def _assumed(world: World, kind: str, subject: Node) -> Node | None:
    for hypothesis in world.others:
        at, claim = quantified(hypothesis)
        match claim:
            case Relation("=", Moment(word, (found,), (), ()), value) if (word == "E") == (kind == "E"):
                same = found is subject or (len(at) == 1 and subject in [_at(found, at[0], i) for i in subject.free])
                if (
                    same
                    and value.shape == claim.left.shape
                    and not world.is_random(value)
                    and value.free.isdisjoint(at)
                ):
                    return value
    return None


def _at(node: Node, index: Index, other: Node) -> Node:
    return substitute(node, {index: other}) if isinstance(other, Index) else node


def _coupled(world: World, claim: Claim, coupling: Coupling) -> Model:
    name, value, told, needs, new = coupling
    rest = [(at, drawn) for at, drawn in world.laws if name_of(drawn) is not name] + [((), each) for each in new]
    kept = [for_all(drawn, *at) for at, drawn in rest] + apart(world, [drawn for _, drawn in rest])
    kept += [Random(each, "random") for each in world.kinds if each is not name]
    kept += [for_all(each, *at) for at, d in world.laws for each in LAWS[d.law.name].valid(*d.law.parameters)]
    goal, *others = (cast(Claim, substitute(each, {name: value})) for each in (claim, *world.others))
    return Model(goal, [*others, *kept, *needs], (), [told])


def _shown(point: Counterexample, model: Model, claim: Claim, root: Claim, stated: list[Claim]) -> Refutation:
    """The counterexample in the claim's own names, with the values of the new ones put into the table."""
    world = World(stated, root)
    own = {part.name: part for part in nodes(root, *stated) if isinstance(part, Symbol)}
    values: dict[Node, Node] = {name: _constant(rows) for name, rows in point.symbols.items() if name.name not in own}

    def valued(node: Node) -> Written:
        if node in values:  # a vector now has a fixed size
            return Written(values[node])
        scalars = {
            name: values.get(name, build.HALF) for name in node.free if isinstance(name, Symbol) and name.is_scalar
        }
        return Written(rewrite(substitute(node, {k: v for k, v in scalars.items() if k.name not in own}), _folded))

    def chance_of(row: Row) -> Sentence:
        events = [
            say("{} = {}", Written(build.symbol(n) if isinstance(n, str) else n), valued(v)) for n, v in row.values
        ]
        name, parameters = row.density or ("P", ())
        more = [say("; {}", Written(parameter)) for parameter in parameters]
        if all(world.kinds.get(n) == "event" for n, _ in row.values):  # type: ignore[arg-type]
            cases = [(Occurs(cast(Node, n)), v) for n, v in row.values]
            events = [Sentence(Written(event if v is build.ONE else Not(event))) for event, v in cases]
        value = valued(row.chance)
        exact = str(value.node.value) if isinstance(value.node, Number) else value
        return Sentence(f"{name}(", joined(events, ", "), *more, ") = ", exact)

    def choice(said: Claim) -> Sentence:
        if not isinstance(said, Drawn):
            return Sentence(Written(said))
        return say(
            "{} is Gaussian with mean {} and variance {}", Written(said.subject), *map(valued, said.law.parameters)
        )

    lines = [*(joined(map(chance_of, rows), ", ") for rows in model.tables), *map(choice, model.chosen)]
    lines += [Sentence("these are independent")] * (len(model.tables) > 1 and not root.contains(Density))
    seen = frozenset().union(*(each.free for each in (model.claim, *(row.chance for t in model.tables for row in t))))
    shown = {name.name for name in seen if isinstance(name, Symbol)}
    symbols = {
        own[name.name]: rows
        for name, rows in point.symbols.items()
        if name.name in own and (own[name.name] not in world.kinds or (root.contains(Density) and name.name in shown))
    }
    relations = [part for part in nodes(claim) if isinstance(part, Relation)]
    found = replace(point, symbols=symbols, relation=relations[0] if relations else None)
    return Refutation("wrong", found, tuple(lines))


def _constant(rows: Rows) -> Node:
    entries = [build.number(Fraction(entry)) for row in rows for entry in row]
    return entries[0] if len(entries) == 1 else Block(tuple(entries), len(rows[0]))


def _folded(node: Node) -> Node:
    numbers = [child.value for child in node.children if isinstance(child, Number)]
    if isinstance(node, Add | Mul) and len(numbers) == len(node.children):
        return total(node.children) if isinstance(node, Add) else times(*node.children)
    return node
