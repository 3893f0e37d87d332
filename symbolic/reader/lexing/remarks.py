"""Words inside a formula are passed over only if they cannot change its value."""

from __future__ import annotations

from symbolic.reader.lexing.tables import CLOSERS, FUNCTION_NAMES, RELATIONS, words
from symbolic.reader.lexing.tokens import QUAD, Token

_OPERATIONS = words(
    """minus plus times over divided multiplied negative negated twice thrice double half third quarter squared cubed
    transpose transposed inverse inverted reciprocal root power factorial percent per hundred thousand million billion
    zero one two three four five six seven eight nine ten mod modulo degrees less more
    dozen trillion choose"""
)
_OPENERS = words(
    """so thus hence then therefore and but where with since because as by using let now also i recall note if
    for here giving gives yields yielding implies or when while whereas given define set have answer solution"""
)
_OPTIMA = words("min max argmin argmax")
_SIGNS_AHEAD = words(r"+ - * / = \times \cdot \div")  # after a unit, as in `1 km + 3 m`, on which the value depends


def is_mathematics(text: list[Token], *, apart: bool) -> bool:
    r"""Whether `\text{...}` holds only numbers and signs. In brackets, or set apart, these label a line."""
    if any(token.kind == "letters" or token.text == "$" for token in text) or apart:
        return False
    labels = text[0].text in ("(", "[") and text[-1].text in (")", "]") and len(text) <= 5
    return not labels and any(token.kind == "number" or token.text in "+-/=" for token in text)


def is_name(text: list[Token]) -> bool:
    """Whether the words may name a quantity, as `sample mean` does."""
    return all(token.kind == "letters" for token in text) and text[0].text.lower() not in _OPENERS


def constrains(text: list[Token], before: list[Token]) -> bool:
    """Whether the words bring in the constraints of a minimum or a maximum."""
    said = "".join(token.text.lower() for token in text if token.kind == "letters")
    return said in ("st", "subjectto", "suchthat", "subjto") and any(token.text in _OPTIMA for token in before)


def refuse_if_it_counts(command: Token, text: list[Token], before: Token | None, gap: int, ahead: str) -> None:
    """Refuse words that stand for an operation, a number or a function. `ahead` follows them in their row."""
    said = [token.text for token in text if token.kind == "letters"]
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
        unknown = len(said) == 1 and first not in _OPENERS and said[0].islower()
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
