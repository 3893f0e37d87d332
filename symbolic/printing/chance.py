"""How expectations, probabilities, distributions and the assumptions about them are printed."""

from __future__ import annotations

from collections.abc import Iterable

from symbolic.printing.dialects import Level, Piece
from symbolic.printing.printer import Printer, prints
from symbolic.terms import chance, laws
from symbolic.terms.claims import And, Or, Relation
from symbolic.terms.tree import Node
from symbolic.terms.walk import nodes

_KINDS = {
    "random": "random",
    "guessed": "random",
    "discrete": "discrete",
    "continuous": "a continuous random variable",
    "event": "an event",
}
_SAMPLES = {"iid": "iid", "independent": "independent", "identical": "identically distributed"}


def _listed(printer: Printer, parts: Iterable[Node]) -> str:
    return ", ".join(_event(printer, part) for part in parts)


def _given(printer: Printer, parts: tuple[Node, ...]) -> str:
    return printer.dialect.pick(" | ", " | ", r" \mid ") + _listed(printer, parts) if parts else ""


def _event(printer: Printer, node: Node) -> str:
    if not isinstance(node, And | Or):
        return printer.text(node)
    signs = (r" \cap ", " ∩ ", r" \cap ") if isinstance(node, And) else (r" \cup ", " ∪ ", r" \cup ")
    return printer.dialect.pick(*signs).join(_held(printer, claim) for claim in node.claims)


def _held(printer: Printer, event: Node) -> str:
    plain = isinstance(event, chance.Occurs | chance.Not)
    return _event(printer, event) if plain else printer.dialect.brackets(_event(printer, event))


def _operator(printer: Printer, letter: str) -> str:
    dressed = rf"\mathbb{{{letter}}}"
    plain = dressed if printer.dialect.is_taken(letter) else letter
    return printer.dialect.pick(plain, {"E": "𝔼", "P": "ℙ"}[letter], dressed)


def _squared(printer: Printer, text: str) -> str:
    round_ = printer.dialect.brackets(text)
    return rf"\left[ {text} \right]" if round_.startswith(r"\left") else f"[{text}]"


@prints(chance.Moment)
def _moment(printer: Printer, node: chance.Moment) -> Piece:
    dialect, inner = printer.dialect, _listed(printer, node.arguments) + _given(printer, node.given)
    below = f"_{{{_listed(printer, node.over)}}}" if node.over else ""
    if node.kind != "E":
        return Piece(dialect.function(node.kind) + below + dialect.brackets(inner))
    summed = printer.piece(node.arguments[0]).level <= Level.SIGNED  # E[X - c]^2 is ambiguous
    return Piece(_operator(printer, "E") + below + _squared(printer, inner), Level.LOOSE if summed else Level.ATOM)


def _drawn(printer: Printer, subject: str, law: Node) -> str:
    return subject + printer.dialect.pick(" ~ ", " ∼ ", r" \sim ") + printer.text(law)


@prints(chance.Average)
def _average(printer: Printer, node: chance.Average) -> Piece:
    below = _drawn(printer, printer.text(node.variable), node.law)
    return Piece(f"{_operator(printer, 'E')}_{{{below}}}{_squared(printer, printer.text(node.body))}", Level.LOOSE)


@prints(chance.Probability)
def _probability(printer: Printer, node: chance.Probability) -> Piece:
    listed = isinstance(node.event, And) and all(isinstance(each, Relation) for each in node.event.claims)
    inner = _listed(printer, node.event.children if listed else [node.event]) + _given(printer, node.given)
    return Piece(_operator(printer, "P") + printer.dialect.brackets(inner))


@prints(chance.Occurs)
def _occurs(printer: Printer, node: chance.Occurs) -> Piece:
    return printer.piece(node.event)


@prints(chance.Not)
def _not(printer: Printer, node: chance.Not) -> Piece:
    inner = _held(printer, node.claim)
    return Piece(
        (printer.dialect.brackets(inner) if isinstance(node.claim, chance.Not) else inner) + "^c", Level.RAISED
    )


def _law_name(printer: Printer, law: chance.Law) -> str:
    if law.name != "Normal":
        return printer.dialect.function(law.name)
    return printer.dialect.pick("Normal" if printer.dialect.is_taken("N") else "N", "𝒩", r"\mathcal{N}")


@prints(chance.Law)
def _law(printer: Printer, node: chance.Law) -> Piece:
    return Piece(_law_name(printer, node) + printer.dialect.brackets(_listed(printer, node.parameters)))


@prints(laws.Likelihood)
def _likelihood(printer: Printer, node: laws.Likelihood) -> Piece:
    inner = printer.text(node.value) + _given(printer, node.law.parameters)
    return Piece(_law_name(printer, node.law) + printer.dialect.brackets(inner))


@prints(laws.Information)
def _information(printer: Printer, node: laws.Information) -> Piece:
    dialect = printer.dialect
    if node.kind == "H":
        return Piece("H" + dialect.brackets(_listed(printer, node.arguments)))
    return dialect.call("KL", dialect.pick(" || ", " ‖ ", r" \,\|\, ").join(map(printer.text, node.arguments)))


@prints(laws.GammaFunction)
def _gamma(printer: Printer, node: laws.GammaFunction) -> Piece:
    return Piece(printer.dialect.letter("Gamma") + printer.dialect.brackets(printer.text(node.arg)))


@prints(chance.Outcome)
def _outcome(printer: Printer, node: chance.Outcome) -> Piece:
    name, value = printer.dialect.name(node.name), printer.text(node.value)
    if len(node.positions) == 1:
        name = printer.member(node.name, node.positions[0]) or name
    elif node.positions:
        name = printer.lowered(name, node.positions)
    own = [getattr(part, "name", "").rstrip("'").partition("^")[0].partition("_")[0] for part in nodes(node.value)][:1]
    return Piece(value if value == name.text or own == [node.name] else f"{name.text} = {value}")


@prints(chance.Density)
def _density(printer: Printer, node: chance.Density) -> Piece:
    inner = _listed(printer, node.of) + _given(printer, node.given)
    inner += "; " + _listed(printer, node.parameters) if node.parameters else ""
    return Piece(printer.dialect.name(node.name).text + printer.dialect.brackets(inner))


@prints(chance.Marginal)
def _marginal(printer: Printer, node: chance.Marginal) -> Piece:
    dialect, variable = printer.dialect, printer.text(node.variable)
    if node.kind == "either" and (split := chance.weighted(node)):
        weight, body = split
        text = f"{_operator(printer, 'E')}_{{{printer.text(weight)}}}{_squared(printer, printer.text(body))}"
        return Piece(text, Level.LOOSE)
    body_text = printer.held(printer.piece(node.body), Level.QUOTIENT).text
    if node.kind != "integral":
        return Piece(f"{dialect.operators['sum']}_{{{variable}}} {body_text}", Level.LOOSE, open=True)
    differential = dialect.pick(" ", " ", r" \, ") + dialect.differential(variable)
    return Piece(dialect.pick("int ", "∫ ", r"\int ") + body_text + differential, Level.LOOSE, open=True)


@prints(chance.Jointly)
def _jointly(printer: Printer, node: chance.Jointly) -> Piece:
    return Piece(printer.dialect.brackets(_listed(printer, node.members)))


def _said(printer: Printer, subjects: str, words: str, given: tuple[Node, ...] = ()) -> Piece:
    rest = printer.dialect.words(" given ") + _listed(printer, given) if given else ""
    return Piece(subjects + printer.dialect.words(f" {words}") + rest, Level.CLAIM)


@prints(chance.Random)
def _random(printer: Printer, node: chance.Random) -> Piece:
    return _said(printer, printer.text(node.subject), f"is {_KINDS[node.kind]}")


@prints(chance.Drawn)
def _drawn_from(printer: Printer, node: chance.Drawn) -> Piece:
    return Piece(_drawn(printer, printer.text(node.subject) + _given(printer, node.given), node.law), Level.CLAIM)


@prints(chance.Independent)
def _independent(printer: Printer, node: chance.Independent) -> Piece:
    return _said(printer, _listed(printer, node.subjects), "are independent", node.given)


@prints(chance.Alike)
def _alike(printer: Printer, node: chance.Alike) -> Piece:
    return _said(printer, _listed(printer, node.subjects), "are identically distributed")


@prints(chance.Sample)
def _sample(printer: Printer, node: chance.Sample) -> Piece:
    members = node.members[0] if len(node.members) == 1 else chance.Jointly(node.members)
    return _said(printer, printer.text(members), f"are {_SAMPLES[node.kind]}")
