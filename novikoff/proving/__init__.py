"""Theorems of the course, checked each time that they are asked for."""

from novikoff.proving.results import Catalogue, Proof, catalogue, prove, prove_text, theorems

__all__ = ["Catalogue", "Proof", "catalogue", "prove", "prove_text", "theorems"]
