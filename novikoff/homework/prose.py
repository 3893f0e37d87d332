"""What the words round a formula say about it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from novikoff.homework.passages import Passage

_PROPERTY = (
    r"symmetric|positive[ -]definite|diagonal|orthogonal|orthonormal|invertible|non-?singular"
    r"|positive(?![ -]*(?:semi|def))"
)
_FILLER = r"an?|both|also|real|square|fixed|strictly|and|any|some"
_SAID_AFTER = re.compile(rf"\s*(?:be|is|are|is assumed(?: to be)?|were)?((?:[\s,]+(?:{_FILLER}|{_PROPERTY})\b)+)", re.I)
_SAID_BEFORE = re.compile(
    rf"((?:\b(?:{_FILLER}|{_PROPERTY})[\s,]+)+)(?:matri(?:x|ces)|number|scalar|constant)?\s*$", re.I
)
_DENIED = re.compile(r"\b(?:not|non|necessarily|general|arbitrary)\b", re.I)
_SPELLINGS = {"orthonormal": "orthogonal", "nonsingular": "invertible", "non singular": "invertible"}

_CONDITIONAL = re.compile(r"\b(?:if|when|whenever|for|in (?:the )?case|at|unless)\b", re.I)
_LETTING = re.compile(
    r"\b(?:let|define[sd]?|consider|now|take|taking|suppose|assume|given|denote|write|set|where|with)\b", re.I
)
_SOLVING = re.compile(
    r"\b(?:solv\w+|sett?(?:ing)?|equating|to zero|stationar\w+|critical|subject to|constraints?|s\.t|such that"
    r"|condition|normal equations?|fixed point|at the (?:optimum|minimum|maximum)|satisf\w+)\b",
    re.I,
)
_SUPPOSING = re.compile(
    r"\b(?:if|iff|when|whenever|whether|unless|assum\w+|suppose|let|since|because|given|where|with|using"
    r"|sett?(?:ing)?|solv\w+|requir\w+|need|want|impos\w+|subject to|such that|s\.t\.|not true|false)"
    r"(?: (?:that|also|now|further))?[\s~:]*$",
    re.I,
)
_QUALIFYING = re.compile(
    r"[\s,]*(?:(?:holds|is true) )?(?:only\b|iff?\b|when(?:ever)?\b|provided"
    r"|is (?:false|wrong|not)|does not|fails|need not)",
    re.I,
)


def _words(text: str) -> str:
    """Prose without its markup."""
    return " ".join(re.sub(r"\\[A-Za-z]+|[{}*_~]", " ", text).split())


def sentences(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    """The passages in runs, each run being the formulas of one sentence, or one passage of another kind."""
    run: list[Passage] = []
    for passage in passages:
        if run and (passage.opens_sentence or passage.kind != "maths"):
            yield run
            run = []
        run.append(passage)
    if run:
        yield run


class Setting:
    """One formula in its sentence."""

    def __init__(self, passage: Passage, earlier: Setting | None) -> None:
        self.before, self.after = _words(passage.before), _words(passage.after)
        joined = earlier if self.before.strip(" ,") in ("", "and") else None
        self.so_far: str = f"{earlier.so_far[-300:]} _ {self.before}" if earlier else self.before
        self.is_supposed: bool = bool(
            _SUPPOSING.search(self.before) or (joined and self.before.endswith("and") and joined.is_supposed)
        )
        # As in "..., where r = X w - y": what it declares is needed by the formulas before it.
        self.explains: bool = bool(
            earlier
            and re.search(
                r"\b(?:where|with|for(?: all| any| every)?|if|when(?:ever)?|since|because)$", self.before, re.I
            )
        )
        self.explains |= bool(joined and joined.explains)

    @property
    def is_conditional(self) -> bool:
        """Whether what is declared here holds only to the end of the sentence, as after "if"."""
        last = [found.start() for pattern in (_LETTING, _CONDITIONAL) for found in pattern.finditer(self.so_far)]
        return bool(last) and bool(_CONDITIONAL.match(self.so_far, max(last)))

    @property
    def introduces(self) -> bool:
        return bool(_LETTING.search(self.so_far[-60:]) or _CONDITIONAL.search(self.before[-12:]))

    @property
    def is_solved(self) -> bool:
        return bool(_SOLVING.search(self.so_far))

    @property
    def is_qualified(self) -> bool:
        """Whether the words after it say that it does not always hold."""
        return bool(_QUALIFYING.match(self.after))

    def properties(self) -> list[str]:
        """What is said of a name that stands here: "a symmetric matrix $A$", or "$A$ is invertible"."""
        said = ""
        if (before := _SAID_BEFORE.search(self.before[-80:])) and not _DENIED.search(
            self.before[-len(before[0]) - 16 :]
        ):
            said += before[1]
        asked = re.search(r"\b(?:not|whether|(?:show|prove|check|verify) that)$", self.before, re.I)
        if (after := _SAID_AFTER.match(" " + self.after)) and not asked and not self.after.startswith("and"):
            said += " " + after[1]
        words = [word.lower().replace("-", " ") for word in re.findall(_PROPERTY, said, re.I)]
        return [_SPELLINGS.get(word, word) for word in words]
