"""Hypothesis strategies, the properties that they test, and checkers for other people's code."""
