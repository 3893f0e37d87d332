"""A `given` text cut into statements, with its phrases made single words and each "for all" set apart."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import get_args

from symbolic.reader.lexing import tables
from symbolic.reader.lexing.sides import depths
from symbolic.reader.lexing.source import Place
from symbolic.reader.lexing.tokens import COLUMN, GLUED, NEWLINE, QUAD, WIDE, Token, take_argument, tokenize
from symbolic.reader.lexing.visible import ends_operand, lay_out, starts_operand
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
_JOINTS = tables.words(", and with where")
_OPENERS = tables.words("let assume suppose that where and with")


@dataclass
class Statement:
    """One declaration, definition or hypothesis, and the items of its "for all", such as `i` or `x in R^n`."""

    tokens: Tokens
    every: list[Tokens] = field(default_factory=list)
    goes_on: bool = False  # whether it is in one sentence with the statement before it


def statements(tokens: Tokens, notes: list[str]) -> list[Statement]:
    """Split at semicolons and new lines, and at a comma that is followed by a declaration of its own."""
    found: list[Statement] = []
    for sentence in _sentences(_phrased(lay_out(_undressed(tokens), notes))):
        for token in sentence:
            if token.kind == "fault":
                raise token.error()
        while len(sentence) > 1 and sentence[0].text.lower() in _OPENERS and not is_verb(sentence[1]):
            sentence = sentence[1:]
        _refuse_unclear(sentence)
        every, sentence = _leading(_with_commas(sentence))
        for k, clause in enumerate(_clauses(sentence)):
            core, *rest = split(clause, ["∀"])
            if not core:
                raise span(clause or every[0]).error("nothing is said for all of these", "As in x_i > 0 for all i.")
            found.append(Statement(core, every + [item for part in rest for item in _items(part, clause)], k > 0))
    return found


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


def _sentences(tokens: Tokens) -> list[Tokens]:
    found: list[Tokens] = [[]]
    for token, level in zip(tokens, depths(tokens), strict=True):
        last = found[-1]
        new_line = token.gap >= NEWLINE and token.gap != COLUMN and (starts_operand(token) and token.text != "∀")
        if last and not level and new_line and (ends_operand(last[-1]) or last[-1].text == ","):
            found.append([])
        if not level and token.text == ";":
            found.append([])
        else:
            found[-1].append(token)
    for sentence in found:
        while sentence and sentence[-1].text in (".", ","):
            sentence.pop()
    return [sentence for sentence in found if sentence]


def _refuse_unclear(sentence: Tokens) -> None:
    if outside(sentence, ["or"]) and (joints := outside(sentence, ["and"])):
        raise sentence[joints[0]].place.error("`and` beside `or` can be grouped in two ways", "Use a semicolon.")
    for before, token, after in zip(sentence, sentence[1:], sentence[2:], strict=False):
        if (token.text, after.text, after.gap) == ("+", "-", GLUED) and not ends_operand(before):
            raise token.place.to(after.place).error("this may mean plus or minus", "Write a set, as in {-1, 1}.")
        if before.kind == after.kind == "number" and token.text == "dots":
            raise token.place.error("these dots may be a range, or a product", "Write k in {1, ..., 5}.")


def _with_commas(sentence: Tokens) -> Tokens:
    """With a comma for the wide space between two relations, and for the brackets of a closing `(i != j)`."""
    levels = depths(sentence)
    start = max((k for k, level in enumerate(levels) if not level), default=0)
    held = sentence[start + 1 : -1]
    if texts(sentence[start : start + 1]) == ["("] and sentence[start].gap and _bounds_an_index(held, sentence[:start]):
        return _with_commas([*sentence[:start], sentence[start].as_("sign", ","), *held])
    signs, done = outside(sentence, ORDERS), list[Token]()
    for k, (token, level) in enumerate(zip(sentence, levels, strict=True)):
        is_between = bool(signs) and signs[0] < k < signs[-1] and not level and token.gap in (QUAD, COLUMN)
        is_word = done and {token.text, done[-1].text} & {"∀", *_JOINTS, *VERBS, "or"}
        if is_between and not is_word and starts_operand(token) and ends_operand(done[-1]):
            done.append(token.as_("sign", ","))
        done.append(token)
    return done


def _bounds_an_index(part: Tokens, said: Tokens) -> bool:
    """Whether a part such as `k >= 2` or `i < j` only bounds letters that stand in the scripts of what was said."""
    scripted = set[str]()
    for k in (k for k, token in enumerate(said[:-1]) if token.text == "_" or texts(said[k : k + 3]) == [*"^{("]):
        ahead = texts(said[k + 1 : k + 8])
        scripted.update("".join(ahead[: ahead.index("}")] if "}" in ahead and ahead[0] == "{" else ahead[:1])[:5])
    if len(sides := split(part, ORDERS.keys() - {"="})) < 2 or not all(sides):
        return False
    subject = sides[len(sides) == 3 or sides[0][0].kind == "number"]
    return len(subject) == 1 and subject[0].text in scripted & set("ijklt")


def _is_range(parts: list[Tokens]) -> bool:
    """Whether the parts begin as `i = 1, ..., n` or `t = 0, 1, ...` do."""
    return texts(parts[0][1:2]) == ["="] and "dots" in [
        text for part in parts[:4] if part is parts[0] or not verb_at(part) for text in texts(part[:4])
    ]


def _clauses(sentence: Tokens) -> list[Tokens]:
    parts = split(sentence, _JOINTS)
    joints = [sentence[k] for k in outside(sentence, _JOINTS)]
    found = [parts[0]]
    for k, joint in enumerate(joints, start=1):
        last, part = found[-1], parts[k]
        if not part:
            continue
        if part[0].text == "∀" or (_is_range(parts[k:]) and "∀" not in texts(last) and verb_at(last)):
            last += [joint.as_("letters", "∀")] * (part[0].text != "∀") + part
        elif "∀" not in texts(last) and outside(last, ORDERS) and _bounds_an_index(part, last):
            last += [joint.as_("letters", "∀"), *part]
            found.append(part[:])  # the claim is about such an index too
        elif verb_at(last) and _starts_afresh(last, joint, parts[k:]):
            found.append(part)
        else:
            last += [joint, *part]
    return found


def _starts_afresh(last: Tokens, joint: Token, parts: list[Tokens]) -> bool:
    part, said = parts[0], texts(last)
    if part[0].text in KEYWORDS or part[0].text in ("dots", "constant", "of"):
        return False
    if said[-1] == "dots" or not any(map(verb_at, parts)) or texts(part[1:3]) in _GRADED:
        return False
    if len(parts) > 1 and texts(parts[1]) == ["dots"] and part[0].kind == "number":
        return False
    if "∀" in said:
        return not _limits(last, joint, parts)
    return not (joint.text == "," and _is_between(last, next(each for each in parts if verb_at(each))))


def _limits(last: Tokens, joint: Token, parts: list[Tokens]) -> bool:
    """Whether the next part belongs to the "for all" before it."""
    part, said = parts[0], texts(last)
    used, items = "".join(said[: said.index("∀")]), _items(last[said.index("∀") + 1 :], last)
    names = {text for item in items for text in texts(item[: verb_at(item) or None])}
    if joint.text == "with":
        return any(name in "".join(texts(part)) for name in names) and "sum" not in texts(part)
    subject = [text for text in texts(part[: verb_at(part)]) if text not in ("|", "‖")]
    if len(subject) == 1 and subject[0] in names and "∀" not in texts(part):
        return True
    is_named = joint.text == "where" or texts(part[1:2]) in ([], ["in"], ["!="]) or _is_range(parts)
    return is_named and part[0].text in used


def _is_between(first: Tokens, last: Tokens) -> bool:
    """Whether these are the two ends of `0 < a, b < 1`, which bounds both names on both sides."""
    for signs in ("<", "<="), (">", ">="):
        low, high = split(first, signs), split(last, signs)
        if len(low) == len(high) == 2 and low[0] and all(t.kind == "number" or t.text == "-" for t in low[0]):
            is_listed = all(_NAME.fullmatch(" ".join(texts(name))) for name in (*split(low[1], [","]), high[0]))
            return is_listed and texts(high[1]) != texts(low[1])
    return False


_GRADED = [["-", word] for word in ("smooth", "lipschitz", "strongly convex")]
_NAME = re.compile(r"[^\W\d]+(?: _ (?:\w+|\{[\w ]+\}))?")


def _leading(sentence: Tokens) -> tuple[list[Tokens], Tokens]:
    """The items of a "for all" that opens a sentence, and the rest of it."""
    if sentence[0].text != "∀":
        return [], sentence
    colons, commas = outside(sentence, [":"]), outside(sentence, [","])
    parts = split(sentence, [","])
    claims = [cut for cut, part in zip(commas, parts[1:], strict=True) if set(texts(part[1:])) & ORDERS.keys()]
    spaces = [k for k in range(2, len(sentence)) if sentence[k].gap >= WIDE]
    if not (cuts := colons or claims or commas[-1:] or spaces):
        raise span(sentence).error("a comma or a colon must end this `for all`", "As in for all i: x_i > 0.")
    rest = sentence[cuts[0] + (cuts is not spaces) :]
    if not rest:
        raise span(sentence).error("nothing is said for all of these", "As in for all i: x_i > 0.")
    items, said = _items(sentence[1 : cuts[0]], sentence), "".join(texts(rest))
    if not any(token.text in said for item in items for token in item if token.kind in ("name", "letters")):
        return [], sentence[1:]  # it only brings in the names of the claim, as `for all x, y > 0` does
    return items, rest


def _items(tokens: Tokens, whole: Tokens) -> list[Tokens]:
    """The items of `i = 1, ..., n, j != i`. Bare names stay with the set that follows them, as in `x, y in R^n`."""
    found: list[Tokens] = []
    joints = ["", *(tokens[k].text for k in outside(tokens, _JOINTS))]
    for joint, part in zip(joints, split(tokens, _JOINTS), strict=True):
        if not part:
            raise span(whole).error("a name is missing after `for all`", "As in x_i > 0 for all i.")
        last = found[-1] if found else []
        listed = last and (not verb_at(last) or (texts(last[1:2]) == ["="] and not verb_at(part)))
        is_limit = bool(verb_at(part)) and part[0].text in texts(last)  # as in `x, y, x < y`
        if listed and not is_limit and joint not in ("with", "where"):
            last += [part[0].as_("sign", ","), *part]
        else:
            found.append(part)
    return found
