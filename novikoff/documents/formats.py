"""Saving a document in the format of a file's suffix."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from novikoff.files import FilePath, check_writable, together, write_whole
from outcomes.errors import InputError

if TYPE_CHECKING:
    from novikoff.documents.figures import Picture
    from novikoff.documents.model import Document, Figure

SUFFIXES = (".md", ".tex", ".html", ".pdf", ".svg", ".txt")


def check_destination(path: FilePath) -> str:
    """The suffix of a path that a document can be saved at. Any other path is refused."""
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        cause = f"{suffix} is not one of the formats" if suffix else "its name has no suffix to give the format"
        raise InputError(f"cannot save {path}: {cause}", hint=f"End the name in one of {' '.join(SUFFIXES)}")
    check_writable(path)
    return suffix


class Plots:
    """The picture files that stand beside a Markdown or LaTeX file. They are kept back until it is ready too."""

    def __init__(self, document: FilePath, kind: Picture) -> None:
        self.document, self.kind = Path(document), kind
        self.files: dict[Path, bytes] = {}

    def place(self, figure: Figure) -> str:
        """Draw the figure, and give the name of its file."""
        from novikoff.documents.figures import picture

        stem = re.sub(r"[^\w-]", "-", self.document.stem)
        name = f"{stem}-figure-{len(self.files) + 1}.{self.kind}"
        self.files[self.document.with_name(name)] = picture(figure, self.kind)
        return name

    def write(self) -> None:
        """Write the pictures' files."""
        for path, content in self.files.items():
            write_whole(path, content)


def save(document: Document, path: FilePath) -> None:
    """Write the document, and for Markdown or LaTeX its plots as `NAME-figure-1.png` or `.pdf` beside it."""
    suffix = check_destination(path)
    plots = Plots(path, "pdf" if suffix == ".tex" else "png")
    made = _content(document, suffix, plots)
    with together():
        plots.write()
        write_whole(path, made)


def content(document: Document, suffix: str) -> bytes:
    """What `save` writes for a document that has no plots."""
    made = _content(document, suffix, Plots("document", "png"))
    return made.encode() if isinstance(made, str) else made


def _content(document: Document, suffix: str, plots: Plots) -> str | bytes:
    from novikoff.documents import html, latex, markdown, terminal, typeset

    match suffix:
        case ".md":
            return markdown.to_markdown(document, plots.place)
        case ".tex":
            return latex.to_latex(document, plots.place)
        case ".html":
            return html.to_html(document)
        case ".pdf":
            return typeset.typeset(document, "pdf")
        case ".svg":
            return typeset.typeset(document, "svg")
    return terminal.to_text(document) + "\n"
