"""The grammar of fractions, derivatives and sums, which apply to what follows them."""

from __future__ import annotations

import re
from collections.abc import Callable

from outcomes.errors import InputError
from symbolic.reader.grammar import counts, evaluation
from symbolic.reader.grammar.calling import is_call, is_point
from symbolic.reader.grammar.patterns import essence
from symbolic.reader.grammar.scripts import Scripts
from symbolic.reader.grammar.syntax import (
    Bracket,
    Call,
    Cases,
    Comparison,
    Factors,
    Infinite,
    Literal,
    Loop,
    Name,
    Raised,
    Slope,
    Subscripted,
    Syntax,
    bare,
    descendants,
    spell,
)
from symbolic.reader.grammar.words import INDEX_LETTERS
from symbolic.reader.lexing.tables import BRACKETS, CLOSERS, RELATIONS
from symbolic.reader.lexing.tokens import GLUED, Token

_LOST_LIMIT = re.compile(r"(?<==[01])\}\{[dkmnKMNT]\}(?![_^])")

Operand = Callable[["Operators"], Syntax | None]
Written = list[tuple[str, Syntax]]
OPERANDS: list[Operand] = []


def operand(read: Operand) -> Operand:
    """Marks a function that is tried first wherever an operand starts. It reads one, or gives None and stays put."""
    OPERANDS.append(read)
    return read


def _within_product(factors: Written, letters: frozenset[str], is_short: bool) -> tuple[Written, Written]:
    """The factors under a product's sign, and the last ones, which lack its index and so stand after it.

    As a rule only a second product does, or what holds a loop over the same index. If it `is_short`, any factor may.
    """

    def is_outside(factor: Syntax) -> bool:
        parts = list(descendants(factor))
        loops = [part for part in parts if isinstance(part, Loop) and (letters <= part.letters or not part.below)]
        counted = {id(part) for loop in loops for part in descendants(loop)}  # these count afresh
        parts = [part for part in parts if id(part) not in counted]
        words = [word for part in parts if isinstance(part, Name) for word in (part.stem[:1], *part.scripts)]
        words += [word for part in parts if isinstance(part, Subscripted) for word in part.lower]
        is_product = isinstance(factor, Loop) and factor.kind == "prod"
        return (is_short or is_product or bool(loops)) and not any(
            letter in word for letter in letters for word in words
        )

    cut = len(factors)
    while cut > 1 and is_outside(factors[cut - 1][1]):
        cut -= 1
    return factors[:cut], factors[cut:]


class Operators(Scripts):
    def nested_primary(self) -> Syntax:
        self.deeper()
        operand = self.primary()
        self.depth -= 1
        return operand

    def body(self, letters: frozenset[str] = frozenset()) -> Syntax:
        """What a derivative, or a sum over these letters, applies to: all up to the next plus or minus."""
        self.deeper()
        is_near = self.vocabulary.grouping == "near" and not letters and self.sign in ("(", "[")
        body = self.primary() if is_near else self.signed(whole_product=True)
        terms = [(False, body)]
        while self.vocabulary.grouping == "reach" and not isinstance(body, Bracket):
            is_bare = len(terms) == 1 and isinstance(body, Literal) and self.sign in ("+", "-")  # prod_i 1 - p
            if not (is_bare or self.reaches(letters)):
                break
            terms.append((self.signs_before(), self.product()))
        self.depth -= 1
        return self.summed(body.place, terms) if len(terms) > 1 else body

    def reaches(self, letters: frozenset[str]) -> bool:
        """Whether the term ahead may be part of a body: it has no such operator, and it or a later one has an index."""
        if self.sign not in ("+", "-"):
            return False
        at, signs, operators = self.at + 1, self.signs, ("sum",) if letters else ("partial", "nabla", "d", "grad")
        while self.tokens[at].kind != "end" and signs[at] not in CLOSERS | RELATIONS and signs[at] not in (",", ";"):
            if signs[at] in ("+", "-") and not letters:
                break
            texts = {token.text for token in self.tokens[at : self.closing(at) + 1]}
            is_name = signs[at - 1] != "frac" and not any(sign == "/" for sign in signs[at : at + 2])  # if it is a d
            if not (texts - {"d"} if is_name and len(texts) == 1 else texts).isdisjoint(operators):
                return False
            if texts & letters:
                return True
            at = self.closing(at) + (self.tokens[self.closing(at)].kind != "end")
        return not letters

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
            if marked or (self.signs[end] == "{" and self.is_by(self.at + 1, end + 1)):
                return self.leibniz(token)
        above, below = self.group(token), self.group(token)
        return Call(self.since(token.place), "frac", [above, below])

    def is_d(self, at: int) -> bool:
        """Whether the d or the curly d of a derivative may stand at this position."""
        token = self.tokens[at]
        if token.kind != "name" or token.text != "d":
            return self.signs[at] == "partial"
        return token.font == "mathrm" or "d" not in self.vocabulary.names or self.tokens[at + 1].gap == GLUED

    def is_by(self, above: int, at: int) -> bool:
        """Whether the d at this position is that of `dx`, `d(1 + x)` or `d log x`. Nobody leaves a d uncancelled."""
        if not self.is_d(at) or self.tokens[at + 1].kind == "name":
            return self.is_d(at)
        held = {token.text for token in self.tokens[at + 1 : self.closing(at + 1)]}
        is_compound = self.tokens[at + 1].kind == "function" or (self.signs[at + 1] == "(" and not held & {"d", ","})
        return is_compound and self.signs[above + 1] not in ("+", "-", "_") and "d" not in self.vocabulary.functions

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
        below = [self.signs[k] for k in self.outermost(self.at - 1)].count("partial")
        variables = self.denominator(token, max(order, below))  # the 2 above is often left out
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
        if self.sign == "/" and self.is_by(start, self.at + 1) and (curly or below.gap == GLUED):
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
            if self.accept("'") or (self.accept("^") and [function for function, _ in self.marks()] == ["transpose"]):
                variables.append(Call(self.since(variable.place), "transpose", [variable]))
            else:
                self.at = start
                variables += self.repeated(variable, order - len(variables))
        if len(variables) != order:
            raise self.since(token.place).error(
                "the orders above and below this derivative differ", r"Write \frac{\partial f}{\partial x}."
            )
        return variables

    def repeated(self, variable: Syntax, most: int) -> list[Syntax]:
        """The variable as often as its power says. A power that can be no order, as in `d/d sigma^2`, is part of it."""
        if not self.accept("^"):
            return [variable]
        exponent = self.exponent()
        if isinstance(count := bare(exponent), Literal) and count.value in range(1, most + 1):
            return [variable] * int(count.value)
        if isinstance(count, Literal) and getattr(variable, "stem", "") not in ("sigma", "s", "tau"):
            raise count.place.error("the orders above and below this derivative differ")
        return [Raised(self.since(variable.place), variable, exponent, "^")]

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
            self.at += 1
            return evaluation.evaluated(self, slope)
        if isinstance(of, Name) and not own and self.sign == "(" and is_point(self, of, variables[-1]):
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
        if self.token.kind == "function":
            raise self.token.place.error("a derivative is taken by a name, or by an entry of one")
        self.variables.append(self.name())
        return self.variables[-1]

    def cases(self, token: Token) -> Syntax:
        opening, outer = self.take(), self.enter("")
        rows: list[tuple[Syntax, list[Syntax]]] = []
        while not rows or (rows[-1][1] and self.accept(";")):
            self.accept(";")  # a row may end with a semicolon of its own
            value, conditions, otherwise = self.expression(), list[Syntax](), False
            while self.sign in (",", ".", ":", "and", "otherwise"):
                otherwise |= self.take().text == "otherwise"
                if self.opens() or self.sign == "-":
                    conditions.append(self.comparison())
            if otherwise == bool(conditions) or not all(isinstance(bare(c), Comparison) for c in conditions):
                if self.sign not in (";", "end"):
                    raise self.unexpected()
                raise self.since(value.place).error("a case needs a comparison, or the word otherwise")
            if any(essence(conditions) == essence(same) and essence(value) != essence(other) for other, same in rows):
                raise self.since(value.place).error("this case has the condition of an earlier one")
            rows.append((value, conditions))
        self.leave(outer)
        self.close("end", opening)
        return Cases(self.since(token.place), rows)

    def nabla(self, token: Token) -> Syntax:
        order = 2 if token.text == "hess" else self.order()
        variable: Syntax | None = None
        if self.accept("_"):
            variable = self.number() if self.token.kind == "number" else self.variable()
            if isinstance(variable, Factors) and [f.place.text for _, f in variable.factors[1:]] == [
                variable.factors[0][1].place.text
            ]:
                variable, order = variable.factors[0][1], 2  # the xx of a Hessian
            order = max(order, self.order())
        elif token.text == "partial":
            raise token.place.error(f"{token.place.text} needs its variable", "Give it as a subscript, as in ∂_x.")
        kind = "jac" if token.text == "jac" else "grad"
        spelled_out = token.kind == "function" and self.sign == "(" and self.glued()
        ahead = self.tokens[self.at : self.at + 3]
        end = self.call_end()
        defined = not self.vocabulary.functions.isdisjoint([ahead[0].text, spell(ahead[0].text, (ahead[2].text,))])
        called = (not isinstance(variable, Name | Call | Subscripted) and (defined or end)) or (
            end and self.transposes(end)
        )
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
        except InputError:  # its scripts are not those of a name
            return 0
        finally:
            self.at, self.tokens, self.signs = start, tokens, signs

    def transposes(self, at: int) -> bool:
        """Whether `^T` stands at this position."""
        marks = [token.text for token in self.tokens[at : at + 4] if token.text != "{"]
        return marks[0] == "^" and marks[1] in ("T", "top")

    def loop(self, token: Token) -> Syntax:
        if self.sign == "{" and self.signs[self.at + 2] in ("=", "in"):
            raise self.token.place.error("the limits of a sum need a _ before them", "As in sum_{i=1}^n.")
        below, conditions, above = self.scripts_of_loop()
        if not above and _LOST_LIMIT.match(token.place.source, self.tokens[self.at - 1].place.end - 1):
            raise self.token.place.error("this may be an upper limit that lacks its ^", "As in sum_{i=1}^n.")
        match below:
            case [Comparison(sides=[Name() as random, Name() as value], relations=["="])] if not above:
                below = [value] if random.full == value.full.upper() else below  # over the values x of X
        sides = [side for item in below for side in (item.sides if isinstance(item, Comparison) else [item])]
        letters = frozenset(side.full for side in sides if isinstance(side, Name) and side.full.islower())
        heads = [item.sides[len(item.sides) > 2] if isinstance(item, Comparison) else item for item in below]
        mark = len(self.free_letters)
        self.free_letters += [head.full for head in heads if isinstance(head, Name)]
        body = self.body(letters or frozenset("ij"))
        del self.free_letters[mark:]
        below, above = _settled_limits(below, above, body)
        place, after = self.since(token.place), list[tuple[str, Syntax]]()
        if token.text == "prod" and isinstance(body, Factors) and (letters or "_i" in body.place.text):
            inside, after = _within_product(
                body.factors, letters or frozenset("i"), self.vocabulary.grouping == "short"
            )
            if after:
                body = Factors(inside[0][1].place.to(inside[-1][1].place), inside) if inside[1:] else inside[0][1]
        own = token.place.to(body.place) if after else place
        self.loops.append(Loop(own, token.text, below, conditions, above, body, letters))
        return Factors(place, [("", self.loops[-1]), *after]) if after else self.loops[-1]

    def scripts_of_loop(self, variables: bool = False) -> tuple[list[Syntax], list[Syntax], Syntax | None]:
        """What stands below a sign, the conditions after a colon there, and what stands above it."""
        below: list[Syntax] = []
        conditions: list[Syntax] = []
        above: Syntax | None = None
        while (self.sign == "_" and not below) or (self.sign == "^" and above is None):
            if self.take().text == "^":
                above = bare(self.exponent(of_sign=not below))
            elif self.sign in ("{", "("):
                below, conditions, last = self.dotted_range() or (*self.limits(self.take()), None)
                above = above or last
            elif self.token.text == "1":
                self.at += 1
            elif self.token.kind == "name" and not (variables and self.signs[self.at + 1] == "_"):
                index = self.take()
                stem = index.text + f"_{index.accent}" * (index.accent in ("hat", "tilde"))
                below = [Name(index.place, stem, font=index.font, accent=index.accent)]
            else:
                below = [self.name()]
        self.note_limit(above)
        return below, conditions, above

    def dotted_range(self) -> tuple[list[Syntax], list[Syntax], Syntax] | None:
        """`{i = 1, ..., n}` or `{i in {0, 1, ..., n}}`, if one of these comes next."""
        end, signs = self.closing(self.at), self.signs
        braced = signs[self.at + 2 : self.at + 4] == ["in", "⦃"]
        inside = self.outermost(self.at + 3 * braced)
        if not (braced or signs[self.at + 2] == "=") or "dots" not in [signs[k] for k in inside]:
            return None
        opening, index = self.take(), self.name()
        self.at += 1 + braced
        at = next(k for k in inside if signs[k] == "dots")
        signs[at] = "to"
        shown = [self.expression()]
        while self.accept(",") and self.sign != "to":
            shown.append(self.expression())
        first = counts.of_syntax(shown[0])
        steady = len(shown) == 1 or (first and all(counts.of_syntax(s) == first + k for k, s in enumerate(shown)))
        if self.at != at or not steady:
            raise opening.place.to(self.tokens[end].place).error("a range goes in steps of 1", "As in i = 1, ..., n.")
        self.at += 1
        self.accept(",")
        last = Infinite(self.tokens[at].place) if self.sign in ("}", "⦄") else self.expression()
        if braced:
            self.close("⦄", opening)
        self.close(BRACKETS[opening.text], opening)
        return [Comparison(index.place.to(shown[0].place), [index, shown[0]], ["="])], [], last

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
                counted = isinstance(item.sides[1], Name) and item.sides[1].full in INDEX_LETTERS
                ranged = len(item.sides) > 2 and counted and set(item.relations) <= {"<", "<="}
                ranged |= item.relations == ["in"] and last is not item.sides[-1]
                self.sizes.update({last.full} - {"i", "j"} if ranged else ())
        return parts


def _settled_limits(below: list[Syntax], above: Syntax | None, body: Syntax) -> tuple[list[Syntax], Syntax | None]:
    """The limits of a sum. With no entries in its body, nothing but they can say how far it runs."""
    has_entries = any(getattr(part, "lower", ()) or getattr(part, "upper", "") for part in descendants(body))
    match below, above:
        case [Comparison(sides=[Name() as index, Literal() as start], relations=[">="]) as bound], None:
            if not start.value or not has_entries:
                return [Comparison(bound.place, [index, start], ["="])], Infinite(bound.place)
        case [Comparison(sides=[Name() as index, _], relations=["<" | "<="]) as bound], None:
            if index.full not in ("i", "j") and not has_entries:
                raise bound.place.error("this sum does not say where it starts", "As in sum_{k=0}^n.")
        case [Comparison(sides=[Name(), Name()], relations=["="]) as bound], Literal(value=0 | 1):
            raise bound.place.error("limits that count down are not supported", "Put the lower one below.")
    return below, above
