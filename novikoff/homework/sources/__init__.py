"""From a file to its passages: all the mathematics that its reader would see, and nothing else."""

from __future__ import annotations

import re
from pathlib import Path

from novikoff.homework.passages import Passage
from novikoff.homework.sources.includes import Library
from novikoff.homework.sources.latex import Typesetter
from outcomes.errors import InputError
from outcomes.room import room

FORMATS = {
    **dict.fromkeys(["tex", "ltx"], "tex"),
    **dict.fromkeys(["md", "markdown", "qmd", "rmd"], "md"),
    "txt": "txt",
    "ipynb": "ipynb",
}


def format_of(path: str) -> str:
    """The format that a file's suffix names, or "" for no suffix."""
    if (name := Path(path).suffix.lower().removeprefix(".")) and name not in FORMATS:
        raise InputError(f"cannot check a .{name} file: {path}", hint="The formats are .tex, .md, .ipynb and .txt.")
    return FORMATS.get(name, "")


def _guess_format(text: str) -> str:
    if re.match(r'\s*\{\s*"', text):
        return "ipynb"
    if re.search(r"\\(?:documentclass|begin\{(?:document|proof)\}|section\b)", text):
        return "tex"
    return "md" if re.search(r"^(?:```|~~~)|\$\$|\$[^$\s][^$\n]*(?<!\s)\$", text, re.MULTILINE) else "txt"


@room
def passages_in(text: str, format: str = "", library: Library | None = None, given: str = "") -> list[Passage]:
    r"""The passages of a document. Without a library, no file is read. The macros of `given` are known in it.

    >>> found = passages_in("% given: x: n\n\\def\\b{c}So $a = \\b$. % $d$", "tex")
    >>> [(p.kind, p.text.strip(), p.line_at()) for p in found]
    [('given', 'x: n', 1), ('prose', 'So $a = c$.', 2), ('maths', 'a = c', 2)]
    """
    library = library or Library(None)
    format = format or _guess_format(text)
    tex = Typesetter(library)
    tex.learn(given)
    if format != "ipynb":
        library.count(len(text))
    if format == "tex":
        tex.document(text)
    elif format == "md":
        from novikoff.homework.sources.markdown import Markdown

        Markdown(tex, range(1, text.count("\n") + 2)).read(text)
    elif format == "ipynb":
        from novikoff.homework.sources.notebooks import read_notebook

        read_notebook(text, library.name, tex)
    else:
        from novikoff.homework.sources.plain import read_plain

        read_plain(text, tex)
    return tex.flow.passages()
