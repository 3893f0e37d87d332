"""How claims are printed."""

from __future__ import annotations

from itertools import pairwise

from symbolic.printing.dialects import Level, Piece
from symbolic.printing.implied import is_solid
from symbolic.printing.printer import Printer, prints
from symbolic.terms.claims import And, ForAll, Has, Implies, Or, Relation
from symbolic.terms.tree import Node, Zeros

# From the loosest to the tightest.
_BINDING: dict[type[Node], int] = {ForAll: 0, Implies: 1, Or: 2, And: 3}
_PLURAL = {"signs": "a vector of signs", "probability": "a probability vector", "subset": "a subset"}


def _is_iff(node: Node) -> bool:
    match node:
        case And((Implies(left, right), Implies() as back)):
            return back.children == (right, left)
    return False


def _joined(printer: Printer, sign: str, claims: tuple[Node, ...], kind: type[Node]) -> Piece:
    def text(claim: Node) -> str:
        looser = _BINDING.get(Implies if _is_iff(claim) else type(claim), 4) <= _BINDING[kind]
        return printer.dialect.brackets(printer.text(claim)) if looser else printer.text(claim)

    return Piece(sign.join(map(text, claims)), Level.CLAIM)


def _parts(printer: Printer, node: Relation) -> list[str]:
    placed = is_solid(node.left) or is_solid(node.right)
    left, right = (
        "0" if placed and isinstance(side, Zeros) else printer.piece(side, placed).text for side in node.children
    )
    return [left, printer.dialect.relations.get(node.sign, node.sign), right]


@prints(Relation)
def _relation(printer: Printer, node: Relation) -> Piece:
    return Piece(" ".join(_parts(printer, node)), Level.CLAIM)


@prints(And)
def _and(printer: Printer, node: And) -> Piece:
    if _is_iff(node):
        return _joined(printer, printer.dialect.pick(" <=> ", " ⇔ ", r" \iff "), node.claims[0].children, Implies)
    links = [claim for claim in node.claims if isinstance(claim, Relation)]
    if len(links) == len(node.claims) > 1 and all(one.right is other.left for one, other in pairwise(links)):
        first, *rest = (_parts(printer, link) for link in links)
        return Piece(" ".join([*first, *(text for parts in rest for text in parts[1:])]), Level.CLAIM)
    return _joined(printer, printer.dialect.words(" and "), node.claims, And)


@prints(Or)
def _or(printer: Printer, node: Or) -> Piece:
    return _joined(printer, printer.dialect.words(" or "), node.claims, Or)


@prints(Implies)
def _implies(printer: Printer, node: Implies) -> Piece:
    return _joined(printer, printer.dialect.pick(" => ", " ⇒ ", r" \implies "), node.children, Implies)


@prints(ForAll)
def _for_all(printer: Printer, node: ForAll) -> Piece:
    variables, claim = [node.variable], node.claim
    while isinstance(claim, ForAll):
        variables.append(claim.variable)
        claim = claim.claim
    names = ", ".join(map(printer.text, variables))
    return Piece(printer.text(claim) + printer.dialect.words(" for all ") + names, Level.CLAIM)


@prints(Has)
def _has(printer: Printer, node: Has) -> Piece:
    words, quality = printer.dialect.words, _PLURAL.get(node.quality, node.quality.replace("lip", "Lip"))
    if node.constant is None:
        said = words(f" is {quality}")
    else:
        said = words(" is ") + printer.held(printer.piece(node.constant), Level.LOWERED).text + words(f"-{quality}")
    of = words(" in ") + ", ".join(map(printer.text, node.of)) if node.of else ""
    return Piece(printer.text(node.subject) + said + of, Level.CLAIM)
