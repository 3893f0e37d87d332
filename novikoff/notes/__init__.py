"""Lecture notes whose commands are replaced, on every run, by their checked results."""
