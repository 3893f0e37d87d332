"""The passages of a Jupyter notebook, each at its line in the file as saved."""

from __future__ import annotations

import json
import json.scanner
import re
from bisect import bisect_left
from typing import Any

from novikoff.homework.passages import Passage, in_markdown
from outcomes.errors import InputError


class _Placed(str):
    """A JSON string that knows where in the file it starts."""

    offset: int


def _load(text: str) -> Any:
    decoder: Any = json.JSONDecoder()
    scan = decoder.parse_string

    def placed(source: str, start: int, strict: bool) -> tuple[str, int]:
        value, end = scan(source, start, strict)
        string = _Placed(value)
        string.offset = start
        return string, end

    decoder.parse_string = placed
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(text)


def in_notebook(text: str, name: str) -> list[Passage]:
    """The passages of the Markdown, raw and `%%latex` cells. Cells are numbered from 1."""
    try:
        notebook = _load(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}:{error.lineno}: this is not a notebook: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{name} is not a notebook: its JSON is too deep or has too long a number") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise InputError(f"{name} is not a notebook: it has no list of cells", hint="Save it again with Jupyter.")
    ends = [found.start() for found in re.finditer("\n", text)]
    passages: list[Passage] = []
    for number, cell in enumerate(cells, start=1):
        source = cell.get("source", [])
        pieces = source if isinstance(source, list) else [source]
        if not all(isinstance(piece, _Placed) for piece in pieces):
            raise InputError(f"{name}: the source of cell {number} is not text")
        content, lines = "", list[int]()
        for piece in pieces:
            if not content or content.endswith("\n"):
                lines[-1:] = [bisect_left(ends, piece.offset) + 1]
            content += (own := re.sub(r"\r\n?", "\n", piece))
            lines += lines[-1:] * own.count("\n")
        if content and (cell.get("cell_type") != "code" or content.startswith(("%%latex", "%%markdown"))):
            passages += in_markdown(content, lines, number)
    return passages
