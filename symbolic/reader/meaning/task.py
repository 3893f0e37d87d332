"""What is known of a text before its names have meanings, and what a first look at them adds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from symbolic.reader.grammar.given import Given
from symbolic.reader.grammar.syntax import Loop, Name, Parsed, Slope, Syntax, Use
from symbolic.terms.glossary import Glossary


def descendants(root: Syntax) -> Iterator[Syntax]:
    """The syntax and all that it holds, in reading order."""
    stack: list[object] = [root]
    while stack:
        part = stack.pop()
        if isinstance(part, Syntax):
            yield part
            if not isinstance(part, Name):
                stack += [getattr(part, name) for name in part.__match_args__[:0:-1]]
        elif isinstance(part, list | tuple):
            stack += reversed(part)


@dataclass(frozen=True)
class Task:
    """What stays the same over all attempts."""

    given: Given
    glossary: Glossary
    formulas: tuple[Parsed, ...]  # the text, and then the definitions and hypotheses
    sizes: frozenset[str]
    strict: bool = False
    variable: Name | None = None
    bare: frozenset[str] = frozenset()  # names that are used with no script, anywhere
    moving: frozenset[str] = frozenset()  # the variables of derivatives, and the parameters of definitions
    written: tuple[Name, ...] = ()
    loops: tuple[Loop, ...] = ()
    states: bool = False  # whether the text is a statement
    opaque: frozenset[str] = frozenset()  # names that are defined in a way that could not be read

    def has_whole(self, stem: str) -> bool:
        return stem in self.bare or stem in self.moving

    def is_summed(self, stem: str) -> bool:
        """Whether the stem is written, somewhere, under a sum and with its index."""
        names = [name for name in self.written if name.stem == stem and name.scripts] if self.loops else []
        return any(loop.binds(name, script) for name in names for script in name.scripts for loop in self.loops)

    @cached_property
    def by_stem(self) -> Mapping[str, Sequence[Name]]:
        """The names that are written, each spelling once."""
        found: dict[str, dict[tuple[str, str], Name]] = {}
        for name in self.written:
            found.setdefault(name.stem, {}).setdefault((name.full, name.accent), name)
        return {stem: list(names.values()) for stem, names in found.items()}

    @cached_property
    def uses(self) -> Sequence[Use]:
        return [part for each in self.formulas for part in descendants(each.root) if isinstance(part, Use)]

    @cached_property
    def slopes(self) -> Sequence[Slope]:
        roots = [each.root for each in self.formulas if each.variables]
        return [part for root in roots for part in descendants(root) if isinstance(part, Slope)]


@dataclass
class Learned:
    """What one place shows of a name, and changes its reading at the places before."""

    sequences: set[tuple[str, str]] = field(default_factory=set)  # each stem, with its style
    rows: set[str] = field(default_factory=set)  # `mu_k`, declared like one name, but one of several
    steps: set[str] = field(default_factory=set)  # the letters that count the members of sequences
    positions: set[str] = field(default_factory=set)  # those of them that name entries too, and so are indices


class Reread(Exception):
    """Something has been learned, and the attempt starts again."""
