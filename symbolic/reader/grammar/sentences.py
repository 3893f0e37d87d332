"""A `given` text cut into statements, with each "for all" set apart."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from symbolic.reader.grammar.statements import (
    KEYWORDS,
    ORDERS,
    VERBS,
    Tokens,
    is_verb,
    outside,
    span,
    split,
    texts,
    verb_at,
    worded,
)
from symbolic.reader.lexing import tables
from symbolic.reader.lexing.sides import depths
from symbolic.reader.lexing.tokens import COLUMN, GLUED, NEWLINE, QUAD, WIDE, Token
from symbolic.reader.lexing.visible import ends_operand, starts_operand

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
    for sentence in _sentences(worded(tokens, notes)):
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
