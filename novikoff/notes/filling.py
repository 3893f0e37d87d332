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
from novikoff.files import FilePath, check_writable, decoded, read_bytes, read_text, together, write_whole
from novikoff.notes import latex, markdown
from novikoff.notes.blocks import Block, command_lines, run
from outcomes.errors import InputError

_FEW = 3  # lines, which may be all the prose of short notes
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
    text, encoding = decoded(read_bytes(source), source)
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
    is_in_place = os.path.exists(source) and os.path.exists(out) and os.path.samefile(source, out)
    if not force and not is_in_place and os.path.isfile(out):
        _check_replaceable(source, out, text, filled, is_latex)
    # Any 8-bit text is read as Windows-1252. Written back so, it keeps its bytes whatever its true encoding.
    is_declared = is_latex and bool(re.search(r"\[(?!utf)\w+\]\{inputenc\}", latex.uncommented(text)))
    is_kept = (encoding == "cp1252" and (is_in_place or is_declared)) or (is_declared and text.isascii())
    with together():
        for path, content in plots.items():
            write_whole(path, content)
        write_whole(out, filled.encode("cp1252", "replace" if is_latex else "xmlcharrefreplace") if is_kept else filled)
    return Filled(count, list(plots), latex.missing_packages(text, bool(plots)) if is_latex and count else [])


def _check_replaceable(source: FilePath, out: FilePath, text: str, filled: str, is_latex: bool) -> None:
    """Refuse to write over text that the source lacks, unless that is plainly an older filling-in of the same notes."""
    why = "is no filled-in notes that can be read"
    with suppress(InputError):
        old, find_blocks = read_text(out), (latex if is_latex else markdown).find_blocks
        if old.strip() in ("", text.strip(), filled.strip()):
            return
        blocks = find_blocks(old)
        own = _prose(old, blocks)
        lost = own - _prose(text, find_blocks(text))
        lines = old.split("\n")
        is_filled = any(block.after[-1].strip() == lines[block.end - 1].strip() for block in blocks)
        is_older = not os.path.exists(source) or os.path.getmtime(out) <= os.path.getmtime(source)
        is_alike = len(lost) <= max(_FEW, len(own) // 2)
        if is_filled and (not lost or (is_older and is_alike)):
            return
        why = f"holds text that {source} lacks" if blocks else why
    raise InputError(f"{out} is there already, and {why}", hint="Choose another name, or pass --force to replace it.")


def _prose(text: str, blocks: list[Block]) -> set[str]:
    """The lines outside the commands and their results."""
    inside = {number for block in blocks for number in range(block.start, block.end)}
    return {line.strip() for number, line in enumerate(text.split("\n")) if number not in inside} - {""}


def _language(source: FilePath, out: FilePath) -> str:
    language = _LANGUAGES.get(Path(out if source == "-" else source).suffix.lower())
    if language is None:
        raise InputError(f"{out if source == '-' else source} should be Markdown (.md) or LaTeX (.tex)")
    if _LANGUAGES.get(Path(out).suffix.lower()) != language:
        hint = f"End its name in {Path(source).suffix}"
        raise InputError(f"cannot write {out}: notes in {language} are filled in as {language}", hint=hint)
    return language
