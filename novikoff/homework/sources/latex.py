"""Reading LaTeX: what would be typeset goes into the flow, as words, formulas and boundaries."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from novikoff.homework.sources import vocabulary as known
from novikoff.homework.sources.expansion import MAX_DEPTH, Expander, definitions_in
from novikoff.homework.sources.flow import Flow
from novikoff.homework.sources.includes import WHOLE, Library
from novikoff.homework.sources.tokens import GIVEN, PARAGRAPH, Fault, Token, spell, tokenize
from outcomes.errors import InputError

_CLOSERS = {"$": "$", "$$": "$$", r"\[": r"\]", r"\(": r"\)"}
_IN_PROSE = {"~": " ", r"\newline": "\n", r"\par": PARAGRAPH, "\\ ": " ", r"\quad": " ", "&": " "}
_IN_PROSE |= {r"\%": "%", r"\&": "&", r"\,": " ", r"\;": " ", r"\qquad": " ", "\\\n": " "}
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(.*?)\*?\}", re.DOTALL)
_SENTENCE = re.compile(r"[A-Z][a-z]+(?: [a-z]+|$)|[a-z]{3,} [a-z]{2,}")
_VERBATIM_DEFINERS = {
    r"\lstnewenvironment": 2,
    r"\DefineVerbatimEnvironment": 2,
    r"\excludecomment": 0,
    r"\excludeversion": 0,
}


class _Finished(Exception):
    """The rest of the document is not wanted."""


class Typesetter:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.expander = Expander()
        self.stream = self.expander.stream
        self.flow = Flow()
        self.environments: list[str] = []
        self.verbatim = set(known.VERBATIM)
        self.in_preamble = False
        self.packages: set[Path] = set()
        self.awaited: Path | None = None  # the fragment, while the file that includes it is read for its macros

    def document(self, text: str) -> None:
        if not WHOLE.search(text) and (host := self.library.host()):
            self._learn_from(host)
        with suppress(_Finished):
            self.read(tokenize(text))

    def _learn_from(self, host: Path) -> None:
        library, characters = self.library, self.library.characters
        library.base, self.awaited = host.parent, library.open.pop()
        with suppress(Fault, InputError):
            self.learn(library.enter(host))
        library.open, library.characters, self.awaited = [library.document], characters, None
        self.environments, self.expander.groups, self.expander.decided, self.in_preamble = [], [], [], False

    def learn(self, text: str) -> None:
        """Read a text for its definitions alone."""
        flow, self.flow = self.flow, Flow()
        decided = self.expander.decided[:]
        try:
            with suppress(_Finished):
                self.read(tokenize(text))
        finally:
            self.flow, self.expander.decided = flow, decided

    def read(self, tokens: Iterator[Token]) -> None:
        if len(self.stream.sources) > MAX_DEPTH // 2:
            raise Fault("files are included in one another too deeply")
        self.stream.open(tokens)
        try:
            while True:
                token = None
                try:
                    if not (token := self.expander.next()) or token.text == r"\endinput":
                        return
                    self._text(token)
                except Fault as fault:
                    self.flow.mark("broken", fault.args[0], token or fault.args[1])
        finally:
            self.stream.close()

    def formula(self, text: str, lines: Sequence[int], file: str = "", display: bool = False) -> None:
        """A formula whose ends another language has marked."""
        tokens = list(tokenize(text, lines, file))
        self.stream.open(iter(tokens))
        try:
            self._maths(Token("$", lines[0], file), "", display)
        finally:
            self.stream.close()

    def given(self, text: str, lines: Sequence[int], file: str = "") -> None:
        self.expander.in_maths = True
        try:
            self.flow.formula(self.expander.expanded(list(tokenize(text, lines, file))), kind="given")
        except Fault as fault:
            self.flow.mark("broken", fault.args[0], Token("%", lines[0], file))
        finally:
            self.expander.in_maths = False

    def _text(self, token: Token) -> None:
        text = token.text
        if text in ("{", r"\begingroup", r"\bgroup"):
            self._begin_group()
        elif text in ("}", r"\endgroup", r"\egroup"):
            self.expander.end_group()
        elif text in _CLOSERS:
            if text == "$" and self._take("$"):
                token = token.as_("$$")
            self._maths(token, _CLOSERS[token.text], token.text in ("$$", r"\["))
        elif text.startswith(GIVEN):
            self.given(text.removeprefix(GIVEN), [token.line], token.file)
        elif text == "\\\\":
            self.flow.end_line(token)
        elif text in _IN_PROSE or not token.is_command:
            self.flow.words(_IN_PROSE.get(text, text), token)
        elif found := _ENVIRONMENT.fullmatch(text):
            (self._begin if found[1] == "begin" else self._end)(token, found[2])
        else:
            self._command(token)

    def _take(self, text: str) -> bool:
        token = self.stream.pop()
        if token and token.text != text:
            self.stream.push([token])
        return bool(token and token.text == text)

    def _begin_group(self) -> None:
        if not self.in_preamble:  # there, most braces hold the arguments of commands that we do not know
            self.expander.groups.append({})

    def _command(self, token: Token) -> None:
        text, stream = token.text, self.stream
        if text in known.HEADINGS and not self.in_preamble:
            stream.accept("*")
            stream.option()
            title = stream.argument()
            self.flow.mark("heading", spell(t for t in title if not t.is_command), token, known.HEADINGS[text])
            stream.push([*title, token.as_(PARAGRAPH)])
        elif text[1:] in known.PROBLEMS:
            self.flow.mark("heading", "", token, known.PROBLEM_LEVEL)
        elif text in known.ITEMS:
            self.flow.mark("item", "", token, sum(name in known.LISTS for name in self.environments[-50:]) or 1)
        elif text in (r"\input", r"\include", r"\subfile", r"\import", r"\subimport"):
            self._include(text)
        elif text in (r"\documentclass", r"\LoadClass", r"\usepackage", r"\RequirePackage"):
            self.in_preamble |= text == r"\documentclass"
            stream.option()
            for name in stream.name().split(","):
                self._package(name.strip(), ".cls" if "lass" in text else ".sty")
        elif text in _VERBATIM_DEFINERS:
            self.verbatim.add(name := stream.name())
            self.expander.own.pop(f"\\{name}", None)
            while stream.option() is not None:
                pass
            for _ in range(_VERBATIM_DEFINERS[text]):
                stream.argument()
        elif text in (r"\comment", r"\verbatim") and self.environments and self._is_own(self.environments[-1]):
            stream.body(self.environments[-1], nests=False)
            self._end(token, self.environments[-1])
        elif text in (r"\label", r"\eqref", r"\hspace", r"\cancel", r"\xcancel", r"\bcancel"):
            stream.accept("*")
            stream.argument()
        elif text in (r"\footnote", r"\marginpar") and not self.in_preamble:
            stream.option()
            was_apart, self.flow.is_apart = self.flow.is_apart, True
            self.read(iter([token.as_(" "), *stream.argument()]))
            self.flow.is_apart = was_apart

    def _is_own(self, environment: str) -> bool:
        return f"\\{environment}" in self.expander.own

    def _included(self, command: str) -> Path:
        stream = self.stream
        stream.accept("*")
        folder = stream.name() if "import" in command else ""
        if (name := stream.option("{", "}")) is None:
            name = []
            while (token := stream.pop() if name else stream.solid()) and token.text[0] not in " \n}\\":
                word, blank, rest = token.text.partition(" ")
                name.append(token.as_(word))
                stream.push([token.as_(text) for text in (blank, rest) if text])
            stream.push([token] if token else [])
        return self.library.find(os.path.join(folder, spell(self.expander.expanded(name))))

    def _include(self, command: str) -> None:
        path = self._included(command)
        if path == self.awaited:
            raise _Finished
        text = self.library.enter(path)
        in_preamble = self.in_preamble
        try:
            self.read(tokenize(text, file=self.library.label(path)))
        except _Finished:
            if self.awaited or r"\documentclass" not in text:
                raise
            self.in_preamble = in_preamble  # a subfile ends only itself
        finally:
            self.library.leave()

    def _package(self, name: str, suffix: str) -> None:
        if name == "physics":
            self.expander.standard |= definitions_in(known.PHYSICS)
        with suppress(Fault):  # most packages come with TeX
            if (path := self.library.find(name, [suffix])) not in self.packages:
                self.packages.add(path)
                text = self.library.enter(path)
                try:
                    self.learn(text)
                finally:
                    self.library.leave()

    def _begin(self, token: Token, name: str) -> None:
        full, is_own = token.text[7:-1], self._is_own(name)
        if name == "document":
            self.in_preamble = False
        elif name in known.DISPLAYS:
            self._settings(name)
            self._maths(token, rf"\end{{{full}}}", name != "math")
        elif name in known.INNER and not is_own:
            self.stream.push([token])
            self._maths(token, rf"\end{{{full}}}", True)
        elif name in self.verbatim and not is_own:
            self.stream.body(full, nests=False)
        elif name in known.UNCHECKED:
            if re.search(r"\$[^$]*=[^$]*\$", "".join(re.findall(r"\$[^$]*\$", spell(self.stream.body(full))))):
                raise Fault(f"the formulas of a picture or of pseudocode ({name}) are not checked")
        else:
            self._begin_group()
            self.environments.append(name)
            if name in known.PROBLEMS:
                self.flow.mark("heading", name, token, known.PROBLEM_LEVEL)
            elif not is_own or not self._wraps_maths(name):
                self._boundary(token, name, begins=True)

    def _wraps_maths(self, name: str) -> bool:
        body = getattr(self.expander.own.get(f"\\{name}"), "body", ())
        return bool(re.search(rf"\$|\\\[|[\\{{ ](?:{'|'.join(known.DISPLAYS)})\b", spell(body)))

    def _boundary(self, token: Token, name: str, begins: bool) -> None:
        self.flow.is_apart = not known.APART.isdisjoint(self.environments[-5:])
        if name not in ("subequations", "center", "small", "footnotesize", "split", "fleqn"):
            self.flow.mark("begin" if begins else "end", name, token)

    def _end(self, token: Token, name: str) -> None:
        if name == "document":
            raise _Finished
        if name in self.environments[-5:]:
            while self.environments.pop() != name:
                pass
            if not self._wraps_maths(name):
                self._boundary(token, name, begins=False)
            self.expander.end_group()

    def _settings(self, name: str) -> None:
        """Pass over the arguments with which a display opens."""
        if name in ("empheq", "dmath", "IEEEeqnarray"):
            self.stream.option()
        if name in ("empheq", "alignat", "xalignat", "IEEEeqnarray"):
            self.stream.option("{", "}")

    def _maths(self, opening: Token, closer: str, display: bool) -> None:
        """Read a formula up to its closer. A fault in it costs the formula, and nothing after it."""
        tokens: list[Token] = []
        faults: list[tuple[str, Token]] = []
        braces: list[bool] = []  # for each open one, whether it holds text
        inner = 0  # environments like the one that closes the formula
        self.expander.in_maths = True
        while True:
            try:
                token = self.expander.next()
                if token is None or (closer and self._breaks_off(token, closer, tokens, display)):
                    self.stream.push([token] if token else [])
                    faults += [(f"{opening.text} is never closed", opening)] * bool(closer)
                    break
                text = token.text
                inner += text == opening.text and text.startswith(r"\begin") and text[7:-1] in known.INNER
                if text == "$" and closer == "$$" and True not in braces and self._take("$"):
                    break
                if text == closer and not (text == "$" and True in braces):
                    tokens += [token] * bool(inner)
                    if (inner := inner - 1) <= 0:
                        break
                elif text in (r"\intertext", r"\shortintertext") and not braces and not faults:
                    self._interrupt(tokens, display)
                    tokens = []
                elif self._belongs(token):
                    if text == "{":
                        braces.append(spell(tokens[-2:]).endswith(tuple(known.TEXTS)))
                    elif text == "}" and braces:
                        braces.pop()
                    tokens.append(token)
            except Fault as fault:
                faults.append((fault.args[0], fault.args[1] if fault.args[1:] else opening))
        self.expander.in_maths = False
        if faults:
            self.flow.mark("broken", *faults[0])
        else:
            self.flow.formula(tokens, display)

    def _breaks_off(self, token: Token, closer: str, tokens: Sequence[Token], display: bool) -> bool:
        """Whether the prose has plainly gone on. TeX allows no blank line in a display, but editors pass over one."""
        text = token.text
        if text in known.HEADINGS or text in (r"\item", r"\end{document}") or (text == r"\[" and closer == r"\]"):
            return True
        if display:
            return bool(tokens and tokens[-1].text == PARAGRAPH and _SENTENCE.match(text))
        return text == PARAGRAPH

    def _belongs(self, token: Token) -> bool:
        """Deal with what is no part of the formula in which it stands."""
        text = token.text
        if text.startswith(GIVEN):
            self.given(text.removeprefix(GIVEN), [token.line], token.file)
            self.expander.in_maths = True
        elif text == r"\input":
            path = self._included(text)
            content = self.library.enter(path)
            self.library.leave()
            self.stream.push(list(tokenize(content, file=self.library.label(path))))
        elif text in (r"\bgroup", r"\egroup"):
            self.stream.push([token.as_("{" if text == r"\bgroup" else "}")])
        elif found := _ENVIRONMENT.fullmatch(text):
            if found[2] in known.DISPLAYS and found[1] == "begin":
                self._settings(found[2])
            return not (found[2] in known.DISPLAYS or found[2] == "subequations" or self._is_own(found[2]))
        else:
            return text not in (r"\begingroup", r"\endgroup")
        return False

    def _interrupt(self, tokens: Sequence[Token], display: bool) -> None:
        """Words between the rows of a display."""
        words = self.stream.argument()
        self.flow.formula(tokens, display)
        self.expander.in_maths = False
        self.read(iter(words))
        self.expander.in_maths = True
