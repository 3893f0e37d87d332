"""The kinds of mistake, and the hint that each gives."""

from __future__ import annotations

from typing import Literal

Mistake = Literal[
    "layout",
    "shape",
    "sign",
    "factor",
    "transpose",
    "order",
    "assumed-symmetric",
    "chain-rule",
    "missing-term",
    "exponent",
    "direction",
    "strict",
    "division",
    "one-way",
    "missing-hypothesis",
    "probability",
    "other",
]

# What the later steps of a check need to know of a verdict, beyond its mistake. A message is only for people.
Detail = Literal["", "whole", "index", "opaque", "independence", "unsquared", "value", "copy"]

# What can be said of each kind without giving the answer away.
HINTS: dict[Mistake, str] = {
    "layout": "This is the transpose of what is asked for. Which shape should the answer have?",
    "shape": "The shapes do not fit. Write the size under each factor, and under the whole.",
    "sign": "A sign is wrong. Follow each minus through your working.",
    "factor": "A constant factor is wrong. Follow each number through your working.",
    "transpose": "A transpose is missing, or is one too many.",
    "order": "Some factors are in the wrong order. Matrices do not commute.",
    "assumed-symmetric": "This treats a matrix as symmetric that is not known to be.",
    "chain-rule": "A link of the chain rule is missing. Which function stands inside another?",
    "missing-term": "A term is missing.",
    "exponent": "An exponent is wrong. Follow each square and root through your working.",
    "direction": "An inequality points the wrong way.",
    "strict": "The two sides can be equal, so the inequality is not strict.",
    "division": "This divides or multiplies by something that may be 0 or negative.",
    "one-way": "The arrow holds in one direction only.",
    "missing-hypothesis": "This needs a hypothesis that is not given.",
    "probability": "A rule of expectation or probability is used where it does not hold.",
    "other": "This is not right. Try it by hand on a small example.",
}
