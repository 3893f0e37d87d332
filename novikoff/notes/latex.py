"""Finding the `% novikoff: ...` lines in LaTeX. Each result stands after its line, between two marks."""

from __future__ import annotations

import re

from novikoff.notes.blocks import Block, NotesError

_COMMAND = re.compile(r"\s*%\s*novikoff\s*:(.*)", re.IGNORECASE)
_BEGIN = "% novikoff begin: the text up to the end mark is written anew on each run"
_END = "% novikoff end"
_QUOTING = re.compile(r"\\(begin|end)\{([Vv]erbatim\*?|lstlisting|minted|comment|alltt|filecontents\*?)\}")


def find_blocks(text: str) -> list[Block]:
    """The command lines, each with its earlier result if it has one. Lines in verbatim text are not commands."""
    lines = text.split("\n")
    blocks, at, quoted = [], 0, False
    while at < len(lines):
        if not quoted and _COMMAND.match(lines[at]):
            blocks.append(_block(lines, at))
            at = blocks[-1].end
            continue
        if not quoted and lines[at].strip() in (_BEGIN, _END):
            raise NotesError(at + 1, "this mark belongs to no command. Delete the old result with its marks.")
        for found in _QUOTING.finditer(lines[at] if quoted else uncommented(lines[at])):
            quoted = found[1] == "begin"
        at += 1
    return blocks


def _block(lines: list[str], start: int) -> Block:
    commands = [lines[start].partition(":")[2]]
    end = start + 1
    while re.search(r"\s\\\s*$", commands[-1]) and end < len(lines) and lines[end].lstrip().startswith("%"):
        commands.append(lines[end].lstrip()[1:])
        end += 1
    before = [*lines[start:end], _BEGIN, r"\par"]
    following = [(number, line.strip()) for number, line in enumerate(lines[end:], start=end) if line.strip()]
    if following and following[0][1] == _BEGIN:
        marks = [(number, line) for number, line in following if line == _END or _COMMAND.match(line)]
        if not marks or marks[0][1] != _END:
            raise NotesError(following[0][0] + 1, f"the end mark of this result, `{_END}`, is missing")
        end = marks[0][0] + 1
    return Block(start, end, list(enumerate(commands, start=start + 1)), before, [r"\par", _END], "")


def uncommented(text: str) -> str:
    """LaTeX without its comments."""
    return re.sub(r"(?<!\\)%.*", "", text)


def missing_packages(text: str, plots: bool) -> list[str]:
    r"""The packages that the results need and that a whole document's preamble does not seem to load.

    >>> missing_packages(r"\documentclass{article} \usepackage{mathtools} \begin{document}", plots=False)
    ['amssymb']
    """
    preamble, whole, _ = uncommented(text).partition(r"\begin{document}")
    loaders = {
        "amsmath": "amsmath|mathtools|physics|amsart|amsbook|beamer",
        "amssymb": "amssymb|amsart|amsbook|beamer|unicode-math|newtxmath|newpxmath",
        **({"graphicx": "graphicx|tikz|pgfplots|beamer"} if plots else {}),
    }
    return [name for name, signs in loaders.items() if whole and not re.search(signs, preamble)]
