"""Checking every claim in a file of homework."""

from novikoff.homework.checking import check_file, check_files, check_text
from novikoff.homework.report import Report, Reports

__all__ = ["Report", "Reports", "check_file", "check_files", "check_text"]
