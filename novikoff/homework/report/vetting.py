"""An author's LaTeX, rewritten in the commands that documents know. Whatever else it holds is shown as text."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cache

from novikoff.documents.inline import harmless
from novikoff.documents.maths.linear import linear
from novikoff.documents.maths.standard import standard, words
from novikoff.documents.maths.symbols import OPERATORS, SYMBOLS
from novikoff.documents.maths.syntax import GRIDS, parse
from novikoff.documents.maths.typst import to_typst_math
from novikoff.documents.model import Math

_LONGEST = 3_000  # characters of one side of a step
_DEEPEST = 25  # braces, which the typesetter nests

_SYNONYMS = {
    **dict.fromkeys([r"\bm", r"\pmb"], r"\boldsymbol"),
    **dict.fromkeys([r"\mathbbm", r"\mathds", r"\Bbb"], r"\mathbb"),
    **dict.fromkeys([r"\textnormal", r"\textup", r"\textsf", r"\textsc", r"\hbox", r"\emph"], r"\text"),
    **dict.fromkeys([r"\nonumber", r"\notag", r"\qedhere", r"\hline", r"\hfill", r"\smash", r"\mathclap"], ""),
    **dict.fromkeys([r"\bf", r"\rm", r"\it", r"\cal", r"\sf", r"\overbrace"], ""),
    r"\mathscr": r"\mathcal",
    r"\cfrac": r"\dfrac",
    r"\coloneqq": ":=",
    r"\lt": "<",
    r"\gt": ">",
    r"\grad": r"\nabla",
    r"\dd": r"\mathrm{d}",
    r"\R": r"\mathbb{R}",
    r"\overrightarrow": r"\vec",
    r"\>": r"\:",
    "\\\n": r"\ ",
    "%": r"\%",
    "#": r"\#",
    "$": r"\$",
    "`": "'",
    '"': "''",
    "\\": r"\backslash",
    "<=": r"\le",
    ">=": r"\ge",
    "!=": r"\ne",
    "||": r"\|",
    "...": r"\dots",
    "grad": r"\nabla",
}
_SAME_GRID = {"split": "aligned", "alignedat": "aligned", "dcases": "cases", "Vmatrix": "vmatrix", "Bmatrix": "matrix"}
_UNSEEN = re.compile(r"\\(?:label|tag|hspace)\*?\s*\{[^{}]*\}|(?<=\\\\)\[[^\]]{0,12}(?:pt|ex|em|mm)\]")
_REMARK = re.compile(r"&&(?=\s*\S)")
_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_WORDS = re.compile(rf"(\\(?:text[a-z]*|[mh]box))\s*{_GROUP}")
_FENCE = re.compile(rf"\\(norm|abs)\*?\s*{_GROUP}")
_CHOOSE = re.compile(r"\{([^{}]*)\\choose\b([^{}]*)\}")
_PHYSICS = re.compile(rf"\\(p?)dv\*?(?:\[(\w)\])?{_GROUP}(?:{_GROUP})?")
_TYPED_SCRIPT = re.compile(r"(?<=\^)(?:-\d+|\d\d+|\([^()]*\))")
_TOKEN = re.compile(r"\\(begin|end)\s*\{([A-Za-z]*)\*?\}|\\[A-Za-z]+|\\.|[A-Za-z]+|[<>!]=|\|\||\.\.\.|.", re.DOTALL)
_RELATION = re.compile(r"[\s&]*(:=|[<>!]=|[^\\\s]|\\[A-Za-z]+)(?![=>_^-])[\s&]*")


def relation(source: str) -> tuple[str, str]:
    r"""The relation that a piece of a row opens with, if any, and the rest.

    >>> relation("&<= x"), relation("x")
    (('\\le', 'x'), ('', 'x'))
    """
    if found := _RELATION.match(source):
        sign = _SYNONYMS.get(found[1], found[1])
        if sign == ":=" or (sign in SYMBOLS and SYMBOLS[sign].kind == "relation"):
            return sign, source[found.end() :]
    return "", source


def vetted(source: str) -> Math:
    r"""A formula that is safe in every format.

    >>> print(vetted(r"\bm{x} &+ \input{y} \label{z}").latex)
    \boldsymbol{x} + \operatorname{input}{y}
    """
    source = harmless(source)
    if len(source) <= _LONGEST:
        plain = _REMARK.sub(r"\\quad ", _WORDS.sub(_maths_apart, _UNSEEN.sub("", source)))
        for _ in range(3):
            plain = _FENCE.sub(
                lambda found: r"\left{0} {1} \right{0} ".format("|" if found[1] == "abs" else r"\|", found[2]), plain
            )
        plain = _PHYSICS.sub(_derivative, _CHOOSE.sub(r"\\binom{\1}{\2}", plain))
        if "\\" not in plain:
            plain = _TYPED_SCRIPT.sub(r"{\g<0>}", plain)
        # A row of a long formula may hold just one of a pair of brackets.
        for attempt in (plain, re.sub(r"\\(?:left|right)(?![A-Za-z])\s*\.?", " ", plain)):
            with suppress(ValueError, KeyError, RecursionError):
                to_typst_math(latex := standard(parse(_rewritten(attempt))))
                linear(latex, False)
                return Math(latex)
    text = " ".join(source.split())
    text = text if len(text) <= 80 else text[:77] + "..."
    return Math(words(re.sub(r"[^A-Za-z0-9 ()+=,.<>|/*-]", " ", text), r"\texttt"), text, text)


def _maths_apart(found: re.Match[str]) -> str:
    """Words with formulas among them, as one formula with words in it."""
    parts = re.split(r"(?<!\\)\$|\\[()]", found[2])
    if len(parts) == 1 or len(parts) % 2 == 0:
        return found[0]
    return "{" + "".join(part if k % 2 else f"{found[1]}{{{part}}}" for k, part in enumerate(parts) if part) + "}"


def _derivative(found: re.Match[str]) -> str:
    d, order = r"\partial" if found[1] else r"\mathrm{d}", f"^{found[2]}" if found[2] else ""
    top, bottom = ("", found[3]) if found[4] is None else (found[3], found[4])
    return rf"\frac{{{d}{order} {top}}}{{{d} {{{bottom}}}{order}}}"


@cache
def _is_known(command: str) -> bool:
    try:
        parse(command + "{x}{x}")
    except (ValueError, KeyError) as error:
        return "do not know" not in str(error)
    return True


def _rewritten(source: str) -> str:
    out: list[str] = []
    grids: list[bool] = []  # for each open environment, whether it is kept
    braces: list[str] = []  # for each open one, the command before it
    for found in _TOKEN.finditer(source):
        token = found[0]
        in_words = any(command.startswith((r"\text", r"\mbox", r"\operatorname")) for command in braces)
        if token == "{":
            braces.append(
                "".join(out[-2:]).strip(" *").rpartition(" ")[2]
                if out and out[-1].strip() in "*"
                else "".join(out[-1:])
            )
        elif token == "}":
            if not braces:
                raise ValueError("unbalanced")
            braces.pop()
        elif in_words:
            token = _in_words(token)
        elif found[1]:
            name = _SAME_GRID.get(found[2], found[2])
            if found[1] == "begin":
                grids.append(name in GRIDS and name not in ("aligned", "gathered", "substack"))
            kept = grids[-1] if found[1] == "begin" else bool(grids) and grids.pop()
            token = rf"\{found[1]}{{{name}}}" * kept
        elif token in ("&", "\\\\"):
            token = token if any(grids) or any(command.startswith(r"\substack") for command in braces) else ""
        else:
            token = _in_maths(token)
        if len(braces) + len(grids) > _DEEPEST:
            raise ValueError("too deep")
        out.append(token)
    if braces or any(grids) or "^^" in (latex := " ".join("".join(out).split())):
        raise ValueError("unbalanced")
    return latex + " " * latex.endswith("\\") * (not latex.endswith("\\\\"))


def _in_words(token: str) -> str:
    if token in ("$", "^", "_", "#", "%", "&"):
        return ""
    if token.startswith("\\"):
        return SYMBOLS[token].ascii.strip("\\{}%#&_$") + " " if token in SYMBOLS else " "
    return token


def _in_maths(token: str) -> str:
    token = _SYNONYMS.get(token, token)
    if token.isalpha() and len(token) > 1 and (f"\\{token}" in SYMBOLS or token in OPERATORS):
        token = f"\\{token}"  # as plain text spells theta and log
    if not re.fullmatch(r"\\(?:[A-Za-z]+|.)", token):
        return token
    if token == r"\right" or _is_known(token):
        return token + " " * token[-1].isalpha()
    return rf"\operatorname{{{token[1:]}}}" if token[1:].isalpha() else ""
