"""Hypothesis strategies for random well-shaped trees over one fixed glossary.

    @given(trees(("d", 1), smooth=True, everywhere=True))
    def test_something(node): ...

Trees are built to the wanted shape, never filtered, and shrink towards single names.
"""

from fractions import Fraction

from hypothesis import strategies as st

from symbolic.formula import Formula
from symbolic.terms import build, tree
from symbolic.terms.build import ONE, add, dot, mul, number, symbol, transpose
from symbolic.terms.functions import FUNCTIONS
from symbolic.terms.glossary import Definition, Family, Glossary
from symbolic.terms.shapes import SCALAR, is_column, is_matrix, summands
from symbolic.terms.walk import substitute

SYMBOLS = {
    s.name: s
    for s in [
        symbol("b"),
        symbol("eta"),
        symbol("lambda", properties=["positive"]),
        symbol("w", "d"),
        symbol("theta", "d"),
        symbol("v", "d", properties=["positive"]),
        symbol("z", "n"),
        symbol("y", "n", properties=["signs"]),
        symbol("u", "k"),
        symbol("p", "k", properties=["probability"]),
        symbol("X", "n", "d"),
        symbol("W_1", "k", "d"),
        symbol("Y", "n", "k"),
        symbol("A", "d", "d"),
        symbol("S", "d", "d", ["symmetric"]),
        symbol("Sigma", "d", "d", ["positive definite"]),
        symbol("B", "n", "n"),
        symbol("D", "n", "n", ["diagonal"]),
        symbol("C", "k", "k"),
        symbol("Q", "k", "k", ["orthogonal"]),
        symbol("M", "n", properties=["subset"]),
    ]
}
SIZES = {"n": 4, "d": 3, "k": 2}  # one choice of sizes, all unequal
VARIABLES = [SYMBOLS[name] for name in ("b", "w", "z", "X", "W_1", "A", "S")]  # one of each kind to differentiate by
SHAPES = [SCALAR, ("d", 1), ("n", 1), (1, "d"), ("d", "d"), ("n", "d"), ("d", "k"), (2, 1), (2, 2)]

_X, _W, _I = SYMBOLS["X"], SYMBOLS["w"], tree.Index("i", "n")
_DEFINITIONS = [
    Definition("r", build.sub(mul(_X, _W), SYMBOLS["z"])),
    Definition("g", add(dot(_W, build.sample(_X, _I)), SYMBOLS["b"]), indices=(_I,)),
    Definition("J", mul(transpose(_W), SYMBOLS["A"], _W), parameters=(_W,)),
]
GLOSSARY = Glossary(
    symbols=SYMBOLS,
    definitions={d.name: d for d in _DEFINITIONS},
    families={"x": Family("x", _X, "rows", "i"), "c": Family("c", SYMBOLS["W_1"], "columns", "j")},
)

_NUMBERS = [number(Fraction(text)) for text in ("2", "1", "-1", "3", "1/2", "-2", "-3/2", "1/10")]
_INNER = ["d", "n", "k", "d", "n", 2, "d+1"]
_RELATIONS = ["<", "<=", ">", ">="]


class _Grower:
    """Draws one tree. Each `_kind` method makes a node of that kind in the wanted shape, from smaller trees."""

    def __init__(self, draw, smooth, everywhere, named):
        self.draw, self.smooth, self.everywhere, self.named = draw, smooth, everywhere, named
        self.indices = []
        self.depth = 0

    def pick(self, options):
        return options[self.draw(st.integers(0, len(options) - 1))]

    def grow(self, shape):
        if self.depth <= 0:
            return self.leaf(shape)
        self.depth -= 1
        node = self.pick(self.kinds(shape))(shape)
        self.depth += 1
        return node

    def kinds(self, shape):
        kinds = [self.leaf, self._add, self._sub, self._scale, self._chain, self._chain, self._apply, self._div]
        kinds += [self._power, self._sum, self._entry]
        kinds += [] if self.smooth else [self._extreme, self._indicator]
        if shape == SCALAR:
            kinds += [self._trace, self._det, self._total, self._norm, self._logsumexp, self._product]
            return kinds + [self._call] * self.named
        kinds += [self._hadamard, self._transpose]
        if is_column(shape):
            kinds += [self._softmax, self._diagonal]
        elif shape[0] == shape[1]:
            kinds += [self._inverse, self._matrix_power, self._diag]
        elif is_matrix(shape) and not self.everywhere:
            kinds += [self._pseudo_inverse]
        return kinds

    def leaf(self, shape):
        rows, columns = shape
        if any(dim == 2 or len(summands(dim)) > 1 for dim in shape):
            heights, widths = ([1, 1] if dim == 2 else summands(dim) for dim in shape)
            return tree.Block(tuple(self.leaf((h, w)) for h in heights for w in widths), len(widths))
        plain = [s for s in SYMBOLS.values() if not s.has("subset")]
        plain += [tree.Named("r", _DEFINITIONS[0].body, (), ())] * self.named
        options = [s for s in plain if s.shape == shape] or [transpose(s) for s in plain if s.shape == shape[::-1]]
        options *= 2
        for index in self.indices:
            options += 2 * self.parts_at(index, shape)
        if shape == SCALAR:
            return self.pick([*options, *_NUMBERS, tree.Size("n"), tree.Pi()])
        constants = [build.ones(shape), *[build.identity(rows)] * (rows == columns)]
        return self.pick(options * 2 + constants + [build.zeros(shape)])

    def parts_at(self, index, shape):
        """The entries, rows and columns of names that an index can pick."""
        arrays = [s for s in SYMBOLS.values() if not s.has("subset")] + [build.identity(index.size)]
        parts = [tree.Entry(a, index, None) for a in arrays if a.shape[0] == index.size]
        parts += [tree.Entry(a, None, index) for a in arrays if a.shape[1] == index.size]
        parts += [transpose(part) for part in parts if part.shape[0] == 1 and part.shape != SCALAR]
        parts += [tree.Entry(a, index, j) for j in self.indices for a in arrays if a.shape == (index.size, j.size)]
        if self.named and index.size == "n":
            parts.append(tree.Named("g", substitute(_DEFINITIONS[1].body, {_I: index}), (), (index,)))
        return [part for part in parts if part.shape == shape]

    def positive(self, shape):
        node = self.grow(shape)
        return add(ONE, build.power(node, 2)) if self.everywhere else node

    def invertible(self, side):
        node = self.grow((side, side))
        return add(mul(transpose(node), node), build.identity(side)) if self.everywhere else node

    def either(self, shape):
        """An operand of an entry-by-entry operation: of the shape, or a scalar."""
        return self.grow(self.pick([shape, SCALAR]))

    def square(self):
        side = self.pick(_INNER)
        return self.grow((side, side))

    def array(self):
        return self.grow((self.pick(_INNER), self.pick([1, "d", "k"])))

    def _add(self, shape):
        return add(self.grow(shape), self.grow(shape) if is_matrix(shape) else self.either(shape))

    def _sub(self, shape):
        return build.sub(self.grow(shape), self.grow(shape))

    def _scale(self, shape):
        factors = [self.grow(SCALAR), self.grow(shape)]
        return mul(*self.pick([factors, factors, factors[::-1]]))

    def _chain(self, shape):
        inner = self.pick([*_INNER, *[1] * is_matrix(shape)])
        return mul(self.grow((shape[0], inner)), self.grow((inner, shape[1])))

    def _hadamard(self, shape):
        return build.hadamard(self.grow(shape), self.grow(shape))

    def _div(self, shape):
        below = self.pick([SCALAR, shape])
        return build.div(self.grow(shape) if below == SCALAR else self.either(shape), self.positive(below))

    def _power(self, shape):
        exponent = self.pick([2, 3, -1, Fraction(1, 2), Fraction(-3, 2), SYMBOLS["eta"]])
        return build.power(self.grow(shape) if exponent in (2, 3) else self.positive(shape), exponent)

    def _apply(self, shape):
        rows = [f for f in FUNCTIONS.values() if not (self.smooth and f.kink)]
        function = self.pick([f for f in rows if not (self.everywhere and f.name == "tan")])
        return tree.Apply(function.name, self.grow(shape) if function.domain == "real" else self.positive(shape))

    def _extreme(self, shape):
        return tree.Extreme(self.pick(["max", "min"]), self.either(shape), self.grow(shape))

    def _indicator(self, shape):
        return tree.Indicator(self.pick(_RELATIONS), self.grow(shape), self.either(shape))

    def _transpose(self, shape):
        return transpose(self.grow(shape[::-1]))

    def _inverse(self, shape):
        return tree.Inverse(self.invertible(shape[0]))

    def _pseudo_inverse(self, shape):
        # Of a name, whose rank is full: where the rank drops, the pseudo-inverse jumps.
        named = [s for s in SYMBOLS.values() if s.shape == shape[::-1]]
        named += [transpose(s) for s in SYMBOLS.values() if s.shape == shape]
        return tree.PseudoInverse(self.pick(named)) if named else self.leaf(shape)

    def _matrix_power(self, shape):
        return tree.MatrixPower(self.grow(shape), self.pick([2, 3]))

    def _diag(self, shape):
        return tree.DiagMatrix(self.grow((shape[0], 1)))

    def _diagonal(self, shape):
        return tree.Diagonal(self.grow((shape[0], shape[0])))

    def _softmax(self, shape):
        return tree.Softmax(self.grow(shape))

    def _trace(self, shape):
        return tree.Trace(self.square())

    def _det(self, shape):
        # The derivative of a determinant is written with an inverse.
        return tree.Det(self.invertible(self.pick(_INNER)))

    def _total(self, shape):
        return tree.Total(self.array())

    def _logsumexp(self, shape):
        return tree.LogSumExp(self.grow((self.pick(_INNER), 1)))

    def _norm(self, shape):
        arg = self.array()
        order = 2 if self.smooth or is_matrix(arg.shape) else self.pick([2, 1, 3])
        if self.smooth and self.everywhere:  # a norm has a kink at 0
            away = tree.Norm(tree.Apply("cosh", arg), Fraction(2))
            return self.pick([build.power(tree.Norm(arg, Fraction(2)), 2), away])
        return tree.Norm(arg, Fraction(order))

    def _entry(self, shape):
        position = self.pick([*self.indices, ONE])
        size = position.size if position is not ONE else self.pick(["d", "n"])
        if shape[0] == 1:
            return tree.Entry(self.grow((size, shape[1])), position, None)
        return tree.Entry(self.grow((shape[0], size)), None, position) if shape[1] == 1 else self.leaf(shape)

    def _call(self, shape):
        argument = self.grow(_W.shape)
        return tree.Named("J", substitute(_DEFINITIONS[2].body, {_W: argument}), (argument,), ())

    def over(self, kind, shape):
        taken = {index.name for index in self.indices}
        letter = next((letter for letter in "ijlt" if letter not in taken), None)
        if letter is None:
            return self.leaf(shape)
        index = tree.Index(letter, self.pick(["n", "n", "d", "k"]))
        choices = [(), (), ()]
        choices += [(tree.Entry(SYMBOLS["M"], index, None),)] if index.size == "n" else []
        choices += [(tree.Indicator(r, index, i),) for i in self.indices if i.size == index.size for r in ("<", "!=")]
        self.indices.append(index)
        body = self.grow(shape)
        conditions = self.pick(choices if self.smooth else [*choices, None])
        if conditions is None:
            conditions = (self._indicator(SCALAR),)
        self.indices.pop()
        return kind(index, body, conditions)

    def _sum(self, shape):
        return self.over(tree.Sum, shape)

    def _product(self, shape):
        return self.over(tree.Product, shape)


@st.composite
def trees(draw, shape=None, *, depth=3, smooth=False, everywhere=False, named=True, indices=()):
    """Trees over GLOSSARY, of `shape` or of any of SHAPES, nested about `depth` deep.

    smooth: no kinks or jumps (no abs, sign, relu, max, indicator or 1-norm).
    everywhere: the value exists at every point: logarithms and divisors are 1 + a square, inverted matrices are
        positive definite. It can still overflow, as exp(exp(exp(x))) does.
    named: use the definitions of GLOSSARY (`r`, `g_i`, `J(w)`).
    indices: Index nodes that may stand free.
    """
    grower = _Grower(draw, smooth, everywhere, named)
    grower.depth, grower.indices = depth, list(indices)
    return grower.grow(shape or grower.pick([SCALAR, SCALAR, *SHAPES]))


def formulas(shape=None, **options):
    """As `trees`, each with its glossary."""
    return trees(shape, **options).map(lambda node: Formula(node, GLOSSARY))
