"""The theorems of the course, each a Markdown file that is checked as a user's own would be."""

from __future__ import annotations

from importlib.resources import files

THEOREMS = {
    "cauchy-schwarz": "an inner product is at most the product of the lengths",
    "novikoff": "on separable data the perceptron makes a bounded number of updates",
    "novikoff-offset": "the same bound, for the points with a 1 appended",
    "batch-perceptron": "adding all the mistakes at once costs a factor n",
    "update-progress": "an update raises the point's margin by its squared length",
    "xor": "a line that is right at three corners is wrong at the fourth",
    "normal-equations": "any solution of them minimises the squared error",
    "ridge-limit": "the ridge solution tends to the pseudo-inverse solution",
}


def text_of(name: str) -> str:
    return (files(__name__) / "theorems" / f"{name}.md").read_text(encoding="utf-8")
