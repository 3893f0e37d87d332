"""A class's answers, from a table as a form or a course site exports it."""

from novikoff.worksheets.exports.scripts import Cell, Export, read_export

__all__ = ["Cell", "Export", "read_export"]
