"""What the words round a formula say about it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from novikoff.homework.passages import Passage

_PROPERTY = (
    r"(?:skew|anti)[ -]?symmetric|symmetric|positive[ -]definite|positive[ -]semi[ -]?definite|psd|spd"
    r"|(?:orthogonal )?project(?:ion|or)|ortho(?:gonal|normal) (?:to|vectors|columns|rows)|unit(?:[ -](?:norm|length))?"
    r"|diagonal|orthogonal|orthonormal|invertible|non-?singular|positive(?![ -]*(?:semi|def))|non-?negative|negative"
    r"|normali[sz]ed|idempotent|commut(?:e|ing)|one-hot|probability|(?:row-|doubly )?stochastic|cent(?:e?red)"
    r"|(?:(?:upper|lower)[ -])?triangular|rotation|permutation|covariance|perpendicular"
)
_FILLER = r"an?|both|also|real|square|matrix|that is|which is|fixed|strictly|and|any|some"
_SAID_AFTER = re.compile(
    rf"\s*(?:be|denotes?|is|are|has|have|is assumed(?: to be)?|were)?((?:[\s,(]+(?:{_FILLER}|{_PROPERTY})\b)+)", re.I
)
_SAID_BEFORE = re.compile(
    rf"((?:\b(?:{_FILLER}|{_PROPERTY})[\s,]+)+)(?:matri(?:x|ces)|vectors?|number|scalar|constant)?\s*$", re.I
)
_DENIED = re.compile(r"\b(?:not|non|necessarily|general|arbitrary)\b", re.I)
_SPELLINGS = {
    "orthonormal": "orthogonal",
    **dict.fromkeys(["nonsingular", "non singular"], "invertible"),
    **dict.fromkeys(["positive semidefinite", "positive semi definite", "psd", "covariance"], "symmetric"),
    **dict.fromkeys(["unit norm", "unit length", "normalized", "normalised"], "unit"),
    "spd": "positive definite",
}

_CONDITIONAL = re.compile(r"\b(?:if|when|whenever|for|in (?:the )?case|at|unless)\b", re.I)
_LETTING = re.compile(
    r"\b(?:let|define[sd]?|consider|now|take|taking|suppose|assume|given|denote|write|set|where|with)\b", re.I
)
_SOLVING = re.compile(
    r"\b(?:solv\w+|sett?(?:ing)?|equating|to zero|stationar\w+|critical|subject to|constraints?|s\.t|such that"
    r"|condition|normal equations?|fixed point|at the (?:optimum|minimum|maximum)|satisf\w+|boundary|hyperplane)\b",
    re.I,
)
_REWRITING = re.compile(r"\b(?:expand\w*|expansion|identity|multiply\w* out|factori[sz]\w+|recall)\b", re.I)
_DOUBTING = re.compile(
    r"^(?:is|does)\b|\b(?:true or false|disprove|counterexample to|(?:not true|false) that|tempting"
    r"|common (?:mistake|error)|wrongly|incorrectly|cannot (?:say|write|conclude))\b",
    re.I,
)
_CARRYING_ON = re.compile(
    r"\W*(?:then|so|hence|thus|therefore|here|there|(?:in|at) th(?:is|at)|we (?:get|have))\b", re.I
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


def with_sizes(run: list[Passage]) -> list[Passage]:
    r"""A sentence in which "$A$ be an $m \times n$ matrix" has become "$A \in R^{m \times n}$ be an matrix"."""
    kept: list[Passage] = []
    for passage in run:
        last = kept[-1] if kept else None
        if last and _is_size(last) and re.fullmatch(r"(?:\w+ ){0,3}matri(?:x|ces)", _words(passage.before)):
            passage = replace(_sized(passage, kept.pop()), before=f"{last.before} {passage.before}")
        elif last and _is_size(passage) and re.fullmatch(r"(?:be|is|are)(?: [\w,]+){0,4}", _words(passage.before)):
            passage = replace(_sized(kept.pop(), passage), after=f"{last.after} {passage.after}")
        kept.append(passage)
    return kept


def _is_size(passage: Passage) -> bool:
    return bool(re.fullmatch(r"\s*\w+\s*(?:\\times|×| x )\s*\w+\s*", passage.text))


def _sized(name: Passage, size: Passage) -> Passage:
    is_name = re.fullmatch(r"[\w\s,\\{}]+", name.text) and not re.search(r"\\in\b", name.text)
    return replace(name, text=rf"{name.text} \in R^{{{size.text.strip()}}}") if is_name else name


def carries_on(passage: Passage) -> bool:
    """Whether the sentence that this formula opens goes on with the last one's case or example."""
    words = _words(passage.before)
    return not words or bool(_CARRYING_ON.match(words))


class Setting:
    """One formula in its sentence."""

    def __init__(self, passage: Passage, earlier: Setting | None) -> None:
        self.before, self.after = _words(passage.before), _words(passage.after)
        joined = earlier if self.before.strip(" ,") in ("", "and") else None
        self.text = passage.text
        # The names before this one in "$A$ and $B$", and what was said before them of all.
        is_list = joined is not None and "=" not in joined.text
        self.listed: list[str] = [*joined.listed[-8:], joined.text] if joined and is_list else []
        self.lead: str = (
            joined.lead if joined and is_list and joined.lead.endswith(("matrices", "vectors")) else self.before
        )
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
        cues = [found.end() for found in _SOLVING.finditer(self.so_far)]
        return bool(cues) and not _REWRITING.search(self.so_far, cues[-1])

    @property
    def is_doubted(self) -> bool:
        return bool(_DOUBTING.search(self.before[-80:])) and self.before == self.so_far

    @property
    def is_at_a_point(self) -> bool:
        return bool(re.search(r"\b(?:(?<!look )at|evaluat\w+|plug\w*|substitut\w+)\b", self.so_far, re.I))

    @property
    def is_qualified(self) -> bool:
        """Whether the words after it say that it does not always hold."""
        return bool(_QUALIFYING.match(self.after))

    @property
    def is_plural(self) -> bool:
        return bool(re.match(r"(?:are|have|be(?! an?\b)|commute)\b", self.after))

    @property
    def is_a_start(self) -> bool:
        """Whether a value given here is only the first of a run."""
        return bool(re.search(r"\b(?:initial\w*|start\w*|begin\w*)\b", f"{self.so_far} {self.after[:40]}", re.I))

    @property
    def gives_a_reason(self) -> bool:
        return bool(re.search(r"\b(?:since|because|using)\W*$", self.before, re.I))

    @property
    def names_a_factoring(self) -> bool:
        return bool(re.search(r"\b(?:SVD|QR|\w*decomposition|diagonali[sz]\w+)\b", f"{self.before} {self.after[:60]}"))

    def properties(self) -> list[str]:
        """What is said of a name that stands here: "a symmetric matrix $A$", or "$A$ is invertible"."""
        said = "symmetric " * bool(re.search(r"\bby (?:the )?symmetry of$", self.lead, re.I))
        if (before := _SAID_BEFORE.search(self.lead[-80:])) and not _DENIED.search(self.lead[-len(before[0]) - 16 :]):
            said += before[1]
        asked = re.search(r"\b(?:not|whether|(?:show|prove|check|verify) that)$", self.lead, re.I)
        if (after := _SAID_AFTER.match(" " + self.after)) and not asked and not self.after.startswith("and"):
            said += " " + after[1]
        words = [word.lower().replace("-", " ") for word in re.findall(_PROPERTY, said, re.I)]
        return [_SPELLINGS.get(word, word) for word in words]
