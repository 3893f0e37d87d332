"""The search for points: one at which a claim fails, or one that meets hypotheses. It never proves anything."""

from symbolic.refutation.claims import refute_claim, related, witness
from symbolic.refutation.sides import Comparison, Side, narrower, refute
from symbolic.values.pair import Counterexample, Point

__all__ = ["Comparison", "Counterexample", "Point", "Side", "narrower", "refute", "refute_claim", "related", "witness"]
