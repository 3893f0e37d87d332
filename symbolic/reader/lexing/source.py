"""The user's text, the errors that point into it, and the reader's limits."""

from __future__ import annotations

from typing import NamedTuple

from outcomes.errors import InputError

MAX_CHARACTERS = 20_000
MAX_NESTING = 100  # levels of brackets, scripts and definitions
MAX_EXPANSION = 50_000  # tokens that macros may put into one text
MAX_DIGITS = 400  # of one number, its power of ten included
MAX_SIZE = 1_000_000  # of a size or a position that is written as a number
MAX_POWER = 1_000  # of an exponent that is a number
MAX_DEGREE = 100_000  # of powers of powers, multiplied out
MAX_HEIGHT = 400  # operations inside one another
MAX_NODES = 20_000  # parts of the bodies of definitions, counted at each use with arguments
MAX_CASES = 20  # rows of a `cases`, and parameters of a function whose gradient is written out
MAX_REREAD = 10_000  # tokens that the parser may read again after a wrong guess


class IllShaped(InputError):
    """The text can be read, but its shapes do not fit."""


class Place(NamedTuple):
    """A stretch of a text."""

    source: str
    start: int
    end: int

    @property
    def text(self) -> str:
        """The stretch itself, on one line and short enough to quote."""
        text = " ".join(self.source[self.start : self.end].split())
        text = "".join(c if c.isprintable() else "?" for c in text)
        return text if len(text) <= 50 else text[:47] + "..."

    def to(self, last: Place) -> Place:
        return Place(self.source, min(self.start, last.start), max(self.end, last.end))

    def error(self, cause: str, hint: str = "") -> InputError:
        return InputError(cause, self.source, (self.start, self.end), hint)

    def clash(self, cause: str, hint: str = "") -> IllShaped:
        return IllShaped(cause, self.source, (self.start, self.end), hint)

    def too_deep(self) -> InputError:
        return self.error(f"this is nested more than {MAX_NESTING} levels deep")
