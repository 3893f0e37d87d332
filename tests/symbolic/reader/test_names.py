"""What names mean: functions, sequences, hypotheses, marks, and the readings beside the usual one."""

import pytest

from outcomes.errors import InputError
from symbolic.formula import Formula, other_formulas, other_readings, read, read_answer, read_claim
from symbolic.terms import build, tree
from symbolic.terms.calls import Call, FunctionSymbol, call
from symbolic.terms.claims import ForAll, Has, Implies, Relation
from symbolic.terms.shapes import SCALAR
from symbolic.terms.walk import nodes


def assumed(given, text="0"):
    glossary = read(text, given).glossary
    return [str(Formula(claim, glossary)) for claim in glossary.hypotheses]


def functions(formula):
    return {name: (f.takes, f.gives, f.style) for name, f in formula.glossary.functions.items()}


@pytest.mark.parametrize(
    ("given", "claims"),
    [
        (r"u: d; \|u\| = 1", ["||u|| = 1"]),
        ("0 < eta <= 1/L", ["eta <= 1 / L"]),
        ("X: n x d; X^T X invertible", ["X^T X is invertible"]),
        ("X: n x d rows x_i; ||x_i|| <= R", ["||x_i|| <= R for all i"]),
        ("X: n x d rows x_i; i: index n; ||x_i|| <= R", ["||x_i|| <= R"]),
        ("f: R -> R; f(z) >= 0 for all z", ["f(z) >= 0 for all z"]),
        ("f: R -> R; f(z) >= 0", ["f(z) >= 0"]),
    ],
)
def test_hypotheses(given, claims):
    assert assumed(given) == claims


def test_hypotheses_give_shapes_to_the_text():
    assert read("u", "X: n x d; ||X u|| <= 1").shape == ("d", 1)


def test_a_trait_is_of_the_function_or_of_the_formula_that_defines_it():
    named = read("f(x)", "f: R^n -> R; f convex").glossary
    assert named.hypotheses == (Has(named.functions["f"], "convex", None, ()),)
    defined = read("J", "J(w) = w^T A w; J convex").glossary
    assert defined.hypotheses == (Has(defined.definitions["J"].body, "convex", None, (defined.symbols["w"],)),)


def test_a_recurrence_is_assumed_of_every_step():
    claim = read_claim("a_k >= k", "a_0 = 0; a_{k+1} = a_k + 1")
    a, k = FunctionSymbol("a", (SCALAR,), SCALAR, "lower", frozenset()), build.symbol("k", properties=["natural"])
    step = Relation("=", call(a, build.add(k, build.ONE)), build.add(call(a, k), build.ONE))
    assert claim.node is Relation(">=", call(a, k), k)
    assert set(claim.glossary.hypotheses) == {Relation("=", call(a, build.ZERO), build.ZERO), ForAll(k, step)}


def test_a_recurrence_says_nothing_of_a_member_before_the_first():
    claims = read_claim("a_k >= k", "a_0 = 0; a_k = a_{k-1} + 1").glossary.hypotheses
    (step,) = [claim for claim in claims if isinstance(claim, ForAll)]
    assert isinstance(step.claim, Implies)
    assert step.claim.premise is Relation(">=", step.variable, build.ONE)


NUMBERS, VECTOR = ((SCALAR,), SCALAR, "function"), ((("n", 1),), SCALAR, "function")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(g(w^T x) - y)^2", {"g": NUMBERS}),
        (r"\ell''(z)", {"ell": NUMBERS}),
        (r"\nabla f(x + t v)", {"f": VECTOR}),
        ("v^T g(W x)", {"g": NUMBERS}),
        (r"\sum_i w^T \phi(x_i)", {"phi": ((("d", 1),), ("m", 1), "function")}),
        ("k(x, z)", {"k": ((("n", 1), ("n", 1)), SCALAR, "function")}),
        (r"h_\theta(x)", {"h_": ((("d", 1), ("d", 1)), SCALAR, "function")}),
        (r"\bar{g}(t) - g(t)", {"g_bar": NUMBERS, "g": NUMBERS}),
        (r"\sum_{k=1}^K \det A_k", {"A": ((SCALAR,), ("n", "n"), "lower")}),
        ("w(t+1)^T w(t)", {"w": ((SCALAR,), ("d", 1), "bracket")}),
        ("y (w^T x + b)", {}),
        ("y(w^T x + b)", {}),
        ("t(t - 1)", {}),
        ("h(1 - h)", {}),
        (r"\theta^{(k+1)} - \theta^{(k)}", {}),
    ],
)
def test_calls_and_products(text, expected):
    assert functions(read(text)) == expected


def test_one_side_shows_that_a_name_is_called_in_the_other():
    assert read_claim("c(s + t) = c(s) + c(t)").node.left.function.name == "c"
    assert not read_claim("c(s + t) = c s + c t").glossary.functions


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        (r"\nabla f(A z)", (1,)),
        (r"\nabla_x f(A z)", (1,)),
        (r"\nabla^2 f(x)", (2,)),
        (r"\nabla_\theta J(\theta^{(k)})", (1,)),
        (r"\frac{\partial f}{\partial y}(a, b)", (0, 1)),
        (r"\frac{dg}{dt}(2)", (1,)),
    ],
)
def test_derivatives_at_a_point(text, orders):
    node = read(text).node
    assert isinstance(node, Call)
    assert node.orders == orders


@pytest.mark.parametrize(
    ("text", "given", "same"),
    [
        (r"\frac{dg}{dt}(2)", "g(t) = t^3", "12"),
        ("(x^3 + sin x)'", "", "3 x^2 + cos(x)"),
        ("d/dx log(x)", "", "1/x"),
        (r"\log ab", "", "log(a b)"),
        (r"\log 2 \pi x", "x: scalar", "log(2 pi x)"),
        (r"\log a \, x", "x: scalar", "x log(a)"),
        (r"\partial u / \partial p", "u(p) = p^2; p(x) = 3 x; x: scalar", "6 x"),
    ],
)
def test_values_as_in_print(text, given, same):
    formula = read(text, given)
    values = {name: 0.5 + k for k, name in enumerate(formula.glossary.symbols)}
    assert formula.evaluate(values) == pytest.approx(read_answer(same, formula.glossary).evaluate(values))


def test_shifted_entries():
    x, i, n = build.symbol("x", "n"), tree.Index("i", "n"), tree.Size("n")
    assert read("x_{i+1}", "x: n").node is build.entry(x, build.add(i, build.ONE))
    assert read("x_n", "x: n").node is build.entry(x, n)
    assert read("x_{n-1}", "x: n").node is build.entry(x, build.sub(n, build.ONE))


def test_entries_counted_from_zero():
    claim = read_claim(r"\theta_0 x_0 + \theta_2 = \sum_{j=0}^2 \theta_j x_j", "theta, x: 3")
    assert Formula(claim.node.left, claim.glossary).evaluate({"theta": [1, 2, 3], "x": [4, 5, 6]}) == 7
    assert read(r"\sum_{j=0}^d \theta_j x_j - \theta^T x").glossary.symbols["x"].shape == ("d+1", 1)
    with pytest.raises(InputError, match="theta has no entry 0"):
        read(r"\sum_{j=0}^d \theta_j", "theta: d")


def test_a_component_of_a_function_is_an_entry_of_its_value():
    assert read("f_i(x)", "f: R^n -> R^m").node is read("(f(x))_i", "f: R^n -> R^m").node


def test_the_end_of_a_sum_moves_with_the_member_that_it_defines():
    claim = read_claim("S_{n+1} = S_n", r"S_n = \sum_{i=1}^n i")
    assert claim.node.left.body.stop is build.add(claim.glossary.symbols["n"], build.ONE)


def test_samples_beside_a_declared_vector_are_like_it():
    glossary = read_claim(r"\sum_{i=1}^m x^{(i)} = m x", "x: d").glossary
    assert glossary.families["x"].matrix.shape == ("m", "d")


def test_members_of_a_guessed_family_may_be_rows_or_columns():
    text = r"\sum_i a_i a_i^T = A A^T"
    claims = [read_claim(text), *(claim for claim, _ in other_readings(text))]
    assert [claim.glossary.families["a"].axis for claim in claims] == ["rows", "columns"]


def test_a_bias_stands_in_each_row_or_column():
    values = {"X": [[1, 2], [3, 4], [5, 6]], "b": [10, 20]}
    assert read("X + b", "X: n x h; b: 1 x h").evaluate(values)[2].tolist() == [15, 26]
    assert read("X^T + b", "X: n x h; b: h").evaluate(values)[:, 2].tolist() == [15, 26]
    with pytest.raises(InputError, match="cannot add"):
        read("A + x", "A: n x n; x: n")


def test_a_bar_is_the_mean_beside_samples():
    assert read(r"\sum_i (x_i - \bar{x})^2").evaluate({"x": [1, 2, 6]}) == 14
    assert read_answer(r"\bar{x}", read("sum(x)", "x: n").glossary, shape=SCALAR).evaluate({"x": [1, 2, 6]}) == 3
    assert read(r"\bar\theta^T x").node is read("theta^T x").node


def test_bold_and_plain_differ_where_the_plain_letter_can_be_a_number():
    assert read(r"\mathbf{v} / v").evaluate({"v_bold": [2, 4], "v": 2}).tolist() == [1, 2]
    assert read(r"\mathbf{x}^T A x").node is read("x^T A x").node


def test_a_prime_makes_a_second_point():
    assert set(read("(x - x')^T (x - x')").glossary.symbols) == {"x", "x'"}
    assert set(read("k(x, x')").glossary.symbols) == {"x", "x'"}
    assert read("x' A x").node is read("x^T A x").node


def test_numbered_unit_vectors_and_entries():
    assert read("e_1^T M e_2", "M: 2 x 2").evaluate({"M": [[1, 2], [3, 4]]}) == 2
    assert read("M_{12} + tr(M)").evaluate({"M": [[1, 2], [3, 4]]}) == 7
    assert set(read("e_1^2 + e_2^2").glossary.symbols) == {"e_1", "e_2"}


@pytest.mark.parametrize("text", ["P = 0.6", r"\frac{A}{B} = 2", r"G^2 / \eta + \eta \ge 2 G"])
def test_capitals_that_are_numbers(text):
    assert all(symbol.is_scalar for symbol in read_claim(text).glossary.symbols.values())


def test_an_undefined_name_depends_on_its_variable():
    claim = read_claim("dL/dw = dL/dz dz/dw")
    assert claim.glossary.opaque == {"L", "z"}
    assert {node.function.name for node in nodes(claim.node.left) if isinstance(node, Call)} == {"L", "z"}


def test_a_function_with_a_customary_meaning_is_not_just_any():
    assert read_claim(r"\lambda_{max}(A) >= f(A)").glossary.opaque == {"lambda_max"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\nabla_w f(x)", "nothing says how f depends on w"),
        ("(f g)'", "what this prime differentiates by"),
        ("1 + O(t^2)", "orders of growth"),
        ("f(x) + f(x, y)", "f takes 1 argument"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "other", "given", "note"),
    [
        (r"\log a b = \log a + \log b", "log(a b) = log(a) + log(b)", "", "log takes the whole product"),
        ("2 x + c = c + 2 x", "2 x + c = c + 2 x", "x, c: scalar", "x is read as a scalar"),
        ("c(s + t) = 2", "c(s + t) = 2", "c: R -> R", "c is read as a function"),
    ],
)
def test_other_readings(text, other, given, note):
    notes = {claim.node: note for claim, note in other_readings(text)}
    assert note in notes[read_claim(other, given).node]
    assert read_claim(text).node not in notes


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("A B = B A", ""),
        ("x y^T = y x^T", ""),
        (r"\det(C + D) = \det C + \det D", ""),
        (r"(w \cdot x) w = (w \cdot w) x", ""),
        ("x + y = y + x", "x, y: n"),
        ("x +", ""),
    ],
)
def test_no_reading_goes_against_a_habit_or_a_declaration(text, given):
    assert not list(other_readings(text, given))


def test_a_sure_call_is_never_a_product():
    assert all("k" in claim.glossary.functions for claim, _ in other_readings("k(s + t) = k(s) + k(t)"))


def test_the_other_layout_is_offered_only_on_request():
    text = r"\frac{\partial (x^T x)}{\partial x} = 2 x^T"
    assert not list(other_readings(text))
    claim, note = next(other_readings(text, any_layout=True))
    assert (claim.node.left.shape, note) == ((1, "n"), "Derivatives are read in numerator layout.")


def test_other_readings_of_a_question():
    assert [formula.shape for formula, _ in other_formulas("2 x")] == [SCALAR]


@pytest.mark.parametrize(
    ("text", "given", "name"),
    [
        ("x^T A x <= L x^T x", r"m I \preceq A \preceq L I", "L"),
        (r"\sum_t ||g_t||^2 <= T G^2", "||g_t|| <= G", "G"),
        (r"\sum_i ||r_i||^2 <= n R^2", "||r_i|| <= R", "R"),
        ("f(x) <= f(x + 1)", "f increasing", "x"),
    ],
)
def test_numbers_in_hypotheses(text, given, name):
    assert read_claim(text, given).glossary.symbols[name].is_scalar


def test_capitals_that_have_only_a_sign_are_numbers():
    assert read("D^2 / (2 eta) + eta G^2 T / 2", "D > 0; G > 0; T > 0").node.is_scalar


def test_a_function_with_a_gradient_takes_vectors():
    claim = read_claim(r"f(y) >= f(x) + \nabla f(x)^T (y - x)", "f convex")
    assert functions(claim) == {"f": ((("n", 1),), SCALAR, "function")}


@pytest.mark.parametrize("text", [r"\sum_i f_i(x) = \sum_j f_j(y)", r"\sum_k A_k = \sum_j A_j^T", r"A_k = \sum_j A_j"])
def test_a_family_has_one_range(text):
    assert len({part.size for part in nodes(read_claim(text).node) if isinstance(part, tree.Index)}) == 1


def test_a_sum_over_t_ends_at_the_capital_beside_it():
    assert read_claim(r"\frac1T \sum_t a_t <= 1").glossary.symbols["a"].shape == ("T", 1)


def test_a_property_does_not_make_a_function_a_factor():
    assert read("log f(x)", "f > 0").glossary.functions["f"].has("positive")
    assert not read("h (1 - h)", "h > 0").glossary.functions
    assert assumed("k symmetric", "k(x, z)") == ["k(u, v) = k(v, u) for all u, v"]


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        ("x^TAx = 1", "x^T A x = 1"),
        ("x^TAx > 0", "x^T A x > 0"),
        ("x, y: n; x >= y entrywise", "x >= y"),
        (r"x: n; x \succeq 0", "x >= 0"),
        (r"x, y: n; x \preceq y", "x <= y"),
        ("X has full column rank", "X^T X is invertible"),
        ("X is of full row rank", "X X^T is invertible"),
        ("U has orthonormal columns", "U^T U = I"),
        ("u_1, ..., u_n are orthonormal", "u_i^T u_j = delta_{ij} for all i, j"),
        ("x^* minimizes f", "f(x_star) <= f(u_0) for all u_0"),
    ],
)
def test_hypotheses_as_they_are_written(given, claim):
    assert assumed(given) == [claim]


@pytest.mark.parametrize("given", [r"x \in V", r"x \in \mathcal{X}"])
def test_a_set_is_no_size(given):
    with pytest.raises(InputError, match="nothing says what the set"):
        read("x", given)


def test_a_product_on_the_left_defines_nothing():
    assert assumed("H: n x n; v: n; HHv = v") == ["H H v = v"]
    assert assumed("X^TXw_{lin} = X^T y") == ["X^T X w_lin = X^T y"]


def test_a_bold_letter_is_not_the_declared_number():
    claim = read_claim(r"||\mathbf{x} - \mathbf{y}|| >= 0", "x: scalar")
    assert claim.glossary.symbols["x_bold"].shape == ("n", 1)
    assert read_claim(str(claim), claim.given).node is claim.node


def test_numbered_counts_are_numbers():
    claim = read_claim(r"\sum_i x_i = N_1 \mu_1 + N_2 \mu_2", "x_i: p")
    assert claim.glossary.symbols["N_1"].is_scalar


def test_an_undefined_name_depends_on_an_inverse():
    assert "ell" in read_claim(r"\nabla_{\Sigma^{-1}} \ell = 0").glossary.opaque


def test_a_declared_whole_number_is_no_size():
    claim = read(r"\sum_{j=0}^k A^j + A^k", "k: natural; A: n x n")
    assert not claim.node.contains(tree.Size)


def test_a_transposed_member_keeps_its_first_step():
    claim = read_claim("w^T(t) u >= w^T(t-1) u + y(t-1) x^T(t-1) u")
    assert str(claim) == "w(t)^T u >= w(t - 1)^T u + y(t - 1) x(t - 1)^T u"
    assert [str(Formula(each, claim.glossary)) for each in claim.glossary.hypotheses] == ["t >= 1"]


@pytest.mark.parametrize(
    ("member", "given"),
    [
        ("w_K", "w_k: d"),
        ("w_K", "K in N; w_{k+1} = w_k + x_k for all k < K"),
        ("w_{N+1}", "w_{t+1} = w_t + x_t"),
        ("w_p", "p in N; ||w_{k+1}|| <= ||w_k||"),
        ("w^{(T)}", "w^{(t+1)} = w^{(t)} + x^{(t)}"),
        ("w^K", "w^{t+1} = w^t + x^t"),
        ("w(K)", "w(t+1) = w(t) + x(t)"),
    ],
)
def test_any_whole_number_names_a_member(member, given):
    claim = read_claim(f"u^T {member} >= 1", given)
    assert any(isinstance(part, Call) and part.function.is_sequence for part in nodes(claim.node))
    assert read_claim(str(claim), claim.given).node is claim.node


def test_a_capital_subscript_is_a_label_where_there_is_no_sequence():
    assert "L_T" in read_claim("L_T >= 1").glossary.symbols


def test_a_parameter_is_a_name_of_its_own_where_its_letter_does_not_fit():
    claim = read_claim("z^T x g(theta^T x) = 1", "g(z) = 1 / (1 + e^{-z})")
    assert claim.glossary.definitions["g"].parameters[0].is_scalar


@pytest.mark.parametrize("text", ["f(f) <= f(x + 1)", "f(g) = g(f)"])
def test_a_function_is_no_argument(text):
    with pytest.raises(InputError, match="has no argument here"):
        read_claim(text, "f, g: R -> R")


def test_a_declared_member_is_an_entry_under_a_sum_over_its_letter():
    symbol = read("sum_a pi_a r_a", "sum_a pi_a = 1; pi_a > 0").glossary.symbols["pi"]
    assert symbol.has("positive") and not symbol.is_scalar


@pytest.mark.parametrize(
    ("text", "given", "name"),
    [("x^T x", "B > 0; a^T x = B", "B"), ("G w + 1/2 (H + lambda) w^2", "H > 0; w, G: scalar; lambda > 0", "H")],
)
def test_a_positive_capital_that_multiplies_nothing_is_a_number(text, given, name):
    assert read(text, given).glossary.symbols[name].is_scalar


@pytest.mark.parametrize(
    ("given", "text", "claims"),
    [
        ("x: n; n = 2", "sum(x)^2 <= 2 ||x||^2", ["n = 2"]),
        ("m = n + 1; A: m x n", "tr(A A^T) >= 0", ["m = n + 1"]),
        ("x: n; n = 100", "sum(x)^2 <= n ||x||^2", ["n = 100"]),
        ("x: d; d = 784", "tr(I_d) = 784", ["d = 784"]),
        ("x: n; n = 60000", "x^T x >= 0", []),
        ("x, y: d; d = x - y", "d^T d >= 0", []),
        ("n = 3", "n^2 = 9", []),
    ],
)
def test_an_equation_for_the_size_of_a_shape_is_a_hypothesis(given, text, claims):
    glossary = read_claim(text, given).glossary
    assert [str(Formula(claim, glossary)) for claim in glossary.hypotheses] == claims
