"""Theorems, and the only rules that make them. See docs/trust.md."""
