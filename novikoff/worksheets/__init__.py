"""Worksheets: a student checks a problem set, and a teaching assistant marks a class."""

from novikoff.worksheets.grades import Grades, grade
from novikoff.worksheets.sheet import Worksheet, read_worksheet

__all__ = ["Grades", "Worksheet", "grade", "read_worksheet"]
