"""What a simplified answer has to be free of."""

from __future__ import annotations

import re
from collections.abc import Sequence

from outcomes.errors import InputError
from symbolic.formula import Formula
from symbolic.terms import tree
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.walk import nodes, unfold

_OPERATIONS: dict[str, tuple[type[tree.Node], ...]] = {
    "sum": (tree.Sum, tree.Total),
    "inverse": (tree.Inverse, tree.PseudoInverse),
    "norm": (tree.Norm,),
    "transpose": (tree.Transpose,),
    "trace": (tree.Trace,),
    "determinant": (tree.Det,),
    "fraction": (tree.Div,),
}
_SIGNS = {"inverse": r"\^\(?-", "brackets": r"(?<![\w^])\("}
_SYNONYMS = {
    "tr": "trace",
    "det": "determinant",
    "inv": "inverse",
    "ln": "log",
    "sigma": "sigmoid",
    "parentheses": "brackets",
}


def holds(formula: Formula, part: str) -> bool:
    """Whether a formula has a name, a function or an operation in it, even behind a definition.

    >>> from symbolic.formula import read
    >>> [holds(read("log(s)", "x: n; s = sum(x)"), part) for part in ("log", "s", "x", "sum", "exp")]
    [True, True, True, True, False]
    """
    if any(isinstance(node, _OPERATIONS.get(part, ())) for node in nodes(formula.node, unfold(formula.node))):
        return True
    plain = f"{formula} {Formula(unfold(formula.node), formula.glossary)}"
    return bool(re.search(_SIGNS.get(part, rf"(?<![A-Za-z_]){re.escape(part)}(?![A-Za-z])"), plain))


def parts_named(words: Sequence[object], formulas: Sequence[Formula]) -> list[str]:
    """The parts that a worksheet lists. Each has to be known, so that a misspelt one bars nothing in silence."""
    parts = []
    for word in words:
        part = str(word).strip().lstrip("\\")
        part = part if part in formulas[0].glossary.symbols else _SYNONYMS.get(part, part)
        known = (*_OPERATIONS, *_SIGNS, *formulas[0].glossary.symbols, *formulas[0].glossary.definitions, *FUNCTIONS)
        if not part or (part not in known and not any(holds(formula, part) for formula in formulas)):
            hint = f"List names, functions such as exp, or any of {', '.join({**_OPERATIONS, **_SIGNS})}."
            raise InputError(f"free_of has {word!r}, which is not in the reference", hint=hint)
        parts.append(part)
    return parts
