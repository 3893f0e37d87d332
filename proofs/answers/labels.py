"""What the label before an answer names: the thing asked for, an entry or the transpose of it, or something else."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from proofs.answers.names import known_names, syntax_of
from symbolic import reader
from symbolic.formula import Formula
from symbolic.reader.grammar.syntax import Call, Name, Slope, Subscripted, Syntax, Use, bare
from symbolic.terms import build
from symbolic.terms.binders import Extremum, Optimiser
from symbolic.terms.derived import Stack
from symbolic.terms.glossary import Glossary
from symbolic.terms.tree import Derivative, Entry, Index, Named, Node, Symbol, Transpose
from symbolic.terms.walk import free_indices, unfold

_ORDERS = {"grad": 1, "hess": 2}  # of words, by their start


@dataclass(frozen=True)
class Label:
    """It is taken from the syntax, since the L of `dL/dw` need have no meaning in the question."""

    text: str
    name: Name | None = None  # what is named, or differentiated
    order: int = 0
    by: tuple[Name, ...] = ()
    lower: tuple[str, ...] = ()  # the subscripts of the whole, as in `(\nabla L)_j`
    is_transposed: bool = False
    is_optimiser: bool = False

    @staticmethod
    def read(side: reader.Side, glossary: Glossary) -> Label:
        first = side.tokens[0].text.lower() if side.tokens else ""
        label = Label(side.text.strip(), is_optimiser=first.startswith("arg"))
        parsed = syntax_of(side, glossary)
        return label._with(parsed.root) if parsed else replace(label, order=_ORDERS.get(first[:4], 0))

    @staticmethod
    def in_words(text: str, noun: str, variable: str, glossary: Glossary) -> Label:
        """The label that words such as "the Hessian with respect to w" amount to."""
        sides = reader.split_chain(variable, glossary).sides if variable else ()
        name, order = Label.read(sides[0], glossary).name if sides else None, _ORDERS.get(noun.lower()[:4], 0)
        return Label(text, order=order, by=(name,)) if order and name else Label(text, name, order)

    def _with(self, syntax: Syntax) -> Label:
        match part := bare(syntax):
            case Name():
                return replace(self, name=part)
            case Use():
                return replace(self, name=part.name, order=self.order + part.primes)
            case Subscripted():
                return replace(self, lower=part.lower)._with(part.base)
            case Call(function="transpose", option="'") if not self.order:
                inner = self._with(part.arguments[0])
                return replace(inner, order=inner.order + 1)
            case Call(function="transpose"):
                return replace(self, is_transposed=not self.is_transposed)._with(part.arguments[0])
            case Slope():
                by = part.variable
                by = by.arguments[0] if isinstance(by, Call) and by.function == "transpose" else by
                names = (by,) * part.order if isinstance(by, Name) else ()
                return replace(self, order=self.order + part.order, by=(*names, *self.by))._with(part.body)
        return self

    def is_of_part(self, asked: Formula) -> bool:
        """Whether it names entries or the transpose of the derivative of a new name, or of the question's function."""
        if not (self.order and self.name) or asked.node.is_scalar or not (self.is_transposed or self._letters(asked)):
            return False
        own = asked.glossary.definitions.get(self.name.full) or asked.glossary.definitions.get(self.name.stem)
        if own and isinstance(asked.node, Derivative):
            return unfold(own.body) is unfold(asked.node.arg)
        return known_names(asked.glossary).isdisjoint([self.name.full, self.name.stem])

    def _letters(self, asked: Formula) -> list[str]:
        """The indices of an entry, if there is one for each side of what is asked for."""
        known = known_names(asked.glossary)
        scripts = [each for name in (self.name, *self.by) if name and name.full not in known for each in name.lower]
        count = sum(size != 1 for size in asked.shape)
        letters = list(self.lower or scripts[-count:])
        is_entry = 0 < count == len(letters) == len(set(letters)) and all(len(k) == 1 and k.isalpha() for k in letters)
        return letters if is_entry and {k.name for k in free_indices(asked.node)}.isdisjoint(letters) else []

    def wholes(self, sides: Sequence[Formula], asked: Formula) -> list[Formula]:
        """The vectors or matrices of which these sides are the labelled entry or transpose, if all of them are."""
        found = [whole for side in sides if (whole := self._whole(side, asked)) and whole.shape == asked.shape]
        return found if len(found) == len(sides) else []

    def _whole(self, side: Formula, asked: Formula) -> Formula | None:
        if not (letters := self._letters(asked)):
            is_turned = self.is_transposed and self.order and not side.node.is_scalar
            return Formula(build.transpose(side.node), side.glossary) if is_turned else None
        axes = [axis for axis, size in enumerate(asked.shape) if size != 1]
        indices = [Index(letter, asked.shape[axis]) for letter, axis in zip(letters, axes, strict=True)]
        used = [index for index in free_indices(side.node) if index.name in letters]
        if not side.node.is_scalar or not set(used) <= set(indices) or not (used or self.order):
            return None
        node = side.node
        for index, axis in reversed(list(zip(indices, axes, strict=True))):
            node = Stack(index, node, bool(axis))
        free = {name: index for name, index in side.glossary.indices.items() if name not in letters}
        return Formula(node, replace(side.glossary, indices=free))

    def conflict(self, asked: Formula, is_point: bool = False) -> str:
        """How the label differs from what is asked for, or "". `is_point` if the answer was taken for an optimiser."""
        node, named = asked.node, self._meant(self.name, asked.glossary)
        is_mean = self.name is not None and self.name.accent == "bar"
        if isinstance(node, Derivative):
            return self._beside_derivative(node, asked)
        if isinstance(node, Optimiser) or (isinstance(node, Extremum) and is_point):
            is_other = named not in ("", node.variable.name) and not self.order and not is_mean
            return f"speaks of {named}, and the unknown is {node.variable.name}" * is_other
        if isinstance(node, Extremum):
            is_other = bool(named) and named not in {*asked.glossary.definitions, *asked.glossary.functions}
            return "does not name the best value" * ((is_other and not is_mean) or self.is_optimiser or self.order > 0)
        return ""

    def _beside_derivative(self, node: Derivative, asked: Formula) -> str:
        variables = _variables(node)
        names = [_base(variable) for variable in variables]
        if self.order and self.order != len(variables):
            return f"is a derivative of order {self.order}, and that of order {len(variables)} is asked for"
        written = [name for name in (self.by if self.order else [self.name]) if name]
        for name in written:
            if not (meant := self._meant(name, asked.glossary)):
                continue
            fitting = [k for k, variable in enumerate(variables) if _is_named(variable, name, meant, asked.glossary)]
            if not fitting:
                by = " and ".join(dict.fromkeys(str(Formula(each, asked.glossary)) for each in _variables(node)))
                return f"speaks of {name.full if meant in names else meant}, and the derivative is by {by}"
            del variables[fitting[0]]
        return ""

    def part(self, asked: Formula) -> str:
        """How the label differs from the whole derivative that is asked for, or ""."""
        is_marked = self.is_transposed or self.lower or any(name.lower for name in self.by)
        if not (isinstance(asked.node, Derivative) and is_marked and self.is_of_part(asked)):
            return ""
        return "names a transpose" if self.is_transposed else "names one entry"

    @staticmethod
    def _meant(name: Name | None, glossary: Glossary) -> str:
        """The question's name of which this is a form: y for `y_hat`. A letter of the author's own means none."""
        known, words = known_names(glossary), name.full.replace("^", "_^").split("_") if name else []
        forms = ("_".join(words[:k]).replace("_^", "^") for k in range(len(words), 0, -1))
        return next((form for form in forms if form in known), "")


def _variables(node: Node) -> list[Node]:
    return [*_variables(node.arg), *[node.variable] * node.order] if isinstance(node, Derivative) else []


def _base(variable: Node) -> str:
    while isinstance(variable, Entry | Transpose):
        variable = variable.arg
    return variable.name if isinstance(variable, Symbol | Named) else str(Formula(variable, Glossary()))


def _is_named(variable: Node, name: Name, meant: str, glossary: Glossary) -> bool:
    """Whether a name is the variable's. `x_i` is of the matrix X, and `w_2` is not `w_1`."""
    if _base(variable) not in (meant, glossary.families[meant].matrix.name if meant in glossary.families else meant):
        return False
    if not (isinstance(variable, Entry) and variable.is_scalar and name.lower):
        return True
    return "".join(name.lower).endswith("".join(str(Formula(at, glossary)) for at in variable.children[1:]))
