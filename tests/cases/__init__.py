"""Acceptance cases: model-labelled, with every label checked by computation."""

import json
from pathlib import Path

import pytest


def load(suite):
    text = Path(__file__).with_name(f"{suite}.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()]


def each_case(suite):
    """Run a test once for each `case` of the suite."""
    return pytest.mark.parametrize("case", load(suite), ids=lambda case: case["id"])
