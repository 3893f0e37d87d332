"""A block of an author's notes, and running the commands in it."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import get_args

import click

from novikoff.results import Result
from outcomes.errors import InputError
from outcomes.status import Status

CLAIMS = ("derive", "minimize", "maximize", "check", "prove")  # these fail unless they hold
FACTS = ("perceptron", "separable", "lstsq")  # these report on data, and "not separable" is as good a report as any


class NotesError(InputError):
    """A fault at a line of the notes, counted from 1, and the code that the command then exits with."""

    def __init__(self, line: int, cause: str, exit_code: int = 2) -> None:
        super().__init__(cause)
        self.line, self.exit_code = line, exit_code


@dataclass(frozen=True)
class Block:
    """Lines `start` to `end` of the notes (from 0, `end` left out), which become `before`, the results and `after`."""

    start: int
    end: int
    commands: list[tuple[int, str]]  # each line that holds commands, with its number from 1
    before: list[str]
    after: list[str]
    margin: str  # what each line of a result starts with, inside a list or a quotation


def command_lines(block: Block) -> Iterator[tuple[int, list[str]]]:
    """Each command's line number and words. As in a shell, a command goes on after a backslash or inside quotes."""
    first, text = 0, ""
    for number, line in block.commands:
        if not text and (not line.strip() or line.lstrip().startswith("#")):
            continue
        first, text = first if text else number, text + line.replace("\xa0", " ")
        if re.search(r"\s\\\s*$", text):
            text = text.rstrip()[:-1]
            continue
        try:
            words = _split(text)
        except ValueError:
            text += "\n"
            continue
        words = words[words[0] == "$" :]
        yield first, words[words[:1] == ["novikoff"] :]
        text = ""
    if text:
        raise NotesError(first, "this command never ends: a quotation mark is not closed, or a backslash ends it")
    if not first:
        raise NotesError(block.start + 1, "this block holds no command")


def _split(text: str) -> list[str]:
    """Words as a shell finds them, except that a backslash is always itself, as LaTeX and Windows paths need."""
    if '"' not in text:
        text = text.replace("“", '"').replace("”", '"')
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    return list(lexer)


def run(line: int, words: list[str], folder: Path) -> Result:
    """The result of one command, whose files are looked for in `folder` and then in the current one."""
    name, *rest = words or [""]
    if name not in CLAIMS + FACTS:
        raise NotesError(line, f"a block cannot run {name!r}. It can run {', '.join(CLAIMS + FACTS)}.")
    rest = [part for word in rest for part in (word.split("=", 1) if re.match(r"--\w+=", word) else [word])]
    expected = None
    if "--expect" in rest:
        at = rest.index("--expect")
        expected, rest = "".join(rest[at + 1 : at + 2]), rest[:at] + rest[at + 2 :]
        if name not in CLAIMS or expected not in get_args(Status):
            raise NotesError(line, f"--expect goes with {', '.join(CLAIMS)}, and takes {', '.join(get_args(Status))}.")
    if "-" in rest:
        raise NotesError(line, "a block cannot read standard input. Name a file, or put quotes round a formula.")
    try:
        with chdir(folder if any(os.path.isfile(folder / word) for word in rest) else "."):
            result: Result = import_module(f"novikoff.cli.{name}").command.compute(rest, refusing=["--plot"])
    except click.ClickException as error:
        raise NotesError(line, error.format_message()) from None
    except InputError as error:
        raise NotesError(line, str(error)) from None
    status = getattr(result, "status", None)
    if expected and status != expected:
        raise NotesError(line, f"the result is {status}, and {expected} was expected.\n\n{result}", 1)
    if not expected and name in CLAIMS and result.exit_code:
        cause = f"the result is {status}. To show it all the same, add --expect {status}.\n\n{result}"
        raise NotesError(line, cause, result.exit_code)
    return result
