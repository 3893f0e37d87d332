"""Filling in an author's notes: run every block, and only then write anything."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from novikoff.documents.formats import Plots
from novikoff.documents.latex import ARTICLE, to_latex_fragment
from novikoff.documents.markdown import to_markdown
from novikoff.documents.terminal import to_text
from novikoff.files import FilePath, check_writable, read_text, together, write_whole
from novikoff.notes import latex, markdown
from novikoff.notes.blocks import command_lines, run
from outcomes.errors import InputError

_LANGUAGES = {".md": "Markdown", ".markdown": "Markdown", ".qmd": "Markdown", ".tex": "LaTeX"}


@dataclass(frozen=True)
class Filled:
    results: int
    plots: list[Path]
    missing_packages: list[str]


def fill_notes(source: FilePath, out: FilePath, force: bool = False) -> Filled:
    """Write `out`, which may be `source` itself, with each command's result after it, and its plots beside it."""
    is_latex = _language(source, out) == "LaTeX"
    check_writable(out)
    text = read_text(source)
    blocks = (latex if is_latex else markdown).find_blocks(text)
    page = ARTICLE * 2 / 3 if re.search(r"\\documentclass\[[^]]*twocolumn", text) else ARTICLE
    lines, written, done, count = text.split("\n"), [], 0, 0
    plots: dict[Path, bytes] = {}
    for block in blocks:
        results = []
        for line, words in command_lines(block):
            document = run(line, words, Path(source).parent).document()
            # Named for what they show, so that a plot keeps its name wherever the notes and its block move.
            name = f"{words[0]}-{sha256(ascii((words, to_text(document))).encode()).hexdigest()[:8]}"
            own = Plots(Path(out).with_stem(name), "pdf" if is_latex else "png")
            if is_latex:
                results.append(to_latex_fragment(document, own.place, page))
            else:
                results.append(to_markdown(document, own.place, headings=False))
            plots |= own.files
        body = [(block.margin + line).rstrip() for line in "\n".join(results).rstrip("\n").split("\n")]
        written += [*lines[done : block.start], *block.before, *body, *block.after]
        done, count = block.end, count + len(results)
    filled = "\n".join(written + lines[done:])
    western = is_latex and re.search(r"\[(latin1|ansinew|cp1252)\]\{inputenc\}", latex.uncommented(text))
    if not force:
        _check_replaceable(source, out, filled, is_latex)
    with together():
        for path, content in plots.items():
            write_whole(path, content)
        write_whole(out, filled.encode("cp1252", "replace") if western else filled)
    return Filled(count, list(plots), latex.missing_packages(text, bool(plots)) if is_latex and count else [])


def _check_replaceable(source: FilePath, out: FilePath, filled: str, is_latex: bool) -> None:
    """Refuse to write over a document that is not filled-in notes."""
    if not os.path.isfile(out) or (os.path.exists(source) and os.path.samefile(source, out)):
        return
    with suppress(InputError):
        old = read_text(out)
        if old.strip() in ("", filled.strip()) or (latex if is_latex else markdown).find_blocks(old):
            return
    hint = "Choose another name, or pass --force to replace it."
    raise InputError(f"{out} is there already, and holds no novikoff command that can be read", hint=hint)


def _language(source: FilePath, out: FilePath) -> str:
    language = _LANGUAGES.get(Path(out if source == "-" else source).suffix.lower())
    if language is None:
        raise InputError(f"{out if source == '-' else source} should be Markdown (.md) or LaTeX (.tex)")
    if _LANGUAGES.get(Path(out).suffix.lower()) != language:
        hint = f"End its name in {Path(source).suffix}"
        raise InputError(f"cannot write {out}: notes in {language} are filled in as {language}", hint=hint)
    return language
