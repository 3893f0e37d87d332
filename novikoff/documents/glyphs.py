"""Formulas as small SVG pictures that sit in a line of HTML and take its colour."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from novikoff.documents.maths.typst import to_typst_math

_SIZE = 10  # points to an em in the pictures' coordinates
_SCALE = 1.08  # the mathematical font is small beside a screen font of the same size
_HEAD = f"""#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set text(font: "New Computer Modern", size: {_SIZE}pt, top-edge: "bounds", bottom-edge: "bounds")
#show math.equation: set text(weight: 450)
// An invisible line, as long as the baseline is deep in the page, carries that depth into the picture.
#let gauge = context place(line(length: here().position().y + 1pt, stroke: rgb("#010203")))
#let one(body) = page(box(body) + box(gauge))
"""
_GLYPH = re.compile(r'<symbol id="([^"]+)".*?</symbol>', re.DOTALL)


@dataclass(frozen=True)
class Pictures:
    formulas: list[str]  # an <svg> element for each
    glyphs: str  # one hidden <svg> with the outlines that they share


def draw(formulas: Sequence[tuple[str, bool]]) -> Pictures:
    """Typeset each formula, given as its LaTeX and whether it is displayed, in one run of Typst."""
    import typst

    if not formulas:
        return Pictures([], "")
    calls = [f"#one(${'display' if shown else 'inline'}({to_typst_math(latex)})$)" for latex, shown in formulas]
    output = typst.compile((_HEAD + "\n".join(calls)).encode(), format="svg", ignore_system_fonts=True)
    pages = [page.decode() for page in (output if isinstance(output, list) else [output])]
    glyphs = {found[1]: found[0] for page in pages for found in _GLYPH.finditer(page)}
    hidden = f'<svg class="glyphs" aria-hidden="true"><defs>{_compact("".join(glyphs.values()))}</defs></svg>'
    return Pictures([_inline(page) for page in pages], hidden)


def _inline(page: str) -> str:
    found = re.search(r'<svg[^>]*viewBox="0 0 ([\d.]+) ([\d.]+)"[^>]*>(.*)</svg>', page, re.DOTALL)
    gauge = re.search(r'<path[^>]*"#010203"[^>]* d="[^"]*?([\d.]+)(?: 0)? *"[^>]*/>', page)
    assert found and gauge
    baseline = float(gauge[1]) - 1
    width, height = float(found[1]), float(found[2])
    body = re.sub(r"<defs.*?</defs>", "", found[3].replace(gauge[0], ""), flags=re.DOTALL).replace(
        "#000000", "currentColor"
    )
    em = _SCALE / _SIZE
    style = f"width:{width * em:.3f}em;height:{height * em:.3f}em;vertical-align:{(baseline - height) * em:.3f}em"
    return f'<svg viewBox="0 0 {width:.3f} {height:.3f}" style="{style}" aria-hidden="true">{_compact(body)}</svg>'


def _compact(svg: str) -> str:
    svg = re.sub(r' (fill-rule="nonzero"|[xy]="0"|class="[^"]*")', "", svg).replace("xlink:href", "href")
    return re.sub(r"(?<=>)\s+|(?<=\.\d{3})\d+", "", svg)
