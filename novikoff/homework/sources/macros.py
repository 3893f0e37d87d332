"""Macros and environments, as TeX, LaTeX, xparse, environ and mathtools define them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from novikoff.homework.sources.tokens import PARAGRAPH, Fault, Stream, Token, spell, tokenize

NO_VALUE, TRUE, FALSE = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"


class Parameter(NamedTuple):
    """`marks` are the brackets of an optional argument, the end of a delimited one, or a token to test for."""

    kind: Literal["plain", "optional", "until", "test", "script", "literal", "body"]
    marks: tuple[str, ...] = ()
    default: tuple[Token, ...] = (Token(NO_VALUE),)


@dataclass(frozen=True)
class Macro:
    body: tuple[Token, ...]
    parameters: tuple[Parameter, ...] = ()

    def use(self, command: Token, stream: Stream) -> list[Token]:
        """The expansion. The macro's own tokens take the place of the command, and the arguments keep theirs."""
        arguments: list[Sequence[Token]] = []
        for parameter in self.parameters:
            found = _take(parameter, command, stream)
            if parameter.kind != "literal":
                arguments.append(_filled(parameter.default, command, arguments) if found is None else found)
        return _filled(self.body, command, arguments)


def _take(parameter: Parameter, command: Token, stream: Stream) -> list[Token] | None:
    marks = parameter.marks
    match parameter.kind:
        case "optional":
            return stream.option(*marks)
        case "until":
            return stream.until(marks)
        case "test":
            return [command.as_(TRUE if stream.accept(marks[0]) else FALSE)]
        case "script":
            return stream.argument() if stream.accept(marks[0]) else None
        case "literal":
            if not all(stream.accept(mark) for mark in marks):
                raise Fault(f"{''.join(marks)} must follow")
            return None
        case "body":
            found = stream.body(name := command.text[1:])
            stream.push([command.as_(text) for text in (r"\end", "{", name, "}")])
            return found
    return stream.argument()


def _filled(body: Sequence[Token], command: Token, arguments: Sequence[Sequence[Token]]) -> list[Token]:
    filled: list[Token] = []
    tokens = iter(body)
    for token in tokens:
        if token.text == "#":
            token = next(tokens, token)
            if token.text in "123456789" and int(token.text) <= len(arguments):
                filled += arguments[int(token.text) - 1]
                continue
        filled.append(Token(" " if token.text == "\n" else token.text, command.line, command.file, command.depth + 1))
    return filled


Definitions = Iterator[tuple[str, Macro]]


def _command(stream: Stream) -> str:
    stream.accept("*")
    name = stream.name()
    if not name.startswith("\\") and name != "~":
        raise Fault("the name of a command must follow")
    return name


def _counted(stream: Stream) -> tuple[Parameter, ...]:
    """LaTeX's `[2][default]`."""
    count = spell(stream.option() or []) or "0"
    if count not in tuple("0123456789"):
        raise Fault("a macro takes from 0 to 9 arguments")
    default = stream.option()
    first = [] if default is None else [Parameter("optional", ("[", "]"), tuple(default))]
    return (*first, *[Parameter("plain")] * (int(count) - len(first)))


def _specified(stream: Stream) -> tuple[Parameter, ...]:
    """xparse's `{s O{default} m}`."""
    letters = Stream()
    letters.push(stream.argument())
    parameters: list[Parameter] = []
    while token := letters.solid():
        letter = token.text
        if letter in "mvb":
            parameters.append(Parameter("body" if letter == "b" else "plain"))
        elif letter in "st":
            parameters.append(Parameter("test", ("*" if letter == "s" else letters.name(),)))
        elif letter in "oOdDrRgG":
            marks = {"o": ("[", "]"), "g": ("{", "}")}.get(letter.lower()) or (letters.name(), letters.name())
            default = letters.argument() if letter.isupper() else [Token(NO_VALUE)]
            parameters.append(Parameter("optional", marks, tuple(default)))
        elif letter == "e":
            parameters += [Parameter("script", (mark.text,)) for mark in letters.argument() if not mark.is_blank]
        elif letter == "u":
            parameters.append(Parameter("until", tuple(mark.text for mark in letters.argument()) or (" ",)))
        elif letter not in "+!":
            raise Fault(f"the argument type {letter} is not read")
    return tuple(parameters)


def _primitive(stream: Stream) -> Definitions:
    r"""`\def\name(#1,#2){...}`."""
    name = _command(stream)
    groups: list[list[str]] = [[]]
    while (token := stream.pop()) and token.text not in ("{", PARAGRAPH):
        if token.text == "#":
            stream.pop()
            groups.append([])
        elif not token.is_blank:
            groups[-1].append(token.text)
    if not token or token.text != "{":
        raise Fault("the definition has no body")
    lead = [Parameter("literal", tuple(groups[0]))] if groups[0] else []
    parameters = [Parameter("until" if marks else "plain", tuple(marks)) for marks in groups[1:]]
    yield name, Macro(tuple(stream.until(["}"])), (*lead, *parameters))


Signature = Callable[[Stream], tuple[Parameter, ...]]


def _commands(signature: Signature) -> Callable[[Stream], Definitions]:
    def read(stream: Stream) -> Definitions:
        name, parameters = _command(stream), signature(stream)
        yield name, Macro(tuple(stream.argument()), parameters)

    return read


def _environments(signature: Signature) -> Callable[[Stream], Definitions]:
    def read(stream: Stream) -> Definitions:
        stream.accept("*")
        name, parameters = stream.name(), signature(stream)
        opening, closing = stream.argument(), stream.argument()
        if parameters and parameters[-1].kind == "body":
            opening, closing = opening + closing, []
        yield f"\\{name}", Macro(tuple(opening), parameters)
        yield f"\\end{name}", Macro(tuple(closing))

    return read


def _environ(stream: Stream) -> Definitions:
    name, parameters = stream.name(), (*_counted(stream), Parameter("body"))
    last = list(tokenize(f"#{len(parameters)}"))
    body = [part for token in stream.argument() for part in (last if token.text == r"\BODY" else [token])]
    yield f"\\{name}", Macro(tuple(body), parameters)
    yield f"\\end{name}", Macro(tuple(stream.option() or ()))


def _operator(stream: Stream) -> Definitions:
    yield _command(stream), Macro((*tokenize(r"\operatorname{"), *stream.argument(), Token("}")))


def _paired(extras: str) -> Callable[[Stream], Definitions]:
    """mathtools' delimiters. Their star and size are taken by a first macro, so that the arguments count from 1."""

    def read(stream: Stream) -> Definitions:
        name = _command(stream)
        parameters = _counted(stream) if extras else (Parameter("plain"),)
        before = stream.argument() if extras == "XPP" else []
        left, right = stream.argument() or [Token(".")], stream.argument() or [Token(".")]
        after = stream.argument() if extras == "XPP" else []
        inside = stream.argument() if extras else tokenize("#1")
        body = (*before, Token(r"\left"), *left, *inside, Token(r"\right"), *right, *after)
        yield f"{name}@sized", Macro(body, parameters)
        yield name, Macro((Token(f"{name}@sized"),), (Parameter("test", ("*",)), Parameter("optional", ("[", "]"))))

    return read


_VERBS = ("New", "Renew", "Provide", "Declare")
DEFINERS: dict[str, Callable[[Stream], Definitions]] = {
    **dict.fromkeys([r"\def", r"\gdef", r"\edef", r"\xdef"], _primitive),
    **dict.fromkeys(
        [
            r"\newcommand",
            r"\renewcommand",
            r"\providecommand",
            r"\DeclareRobustCommand",
            r"\newrobustcmd",
            r"\renewrobustcmd",
        ],
        _commands(_counted),
    ),
    **{rf"\{verb}{kind}DocumentCommand": _commands(_specified) for verb in _VERBS for kind in ("", "Expandable")},
    **dict.fromkeys([r"\newenvironment", r"\renewenvironment"], _environments(_counted)),
    **{rf"\{verb}DocumentEnvironment": _environments(_specified) for verb in _VERBS},
    **dict.fromkeys([r"\NewEnviron", r"\RenewEnviron"], _environ),
    r"\DeclareMathOperator": _operator,
    **{rf"\DeclarePairedDelimiter{extras}": _paired(extras) for extras in ("", "X", "XPP")},
}
