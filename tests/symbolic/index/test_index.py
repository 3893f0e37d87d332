"""What the index form proves, what it must never prove, and what it costs."""

from contextlib import suppress

import pytest

from outcomes.errors import InputError
from symbolic.formula import read, read_answer
from symbolic.index import Prover
from symbolic.reader import read_variable
from symbolic.terms import build, tree
from symbolic.terms.binders import Optimiser
from symbolic.terms.build import add, dot, hadamard, mul, sub, symbol, transpose
from symbolic.terms.tree import Apply, Derivative, Named
from symbolic.terms.walk import substitute
from tests.cases import each_case

GIVEN = """
a: scalar; b: scalar; c: scalar; t: scalar; q: scalar positive; lambda: scalar positive; s: scalar signs
x: n; z: n; u: n; v: n; r: n positive; p: n probability; y: n signs; h: n binary; w: d; theta: d; f: 2; g: 2
A: n x n; B: n x n; C: d x d; S: n x n symmetric; P: n x n positive definite; Q: n x n orthogonal; D: n x n diagonal
X: n x d; Y: n x d; F: 2 x 2; M: n subset
"""

TRUE = r"""
tr(A B) == tr(B^T A^T)
x^T (A - A^T) x == 0
sum_i sum_j S_{ij} x_i z_j == z^T S x
sum(ones^T X w + 0 x) == n sum(X w)
(A B)^-1 == B^-1 A^-1
(A^T)^-1 == (A^-1)^T
(c A)^-1 == A^-1 / c
A (A + B)^-1 B == B (A + B)^-1 A
A^-1 - B^-1 == A^-1 (B - A) B^-1
(A^-1 + B^-1)^-1 == A (A + B)^-1 B
(A + X C Y^T)^-1 == A^-1 - A^-1 X (C^-1 + Y^T A^-1 X)^-1 Y^T A^-1
X^T (X (X^T X + lambda I)^-1 X^T z - z) + lambda (X^T X + lambda I)^-1 X^T z == 0
(X^T X / n + c I) (X^T X / n + c I)^-1 == I
X^T diag(r) (X (X^T diag(r) X)^-1 X^T diag(r) z - z) == 0
w^T (X^T X + lambda I)^-1 X^T z == w^T X^T (X X^T + lambda I)^-1 z
(X (X^T X)^-1 X^T)^2 == X (X^T X)^-1 X^T
tr(X (X^T X)^-1 X^T) == d
X^T (X pinv(X) z - z) == 0
X pinv(X) X == X
pinv(A) == A^-1
det(A B) == det(B^T) det(A)
det(A^-1) == 1 / det(A)
det(-A) == (-1)^n det(A)
det(diag(x)) == prod_i x_i
log det(2 P) == n log(2) + log det(P)
log det(diag(r)) == sum(log(r))
det(Q)^2 == 1
Q^-1 == Q^T
||Q x|| == ||x||
D x == diag(D) .* x
D diag(x) == diag(x) D
sum(p) == 1
sum(p .* (x - p^T x)) == 0
y .* y == ones
h .* (1 - h) == 0
sigmoid(s a) == (1 + s) / 2 sigmoid(a) + (1 - s) / 2 sigmoid(-a)
1 / a + 1 / b == (a + b) / (a b)
sum_i x_i / (1 + x_i) + sum_i 1 / (1 + x_i) == n
sum(softmax(x)) == 1
softmax(x + c) == softmax(x)
log(1 + exp(a)) - log(1 + exp(-a)) == a
log(sigmoid(a) / (1 - sigmoid(a))) == a
tanh(a) == (exp(a) - exp(-a)) / (exp(a) + exp(-a))
exp(log(a)) == a
log(a b) == log(a) + log(b)
log(prod_i x_i) == sum(log(x))
log(8) == 3 log(2)
sqrt(8) == 2 sqrt(2)
sqrt(a)^2 == a
sqrt(a b) == sqrt(a) sqrt(b)
sqrt(x^T A x) sqrt(z^T A z) == sqrt(x^T A x z^T A z)
sqrt((a + b)^2) == abs(a + b)
||c x|| == abs(c) ||x||
||c (x - z)|| == abs(c) ||z - x||
||x x^T z|| == abs(z^T x) ||x||
q^a q^b == q^(a + b)
a^(b - 1) a == a^b
sin(a)^2 + cos(a)^2 == 1
sin(a + b) == sin(a) cos(b) + cos(a) sin(b)
sum(sin(x) .^ 2) == n - sum(cos(x) .^ 2)
cos(a + pi) == -cos(a)
max(a, b) + min(a, b) == a + b
max(a, b) == max(b, a)
relu(relu(a)) == relu(a)
relu(q a) == q relu(a)
[a > 1] [a > 0] == [a > 1]
[a > 0] + [a <= 0] == 1
[a / q > 1] == [a > q]
abs(a b) == abs(a) abs(b)
[sigmoid(a) > 0.5] == [a > 0]
log(1 + exp(a)) == max(0, a) + log(1 + exp(-abs(a)))
min(max(a, 0), 1) == relu(a) - relu(a - 1)
[sign(a) != s] == [s a <= 0]
sum_i max(0, 1 - y_i x_i) == sum_{i: y_i x_i <= 1} (1 - y_i x_i)
sum_i sum_{j != i} x_i x_j == sum(x)^2 - ||x||^2
2 sum_i sum_{j=1}^{i-1} x_i x_j == sum(x)^2 - ||x||^2
sum_i sum_{j=1}^{i} S_{ij} == (sum(S) + tr(S)) / 2
sum_{i=2}^n x_i == sum(x) - x_1
sum_{i in M} x_i / x_i == sum_{i in M} 1
sum_{i in M} x_i / c == (sum_{i in M} x_i) / c
f^T f == f_1^2 + f_2^2
det(F) == F_{11} F_{22} - F_{12} F_{21}
[[1, 2], [3, 4]]^-1 == [[-2, 1], [1.5, -0.5]]
dot([theta, b], [w, 1]) == theta^T w + b
||[w, 1]||^2 == ||w||^2 + 1
[theta, b]^T + c [w, 1]^T == [theta + c w, b + c]^T
grad_p(sum(p)) == ones
grad_S(x^T S z) == (x z^T + z x^T) / 2
grad_x(x^T A x)|_{x = z + u} == (A + A^T) (z + u)
grad_a(relu(a)) == [a >= 0]
grad_a(a^b) == b a^(b - 1)
grad_a(a^a) == a^a (log(a) + 1)
grad_x(prod_i x_i) == (prod_i x_i) ./ x
(grad_x(prod_i x_i))_k == prod_{j != k} x_j
grad_x(prod_{i in M} x_i) == (prod_{i in M} x_i) sum_{i in M} I_{:,i} / x_i
grad_a(a sum([sigmoid(a X w) > 0.5])) == sum([sigmoid(a X w) >= 0.5])
grad_t(pinv(A + t B)) == -(A + t B)^-1 B (A + t B)^-1
grad_x(||x||_3^3) == 3 x .* abs(x)
grad_w(sum_{i in M} log((X w)_i)) == sum_{i in M} X_{i,:}^T / (X w)_i
grad_x(||relu(x)||) == relu(x) / ||relu(x)||
grad_x(sum_i sum_j (x_i - x_j)^2) == 4 n x - 4 sum(x)
hess_t(log det(A + t B)) == -tr((A + t B)^-1 B (A + t B)^-1 B)
hess_t(det(A + t B)) == det(A + t B) (tr((A + t B)^-1 B)^2 - tr(((A + t B)^-1 B)^2))
"""

FALSE = r"""
A B == B A
tr(A B) == tr(A) tr(B)
(A B)^-1 == A^-1 B^-1
(A + B)^-1 == A^-1 + B^-1
X (X^T X)^-1 X^T == I
X pinv(X) == I
pinv(A) A == I
pinv(A B) == pinv(B) pinv(A)
det(A + B) == det(A) + det(B)
det(X X^T) == det(X^T X)
det(c A) == c det(A)
det(Q) == 1
S P == P S
sqrt(a^2) == a
(a^2)^(1/2) == a
(a^2)^(3/2) == a^3
(a^2)^b == a^(2 b)
(a^b)^c == a^(b c)
sqrt(a^2 b^2) == a b
sqrt(x_1) abs(x) == sqrt(x_1) x
exp(log(a^2) / 2) == a
exp(log(a b) / 2)^2 == abs(a) b
||c x|| == c ||x||
log(a + b) == log(a) + log(b)
sum(x ./ z) == sum(x) / sum(z)
a / abs(a) == 1
sign(a)^2 == 1
[a > 0] == [a >= 0]
[a > 0] + [a < 0] == 1
[c a > 0] == [a > 0]
[a^2 > 0] == 1
[exp(a) > 2] == [a > 1]
[1 / a > 1] == [1 > a]
relu(c a) == c relu(a)
relu(a + b) == relu(a) + relu(b)
sum_{i: x_i != 0} x_i / x_i == n
sum_{i: x_i != 0} (x_i + 1) / x_i - sum_{i: x_i != 0} 1 / x_i == n
sum_{i: x_i > 0} exp(log(x_i)) == sum(x)
sum_{i: x_i > 0} log(x_i) + sum(abs(x)) == sum_{i: x_i > 0} log(x_i) + sum(x)
sum_{i: x_i != 0} 1 / x_i + sum([x = 0]) == sum_{i: x_i != 0} 1 / x_i
sum_{i=1}^n [i = 2] == 1
h .* h == ones
prod_{j != k} (x_j - x_1) == 0 x_k
sum(r) == 1
grad_p(sum(p)) == 0
grad_s(s^2) == 0
grad_Q(tr(Q^T Q)) == 0
grad_S(x^T S z) == x z^T
grad_a(a [relu(b) > 0]) == [relu(b) >= 0]
grad_a(a [s > 1]) == [s >= 1]
grad_a(a [sum(y) > 0]) == [sum(y) >= 0]
grad_a(a [sum(p) > 1]) == [sum(p) >= 1]
grad_a(a [b sum(h) > 0]) == [b sum(h) >= 0]
grad_a(a sum_i sum_j [x_i > x_j]) == sum_i sum_j [x_i >= x_j]
grad_a(a sum_i sum_j [i > j]) == sum_i sum_j [i >= j]
grad_a(a [det(X^T X) > 0]) == [det(X^T X) >= 0]
grad_a(a [n x^T x > sum(x)^2]) == [n x^T x >= sum(x)^2]
grad_a(sqrt(relu(a)^2)) == 1
grad_a(relu(a) - relu(-a))|_{a = 0} == 0
hess_a(sqrt(a^4 + 2 a^2 b^2 + b^4))|_{a = b - b} + 0 == 0
"""


def proves(claim):
    """Both sides are read at once, so that `I` and `0` take their size from the other."""
    left, right = read("sin({}) - sin({})".format(*claim.split(" == ")), GIVEN).node.terms
    left, right = left.arg, build.coefficient(right)[1].arg
    return Prover().equal(left, right if right.shape == left.shape else add(right, build.zeros(left.shape)))


@pytest.mark.parametrize("claim", TRUE.strip().splitlines())
def test_proves(claim):
    assert proves(claim)


@pytest.mark.parametrize("claim", FALSE.strip().splitlines())
def test_does_not_prove(claim):
    assert not proves(claim)


@pytest.mark.slow
@each_case("derivatives")
def test_proves_the_textbook_derivative_and_not_its_double(case):
    formula = read(case["expr"], case["given"], variable=case["wrt"])
    derivative = Derivative(formula.node, read_variable(case["wrt"], formula), case["order"], None)
    answer = read_answer(case["answer"], formula.glossary).node
    prover = Prover()
    assert prover.equal(derivative, answer)
    assert not prover.equal(derivative, add(answer, answer))


@pytest.mark.slow
@each_case("answers")
def test_proves_just_the_right_answers(case):
    reference, proved = read(case["reference"], case["given"]), False
    with suppress(InputError):
        proved = Prover().equal(read_answer(case["answer"], reference.glossary).node, reference.node)
    assert proved == case["right"]


def network(layers, function, slope):
    """The gradient of a network's loss by its first weights, and what back-propagation gives for it."""
    x, y = symbol("x", "n"), symbol("y", "n")
    weights = [symbol(f"W_{k}", "n", "n") for k in range(layers)]
    inputs, output = [], x
    for k, matrix in enumerate(weights):
        inputs.append(Named(f"z_{k}", add(mul(matrix, output), symbol(f"b_{k}", "n")), (), ()))
        output = function(inputs[-1])
    error = back = sub(output, y)
    for k in reversed(range(layers)):
        delta = Named(f"delta_{k}", hadamard(back, slope(inputs[k])), (), ())
        back = mul(transpose(weights[k]), delta)
    return Derivative(mul(build.HALF, dot(error, error)), weights[0], 1, None), mul(delta, transpose(x))


@pytest.mark.parametrize(
    ("function", "slope"),
    [
        ("sigmoid(z)", "sigmoid(z) .* (1 - sigmoid(z))"),
        ("tanh(z)", "1 - tanh(z) .^ 2"),
        ("relu(z)", "[z >= 0]"),
        ("softplus(z)", "sigmoid(z)"),
        ("max(z / 100, z)", "[z > 0] + [z <= 0] / 100"),
        ("z + tanh(z)", "2 - tanh(z) .^ 2"),
        ("z .* sigmoid(z)", "sigmoid(z) .* (1 + z .* (1 - sigmoid(z)))"),
    ],
)
def test_a_deep_network_is_cheap(function, slope):
    def applied(text):
        formula = read(text, "z: n")
        return lambda value: substitute(formula.node, {symbol("z", "n"): value})

    prover = Prover()
    assert prover.equal(*network(10, applied(function), applied(slope)))
    assert prover.work < prover.limit / 8


@pytest.mark.slow
@pytest.mark.parametrize(
    ("term", "slope"),
    [
        (lambda u: build.power(u, 2), lambda u: mul(build.TWO, u)),
        (lambda u: Apply("softplus", u), lambda u: sub(build.ONE, Apply("sigmoid", build.neg(u)))),
        (lambda u: Apply("abs", u), lambda u: sub(mul(build.TWO, tree.Indicator(">=", u, build.ZERO)), build.ONE)),
    ],
)
def test_work_grows_in_step_with_the_number_of_terms(term, slope):
    def work(count):
        x, rows, prover = symbol("x", "n"), [symbol(f"a_{k}", "n") for k in range(count)], Prover()
        gradient = Derivative(add(*(term(dot(a, x)) for a in rows)), x, 1, None)
        assert prover.equal(gradient, add(*(mul(slope(dot(a, x)), a) for a in rows)))
        return prover.work

    assert work(100) <= 12 * work(10)


@pytest.mark.parametrize(
    "text", ["(a + b + c + t + q)^60", "tr((A + B + S + P)^12)", "((a + b)^100 + c)^100", "(a / 7^50 + b / 3^50)^300"]
)
def test_stops_at_its_limit_and_then_still_works(text):
    prover, x = Prover(20_000), symbol("x", "n")
    assert not prover.equal(read(text, GIVEN).node, build.ONE)
    assert prover.exhausted
    assert prover.equal(add(x, x), mul(build.TWO, x))
    assert not prover.exhausted


def test_stops_before_a_number_grows_huge():
    tower, prover = build.number(3), Prover()
    for k in range(60):
        tower = Named(f"t_{k}", mul(tower, symbol("a"), tower), (), ())
    assert not prover.equal(tower, build.ONE)
    assert prover.exhausted


def test_an_unknown_node_is_no_proof():
    x = symbol("x", "n")
    for node in (Optimiser(dot(x, x), x, "min", ()), Apply("gamma", x)):
        assert not Prover().equal(node, tree.Zeros(x.shape))


def test_a_matrix_that_is_not_square_is_orthogonal_on_one_side_at_most():
    tall = symbol("U", "n", "d", ["orthogonal"])
    assert not Prover().equal(mul(tall, transpose(tall)), tree.Identity("n"))


def test_dx_is_free_but_for_its_symmetry():
    for properties, symmetric in (([], False), (["positive definite"], True)):
        matrix = symbol("A", "n", "n", properties)
        change = tree.Differential(matrix, matrix)
        assert Prover().equal(change, transpose(change)) == symmetric
        assert Prover().equal(
            tree.Differential(tree.MatrixPower(matrix, 2), matrix), add(mul(change, matrix), mul(matrix, change))
        )
    p = symbol("p", "n", properties=["probability"])
    assert not Prover().equal(tree.Differential(tree.Total(p), p), build.ZERO)


def test_a_defined_value_is_a_variable_of_its_own():
    x = symbol("x", "n")
    z = Named("z", mul(build.TWO, x), (), ())
    prover = Prover()
    assert prover.equal(Derivative(dot(z, add(z, x)), z, 1, None), mul(build.number(5), x))
    # By x and then by z, the inner derivative must still see that z depends on x.
    assert not prover.equal(Derivative(Derivative(dot(z, z), x, 1, None), z, 1, None), tree.Zeros(("n", "n")))
