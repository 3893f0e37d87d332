"""Checking every chain of equations in a file of homework."""

from novikoff.homework.report import Report, check_file

__all__ = ["Report", "check_file"]
