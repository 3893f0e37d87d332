"""Names that are written with two signs: the change `\\Delta w`, and the second index `i'`."""

from __future__ import annotations

import re

from symbolic.reader.lexing.tokens import GLUED, Token

_DELTA_ALONE = re.compile(r"(?<!_)(?:Delta|Δ)(?!(?:\s|\\[,!;])*(?:[^\W\d_]|\{|\\(?!\\|r|q|end|le|ge|cdot|times)))")
_PRIMES = (["'"], ["^", "prime"], ["^", "{", "prime", "}"], ["^", "{", "'", "}"])


def with_changes(tokens: list[Token]) -> list[Token]:
    """`\\Delta w` as the name `w_Delta`, unless Delta also stands by itself, as a matrix would."""
    if _DELTA_ALONE.search(tokens[0].place.source):
        return tokens
    done: list[Token] = []
    for k, token in enumerate(tokens):
        marked = bool(done) and done[-1].text == "Delta" and [t.text for t in done[-2:-1]] != ["_"]
        called = any(t.text == "(" and t.gap == GLUED for t in tokens[k + 1 : k + 2])
        if marked and token.kind == "name" and not called and "Delta" not in token.text:
            delta = done.pop()
            token = Token("name", f"{token.text}_Delta", delta.place.to(token.place), delta.gap, "", token.accent)
        done.append(token)
    return done


def _prime(tokens: list[Token], at: int) -> int:
    """How many tokens the prime at this position has."""
    texts = [token.text for token in tokens[at : at + 4]]
    return next((len(prime) for prime in _PRIMES if texts[: len(prime)] == prime), 0)


def with_plain_indices(tokens: list[Token], taken: frozenset[str]) -> list[Token]:
    """The `i'` of a sum or a product as a letter that the text does not use."""
    primed = [
        tokens[k + 3].text
        for k, token in enumerate(tokens[:-4])
        if token.text in ("sum", "prod")
        and (tokens[k + 1].text, tokens[k + 2].text, tokens[k + 3].kind) == ("_", "{", "name")
        and _prime(tokens, k + 4)
    ]
    if not primed:
        return tokens
    written = re.sub(r"\\[A-Za-z]+|sum|prod", "", tokens[0].place.source)
    letters = [letter for letter in "jklpqrs" if letter not in written and letter not in taken]
    fresh = dict(zip(dict.fromkeys(primed), letters, strict=False))
    done: list[Token] = []
    at = 0
    while at < len(tokens):
        token = tokens[at]
        length = _prime(tokens, at + 1) if token.kind == "name" and token.text in fresh else 0
        place = token.place.to(tokens[at + length].place)
        done.append(token._replace(text=fresh[token.text], place=place) if length else token)
        at += 1 + length
    return done
