"""Small changes to the text of one side, each with its description."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise, product

from proofs.answers.lines.statements import spelling
from symbolic.reader import Side
from symbolic.reader.grammar.syntax import Syntax
from symbolic.reader.lexing.sides import depths
from symbolic.reader.lexing.tables import FUNCTION_NAMES
from symbolic.reader.lexing.tokens import GLUED, Token

Change = tuple[Side, str]  # the changed side, and the change in words

_INVERSE, _SQUARE = ("^", "{", "-", "1", "}"), ("^", "{", "2", "}")
_SCRIPTS = {_SQUARE: "squared", _INVERSE: "inverted"}
_PROJECTIONS = ("H", "P", "M", "Pi")  # which may well equal their squares
_TRANSPOSES = ["^", "T"], ["^", "top"], ["^", "{", "T", "}"], ["^", "{", "top", "}"]


def negated(side: Side) -> Iterator[Change]:
    tokens, levels = side.tokens, depths(list(side.tokens))
    is_analytic = "∞" in spelling(side)
    if tokens[0].text != "-":
        yield replace(side, tokens=(_sign("-", tokens[0]), *tokens)), "with a minus sign in front"
    for k, token in enumerate(tokens[:-1]):
        # With the other sign it would diverge, and so escape refutation.
        is_decay = is_analytic and [before.text for before in tokens[max(k - 2, 0) : k]] == ["^", "{"]
        alternates = [each.text for each in tokens[max(k - 1, 0) : k + 4]] == ["(", "-", "1", ")", "^"]
        is_shift = [each.text for each in tokens[max(k - 3, 0) : k - 1]] == ["_", "{"]
        if token.text in ("+", "-") and not (is_decay or alternates or is_shift):
            other = token.as_("sign", "-" if token.text == "+" else "+")
            changed = (*tokens[:k], other, *tokens[k + 1 :])
            ends = (j for j in range(k + 1, len(tokens)) if levels[j] <= levels[k] and tokens[j].text in ("+", "-"))
            closings = (j - 1 for j in range(k + 2, len(tokens)) if levels[j] < levels[k])
            end = min([*ends, *closings, len(tokens) - bool(levels[k])])
            yield replace(side, tokens=changed), f"with the other sign in {_quoted(tokens[k : max(end, k + 2)])}"


def scaled(side: Side) -> Iterator[Change]:
    first, last = side.tokens[0], side.tokens[-1]
    whole, two = (_sign("(", first), *side.tokens, _sign(")", last)), _sign("2", first, "number")
    yield replace(side, tokens=(two, *whole)), "if its right side is doubled"
    yield replace(side, tokens=(*whole, _sign("/", last), two)), "if its right side is halved"


def divided_as_in(before: Side, side: Side) -> Iterator[Change]:
    """The side with a factor such as 1/n, which the side before it has."""
    tokens, last = before.tokens, side.tokens[-1]
    for k in range(len(tokens) - 6):
        if [token.text for token in tokens[k : k + 5]] == ["frac", "{", "1", "}", "{"] and tokens[k + 6].text == "}":
            whole = (*tokens[k : k + 7], _sign("(", side.tokens[0]), *side.tokens, _sign(")", last))
            yield replace(side, tokens=whole), f"if its right side is divided by {tokens[k + 5].text}"


def doubled(side: Side) -> Iterator[Change]:
    """The side with a 2 before one of its later terms, at any depth."""
    tokens = side.tokens
    for k, (sign, first) in enumerate(pairwise(tokens)):
        is_script = {"_", "^"} & {token.text for token in tokens[max(k - 3, 0) : k]} and tokens[k - 2].text == "{"
        if sign.text in ("+", "-") and k and first.kind != "number" and not is_script:
            changed = (*tokens[: k + 1], _sign("2", first, "number"), *tokens[k + 1 :])
            yield replace(side, tokens=changed), f"with a 2 in the term that opens {_quoted(tokens[k:])}"


def raised_as_in(above: Iterable[Side], side: Side) -> Iterator[Change]:
    """The side with a square or an inverse on a name or a bracket that stands under one in the sides above it."""
    raised = {
        (token.text, script)
        for old in (_letters(before.tokens) for before in above)
        for k, end in _atoms(old)
        if (script := _script_at(old, end))
        for token in old[_start_of(old, k) : k + 1]
    }
    tokens = _letters(side.tokens)
    for k, end in sorted(_atoms(tokens), key=lambda atom: tokens[atom[0]].text != ")"):
        is_bare = all(after.text not in ("^", "'") for after in tokens[end : end + 1])
        start = _start_of(tokens, k)
        for script, words in _SCRIPTS.items() if is_bare else ():
            if (tokens[k].text, script) in raised and (script != _SQUARE or tokens[k].text not in _PROJECTIONS):
                marks = [_sign(text, tokens[k], "number" if text.isdigit() else "sign") for text in script]
                changed = (*tokens[:end], *marks, *tokens[end:])
                yield replace(side, tokens=changed), f"if {_quoted(tokens[start:end])} is {words}"


def squared(side: Side) -> Iterator[Change]:
    """The side with a square on a mean, or on all that a mean is taken of."""
    tokens, levels = side.tokens, depths(list(side.tokens))
    two = [_sign("^", tokens[-1]), _sign("2", tokens[-1], "number")]
    for k, token in enumerate(tokens):
        if token.text in (")", "]") and levels[k] == 1 and all(after.text != "^" for after in tokens[k + 1 : k + 2]):
            start = max(j for j in range(k) if not levels[j])
            held = tokens[start + 1 : k]
            if start and held:
                changed = (*tokens[: k + 1], *two, *tokens[k + 1 :])
                yield replace(side, tokens=changed), f"if {_quoted(tokens[start - 1 : k + 1])} is squared"
            if len(held) > 1:
                changed = (*tokens[: start + 1], _sign("(", held[0]), *held, _sign(")", token), *two, *tokens[k:])
                yield replace(side, tokens=changed), f"if {_quoted(held)} is squared"


def renumbered(before: Side, side: Side, *, raised: bool) -> Iterator[Change]:
    """The side with a digit one less, in an exponent or not, if the side before it does not have that digit."""
    old, tokens = spelling(before), side.tokens
    for k, token in enumerate(tokens):
        signs = [each.text for each in tokens[max(k - 2, 0) : k]]
        is_raised = signs[-1:] == ["^"] or signs == ["^", "{"]
        if token.text in tuple("3456789") and token.text not in old and "_" not in signs and is_raised == raised:
            less = str(int(token.text) - 1)
            changed = (*tokens[:k], token.as_("number", less), *tokens[k + 1 :])
            yield replace(side, tokens=changed), f"with a {less} in the place of the {token.text}"


def renamed(side: Side, old: str, new: str) -> Change:
    """The side with another letter in its subscripts."""
    tokens, texts = list(side.tokens), [token.text for token in side.tokens]
    for k, token in enumerate(tokens):
        if token.kind == "letters" and len(token.text) < 4 and {"_", "^"} & {*texts[max(k - 3, 0) : k]}:
            tokens[k] = token.as_("letters", token.text.replace(old, new))
    return replace(side, tokens=tuple(tokens)), f"with the index {new} in the place of {old}"


def inverted(side: Side) -> Iterator[Change]:
    """The side with a fraction turned over, or with an inverse more or fewer."""
    tokens, levels = side.tokens, depths(list(side.tokens))
    texts = [token.text for token in tokens]
    for k, token in enumerate(tokens):
        if tuple(texts[k : k + 5]) == _INVERSE:
            yield replace(side, tokens=(*tokens[:k], *tokens[k + 5 :])), "with an inverse fewer"
        elif token.text == ")" and texts[k + 1 : k + 2] not in ([], ["^"], ["+"], ["-"]):
            held = tokens[_start_of(tokens, k) : k + 1]
            if levels[k] == 1 or any(each.text.startswith(("T", "top")) for each in held):  # as X^T X may be
                yield replace(side, tokens=_with_inverse(tokens, k)), f"if {_quoted(held)} is inverted"
    for k in (k for k, token in enumerate(tokens) if token.text == "frac" and token.kind == "sign"):
        ends = [j + 1 for j in range(k, len(tokens)) if tokens[j].text == "}" and levels[j] == levels[k] + 1][:2]
        if len(ends) == 2:
            changed = (*tokens[: k + 1], *tokens[ends[0] : ends[1]], *tokens[k + 1 : ends[0]], *tokens[ends[1] :])
            if not {"partial", "d"} & {token.text for token in tokens[k : k + 3]}:
                yield replace(side, tokens=changed), f"if {_quoted(tokens[k : ends[1]])} is turned over"


def turned(side: Side) -> Iterator[Change]:
    """The side with one transpose more or fewer, or with one moved to the factor beside it."""
    tokens = _letters(side.tokens)
    texts, levels = [token.text for token in tokens], depths(list(tokens))
    is_name = [t.kind == "name" or (t.kind == "letters" and len(t.text) == 1) for t in tokens] + [False]
    cuts = [k for k, text in enumerate(texts) if text in ("+", "-") and not levels[k]]
    for start, end in zip([0, *(k + 1 for k in cuts)], [*cuts, len(tokens)], strict=True):
        if start < end:
            changed = _with_transpose(tokens, start, end)
            yield replace(side, tokens=changed), f"if {_quoted(tokens[start:end])} is transposed"
    for k, end in ((k, k + len(m)) for k in range(1, len(tokens)) for m in _TRANSPOSES if texts[k : k + len(m)] == m):
        fewer, shown = (*tokens[:k], *tokens[end:]), _quoted(tokens[k - 1 : end])
        for old, new in (end, k), (k - 2, k - 2):
            if old >= 0 and is_name[old] and is_name[k - 1]:
                moved = _with_transpose(fewer, new, new + 1)
                yield (
                    replace(side, tokens=moved),
                    f"if the transpose in {shown} moves to {_quoted(tokens[old : old + 1])}",
                )
        yield replace(side, tokens=fewer), f"without the transpose in {shown}"
    for k in range(len(tokens)):
        if is_name[k] and not {"^", "_"} & {*texts[max(k - 2, 0) : k], *texts[k + 1 : k + 2]}:
            yield (
                replace(side, tokens=_with_transpose(tokens, k, k + 1)),
                f"if {_quoted(tokens[k : k + 1])} is transposed",
            )


def designs_turned(names: Collection[str], side: Side) -> Iterator[Change]:
    """The side with a transpose on a data matrix. Without it the shapes fit only if that is square."""
    tokens = _letters(side.tokens)
    texts = [token.text for token in tokens]
    for k, mark in product(range(len(tokens)), _TRANSPOSES):
        end = k + 2 + len(mark)
        if texts[k] in names and texts[k + 1 : end] == [texts[k], *mark]:
            moved = _with_transpose((*tokens[: k + 2], *tokens[end:]), k, k + 1)
            yield replace(side, tokens=moved), f"if the transpose in {_quoted(tokens[k:end])} is on the first factor"
    for k, token in enumerate(tokens):
        if token.text in names and all(after.text not in ("^", "_", "'") for after in tokens[k + 1 : k + 2]):
            changed = replace(side, tokens=_with_transpose(tokens, k, k + 1))
            yield changed, f"with a transpose on the {token.text} that opens {_quoted(tokens[k:])}"


def as_rows(side: Side, names: list[str]) -> Side:
    tokens = _letters(side.tokens)
    for k in reversed(range(len(tokens))):
        before, after = ([token.text for token in part] for part in (tokens[max(k - 2, 0) : k], tokens[k + 1 :]))
        end = k + (3 if after[:1] == ["_"] and after[1:2] in (["i"], ["j"], ["n"]) else 1)
        if tokens[k].text in names and "_" not in (
            *before[-1:],
            *before[:1] * (before[-1:] == ["{"]),
            *after[end - k - 1 :][:1],
        ):
            row = _sign("(", tokens[k]), *_with_transpose(tokens[k:end], 0, end - k), _sign(")", tokens[k])
            tokens = (*tokens[:k], *row, *tokens[end:])
    return replace(side, tokens=tokens)


def undotted(side: Side, pairs: Collection[tuple[Syntax, Syntax]]) -> Side:
    """The side with a transpose in the place of the dot of each pair."""
    tokens: list[Token] = []
    for token in side.tokens:
        is_between = any(first.place.end <= token.place.start < second.place.start for first, second in pairs)
        tokens += (_sign("^", token), _sign("top", token)) if token.text == "cdot" and is_between else (token,)
    return replace(side, tokens=tuple(tokens))


def transposed(side: Side) -> Side:
    return replace(side, tokens=_with_transpose(side.tokens, 0, len(side.tokens)))


def _sign(text: str, near: Token, kind: str = "sign") -> Token:
    return Token(kind, text, near.place, GLUED)


def _quoted(tokens: tuple[Token, ...]) -> str:
    return f"`{tokens[0].place.to(tokens[-1].place).text}`"


def _letters(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    """The tokens with each short run of letters, as in `x^TAx`, cut up."""
    found: list[Token] = []
    for k, token in enumerate(tokens):
        is_script = "_" in [before.text for before in tokens[max(k - 2, 0) : k]]
        is_word = token.text in FUNCTION_NAMES or (len(token.text) > 2 and token.text.islower())
        if token.kind != "letters" or not 2 <= len(token.text) <= 4 or is_word or is_script:
            found.append(token)
            continue
        for at, letter in enumerate(token.text, start=token.place.start):
            found.append(token._replace(text=letter, place=token.place._replace(start=at, end=at + 1)))
    return tuple(found)


def _atoms(tokens: tuple[Token, ...]) -> Iterator[tuple[int, int]]:
    """Where each name or closing bracket stands, and where its subscript ends."""
    levels, k = depths(list(tokens)), 0
    while k < len(tokens):
        end = k + 1
        if [token.text for token in tokens[end : end + 2]] == ["_", "{"]:
            end = next((j for j in range(end + 2, len(tokens)) if levels[j] <= levels[k]), len(tokens))
        elif [token.text for token in tokens[end : end + 1]] == ["_"]:
            end += 2
        if tokens[k].kind in ("name", "letters") or tokens[k].text == ")":
            yield k, min(end, len(tokens))
        k = end


def _start_of(tokens: tuple[Token, ...], k: int) -> int:
    """Where the name or the bracket that ends here begins."""
    if tokens[k].text != ")":
        return k
    levels = depths(list(tokens))
    return max((j for j in range(k) if tokens[j].text == "(" and levels[j] < levels[k]), default=0)


def _script_at(tokens: tuple[Token, ...], at: int) -> tuple[str, ...]:
    texts = tuple(token.text for token in tokens[at : at + 5])
    return _SQUARE if texts[:2] == ("^", "2") else next((s for s in _SCRIPTS if texts[: len(s)] == s), ())


def _with_inverse(tokens: tuple[Token, ...], k: int) -> tuple[Token, ...]:
    marks = [_sign(text, tokens[k], "number" if text == "1" else "sign") for text in _INVERSE]
    return (*tokens[: k + 1], *marks, *tokens[k + 1 :])


def _with_transpose(tokens: tuple[Token, ...], start: int, end: int) -> tuple[Token, ...]:
    before, after = tokens[start].as_("sign", "("), Token("sign", ")", tokens[end - 1].place, GLUED)
    marks = after, after.as_("sign", "^"), after.as_("sign", "top")
    return (*tokens[:start], before._replace(font="", accent=""), *tokens[start:end], *marks, *tokens[end:])
