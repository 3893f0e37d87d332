"""Drafts with their theorems: derivatives step by step, and optima."""
