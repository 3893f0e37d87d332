"""An answer as a student types it: the words round a formula, names of their own, and arrows."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate

from outcomes.errors import InputError
from proofs.answers.labels import Label
from proofs.answers.names import without_part
from proofs.judge import judge_equal
from symbolic.formula import Formula, read_answer
from symbolic.reader import read_macros, split_chain
from symbolic.terms.glossary import Definition, Glossary
from symbolic.terms.tree import Derivative, Named, Node, Symbol
from symbolic.terms.walk import nodes, symbols

ARROW = re.compile(r"<?=+>|<?-+>|[⇒⟹⇔⟺→⟶∴]|\\(?:implies|iff|to|therefore|[A-Za-z]*[rR]ightarrow)(?![a-z])")

MAX_NAMES = 10  # that an answer defines
MAX_SYMBOLS = 2000
MAX_DEPTH = 20
_BULK = 600  # nodes of derivatives that any answer may come to

# Only words that claim nothing are passed over. Any other, such as "not" or "if", is left for a person to read.
_LINK = r"(?:so|thus|hence|therefore|then|and|finally|now|(?:we|i) (?:get|got|have|obtain|find|think)(?: that)?)"
_SUBJECT = (
    r"(?:(?:the|my|its|our) )?(?:(?:final|partial|optimal|simplified|closed.form) )?"
    r"(?P<noun>answer|ans|result|solution|value|gradient|derivative|jacobian|hessian|\w+imi[sz]er|expression|it|this)"
    r"(?: of (?:the \w+|\S+))?(?: (?:with respect to|w\.?r\.?t\.?) (?P<by>\S+))?"
)
_OPENING = re.compile(
    rf"(?:{_LINK}[,:]?\s+)*(?:{_SUBJECT}(?: (?:is|equals)(?: equal to| given by)?\b:?| ?[:=])\s*)?", re.I
)
_REASON = re.compile(
    r",?\s+\(?(?:because|since|by the|using the)\s(?!.*\b(?:or|but|unless|if|not sure)\b).*", re.I | re.S
)
_DRESSED = re.compile(  # as in `\quad (\text{where } r = y - X w)`
    r"(?:\\q?quad)?\s*(\()?\\(?:text\w*|mbox)\s*\{[\s,]*(where|with)\b((?:[^{}]|\{[^{}]*\})*)\}(.*)(?(1)\)\s*$)", re.S
)
_NAME = r"(\\?[^\W\d_][\w\\{}]{0,20})"
_LET = re.compile(rf"(let |define |set |write |with )?{_NAME}\s*:?=([^=]+)", re.I)
_BREAK = re.compile(
    r"(?:;|\n|\.(?=\s)|,(?=\s*\\?\w+\s*:?=)|,?\s(?=(?:where|then|so|and|hence|thus|we|the)\s))(?![^(\[{]*[)\]}])", re.I
)


@dataclass(frozen=True)
class Typed:
    """The mathematics of an answer, the question's names with its own, and what it was taken to mean."""

    text: str
    glossary: Glossary
    notes: tuple[str, ...] = ()
    label: Label | None = None  # what its opening words say that it is


def understand(answer: str, glossary: Glossary) -> Typed:
    """What is left to judge.

    >>> from symbolic.formula import read
    >>> found = understand("Let r = x - a. Then the gradient is 2 r / N.", read("x^T a", "x, a: n").glossary)
    >>> found.text, found.notes
    ('2 r / n', ('N was read as n', 'r = x - a'))
    """
    _refuse_macros(answer, glossary)
    text, notes = _with_sizes(without_part(answer.strip(), glossary), glossary)
    text = _DRESSED.sub(lambda found: found.expand(r" \2 \3 \4").replace("$", ""), text)
    if re.search(r"[A-Za-z]{2} .*\$|\$.* [A-Za-z]{2}", text, re.S):
        text = text.replace("$", "")
    parts = [part.strip() for part in _BREAK.split(text) if part.strip()]
    named: list[tuple[str, str]] = []
    while len(parts) > 1 and len(named) < MAX_NAMES and (let := _LET.fullmatch(_bare(parts[0]))):
        if not let[1] and not _is_used(let[2], parts[1:]):
            break
        named.append((let[2], let[3]))
        text = text[text.index(parts[0]) + len(parts.pop(0)) :].lstrip(",.; \n")
    if where := re.search(r",?\s(?:where|with)\s+(?=\S+\s*:?=)", text):
        lets = [_LET.fullmatch(_bare(part)) for part in _BREAK.split(text[where.end() :]) if part.strip()]
        if all(lets) and len(lets) <= MAX_NAMES:
            own = [(let[2], let[3]) for let in lets if let]
            named += sorted(own, key=lambda pair: not _is_used(pair[0], [body for _, body in own]))
            text = text[: where.start()]
    for name, body in named:
        glossary = _defining(name, body, glossary)
    notes += [f"{name} = {body.strip()}" for name, body in named]
    return Typed(_bare(text) or text, glossary, tuple(notes), _label(text, glossary))


def _label(text: str, glossary: Glossary) -> Label | None:
    """Before an arrow, the words speak of a step of the working."""
    with suppress(InputError):
        if (opening := _OPENING.match(text.strip())) and opening["noun"] and len(statements(text)) == 1:
            words = text.strip()[opening.start("noun") : max(opening.end("noun"), opening.end("by"))]
            return Label.in_words(words, opening["noun"], opening["by"] or "", glossary)
    return None


def _bare(text: str) -> str:
    text = _REASON.sub("", text.strip())
    opening = _OPENING.match(text)
    return re.sub(r"(?<![.\\])\.$", "", text[opening.end() if opening else 0 :]).strip()


def statements(text: str) -> list[str]:
    """The parts of a chain of arrows. The arrow of a limit is none."""
    cuts = [arrow for arrow in ARROW.finditer(text) if not re.match(r"[^(\[{]*[)\]}]", text[arrow.end() :])]
    starts, ends = [0, *(arrow.end() for arrow in cuts)], [*(arrow.start() for arrow in cuts), len(text)]
    parts = [_bare(text[start:end].strip("$& \n")) for start, end in zip(starts, ends, strict=True)]
    return [part for part in parts if part] or [text] if cuts else [text]


def refuse_bulk(text: str, asked: Formula) -> None:
    """Refuse a huge answer, or one whose derivatives are far more work than the question's, before any is done."""
    if len(re.findall(r"\\?[A-Za-z]+|\d+|[^\s{}]", text)) > MAX_SYMBOLS:
        raise InputError(f"it is over the limit of {MAX_SYMBOLS:,} symbols")
    if max(accumulate((sign in "([") - (sign in ")]") for sign in text), default=0) > MAX_DEPTH:
        raise InputError(f"its brackets are over the limit of {MAX_DEPTH} deep")
    if not re.search(r"grad|nabla|partial|hess|jac|[∇∂']|\bd", text):
        return
    total = 0.0
    for side in split_chain(text, asked.glossary).sides:
        with suppress(InputError):
            total += _bulk(read_answer(side, asked.glossary).node)
    if total > _BULK + 6 * _bulk(asked.node):
        raise InputError("its derivatives are over the limit of work")


def _bulk(root: Node) -> float:
    """About how many nodes a tree's derivatives have, once they are worked out."""

    @cache
    def size(node: Node) -> float:
        inner = min(1 + sum(map(size, node.children)), 1e9)
        return float(inner ** (1.25 + node.order / 4)) if isinstance(node, Derivative) else inner

    return sum(size(node) for node in nodes(root) if isinstance(node, Derivative))


def refuse_words(typed: Typed, answer: Formula | None) -> None:
    """A word that was read as a product of its letters shows that the answer was not understood."""
    names = set(_names(answer)) if answer else set()
    for word in re.findall(r"(?<![\w\\])[A-Za-z][a-z]+(?![\w(])", typed.text):
        strangers = names.intersection(word) - _taken(typed.glossary)
        if word.lower() in ("not", "or", "no") or (len(word) > 2 and len(strangers) > 1):
            raise InputError(f"it has the word {word!r}, which is for a person to read")


def _is_used(name: str, texts: list[str]) -> bool:
    """Whether a name comes again, other than as the left side that it was."""
    return any(re.search(rf"(?<![A-Za-z\\]){re.escape(name)}(?![a-z]|\s*=)", text) for text in texts)


def _defining(name: str, body: str, glossary: Glossary) -> Glossary:
    """The glossary with a new name. One of the question's can only be repeated."""
    left, right = read_answer(name, glossary).node, read_answer(body, glossary)
    if isinstance(left, Symbol) and left.name not in glossary.symbols and left.name not in _names(right):
        return replace(right.glossary, notes=glossary.notes).defining(Definition(left.name, right.node))
    if isinstance(left, Named) and left.shape == right.shape and judge_equal(left, right.node, glossary.hypotheses):
        return glossary
    raise InputError(f"an answer cannot redefine {name}")


def _names(formula: Formula) -> list[str]:
    return [symbol.name for symbol in symbols(formula.node)]


def _taken(glossary: Glossary) -> set[str]:
    names = (*glossary.symbols, *glossary.definitions, *glossary.functions, *glossary.families, *glossary.indices)
    return {name.partition("_")[0] for name in names}


def _refuse_macros(answer: str, glossary: Glossary) -> None:
    """Names are fixed by the glossary. Macros are expanded before names are looked up, so they are checked here."""
    for command in read_macros(answer) if "\\" in answer else ():
        if command in glossary.macros or (len(command) > 2 and command[1:] in _taken(glossary)):
            raise InputError(f"an answer cannot redefine {command}, which the question uses")


def _with_sizes(text: str, glossary: Glossary) -> tuple[str, list[str]]:
    """The text with the question's letter for a size: n for N, and for the only size, its letter for either."""
    sizes = {size for name in glossary.symbols.values() for size in name.shape if isinstance(size, str)}
    aliases = {size.swapcase(): size for size in sizes if size in ("n", "N", "m", "M", "d", "D", "K")}
    aliases |= dict.fromkeys("Nnm", min(sizes)) if len(sizes) == 1 else {}
    notes = []
    for alias, size in aliases.items():
        is_own = re.search(rf"_[{{(]?{alias}\b|\b{alias}\s*(:?=|\^T|\^\{{?\\top)", text)
        if alias not in sizes | _taken(glossary) and size.isalpha() and not is_own:
            text, count = re.subn(rf"(?<![A-Za-z\\']){alias}(?![A-Za-z_])", size, text)
            notes += [f"{alias} was read as {size}"] * bool(count)
    return text, notes
