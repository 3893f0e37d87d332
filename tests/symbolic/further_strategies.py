"""Random trees that also hold unnamed functions, ranges, shifted entries and derived nodes."""

from hypothesis import strategies as st

from symbolic.terms import binders, build, derived, tree
from symbolic.terms.build import ONE, ZERO, add, mul, number, symbol
from symbolic.terms.calls import FunctionSymbol, call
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


class _FurtherGrower(_Grower):
    families = ()

    def kinds(self, shape):
        further = [getattr(self, f"_{family}") for family in self.families]
        return super().kinds(shape) + further * (12 // len(further))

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
        return self.pick([binders.Integral(s, ZERO, self.leaf(SCALAR), body), binders.Limit(s, ONE, 0, body)])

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
            ]
        if is_column(shape) and shape[0] == "d":
            options.append(lambda: derived.Stack(index, entry, False))
        if is_matrix(shape):
            options.append(lambda: derived.RowSoftmax(self.grow(shape)))
        return self.pick(options)()


@st.composite
def further_trees(draw, *families, shape=None, depth=2):
    """Smooth trees that exist everywhere, with nodes of these families: calls, ranges, analysis and derived."""
    grower = _FurtherGrower(draw, smooth=True, everywhere=True, named=False)
    grower.depth, grower.families = depth, families
    return grower.grow(shape or grower.pick([SCALAR, SCALAR, *SHAPES]))
