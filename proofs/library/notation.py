"""The letters that the proofs share."""

from __future__ import annotations

from proofs.library.calculus.terms import Space
from proofs.library.language import Family, below, unknown, upto, within

FEATURES = Space("d")

u, v = unknown("u", FEATURES), unknown("v", FEATURES)
R, gamma = unknown("R"), unknown(r"\gamma")
i, k, n, K = (unknown(name, "natural") for name in "iknK")
x, y, theta = Family("x", FEATURES), Family("y"), Family(r"\theta", FEATURES)

each_point, each_update = within(i, upto(n)), within(k, below(K))
