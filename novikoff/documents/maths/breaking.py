"""Breaking a long formula into lines, each of which is LaTeX that stands by itself."""

from __future__ import annotations

import re
from itertools import accumulate, pairwise

from novikoff.documents.maths.measure import is_tall, width, widths
from novikoff.documents.maths.symbols import Kind
from novikoff.documents.maths.syntax import (
    GRIDS,
    Fenced,
    Item,
    Row,
    Scripts,
    Space,
    Stacked,
    Styled,
    ends_operand,
    kind_of,
    parse,
)

INDENT = 1.0  # ems by which the lines after the first are set in

_INNERMOST_GRID = re.compile(r"\\begin\{(\w+)\}((?:(?!\\begin).)*?)\\end\{\1\}", re.DOTALL)
_WIDE = re.compile(r"[A-Za-z]")  # an entry with a name in it may be a vector itself
_LINE, _BRACKET, _PRODUCT, _OVERFULL = 10.0, 6.0, 14.0, 100.0  # what each costs, in the choice of breaks


def break_lines(latex: str, ems: float) -> list[str]:
    r"""Few and even lines of at most this width, broken before signs, and outside brackets where that can be.

    >>> break_lines(r"a (b + c) - d (e + f)", 6)
    ['a (b + c)', '{}- d (e + f)']
    """
    if width(latex) <= ems:
        return [latex]
    row = parse(_opened(parse(latex), ems - 3))
    edges = [0.0, *accumulate(widths(row))]
    places = {**_places(row), len(row): (0.0, "")}
    best: dict[int, tuple[float, list[int]]] = {0: (0.0, [0])}
    for end, (cost, _) in places.items():
        choices = []
        for start in reversed(best):
            spare = ems - (edges[end] - edges[start]) - (INDENT + 1.2 * ("times" in places[start][1]) if start else 0)
            badness = _OVERFULL * (1 - spare) if spare < 0 else 5 * (spare / ems) ** 2
            choices.append((best[start][0] + _LINE + cost + badness, [*best[start][1], end]))
            if spare < 0:
                break
        best[end] = min(choices)
    breaks = best[len(row)][1]
    return [
        (places[start][1] if start else "") + "".join(item.source for item in row[start:end]).strip("\n ") + tail
        for start, end in pairwise(breaks)
        for tail in [" " * row[end - 1].source.endswith("\\ ")]
    ]


def on_one_line(latex: str) -> str:
    r"""The formula with no `\\`, which Markdown does not keep in running text.

    >>> print(on_one_line(r"\begin{bmatrix} 1 \\ 0 \end{bmatrix}^\top"))
    \left(\left[1, 0\right]^\top\right)^\top
    """
    while found := _INNERMOST_GRID.search(latex):
        environment, rows = found[1], [[cell.strip() for cell in row.split("&")] for row in found[2].split("\\\\")]
        left, right = GRIDS.get(environment, (".", "."))
        column = left in "[(" and len(rows) > 1 and all(len(row) == 1 and not _WIDE.search(row[0]) for row in rows)
        inside = (", " if column else "; ").join((", " if left in "[(|" else r"\ ").join(row) for row in rows)
        text = rf"\left{left}{inside}\right{right}".replace(r"\vdots", r"\dots") + r"^\top" * column
        scripted = column and latex[found.end() :].lstrip().startswith(("^", "_"))
        latex = latex[: found.start()] + (rf"\left({text}\right)" if scripted else text) + latex[found.end() :]
    return latex.replace("\\\\", ", ")


def _places(row: Row) -> dict[int, tuple[float, str]]:
    """The items before which a line may break: what the break costs, and what the new line opens with."""
    places, depth, blank, previous = {}, 0, False, ""
    last: Kind | None = None
    for index, (node, source) in enumerate(row):
        if isinstance(node, Space):
            blank = True
            continue
        kind = kind_of(node)
        tied = "/" in (previous, source) or previous == r"\mathrm{d}"
        if last == "comma" or (kind in ("relation", "binary") and ends_operand(last)):
            weak = kind == "binary" and source not in "+-"
            places[index] = (depth * _BRACKET + 4 * weak - 3 * (kind == "relation"), "{}" * (last != "comma"))
        elif r"\text" in (previous[:5], source[:5]) and last != "open" and kind not in ("close", "comma"):
            places[index] = (depth * _BRACKET, "")
        elif ends_operand(last) and kind not in ("close", "comma") and (blank or last == "close") and not tied:
            places[index] = (depth * _BRACKET + _PRODUCT, r"{}\times ")
        depth += (kind == "open") - (kind == "close")
        # A derivative binds to what follows it, as an operator does.
        last = "prefix" if source.startswith((r"\frac{\partial}", r"\frac{\mathrm{d}}", r"\frac{d}")) else kind
        blank, previous = False, source
    return places


def _opened(row: Row, ems: float) -> str:
    """The row's LaTeX, with whatever is too wide for a line rewritten so that lines can break inside it."""
    return "".join(_open(item, ems) if size > ems else item.source for item, size in zip(row, widths(row), strict=True))


def _open(item: Item, ems: float) -> str:
    match item.node:
        case Fenced(left, body, right):
            return _bracketed(body, ems, left, right)
        case Scripts(Item(Fenced(), source) as base):
            return _open(base, ems) + item.source[len(source) :]
        case Styled("" | r"\boxed", body):
            return _opened(body, ems)
        case Styled(r"\sqrt", body):
            return _bracketed(body, ems) + "^{1/2}"
        case Stacked(r"\frac" | r"\dfrac", top, bottom):
            return rf"\Bigl[{_bracketed(top, ems)} / {_bracketed(bottom, ems)}\Bigr]"
    return item.source


def _bracketed(body: Row, ems: float, left: str = "(", right: str = ")") -> str:
    size = r"\bigg" if is_tall(body) else r"\big"
    return f"{size}l{left} " * (left != ".") + _opened(body, ems) + f"{size}r{right}" * (right != ".") + " "
