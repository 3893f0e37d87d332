"""The grammar of fractions, derivatives and sums, which apply to what follows them."""

from __future__ import annotations

import re
from collections.abc import Callable

from symbolic.reader.grammar.calling import is_call, is_point
from symbolic.reader.grammar.expressions import Expressions
from symbolic.reader.grammar.syntax import (
    Call,
    Cases,
    Comparison,
    Factors,
    Literal,
    Loop,
    Name,
    Slope,
    Syntax,
    bare,
    spell,
)
from symbolic.reader.grammar.words import Vocabulary
from symbolic.reader.lexing.source import Place
from symbolic.reader.lexing.tables import BRACKETS
from symbolic.reader.lexing.tokens import GLUED, Token

_DOTTED = re.compile(r"\{ [a-z] (?:=|(in ⦃)) 1 (?:, (?:2 , )?)?dots (?:, )?(?P<limit>[a-zA-Z]) (?(1)⦄ )\}")

Operand = Callable[["Operators"], Syntax | None]
OPERANDS: list[Operand] = []


def operand(read: Operand) -> Operand:
    """Marks a function that is tried first wherever an operand starts. It reads one, or gives None and stays put."""
    OPERANDS.append(read)
    return read


class Operators(Expressions):
    def __init__(self, tokens: list[Token], whole: Place, vocabulary: Vocabulary, by_spacing: bool) -> None:
        super().__init__(tokens, whole, vocabulary, by_spacing)
        self.variables: list[Name] = []
        self.sizes: set[str] = set()
        self.loops: list[Loop] = []

    def nested_primary(self) -> Syntax:
        self.deeper()
        operand = self.primary()
        self.depth -= 1
        return operand

    def body(self) -> Syntax:
        """What a sum or a derivative applies to: all up to the next plus or minus."""
        self.deeper()
        body = self.signed(whole_product=True)
        self.depth -= 1
        return body

    def group(self, owner: Token) -> Syntax:
        if self.sign != "{":
            raise self.unexpected() if self.token.kind == "fault" else owner.place.error("a fraction has two parts")
        return self.bracket(self.take())

    def fraction(self, token: Token) -> Syntax:
        if self.sign == "{" and self.is_d(self.at + 1):
            end = self.at + 1
            depth = 1
            while depth and self.tokens[end].kind != "end":
                depth += (self.signs[end] == "{") - (self.signs[end] == "}")
                end += 1
            marked = self.signs[self.at + 1] == "partial"
            if marked or (self.signs[end] == "{" and self.is_d(end + 1) and self.tokens[end + 2].kind == "name"):
                return self.leibniz(token)
        above, below = self.group(token), self.group(token)
        return Call(self.since(token.place), "frac", [above, below])

    def is_d(self, at: int) -> bool:
        """Whether the d or the curly d of a derivative may stand at this position."""
        token = self.tokens[at]
        if token.kind != "name" or token.text != "d":
            return self.signs[at] == "partial"
        return token.font == "mathrm" or "d" not in self.vocabulary.names or self.tokens[at + 1].gap == GLUED

    def leibniz(self, token: Token) -> Syntax:
        """`\\frac{\\partial f}{\\partial x}` and its relatives."""
        opening = self.take()
        self.at += 1
        order = self.order()
        outer = self.enter("")
        body = None if self.sign == "}" else self.expression()
        self.leave(outer)
        self.close("}", opening)
        opening = self.take()
        variables = self.denominator(token, order)
        self.close("}", opening)
        return self.slopes(token, body, variables)

    def quotient(self) -> Syntax | None:
        """`df/dx`, `d/dx f` or `∂f/∂x`, if one of these comes next."""
        token, start, count = self.token, self.at, len(self.names)
        curly = token.kind == "sign"
        if not curly and (
            not self.glued(1) or "/" not in self.signs[start : start + 60] or self.vocabulary.differentials
        ):
            return None
        if self.signs[start + 1] == "_":
            return None
        if not curly and self.signs[start + 1] == "^" and self.tokens[start + 2].text != "2":
            return None
        self.at += 1
        order = self.order()
        body = self.nested_primary() if self.token.kind == "name" or self.sign == "(" else None
        below = self.tokens[self.at + 2]
        if self.sign == "/" and self.is_d(self.at + 1) and below.kind == "name" and (curly or below.gap == GLUED):
            self.at += 1
            return self.slopes(token, body, self.denominator(token, order))
        self.rewind(start, count)
        return None

    def order(self) -> int:
        if not self.accept("^"):
            return 1
        exponent = bare(self.exponent())
        if not isinstance(exponent, Literal) or exponent.value not in (1, 2, 3, 4):
            raise exponent.place.error("the order of a derivative is a number from 1 to 4")
        return int(exponent.value)

    def denominator(self, token: Token, order: int) -> list[Syntax]:
        variables: list[Syntax] = []
        while len(variables) < order and self.is_d(self.at):
            self.at += 1
            variable = self.variable()
            start = self.at
            if self.accept("'") or (
                self.accept("^") and self.marks()[:1] in ([("transpose", "")], [("transpose", "T")])
            ):
                variables.append(Call(self.since(variable.place), "transpose", [variable]))
            else:
                self.at = start
                variables += [variable] * self.order()
        if len(variables) != order:
            raise self.since(token.place).error(
                "the orders above and below this derivative differ", r"Write \frac{\partial f}{\partial x}."
            )
        return variables

    def slopes(self, token: Token, body: Syntax | None, variables: list[Syntax]) -> Syntax:
        own = body is None
        of = body = body or self.body()
        place = self.since(token.place)
        names = [v.arguments[0] if isinstance(v, Call) else v for v in variables]
        if len(names) > 1 and len({name.full if isinstance(name, Name) else id(name) for name in names}) == 1:
            slope = Slope(place, "grad", body, names[0], len(names))
        else:
            for variable in variables:
                body = slope = Slope(place, "grad", body, variable)
        if own and self.evaluates():
            self.point(slope)
        elif isinstance(of, Name) and not own and self.sign == "(" and is_point(self, of, variables[-1]):
            slope.arguments = self.listed()[0]
            slope.place = self.since(place)
        return slope

    def variable(self) -> Syntax:
        if self.sign in ("{", "("):
            count = len(self.names)
            inner = self.bracket(self.take())
            if self.sign == "_":
                inner = self.script(inner, inner.place)
            self.variables += self.names[count:]
            del self.names[count:]
            return bare(inner)
        self.variables.append(self.name())
        return self.variables[-1]

    def subscribed(self, operator: Token) -> Syntax:
        """The variable under a nabla or an argmin. That a minimiser is real, `w in R^d`, goes without saying."""
        ahead = [token.text for token in self.tokens[self.at : self.at + 4]]
        if operator.text != "argmin" or ahead[0] != "{" or ahead[2:] != ["in", "R"]:
            return self.variable()
        opening, variable = self.take(), self.variable()
        self.at += 2
        if self.accept("^"):
            self.subscripts()
        self.close("}", opening)
        return variable

    def cases(self, token: Token) -> Syntax:
        opening, outer = self.take(), self.enter("")
        rows: list[tuple[Syntax, list[Syntax]]] = []
        while not rows or (rows[-1][1] and self.accept(";")):
            value, conditions, otherwise = self.expression(), list[Syntax](), False
            while self.sign in (",", ".", ":", "and", "otherwise"):
                otherwise |= self.take().text == "otherwise"
                if self.opens() or self.sign == "-":
                    conditions.append(self.comparison())
            if otherwise == bool(conditions) or not all(isinstance(bare(c), Comparison) for c in conditions):
                if self.sign not in (";", "end"):
                    raise self.unexpected()
                raise self.since(value.place).error("a case needs a comparison, or the word otherwise")
            rows.append((value, conditions))
        self.leave(outer)
        self.close("end", opening)
        return Cases(self.since(token.place), rows)

    def nabla(self, token: Token) -> Syntax:
        order = 2 if token.text == "hess" else self.order()
        variable: Syntax | None = None
        if self.accept("_"):
            variable = self.subscribed(token)
            if isinstance(variable, Factors) and [f.place.text for _, f in variable.factors[1:]] == [
                variable.factors[0][1].place.text
            ]:
                variable, order = variable.factors[0][1], 2  # the xx of a Hessian
            order = max(order, self.order())
        elif token.text in ("argmin", "partial"):
            raise token.place.error(
                f"{token.place.text} needs its variable", "Give it as a subscript, as in argmin_x or ∂_x."
            )
        kind = token.text if token.text in ("jac", "argmin") else "grad"
        spelled_out = token.kind == "function" and self.sign == "(" and self.glued() and kind != "argmin"
        ahead = self.tokens[self.at : self.at + 3]
        end = self.call_end()
        defined = not self.vocabulary.functions.isdisjoint([ahead[0].text, spell(ahead[0].text, (ahead[2].text,))])
        called = (variable is None and (defined or end)) or (end and self.transposes(end))
        if kind == "argmin":
            self.deeper()
            body = self.expression()
            self.depth -= 1
        else:
            body = self.nested_primary() if spelled_out or called else self.body()
        return Slope(self.since(token.place), kind, body, variable, order)

    def call_end(self) -> int:
        """Where the call that comes next ends, or 0 if none does."""
        if self.token.kind != "name":
            return 0
        start, tokens, signs = self.at, self.tokens[:], self.signs[:]  # reading a name may reorder its scripts
        try:
            name, primes = self.name(), self.primes()
            called = (self.sign == "(" or self.is_wrapped()) and is_call(self, name, primes)
            return self.closing(self.at) + 1 if called else 0
        finally:
            self.at, self.tokens, self.signs = start, tokens, signs

    def transposes(self, at: int) -> bool:
        """Whether `^T` stands at this position."""
        marks = [token.text for token in self.tokens[at : at + 4] if token.text != "{"]
        return marks[0] == "^" and marks[1] in ("T", "top")

    def loop(self, token: Token) -> Syntax:
        below: list[Syntax] = []
        conditions: list[Syntax] = []
        above: Syntax | None = None
        if self.sign == "{" and self.signs[self.at + 2] in ("=", "in"):
            raise self.token.place.error("the limits of a sum need a _ before them", "As in sum_{i=1}^n.")
        while (self.sign == "_" and not below) or (self.sign == "^" and above is None):
            if self.take().text == "^":
                count = len(self.names)
                above = bare(self.exponent())
                self.sizes.update(name.full for name in self.names[count:] if name.full not in ("i", "j"))
            elif dotted := self.dotted_range():
                below, above = dotted
            elif self.sign in ("{", "("):
                below, conditions = self.limits(self.take())
            elif self.token.text == "1":
                self.at += 1
            else:
                index = self.token
                below = [Name(index.place, self.take().text)] if index.kind == "name" else [self.name()]
        body = self.body()
        sides = [side for item in below for side in (item.sides if isinstance(item, Comparison) else [item])]
        letters = frozenset(side.full for side in sides if isinstance(side, Name) and side.full.islower())
        self.loops.append(Loop(self.since(token.place), token.text, below, conditions, above, body, letters))
        return self.loops[-1]

    def dotted_range(self) -> tuple[list[Syntax], Syntax] | None:
        """The index and the limit of `{i = 1, ..., n}` or `{i in {1, ..., n}}`, if one of these comes next."""
        ahead = self.tokens[self.at : self.at + 13]
        found = _DOTTED.match(" ".join(token.text for token in ahead))
        if not found:
            return None
        index, limit = ahead[1], ahead[found.string.count(" ", 0, found.start("limit"))]
        self.at += found[0].count(" ") + 1
        self.sizes.add(limit.text)
        return [Name(index.place, index.text)], Name(limit.place, limit.text)

    def limits(self, opening: Token) -> tuple[list[Syntax], list[Syntax]]:
        """What stands under a sum: the items before a colon or a bar, and those after it."""
        braces = self.take() if self.sign == "⦃" else None
        outer = self.enter("|")
        self.tight = False
        parts: tuple[list[Syntax], list[Syntax]] = [self.comparison()], []
        self.bar, after = "", False
        while self.sign in (",", ";", "and") or (self.sign in (":", "|") and not after):
            after |= self.take().text in (":", "|")
            parts[after].append(self.comparison())
        self.leave(outer)
        if braces:
            self.close("⦄", braces)
        self.close(BRACKETS[opening.text], opening)
        for item in parts[0]:
            if isinstance(item, Comparison) and isinstance(last := bare(item.sides[-1]), Name):
                ranged = item.relations == ["<=", "<="] or (item.relations == ["in"] and last is not item.sides[-1])
                self.sizes.update({last.full} - {"i", "j"} if ranged else ())
        return parts
