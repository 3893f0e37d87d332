"""Formulas: reading, shapes, derivatives with steps, equality and printing."""
