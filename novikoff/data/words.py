"""Whether cells that open with a letter are words and names, or numbers written in a way that is not read."""

from __future__ import annotations

import re
from collections.abc import Sequence

from novikoff.data.cells import MISSING, signed

_FORMULA = re.compile(r"[\w.]+[(\[].*(\d|pi|π|nan|inf).*|(pi|π|inf|infinity)(\s*[-+*/^].*)?|e\s*[+*/^].*")
_AMOUNT = re.compile(r"([^\W\d]+[.$]?)(\s*[=:≈~]\s*|\s*)([-+]?\d+(?:[.,/]\d+)*)\s*[^\s\d]{0,3}")
_CURRENCY = re.compile(r"usd|eur|gbp|chf|jpy|cny|rmb|inr|cad|aud|rs\.?|rp|kr\.?|.*\$")
_NAMING = re.compile(r"(.*[ _])?id|.*(name|code|sample|subject|student|patient|note|remark|comment|version)s?")


def is_formula(cell: str) -> bool:
    """Whether a cell is code or a formula for a number, such as `np.float64(2.0)`, `sqrt(2)` or `pi/2`."""
    return len(cell) < 200 and bool(_FORMULA.fullmatch(cell.casefold()))


def hold_numbers(heading: str, cells: Sequence[str]) -> bool:
    """Whether most of a column's cells are formulas or amounts. A number that is part of a name is neither.

    >>> hold_numbers("price", ["USD 170", "USD 95"]), hold_numbers("plot", ["Plot 170", "Plot 95"])
    (True, False)
    """
    if _NAMING.fullmatch(heading.casefold()):
        return False
    texts = {signed(cell).casefold() for cell in cells} - MISSING
    parts = [found.groups() for text in texts if len(text) < 200 and (found := _AMOUNT.fullmatch(text))]
    serials = {int(digits) for *_, digits in parts if digits.isdecimal()}
    are_consecutive = max(serials, default=0) - min(serials, default=0) < len(serials)
    are_names = are_consecutive or len({word for word, *_ in parts}) > 1

    def is_amount(word: str, gap: str, digits: str) -> bool:
        if _CURRENCY.fullmatch(word) or gap.strip() or not (digits if gap else digits.lstrip("-")).isdecimal():
            return True
        return bool(gap) and not are_names and word not in heading.casefold()

    return 2 * (sum(map(is_formula, texts)) + sum(is_amount(*part) for part in parts)) >= len(texts)
