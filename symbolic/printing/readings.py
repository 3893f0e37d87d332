"""Sentences that say how each name of a formula was read."""

from __future__ import annotations

from symbolic.printing.given import families, head, properties
from symbolic.printing.sentence import Sentence, say
from symbolic.printing.written import Written
from symbolic.terms import build, walk
from symbolic.terms.glossary import Glossary
from symbolic.terms.shapes import with_article
from symbolic.terms.tree import Entry, Index, Named, Node, Symbol

# What a property says of a scalar, and of a vector or matrix.
_MEANINGS = {
    "positive": ("positive", "with positive entries"),
    "signs": ("+1 or -1", "with entries +1 or -1"),
    "binary": ("0 or 1", "with entries 0 or 1"),
    "probability": ("equal to 1", "with positive entries that sum to 1"),
}


def readings(glossary: Glossary, *nodes: Node) -> list[Sentence]:
    """One sentence for each name in the nodes: symbols in reading order, then free indices, then definitions.

    >>> A = build.symbol("A", "n", "n", ["symmetric"])
    >>> readings(Glossary({"A": A}, inferred=frozenset("A")), A)
    ['A is an n x n matrix, symmetric (shape inferred)']
    """

    def shown(node: Node) -> Written:
        return Written(node, glossary)

    def reading(symbol: Symbol) -> Sentence:
        parts: list[str | Written] = [shown(symbol), " is ", _kind(symbol)]
        for family in families(symbol, glossary):
            by_rows = family.axis == "rows"
            index = Index(family.letter, symbol.shape[0 if by_rows else 1])
            member = build.sample(symbol, index) if by_rows else Entry(symbol, None, index)
            parts.append(say("; {} is its {} {}", shown(member), family.axis[:-1], shown(index)))
            parts += [", as a column"] * by_rows
        return Sentence(*parts, *[" (shape inferred)"] * (symbol.name in glossary.inferred))

    parts = list(walk.nodes(*nodes))
    used = {part.name.rstrip("'") for part in parts if isinstance(part, Named)}
    return [
        *(reading(part) for part in parts if isinstance(part, Symbol)),
        *(say("{} is any index from 1 to {}", shown(i), shown(build.size(i.size))) for i in walk.free_indices(*nodes)),
        *(
            say("{} stands for {}, {}", shown(head(d)), shown(d.body), with_article(d.body.shape))
            for d in glossary.definitions.values()
            if d.name in used
        ),
    ]


def _kind(symbol: Symbol) -> str:
    if symbol.has("subset"):
        return f"a fixed subset of the indices from 1 to {symbol.shape[0]}"
    words = [_MEANINGS[word][not symbol.is_scalar] if word in _MEANINGS else word for word in properties(symbol)]
    return ", ".join([with_article(symbol.shape), *words])
