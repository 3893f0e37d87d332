"""The words of a `given` text, with its phrases made single ones, and the ways to search its tokens."""

from __future__ import annotations

from collections.abc import Collection
from typing import get_args

from symbolic.reader.lexing import tables
from symbolic.reader.lexing.sides import depths
from symbolic.reader.lexing.source import Place
from symbolic.reader.lexing.tokens import Token, take_argument, tokenize
from symbolic.reader.lexing.visible import lay_out
from symbolic.terms.claims import Order, Trait
from symbolic.terms.laws import SPELLINGS
from symbolic.terms.tree import Property

Tokens = list[Token]

PROPERTIES: dict[str, Property] = {word: word for word in get_args(Property)}
PROPERTIES |= {"spd": "positive definite", "pd": "positive definite", "nonsingular": "invertible"}
TRAITS: dict[str, Trait] = {word: word for word in get_args(Trait)}
# What a word says of its subject and 0.
SIGN_WORDS: dict[str, Order] = {
    "nonnegative": ">=", "nonpositive": "<=", "negative": "<", "nonzero": "!=",
    "positive semidefinite": ">>=", "negative semidefinite": "<<=", "negative definite": "<<",
}  # fmt: skip
ORDERS: dict[str, Order] = {
    "<": "<", "<=": "<=", ">": ">", ">=": ">=", "=": "=", "!=": "!=", "≻": ">>", "≽": ">>=", "≺": "<<", "≼": "<<=",
}  # fmt: skip
CHANCE_WORDS = tables.words("random discrete independent identical iid uncorrelated event disjoint partition pairwise")
KEYWORDS = frozenset(
    {*PROPERTIES, *TRAITS, *SIGN_WORDS, *CHANCE_WORDS, "monotone", "continuous", "function", "unit"}
    | {"scalar", "rows", "columns", "is", "are", "in"}
)
ABBREVIATIONS = frozenset(
    ["full column rank", "full row rank", "orthonormal", "orthonormal rows", "minimises", "maximises"]
)
VERBS = KEYWORDS | ABBREVIATIONS | ORDERS.keys() | {":", ":=", "~=", "⊥", "has", "have"}

# Each phrase, with or without hyphens, and the word that stands for it.
_PHRASES = {
    tuple(phrase.split()): word
    for word, phrases in {
        "positive definite": "positive definite",
        "positive semidefinite": "positive semidefinite, positive semi definite, psd, semidefinite, p . s . d .",
        "negative semidefinite": "negative semidefinite, negative semi definite, nsd",
        "negative definite": "negative definite",
        "positive": "strictly positive",
        "nonnegative": "non negative",
        "nonpositive": "non positive",
        "nonzero": "non zero",
        "nonsingular": "non singular",
        "integer": "integers, whole number, whole numbers",
        "natural": "natural number, natural numbers",
        "strictly convex": "strictly convex",
        "strictly concave": "strictly concave",
        "strongly convex": "strongly convex",
        "strictly increasing": "strictly increasing, strictly monotonically increasing",
        "strictly decreasing": "strictly decreasing, strictly monotonically decreasing",
        "increasing": "nondecreasing, non decreasing, monotone increasing, monotonically increasing",
        "decreasing": "nonincreasing, non increasing, monotone decreasing, monotonically decreasing",
        "monotone": "monotonic",
        "lipschitz": "lipschitz, lipschitz continuous",
        "differentiable": "twice differentiable, continuously differentiable, twice continuously differentiable",
        "function": "functions",
        "scalar": "scalars",
        "is": "be, follows, follow",
        "with": "such that, s . t .",
        "∀": "for all, for every, for each, for any, forall, for",
        "iid": "i . i . d ., i . i . d, iid, independent and identically distributed",
        "identical": "identically distributed",
        "independent": "mutually independent, jointly independent, statistically independent, independently",
        "random": "r . v ., r . v . s, rv, rvs",
        "standard": "standard",
        "disjoint": "disjoint, mutually exclusive, pairwise disjoint",
        "partition": "form a partition of the sample space, form a partition, a partition of the sample space",
        "einstein": "einstein summation convention, einstein summation, einstein notation, summation convention",
        "event": "events",
        "full column rank": "full column rank, of full column rank, linearly independent columns",
        "full row rank": "full row rank, of full row rank, linearly independent rows",
        "orthonormal": "orthonormal columns, orthonormal vectors",
        "orthonormal rows": "orthonormal rows",
        "minimises": "minimizes, a minimizer of, the minimizer of, a minimiser of, the minimiser of",
        "maximises": "maximizes, a maximizer of, the maximizer of, a maximiser of, the maximiser of",
        "": "entrywise, entry wise, elementwise, element wise, componentwise, component wise, entry by entry",
    }.items()
    for phrase in phrases.split(", ")
}
_FIRSTS = frozenset(phrase[0] for phrase in _PHRASES)
_SPOKEN = (KEYWORDS | _FIRSTS | {"definite", "where", "or"}) - tables.words("in is are p i r s a of the")
_LAWS = frozenset(word.lower() for word in (*SPELLINGS, "Geometric", "Multinomial", "Dirichlet") if word not in "NU")


def span(tokens: Tokens) -> Place:
    return tokens[0].place.to(tokens[-1].place)


def texts(tokens: Tokens) -> list[str]:
    return [token.text for token in tokens]


def spelled(text: str, place: Place) -> Tokens:
    """The tokens of a text of our own, which stands for what is written at this place."""
    return [token._replace(place=place) for token in lay_out(tokenize(text), [])]


def outside(tokens: Tokens, marks: Collection[str]) -> list[int]:
    """Where these marks stand outside all brackets, and not as a script."""
    found = [k for k, token in enumerate(tokens) if token.text in marks and not (k and tokens[k - 1].text in "_^")]
    levels = depths(tokens) if found else []
    return [k for k in found if not levels[k]]


def split(tokens: Tokens, marks: Collection[str]) -> list[Tokens]:
    cuts = [-1, *outside(tokens, marks), len(tokens)]
    return [tokens[cuts[k] + 1 : cuts[k + 1]] for k in range(len(cuts) - 1)]


def is_verb(token: Token) -> bool:
    return token.text in VERBS


def verb_at(tokens: Tokens) -> int:
    """Where the subject of a statement ends, or 0 if nothing is said of one."""
    return next((k for k in outside(tokens, VERBS) if k), 0)


def _undressed(tokens: Tokens) -> Tokens:
    """The tokens with the words of `\\text{ is symmetric}` set free, since they declare something and are no remark."""
    stack, done = tokens[::-1], list[Token]()
    while stack:
        token = stack.pop()
        inner = take_argument(stack[:], token) if token.text in tables.TEXTS else []
        named = done and done[-1].text in ("_", "^", "{")
        is_verb = texts(inner) in (["is"], ["are"])  # as in `f \text{ is } L\text{-smooth}`
        if (
            is_verb
            or (not named and any(word.text.lower() in _SPOKEN for word in inner))
            or "i.i.d" in "".join(texts(inner))
        ):
            done += take_argument(stack, token)
        elif token.text == r"\forall":
            done.append(token.as_("letters", "forall"))
        elif token.text in (r"\overset", r"\stackrel") and (words := _above_tilde(stack, token)):
            done += words
        elif token.text == "~" and token.gap and texts(stack[-1:]) == ["="] and texts(stack[-2:-1]) != ["~"]:
            raise token.place.error("this may mean unequal, or nearly equal", "Write != or =.")
        elif token.text == "~" and _draws(stack[:-9:-1]):
            done.append(token.as_("command", r"\sim"))
        else:
            done.append(token)
    return done


def _above_tilde(stack: Tokens, token: Token) -> Tokens:
    """`\\overset{iid}{\\sim}` as `\\sim iid`, if that is what comes next."""
    rest = stack[-40:]
    above = [each.text for each in take_argument(rest, token) if each.kind == "letters"]
    word = {"iid": "iid", "ind": "independent", "indep": "independent"}.get("".join(above).lower())
    if not word or texts(take_argument(rest, token)) != [r"\sim"]:
        return []
    stack[-40:] = rest
    return [token.as_("command", r"\sim"), token.as_("letters", word)]


def _draws(ahead: Tokens) -> bool:
    """Whether a distribution comes next, so that the `~` before it is no space."""
    words = [text for text in texts(ahead[:8]) if text not in tables.FONTS and text not in tables.TEXTS]
    words = [text for text in words if text not in ("{", "}", r"\left", "iid")]
    named = bool(words) and (words[0].lstrip("\\").lower() in _LAWS or words[0] in ("N", "U", "B"))
    named |= bool(words) and words[0].istitle() and words[0].isalpha() and len(words[0]) > 3
    return named and words[1:2] in (["("], ["["], ["_"])


def _phrased(tokens: Tokens) -> Tokens:
    done: Tokens = []
    at = 0
    while at < len(tokens):
        token, length = tokens[at], 1
        declared = texts(tokens[at + 1 : at + 2]) in ([":"], ["="]) and (not done or done[-1].text == ";")
        if token.text.lower() in _FIRSTS and not (done and done[-1].text in "_^") and not declared:
            words: list[str] = []
            for k, ahead in enumerate(tokens[at : at + 8]):
                words += [ahead.text.lower()] * (ahead.text != "-")
                if ahead.text != "-" and (word := _PHRASES.get(tuple(words))) is not None:
                    token, length = Token("letters", word, span(tokens[at : at + k + 1]), token.gap), k + 1
        done += [token] * bool(token.text)
        at += length
    return done


def worded(tokens: Tokens, notes: list[str]) -> Tokens:
    """The tokens laid out, with each phrase as one word."""
    return _phrased(lay_out(_undressed(tokens), notes))
