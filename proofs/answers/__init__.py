"""Judging what a student wrote: one answer against a reference, or each step of a chain."""
