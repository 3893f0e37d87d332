"""The parser: names, numbers and functions, on top of the grammar of `expressions` and `operators`."""

from __future__ import annotations

import re
from fractions import Fraction

from outcomes.errors import InputError
from outcomes.room import room
from symbolic.reader.grammar import binders
from symbolic.reader.grammar.calling import is_call
from symbolic.reader.grammar.operators import OPERANDS, Operators
from symbolic.reader.grammar.syntax import (
    BASED,
    Bracket,
    Call,
    Comparison,
    Factors,
    Filled,
    Literal,
    Name,
    Parsed,
    Raised,
    Slope,
    Subscripted,
    Syntax,
    Terms,
    Use,
    bare,
)
from symbolic.reader.grammar.words import Vocabulary, split_words
from symbolic.reader.lexing.source import MAX_POWER, Place
from symbolic.reader.lexing.stream import starts_operand
from symbolic.reader.lexing.tables import BRACKETS, CLOSERS
from symbolic.reader.lexing.tokens import GLUED, Token
from symbolic.terms.functions import FUNCTIONS

_FUNCTION_LETTERS = ("f", "g", "h", "ell", "phi", "psi", "J", "L")
_NUMPY = re.compile(r"\b(?:np|numpy)\.$")
_OF_A_SIGMOID = ("E", "P", "T", "top", "w", "W", "theta", "beta")  # a mean of it, or weights in it
_SIGMOID = re.compile(r"(?:sigma|σ)\(")
_LOOPS = {"Sigma": "sum", "Pi": "prod"}
_INDEXED = re.compile(r"_\{?[ij]\b|[ᵢⱼ]")
_OF_MATRICES = re.compile(r"\^\{?(?:T|-|\\top)|'|\\(?:math|bm|bold|vec)")
_OPENINGS = ("(", "[", "⦃", "{")


@room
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
            raise _unpaired(tokens) or error from None


def _unpaired(tokens: list[Token]) -> InputError | None:
    """A bracket with no partner. Bars pair wrongly round it, so that the parser stops somewhere else."""
    opened: list[Token] = []
    for token in (token for token in tokens if token.kind == "sign"):
        if token.text in ("(", "["):
            opened.append(token)
        elif token.text in (")", "]"):
            if not opened:
                return token.place.error("this bracket was never opened")
            opened.pop()
    if not opened:
        return None
    return opened[-1].place.error("this bracket is never closed", f"Add a {BRACKETS[opened[-1].text]}.")


class Parser(Operators):
    def formula(self) -> Parsed:
        root = self.expression()
        if self.token.kind != "end":
            raise self.unexpected()
        names, variables = tuple(self.names), tuple(self.variables)
        return Parsed(root, names, variables, frozenset(self.sizes), tuple(self.loops), self.deepest, len(self.tokens))

    def worded(self) -> Syntax:
        for read in OPERANDS:
            if found := read(self):
                return found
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
        if sign == "cases":
            return self.cases(self.take())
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
            if isinstance(odd := bare(degree), Literal) and odd.value % 2 == 1 and 1 < odd.value <= MAX_POWER:
                return Call(place, "cbrt", [radicand], str(odd.value))
            return Raised(place, radicand, Factors(place, [("", Literal(place, Fraction(1))), ("/", degree)]), "each")
        raise self.unexpected()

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
        self.rewind(start, count)
        return None

    def numeral(self) -> Syntax:
        token = self.token
        number = self.number()
        if token.text == "1" and (token.font or self.glued()) and (found := self.indicator()):
            return found
        if token.text not in ("0", "1") or not (token.font not in ("", "mathrm") or self.sign == "_"):
            return number
        sizes = self.subscripts()[0] if self.accept("_") else ()
        if number.value and set(sizes) & set("ABCERS") and self.sign == "(" and self.glued():
            raise token.place.error("the indicator of a set is not supported", "Write its condition, as in [x > 0].")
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
            if self.signs[self.at + 1] == "^" and _SIGMOID.search(token.place.source):  # as in σ(x) - σ²(x)
                primes = self.closing(self.at + 2) + 1 - self.at
            is_value = [t.text for t in self.tokens[self.at + 1 : self.at + 6]] == ["(", "1", "-", "sigma", ")"]
            if (self.signs[self.at + primes] in ("(", "[") or wrapped) and not is_value:
                held = {t.text for t in self.tokens[self.at : self.closing(self.at + primes)]}
                is_sigmoid = any(t.text in _OF_A_SIGMOID for t in self.tokens)
                if held & vocabulary.random & {"X", "Y"} and not is_sigmoid:
                    hint = "Write sigmoid(X), or Std(X)."
                    raise token.place.error("sigma may be the sigmoid here, or a standard deviation", hint)
                return self.function(self.take().as_("function", "sigmoid"))
        if token.text in _LOOPS and self.stands_for_a_sign():
            return self.loop(self.take().as_("sign", _LOOPS[token.text]))
        after_in = self.signs[self.at - 1] == "in" or "int" in [
            t.text for t in self.tokens[max(self.at - 3, 0) : self.at]
        ]
        name = self.name()
        if self.sign == "(" and name.full == "h" and "h" not in vocabulary.names and "h_theta" in vocabulary.functions:
            name.lower = ("theta",)
        indicates = name.full == "I" and (token.font == "mathbb" or self.glued()) and "I" not in vocabulary.names
        if indicates and (found := self.indicator()):
            return found
        if name.full == "Delta" and self.token.kind == "name" and "Delta" not in vocabulary.names:
            raise name.place.error(
                "Delta may be a change or a matrix here", "Give the change one name, or declare Delta."
            )
        if token.font == "mathbb" and token.text in "EPRV" and not (token.text == "R" and after_in):
            raise name.place.error(f"{name.place.text} cannot stand by itself here")
        if found := self.use(name):
            return found
        self.names.append(name)
        return name

    def use(self, name: Name) -> Syntax | None:
        """`f(x)`, `g'(z)`, `f^2(x)` or `phi^T(x)`, if the name that has just been read is called."""
        start = self.at
        primes = self.primes()
        script = self.at
        if self.sign == "^":
            self.at = self.closing(self.at + 1) + 1 + (self.signs[self.at + 1] == "-")
        raised = self.at > script
        square = self.sign == "[" and self.glued() and name.stem in _FUNCTION_LETTERS and not self.compares(self.at)
        if (square or self.sign == "(" or self.is_wrapped()) and is_call(self, name, primes):
            arguments, marks = self.listed()
            use = Use(self.since(name.place), name, arguments, primes, marks)
            if not raised:
                return use
            end, self.at = self.at, script
            power = self.script(use, use.place)
            if isinstance(power, Raised) and isinstance(bare(power.exponent), Terms):
                raise use.place.error(f"the inverse of the function {name.full} is not supported")
            self.at = end
            return power
        self.at = script
        functions = self.vocabulary.functions
        if primes and (name.full in functions or (name.lower and f"{name.stem}_" in functions)):
            return Use(self.since(name.place), name, [], primes)
        if primes and self.sign == "(" and name.full in _FUNCTION_LETTERS and name.full not in self.vocabulary.names:
            raise name.place.error(f"{name.full} is not defined", f"Define it, as in {name.full}(z) = z^2.")
        self.at = start
        return None

    def stands_for_a_sign(self) -> bool:
        """Whether the capital sigma or pi ahead is that of a sum or a product, as in `Σ_i`, `Σ_{i=1}^n` and `Σ x_i`."""
        letter, source = self.token, self.token.place.source
        if letter.text in self.vocabulary.words:
            return False
        has_own_sign = re.search(rf"\\{_LOOPS[letter.text]}|[∑∏]|{_LOOPS[letter.text]}_", source)
        if self.signs[self.at + 1] != "_":
            is_followed = self.tokens[self.at + 1].kind != "end" and starts_operand(self.tokens[self.at + 1])
            is_of_numbers = not (has_own_sign or letter.font or letter.accent or _OF_MATRICES.search(source))
            return is_followed and is_of_numbers and bool(_INDEXED.search(self.term_ahead()))
        below = [token.text for token in self.tokens[self.at + 2 : self.at + 5]]
        if below[0] in ("{", "(") and self.compares(self.at + 2):
            return True
        if below[0] not in ("i", "j") and below not in (["{", "i", "}"], ["{", "j", "}"]):
            return False
        at = self.closing(self.at + 2) + 1
        if self.signs[at] == "^":
            above = {token.text for token in self.tokens[at + 1 : self.closing(at + 1) + 1]}
            if above & {"-", "T", "top", "2"}:
                return False
            at = self.closing(at + 1) + 1
        summand = self.tokens[at].kind != "end" and starts_operand(self.tokens[at])
        return summand and not has_own_sign

    def term_ahead(self) -> str:
        """The text from here to the end of the term."""
        at = self.at
        while self.tokens[at + 1].kind != "end" and self.signs[at + 1] not in ("+", "-", *CLOSERS):
            at = self.closing(at + 1) if self.signs[at + 1] in BRACKETS else at + 1
            if self.tokens[at].kind == "end":
                break
        return self.token.place.to(self.tokens[at].place).text

    def arguments(self) -> list[Syntax]:
        """The arguments of a built-in function."""
        first = self.token.place
        arguments, marks = self.listed()
        if not set(marks) <= {",", ";"}:
            raise self.since(first).error("a bar in these brackets is never closed", "Add a |.")
        return arguments

    def differential(self) -> Syntax | None:
        token, ahead = self.token, self.tokens[self.at + 1]
        if token.font == "mathrm" and not self.vocabulary.differentials:
            raise token.place.error("a differential needs its variable", "Declare it, as in dx: differential.")
        if not self.vocabulary.differentials or not (token.font == "mathrm" or ahead.gap == GLUED):
            return None
        if ahead.kind not in ("name", "function") and ahead.text not in ("(", "[", "{") and token.font != "mathrm":
            return None
        self.at += 1
        operand = self.nested_primary()
        return Slope(self.since(token.place), "differential", operand)

    def function(self, token: Token) -> Syntax:
        name, start = token.text, self.at - 1
        if name == "arg" and self.token.kind == "function" and self.token.text in ("min", "max"):
            name += self.take().text
        if name in ("sum", "prod") and (name == "prod" or self.sign != "(" or not self.glued()):
            return self.loop(token)
        if name == "sum":
            self.refuse_power_of_terms()
        if name in ("grad", "hess", "jac"):
            return self.nabla(token.as_("function", name))
        if name == "arg":
            raise token.place.error("arg is read only before min or max")
        if name in ("argmin", "argmax") or (name in ("max", "min") and self.sign == "_"):
            return binders.optimum(self, token.as_("function", name), start)
        if name in ("lim", "int"):
            return (binders.limit if name == "lim" else binders.integral)(self, token)
        if name == "binom" and self.sign == "{":
            parts = [self.group(token), self.group(token)]
            return self.built_in(token, parts)
        if name in ("ones", "zeros", "eye"):
            return self.filled(token, name, self.written_sizes())
        entry = self.subscripts()[0] if name == "softmax" and self.accept("_") else ()
        base = self.exponent() if name == "log" and self.accept("_") else None
        primes = self.primes() if name in FUNCTIONS else 0
        exponent = self.exponent() if self.accept("^") else None
        if name == "exp" and exponent and not primes and not self.opens():  # written as if it were e
            return self.built_in(token, [exponent])
        if primes > 1 or isinstance(exponent and bare(exponent), Terms):
            raise self.since(token.place).error(f"this mark on {name} is not read", "Write out what it stands for.")
        loose = False
        if name == "log" and self.sign == "{" and self.vocabulary.grouping == "braces":
            for at in self.closing(self.at), self.at:
                del self.tokens[at], self.signs[at]
        braces = self.sign == "{" and name not in ("max", "min") and not self.is_wrapped()
        if self.sign in _OPENINGS and not braces and (self.sign != "[" or name in ("max", "min")):
            first, arguments = self.token.place, self.arguments()
            if name == "log" and self.vocabulary.grouping == "inside" and self.sign == "^":
                arguments[0] = self.script(Bracket(self.since(first), arguments[0], "("), first)
        else:
            self.deeper()
            arguments = [self.primary() if self.sign == "[" else self.signed()]
            self.depth -= 1
            loose = not isinstance(arguments[0], Bracket) and self.glued() and self.token.kind == "name"
        if name == "det" and isinstance(barred := bare(arguments[0]), Call) and barred.function == "bars":
            arguments = barred.arguments  # `det |A|` says it twice
        place = self.since(token.place)
        if len(arguments) > 1 and token.place.text in ("max", "min") and _NUMPY.search(place.source, 0, place.start):
            raise place.error("an axis is not read", "For the greater of two, write np.maximum.")
        option = "'" * primes
        if base is not None and not (isinstance(base, Name) and base.full == "e"):
            arguments, option = [*arguments, base], option + BASED
        call: Syntax = self.built_in(token.as_("function", name), arguments, option, loose)
        call = Subscripted(place, call, entry) if entry else call
        return call if exponent is None else Raised(place, call, exponent, "each")

    def refuse_power_of_terms(self) -> None:
        """Refuse `sum(x_i - m)^2`, which as a call squares the sum, and as a sign each term."""
        end = self.closing(self.at)
        held = self.token.place.to(self.tokens[end].place).text
        if self.signs[end : end + 2] == [")", "^"] and _INDEXED.search(held):
            hint = f"Write sum_i {held}^2, or (sum_i {held})^2."
            raise self.tokens[end + 1].place.error("this may be a power of each term, or of the sum", hint)

    def built_in(self, token: Token, arguments: list[Syntax], option: str = "", loose: bool = False) -> Call:
        call = Call(self.since(token.place), token.text, arguments, option, loose)
        if token.text in ("binom", "factorial"):
            self.note_count(call)
        return call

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
