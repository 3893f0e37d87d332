"""The parser: names, functions, fractions, sums and derivatives, on top of the grammar of operators."""

from __future__ import annotations

from fractions import Fraction

from numeric.errors import InputError
from symbolic.functions import FUNCTIONS
from symbolic.reader.expressions import Expressions
from symbolic.reader.source import Place
from symbolic.reader.syntax import (
    Call,
    Comparison,
    Factors,
    Filled,
    Literal,
    Loop,
    Name,
    Parsed,
    Raised,
    Slope,
    Syntax,
    Terms,
    Use,
    bare,
    spell,
)
from symbolic.reader.tokens import GLUED, Token
from symbolic.reader.words import Vocabulary, split_words

_OPENINGS = ("(", "[", "⦃", "{")


def parse(tokens: list[Token], whole: Place, vocabulary: Vocabulary) -> Parsed:
    """The syntax of one formula, from tokens that are laid out."""
    tokens = split_words(tokens, vocabulary)
    while tokens and tokens[-1].kind == "sign" and tokens[-1].text in (".", ",", ";"):
        tokens.pop()
    try:
        return Parser(tokens, whole, vocabulary, by_spacing=True).formula()
    except InputError as error:
        if sum(token.text in ("|", "‖") for token in tokens) < 2:
            raise
        try:
            return Parser(tokens, whole, vocabulary, by_spacing=False).formula()
        except InputError:
            raise error from None


class Parser(Expressions):
    def __init__(self, tokens: list[Token], whole: Place, vocabulary: Vocabulary, by_spacing: bool) -> None:
        super().__init__(tokens, whole, vocabulary, by_spacing)
        self.variables: list[Name] = []
        self.sizes: set[str] = set()

    def formula(self) -> Parsed:
        root = self.expression()
        if self.token.kind != "end":
            if self.evaluates():
                self.point(root)
            raise self.unexpected()
        names, variables = tuple(self.names), tuple(self.variables)
        return Parsed(root, names, variables, frozenset(self.sizes), self.deepest, len(self.tokens))

    def worded(self) -> Syntax:
        kind, sign = self.token.kind, self.sign
        if kind == "name":
            return self.named()
        if kind == "number":
            return self.numeral()
        if kind == "function":
            return self.function(self.take())
        if sign == "frac":
            return self.fraction(self.take())
        if sign in ("sum", "prod"):
            return self.loop(self.take())
        if sign == "nabla":
            return self.nabla(self.take())
        if sign == "partial":
            return self.quotient() or self.nabla(self.take())
        if sign == "sqrt":
            token = self.take()
            degree = self.bracket(self.take()) if self.sign == "[" else None
            radicand = self.nested_primary()
            place = self.since(token.place)
            if degree is None:
                return Call(place, "sqrt", [radicand])
            return Raised(place, radicand, Factors(place, [("", Literal(place, Fraction(1))), ("/", degree)]), ".^")
        raise self.unexpected()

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

    def indicator(self) -> Syntax | None:
        """The `[z > 0]` or `_{z > 0}` after a 1 or an I."""
        lowered = self.sign == "_"
        if self.signs[self.at + lowered] not in _OPENINGS or not self.compares(self.at + lowered):
            return None
        start, count = self.at, len(self.names)
        self.at += lowered
        found = self.bracket(self.take())
        if isinstance(bare(found), Comparison):
            return found
        self.at = start
        del self.names[count:]
        return None

    def numeral(self) -> Syntax:
        token = self.token
        number = self.number()
        if token.text == "1" and (token.font or self.glued()) and (found := self.indicator()):
            return found
        if token.text not in ("0", "1") or not (token.font not in ("", "mathrm") or self.sign == "_"):
            return number
        sizes = self.subscripts()[0] if self.accept("_") else ()
        return self.filled(token, "ones" if number.value else "zeros", sizes)

    def filled(self, token: Token, kind: str, sizes: tuple[str, ...]) -> Filled:
        self.sizes.update(part for size in sizes for part in size.split("+") if part[0].isalpha())
        return Filled(self.since(token.place), kind, sizes)

    def named(self) -> Syntax:
        token, vocabulary = self.token, self.vocabulary
        if token.text == "d" and (found := self.quotient() or self.differential()):
            return found
        if token.text == "sigma" and not token.accent and "sigma" not in vocabulary.names:
            primes = 1 + (self.signs[self.at + 1] == "'") + 4 * (self.signs[self.at + 3] == "prime")
            wrapped = self.signs[self.at + primes : self.at + primes + 2] == ["{", "("]
            if self.signs[self.at + primes] in ("(", "[") or wrapped:
                return self.function(self.take().as_("function", "sigmoid"))
        name = self.name()
        if name.full == "I" and (token.font == "mathbb" or self.glued()) and "I" not in vocabulary.names:
            if found := self.indicator():
                return found
        if token.font == "mathbb" and token.text in "EPRV":
            raise name.place.error("sets, expectations and probabilities are not read", "Write a mean as a sum.")
        if name.full in vocabulary.functions or (name.lower and f"{name.stem}_" in vocabulary.functions):
            start = self.at
            primes = self.primes()
            if self.sign == "(" or (self.signs[self.at : self.at + 2] == ["{", "("]):
                arguments = self.arguments()
                return Use(self.since(name.place), name, arguments, primes)
            self.at = start
        self.names.append(name)
        return name

    def primes(self) -> int:
        count = 0
        while self.accept("'") or self.accept("^", "prime") or self.accept("^", "{", "prime", "}"):
            count += 1
        return count

    def arguments(self) -> list[Syntax]:
        wrapped = self.take() if self.signs[self.at : self.at + 2] == ["{", "("] and self._only_bracket() else None
        arguments = [item for row in self.rows(self.take()) for item in row]
        if wrapped:
            self.close("}", wrapped)
        return arguments

    def _only_bracket(self) -> bool:
        """Whether the braces ahead hold one pair of round brackets and nothing else."""
        depth = 0
        for k in range(self.at + 1, len(self.signs) - 1):
            depth += (self.signs[k] == "(") - (self.signs[k] == ")")
            if depth == 0:
                return self.signs[k + 1] == "}"
        return False

    def differential(self) -> Syntax | None:
        token, ahead = self.token, self.tokens[self.at + 1]
        if not self.vocabulary.differentials or not (token.font == "mathrm" or ahead.gap == GLUED):
            return None
        if ahead.kind not in ("name", "function") and ahead.text not in ("(", "[", "{") and token.font != "mathrm":
            return None
        self.at += 1
        operand = self.nested_primary()
        return Slope(self.since(token.place), "differential", operand)

    def function(self, token: Token) -> Syntax:
        name = token.text
        if name == "arg" and self.token.kind == "function" and self.token.text in ("min", "max"):
            name += self.take().text
        if name in ("sum", "prod") and (name == "prod" or self.sign != "(" or not self.glued()):
            return self.loop(token)
        if name in ("grad", "hess", "jac", "argmin"):
            return self.nabla(token.as_("function", name))
        if name in ("arg", "argmax") or (name in ("max", "min") and self.sign == "_"):
            hint = "A minimiser is written argmin_x(f), and the larger of two max(a, b)."
            raise self.since(token.place).error(f"{name} over a variable is not read", hint)
        if name in ("ones", "zeros", "eye"):
            return self.filled(token, name, self.written_sizes())
        base = self.exponent() if name == "log" and self.accept("_") else None
        primes = self.primes() if name in FUNCTIONS else 0
        exponent = self.exponent() if self.accept("^") else None
        if primes > 1 or isinstance(exponent and bare(exponent), Terms):
            raise self.since(token.place).error(f"this mark on {name} is not read", "Write out what it stands for.")
        braces = (
            self.sign == "{"
            and name not in ("max", "min")
            and not (self.signs[self.at + 1] == "(" and self._only_bracket())
        )
        if self.sign in _OPENINGS and not braces and (self.sign != "[" or name in ("max", "min")):
            arguments = self.arguments()
        else:
            self.deeper()
            arguments = [self.primary() if self.sign == "[" else self.signed()]
            self.depth -= 1
        place = self.since(token.place)
        call: Syntax = Call(place, name, arguments, "'" * primes)
        if base is not None and not (isinstance(base, Name) and base.full == "e"):
            call = Factors(place, [("", call), ("/", Call(place, "log", [base]))])
        return call if exponent is None else Raised(place, call, exponent, ".^")

    def written_sizes(self) -> tuple[str, ...]:
        if self.accept("_"):
            return self.subscripts()[0]
        if self.sign != "(" or not self.glued():
            return ()
        opening = self.take()
        sizes = [self.size()]
        while self.accept(","):
            sizes.append(self.size())
        self.close(")", opening)
        return tuple(sizes)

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
        if self.signs[start + 1] == "_" or (not curly and self.signs[start + 1] == "("):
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
        self.at = start
        del self.names[count:]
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
        body = body or self.body()
        place = self.since(token.place)
        names = [v.arguments[0] if isinstance(v, Call) else v for v in variables]
        if len(names) > 1 and len({name.full if isinstance(name, Name) else id(name) for name in names}) == 1:
            slope = Slope(place, "grad", body, names[0], len(names))
        else:
            for variable in variables:
                body = slope = Slope(place, "grad", body, variable)
        if own and self.evaluates():
            self.point(slope)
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

    def nabla(self, token: Token) -> Syntax:
        order = 2 if token.text == "hess" else self.order()
        variable: Syntax | None = None
        if self.accept("_"):
            if self.sign == "{":
                count = len(self.names)
                variable = bare(self.bracket(self.take()))
                self.variables += self.names[count:]
                del self.names[count:]
            else:
                variable = self.variable()
            order = max(order, self.order())
        elif token.text in ("argmin", "partial"):
            raise token.place.error(
                f"{token.place.text} needs its variable", "Give it as a subscript, as in argmin_x or ∂_x."
            )
        kind = token.text if token.text in ("jac", "argmin") else "grad"
        spelled_out = token.kind == "function" and self.sign == "(" and self.glued() and kind != "argmin"
        ahead = self.tokens[self.at : self.at + 3]
        called = variable is None and not self.vocabulary.functions.isdisjoint(
            [ahead[0].text, spell(ahead[0].text, (ahead[2].text,))]
        )
        if kind == "argmin":
            self.deeper()
            body = self.expression()
            self.depth -= 1
        else:
            body = self.nested_primary() if spelled_out or called else self.body()
        return Slope(self.since(token.place), kind, body, variable, order)

    def loop(self, token: Token) -> Syntax:
        below: list[Syntax] = []
        conditions: list[Syntax] = []
        above: Syntax | None = None
        while (self.sign == "_" and not below) or (self.sign == "^" and above is None):
            if self.take().text == "^":
                count = len(self.names)
                above = bare(self.exponent())
                self.sizes.update(name.full for name in self.names[count:] if name.full not in ("i", "j"))
            elif self.sign == "{":
                below, conditions = self.limits(self.take())
            else:
                index = self.token
                below = [Name(index.place, self.take().text)] if index.kind == "name" else [self.name()]
        body = self.body()
        return Loop(self.since(token.place), token.text, below, conditions, above, body)

    def limits(self, opening: Token) -> tuple[list[Syntax], list[Syntax]]:
        """What stands under a sum: the items before a colon or a bar, and those after it."""
        outer = self.enter("|")
        self.tight = False
        parts: tuple[list[Syntax], list[Syntax]] = [self.comparison()], []
        self.bar, after = "", False
        while self.sign in (",", ";", "and") or (self.sign in (":", "|") and not after):
            after |= self.take().text in (":", "|")
            parts[after].append(self.comparison())
        self.leave(outer)
        self.close("}", opening)
        return parts
