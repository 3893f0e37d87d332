"""The one error that bad input raises, in every package."""

from __future__ import annotations

Span = tuple[int, int]

_SHOWN = 100  # characters of a long line that an error shows round its place


class InputError(ValueError):
    """Bad input: the cause, the place in the user's text if there is one, and the likely fix.

    >>> print(InputError("this bracket is never closed", source="2 (x + y", span=(2, 3), hint="Add a )."))
    this bracket is never closed
        2 (x + y
          ^
    Add a ).
    """

    def __init__(self, cause: str, source: str = "", span: Span | None = None, hint: str = "") -> None:
        super().__init__(cause, source, span, hint)
        self.cause, self.source, self.span, self.hint = cause, source, span, hint

    def __str__(self) -> str:
        place = _underline(self.source, self.span) if self.source and self.span else []
        return "\n".join([self.cause, *(f"    {line}" for line in place), *([self.hint] if self.hint else [])])


def _underline(source: str, span: Span) -> list[str]:
    """The line of `source` on which `span` starts, and carets under the span."""
    start = min(span[0], len(source))
    left = source.rfind("\n", 0, start) + 1
    right = source.find("\n", start) if "\n" in source[start:] else len(source)
    first = max(left, start - _SHOWN // 2) if right - left > _SHOWN else left
    last = min(right, first + _SHOWN)
    lead = f"line {source.count(chr(10), 0, start) + 1}: " if "\n" in source.strip() else ""
    lead += "..." * (first > left)
    line = "".join(c if c.isprintable() else " " for c in source[first:last])
    carets = "^" * max(1, min(span[1], last) - start)
    return [lead + line + "..." * (last < right), " " * (len(lead) + start - first) + carets]
