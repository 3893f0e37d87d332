"""What a declaration says of a part of an array, or of a function at a point. That is a hypothesis, and no new name."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from symbolic.reader.grammar.statements import Tokens, texts
from symbolic.reader.grammar.syntax import Name
from symbolic.reader.grammar.words import INDEX_LETTERS
from symbolic.terms.shapes import SCALAR, Shape

_ARRAYS = frozenset(["x", "w", "theta", "beta", "u", "v", "[", "(", "begin", "nabla"])  # signs of a value that is one
_VARIABLES = ("x", "t", "z")


class Parts:
    def __init__(self, shapes: Mapping[str, Shape], fixed: Collection[str], iterated: Collection[str]) -> None:
        """The `fixed` letters stand for one number each. The `iterated` stems have scripts that count steps."""
        self.shapes, self.fixed, self.iterated = shapes, fixed, iterated

    def array_of(self, name: Name) -> str:
        """The declared vector or matrix of which a name is an entry, as `x_1`, `A_{ii}` and `a_{ij}` may be."""
        scripts = name.lower
        scripts = tuple(scripts[0]) if len(scripts) == 1 and len(scripts[0]) == 2 and scripts[0].isdigit() else scripts
        scripts += (name.upper,) * bool(name.upper and name.upper in "ij")
        is_placed = all(s in INDEX_LETTERS or s in self.fixed or (s.isdigit() and s != "0") for s in scripts)
        if not scripts or not is_placed or name.stem in self.iterated or name.upper not in ("", "i", "j"):
            return ""
        for stem in (name.stem, *[name.stem.upper()] * (len(scripts) == 2)):
            if (shape := self.shapes.get(stem, SCALAR)) != SCALAR and len(scripts) == 2 - shape.count(1):
                return stem
        return ""

    def is_every_entry(self, name: Name) -> bool:
        scripts = name.scripts
        is_free = INDEX_LETTERS.issuperset(scripts) and not any(script in self.fixed for script in scripts)
        return is_free and len(set(scripts)) == len(scripts)

    def gives_an_entry(self, head: Name, body: Tokens) -> bool:
        """Whether `head = body` is said of entries, as `x_1 = 3` and `A_{ij} = A_{ji}` are. `w_1 = w - g` is not."""
        if not self.array_of(head):
            return False
        words = texts(body)
        if self.is_every_entry(head):
            return head.stem in words
        is_array = any(word in _ARRAYS or word.istitle() or self.shapes.get(word, SCALAR) != SCALAR for word in words)
        return not is_array or (len(head.lower) == 2 and not head.lower[0].isdigit())


def gives_a_value(parameters: list[Name], body: Tokens, known: Collection[str]) -> bool:
    """Whether `f(a) = body` is the value at one point, and not a rule that ignores its parameter."""
    letters = "".join(token.text for token in body if token.kind in ("name", "letters"))
    if not parameters or any(name.stem.removesuffix("_star") in letters for name in parameters):
        return False
    is_marked = any(name.stem.endswith("_star") or name.lower == ("0",) for name in parameters)
    return is_marked or (not letters and any(n.full in known or n.full not in _VARIABLES for n in parameters))
