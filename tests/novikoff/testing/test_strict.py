import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import novikoff as nk
from novikoff import InputError, testing
from novikoff.testing import check_gradient, checker
from novikoff.testing.tasks import perceptron_data
from tests.cases import perceptrons
from tests.novikoff.testing import perceptron_zoo as zoo

check_perceptron = partial(testing.check_perceptron, strict=True)
check_batch_perceptron = partial(testing.check_batch_perceptron, strict=True)
check_least_squares = partial(testing.check_least_squares, strict=True)

QUICK = {"offset": True, "max_lines": 20_000}
ONE_POINT = [([[1]], [1])]
SIGNS = {
    "strict_inequality": "< where it needs <=",
    "zero_predicts_plus": "predicts +1",
    "no_offset_update": "never updated",
    "one_epoch": "stops after 1 pass",
    "cap_100_epochs": "stops after 100 passes",
    "skips_last_sample": "last point",
    "integer_theta": "integers",
    "mutates_X": "X is written to",
    "keeps_theta_between_calls": "state is kept",
    "restarts_scan": "back to the first point",
    "two_features_only": "ValueError",
    "flag_never_reset": "reset",
    "tolerance_1e_6": "tolerance",
    "label_minus_prediction": "y - sign(score)",
    "offset_outside_bracket": "outside the bracket",
}


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    """The two longest runs are most of a check's work, and few tests are about them."""
    monkeypatch.setattr(perceptron_data, "LONG_RUN", 200)
    monkeypatch.setattr(perceptron_data, "LOOSE_RUN", 160)


@pytest.mark.slow
def test_the_longest_run_is_passed_and_finds_a_cap_that_the_code_does_not_spell_out(monkeypatch):
    monkeypatch.undo()
    assert "12,000 passes" in check_perceptron(perceptrons.textbook, offset=True).summary
    monkeypatch.setattr(checker, "_SHRINK_TRIES", 0)
    report = check_perceptron(lambda X, y: zoo.train(X, y, epochs=int("10000"))[0], offset=True)
    assert "stops after 10,000 passes" in report.fault


@pytest.mark.slow
@pytest.mark.parametrize("name", perceptrons.RIGHT | zoo.RIGHT)
def test_right_perceptrons_pass(name):
    report = check_perceptron((perceptrons.RIGHT | zoo.RIGHT)[name], offset=True)
    assert report.passed and report.tried > 200 and report.counterexample is None, report.message


@pytest.mark.slow
@pytest.mark.parametrize("name", perceptrons.WRONG)
def test_a_fault_is_caught_small_named_and_the_same_each_time(name):
    fit = perceptrons.WRONG[name]
    report = check_perceptron(fit, **QUICK)
    assert report.status == "wrong" and len(report.counterexample["X"]) <= 3
    assert SIGNS[name] in report.message
    assert check_perceptron(fit, **QUICK).message == report.message


@pytest.mark.slow
@pytest.mark.parametrize("name", zoo.WRONG)
def test_other_kinds_of_fault(name):
    report = check_perceptron(zoo.WRONG[name], **QUICK)
    assert report.status == "wrong" and zoo.SIGNS[zoo.WRONG[name]] in report.message


class Model:
    def __init__(self, step=1):
        self.step, self.w = step, None

    def fit(self, X, y):
        w, errors = zoo.train(X, y, self.w, step=self.step)  # a model that is used twice goes on from where it was
        self.w, self.bias = w[:-1], w[-1]
        return list(errors)


@pytest.mark.parametrize(
    "learner",
    [
        Model,
        Model(),
        lambda X, y, T: zoo.train(X, y, epochs=T)[0],
        lambda X, y, offset=False: zoo.with_b_last(X, y) * offset,
        lambda X, y: (zoo.with_b_last(X, y), [np.zeros(2), np.ones(3)]),
        nk.perceptron,
    ],
    ids=["class", "model", "passes", "switch", "history", "our own"],
)
def test_styles_of_writing_it(learner):
    examples = [([[3], [4]], [1, -1]), ([[1, 2], [-1, -1], [1, -2]], [1, 1, -1])]
    report = check_perceptron(learner, offset=True, examples=examples)
    assert report.passed, report.message


def test_a_function_that_never_updates_is_not_said_to_stop_early():
    report = check_perceptron(lambda X, y: (np.zeros(X.shape[1]) + (len(X) == 4), 0.0), offset=True)
    assert report.status == "wrong" and "stops after" not in report.fault


def test_a_faulty_model_is_caught():
    assert "0.5 times" in check_perceptron(Model(0.5), offset=True).fault


def test_labels_of_zero_and_one_are_recognised():
    def fit(X, y):
        rows, w = np.column_stack([X, np.ones(len(X))]), np.zeros(X.shape[1] + 1)
        while ((rows @ w > 0) != y).any():
            for row, label in zip(rows, y, strict=True):
                w += (label - (row @ w > 0)) * row
        return w

    assert "labels of 0 and 1" in check_perceptron(fit, **QUICK).fault


def run_pasted(report, **scope):
    exec(report.test, scope)
    next(value for name, value in scope.items() if name.startswith("test_"))()


@pytest.mark.parametrize("name", ["strict_inequality", "mutates_X", "tolerance_1e_6", "keeps_theta_between_calls"])
def test_the_pasted_test_fails_until_the_fault_is_mended(name):
    report = check_perceptron(perceptrons.WRONG[name], **QUICK)
    with pytest.raises(AssertionError, match=name):
        run_pasted(report, **{name: perceptrons.WRONG[name]})
    run_pasted(report, **{name: perceptrons.textbook})


def through_origin(X, y, **fault):
    return zoo.train(X, y, store=lambda w: np.append(w[:-1], 0), **fault)[0][:-1]


@pytest.mark.slow
def test_through_the_origin():
    assert check_perceptron(through_origin)
    assert "1,000 passes" in check_perceptron(lambda X, y: through_origin(X, y, epochs=1000)).fault
    assert "learns an offset" in check_perceptron(zoo.with_total).fault
    assert "learns an offset" in check_perceptron(lambda X, y: zoo.with_total(X, y)[:2]).fault


@pytest.mark.parametrize(
    ("value", "passed"), [((2.0,), 1), (([2], 0), 1), (([2], 1), 1), (([2], 0, 1), 1), (([2], 5), 0)]
)
def test_forms_through_the_origin(value, passed):
    assert check_perceptron(lambda X, y: value, examples=[([[2]], [1])]).passed == passed


@pytest.mark.slow
def test_a_loose_check_asks_only_for_a_separator():
    assert check_perceptron(zoo.shuffles, offset=True, loose=True)
    assert check_perceptron(lambda X, y: zoo.train(X, y, step=0.1)[0], offset=True, loose=True)
    assert not check_perceptron(perceptrons.strict_inequality, offset=True, loose=True)
    assert not check_perceptron(perceptrons.cap_100_epochs, offset=True, loose=True)


def test_data_of_one_class_can_be_left_out():
    assert check_perceptron(zoo.needs_two_classes, offset=True, loose=True, both_classes=True)


def test_rounding_in_an_example_is_no_false_alarm():
    rng = np.random.default_rng(0)
    examples = [(X, np.where(X @ [3, -2] > 0.05, 1, -1)) for X in rng.integers(-9, 9, (20, 8, 2)) / 10]
    assert check_perceptron(perceptrons.textbook, offset=True, examples=examples)


def spins(X, y):
    while True: pass  # noqa: E701  # fmt: skip


def never_lets_go(X, y):
    errors = []
    while True:
        try:
            zoo.swallows_everything(X, y)
        except BaseException as error:
            errors.append(error)


@pytest.mark.slow
@pytest.mark.parametrize("fit", [spins, never_lets_go])
def test_an_endless_loop_is_stopped_from_any_thread(fit):
    threads = threading.active_count()
    with ThreadPoolExecutor(1) as pool:
        report = pool.submit(check_perceptron, fit, **QUICK).result()
    assert report.status == "wrong" and "does not stop" in report.summary
    assert threading.active_count() <= threads


def test_a_stuck_call_is_undecided():
    release = threading.Event()
    report = check_perceptron(lambda X, y: release.wait(), patience=0.1)
    release.set()
    assert (report.status, report.passed) == ("undecided", False)


def test_slow_is_not_faulty():
    def dawdles(X, y):
        for _ in range(100_000):
            pass
        time.sleep(0.2)
        return zoo.with_b_last(X, y)

    assert check_perceptron(dawdles, offset=True, examples=ONE_POINT)


def test_a_check_leaves_no_trace(capsys):
    def state():
        return sys.stdout, sys.stdin, sys.gettrace(), random.getstate(), np.random.get_state()[1].tolist()

    before = state()
    check_perceptron(lambda X, y: print("noise") or zoo.shuffles(X, y), offset=True)
    assert state() == before and capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("fit", "options", "cause"),
    [
        (None, {}, "needs a function"),
        (Model.fit, {}, "Name its class"),
        (type("Needy", (Model,), {"__init__": lambda self, rate: None}), {}, "missing a required .*'rate'"),
        (lambda X: X, {}, r"cannot be called with \(X, y\)"),
        (through_origin, {"examples": [([[1], [1]], [1, -1])]}, "no answer"),
        (through_origin, {"examples": [([[1]], [0])]}, "labels"),
        (through_origin, {"examples": [([[np.nan]], [1])]}, "finite"),
        (through_origin, {"examples": []}, "empty"),
    ],
)
def test_bad_input(fit, options, cause):
    with pytest.raises(InputError, match=cause):
        check_perceptron(fit, **options)


def batch(X, y, gather=np.sum, step=1.0):
    rows = np.column_stack([X, np.ones(len(X))]) * y[:, None]
    w = np.zeros(rows.shape[1])
    while (wrong := rows @ w <= 0).any():
        w += step * gather(rows[wrong], axis=0)
    return w


@pytest.mark.slow
def test_a_batch_perceptron_may_take_any_constant_step():
    assert check_batch_perceptron(lambda X, y: batch(X, y, step=0.1 / len(X)), offset=True)


@pytest.mark.slow
def test_faulty_batch_perceptrons():
    assert "mean" in check_batch_perceptron(lambda X, y: batch(X, y, np.mean), offset=True).fault
    assert "after each point" in check_batch_perceptron(zoo.with_b_last, offset=True).fault
    assert "batch perceptron" in check_perceptron(batch, offset=True).fault


def normal_equations(Y, b, ridge=0.0):
    return np.linalg.solve(Y.T @ Y + ridge * np.eye(Y.shape[1]), Y.T @ b)


def not_the_shortest(Y, b):
    return 1 + np.linalg.pinv(Y) @ (b - Y.sum(axis=1))


@pytest.mark.slow
def test_right_least_squares():
    assert check_least_squares(np.linalg.lstsq)
    assert check_least_squares(lambda Y, b: np.linalg.pinv(Y) @ b)
    assert check_least_squares(normal_equations, full_rank=True)
    assert check_least_squares(not_the_shortest, loose=True)


@pytest.mark.parametrize(
    ("solve", "sign"),
    [
        (normal_equations, "no inverse"),
        (lambda Y, b: normal_equations(Y, b, 1e-8), "ridge term of 1e-08"),
        (not_the_shortest, "not the shortest"),
        (lambda Y, b: Y.T @ b, "without the inverse"),
        (lambda Y, b: np.linalg.solve(Y, b), "only where Y is square"),
        (lambda Y, b: Y @ np.linalg.pinv(Y) @ b + np.zeros((2, 1)), "one number for each column"),
    ],
)
def test_faulty_least_squares(solve, sign):
    report = check_least_squares(solve)
    assert sign in report.fault and report.counterexample["Y"].size <= 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fn", "formula", "options"),
    [
        (lambda x, A: (A + A.T) @ x, "x^T A x", {}),
        (lambda A, x: 2 * A @ x, "x^T A x", {"wrt": "x", "given": "A symmetric"}),
        (lambda w, X, y, lam: 2 * X.T @ (X @ w - y) + 2 * lam * w, "||X w - y||^2 + lambda ||w||^2", {}),
        (lambda X, y, theta: 2 * X.T @ (X @ theta - y), "||X theta - y||^2", {}),
        (lambda v: np.where(v >= 0, 1, -1), "||x||_1", {}),
        (lambda X: np.linalg.inv(X).T, "log det X", {}),
        (lambda x: 1 / x, "sum(log(x))", {"given": "x: n"}),
        (
            lambda w, X, y: -(y * (y * (X @ w) <= 1)) @ X,
            "sum_i max(0, 1 - y_i w^T x_i)",
            {"given": "X: n x d rows x_i"},
        ),
    ],
)
def test_right_gradients(fn, formula, options):
    report = check_gradient(fn, formula, **options)
    assert report.passed and report.tried > 30, report.message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fn", "formula", "sign"),
    [
        (lambda x, A: 2 * A @ x, "x^T A x", "wrong result"),
        (lambda c, Y, b: 2 * Y.T @ (b - Y @ c), "||Y c - b||^2", "sign is wrong"),
        (lambda c, Y, b: 2 * Y.T @ (Y @ c - b) / len(b), "||Y c - b||^2", "mean"),
        (lambda X: np.linalg.inv(X), "log det X", "transpose"),
        (lambda x: 2.002 * x, "x^T x", "1.001 times"),
    ],
)
def test_wrong_gradients(fn, formula, sign):
    report = check_gradient(fn, formula)
    assert sign in report.message and max(value.size for value in report.counterexample.values()) <= 4
    with pytest.raises(AssertionError):
        run_pasted(report, function=fn)


def test_a_gradient_with_other_names_is_bad_input():
    with pytest.raises(InputError, match="the formula has no p"):
        check_gradient(lambda p, q: p, "x^T A x", wrt="x")


@pytest.mark.parametrize("offset", [False, True])
@pytest.mark.parametrize("algorithm", [nk.perceptron, nk.batch_perceptron])
def test_a_slow_set_takes_a_little_over_the_passes_asked_for(algorithm, offset):
    X, y = perceptron_data.slow(500, offset, batch=algorithm is nk.batch_perceptron)
    assert 500 < algorithm(X, y, offset=offset).epochs < 700
