"""Take out what only shapes the page, and give each LaTeX command its meaning.

Spacing, `&` and row ends survive only as the `gap` of the next token. What cannot be read becomes a `fault` token, so
that the other sides of a chain stay readable.
"""

from __future__ import annotations

import re
from difflib import get_close_matches
from itertools import accumulate

from outcomes.errors import InputError
from outcomes.room import room
from symbolic.reader.lexing import remarks, tables
from symbolic.reader.lexing.mending import mended
from symbolic.reader.lexing.source import MAX_NESTING
from symbolic.reader.lexing.stream import CONDITIONS, Stream, braced, ends_operand, starts_operand
from symbolic.reader.lexing.tables import (
    ACCENTS,
    FONTS,
    FUNCTION_NAMES,
    GREEK,
    RELATIONS,
    SIGNS,
)
from symbolic.reader.lexing.tokens import (
    COLUMN,
    GLUED,
    INDENTED_ROW,
    QUAD,
    ROW,
    SPACE,
    WIDE,
    Token,
    skip,
    take_argument,
    take_option,
)

__all__ = ["ends_operand", "lay_out", "starts_operand"]

_NO_ARROWS = tables.words(r"\nRightarrow \nLeftrightarrow \nimplies \nrightarrow")
_SOLVING = re.compile(r"[^\\]*(?:\b[A-Z]|[*'][^\\]*\)) ?\\ [^\\]+")  # as MATLAB writes it, with no LaTeX beside it
_SPACES_IN_A_QUAD = 2  # beside the first
_UNCLAIMED = tables.words("? d D c +C +c const +const")  # over a relation, these ask it or weaken it
_EM = {"em": 1, "ex": 2.3, "pt": 10, "mm": 3.5, "cm": 0.35, "in": 0.14}


@room
def lay_out(tokens: list[Token], notes: list[str]) -> list[Token]:
    """The tokens that carry meaning. A formula that is left out as part of a remark is added to `notes`."""
    if not any(token.kind == "command" or token.text in "$&~" or token.text in SIGNS for token in tokens):
        return mended(tokens)
    return mended(_Layout(tokens, notes, 0).run())


class _Layout(Stream):
    def run(self) -> list[Token]:
        while self.stack:
            token = self.stack.pop()
            if token.gap > self.gap:
                self.gap = token.gap
            if token.text == "(" and remarks.passes_bracket(self):
                continue
            if token.kind != "command" and token.text not in ("$", "&", "~") and not self.is_case_word(token):
                self.emit(token.as_("sign", SIGNS[token.text]) if token.text in SIGNS else token)
                continue
            try:
                self.command(token)
            except InputError as error:
                is_wider = error.span and error.source == token.place.source and error.span[0] == token.place.start
                place = token.place._replace(end=error.span[1]) if is_wider and error.span else token.place
                self.emit(token._replace(place=place).fault(error.cause, error.hint))
        return self.done

    def argument(self, owner: Token) -> list[Token]:
        """The next argument, laid out by itself."""
        if self.stack and (self.stack[-1].text in FONTS or self.stack[-1].text in ACCENTS):
            inner = self.stack.pop()
            return self.inner([inner, *braced(inner, take_argument(self.stack, inner))], owner)
        if self.stack and self.stack[-1].text in GREEK:
            return [self.stack.pop()]
        return self.inner(take_argument(self.stack, owner), owner)

    def inner(self, tokens: list[Token], owner: Token) -> list[Token]:
        if self.depth >= MAX_NESTING:
            raise owner.place.too_deep()
        return _Layout(tokens, self.notes, self.depth + 1).run()

    def command(self, token: Token) -> None:
        text = token.text
        if self.is_case_word(token):
            self.emit(token.as_("sign", "," if text.lower() in CONDITIONS else "otherwise"))
        elif text in SIGNS:
            if text in (r"\vert", r"\mid") and self.gap == SPACE and self.done and self.done[-1].place.text == text:
                self.gap, token = GLUED, token.after(GLUED)  # that space only ends the command's name
            self.emit(token.as_("sign", SIGNS[text]))
            if SIGNS[text] == "frac":
                self.fraction(token)
        elif text[1:] in ("binom", "dbinom", "tbinom"):
            self.emit(token.as_("function", "binom"))
            self.fraction(token)
        elif text[1:] in GREEK or text in tables.VARIANTS:
            self.emit(token.as_("name", tables.VARIANTS.get(text, text[1:])))
        elif text[1:] in tables.WHOLE_WORDS:
            self.emit(token.as_("name", text[1:]))
        elif text in (r"\E", r"\P", r"\V"):
            self.emit(token.as_("name", text[1])._replace(font="mathbb"))
        elif text in FONTS or text in ACCENTS:
            self.dress(token)
        elif text == "\\ " and _SOLVING.fullmatch(token.place.source):
            raise token.place.error("this backslash may be a space, or solve a system", "Write solve(A, b), or A b.")
        elif text in tables.SPACES:
            self.spaces = (self.spaces + 1) * (self.gap >= WIDE)
            self.gap = max(self.gap, QUAD if "quad" in text or self.spaces >= _SPACES_IN_A_QUAD else WIDE)
        elif text == "&" or text in tables.ROW_ENDS:
            self.separator(token)
        elif text in tables.SIZERS:
            self.delimiter(token)
        elif text == r"\T":
            raised = [t.text for t in self.done[-3:]]
            if "^" not in raised[-1:] and raised[-2:] not in (["^", "{"], ["^", "-"]) and raised != ["^", "{", "-"]:
                self.emit(token.as_("sign", "^"))
            self.emit(token.as_("sign", "top"))
        elif text[1:].lower() in FUNCTION_NAMES and text not in tables.UNSUPPORTED and text not in tables.SILENT:
            self.emit(token.as_("function", FUNCTION_NAMES[text[1:].lower()]))
        elif text in tables.TEXTS:
            remarks.take(self, token)
        elif text in (r"\begin", r"\end"):
            self.environment(token)
        elif text in (r"\pdv", r"\dv"):
            self.physics(token)
        elif text not in tables.SILENT:
            self.decoration(token)

    def fraction(self, token: Token) -> None:
        """Give both arguments their braces, as in `\\frac12`."""
        arguments: list[Token] = []
        for _ in range(2):
            if self.stack and (self.stack[-1].text in FONTS or self.stack[-1].text in ACCENTS):
                dress = self.stack.pop()
                arguments += braced(dress, [dress, *braced(dress, take_argument(self.stack, dress))])
            elif self.stack and self.stack[-1].text == "{" and arguments:
                break
            else:
                opening = self.stack[-1] if self.stack else token
                found = take_argument(self.stack, token)
                if not found:
                    raise token.place.error("a part of this fraction is empty")
                arguments += braced(opening, found)
        self.stack += reversed(arguments)

    def dress(self, token: Token) -> None:
        skip(self.stack, "*")
        if (
            token.text == r"\textbf"
            and len(self.stack) > 2
            and (len(self.stack[-2].text) > 1 or self.stack[-3].text != "}")
        ):
            return remarks.take(self, token)
        inner = self.argument(token)
        if not inner:
            raise token.place.error(f"{token.text} lacks an argument")
        if token.text in ACCENTS:
            first, accent = inner[0], ACCENTS[token.text]
            scripted = len(inner) == 1 or (inner[1].text in ("_", "^") and (len(inner) == 3 or inner[-1].text == "}"))
            if first.kind == "fault":
                return self.emit(first)
            if accent == "vec" and (first.kind == "number" or (token.text == r"\underline" and not scripted)):
                return self.splice(token, [first._replace(font="mathbf"), *inner[1:]] if scripted else inner)
            one_letter = first.kind == "name" or (
                first.kind == "letters" and (len(first.text) == 1 or first.text in GREEK)
            )
            if not one_letter or not scripted or (first.accent not in ("", "vec") and accent != "vec"):
                raise token.place.error(f"{token.text} must stand on one name", "Define a name for what is meant.")
            if accent == "bar" and "".join(t.text for t in inner[1:]).endswith(("^2", "^{2}")):
                raise token.place.error("a bar over a square is not read", "Write the mean as a sum.")
            inner[0] = first._replace(kind="name", accent=first.accent if accent == "vec" and first.accent else accent)
        elif (word := _word(inner)).lower() in FUNCTION_NAMES and (
            FONTS[token.text] in ("mathrm", "mathsf") or not word.isupper()
        ):
            inner = [inner[0].as_("function", FUNCTION_NAMES[word.lower()])]
        else:
            font, plain = FONTS[token.text], len(inner) > 1
            inner = [
                t if t.font or t.kind == "sign" or (plain and t.kind == "number") else t._replace(font=font)
                for t in inner
            ]
        return self.splice(token, inner)

    def separator(self, token: Token) -> None:
        if token.text == "\\\\":
            skip(self.stack, "*")
            ahead = self.stack[-5:][::-1]
            if ahead and ahead[0].text == "[" and any(t.text in ("pt", "em", "ex", "mm", "cm") for t in ahead):
                take_option(self.stack, token)
        if self.matrices and token.text in ("&", "\\\\", r"\cr"):
            self.emit(token.as_("sign", "," if token.text == "&" else ";"))
        elif token.text == "&":
            self.gap = INDENTED_ROW if self.gap >= ROW else COLUMN
        else:
            self.gap = ROW

    def delimiter(self, sizer: Token) -> None:
        side = tables.SIZERS[sizer.text]
        if not self.stack:
            return
        if (number := self.stack[-1]).kind == "number" and number.text[0] == ".":  # as in `\left.2 x \right|`
            self.stack[-1:] = [number.as_("number", number.text[1:]), number.as_("sign", ".")]
        if skip(self.stack, "."):
            if sizer.text == r"\left":
                self.evaluation(sizer)
            return
        token = self.stack[-1]
        sign = SIGNS.get(token.text, token.text)
        # `\left|\left| x \right|\right|` is a norm, and `\left. f \right|_{x = v}` has no partner: the parser decides.
        if sign in ("|", "‖") and side in ("l", "r"):
            self.stack[-1] = token.as_("sign", sign + ("<" if side == "l" else ">"))
        elif sign in ("<", ">"):
            self.stack[-1] = token.as_("sign", "⟨" if sign == "<" else "⟩")

    def evaluation(self, left: Token) -> None:
        """`\\left. F \\right|_a^b`, as brackets with the sign "at" after them."""
        stack = self.stack
        levels = accumulate((t.text == r"\left") - (t.text == r"\right") for t in reversed(stack[-2000:]))
        at = len(stack) - 1 - next((k for k, level in enumerate(levels) if level < 0), len(stack))
        if at > 1 and stack[at - 1].text in ("|", r"\vert", r"\rvert", "]") and stack[at - 2].text in ("_", "^"):
            bar = stack[at - 1]
            stack[at - 1 : at + 1] = [bar.as_("sign", "at"), bar.as_("sign", ")")]
            self.emit(left.as_("sign", "("))

    def environment(self, token: Token) -> None:
        name = "".join(t.text for t in take_argument(self.stack, token)).rstrip("*")
        begins = token.text == r"\begin"
        if begins and name in ("alignat", "alignedat", "array"):
            take_argument(self.stack, token)
        if name in ("array", "matrix") and begins and self.done and self.done[-1].text == "⦃":
            name, self.gap = "cases", max(self.gap, self.done.pop().gap)
        elif name in tables.CASES or (name in ("array", "matrix") and not begins and self.matrices[-1:] == ["cases"]):
            name = "cases"
        if name == "array" and begins and not (self.done and self.done[-1].text in ("[", "(")):
            name = "aligned"
        if name in tables.LAYOUTS or (name == "array" and not begins and name not in self.matrices):
            self.gap = max(self.gap, ROW)
        elif name not in tables.MATRICES | tables.CASES:
            raise token.place.error(f"the environment {name[:30]} is not read")
        elif begins:
            self.matrices.append(name)
            before = {"vmatrix": ["|<"], "cases": ["cases"]}.get(name, [])
            self.emit(*(token.as_("sign", sign) for sign in (*before, "begin")))
        elif self.matrices and self.matrices.pop() == name:
            if self.done[-1].text == ";":
                self.done.pop()
            self.emit(token.as_("sign", "end"), *[token.as_("sign", "|>")] * (name == "vmatrix"))
        else:
            raise token.place.error(f"no {name} has begun here")

    def infix(self, token: Token) -> None:
        """TeX's own `{a \\over b}` and `{n \\choose k}`."""
        levels = accumulate((t.text == "{") - (t.text == "}") for t in reversed(self.done))
        back = next((k for k, level in enumerate(levels) if level > 0), None)
        if not back:
            raise token.place.error(f"{token.text} is read only inside braces", rf"As in {{a {token.text} b}}.")
        self.stack.append(self.done[-back - 1])
        above, below = self.done[-back:], self.argument(token)
        head = token.as_("sign", "frac") if token.text == r"\over" else token.as_("function", "binom")
        self.done[-back:] = [head, *braced(token, above), *braced(token, below)]
        self.emit(token.as_("sign", "}"))

    def physics(self, token: Token) -> None:
        """`\\pdv{f}{x}`, `\\pdv{x}`, `\\pdv[2]{f}{x}` and `\\pdv{f}{x}{y}`, as the fractions that they print."""
        skip(self.stack, "*")
        order = take_option(self.stack, token)
        parts = [take_argument(self.stack, token)]
        while len(parts) < 3 and self.stack and self.stack[-1].text == "{":
            parts.append(take_argument(self.stack, token))
        partial = token.as_("sign", "partial")
        order = [token.as_("number", "2")] if len(parts) == 3 else order
        power = [token.as_("sign", "^"), *braced(token, order)] if order else []
        above = [partial, *power, *(parts.pop(0) if len(parts) > 1 else [])]
        below = [t for part in parts for t in (partial, *part)] + (power if len(parts) == 1 else [])
        self.stack += reversed([token.as_("sign", "frac"), *braced(token, above), *braced(token, below)])

    def decoration(self, token: Token) -> None:
        text, stack = token.text, self.stack
        if text in tables.FONT_SWITCHES:
            grouped = bool(stack) and stack[-1].text == "{"
            rest = take_argument(stack, token) if grouped else []
            while stack and stack[-1].text not in ("}", "{", "$") and not grouped:
                rest.append(stack.pop())
            stack += reversed([token.as_("command", tables.FONT_SWITCHES[text]), *braced(token, rest)] if rest else [])
        elif text == r"\because":
            stack += reversed([token.as_("command", r"\text"), *braced(token, [token.as_("letters", "because")])])
        elif text in (r"\choose", r"\over"):
            self.infix(token)
        elif text == r"\not" and stack and stack[-1].text in ("=", r"\in"):
            self.emit(token.as_("sign", "!=" if stack.pop().text == "=" else "notin"))
        elif text in _NO_ARROWS or (text == r"\not" and stack and SIGNS.get(stack[-1].text) in ("=>", "<=>", "->")):
            del stack[len(stack) - (text == r"\not") :]
            fault = token.fault("the statements beside a denied arrow are not judged")
            self.emit(fault, token.as_("sign", "words"), fault)
        elif text == r"\not" and stack and SIGNS.get(stack[-1].text, stack[-1].text) in RELATIONS:
            self.emit(stack.pop().as_("sign", "not"))
        elif text in tables.DROPPED:
            skip(stack, "*")
            length = "".join(t.text for t in take_argument(stack, token))
            self.gap = max(self.gap, QUAD if text == r"\hspace" and _is_quad(length) else WIDE)
        elif text in (r"\textcolor", r"\overset", r"\stackrel", r"\underset"):
            label, inner = take_argument(stack, token), self.argument(token)
            if text == r"\underset" and inner and (inner[-1].kind == "function" or _takes_limits(inner)):
                inner += [token.as_("sign", "_"), *braced(token, self.inner(label, token))]
            elif text != r"\textcolor" and not (len(inner) == 1 and inner[0].text in RELATIONS):
                raise token.place.error(f"{text} is read only over a relation, or under argmin")
            elif [t.text for t in inner] == ["="] and _word(self.inner(label, token)) == "def" and not self.in_chain():
                inner = [inner[0].as_("sign", ":=")]
            elif text != r"\textcolor" and "".join(t.text for t in label if t.text[0] not in "\\{}") in _UNCLAIMED:
                inner = [inner[0].as_("sign", "not")]
            self.emit(*inner)
        elif text in tables.UNWRAPPED:
            inner = take_argument(stack, token)
            if text == r"\substack":
                inner = [t.as_("sign", ",") if t.text == "\\\\" else t for t in inner]
            if text in (r"\underbrace", r"\overbrace") and skip(stack, "_" if text == r"\underbrace" else "^"):
                label = take_argument(stack, token)
                if len(label) == 1 and label[0].text in tables.TEXTS:
                    take_argument(stack, token)
            laid = self.inner(inner, token)
            self.emit(*(braced(token, laid) if self.wants_argument() else laid))
        elif text in tables.UNSUPPORTED:
            raise token.place.error(f"{token.place.text} is not supported", tables.UNSUPPORTED[text])
        else:
            near = get_close_matches(text, sorted(tables.KNOWN_COMMANDS), 1, 0.7)
            hint = f"Did you mean {near[0]}?" if near else r"If it is a macro, put its \newcommand before the formula."
            raise token.place.error(f"unknown command {text[:40] if text.isprintable() else ''}", hint)


def _is_quad(length: str) -> bool:
    """Whether a length is an em or more, which sets statements apart."""
    found = re.fullmatch(r"([0-9]*\.?[0-9]+)(em|ex|pt|mm|cm|in)", length)
    return bool(found and float(found[1]) >= _EM[found[2]])


def _takes_limits(tokens: list[Token]) -> bool:
    return tokens[-1].text in ("sum", "prod") or _word(tokens) in ("min", "max", "argmin", "argmax", "lim")


def _word(tokens: list[Token]) -> str:
    """The one word that tokens spell, if they do."""
    return "".join(t.text for t in tokens) if all(t.kind in ("letters", "function") for t in tokens) else ""
