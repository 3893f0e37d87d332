"""TeX's tokens, each with its place in a file, and the ways in which a command takes its arguments from them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

from novikoff.homework.sources.vocabulary import VERBATIM

PARAGRAPH = "\n\n"
GIVEN = "%given:"  # opens the token of a comment that declares
FINAL = -1  # the depth of a token that is not to be expanded again

_WORDS = re.compile(r"[A-Za-z][A-Za-z ]{2,}[A-Za-z]")  # one token, as prose is long
_BLANKS = re.compile(r"\s+")
_COMMAND = re.compile(r"\\(?:[A-Za-z@]+|.)", re.DOTALL)
_DECLARES = re.compile(r"%*[ \t]*given[ \t]*:", re.IGNORECASE)
_VERBATIM = re.compile(rf"\\begin\{{({'|'.join(sorted(VERBATIM))})\}}")
_LONGEST_CODE = 50_000
_DELIMITED = r"(?P<mark>[^A-Za-z\s{\\}])[^\n]{0,500}?(?P=mark)"
_BRACED = r"\{(?:[^{}\n]|\{[^{}\n]*\}){0,500}\}"
_CODE = re.compile(
    rf"\\(?:[vV]erb\*?|lstinline|mint(?:inline)?(?:\[[^\]\n]*\])?\{{\w+\}}|url|path|href|nolinkurl)"
    rf"(?:\[[^\]\n]{{0,200}}\])?(?!\[)(?:{_BRACED}|{_DELIMITED})"
)


class Token(NamedTuple):
    text: str
    line: int = 0
    file: str = ""
    depth: int = 0  # of the macros that it came out of

    @property
    def is_command(self) -> bool:
        return self.text[0] == "\\"

    @property
    def is_blank(self) -> bool:
        return self.text in (" ", "\n")

    def as_(self, text: str) -> Token:
        return Token(text, self.line, self.file, self.depth)


class Fault(Exception):
    """What TeX would stop at. It costs one finding."""


def tokenize(text: str, lines: Sequence[int] | None = None, file: str = "") -> Iterator[Token]:
    r"""The tokens of a text whose lines have these numbers. Comments and inline code are left out.

    >>> [token.text for token in tokenize(r"\a@b{x} \verb|%| y % z")]
    ['\\a@b', '{', 'x', '}', ' ', ' ', 'y', ' ']
    """
    walker = LatexWalker(text, latex_context=LatexContextDb())
    state = walker.make_parsing_state()
    at = row = 0
    quoted = -1  # where the verbatim environment that was last begun ends
    while at < len(text):
        start = at
        if found := _WORDS.match(text, at):
            piece, at = found[0], found.end()
        elif found := _BLANKS.match(text, at):
            piece, at = (" ", "\n", PARAGRAPH)[min(found[0].count("\n"), 2)], found.end()
        elif found := _CODE.match(text, at):
            piece, at = "", found.end()
        elif at < quoted and text[at] == "%" and text.find("\n", at, quoted) < 0:
            piece, at = "", quoted  # no comment can hide that end
        else:
            if found := _VERBATIM.match(text, at):
                quoted = text.find(rf"\end{{{found[1]}}}", at, at + _LONGEST_CODE)
            try:
                token = walker.get_token(at, environments=False, parsing_state=state)
            except LatexWalkerEndOfStream:
                return
            if token.tok == "comment":
                declares = _DECLARES.match(token.arg)
                piece, at = GIVEN + token.arg[declares.end() :] if declares else "", at + token.len
            else:
                # Unlike pylatexenc, a package takes @ for a letter, and only TeX's own letters make a name.
                piece = found[0] if (found := _COMMAND.match(text, at)) else text[at]
                at += len(piece)
        if piece:
            yield Token(piece, lines[min(row, len(lines) - 1)] if lines else row + 1, file)
        row += text.count("\n", start, at)


def spell(tokens: Iterable[Token]) -> str:
    """The text of tokens, without blanks at its ends."""
    return "".join(token.text for token in tokens).strip()


class Stream:
    """Tokens from files inside one another, with room to put some back."""

    def __init__(self) -> None:
        self.pending: list[Token] = []
        self.sources: list[tuple[Iterator[Token], list[Token]]] = []
        self.read = 0  # tokens that came from files
        self.returned = 0  # tokens that were put in front of them

    def open(self, tokens: Iterator[Token]) -> None:
        self.sources.append((tokens, self.pending))
        self.pending = []

    def close(self) -> None:
        self.pending = self.sources.pop()[1]

    def pop(self) -> Token | None:
        """The next token of the innermost file, or None at its end."""
        if self.pending:
            return self.pending.pop()
        self.read += 1
        return next(self.sources[-1][0], None) if self.sources else None

    def push(self, tokens: Sequence[Token]) -> None:
        self.returned += len(tokens)
        self.pending += reversed(tokens)

    def solid(self) -> Token | None:
        """The next character or command that is not a blank."""
        while (token := self.pop()) and token.is_blank:
            pass
        if token and len(token.text) > 1 and token.text[0].isalpha():
            self.pending += [token.as_(letter) for letter in token.text[:0:-1]]
            return token.as_(token.text[0])
        return token

    def accept(self, text: str) -> Token | None:
        """Take the next token but for blanks, if it is this one."""
        passed: list[Token] = []
        while (token := self.pop()) and token.is_blank:
            passed.append(token)
        if token and token.text == text:
            return token
        self.push([*passed, token] if token else passed)
        return None

    def argument(self) -> list[Token]:
        """A group without its braces, or one token."""
        token = self.solid()
        if token is None or token.text in ("}", PARAGRAPH):
            self.push([token] if token else [])
            raise Fault("an argument is missing")
        return self.until(["}"]) if token.text == "{" else [token]

    def name(self) -> str:
        return spell(self.argument())

    def option(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        if not self.accept(opening):
            return None
        return self.until([closing], "" if opening in ("{", closing) else opening)

    def until(self, ending: Sequence[str], nesting: str = "") -> list[Token]:
        """The tokens before this ending, outside braces. Each `nesting` token uses up one ending."""
        found: list[Token] = []
        depth = inner = 0
        while token := self.pop():
            found.append(token)
            if not depth and token.text == ending[-1] and [t.text for t in found[-len(ending) :]] == list(ending):
                if not inner:
                    return found[: -len(ending)]
                inner -= 1
            inner += not depth and token.text == nesting
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0:
                break
        self.push(found)
        raise Fault(f"an argument lacks its closing {''.join(ending)}")

    def body(self, environment: str, nests: bool = True) -> list[Token]:
        r"""The tokens up to an environment's `\end`, which is taken too."""
        found: list[Token] = []
        depth, marks = 1, (r"\begin", r"\end") if nests else (r"\end",)
        last = -1
        while token := self.pop():
            found.append(token)
            if token.text in marks:
                last = len(found) - 1
            elif token.text == "}" and last >= 0:
                if spell(found[last + 1 :]) == f"{{{environment}}}":
                    depth += 1 if found[last].text == r"\begin" else -1
                    if not depth:
                        return found[:last]
                last = -1
        self.push(found)
        raise Fault(rf"\begin{{{environment}}} is never closed")
