import numpy as np
import pytest

from novikoff.testing import check_batch_perceptron, check_perceptron
from tests.cases import perceptrons

QUICK = {"max_lines": 60_000}


def train(X, y, passes=10**9, rate=1.0, start=0.0, order=range, margin=0, decay=0):
    rows, w = np.column_stack([X, np.ones(len(X))]) * np.reshape(y, (-1, 1)), start + np.zeros(len(X[0]) + 1)
    for t in range(passes):
        before = w
        for i in order(len(rows)):
            if rows[i] @ w <= margin:
                w = w + rate / (1 + decay * t) * rows[i]
        if w is before:
            break
    return w


def by_columns(data, labels, params={}):  # noqa: B006
    w = train(data.T, labels[0, :], params.get("T", 5))
    return w[:-1, None], w[-1:, None]


def ignores_its_options(data, labels, params=None):
    return train(data.T, labels[0, :], 10)


def on_bits(targets, inputs, lr, n_epochs):
    rows, w, misses = np.insert(inputs, 0, 1, axis=1), np.zeros(inputs.shape[1] + 1), []
    for _ in range(n_epochs):
        misses.append(0)
        for row, target in zip(rows, targets, strict=True):
            error = target - (row @ w >= 0)
            w, misses[-1] = w + lr * error * row, misses[-1] + abs(error)
    return misses, w


def on_pairs(samples):
    return train([x for x, _ in samples], [label for _, label in samples])


def shuffled_and_capped(X, y):
    return train(X, y, 50, order=np.random.default_rng().permutation)


class Neuron:
    def __init__(self, n_features, eta=0.01, max_iter=3):
        self.start, self.eta, self.max_iter = np.random.normal(0, 0.05, n_features + 1), eta, max_iter

    def fit(self, X, y):
        *self.weights, b = train(X, y, self.max_iter, self.eta, self.start)
        self.threshold = -b


def batch(X, y, gather=np.mean):
    rows, w = np.column_stack([X, np.ones(len(X))]) * y[:, None], np.zeros(X.shape[1] + 1)
    while (wrong := rows @ w <= 0).any():
        w += 0.25 * gather(rows[wrong], axis=0)
    return w


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fit", "said"),
    [
        (perceptrons.textbook, ["as rows", "index order", "A tie is a mistake", "at zero", "No cap"]),
        (by_columns, ["as columns", "as a row", "cap on passes is params"]),
        (ignores_its_options, ["about 10 passes"]),
        (on_bits, ["0 or 1", "b first", "predicts +1", "adds 0.5 y x"]),
        (on_pairs, ["(point, label)", "b last"]),
        (shuffled_and_capped, ["random order", "about 50 passes"]),
        (Neuron, ["b = -model.threshold", "0.01 y x", "other than zero"]),
        (batch, ["the mean of the mistakes", "0.25 y x"]),
        (lambda X, y: train(X.to_numpy(), y.to_numpy()), ["DataFrame"]),
        (perceptrons.restarts_scan, ["back to the first point"]),
        (perceptrons.cap_100_epochs, ["about 100 passes"]),
        (perceptrons.label_minus_prediction, ["(y - sign(score)) x"]),
        (perceptrons.mutates_X, ["writes to X"]),
        (perceptrons.two_features_only, ["only points of 2 features"]),
    ],
)
def test_a_correct_member_passes_and_is_described(fit, said):
    report = check_perceptron(fit)
    assert report.passed and [words for words in said if words not in report.message] == [], report.message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("strict_inequality", "< where it needs <="),
        ("no_offset_update", "never updated"),
        ("one_epoch", ""),
        ("skips_last_sample", ""),
        ("integer_theta", "integers"),
        ("keeps_theta_between_calls", "state is kept"),
        ("flag_never_reset", "reset"),
        ("offset_outside_bracket", ""),
    ],
)
def test_a_fault_is_wrong_on_small_data(name, fault):
    report = check_perceptron(perceptrons.WRONG[name], **QUICK)
    assert report.status == "wrong" and fault in report.fault and len(report.counterexample["X"]) <= 5


def test_a_fault_is_not_taken_for_another_convention():
    def ignores_b(data, labels, T):
        theta, b = np.zeros(len(data)), 0
        for _ in range(T):
            for x, label in zip(data.T, labels[0], strict=True):
                if label * (theta @ x) <= 0:
                    theta, b = theta + label * x, b + label
        return theta, b

    report = check_perceptron(ignores_b)
    assert report.status == "wrong" and "as columns" in report.calling and "Novikoff" in report.law
    scope = {"ignores_b": ignores_b}
    exec(report.test, scope)
    with pytest.raises(AssertionError, match="wrong result"):
        scope["test_ignores_b"]()


@pytest.mark.slow
def test_a_cut_at_500_points_is_found():
    assert check_perceptron(lambda X, y: train(X[:500], y[:500]), **QUICK).status == "wrong"


@pytest.mark.slow
def test_a_separator_must_be_a_sum_of_mistakes():
    def leans(X, y):
        return train(X, y) + 1e-3 * (len(X) > 2)

    assert "sum of mistakes" in check_perceptron(leans).law
    for fit in (lambda X, y: train(X, y, margin=1), lambda X, y: train(X, y, decay=0.01)):
        assert check_perceptron(fit).status == "undecided"
        assert check_perceptron(fit, loose=True)


def test_a_batch_perceptron_must_be_one():
    assert check_batch_perceptron(lambda X, y: batch(X, y, np.sum))
    assert "no batch perceptron" in check_batch_perceptron(perceptrons.textbook).summary


def test_without_a_convention_there_is_an_adapter_to_fill_in():
    report = check_perceptron(lambda path, column: path.read_text())
    assert report.status == "undecided" and "def adapter(X, y)" in report.adapter and "read_text" in report.message


def stepping(X, y, passes, keep=1.0, rate=1.0, share=0.0):
    rows, w = np.column_stack([X, np.ones(len(X))]) * y[:, None], np.zeros(X.shape[1] + 1)
    for _ in range(passes):
        mistakes = 0
        for row in rows:
            if row @ w <= 0:
                w, mistakes = keep * w + rate * row, mistakes + 1
        if mistakes <= share * len(X):
            break
    return w


@pytest.mark.slow
def test_a_rate_of_1_does_not_hide_what_it_multiplies():
    assert check_perceptron(lambda X, y, T, lr=1.0: stepping(X, y, T, keep=lr)).status == "wrong"
    assert "adds 0.5 y x" in check_perceptron(lambda X, y, T, lr=1.0: stepping(X, y, T, rate=lr)).message
    assert check_perceptron(lambda X, y, T, gamma=1.0: stepping(X, y, T, keep=gamma))


@pytest.mark.slow
def test_stopping_at_a_low_error_rate_is_found():
    assert check_perceptron(lambda X, y, T: stepping(X, y, T, share=0.01)).status == "wrong"
