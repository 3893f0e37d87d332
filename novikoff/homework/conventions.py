"""What words say of the notation round them, without naming what they speak of."""

from __future__ import annotations

import re

from proofs.answers.lines.memory import NO_SIGMOID, Memory

EINSTEIN = re.compile(r"\b(?:Einstein\S*|summation) (?:convention|notation|summation)")
CONVENTIONS = {  # what a sign means from here on, if the text says so
    ("log", "2"): re.compile(r"\blog\w*\b.{0,30}\bbase.?(?:2|two)\b|\bbase.?(?:2|two) log|\bin bits\b", re.I),
    ("log", "e"): re.compile(r"\bnatural log|\bin nats\b", re.I),
    ("norm", "spectral"): re.compile(r"\b(?:spectral|operator|induced) (?:\S+)?norm", re.I),
    ("norm", "other"): re.compile(r"\b(?:L.?1|Manhattan|max|infinity|sup)\W+(?:norm|distance)", re.I),
    ("nabla", "Laplacian"): re.compile(r"\bLaplacian\b(?! matri)"),
    ("nabla", "Hessian"): re.compile(r"\bHessian\b"),
    ("number", "inexact"): re.compile(r"\bmod(?:ulo)? \d|\bfloat(?:16|32|64|ing.point)|\bin (?:binary|base \d)", re.I),
    ("*", "entrywise"): re.compile(r"\bdenotes? (?:the )?(?:Hadamard|element.?wise|entry.?wise)", re.I),
    ("circ", "composition"): re.compile(r"\bcomposition\b|\blinear maps?\b"),
    ("[", "floor"): re.compile(r"\b(?:integer part|floor) of\b"),
    ("angle", "degrees"): re.compile(r"(?:\bin|\d\W*) degrees\b(?! of)"),
    ("matrices", "symmetric"): re.compile(
        r"\b(?:it|they|both|matri(?:x|ces)) (?:is|are) (?:(?!not)\w+ )?(?:symmetric|diagonal)\b|assume symmetry"
        r"|(?:equals?|is) its (?:own )?transpose",
        re.I,
    ),
    ("products", "commuting"): re.compile(r"(?<!not )(?<!n't )\bcommutes?\b|(?:they|both) are diagonal", re.I),
    ("entries", "ones"): re.compile(
        r"\bof (?:all )?(?:ones|1'?s)\b|\ball.ones\b|(?:element|entr\w+)s? equal to (?:1|one)\b"
    ),
    ("sigma", NO_SIGMOID): re.compile(
        r"(?:\buses?|\bis|\bbe)\W+(?:the |a )?(?:ReLU|tanh)\b|\b(?:ReLU|tanh) (?:activation|unit)"
        r"|(?:arbitrary|generic) (?:activation|non-?linearity)"
    ),
    ("sigma", "sigmoid"): re.compile(r"sigmoid|logistic", re.I),
    ("derivative", "partial"): re.compile(
        r"\b(?:held|holding \S*|be|kept|keeping \S*) ?fixed|\btreat\w+ .{0,30}as (?:a )?(?:constant|fixed)"
        r"|\bM-step|not backprop|(?:local|immediate) (?:gradient|derivative)|direct path"
        r"|stop.gradient|term contributes",
        re.I,
    ),
    ("norm", "Frobenius"): re.compile(r"Frobenius|Schmidt"),
}
REVISING = re.compile(  # words that change what a name was defined as
    r"\b(?:normali[sz]e|rescale|append|average) (?:it|them|an?|instead)\b|\bflip the sign|\bits negative"
    r"|\b(?:multiply|divide|scale) it\b|\bfor the (?:second|next|other) (?:point|example|sample)",
    re.I,
)


def note_conventions(words: str, memory: Memory) -> None:
    said = [convention for convention, pattern in CONVENTIONS.items() if pattern.search(words)]
    for sign, meaning in said:  # a sentence that names both says nothing of which is meant
        memory.note_loosely(sign, [meaning] * (sum(other == sign for other, _ in said) == 1))
