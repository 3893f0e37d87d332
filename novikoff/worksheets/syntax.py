"""A worksheet's TOML, with the faults that LaTeX in it causes named as what they are."""

from __future__ import annotations

import re
import tomllib
from decimal import Decimal
from typing import Any

from outcomes.errors import InputError, Span

# Comments and literal strings are matched too, so that a quote in one of them opens nothing.
_STRINGS = re.compile(r"""#[^\n]*|\'{3}.*?\'{3,5}|'[^'\n]*'|("{3}(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\\n])*")""", re.S)
_ESCAPE = re.compile(r'\\(?:[\\"\n]|[ \t]+\n|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|([A-Za-z]+|.))')
_AFTER_N = re.compile(
    r"nabla|norm|nu|ne|neq|neg|ni|not|notin|notag|nleq|ngeq|nonumber|nolimits|newcommand|newline|nicefrac"
)
_BECOMES = {"t": "a tab", "n": "a line break", "r": "a carriage return", "f": "a form feed", "b": "a backspace"}


def parse(text: str, name: str) -> dict[str, Any]:
    r"""The keys of a worksheet. A decimal stays exact.

    >>> parse('reference = "\\theta"', "sheet.toml")
    Traceback (most recent call last):
    outcomes.errors.InputError: sheet.toml, line 1: double quotes mangle the LaTeX \theta: TOML reads \t as a tab
        reference = "\theta"
                     ^^^^^^
    Put single quotes round LaTeX: '\theta'. If the text has a ' in it, use three on each side.
    """
    text = unfenced(text)
    for string in _STRINGS.finditer(text):
        for escape in _ESCAPE.finditer(text, *string.span(1)) if string[1] else ():
            word = escape[1]
            if word and word != "t" and (word[0] != "n" or _AFTER_N.fullmatch(word)):
                effect = f"reads \\{word[0]} as {_BECOMES[word[0]]}" if word[0] in _BECOMES else "has no such escape"
                hint = f"Put single quotes round LaTeX: '\\{word}'. If the text has a ' in it, use three on each side."
                raise _fault(text, name, escape.span(), f"double quotes mangle the LaTeX \\{word}: TOML {effect}", hint)
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except RecursionError:
        raise InputError(f"{name}: its brackets are nested too deeply") from None
    except ValueError as error:
        place = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", str(error), re.S)
        if not place:
            raise InputError(f"{name} is not TOML: {error}") from None
        lines = text.split("\n")
        number = int(place[2]) - 1
        start = sum(len(line) + 1 for line in lines[:number]) + int(place[3]) - 1
        cause = f"this is not TOML: {place[1][0].lower()}{place[1][1:]}"
        raise _fault(text, name, (start, start + 1), cause, _advice(lines[number])) from None


def unfenced(text: str) -> str:
    """The text without a Markdown code fence round it. The lines keep their numbers."""
    fenced = re.match(r"\s*```\w*(?=\n)", text) and text.rstrip().endswith("\n```")
    return re.sub(r"```\w*", "", text.rstrip().removesuffix("```"), count=1) if fenced else text


def _fault(text: str, name: str, span: Span, cause: str, hint: str) -> InputError:
    before = text[: span[0]]
    left = before.rfind("\n") + 1
    line, number = text[left:].partition("\n")[0], before.count("\n") + 1
    return InputError(f"{name}, line {number}: {cause}", line, (span[0] - left, span[1] - left), hint)


def _advice(line: str) -> str:
    if re.search(r"[^\S \t]|\u200b", line):
        return "This line has a blank that is not a plain space, as pasted text often does. Type it again."
    if re.search(r"=\s*[“”‘’„]", line):
        return "A word processor has curled these quotes. Type straight ones."
    if re.search(r"=\s*'.*'.*'", line):
        return "A ' ends the text. Put three on each side: '''x' A x'''."
    if re.search(r"\d/\d", line) and not re.search("['\"]", line):
        return 'Put quotes round a fraction: "1/3".'
    if re.fullmatch(r"\s*\w+\s*=\s*[^\s'\"\[{\d].*", line):
        return "Put quotes round text."
    return "Each question starts with [[question]], in two pairs of brackets." * (line.strip() == "[question]")
