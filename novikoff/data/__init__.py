"""Labelled points from a file, from standard input, or typed in place of a file's name."""

from novikoff.data.dataset import Dataset, parse_data, read_data

__all__ = ["Dataset", "parse_data", "read_data"]
