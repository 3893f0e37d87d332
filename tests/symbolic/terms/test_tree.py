from symbolic.formula import read
from symbolic.terms.binders import Integral
from symbolic.terms.tree import Binder, Over, Product, Sum, Unary


def test_a_tree_contains_the_base_types_of_its_nodes():
    root = read("2 + sum_i x_i").node
    assert [root.contains(kind) for kind in (Sum, Over, Binder)] == [True] * 3
    assert not root.contains(Product, Integral, Unary)
