"""Words inside a formula are passed over only if they cannot change its value."""

from __future__ import annotations

from itertools import accumulate, takewhile

from symbolic.reader.lexing import tables
from symbolic.reader.lexing.stream import Stream, braced, ends_operand, starts_operand
from symbolic.reader.lexing.tables import (
    BRACKETS,
    CLOSERS,
    FONTS,
    FUNCTION_NAMES,
    GREEK,
    OPERATORS,
    RELATIONS,
    SIGNS,
    words,
)
from symbolic.reader.lexing.tokens import (
    COLUMN,
    GLUED,
    INDENTED_ROW,
    NEWLINE,
    QUAD,
    ROW,
    WIDE,
    Token,
    skip,
    take_argument,
)

_OPERATIONS = words(
    """minus plus times over divided multiplied negative negated twice thrice double half third quarter squared cubed
    transpose transposed inverse inverted reciprocal root power factorial percent per hundred thousand million billion
    zero one two three four five six seven eight nine ten mod modulo degrees less more
    dozen trillion choose averaged"""
)
_OPENERS = words(
    """so thus hence then therefore and but where with since because as by using let now also i recall note if
    for here giving gives yields yielding implies or when while whereas given define set have answer solution"""
)
_REASONS = words("since because as by using where with from recall note")
_RESULTS = words("get gives obtain yields ,")  # what follows these is no part of a reason
_VERBS = words("is are has have does do independent indep constant fixed symmetric")
_ROW_ENDS = tables.ROW_ENDS | {r"\end"}
_CASES = words("if otherwise when else unless")
_OPTIMA = words("min max argmin argmax")
_DRESS = frozenset([*FONTS, *tables.FONT_SWITCHES, *tables.TEXTS, r"\boldmath", "{", "}"])
_COMPARING = frozenset(["=", "≈", "<", "<=", ">", ">="])
_NO_FORMULA = "words stand here in the place of a formula", "Write a letter for them."
_THIN = words(r"\, \! \; \: ~") | {"\\ "} | tables.SIZERS.keys()
_OPENING = words(r"( [ \{ \lbrack \lbrace \langle \| \lVert | \lvert")
_SIGNS_AHEAD = words(r"+ - * / = \times \cdot \div")  # after a unit, as in `1 km + 3 m`, on which the value depends


def _is_mathematics(text: list[Token], *, apart: bool) -> bool:
    r"""Whether `\text{...}` holds only numbers and signs. In brackets, or set apart, these label a line."""
    if any(token.kind == "letters" or token.text == "$" for token in text) or apart:
        return False
    labels = text[0].text in ("(", "[") and text[-1].text in (")", "]") and len(text) <= 5
    return not labels and any(token.kind == "number" or token.text in "+-/=" for token in text)


def _is_name(text: list[Token]) -> bool:
    """Whether the words may name a quantity, as `sample mean` and `P(spam)` do."""
    opens = text[0].text.lower() in _OPENERS and [token.text for token in text] != ["Recall"]  # that is a rate
    return text[0].kind == "letters" and not opens and text[-1].text not in (":", ",", ".")


def _constrains(text: list[Token], before: list[Token]) -> bool:
    """Whether the words bring in the constraints of a minimum or a maximum."""
    said = "".join(token.text.lower() for token in text if token.kind == "letters")
    return said in ("st", "subjectto", "suchthat", "subjto") and any(token.text in _OPTIMA for token in before)


def _is_spaced(word: Token) -> bool:
    return word.place.source[word.place.end : word.place.end + 1] == " "


def _is_applied(word: Token, stack: list[Token]) -> bool:
    """Whether a bracket follows a word, or an operand does, and the word ends with no space as prose would."""
    ahead = next((token for token in reversed(stack) if token.text not in _THIN), word)
    is_operand = ahead.kind == "letters" or ahead.text in FONTS or ahead.text[1:] in {*GREEK, "frac"}
    return ahead is not word and (ahead.text in _OPENING or (is_operand and not _is_spaced(word)))


def _refuse_if_it_counts(command: Token, text: list[Token], stream: Stream, ahead: str) -> None:
    """Refuse words that stand for an operation, a number or a function. `ahead` follows them in their row."""
    before, gap = stream.done[-1] if stream.done else None, stream.gap
    said = [token.text for token in text if token.kind == "letters"]
    if before and said and text[0].text in ("+", "/", "*") and gap < QUAD:
        raise command.place.to(text[-1].place).error("these words may change the value", "Write them as a formula.")
    if not said or text[0].text in ("(", "[") or (before and before.text in ("(", "[")):
        return
    first, leads = said[0].lower(), before is None or before.text in RELATIONS.difference(("=>", "<=>"))
    if not leads:
        assert before
        unit = (before.kind == "number" or before.text in CLOSERS) and ahead in _SIGNS_AHEAD
        unit &= first not in _OPENERS and len(said) <= 2 and text[-1].kind == "letters"
        counts = gap < QUAD and (unit or (first in _OPERATIONS and (len(said) <= 3 or bool(ahead))))
    elif not ahead or text[-1].text in (":", ",", "."):
        counts = False
    else:
        ending = {word.lower() for word in said[-2:]}
        unknown = (
            len(said) == 1 and first not in _OPENERS and (said[0].islower() or _is_applied(text[-1], stream.stack))
        )
        counts = (
            unknown
            or not ending.isdisjoint({*_OPERATIONS, *FUNCTION_NAMES})
            or (bool(before) and first not in _OPENERS)
            or (said[-1] == "of" and not {"definition", "because", "instead"} & set(said))
        )
    if counts:
        raise command.place.to(text[-1].place).error(
            f"the words `{' '.join(said)[:40]}` may change the value",
            "Write them as a formula, or set a remark in brackets.",
        )


def _undressed(text: list[Token]) -> list[Token]:
    r"""A text without its fonts, as in `\mbox{\bf tr}`."""
    bare = [token for token in text if token.text not in _DRESS]
    is_words = all(token.kind == "letters" for token in bare)
    return [bare[0]._replace(gap=text[0].gap), *bare[1:]] if bare and is_words else text


def _boxed(text: list[Token]) -> list[Token]:
    r"""The mathematics of a box that holds no words, as `\mbox{\bf x}` and `\mbox{\boldmath $\mu$}`."""
    bare = [token for token in text if token.text not in _DRESS]
    if [k for k, token in enumerate(bare) if token.text == "$"] == [0, len(bare) - 1]:
        return [token for token in text if token.text not in ("$", r"\boldmath")]
    is_letter = len(bare) == 1 < len(text) and len(bare[0].text) == 1 and bare[0].kind != "sign"
    return text if is_letter else []


def take(stream: Stream, token: Token) -> None:
    """`\\text{...}`: a name, a function's name, or a remark."""
    stack, done = stream.stack, stream.done
    text = take_argument(stack, token)
    if stream.gap < QUAD and (boxed := _boxed(text)):
        is_signed = boxed[0].text in OPERATORS | RELATIONS
        return stack.extend(reversed(boxed if is_signed else braced(token, boxed)))
    if not (inner := _undressed(text)):
        return None
    said = token._replace(place=token.place.to(text[-1].place))  # two labels in words are told apart by their words
    if inner[0].text in (",", ";") and len(inner) == 2 and stack and stack[-1].text in ("[", "(") and not stream.depth:
        return stream.emit(inner[0].as_("sign", ","), token.fault(*_NO_FORMULA))  # as in `\\text{, mode}[x]`
    if "".join(t.text for t in inner) in ("o.w.", "o.w", "o/w"):
        inner = [inner[0].as_("letters", "otherwise")]
    if stream.is_case_word(inner[0]):
        return stack.extend(reversed(inner))
    if _is_mathematics(inner, apart=stream.gap >= QUAD):
        return stack.extend(reversed([inner[0].after(token.gap), *inner[1:]]))
    word = "".join(t.text for t in inner) if all(t.kind == "letters" for t in inner) else ""
    apart = stream.gap >= WIDE or not done or inner[0].gap > GLUED
    ahead = stack[-1].text if stack else ""
    used = ahead in ("(", "_", "^", r"\left") or (bool(done) and done[-1].text in OPERATORS | {"{"})
    goes_on = bool(ahead) and ahead not in tables.ROW_ENDS and ahead not in ("&", r"\end", r"\quad", r"\qquad")
    if word.lower() in FUNCTION_NAMES and (goes_on or not apart or (stream.depth and not done)):
        return stream.splice(token, [inner[0].as_("function", FUNCTION_NAMES[word.lower()])])
    if word == "or" and "cases" in stream.matrices:
        raise token.place.error("a condition with `or` is not read", "Give each part a case of its own.")
    if word == "and" or (word == "or" and stream.is_in_brackets()):
        return stream.emit(token.as_("sign", word))
    if word == "or" and _ends_alternative(stream):
        fault = token.fault("alternatives beside an arrow are not judged", "Check each case by itself.")
        stream.gap = min(stream.gap, WIDE)
        return stream.emit(fault, token.as_("sign", "words"), fault)
    names = not done and (not ahead or ahead in ("=", ":=", ":", "&"))
    is_equated = [t.text for t in stack[-2:] if t.text != "&"][-1:] == ["="]
    names |= stream.gap == QUAD and is_equated and _is_name(inner)  # it starts the next statement of the row
    used |= bool(done) and done[-1].text in ("in", "notin")
    if word and len(inner) == 1 and not _is_spaced(inner[0]) and (used or not apart or names) and word not in _REASONS:
        return stream.splice(token, [inner[0]._replace(font="mathrm")])
    if inner[0].text.lower() in _CASES and done:
        raise token.place.error(
            "a condition is read only among cases", r"Use \begin{cases}, or an indicator, as in [z > 0] z."
        )
    if _constrains(inner, done):
        cause, hint = "constraints after an optimum are not read", r"Put them below its sign: \min_{x: x > 0}."
        stream.gap = min(stream.gap, WIDE)
        return stream.emit(token.fault(cause, hint), token.as_("sign", "words"))
    if done and done[-1].text == "{" and ahead == "}" and len(stack) > 1 and starts_operand(stack[-2]):
        raise token.place.error(*_NO_FORMULA)
    if done and ends_operand(done[-1]) and ahead in ("}", ")", "]", r"\right") and _is_in_a_script_or_call(stream):
        raise token.place.error("words here may set a condition", "Write it as a comparison.")
    _refuse_if_it_counts(token, inner, stream, ahead * goes_on)
    called = len(done) > 1 and done[-1].text in ("(", "[") and done[-2].kind != "sign" and done[-1].gap == GLUED
    signs = [tables.SIGNS.get(t.text, t.text) for t in stack[-2:] if t.text != "&"]
    equated = not _COMPARING.isdisjoint(signs[-1:]) and _is_name(inner)
    if called or (equated and not done):
        raise said.place.error(*_NO_FORMULA)
    if equated and (done[-1].text in (",", ";") or stream.gap in (QUAD, ROW)):  # what follows carries no chain on
        return stream.emit(said.fault(*_NO_FORMULA))
    if done and done[-1].text in ("(", "[") and skip(stack, BRACKETS[done[-1].text]):
        done.pop()
    elif done and done[-1].text in OPERATORS and goes_on:
        raise token.place.error("words stand here in the place of a formula")
    elif done and done[-1].text in (",", ".") and not goes_on:
        done.pop()
    elif done and ends_operand(done[-1]) and stream.gap in (ROW, INDENTED_ROW):
        following = next((t for t in reversed(stack) if t.text != "&" and t.text not in tables.SPACES), token)
        if following.kind in ("letters", "number") or following.text[1:] in GREEK or following.text in FONTS:
            stream.emit(token.as_("sign", "words"))
    elif done and ends_operand(done[-1]) and goes_on:
        _aside(stream, token, inner)
    stream.gap = max(stream.gap, WIDE)
    return None


def passes_bracket(stream: Stream) -> bool:
    r"""Pass over a remark that ends its row: `(c \text{ is fixed})` if set apart, and any `(\text{since } a = b)`."""
    if stream.matrices or not stream.done or not ends_operand(stream.done[-1]):
        return False
    opening = [token.text for token in stream.stack[:-4:-1]]
    is_reason = opening[:1] == [r"\because"] or (opening[2:] and opening[0] in tables.TEXTS and opening[2] in _REASONS)
    if not is_reason and stream.gap not in (QUAD, COLUMN):
        return False
    row = list(takewhile(lambda token: token.text not in _ROW_ENDS, reversed(stream.stack[-80:])))
    levels = list(accumulate((token.text == "(") - (token.text == ")") for token in row))
    said = {word.text.lower() for one, word in zip(row, row[2:], strict=False) if one.text in tables.TEXTS}
    is_said = bool(is_reason or said & (_VERBS | _REASONS))
    if is_said := is_said and -1 in levels and all(t.text in ".," for t in row[levels.index(-1) + 1 :]):
        del stream.stack[-len(row) :]
    return is_said


def _is_in_a_script_or_call(stream: Stream) -> bool:
    """Whether the innermost open bracket is a subscript's, or follows an operand, as in `P(X \\text{ is odd})`."""
    done = stream.done[-40:]
    levels = accumulate((token.text in BRACKETS) - (token.text in CLOSERS) for token in reversed(done))
    at = len(done) - 1 - next((k for k, level in enumerate(levels) if level > 0), len(done))
    return at > 0 and (done[at - 1].text == "_" or (done[at].text != "{" and ends_operand(done[at - 1])))


def _ends_alternative(stream: Stream) -> bool:
    """Beside an arrow in its row, "or" joins cases. Elsewhere it says the same thing in another way."""
    before = [token.text for token in takewhile(lambda token: token.gap < ROW, reversed(stream.done))]
    after = takewhile(lambda text: text not in tables.ROW_ENDS, (token.text for token in reversed(stream.stack)))
    return any(SIGNS.get(text, text) in ("=>", "<=>") for text in (*before, *after))


def _aside(stream: Stream, token: Token, remark: list[Token]) -> None:
    """Deal with a formula that follows a remark in its row, as in `\\text{since } A = A^T`."""
    stack = stream.stack
    while stack and stack[-1].text in tables.SPACES:
        stack.pop()
    if not stack or stack[-1].text in tables.DROPPED | tables.SILENT | tables.ROW_ENDS | {r"\end", "&"}:
        return
    ahead = SIGNS.get(stack[-1].text, stack[-1].text)
    if ahead in RELATIONS or ahead in CLOSERS or ahead in ("+", "-", ".", ",") or stack[-1].gap >= NEWLINE:
        return
    is_reason = remark[0].text.lower() in _REASONS and remark[-1].text not in _RESULTS
    if not (remark[0].text == "(" or stream.gap == COLUMN or is_reason):
        stream.emit(token.as_("sign", "words"))
        return
    first = last = stack[-1]
    while stack and stack[-1].text not in tables.ROW_ENDS and stack[-1].text != r"\end" and stack[-1].gap < NEWLINE:
        last = stack.pop()
    stream.notes.append(f"`{first.place.to(last.place).text}` is read as part of a remark.")
