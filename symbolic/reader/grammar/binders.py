"""The grammar of limits, integrals and optima."""

from __future__ import annotations

from fractions import Fraction

from symbolic.reader.grammar.evaluation import end_of, scripts
from symbolic.reader.grammar.operators import Operators
from symbolic.reader.grammar.syntax import (
    Approach,
    Comparison,
    Infinite,
    Integrated,
    Literal,
    Name,
    Optimum,
    Syntax,
    Terms,
    bare,
    descendants,
)
from symbolic.reader.lexing.tables import BRACKETS, RELATIONS
from symbolic.reader.lexing.tokens import GLUED, Token

_BINDERS = frozenset(["lim", "min", "max", "arg", "argmin", "argmax"])
_ARROWS = {"->": 0, "↓": 1, "↑": -1}
_ENDS = RELATIONS | {",", ";", "dvar", "given", "against", "and", *BRACKETS.values()}


def limit(parser: Operators, token: Token) -> Syntax:
    leads = parser.leads == parser.at - 1
    if not parser.accept("_") or parser.sign not in ("{", "("):
        raise token.place.error("a limit needs its variable and its point", r"As in \lim_{x \to 0}.")
    end, opening = parser.closing(parser.at), parser.take()
    variable = parser.name()
    if parser.sign not in _ARROWS:
        raise parser.token.place.error("an arrow must stand here", r"As in \lim_{x \to 0}, or lim_{x -> 0}.")
    side = _ARROWS[parser.take().text]
    for mark in (["^", "{", "+", "}"], ["^", "{", "-", "}"], ["^", "+"], ["^", "-"], ["+"], ["-"]):
        if end - len(mark) > parser.at and parser.signs[end - len(mark) : end] == mark:
            side = 1 if "+" in mark else -1
            parser.signs[end - len(mark)] = "side"
            break
    outer = parser.enter("")
    point = parser.expression()
    parser.leave(outer)
    parser.at = end if parser.sign == "side" else parser.at
    parser.close(BRACKETS[opening.text], opening)
    body = _reach(parser, {variable.stem}, leads)
    parser.names.append(variable)
    return Approach(parser.since(token.place), variable, point, side, body)


def optimum(parser: Operators, token: Token, start: int) -> Syntax:
    """`min_w`, `max_{1 <= i <= n}` or `argmin_{x: g(x) <= 0}`, whose first token stood at `start`."""
    leads = parser.leads == start or token.text.startswith("arg")
    if parser.sign not in ("_", "^"):
        raise token.place.error(f"{token.place.text} needs its variable", f"Give it as a subscript: {token.text}_x.")
    below, conditions, above = parser.scripts_of_loop(variables=True)
    heads = [side for item in below for side in (item.sides if isinstance(item, Comparison) else [item])]
    letters = {name.stem for head in heads for name in descendants(head) if isinstance(name, Name)}
    spelled_out = token.place.text[0] != "\\" and parser.sign == "(" and parser.glued()
    if (
        spelled_out
        and parser.signs[parser.closing(parser.at) + 1] not in ("^", "**", "'", ".T")
        and not token.text.startswith("arg")
    ):
        body = parser.nested_primary()
    else:
        body = _reach(parser, letters, leads)
    plain = frozenset(head.full for head in heads if isinstance(head, Name) and head.full.islower())
    found = Optimum(parser.since(token.place), token.text, below, conditions, above, body, plain)
    named = found.named()
    if all(found.counts_with(name) for name in named):
        parser.loops.append(found)
    else:
        parser.variables += named
    return found


def _reach(parser: Operators, letters: set[str], leads: bool) -> Syntax:
    """What a limit or an optimum applies to: up to the next of its kind, and no further than is sure.

    If it `leads` its sum, later terms may as well be inside. If not, the last one inside names its variable.
    """
    parser.deeper()
    first = parser.token.place
    terms = [(parser.signs_before(), parser.product())]
    while parser.sign in ("+", "-") and _goes_on(parser, letters, leads):
        terms.append((parser.signs_before(), parser.product()))
    parser.depth -= 1
    return parser.summed(first, terms)


def _goes_on(parser: Operators, letters: set[str], leads: bool) -> bool:
    at, found, rest = parser.at + 1, False, False
    while parser.tokens[at].kind != "end" and parser.signs[at] not in _ENDS:
        token, end = parser.tokens[at], parser.closing(at)
        if token.kind == "function" and token.text in _BINDERS and "_" in parser.signs[at + 1 : at + 3]:
            return rest and found
        rest |= parser.signs[at] in ("+", "-") and found
        found |= leads or any(each.kind == "name" and each.text in letters for each in parser.tokens[at : end + 1])
        at = end + (parser.tokens[end].kind != "end")
    return found


def integral(parser: Operators, token: Token) -> Syntax:
    ends = {mark: end_of(script) for mark, script in scripts(parser).items()}
    start, stop = (ends[mark][1] if mark in ends else None for mark in "_^")
    if start and not stop and isinstance(whole := bare(start), Name) and (whole.full, whole.font) == ("R", "mathbb"):
        parser.names.remove(whole)
        start, stop = Terms(whole.place, [(True, Infinite(whole.place))]), Infinite(whole.place)
    at = _differential(parser)
    if at is None:
        raise token.place.error("this integral has no dx at its end", r"As in \int_0^1 x^2 \, dx.")
    variable, body = _body_and_variable(parser, at)
    if other := next((name for name, _ in ends.values() if name and name.full != variable.full), None):
        raise other.place.error(f"this integral is over {variable.full}, and not over {other.full}")
    parser.names.append(variable)
    return Integrated(parser.since(token.place), variable, start, stop, body)


def _differential(parser: Operators) -> int | None:
    """Where the d that ends this integral stands. It may close the numerator of a fraction."""
    at, inner, tokens, signs = parser.at, 0, parser.tokens, parser.signs
    while tokens[at].kind != "end" and signs[at] not in _ENDS:
        inner += tokens[at].kind == "function" and tokens[at].text == "int"
        top = parser.closing(at + 1) if signs[at] == "frac" else 0
        if top and not inner and _is_differential(parser, top - 2) and not parser.is_d(top + 2):
            return top - 2
        if _is_differential(parser, at) and signs[at - 1] not in ("^", "_"):
            if not inner:
                return at
            inner -= 1
        end = parser.closing(at)
        at = end + (tokens[end].kind != "end")
    return None


def _is_differential(parser: Operators, at: int) -> bool:
    d, name = parser.tokens[at : at + 2]
    if (d.kind, d.text, name.kind) != ("name", "d", "name"):
        return False
    ends = parser.signs[at + 2] in _ENDS | {"+", "-", "_", "."} or parser.tokens[at + 2].text in ("", "d")
    return d.font == "mathrm" or name.gap == GLUED or ends


def _body_and_variable(parser: Operators, at: int) -> tuple[Name, Syntax]:
    d, start = parser.tokens[at], parser.at
    if sum((sign == "{") - (sign == "}") for sign in parser.signs[start:at]):  # \frac{dx}{x}
        variable = Name(parser.tokens[at + 1].place, parser.tokens[at + 1].text)
        parser.tokens[at : at + 2] = [d.as_("sign", "*" if parser.signs[at - 1] != "{" else "+"), d.as_("number", "1")]
        parser.signs[at] = parser.tokens[at].text
        return variable, parser.body()
    parser.tokens[at], parser.signs[at] = d.as_("sign", "dvar"), "dvar"
    if parser.signs[at - 1] in ("cdot", "*") and at > start:
        parser.tokens[at - 1], parser.signs[at - 1] = parser.tokens[at], "dvar"
    outer = parser.enter("")
    body = Literal(d.place, Fraction(1)) if at == start else parser.expression()
    parser.leave(outer)
    if parser.sign != "dvar":
        raise parser.unexpected()
    parser.at = at + 1
    variable = parser.name()
    if parser.sign == "^":
        raise parser.since(d.place).error("a power follows this differential", "Substitute a name for the power.")
    return variable, parser.body() if at == start and parser.opens() else body  # physicists write the dx first
