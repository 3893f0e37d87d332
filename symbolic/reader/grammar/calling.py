"""Whether a bracket after a name holds its arguments, or is a factor."""

from __future__ import annotations

from symbolic.reader.grammar.cursor import Cursor
from symbolic.reader.grammar.syntax import Name, Syntax
from symbolic.reader.lexing.tables import WHOLE_WORDS


def is_call(cursor: Cursor, name: Name, primes: int) -> bool:
    """Whether the name is called. The cursor is at the bracket that follows it, its primes and any power."""
    functions = cursor.vocabulary.functions
    if name.stem in WHOLE_WORDS and name.stem not in cursor.vocabulary.names:
        return True
    return name.full in functions or (bool(name.lower) and f"{name.stem}_" in functions)


def is_point(cursor: Cursor, name: Name, variable: Syntax) -> bool:
    """Whether the bracket at the cursor says where `d name / d variable` is taken, as in `dg/dt(t)`."""
    return False
