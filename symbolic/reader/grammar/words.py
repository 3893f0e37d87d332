"""Split runs of letters into names and functions: `Xtheta` is X theta, and `ReLU` one function."""

from __future__ import annotations

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache

from symbolic.reader.grammar import compounds
from symbolic.reader.grammar.syntax import (
    Call,
    Factors,
    Integrated,
    Literal,
    Loop,
    Parsed,
    Raised,
    Slope,
    Table,
    bare,
    letter_of,
)
from symbolic.reader.lexing import tables
from symbolic.reader.lexing.tables import FUNCTION_NAMES, GREEK
from symbolic.reader.lexing.tokens import GLUED, SPACE, Token

SUFFIXES = ("hat", "bar", "tilde", "star", "Delta", "plus", "minus")
INDEX_LETTERS = frozenset("ijklmnpqrst")
_LONGEST = 40
_RUNS = "abcd uvw xyz"  # letters in the order of the alphabet are factors
_ONES = re.compile(r"(?<![\w_^{])1\s*\^\{?(?:T|\\top)")  # after 1^T, the 1 of H1 is no subscript
_BRACED_LOGARITHM = re.compile(r"\\(?:log|ln)(?:_\w|_\{\w+\})?\s*\{.*[-+]", re.S)
_LOGARITHM = re.compile(r"(?:\\\w+\{)?\\?(?:log|ln)")
_DEFINE = "Define a function among the declarations, as in g(z) = z^2, and put spaces in a product."
_DECLARE = "Declare or define a name of several letters, and put spaces in a product."
GROUPINGS = {
    "divisor": "A slash is read as dividing by all that is glued together after it.",
    "letters": "A slash is read as dividing by the number and the names that are glued together after it.",
    "digit": "An exponent without braces is read as TeX prints it, with one digit.",
    "t": "A raised t is read as a transpose.",
    "inside": "A power after the bracket of a logarithm is read as standing inside it.",
    "braces": "The braces after a logarithm are read as TeX prints them, which is not at all.",
    "entry": "An inverse after an entry's subscripts is read as that of the matrix.",
    "binom": "Two entries above one another are read as a binomial coefficient.",
    "reach": "A sum or a derivative is read as reaching over the terms after it.",
    "near": "A derivative is read as taking only the bracket after it.",
    "short": "A product is read as ending before the factors that lack its index.",
}


def groupings_of(formula: Parsed) -> list[str]:
    """Those under which a formula may read otherwise."""
    parts = formula.parts
    has_slash = any(sign == "/" for part in parts if isinstance(part, Factors) for sign, _ in part.factors)
    exponents = [part.exponent for part in parts if isinstance(part, Raised)]
    ends = [part.stop for part in parts if isinstance(part, Integrated)]
    applies = {
        "divisor": has_slash,
        "letters": has_slash,
        "digit": any(isinstance(part, Literal) and part.value > 9 for part in (*exponents, *ends)),
        "t": any(bare(part).place.text == "t" for part in exponents),
        "inside": any(isinstance(part, Raised) and _LOGARITHM.match(part.base.place.text) for part in parts),
        "braces": any(isinstance(part, Call) and _BRACED_LOGARITHM.match(part.place.text) for part in parts),
        "entry": any(isinstance(part, Raised) and len(getattr(part.base, "lower", ())) == 2 for part in parts),
        "binom": any(isinstance(part, Table) and list(map(len, part.rows)) == [1, 1] for part in parts),
        "reach": any(isinstance(part, Loop | Slope) for part in parts),
        "near": any(isinstance(part, Slope) and isinstance(part.body, Factors) for part in parts),
        "short": any(isinstance(part, Loop) and part.kind == "prod" for part in parts),
    }
    return [key for key in GROUPINGS if applies[key]]


@dataclass(frozen=True)
class Vocabulary:
    """What the parser must know of the declarations."""

    names: frozenset[str] = frozenset()  # whole plain names, such as W_1
    words: frozenset[str] = frozenset()  # the runs of letters in those names
    functions: frozenset[str] = frozenset()  # the names that are defined with arguments
    differentials: bool = False
    random: frozenset[str] = frozenset()  # the stems of the names that are declared random
    grouping: str = ""  # a key of GROUPINGS, while that reading is tried

    def __or__(self, other: Vocabulary) -> Vocabulary:
        return Vocabulary(
            self.names | other.names,
            self.words | other.words,
            self.functions | other.functions,
            self.differentials or other.differentials,
            self.random | other.random,
        )


def split_words(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """The tokens with each run of letters replaced by its names, functions and keywords."""
    done: list[Token] = []
    stack = tokens[::-1]
    while stack:
        token = stack.pop()
        if vocabulary.grouping == "digit" and done and done[-1].text == "^" and re.match(r"\d\d", token.text):
            done += [token.as_("number", token.text[0]), token.as_("number", token.text[1:])]
            continue
        if token.kind != "letters":
            done.append(token)
            continue
        text = token.text
        before = done[-1].text if done else ""
        ahead = stack[-1].text if stack and stack[-1].gap == GLUED else ""
        digit = ahead[:1].isdigit() and not stack[-1].font and stack[-1].place.start <= token.place.end
        if ahead == "1" and len(stack) > 1 and stack[-2].text in ("[", "⦃") and stack[-2].gap == GLUED:
            digit = False  # y1[z > 0] is y times an indicator
        digit &= ahead != "1" or not _ONES.search(token.place.source)
        if len(text) == 1 and text in "ijkl" and [t.text for t in done[-2:]] == ["_", "{"]:  # a_{i1} has two subscripts
            done.append(token.as_("name", text))
            continue
        if len(text) == 1 or (before in ("in", "notin") and token.font == "mathrm"):
            done.append(token.as_("name", text))
        elif before == "_" or (before == "{" and len(done) > 1 and done[-2].text == "_"):
            done += _subscript(token, ahead, before == "{", stack, vocabulary)
            continue
        elif (
            text[0] == "T"
            and not text.startswith("Theta")
            and "^" in (before, *(t.text for t in done[-2:-1] if before == "-"))
        ):
            done.append(_cut(token, 1, stack))
        else:
            parts = _split(token, stack[-1].text if stack else "", vocabulary)
            done += [token.as_("name", text)] if parts[0].kind == "fault" and _is_raised(token, done, stack) else parts
        is_typed_log = token.place.text == "log" and ahead in ("2", "10") and len(stack) > 1
        if is_typed_log and stack[-2].gap == SPACE and (stack[-2].kind != "sign" or stack[-2].text == "("):
            done.append(Token("sign", "_", stack[-1].place))
        elif ahead[:1].isdigit() and done[-1].kind == "function" and len(stack) > 1 and stack[-2].gap == GLUED:
            if done[-1].text == "log" and ahead in ("2", "10") and stack[-2].text == "(":
                done.append(Token("sign", "_", stack[-1].place))
            elif stack[-2].text == "(" or stack[-2].kind == "letters":
                done[-1] = done[-1].fault(
                    "unknown function", "Put brackets round the argument of a function, as in log(1 + x)."
                )
        elif digit and done[-1].kind == "name" and before != "^" and done[-1].place.end == token.place.end:
            done += [Token("sign", "_", stack[-1].place)] * (not token.font)  # W1 is W_1, and never W times 1
    texts = {token.text for token in done}
    if "Delta" in texts and "Delta" not in vocabulary.names:
        done = compounds.with_changes(done)
    return done if texts.isdisjoint(("'", "prime")) else compounds.with_plain_indices(done, vocabulary.words)


def _is_abbreviation(word: Token) -> bool:
    """`TP` and `SSE` are names beside another such, or as a numerator. Elsewhere they may be products of matrices."""
    if word.text not in tables.ABBREVIATIONS:
        return False
    source = word.place.source
    has_company = len(set(re.findall("[A-Z]+", source)).intersection(tables.ABBREVIATIONS)) > 1
    return has_company or source[word.place.end :].lstrip().startswith(("/", "}{", "="))


def _is_raised(word: Token, done: list[Token], stack: list[Token]) -> bool:
    """Whether the word between these is all of a name's superscript, and so a label."""
    ahead = stack[-1].text if stack else ""
    for opening, closed in ("^", bool(word.font)), ("^{", ahead == "}"), ("^(", ahead == ")"), ("^{(", ahead == ")"):
        base, *signs = done[-len(opening) - 1 :] or [word]
        if closed and [sign.text for sign in signs] == [*opening]:
            return base.kind == "name" and base.text != "e"
    return False


def _cut(token: Token, length: int, stack: list[Token]) -> Token:
    """The first letters of a run, as a name. The rest goes back on the stack."""
    if len(token.text) > length:
        stack.append(_part(token, "letters", length, len(token.text)))
    return _part(token, "name", 0, length)


def _part(token: Token, kind: str, start: int, end: int) -> Token:
    place = token.place
    if place.end - place.start == len(token.text):
        place = place._replace(start=place.start + start, end=place.start + end)
    return Token(kind, token.text[start:end], place, GLUED if start else token.gap, token.font, token.accent)


def _subscript(token: Token, ahead: str, braced: bool, stack: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """A run after `_`: a label (`w_old`), two indices (`A_ij`), or an index and then a factor (`x_iy_i`)."""
    text = token.text
    if text in GREEK or text in SUFFIXES or text in vocabulary.words:
        return [token.as_("name", text)]
    if braced and ahead != "}":
        return _split(token, ahead, vocabulary)
    if len(text) == 2 and not token.font and (braced or (set(text) <= INDEX_LETTERS and ahead != "_")):
        letters = [_part(token, "name", 0, 1), _part(token, "name", 1, 2)]
        return letters if braced else [token.as_("sign", "{"), *letters, token.as_("sign", "}")]
    label = len(text) > 2 and text[1:].lower() not in FUNCTION_NAMES and text[1:] not in GREEK and ahead != "_"
    if (
        braced
        or token.font
        or text == "init"
        or (label and text[0] not in "ijk" and (text.islower() or text.isupper()))
    ):
        return [token.as_("name", text)]
    return [_cut(token, 1, stack)]


def _split(token: Token, ahead: str, vocabulary: Vocabulary) -> list[Token]:
    text = token.text
    if text in FUNCTION_NAMES and text not in map(letter_of, vocabulary.names):  # a w_max does not hide max
        return [token.as_("function", FUNCTION_NAMES[text])]
    if text in vocabulary.words or text in GREEK or text in tables.WHOLE_WORDS:
        return [token.as_("name", text)]
    if (_is_abbreviation(token) or (text in tables.STATISTICS and ahead == "(")) and not set(text) <= vocabulary.words:
        return [token.as_("name", text)]
    if text == "len" and ahead == "(":
        return [token.fault("len is not read", "Write the letter of that size.")]
    if text == "Id" and "I" not in vocabulary.words:
        return [token.as_("name", "I")]
    if text in ("in", "notin", "and"):
        return [token.as_("sign", text)]
    mixed = not text.isupper() and (text[0].isupper() or len(text) > 4)  # ReLU and logSumExp, but not tR or mAx
    if text.lower() in FUNCTION_NAMES and (text[1:].islower() or mixed or (text.isupper() and ahead == "(")):
        return [token.as_("function", FUNCTION_NAMES[text.lower()])]
    parts: list[Token] = []
    start = loose = most = 0  # `loose` counts lower-case letters in a row that no word or declaration accounts for
    while start < len(text):
        for end in range(min(len(text), start + _LONGEST), start, -1):
            piece = text[start:end]
            if piece in vocabulary.words or piece in GREEK or piece in FUNCTION_NAMES:
                break
        function = piece in FUNCTION_NAMES and piece not in vocabulary.words
        part = _part(token, "function" if function else "name", start, end)
        parts.append(part.as_("function", FUNCTION_NAMES[piece]) if function else part)
        loose += len(piece) == 1 and piece.islower() and piece not in vocabulary.words
        most += piece.islower() or start == 0
        start = end
    inside = any(part.kind == "function" for part in parts[1:]) and parts[-1].kind != "function"
    called = (
        ahead == "("
        and most == len(parts)
        and text not in _RUNS
        and (loose >= 3 or (loose > 0 and len(text) >= 3 and parts[0].kind == "function"))
    )
    unknown = loose >= 3 or (loose >= 2 and len(text) > len(parts)) or (inside and loose > 0)
    unknown = unknown and not (len(parts) == len(text) and _is_product(token, ahead))
    if token.font in ("mathrm", "mathsf") or called or unknown or text in _UNSUPPORTED:
        near = get_close_matches(text.lower(), sorted({*FUNCTION_NAMES, *GREEK, *vocabulary.words}), 1, 0.8)
        hint = f"Did you mean {near[0]}? " if near else ""
        what, advice = ("function", _DEFINE) if ahead == "(" else ("word", _DECLARE)
        return [token.fault(f"unknown {what} {text[:_LONGEST]}", hint + advice)]
    return parts


def _is_product(token: Token, ahead: str) -> bool:
    """Whether a short run is factors, as `abc` and `xye^t` are: each of its letters also stands by itself."""
    letters = token.text.removesuffix("e") if ahead == "^" else token.text
    if len(token.text) > 4 or re.search(r"(.)\1", letters):
        return False
    return letters in _RUNS or _letters_alone(token.place.source).issuperset(letters)


@lru_cache(maxsize=1)
def _letters_alone(source: str) -> frozenset[str]:
    return frozenset("".join(re.findall(r"(?<![A-Za-z\\])[A-Za-z]{1,2}(?![A-Za-z])", source)))


_UNSUPPORTED = tables.words("cot csc erf std vec rank lg if of is or the for so")
