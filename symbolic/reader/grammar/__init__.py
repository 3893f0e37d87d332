"""Tokens to syntax: what was written, before any name has a meaning or a shape."""
