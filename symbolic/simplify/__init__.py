"""Rewriting a tree into an equal one that reads better. Nothing here is trusted: the index form checks its results."""
