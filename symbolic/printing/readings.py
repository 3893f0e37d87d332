"""Sentences that say how each name of a formula was read."""

from __future__ import annotations

from symbolic.printing.given import families, head, properties
from symbolic.printing.sentence import Sentence, say
from symbolic.printing.written import Written
from symbolic.terms import build, walk
from symbolic.terms.calls import Call, FunctionSymbol, call
from symbolic.terms.glossary import Glossary
from symbolic.terms.shapes import with_article
from symbolic.terms.tree import Binder, Entry, Index, Named, Node, Symbol

# What a property says of a scalar, and of a vector or matrix.
_MEANINGS = {
    "positive": ("positive", "with positive entries"),
    "signs": ("+1 or -1", "with entries +1 or -1"),
    "binary": ("0 or 1", "with entries 0 or 1"),
    "probability": ("equal to 1", "with positive entries that sum to 1"),
}


def readings(glossary: Glossary, *nodes: Node) -> list[Sentence]:
    """One sentence for each name in the nodes: symbols, functions, free indices and definitions. Then the hypotheses.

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

    def signature(function: FunctionSymbol) -> Sentence:
        gives = _kind(Symbol("", function.gives, function.properties))
        if function.is_sequence and len(function.takes) == 1:
            step = build.symbol(glossary.counters.get(function.name, "k"))
            said = say("each {} is {}", shown(call(function, step)), gives)
        elif function.is_entrywise:
            each = any(isinstance(p, Call) and p.function is function and not p.is_scalar for p in parts)
            said = say("{} is any function of a number" + ", applied to each entry" * each, shown(function))
        else:
            takes = " and ".join(map(with_article, function.takes))
            said = say("{} is any function that takes {} to {}", shown(function), takes, gives)
        return Sentence(said, *[" (shape inferred)"] * (function.name in glossary.inferred))

    parts = list(walk.nodes(*nodes))
    bound = {
        name for part in parts if isinstance(part, Binder) for name in part.bound if name.name not in glossary.symbols
    }
    used = {part.name.rstrip("'") for part in parts if isinstance(part, Named)}
    return [
        *(reading(part) for part in parts if isinstance(part, Symbol) and part not in bound),
        *(signature(part) for part in parts if isinstance(part, FunctionSymbol)),
        *(say("{} is any index from 1 to {}", shown(i), shown(build.size(i.size))) for i in walk.free_indices(*nodes)),
        *(
            say("{} stands for {}, {}", shown(head(d)), shown(d.body), with_article(d.body.shape))
            for d in glossary.definitions.values()
            if d.name in used
        ),
        *(say("it is assumed that {}", shown(each)) for each in glossary.hypotheses if not each.free.isdisjoint(parts)),
    ]


def _kind(symbol: Symbol) -> str:
    if symbol.has("subset"):
        return f"a fixed subset of the indices from 1 to {symbol.shape[0]}"
    words = [_MEANINGS[word][not symbol.is_scalar] if word in _MEANINGS else word for word in properties(symbol)]
    return ", ".join([with_article(symbol.shape), *words])
