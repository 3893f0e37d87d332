"""Reading a Jupyter notebook, with each line of a cell at its line in the file as saved."""

from __future__ import annotations

import json
import re
from collections import defaultdict, deque
from typing import Any

from novikoff.homework.sources.latex import Typesetter
from novikoff.homework.sources.markdown import Markdown
from outcomes.errors import InputError

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_SOURCE = re.compile(rf'"(?:source|input)"\s*:\s*({_STRING}|\[(?:\s*{_STRING}\s*,?)*+\s*\])')
_MAGIC = re.compile(r"\s*%%(?:latex|markdown)\b")


def _cells(text: str, name: str) -> list[Any]:
    import nbformat
    from nbformat.v4.rwbase import rejoin_lines

    try:
        content = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}:{error.lineno}: this is not a notebook: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{name} is not a notebook: its JSON is too deep or has too long a number") from None
    try:
        if "worksheets" in content:
            return list(nbformat.convert(nbformat.reader.reads(text), 4).cells)
        return list(rejoin_lines(nbformat.from_dict(content)).cells)
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError, nbformat.ValidationError):
        hint = "Save it again with Jupyter."
        raise InputError(f"{name} is not a notebook: it has no list of cells with text", hint=hint) from None


def _lines(text: str) -> dict[str, deque[list[int]]]:
    """For each source in the file, the file's line for each of its lines. nbformat keeps no positions."""
    found: dict[str, deque[list[int]]] = defaultdict(deque)
    counted, line = 0, 1
    for source in _SOURCE.finditer(text):
        pieces: list[str] = []
        lines: list[int] = []
        for string in re.compile(_STRING).finditer(text, *source.span(1)):
            line += text.count("\n", counted, string.start())
            counted = string.start()
            if not pieces or pieces[-1].endswith("\n"):
                lines[-1:] = [line]
            pieces.append(json.loads(string[0]))
            lines += [line] * len(re.findall(r"\r\n?|\n", pieces[-1]))
        found["".join(pieces)].append(lines)
    return found


def read_notebook(text: str, name: str, tex: Typesetter) -> None:
    """Read the Markdown, raw and `%%latex` cells. Cells are numbered from 1."""
    cells, places, lines = _cells(text, name), _lines(text), [1]
    for number, cell in enumerate(cells, start=1):
        if not isinstance(source := cell.get("source", ""), str):
            raise InputError(f"{name}: the source of cell {number} is not text")
        lines = (places[source].popleft() if places[source] else None) or lines[-1:]
        magic = _MAGIC.match(source)
        if magic or cell.get("cell_type") != "code":
            tex.library.count(len(source))
            tex.flow.cell = number
            Markdown(tex, lines).read(source.replace(magic[0].strip(), "", 1) if magic else source)
