"""Random trees that also hold unnamed functions, ranges, shifted entries and derived nodes."""

import random

from hypothesis import strategies as st

from symbolic.terms import binders, build, derived, laws, members, tree
from symbolic.terms.build import ONE, ZERO, add, mul, number, symbol
from symbolic.terms.calls import FunctionSymbol, call
from symbolic.terms.chance import Law
from symbolic.terms.shapes import SCALAR, is_column, is_matrix
from tests.symbolic.strategies import SHAPES, SYMBOLS, _Grower

D, K = ("d", 1), ("k", 1)
FUNCTIONS = {
    name: FunctionSymbol(name, takes, gives, "function", frozenset())
    for name, takes, gives in [
        ("h", (SCALAR,), SCALAR),
        ("f", (D,), SCALAR),
        ("F", (("k", "d"),), SCALAR),
        ("phi", (D,), K),
        ("psi", (SCALAR,), D),
        ("kappa", (D, K), SCALAR),
    ]
}
STEPS = FunctionSymbol("a", (SCALAR,), D, "upper", frozenset())


class _FurtherGrower(_Grower):
    families = ()

    def kinds(self, shape):
        further = [getattr(self, f"_{family}") for family in self.families]
        return super().kinds(shape) + further * (12 // max(1, len(further)))

    def _calls(self, shape):
        function = self.pick([f for f in FUNCTIONS.values() if f.gives == shape or f.is_entrywise])
        return call(function, *map(self.grow, [shape] if function.is_entrywise else function.takes))

    def _ranges(self, shape):
        t, n = symbol(f"t_{self.depth}", properties=["integer"]), tree.Size("n")
        entry = build.entry(SYMBOLS["z"], add(t, self.pick([ZERO, ONE])))
        body = mul(self.pick([entry, t, add(entry, t)]), self.grow(shape))
        kind = self.pick([binders.Series] * 2 + [binders.SeriesProduct] * (shape[0] == shape[1]))
        return kind(t, self.pick([ONE, build.TWO]), build.sub(n, ONE), body)

    def _analysis(self, shape):
        s = symbol(f"s_{self.depth}")
        body = mul(self.pick([s, build.power(s, 2), tree.Apply("cos", s)]), self.grow(shape))
        far = binders.Limit(s, binders.Infinity(1), 0, add(self.leaf(shape), build.div(self.leaf(shape), s)))
        return self.pick([binders.Integral(s, ZERO, self.leaf(SCALAR), body), binders.Limit(s, ONE, 0, body), far])

    def _derived(self, shape):
        index = tree.Index(f"q_{self.depth}", "d")
        entry = build.entry(self.grow(D), index)
        options = [lambda: derived.Root(self.positive(shape), 3)]
        if shape == SCALAR:
            options += [
                lambda: derived.Factorial(tree.Size("k")),
                lambda: derived.Binomial(add(tree.Size("k"), ONE), ONE),
                lambda: derived.PowerNorm(self.positive(D), number(3)),
                lambda: derived.MaxNorm(add(SYMBOLS["w"], entry.arg)),
                lambda: binders.Extremum(add(entry, build.entry(SYMBOLS["theta"], index)), index, "max", ()),
                lambda: derived.SpectralNorm(add(SYMBOLS["W_1"], self.grow(("k", "d")))),
                lambda: binders.Optimiser(build.entry(SYMBOLS["theta"], index), index, "max", ()),
                lambda: laws.GammaFunction(SYMBOLS["lambda"]),
                lambda: laws.Information("KL", (SYMBOLS["p"], tree.Softmax(self.grow(K)))),
                lambda: laws.Likelihood(Law("Normal", (self.grow(SCALAR), SYMBOLS["lambda"])), self.grow(SCALAR)),
            ]
        if shape == D:
            options.append(lambda: members.Varied(call(STEPS, tree.Size("k")), call(STEPS, build.TWO), SYMBOLS["w"]))
        if is_matrix(shape) and shape[0] == shape[1]:
            options.append(lambda: derived.RepeatedProduct(self.grow(shape), tree.Size("k")))
        if is_column(shape) and shape[0] == "d":
            options.append(lambda: derived.Stack(index, entry, False))
        if is_matrix(shape):
            options.append(lambda: derived.RowSoftmax(self.grow(shape)))
        return self.pick(options)()


def seeded_tree(seed, *families, shape=None, depth=2, smooth=True):
    """The same without Hypothesis, for a test that must see what is drawn across many examples."""
    grower, rng = _FurtherGrower(None, smooth=smooth, everywhere=smooth, named=not smooth), random.Random(seed)
    grower.depth, grower.families, grower.pick = depth, families, rng.choice
    return grower.grow(shape or rng.choice([SCALAR, SCALAR, *SHAPES]))


@st.composite
def further_trees(draw, *families, shape=None, depth=2):
    """Smooth trees that exist everywhere, with nodes of these families: calls, ranges, analysis and derived."""
    grower = _FurtherGrower(draw, smooth=True, everywhere=True, named=False)
    grower.depth, grower.families = depth, families
    return grower.grow(shape or grower.pick([SCALAR, SCALAR, *SHAPES]))
