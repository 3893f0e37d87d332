"""Syntax to trees: what each name stands for, and which shapes make the formula fit."""
