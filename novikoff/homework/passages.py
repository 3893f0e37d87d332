"""The mathematics in a file, with its lines and the words round it, whatever the file's format."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Kind = Literal["maths", "prose", "given", "macro", "heading", "item", "begin", "end", "broken"]


@dataclass(frozen=True)
class Passage:
    """One formula, declaration, paragraph or boundary, with the document's macros expanded.

    `before` and `after` are the words of its sentence, up to its neighbours. The text of a paragraph has its formulas
    between dollars, and that of a `broken` passage says what could not be read.
    """

    kind: Kind
    text: str
    lines: Sequence[int]  # the file's line for each stretch of the text
    before: str = ""
    after: str = ""
    earlier: str = ""  # the sentences with no formula that stand just before its own
    opens_sentence: bool = True
    cell: int | None = None
    display: bool = False
    is_apart: bool = False  # in a table, a figure or a footnote, where what is supposed holds there alone
    level: int = 0  # of a heading, from 1 to 6; of an item, its depth in lists, from 1
    starts: Sequence[int] = ()  # of the stretches, if they are not the lines of the text
    files: Sequence[str] = ("",)  # the included file of each stretch; "" is the document itself

    def _stretch(self, offset: int) -> int:
        return max(0, bisect_right(self.starts, offset) - 1) if self.starts else self.text.count("\n", 0, offset)

    def line_at(self, offset: int = 0) -> int:
        return self.lines[min(self._stretch(offset), len(self.lines) - 1)]

    def file_at(self, offset: int = 0) -> str:
        return self.files[min(self._stretch(offset), len(self.files) - 1)]

    @property
    def rows(self) -> list[tuple[int, int]]:
        r"""The start and end of each row. Those of a matrix or of cases do not count.

        >>> Passage("maths", r"a \\ \begin{bmatrix} 1 \\ 2 \end{bmatrix}", [1]).rows
        [(0, 2), (4, 41)]
        """
        rows, start, depth = [], 0, 0
        for found in re.finditer(r"\\(begin|end)\{(?:\w*matrix|\w?cases|array)\*?\}|\\.|[{}]", self.text):
            depth += (found[1] == "begin" or found[0] == "{") - (found[1] == "end" or found[0] == "}")
            if found[0] == "\\\\" and depth <= 0:
                rows.append((start, found.start()))
                start = found.end()
        return [*rows, (start, len(self.text))]
