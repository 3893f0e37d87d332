"""A derivation while it is being written: lines with reasons, none of them checked yet."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import chain, count

from symbolic.printing.written import Written
from symbolic.terms.glossary import Definition, Glossary
from symbolic.terms.tree import Named, Node, Property, Symbol


@dataclass(frozen=True)
class Line:
    """A line, and the two trees that must be equal for it to hold. With a `left` side it opens a new equation."""

    node: Node
    reason: str
    claim: tuple[Node, Node]
    left: Node | None


@dataclass
class Draft:
    glossary: Glossary
    lines: list[Line] = field(default_factory=list)
    notes: dict[str, None] = field(default_factory=dict)
    introduced: list[Named] = field(default_factory=list)  # names of ours that no line defines
    used: dict[tuple[Symbol, Property], None] = field(default_factory=dict)  # the declarations that lines have cited

    def start(self, left: Node, node: Node, reason: str, claim: tuple[Node, Node] | None = None) -> None:
        """Open the equation `left = node`. One that is no identity, such as a definition, says what it rests on."""
        self.lines.append(Line(node, reason, claim or (left, node), left))

    def then(self, node: Node, reason: str) -> None:
        """Carry the equation on, unless that would repeat the last line."""
        if node is not self.lines[-1].node:
            self.lines.append(Line(node, reason, (self.lines[-1].node, node), None))

    def rearrange(self, node: Node) -> None:
        """Write the last line's right side another way."""
        last = self.lines[-1]
        self.lines[-1] = replace(last, node=node, claim=(last.claim[0], node))

    def show(self, node: Node) -> Written:
        return Written(node, self.glossary)

    def unused(self, *wishes: str) -> str:
        """The first of these names that means nothing yet, or else the first with a number."""
        glossary = self.glossary
        taken = {*glossary.symbols, *glossary.definitions, *glossary.families, *glossary.functions}
        taken |= {str(size) for symbol in glossary.symbols.values() for size in symbol.shape}
        stem = wishes[0].split("_")[0]
        return next(name for name in chain(wishes, (f"{stem}_{k}" for k in count(1))) if name not in taken)

    def define(self, body: Node, *wishes: str) -> Named:
        """Give a value a name of ours."""
        name = self.unused(*wishes)
        self.glossary = self.glossary.defining(Definition(name, body))
        return Named(name, body, (), ())
