"""Signs whose meaning depends on their neighbours, settled before any grammar sees them."""

from __future__ import annotations

import re
from itertools import accumulate, zip_longest

from symbolic.reader.lexing.stream import ends_operand
from symbolic.reader.lexing.tables import BRACKETS, CLOSERS, FUNCTION_NAMES, RELATIONS
from symbolic.reader.lexing.tokens import GLUED, ROW, SPACE, Token

_CODE = re.compile(r"\b(?:np|numpy)\.[a-z]|\.(?:dot|sum|mean)\(")
_IN_CODE = {"*": ".*", "/": "./", "**": ".^"}  # there, these go entry by entry
_SLOPE = re.compile(r"/\s*(?:d[A-Za-z]|∂)")
_JOINTS = ("+", "-", ",")
_REPEATED = frozenset(["+", "-", "cdot", "times"])
_INFINITY = ("inf", "infty", "infinity", "oo")
_TAKE_BRACES = frozenset(["^", "_", ".^", "**", "frac", "sqrt", "]", "in", "notin", "sum", "prod"])
_OPENINGS = ("(", "[", "⟨", "⦃")
_RULES = frozenset(["|", "‖", "-", "↑", "↓", "<-", "->"])  # drawn beside the columns or rows of a matrix


def mended(tokens: list[Token]) -> list[Token]:
    texts = {token.text for token in tokens}
    if not texts.isdisjoint(_INFINITY):
        tokens = [t.as_("sign", "∞") if t.text in _INFINITY and not t.font else t for t in tokens]
    if "!=" in texts:
        tokens = _with_factorials(tokens, "!" in texts)
    if "@" in texts or (tokens and _CODE.search(tokens[0].place.source)):
        tokens = _as_code(tokens)
    if "%" in texts:
        tokens = _with_percentages(tokens)
    if "frac" in texts and "delta" in texts:
        tokens = _with_partials(tokens)
    if "{" in texts:
        tokens = _without_idle_braces(tokens)
    if "^" in texts and not texts.isdisjoint(("'", "prime")):
        tokens = _with_primes_first(tokens)
    if "begin" in texts:
        tokens = _without_rules(tokens)
    tokens = _without_repeats(tokens)
    return _with_joints(tokens) if "dots" in texts else tokens


def _as_code(tokens: list[Token]) -> list[Token]:
    """The signs of NumPy and R, and the `t(X)` of R."""
    done: list[Token] = []
    for token, ahead in zip_longest(tokens, tokens[1:]):
        source, start = token.place.source, token.place.start
        is_star = bool(done) and done[-1].text in ("^", "_", "{")
        if token.text in _IN_CODE and not is_star and not _SLOPE.match(source, start):
            token = token.as_("sign", _IN_CODE[token.text])
        elif token.text == "t" and ahead and ahead.text == "(" and ahead.gap == GLUED and "%*%" in source:
            token = token.as_("function", "transpose")
        done.append(token)
    return done


def _without_repeats(tokens: list[Token]) -> list[Token]:
    """Some schools write a sign at the end of a row and again at the start of the next. It counts once."""
    return [
        token
        for k, token in enumerate(tokens)
        if not (k and token.gap >= ROW and token.text in _REPEATED and token.text == tokens[k - 1].text)
    ]


def _with_percentages(tokens: list[Token]) -> list[Token]:
    done: list[Token] = []
    for k, token in enumerate(tokens):
        if token.text != "%":
            done.append(token)
        elif done and done[-1].kind == "number" and [t.kind for t in tokens[k + 1 : k + 2]] != ["number"]:
            digits, _, power = done[-1].text.lower().partition("e")
            done[-1] = done[-1]._replace(
                text=f"{digits}e{int(power[:9] or 0) - 2}", place=done[-1].place.to(token.place)
            )
        else:
            done.append(token.fault("% is read only as per cent, after a number", "Remainders are not supported."))
    return done


def _with_partials(tokens: list[Token]) -> list[Token]:
    """A delta that opens both parts of a fraction, with a name after it below, stands for the sign of a derivative."""
    tokens, texts = list(tokens), [token.text for token in tokens]
    for k in range(len(tokens)):
        if texts[k : k + 3] != ["frac", "{", "delta"] or texts[k + 3 : k + 4] == ["_"]:
            continue
        levels = accumulate((text == "{") - (text == "}") for text in texts[k + 1 :])
        end = next((at for at, level in enumerate(levels, start=k + 1) if not level), len(tokens))
        if texts[end + 1 : end + 3] == ["{", "delta"] and any(t.kind != "sign" for t in tokens[end + 3 : end + 4]):
            for at in k + 2, end + 2:
                tokens[at] = tokens[at].as_("sign", "partial")
    return tokens


def _without_idle_braces(tokens: list[Token]) -> list[Token]:
    """Braces that change nothing in print: `{x}_i`, `{{a + b}}`, `({a, b})`, `x{^T}`, those in `x^{{(i)}^T}`."""
    partner: dict[int, int] = {}
    opened: list[int] = []
    for k, token in enumerate(tokens):
        if token.text == "{":
            opened.append(k)
        elif token.text == "}" and opened:
            partner[opened.pop()] = k
    seconds = {partner[k] + 1 for k in partner if k and tokens[k - 1].text in ("frac", "binom")}
    idle: set[int] = set()
    for start, end in partner.items():  # the inner ones come first
        before = tokens[start - 1] if start else tokens[start].as_("sign", "")
        owned = start in seconds or before.kind == "function" or before.text in _TAKE_BRACES
        inside = [tokens[k] for k in range(start + 1, min(end, start + 12)) if k not in idle]
        if partner.get(start + 1) == end - 1:
            idle.update((start + 1, end - 1))
        after = tokens[end + 1].text if end + 1 < len(tokens) else ""
        if before.text in _OPENINGS and after == BRACKETS[before.text]:
            idle.update((start, end))
        is_term = ends_operand(before) and after not in ("^", "_") and not before.text.endswith(tuple(FUNCTION_NAMES))
        if not owned and inside and inside[0].text in ("+", "-") and is_term:
            idle.update((start, end))  # as round a coloured term
        if owned or not inside or end - start > 12:
            continue
        lone = len(inside) == 1 and (
            inside[0].kind in ("name", "function")
            or (len(inside[0].text) == 1 and inside[0].kind == "letters")
            or inside[0].text in FUNCTION_NAMES
        )
        raised = (
            inside[0].text == "("
            and inside[-1].text == ")"
            and [t.text for t in tokens[start - 2 : start]] == ["^", "{"]
        )
        if lone or inside[0].text in ("^", "_") or (raised and len(inside) <= 5):
            idle.update((start, end))
    done: list[Token] = []
    gap = GLUED
    for k, token in enumerate(tokens):
        gap = max(gap, token.gap, SPACE * (k - 1 in idle and tokens[k - 1].text == "}" and token.kind == "number"))
        if k not in idle:
            done.append(token.after(gap))
            gap = GLUED
    return done


def _with_primes_first(tokens: list[Token]) -> list[Token]:
    """`x^{'}` as `x'`, and `x^{\\prime 2}` as `x'^{2}`."""
    done: list[Token] = []
    stack = tokens[::-1]
    while stack:
        token = stack.pop()
        raised = token.text in ("'", "prime") and [t.text for t in done[-2:]] == ["^", "{"] and stack
        if raised and (token.text == "'" or stack[-1].kind == "number"):
            done.insert(-2, token.as_("sign", "'"))
            if stack[-1].text == "}":
                del done[-2:], stack[-1]
        else:
            done.append(token)
    return done


def _with_factorials(tokens: list[Token], has_factorial: bool) -> list[Token]:
    """`n!=n(n-1)!` is an equation: nobody writes != beside factorials or among LaTeX's commands."""
    done: list[Token] = []
    depth = 0
    for token in tokens:
        depth += (token.text in ("{", "[", "⦃")) - (token.text in ("}", "]", "⦄"))
        if token.place.text == "!=" and token.gap == GLUED and done and not depth:
            if has_factorial or any(command in token.place.source for command in (r"\prod", r"\cdot", r"\times")):
                done += [token.as_("sign", "!"), token.as_("sign", "=")]
                continue
            if done[-1].kind == "number" and (len(done) == 1 or done[-2].text not in ("^", "_")):
                token = token.fault("this may be a factorial, or the sign for unequal", "Put a space before = or !=.")
        done.append(token)
    return done


def _with_joints(tokens: list[Token]) -> list[Token]:
    """`x_1 + x_2 ... + x_n` and `x_1, ... x_n`, with the sign that was left out."""
    done: list[Token] = []
    for k, token in enumerate(tokens):
        if token.text != "dots":
            done.append(token)
        elif not done or done[-1].text != "dots":
            before = done[-1] if done else token.as_("sign", ";")
            after = next((t for t in tokens[k + 1 : k + 9] if t.text != "dots"), token.as_("sign", ";"))
            opened = before.kind != "sign" or before.text in CLOSERS or before.text in ("|", "‖", "'", "!", "top")
            closed = after.kind == "sign" and (
                after.text in CLOSERS | RELATIONS or after.text in (";", ".", "and", "|")
            )
            if after.text in _JOINTS and opened and after.text in [t.text for t in done[-40:]]:
                done.append(token.as_("sign", after.text))
            done.append(token)
            if before.text in _JOINTS and after.text not in _JOINTS and not closed:
                done.append(token.as_("sign", before.text))
    return done


def _without_rules(tokens: list[Token]) -> list[Token]:
    """A matrix without the lines that are drawn to show its rows or columns."""
    done: list[Token] = []
    openings: list[int] = []
    for token in tokens:
        if token.text == "end" and token.kind == "sign" and openings:
            start = openings.pop() + 1
            if start < 2 or done[start - 2].text != "cases":
                done[start:] = _unruled(done[start:])
        done.append(token)
        if token.text == "begin" and token.kind == "sign":
            openings.append(len(done) - 1)
    return done


def _unruled(inside: list[Token]) -> list[Token]:
    if any(token.text == "begin" for token in inside):
        return inside
    rows: list[list[list[Token]]] = [[[]]]
    for token in inside:
        if token.text == ";":
            rows.append([[]])
        elif token.text == ",":
            rows[-1].append([])
        else:
            rows[-1][-1].append(token)
    kept: list[Token] = []
    ruled = False
    for row in rows:
        if any(map(_is_rule, row)) and all(_is_rule(cell) or _is_blank(cell) for cell in row):
            ruled = True
            continue
        if len(row) == 3 and _is_rule(row[0]) and _is_rule(row[2]):
            row, ruled = [row[1]], True
        elif len(row) == 1 and len(row[0]) > 2 and row[0][0].text == row[0][-1].text == "-":
            shown = [k for k, token in enumerate(row[0]) if token.text != "-"] or [0]
            row, ruled = [row[0][shown[0] : shown[-1] + 1]], True
        for k, cell in enumerate(row):
            kept += [inside[0].as_("sign", "," if k else ";"), *cell] if inside else []
    return kept[1:] if ruled else inside


def _is_rule(cell: list[Token]) -> bool:
    return bool(cell) and all(token.text in _RULES for token in cell)


def _is_blank(cell: list[Token]) -> bool:
    return all(token.text == "dots" for token in cell)
