"""Unnamed functions, sequences and families of matrices, through the commands."""

import pytest

import novikoff as nk

LAYERS = r"\sum_{l=1}^L ||W^{(l)}||_F^2"


@pytest.mark.parametrize(
    ("formula", "wrt", "given", "expected"),
    [
        (LAYERS, "W^{(l)}", "", "2 W^{(l)}"),
        (LAYERS, "W^{(2)}", "", "2 W^{(2)}"),
        (LAYERS, "W^{(l)}_{ij}", "", "2 (W^{(l)})_{ij}"),
        (r"\sum_{k=1}^K \log\det \Sigma_k", r"\Sigma_k", "", "Sigma_k^-T"),
        (r"\sum_{k=1}^K \log\det \Sigma_k", r"\Sigma_j", r"\Sigma_k: d x d positive definite", "Sigma_j^-1"),
        (r"\log \sum_k \exp(x^T A_k x)", "A_k", "", r"x x^T \exp(x^T A_k x) / \sum_j \exp(x^T A_j x)"),
        (r"\sum_i r_{ik} x_i^T A_k x_i", "A_k", "", r"\sum_i r_{ik} x_i x_i^T"),
        (r"\sum_{t=1}^T ||x_{t+1} - A x_t||^2", "A", "", r"2 \sum_{t=1}^T (A x_t - x_{t+1}) x_t^T"),
        (r"\sum_{i=1}^{n-1} x_{i+1} x_i", "x", "", r"\sum_{i=1}^{n-1} (x_i e_{i+1} + x_{i+1} e_i)"),
        (r"\sum_i \alpha_i k(x_i, x)", "x", "", r"\sum_i \alpha_i \nabla_x k(x_i, x)"),
        (r"\sum_i ||x - x_i||^2", "x", "", r"2 \sum_i (x - x_i)"),
        (r"\sum_i (x - x_i)^2", "x", "", r"2 \sum_i (x - x_i)"),
        ("||w(t) - u||^2", "t", "", "2 (w(t) - u)^T w'(t)"),
        ("f(w(t))", "t", "", r"\nabla f(w(t))^T w'(t)"),
        (r"(h_\theta(x) - y)^2", "theta", "", r"2 (h_\theta(x) - y) \nabla_\theta h_\theta(x)"),
        (r"h_\theta(x)^2", "theta_j", "", r"2 h_\theta(x) \frac{\partial}{\partial \theta_j} h_\theta(x)"),
        (r"\ell(f(x; w), y)", "w", "", r"\frac{\partial \ell(f(x; w), y)}{\partial f} \nabla_w f(x; w)"),
    ],
)
def test_derivatives(formula, wrt, given, expected):
    found = nk.derive(formula, wrt=wrt, given=given)
    assert found.status == "proved"
    assert nk.check(expected, found.result)
    assert nk.check(f"2 ({expected})", found.result).status == "wrong"


def test_only_one_member_of_a_family_moves():
    question = r"\nabla_{W^{(l)}} " + LAYERS
    assert nk.check("2 W^{(l)}", question).status == "proved"
    assert nk.check(r"2 \sum_l W^{(l)}", question).status == "wrong"


def test_the_reading_names_functions_sequences_and_hypotheses():
    found = nk.derive(r"\sum_k f(A_k x)", wrt="x", given="f convex; c > 1")
    assert [str(reading) for reading in found.readings[1:]] == [
        "f is any function that takes a vector of length d to a scalar (shape inferred)",
        "each A_k is a d x n matrix (shape inferred)",
        "it is assumed that f is convex",
    ]


def test_a_semicolon_between_arguments_prints_back():
    assert str(nk.parse("ell(f(x; w), y)")) == "ell(f(x; w), y)"


@pytest.mark.parametrize(
    ("formula", "wrt", "expected"),
    [
        (r"-n \log\sigma - s / (2 \sigma^2)", r"\sigma^2", r"s / (2 \sigma^4) - n / (2 \sigma^2)"),
        (r"\log\det\Sigma + x^T \Sigma^{-1} x", r"\Sigma^{-1}", r"x x^T - \Sigma^T"),
        ("||W^l a^{l-1} - y||^2", "W^l", "2 (W^l a^{l-1} - y) (a^{l-1})^T"),
        (LAYERS, "W^{(l)}", "2 W^l"),
    ],
)
def test_variables_with_a_superscript(formula, wrt, expected):
    found = nk.derive(formula, wrt=wrt)
    assert nk.check(expected, found.result).status == "proved"
    assert nk.check(expected, str(found.result), given=found.given).status == "proved"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (r"\nabla_{\sigma^2} (\sigma^2 \nabla_{\sigma^2} \sigma^4) = 4 \sigma^2", "", "proved"),
        ("(f + h)(x) = f(x) + h(x)", "", "proved"),
        ("(f g)'(x) = f'(x) g(x) + f(x) g'(x)", "", "proved"),
        ("(f g)'(x) = f'(x) g'(x)", "", "wrong"),
        (r"(f \circ g)'(x) = f'(g(x)) g'(x)", "", "proved"),
        ("||w^{t+1}||^2 = ||w^t||^2 + 2 x^T w^t + ||x||^2", "w^{t+1} = w^t + x", "proved"),
        ("||w^{t+1}||^2 = ||w^t||^2 + ||x||^2", "w^{t+1} = w^t + x", "wrong"),
        (r"\sum_i w^T x^i = w^T \sum_j x^j", "", "proved"),
        ("x^{k+1} x^k = x^{2k+1}", "", "proved"),
        (r"\theta^{k+1} = \theta \theta^k", "theta > 0", "proved"),
        (r"\sum_i (X_i w - y_i)^2 = ||X w - y||^2", "X: n x d", "proved"),
        (r"\sum_i (w^T X_i - y_i)^2 = ||X w - y||^2", "", "proved"),
        (r"A x = \sum_j A_j x_j", "", "proved"),
        ("g'(z) = g(z) .* (1 - g(z))", "z: n; g(z) = 1 / (1 + e^{-z})", "proved"),
        (r"\nabla_{z_i} f(A z) = \sum_k \frac{\partial f(A z)}{\partial (A z)_k} A_{ki}", "f: R^n -> R", "proved"),
    ],
)
def test_claims(claim, given, status):
    assert nk.check_steps(claim, given=given).status == status


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        ("f^{(3)}(0) = -1", r"f(x) = \sin x", "proved"),
        (r"f^{(3)}(y) = \cos y", r"f(x) = \sin x", "wrong"),
        ("f'''(2) = 48", "f(x) = x^4", "proved"),
        ("w^T(t) u = w^T(t-1) u + y(t-1) x^T(t-1) u", "w(t+1) = w(t) + y(t) x(t)", "proved"),
        ("w^T(t) u = w^T(t-1) u", "w(t+1) = w(t) + y(t) x(t)", "wrong"),
        (r"\sum_{j=0}^k a^j = \sum_{j=0}^{k-1} a^j + a^k", "k: natural; a > 0", "proved"),
    ],
)
def test_orders_and_steps(claim, given, status):
    assert nk.check_steps(claim, given=given).status == status


def test_a_derivative_by_a_vector_that_is_counted_from_zero():
    assert str(nk.derive(r"\sum_{j=0}^d \theta_j x_j", wrt="theta").result) == "x"


@pytest.mark.parametrize(("formula", "wrt"), [(r"(h_\theta(x) - y)^2", "theta"), ("h_w(x)^2", "x"), ("k(x, x)", "x")])
def test_hessians_read_back(formula, wrt):
    found = nk.derive(formula, wrt=wrt, order=2)
    for text in str(found.result), found.result.latex:
        assert nk.check(text, found.result).status == "proved"


def test_the_order_of_numbered_gradients_transposes():
    given = "x, z: n"
    assert nk.check(r"(\nabla_1 \nabla_2 k(x, z))^T", r"\nabla_z \nabla_x k(x, z)", given).status == "proved"
    assert nk.check(r"\nabla_1 \nabla_2 k(x, z)", r"\nabla_z \nabla_x k(x, z)", given).status == "wrong"


@pytest.mark.parametrize(
    ("answer", "question", "given"),
    [
        (r"\eta^2 ||w_k||^2", "||w^{(k+1)} - w^{(k)}||^2", r"w^{(k+1)} = w^{(k)} - \eta w^{(k)}"),
        (r"2 (h(x) - y) \nabla h(x)", r"\nabla_\theta (h_\theta(x) - y)^2", ""),
    ],
)
def test_an_answer_may_spell_a_name_more_simply(answer, question, given):
    assert nk.check(answer, question, given).status == "proved"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (r"\frac{\partial z^{l+1}}{\partial z^l} = W^{l+1}", "z^{l+1} = W^{l+1} z^l", "proved"),
        (r"\frac{\partial z^{l+1}_k}{\partial z^l_j} = w^l_{kj}", r"z^{l+1}_k = \sum_j w^l_{kj} z^l_j", "proved"),
        (r"\frac{dL}{dh_{t-1}} = \frac{dL}{dh_t} \frac{dh_t}{dh_{t-1}}", "", "proved"),
        (r"z^T K z = ||\sum_i z_i \phi(x_i)||^2", r"K_{ij} = \phi(x_i)^T \phi(x_j)", "proved"),
        (r"z^T K z = \sum_i z_i^2 ||\phi(x_i)||^2", r"K_{ij} = \phi(x_i)^T \phi(x_j)", "wrong"),
        (r"r^T r = \sum_i (y_i - w^T x_i)^2", "r_i = y_i - w^T x_i", "proved"),
        (r"\sum_k \pi_k (\mu_k - \mu) = 0", r"\mu = \sum_k \pi_k \mu_k; \sum_k \pi_k = 1", "proved"),
        (r"n L = \sum_j L_j", r"L = \frac1n \sum_{i=1}^n L_i", "proved"),
        (r"\frac{d}{dt} f(x(t), y(t)) = \frac{df}{dx} x'(t) + \frac{df}{dy} y'(t)", "", "proved"),
        ("(u v)' = u' v + u v'", "", "proved"),
        ("(u v)' = u' v'", "", "wrong"),
        ("(u' v)' = v' u", "", "proved"),
        (r"V(s) - \gamma V(s') = r", r"V(s) = r + \gamma V(s')", "proved"),
    ],
)
def test_steps_of_a_course(claim, given, status):
    assert nk.check_steps(claim, given=given).status == status


def test_a_name_that_an_equation_ties_to_the_variable_is_no_constant():
    assert nk.check_steps(r"\frac{dy}{dx} = -x/y", given="x, y: scalar; x^2 + y^2 = 1").status != "wrong"


def test_no_derivative_passes_over_a_recurrence():
    loss, given = r"\sum_{t=1}^T ||h_t - V y_t||^2", "h_t = W h_{t-1} + V x_t"
    with pytest.raises(nk.InputError, match="several steps of a recurrence"):
        nk.derive(loss, wrt="V", given=given)
    assert nk.derive(loss, wrt="V", given="h_t = W h_{t-1}").status == "proved"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("dg/dz = 2 z", "z: scalar; g(z^{(k)}) = (z^{(k)})^2"),
        ("dg/dz = 0", "g(t) = t^2"),
        ("-dg/dz = g(g - 1)", "g(z) = 1 / (1 + e^{-z})"),
        ("k(x, x') = k(x', x)", r"k(x, x') = \exp(-||x - x'||^2)"),
        ("||c^+ - c|| = ||g||", "c^+ = c + g"),
        (r"\frac{d}{d \sigma^2} \log \sigma^2 = 1 / \sigma^2", ""),
        ("u^T w_{k+1} >= u^T w_k + 1", "x_k, w_k: d; u^T x_k >= 1; w_{k+1} = w_k + x_k"),
    ],
)
def test_proved_as_meant(claim, given):
    assert nk.check_steps(claim, given=given).status == "proved"


def test_a_slip_in_a_derivative_by_a_square():
    assert nk.check_steps(r"\nabla_{\sigma^2} \log \sigma^2 = 2 / \sigma").status == "wrong"
