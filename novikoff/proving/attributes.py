"""Words of a statement that describe names, such as "a positive definite matrix": a kind of value, and a hypothesis."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from novikoff.proving.pieces import Formula
from novikoff.proving.source import is_given, relations_of
from proofs.library.script import Entry, Kind, Said

_KINDS: dict[Kind, re.Pattern[str]] = {
    "matrix": re.compile(r"\b(?:(?:real|square) )*matri(?:x|ces)\b"),
    "vector": re.compile(r"\b(?:(?:real|column) )*vectors?\b"),
    "number": re.compile(r"\b(?:(?:real )?(?:numbers?|scalars?|constants?)|reals?)\b(?![ -][\w$])"),
}
_IDLE = re.compile(r"\b(?:an?|any|two|three|both|arbitrary|fixed|given)\b(?![^$]*\$(?:[^$]*\$[^$]*\$)*[^$]*$)")
_SIZE = re.compile(r"\$([^$]*\\times[^$]*)\$|\bin \$(\\mathbb[^$]*)\$")


class Described(NamedTuple):
    entries: list[Entry]
    kinds: list[Said]


def described(formulas: Sequence[Formula], words: str, line: int, is_copula: bool) -> Described | None:
    """None if some of the words are not read."""
    subject = ", ".join(formula.subject for formula in formulas)
    kind = next((kind for kind, pattern in _KINDS.items() if pattern.search(words)), None)
    size = _SIZE.search(words)
    rest = _SIZE.sub("", _KINDS[kind].sub("", words) if kind else words)
    rest = " ".join(_IDLE.sub("", rest).split()).removeprefix("real ").strip(" ,")
    pieces = f" {('are ' if ',' in subject else 'is ') * is_copula}{rest}".split("$")
    text = subject + "".join(piece if k % 2 else rf" \text{{{piece}}}" for k, piece in enumerate(pieces) if piece)
    is_pair = rest == "orthogonal" and subject.islower()  # it is then said of two vectors, and of no matrix
    is_chain = any(len(relations_of(formula.text)) > 1 and not formula.declares for formula in formulas)
    if rest and (is_pair or (is_chain and not re.search(r"\d\s*$", formulas[-1].text)) or not is_given(text)):
        return None
    is_number = kind == "number" and not re.search("natural|whole", rest)
    space = (size[2] or rf"\mathbb{{R}}^{{{size[1]}}}") if size else r"\mathbb{R}" * is_number
    entries = [Entry("declares", rf"{subject} \in {space}", line)] * bool(space and not formulas[-1].declares)
    names = [name.strip() for name in subject.split(",") if "dots" not in name]
    kinds = [Said(name, kind, line) for name in names if kind and kind != "number"]
    if rest == "probability":  # the property of that name leaves out vectors with a 0
        return Described([*entries, Entry("declares", rf"{subject} \in \Delta^n", line)], kinds)
    return Described(entries + [Entry("assumes", text, line)] * bool(rest), kinds)
