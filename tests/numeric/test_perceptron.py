import subprocess
import sys
import tracemalloc
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_digits, load_iris
from sklearn.linear_model import Perceptron

from numeric.batch import batch_perceptron
from numeric.perceptron import perceptron
from numeric.points import Points
from numeric.state import State
from numeric.sweeps import Sweeper, by_blocks, by_lists
from numeric.textbook import textbook
from outcomes.errors import InputError
from tests.cases import load

X3, Y3 = [[1, 2], [-1, -1], [1, -2]], [1, 1, -1]
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1]


@pytest.mark.parametrize("case", [case for case in load("datasets") if "theta" in case], ids=lambda case: case["id"])
def test_runs_as_on_paper(case):
    run = perceptron(case["X"], case["y"], case["offset"])
    assert run.converged
    assert [*run.theta, run.b] == [Fraction(v) for v in (*case["theta"], case["b"])]
    assert (run.updates, run.mistakes.tolist()) == (case["updates"], case["mistakes"])


def test_exercise_1_one_update_from_a_start():
    run = perceptron([[1, -2]], [1], start=[2, 2])
    (update,) = run.trace
    assert (update.margin, update.before.tolist(), update.after.tolist()) == (-2, [2, 2], [3, 0])
    assert run.converged and not run.from_zero


@pytest.mark.parametrize("offset", [False, True])
def test_exercise_2_an_update_raises_the_margin_by_the_squared_length(offset):
    X = np.array([[4, 0], [-1, 1], [-3, 2]])
    afters = []
    for update in perceptron(X, [1, 1, -1], offset).trace:
        x, y = X[update.point], [1, 1, -1][update.point]
        afters.append(y * (update.after @ x + update.b_after))
        assert afters[-1] - update.margin == x @ x + offset
    assert min(afters) <= 0


def test_exercise_3_counts_follow_the_points_in_either_order():
    forward, backward = perceptron(X3, Y3), perceptron(X3, Y3, order=reversed(range(3)))
    assert (forward.mistakes.tolist(), backward.mistakes.tolist()) == ([5, 8, 0], [2, 4, 1])
    assert forward.theta.tolist() == backward.theta.tolist() == [-3, 2]
    assert forward.separability.bound == 65
    assert backward.trace[0].point == 2


def test_exercise_4_the_order_changes_the_hyperplane():
    ends = [perceptron([[1, 0], [1, 1]], [1, 1], order=order).theta.tolist() for order in ([0, 1], [1, 0])]
    assert ends == [[1, 0], [1, 1]]


@pytest.mark.parametrize(("loader", "updates", "bound"), [(load_iris, 5, 150.5408), (load_digits, 11, 67.50804)])
def test_bundled_data(loader, updates, bound):
    X, y = loader(return_X_y=True)
    run = perceptron(X[y < 2], y[y < 2], True, exact=True)
    assert run.updates == updates
    assert float(run.separability.bound) == pytest.approx(bound, rel=1e-6)


@st.composite
def problems(draw):
    """Coarse decimals, which tie often, at sizes that reach each kind of storage."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, d = draw(st.sampled_from([1, 4, 30, 90])), draw(st.sampled_from([1, 2, 5, 18]))
    grid = rng.integers(-4, 5, (n, d))
    y = np.where((grid @ rng.integers(-3, 4, d) >= 0) ^ (rng.random(n) < draw(st.sampled_from([0, 0.1]))), 1, -1)
    start = rng.integers(-3, 4, d) * draw(st.integers(0, 1))
    if draw(st.booleans()):
        unit = draw(st.sampled_from([0.1, 1e-130, 1e120]))
        return grid * unit, y, draw(st.booleans()), start * unit
    unit = draw(st.sampled_from([Fraction(1, 10), 10**10 + 1, 2**50 + 1, Fraction(10**400, 3), Fraction(1, 10**30)]))
    return grid.astype(object) * unit, y, draw(st.booleans()), start.astype(object) * unit / Fraction(7)


def plainly(X, y, offset, start, epochs):
    updates = list(textbook(X.tolist(), y.tolist(), start.tolist(), 0, offset, epochs))
    theta, b = updates[-1][2:] if updates else (start.tolist(), 0)
    return updates, [*theta, *[b] * offset], np.bincount([u[1] for u in updates], minlength=len(X)).tolist()


@pytest.mark.slow
@given(problems())
def test_each_interpreted_path_makes_the_textbooks_updates(problem):
    X, y, offset, start = problem
    points, weights = Points.of(X, y, offset).started(start)
    expected = [(e, i, [*theta, *[b] * offset]) for e, i, theta, b in plainly(*problem, 3)[0]]
    for path in (by_lists, by_blocks):
        found = [(e, i, np.array(w, dtype=weights.dtype)) for e, i, w in path(points, weights, 3)]
        assert [(e, i, points.numbers(w).tolist()) for e, i, w in found] == expected


@given(problems(), st.integers(0, 100))
def test_a_run_in_any_order_is_the_textbooks(problem, seed):
    X, y, offset, start = problem
    order = np.random.default_rng(seed).permutation(len(X))
    updates, weights, mistakes = plainly(X[order], y[order], offset, start, 4)
    run = perceptron(X, y, offset, order=order, start=start, max_epochs=4, trace=5)
    assert [*run.theta, *[run.b] * offset] == weights
    assert run.mistakes[order].tolist() == mistakes
    assert [(u.point, u.after.tolist()) for u in run.trace] == [(order[i], theta) for _, i, theta, _ in updates[:5]]
    assert run.converged == next_is_clean(X, y, run)


def next_is_clean(X, y, run):
    return not list(textbook(X.tolist(), y.tolist(), run.theta.tolist(), run.b, run.offset, 1))


def compiled_run(points, weights, epochs):
    pytest.importorskip("numba")
    state = State(weights, np.zeros(len(points), dtype=np.int64))
    sweeper = Sweeper(points, state)
    sweeper.compiled = sweeper.load()
    while state.epochs < epochs and not state.clean:
        sweeper.advance(epochs - state.epochs)
    return state


@pytest.mark.slow
@given(problems())
def test_the_compiled_path_makes_the_textbooks_updates(problem):
    X, y, offset, start = problem
    points, weights = Points.of(X, y, offset).started(start)
    state = compiled_run(points, weights, 6)
    assert (points.numbers(state.weights).tolist(), state.mistakes.tolist()) == plainly(*problem, 6)[1:]


@pytest.mark.parametrize("seed", range(8))
def test_skipping_rows_outside_a_cone_changes_no_update(seed, monkeypatch):
    compiled = pytest.importorskip("numeric.compiled")
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((1500, 2 + seed)).round(2)
    y = np.where(X @ rng.standard_normal(2 + seed) > 0.1, 1, -1)
    points, weights = Points.of(X, y, True, exact=seed % 2 == 0).started(None)
    cones, in_cone = [], compiled.Compiled.in_cone
    monkeypatch.setattr(compiled.Compiled, "in_cone", lambda *args: cones.append(in_cone(*args)) or cones[-1])
    state = compiled_run(points, weights, 150)
    updates = list(by_blocks(points, weights, 150))
    assert any(cones)
    assert state.weights.tolist() == updates[-1][2].tolist()
    assert state.mistakes.tolist() == np.bincount([i for _, i, _ in updates], minlength=len(X)).tolist()
    assert state.epochs == min(150, updates[-1][0] + 2)


def test_compiled_ties_are_exact_where_products_overflow_64_bits():
    pytest.importorskip("numba")
    a = 10**12 + 39
    X = np.array([[a, a + 1], [a + 1, -a], [-(a + 2), a + 1]], dtype=object)  # the margins are 0, then about a
    points, weights = Points.of(X, [1, 1, 1]).started(None)
    state = compiled_run(points, weights, 5)
    assert state.mistakes.tolist() == plainly(X, np.ones(3, dtype=int), False, np.zeros(2, dtype=int), 5)[2]


def test_floats_give_scikit_learns_weights():
    rng = np.random.default_rng(1)
    X, y = rng.standard_normal((500, 20)).round(1), rng.choice([-1, 1], 500)
    run, model = perceptron(X, y, True, max_epochs=5), Perceptron(shuffle=False, tol=None, max_iter=5).fit(X, y)
    assert [*run.theta, run.b] == [*model.coef_[0], model.intercept_[0]]


def test_without_numba_the_result_is_the_same(monkeypatch):
    rng = np.random.default_rng(2)
    X = rng.standard_normal((6000, 20))
    y = np.sign(X[:, 0])
    fast = perceptron(X, y, max_epochs=3)
    monkeypatch.setitem(sys.modules, "numeric.compiled", None)
    assert perceptron(X, y, max_epochs=3).theta.tolist() == fast.theta.tolist()


@pytest.mark.slow
def test_a_small_input_loads_neither_the_compiler_nor_scipy():
    code = f"""import sys, novikoff
assert "Converged" in str(novikoff.perceptron({X3}, {Y3}))
sys.exit(", ".join({{"numba", "scipy", "sympy", "matplotlib"}} & set(sys.modules)) or None)"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("train", [perceptron, batch_perceptron])
def test_inseparable_points_end_early(train):
    run = train([[0, 0], [0, 1], [1, 0], [2, 2]], XOR[1], True)
    assert not run.converged and not run.separability.separable
    assert run.epochs == 20


def test_max_epochs_is_obeyed_even_on_inseparable_points():
    assert perceptron(*XOR, True, max_epochs=100).epochs == 100
    assert perceptron(X3, Y3, max_epochs=0).updates == 0
    assert perceptron(X3, Y3, max_epochs=8).converged  # the last update falls in epoch 8


def test_a_tiny_margin_exhausts_the_budget(monkeypatch):
    monkeypatch.setattr("numeric.perceptron.WORK", 10**5)
    (case,) = [case for case in load("datasets") if case["id"] == "margin-1e-18"]
    run = perceptron(case["X"], case["y"])
    assert not run.converged and run.separability.separable
    assert len(run.trace) == 1000 < run.updates


def test_memory_does_not_grow_with_the_run():
    peaks = []
    for epochs in (500, 500, 5000):
        tracemalloc.start()
        perceptron(*XOR, True, max_epochs=epochs)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 10_000


TIE = [[-0.9, 0.6], [0.5, -0.2], [-0.9, -0.1], [0.4, 0.6]], [1, -1, 1, -1]


@pytest.mark.parametrize(
    "convert",
    [list, lambda X: [[Decimal(str(v)) for v in row] for row in X], lambda X: np.array(X).astype(str)],
)
def test_exact_inputs_give_fractions(convert):
    assert perceptron(convert(TIE[0]), TIE[1]).theta.tolist() == [Fraction(-13, 10), 0]


@pytest.mark.parametrize("convert", [np.array, pd.DataFrame, lambda X: list(np.array(X)), np.float32])
def test_float_inputs_give_floats_unless_overridden(convert):
    assert perceptron(convert(TIE[0]), pd.Series(TIE[1])).theta.dtype == float
    assert perceptron(convert(TIE[0]), TIE[1], exact=True).theta.tolist() == [Fraction(-13, 10), 0]


@pytest.mark.parametrize("y", [[1, 1, 0], [True, True, False], ["+1", "1", "-1"], pd.DataFrame({"y": Y3})])
def test_forms_of_labels(y):
    assert perceptron(pd.DataFrame(X3), y).updates == 13


def test_a_run_does_not_see_later_changes_to_its_data():
    X = np.array(X3, dtype=float)
    run = perceptron(X, Y3)
    X[:] = 0
    assert run.separability.bound == 65


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": [[1, 2], [3], [4, 5]]}, r"X\[1\] has length 1"),
        ({"X": [[1, 2], [3, None], [4, 5]]}, r"X\[1, 1\]: 'None'"),
        ({"X": np.array([[1, 2], [3, 4], [np.nan, 5]])}, r"X\[2, 0\] is nan"),
        ({"X": [["1e999999999"], [1], [1]]}, "limit"),
        ({"X": np.full((3, 2), 1e200)}, "overflow"),
        ({"X": np.ones((3, 2), dtype=complex)}, "not a finite number"),
        ({"X": [], "y": []}, "one label for each point"),
        ({"X": None}, "row of numbers"),
        ({"y": [1, 1]}, "3 rows, but y has 2"),
        ({"y": [1, 0, -1]}, r"y\[1\] is 0"),
        ({"y": ["a", "b", "a"]}, r"y\[0\]"),
        ({"order": [1, 2, 3]}, "0 to 2"),
        ({"order": 3}, "0 to 2"),
        ({"start": [1, 2, 3]}, "start must have 2 numbers"),
        ({"max_epochs": 1.5}, "whole number"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        perceptron(**{"X": X3, "y": Y3} | arguments)


@pytest.mark.slow
@given(problems(), st.sampled_from([1, Fraction(1, 3), 2]))
def test_batch_adds_every_misclassified_point(problem, step):
    X, y, offset, start = problem
    X, start = (np.vectorize(Fraction, otypes=[object])(array) for array in (X, start))
    rows = (np.column_stack([X, np.ones(len(X), dtype=int)]) if offset else X) * y[:, None]
    c = np.append(start, [0] * offset) if offset else start
    run = batch_perceptron(X, y, offset, step=step, start=start, max_epochs=3)
    for update in run.trace:
        wrong = rows @ c <= 0
        assert (update.points, update.loss) == (tuple(np.flatnonzero(wrong)), -(rows[wrong] @ c).sum())
        c = c + step * rows[wrong].sum(axis=0)
    assert [*run.theta, *[run.b] * offset] == c.tolist()
    assert run.converged == all(rows @ c > 0)


def test_batch_can_exceed_novikoffs_bound():
    run = batch_perceptron([[1, 0]] * 20 + [[-1, 1]], [1] * 21)
    assert (run.updates, run.separability.bound) == (11, 10)
    assert batch_perceptron(np.array([[1.0, 0]] * 20 + [[-1, 1]]), [1] * 21, step=0.5).updates == 11


def test_a_zero_gradient_is_not_convergence():
    run = batch_perceptron(*XOR, True, max_epochs=10**9)
    assert (run.converged, run.updates) == (False, 1)


@pytest.mark.parametrize("start", [[2, 2, 1], ([2, 2], 1), (np.array([[2], [2]]), np.array([[1]])), [[2], [2], [1]]])
@pytest.mark.parametrize("y", [[1, 1], [[1], [1]], [[1, 1]]])
def test_rows_and_columns_will_do_for_the_labels_and_the_start(start, y):
    run = perceptron([[1, -2], [1, 0]], y, True, start=start)
    assert (run.theta.tolist(), run.b, run.updates) == ([3, 0], 2, 1)
