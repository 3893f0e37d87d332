"""How plain text, Unicode and LaTeX spell each construct. Where brackets go is decided in `printer`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum
from fractions import Fraction
from typing import ClassVar, NamedTuple

from symbolic.terms import names
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.glossary import Glossary
from symbolic.terms.shapes import Shape, is_matrix
from symbolic.terms.tree import Derivative


class Level(IntEnum):
    """How tightly a piece of text holds together."""

    CLAIM = -1  # a <= b
    SUM = 0  # a + b
    SIGNED = 1  # -a b
    QUOTIENT = 2  # a / b, a .* b
    PRODUCT = 3  # a b
    LOOSE = 4  # x .^ 2, and a built-up fraction: a factor, but not one to put a script on
    RAISED = 5  # x^T
    LOWERED = 6  # x_i
    ATOM = 7


class Piece(NamedTuple):
    """Printed text. An `open` piece, such as `sum_i x_i`, would swallow a factor written after it."""

    text: str
    level: Level = Level.ATOM
    open: bool = False


class Plain:
    """ASCII text, as one would type it."""

    minus, times, hadamard, entry_divide, member = "-", " * ", " .* ", " ./ ", " in "
    transposed, pseudo_inverse = "T", ""
    operators: ClassVar = {"sum": "sum", "prod": "prod"}
    relations: ClassVar[dict[str, str]] = {">>=": r"\succeq", ">>": r"\succ", "<<=": r"\preceq", "<<": r"\prec"}
    dresses_samples = False  # whether the author's x^{(i)} is kept
    shows_ranges = False  # whether a sum states its range even where its body implies it
    opens_optima = False  # whether what is minimised may stand without brackets
    bars, such_that = "||", ": "

    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary

    def pick(self, plain: str, unicode: str, latex: str) -> str:
        """This dialect's own spelling, of three."""
        return plain

    def words(self, text: str) -> str:
        return text

    def is_taken(self, name: str) -> bool:
        """Whether the author uses this name, so that it cannot have its usual meaning."""
        glossary = self.glossary
        tables = glossary.symbols, glossary.definitions, glossary.families, glossary.functions
        return any(name in table for table in tables)

    def name(self, name: str) -> Piece:
        return Piece(name, _level_of(re.sub("_(hat|tilde|bar|star)$", "", name)))

    def letter(self, name: str) -> str:
        return name

    def brackets(self, text: str) -> str:
        return f"({text})"

    def beside(self, left: str, right: str) -> str:
        """What stands between two factors."""
        return self.times if right[0].isdigit() else " "

    def below(self, text: str) -> str:
        return names.script("_", text)

    def above(self, text: str) -> str:
        if re.fullmatch(r"-?(\d+|T)", text):
            return "^" + text
        return f"^({text})" if re.fullmatch(r"-?\d+/\d+", text) else names.script("^", text)

    def fraction(self, top: str, bottom: str) -> Piece | None:
        """A built-up fraction, in a dialect that has them."""
        return None

    def ratio(self, value: Fraction) -> Piece:
        return Piece(f"{value.numerator}/{value.denominator}", Level.QUOTIENT)

    def entry_power(self, base: str, exponent: Piece) -> Piece:
        whole = exponent.level >= Level.LOWERED or re.fullmatch(r".\d+", exponent.text)
        return Piece(f"{base} .^ {exponent.text if whole else self.brackets(exponent.text)}", Level.LOOSE)

    def function(self, name: str) -> str:
        return name

    def call(self, name: str, *arguments: str) -> Piece:
        return Piece(self.function(name) + self.brackets(", ".join(arguments)))

    def apply(self, name: str, argument: str, shape: Shape) -> Piece:
        return self.call(name, argument)

    def norm(self, text: str) -> str:
        return self.bars + (self.brackets(text) if self.bars in text else text) + self.bars

    def indicator(self, text: str) -> str:
        return f"[{text}]"

    def filled(self, word: str, sizes: Sequence[str]) -> Piece:
        """`ones` or `zeros`, with the sizes that its place does not fix."""
        return Piece(f"{word}({', '.join(sizes)})" if sizes else word)

    def block(self, rows: Sequence[Sequence[str]], *, column_of_scalars: bool) -> Piece:
        if column_of_scalars:
            return Piece(f"[{', '.join(row[0] for row in rows)}]{self.above(self.transposed)}", Level.RAISED)
        if len(rows) > 1 and len(rows[0]) == 1:
            return Piece(f"[{'; '.join(row[0] for row in rows)}]")
        return Piece("[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]")

    def differential(self, text: str) -> str:
        return "d" + text

    def derivative(self, node: Derivative, arg: Piece, variable: str) -> Piece:
        word = "hess" if node.order == 2 else "grad" if node.arg.is_scalar or node.variable.is_scalar else "jac"
        return Piece(f"{word}{self.below(variable)}({arg.text})")

    def evaluated(self, text: str, where: str) -> Piece:
        return Piece(f"{text}|_{{{where}}}", Level.LOOSE)

    def optimum(self, word: str, below: str, arg: Piece) -> Piece:
        """`min`, `max`, `argmin` or `argmax`, with what stands under it."""
        return Piece(f"{word}{names.script('_', below)}({arg.text})", Level.LOOSE, open=True)


class Unicode(Plain):
    """Text for a terminal: Greek letters, and small scripts where Unicode has them."""

    minus, times, hadamard, entry_divide, member = "−", " · ", " ⊙ ", " ⊘ ", " ∈ "
    pseudo_inverse = "+"
    operators: ClassVar = {"sum": "∑", "prod": "∏"}
    relations: ClassVar = {"<=": "≤", ">=": "≥", "!=": "≠", ">>=": "⪰", ">>": "≻", "<<=": "⪯", "<<": "≺"}
    bars = "‖"

    def pick(self, plain: str, unicode: str, latex: str) -> str:
        return unicode

    def name(self, name: str) -> Piece:
        return Piece(self.letter(name), _level_of(names.latex(name)))

    def letter(self, name: str) -> str:
        return names.unicode(name)

    def below(self, text: str) -> str:
        return names.small("_", text) or super().below(text)

    def above(self, text: str) -> str:
        return names.small("^", text.replace(self.minus, "-")) or super().above(text)

    def function(self, name: str) -> str:
        return "σ" if name == "sigmoid" and not self.is_taken("sigma") else name

    def derivative(self, node: Derivative, arg: Piece, variable: str) -> Piece:
        twice, short = "²" * (node.order == 2), arg.level >= Level.LOWERED and not {"(", " "} & set(arg.text)
        if node.arg.is_scalar and not (node.variable.is_scalar and short):
            operand = f" {arg.text}" if short else f"({arg.text})"
            return Piece(f"∇{self.below(variable)}{twice}{operand}", Level.LOOSE, open=True)
        if short:
            return Piece(f"∂{twice}{arg.text}/∂{variable}{twice}", Level.SUM)
        return super().derivative(node, arg, variable)


_TALL = re.compile(r"\\(?:frac|sum|prod|int|binom|begin|left)(?![a-z])")
_SCRIPT = re.compile(r"[_^]")
_SET_APART = re.compile(r"\\mathrm\{|\\mathbf\{1\}(?:\\left)?\[")  # a differential, a word or an indicator
_BUILT_IN = frozenset({"det", "max", "min", "lim"})
_SHORT = 40  # characters of LaTeX that still read well as an exponent of e


def _level_of(latex: str) -> Level:
    return Level.RAISED if "^" in latex or "'" in latex else Level.LOWERED if "_" in latex else Level.ATOM


def _fenced(left: str, text: str, right: str) -> str:
    if _TALL.search(text):
        return rf"\left{left} {text} \right{right}"
    return f"{left} {text} {right}" if left[-1].isalpha() else left + text + right


class Latex(Plain):
    """LaTeX that needs only amsmath and amssymb."""

    times, hadamard, entry_divide, member = r" \cdot ", r" \odot ", r" \oslash ", r" \in "
    transposed, pseudo_inverse = r"\top", "+"
    operators: ClassVar = {"sum": r"\sum", "prod": r"\prod"}
    relations: ClassVar = Plain.relations | {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
    dresses_samples = shows_ranges = opens_optima = True
    such_that = r" \,:\, "

    def pick(self, plain: str, unicode: str, latex: str) -> str:
        return latex

    def words(self, text: str) -> str:
        return rf"\text{{{text}}}"

    def name(self, name: str) -> Piece:
        text = self.glossary.spellings.get(name) or names.latex(name)
        return Piece(text, _level_of(text))

    def letter(self, name: str) -> str:
        return names.latex(name)

    def brackets(self, text: str) -> str:
        return _fenced("(", text, ")")

    def beside(self, left: str, right: str) -> str:
        if right[0].isdigit():
            return self.times
        return r" \, " if (_SET_APART.match(left) or _SET_APART.match(right)) and not left.isdigit() else " "

    def below(self, text: str) -> str:
        return "_" + text if len(text) == 1 else f"_{{{text}}}"

    def above(self, text: str) -> str:
        text = re.sub(r"^(-?)\\frac\{(\d+)\}\{(\d+)\}$", r"\1\2/\3", text)
        return "^" + text if len(text) == 1 or text == self.transposed else f"^{{{text}}}"

    def fraction(self, top: str, bottom: str) -> Piece:
        return Piece(rf"\frac{{{top}}}{{{bottom}}}", Level.LOOSE)

    def ratio(self, value: Fraction) -> Piece:
        return self.fraction(str(value.numerator), str(value.denominator))

    def entry_power(self, base: str, exponent: Piece) -> Piece:
        text = exponent.text if exponent.level >= Level.LOOSE else self.brackets(exponent.text)
        return Piece(rf"{base}^{{\circ {text}}}", Level.RAISED)

    def function(self, name: str) -> str:
        if name in FUNCTIONS and not (name == "sigmoid" and self.is_taken("sigma")):
            return FUNCTIONS[name].latex
        return f"\\{name}" if name in _BUILT_IN else rf"\operatorname{{{name}}}"

    def apply(self, name: str, argument: str, shape: Shape) -> Piece:
        if name == "sqrt":
            return Piece(rf"\sqrt{{{argument}}}", Level.RAISED)
        if name == "abs" and not is_matrix(shape):  # bars round a matrix are its determinant
            return Piece(_fenced(r"\lvert", argument, r"\rvert"))
        fits = len(argument) <= _SHORT and not _TALL.search(argument) and "e^" not in argument
        if name == "exp" and shape == (1, 1) and fits and not any(map(self.is_taken, "eT")):
            return Piece(f"e^{{{argument}}}", Level.RAISED)
        return self.call(name, argument)

    def norm(self, text: str) -> str:
        return _fenced(r"\lVert", text, r"\rVert")

    def indicator(self, text: str) -> str:
        return r"\mathbf{1}" + _fenced("[", text, "]")

    def filled(self, word: str, sizes: Sequence[str]) -> Piece:
        digit = r"\mathbf{1}" if word == "ones" else r"\mathbf{0}"
        return Piece(digit + self.below(r" \times ".join(sizes)), Level.LOWERED) if sizes else Piece(digit)

    def block(self, rows: Sequence[Sequence[str]], *, column_of_scalars: bool) -> Piece:
        lines = r" \\ ".join(" & ".join(row) for row in rows)
        return Piece(rf"\begin{{bmatrix}} {lines} \end{{bmatrix}}")

    def differential(self, text: str) -> str:
        return r"\mathrm{d}" + text

    def _operand(self, operator: str, arg: Piece) -> Piece:
        text = arg.text if arg.level > Level.LOOSE else self.brackets(arg.text)
        return Piece(f"{operator} {text}", Level.LOOSE, open=True)

    def derivative(self, node: Derivative, arg: Piece, variable: str) -> Piece:
        twice = "^2" * (node.order == 2)
        if (node.arg.is_scalar and not node.variable.is_scalar) or (twice and _SCRIPT.search(variable)):
            return self._operand(rf"\nabla{self.below(variable)}{twice}", arg)
        bottom = rf"\partial {variable}{twice}"
        if arg.level >= Level.LOWERED and "(" not in arg.text and " " not in arg.text:
            return self.fraction(rf"\partial{twice} {arg.text}", bottom)
        return self._operand(self.fraction(rf"\partial{twice}", bottom).text, arg)

    def evaluated(self, text: str, where: str) -> Piece:
        return Piece(rf"\left. {text} \right|_{{{where}}}", Level.LOOSE, open=True)

    def optimum(self, word: str, below: str, arg: Piece) -> Piece:
        return self._operand("\\" + word.replace("arg", "arg\\") + self.below(below), arg)
