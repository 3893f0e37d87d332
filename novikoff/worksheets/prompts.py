"""The words of a worksheet's author, with the mathematics between dollar signs typeset."""

from __future__ import annotations

import re

from novikoff.documents.model import Inline, Math

# A dollar sign opens before a non-blank, and closes after one where no digit follows: "$5 or $10" is money.
_MATHS = re.compile(r"\\\$|(\$\$?)(?=\S)([^$]{1,1000})(?<=\S)\1(?!\d)|\\[(\[]([^$]{1,1000}?)\\[)\]]")
# What the parser passes over, and TeX would act on.
_UNSAFE = re.compile(
    r"(?<!\\)[%#]|\\\\[%#]|\^\^|\\(?:text\w*|mbox|operatorname\*?|begin\{array\})\s*(?!\s*\{[\w ,.'|-]*\})"
)


def typeset(words: str) -> list[Inline]:
    r"""The pieces of a prompt or a hint. What is not plain mathematics, that every format can show, stays as typed.

    >>> typeset(r"Is $x^2$ worth $5 or $\input{x}$?")
    ['Is ', Math(latex='x^2', text='', ascii=''), ' worth $5 or $\\input{x}$?']
    """
    pieces: list[Inline] = []
    at = 0
    for found in _MATHS.finditer(words):
        latex = " ".join((found[2] or found[3] or "").split())
        if found[0] == r"\$" or _is_mathematics(latex):
            pieces += [words[at : found.start()], Math(latex) if latex else "$"]
            at = found.end()
    return [piece for piece in (*pieces, words[at:]) if piece]


def _is_mathematics(latex: str) -> bool:
    from novikoff.documents.maths.linear import linear
    from novikoff.documents.maths.typst import to_typst_math

    opened, closed = (sorted(re.findall(rf"\\{word}\s*(\{{[^}}]*\}}|.)", latex)) for word in ("begin", "end"))
    if not latex.isprintable() or _UNSAFE.search(latex) or opened != closed or ("&" in latex and not opened):
        return False
    try:
        return bool(to_typst_math(latex) and linear(latex, False).strip()) and latex.count("{") == latex.count("}")
    except (ValueError, LookupError, RecursionError):
        return False
