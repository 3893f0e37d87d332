"""Claims, calls, ranges, limits and optima, in each dialect and in documents."""

import pytest

from novikoff.documents.markdown import to_markdown
from novikoff.documents.maths.typst import to_typst_math
from novikoff.documents.model import Document, Math, Paragraph
from symbolic.printing import latex, plain, unicode
from symbolic.terms.binders import Extremum, Infinity, Integral, Limit, Optimiser, Series
from symbolic.terms.build import ONE, ZERO, add, dot, entry, number, power, symbol, zeros
from symbolic.terms.calls import Call, FunctionSymbol, call
from symbolic.terms.claims import Implies, Relation, for_all, has, iff
from symbolic.terms.glossary import Glossary
from symbolic.terms.shapes import SCALAR
from symbolic.terms.tree import Index, Size
from tests.novikoff.documents.samples import needs_pandoc, pandoc

x, t, A = symbol("x", "n"), symbol("t"), symbol("A", "n", "n")
i, k = Index("i", "n"), symbol("k", properties=["integer"])
f = FunctionSymbol("f", (x.shape,), SCALAR, "function", frozenset())
g = FunctionSymbol("g", (SCALAR,), SCALAR, "function", frozenset())
theta = FunctionSymbol("theta", (SCALAR,), x.shape, "upper", frozenset())
POSITIVE = Relation(">", t, ZERO)

CASES = [
    (Call(g, (t,), (2,)), "g''(t)", "g''(t)", "g''(t)"),
    (Call(f, (x,), (1,)), "grad f(x)", "∇f(x)", r"\nabla f(x)"),
    (call(theta, add(k, ONE)), "theta^{(k+1)}", "θ⁽ᵏ⁺¹⁾", r"\theta^{(k+1)}"),
    (entry(x, add(i, ONE)), "x_{i+1}", "xᵢ₊₁", "x_{i+1}"),
    (Series(k, ZERO, Size("n"), power(t, k)), "sum_{k=0}^n t^k", "∑_{k=0}^n tᵏ", r"\sum_{k=0}^n t^k"),
    (Integral(t, ZERO, Infinity(1), t), "int_0^{infinity} t dt", "∫_0^∞ t dt", r"\int_0^{\infty} t \, \mathrm{d}t"),
    (Limit(t, ZERO, 1, t), "lim_{t -> 0^+} t", "lim_{t → 0⁺} t", r"\lim_{t \to 0^+} t"),
    (Extremum(entry(x, i), i, "max", ()), "max_i(x_i)", "max_i(xᵢ)", r"\max_i x_i"),
    (
        Optimiser(t, t, "max", (POSITIVE,)),
        "argmax_{t: t > 0}(t)",
        "argmax_{t: t > 0}(t)",
        r"\arg\max_{t \,:\, t > 0} t",
    ),
    (Relation(">>=", A, zeros(A.shape)), r"A \succeq 0", "A ⪰ 0", r"A \succeq 0"),
    (
        Implies(POSITIVE, Relation("!=", t, number(-1))),
        "t > 0 => t != -1",
        "t > 0 ⇒ t ≠ −1",
        r"t > 0 \implies t \ne -1",
    ),
    (iff(POSITIVE, Relation("<", ZERO, t)), "t > 0 <=> 0 < t", "t > 0 ⇔ 0 < t", r"t > 0 \iff 0 < t"),
    (
        for_all(Relation(">", dot(x, x), t), x),
        "x^T x > t for all x",
        "xᵀ x > t for all x",
        r"x^\top x > t\text{ for all }x",
    ),
    (has(f, "convex"), "f is convex", "f is convex", r"f\text{ is convex}"),
]


@pytest.mark.parametrize(("node", "typed", "shown", "set_"), CASES)
def test_each_dialect(node, typed, shown, set_):
    assert [printer(node, Glossary()) for printer in (plain, unicode, latex)] == [typed, shown, set_]
    assert to_typst_math(set_)


@needs_pandoc
def test_pandoc_converts_each(tmp_path):
    path = tmp_path / "claims.md"
    path.write_text(to_markdown(Document("Claims", [Paragraph([Math(case[-1])]) for case in CASES])), encoding="utf-8")
    assert pandoc(path) == ""
