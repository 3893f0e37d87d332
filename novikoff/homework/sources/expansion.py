"""TeX's mouth: definitions are learnt, macros expanded and conditionals decided. What is left would be typeset."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache

from novikoff.homework.sources import conditionals
from novikoff.homework.sources.macros import DEFINERS, Macro
from novikoff.homework.sources.tokens import FINAL, Fault, Stream, Token, spell, tokenize
from novikoff.homework.sources.vocabulary import DISPLAYS, FIXED, STANDARD
from outcomes.errors import InputError

MAX_DEPTH = 100  # of macros inside one another
MAX_EXPANSION = 20_000  # tokens that one use of a macro may add
_GROWTH = 60  # of a whole document by its macros, so that the time is linear in its length

_KERNS = frozenset([r"\kern", r"\mkern", r"\mskip", r"\hskip", r"\vskip", r"\raise", r"\lower"])
_LENGTH = re.compile(r"[-+\d. ]*(?:mu|pt|em|ex|mm|cm|in|bp|\\[a-z]+)")
_DISPLAY = re.compile(rf"\\(end)?((?:{'|'.join(sorted(DISPLAYS - {'math'}))})\*?)")

Meaning = Macro | str  # a string names a command of TeX's own, or one that we do not know


@cache
def definitions_in(text: str) -> dict[str, Meaning]:
    """What one of our own packages defines."""
    expander = Expander({})
    expander.expanded(list(tokenize(text)))
    return expander.own


class Expander:
    r"""`next` gives `\begin{name}` and `\end{name}` as one token each.

    >>> spell(Expander().expanded(list(tokenize(r"\let\a\vec \def\vec#1{\a{#1_0}}\iftrue\vec x\else y\fi"))))
    '\\vec{x_0}'
    """

    def __init__(self, standard: dict[str, Meaning] | None = None) -> None:
        self.stream = Stream()
        self.standard = dict(definitions_in(STANDARD) if standard is None else standard)
        self.own: dict[str, Meaning] = {}
        self.groups: list[dict[str, Meaning | None]] = []  # the meanings to restore at the end of each
        self.decided: list[bool] = []  # for each open conditional; of an undecided one, every branch is read
        self.in_maths = False
        self.is_global = False
        self.work = 0  # since the last token of the document's own
        self.commands: dict[str, Callable[[Token], Token | None]] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys([r"\let", r"\LetLtxMacro", r"\NewCommandCopy", r"\RenewCommandCopy"], self._let),
            **dict.fromkeys([r"\else", r"\or", r"\fi"], self._end_branch),
            **dict.fromkeys([r"\begin", r"\end"], self._environment),
            **dict.fromkeys(_KERNS, self._kern),
            r"\newif": self._newif,
            r"\global": self._global,
            r"\csname": self._csname,
            r"\expandafter": self._expandafter,
            r"\ifthenelse": self._ifthenelse,
            r"\in@box": self._box,
        }

    def meaning(self, name: str) -> Meaning:
        return self.own.get(name) or self.standard.get(name) or name

    def is_defined(self, name: str) -> bool:
        return self.meaning(name) not in (name, r"\undefined", r"\@undefined")

    def assign(self, name: str, meaning: Meaning, is_global: bool = False) -> None:
        if name not in FIXED:
            if self.groups and not (is_global or self.is_global):
                self.groups[-1].setdefault(name, self.own.get(name))
            self.own[name] = meaning
        self.is_global = False

    def end_group(self) -> None:
        for name, meaning in (self.groups.pop() if self.groups else {}).items():
            if meaning is None:
                self.own.pop(name, None)
            else:
                self.own[name] = meaning

    def next(self) -> Token | None:
        """The next token that cannot be expanded, or None at the end of a file."""
        while token := self.stream.pop():
            if not token.depth:
                self.work = 0
            if token.text[0] != "\\" or token.depth == FINAL:
                return token
            try:
                if done := self._step(token):
                    return done
            except Fault as fault:
                while self.stream.pending and self.stream.pending[-1].depth > 0 and self.work > MAX_EXPANSION:
                    self.stream.pending.pop()
                self.work = 0
                raise Fault(fault.args[0] if fault.args[1:] else f"{token.text}: {fault.args[0]}", token) from None
        return None

    def expanded(self, tokens: Sequence[Token]) -> list[Token]:
        """The full expansion of some tokens, apart from what follows them."""
        if len(self.stream.sources) > MAX_DEPTH:
            raise Fault("it is nested too deeply")
        self.stream.open(iter(()))
        self.stream.push(tokens)
        try:
            return list(iter(self.next, None))
        finally:
            self.stream.close()

    def _step(self, token: Token) -> Token | None:
        """Expand a command once, or give the token that it ends as."""
        stream, meaning = self.stream, self.meaning(token.text)
        if stream.returned > 50 * MAX_EXPANSION + _GROWTH * stream.read:
            raise InputError(f"macros or unclosed braces make the document over {_GROWTH} times as long")
        if isinstance(meaning, Macro):
            body = meaning.use(token, stream)
            self.work += len(meaning.body) + 1
            if token.depth > MAX_DEPTH or self.work > MAX_EXPANSION or len(body) > MAX_EXPANSION + 2 * stream.read:
                self.work = MAX_EXPANSION + 1
                raise Fault("it expands without end. Does a macro use itself?")
            stream.push(body)
        elif meaning in self.commands:
            return self.commands[meaning](token.as_(meaning))
        elif conditionals.is_conditional(meaning):
            self._conditional(meaning)
        elif bare := _DISPLAY.fullmatch(meaning):
            return Token(rf"\{bare[1] or 'begin'}{{{bare[2]}}}", token.line, token.file, FINAL)
        else:
            return token if meaning == token.text else Token(meaning, token.line, token.file, FINAL)
        return None

    def _define(self, token: Token) -> None:
        for name, macro in DEFINERS[token.text](self.stream):
            if token.text in (r"\edef", r"\xdef"):
                macro = Macro(tuple(self.expanded(macro.body)), macro.parameters)
            if not (token.text.lower().startswith(r"\provide") and name in self.own):
                # A new name is kept, as the braces round it may be those of a command that we do not know.
                is_new = name not in self.own and token.text.lower().startswith((r"\new", r"\declare", r"\provide"))
                self.assign(name, macro, is_new or token.text in (r"\gdef", r"\xdef"))

    def _let(self, _: Token) -> None:
        name = self.stream.name()
        self.stream.accept("=")
        if (other := self.stream.name()) == r"\relax":
            self.own.pop(name, None)  # to make room for a new definition
        elif other:
            self.assign(name, self.meaning(other))

    def _global(self, _: Token) -> None:
        self.is_global = True

    def _newif(self, _: Token) -> None:
        name = self.stream.name()
        self.assign(name, r"\iffalse", True)
        for value in ("true", "false"):
            self.assign(f"\\{name[3:]}{value}", Macro((Token(r"\let"), Token(name), Token(rf"\if{value}"))), True)

    def _csname(self, token: Token) -> None:
        self.stream.push([token.as_("\\" + spell(self.expanded(self.stream.until([r"\endcsname"]))))])

    def _expandafter(self, _: Token) -> None:
        first, second = self.stream.solid(), self.stream.solid()
        done = self._step(second) if second and second.is_command else second
        self.stream.push([token for token in (first, done) if token])

    def _environment(self, token: Token) -> Token | None:
        name = spell(self.expanded(self.stream.argument()))
        mark = Token(f"{token.text}{{{name}}}", token.line, token.file, FINAL)
        code = token.as_(f"\\{name}" if token.text == r"\begin" else f"\\end{name}")
        self.stream.push([code] * (code.text in self.own) if token.text == r"\begin" else [code, mark])
        if token.text == r"\end" and code.text not in self.own:
            self.stream.pop()
        return mark if token.text == r"\begin" else None

    def _kern(self, _: Token) -> None:
        taken: list[Token] = []
        while len(taken) < 12 and (token := self.stream.solid()):
            taken.append(token)
            if _LENGTH.fullmatch(spell(taken)):
                return
        self.stream.push(taken)

    def _box(self, token: Token) -> None:
        """A box holds text, so in a formula it is either more of the formula between dollars, or a remark."""
        inside = self.stream.argument()
        solid = [part for part in inside if not part.is_blank]
        if self.in_maths and [part.text for part in solid].count("$") == 2 and solid[0].text == solid[-1].text == "$":
            inside = [part for part in inside if part.text != "$"]
        elif self.in_maths:
            inside = [token.as_(r"\text"), token.as_("{"), *inside, token.as_("}")]
        self.stream.push(inside)

    def _ifthenelse(self, _: Token) -> None:
        test, yes, no = (self.stream.argument() for _ in range(3))
        holds = conditionals.ifthen(test, self)
        if holds is None and self.in_maths:
            raise Fault("its test cannot be decided")
        self.stream.push(yes + no if holds is None else yes if holds else no)

    def _conditional(self, name: str) -> None:
        passes = conditionals.branch(name, self)
        self.decided.append(passes is not None)
        if passes is None and self.in_maths:
            raise Fault("its test cannot be decided")
        while passes and (end := self._skip()) == r"\or":
            passes -= 1
        if passes and end == r"\fi":
            self.decided.pop()

    def _end_branch(self, token: Token) -> None:
        if self.decided and (token.text == r"\fi" or self.decided[-1]):
            self.decided.pop()
            while token.text != r"\fi":
                token = token.as_(self._skip())

    def _skip(self) -> str:
        """Pass over a branch, and give the command that ends it."""
        passed: list[Token] = []
        depth = 0
        while token := self.stream.pop():
            passed.append(token)
            if token.is_command and isinstance(meaning := self.meaning(token.text), str):
                if not depth and meaning in (r"\else", r"\or", r"\fi"):
                    return meaning
                is_named = len(passed) > 1 and passed[-2].text in (r"\newif", r"\let")
                depth += (conditionals.is_conditional(meaning) and not is_named) - (meaning == r"\fi")
        raise Fault(r"no \fi closes it, so the rest of the file is hidden")
