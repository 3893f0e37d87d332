"""How wide mathematics is when typeset, estimated well enough to choose where lines break."""

from __future__ import annotations

from functools import lru_cache
from typing import assert_never

from novikoff.documents.maths.symbols import Kind, Symbol
from novikoff.documents.maths.syntax import (
    Fenced,
    Grid,
    Node,
    Operator,
    Row,
    Scripts,
    Sized,
    Space,
    Stacked,
    Styled,
    Words,
    ends_operand,
    kind_of,
    parse,
)

_SCRIPT = 0.78  # of a script's width to the same letters at full size
_KINDS: dict[Kind, float] = {"large": 1.45, "binary": 0.78, "relation": 0.8, "comma": 0.28, "prefix": 0.7}
_CHARACTERS = {
    **dict.fromkeys("|[]!.:′", 0.28),
    **dict.fromkeys("()⟨⟩ijltℓ", 0.39),
    **dict.fromkeys("wωΣΛΦΘΩΓΔ⊤", 0.76),
    **dict.fromkeys("mXNHK", 0.9),
    **dict.fromkeys("MW", 1.08),
    **dict.fromkeys("…⋯", 1.3),
    **dict.fromkeys("⟹⟸⟺⟶", 2.2),
    "·": 0.28,
}
_AROUND: dict[Kind, float] = {"binary": 0.45, "relation": 0.56, "large": 0.25, "comma": 0.17}


@lru_cache(maxsize=2048)
def width(latex: str) -> float:
    """The width of a displayed formula, in ems.

    >>> 2 < width("x + y") < 2.5
    True
    """
    return sum(widths(parse(latex)))


def text_width(text: str) -> float:
    """The width of running text, in ems."""
    return sum(0.3 if c in " .,:;'ijlft()" else 0.77 if c.isupper() or c in "mw+−=#%&" else 0.5 for c in text)


def widths(row: Row, display: bool = True, spaced: bool = True) -> list[float]:
    """The width of each item, with the space that stands round it."""
    out = []
    last: Kind | None = None
    for node, _ in row:
        kind = kind_of(node)
        unary = kind == "binary" and not ends_operand(last)
        out.append(_width(node, display) + (_AROUND.get(kind, 0) if spaced and not unary else 0))
        last = last if isinstance(node, Space) else kind
    return out


def is_tall(row: Row) -> bool:
    """Whether the row holds something that ordinary brackets are too small for."""
    for node, _ in row:
        node = node.base.node if isinstance(node, Scripts) else node
        if isinstance(node, Stacked | Grid) or (isinstance(node, Symbol) and node.kind == "large"):
            return True
        if isinstance(node, Fenced | Styled) and is_tall(node.body):
            return True
    return False


def _width(node: Node, display: bool) -> float:
    match node:
        case Symbol(character, _, kind):
            if kind == "large" and not display:
                return 1.06
            return sum(_CHARACTERS.get(c, _KINDS.get(kind, 0.78 if c.isupper() else 0.53)) for c in character)
        case Space(ems):
            return ems
        case Words(text) | Operator(text):
            return text_width(text)
        case Sized(_, ems):
            return 0.25 + ems / 5
        case Styled(command, body):
            inner = sum(widths(body, display))
            return inner * (1.12 if "b" in command else 1) + {r"\sqrt": 0.9, r"\boxed": 0.7}.get(command, 0)
        case Stacked(r"\sqrt", _, body):
            return sum(widths(body, display)) + 1.1
        case Stacked(command, first, second):
            scale = 1 if display and command != r"\tfrac" else _SCRIPT
            return max(sum(widths(first, False)), sum(widths(second, False))) * scale + 0.24
        case Scripts(base, below, above):
            script = _SCRIPT * max(sum(widths(row, False, spaced=False)) for row in (below, above)) + 0.05
            limits = base.node.limits if isinstance(base.node, Operator) else kind_of(base.node) == "large"
            limits &= base.source != r"\int"
            own = _width(base.node, display)
            return max(own, script) if limits and display else own + script
        case Fenced(_, body, _):
            return sum(widths(body, display)) + (1.8 if is_tall(body) else 1.1)
        case Grid(environment, rows):
            count = max(map(len, rows), default=0)
            columns = [max(sum(widths(row[k], False)) for row in rows if k < len(row)) for k in range(count)]
            return sum(columns) + count - 1 + 1.3 * (environment != "substack")
    assert_never(node)
