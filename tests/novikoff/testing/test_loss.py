import numpy as np
import pytest

from novikoff.testing import check_algorithm

pytestmark = pytest.mark.slow


def softmax(W, X, y, reg=0.0, *, twice=2, mean=True):
    p = np.exp(X @ W)
    p /= p.sum(axis=1, keepdims=True)
    loss = -np.log(p[range(len(y)), y]).mean() + reg * (W * W).sum()
    p[range(len(y)), y] -= 1
    return loss, X.T @ p / len(y) ** mean + twice * reg * W


def by_columns(w, b, X, Y, *, slip=1):
    p = 1 / (1 + np.exp(-(w.T @ X + b)))
    cost = -(Y * np.log(p) + (1 - Y) * np.log(1 - p)).sum() / Y.shape[1]
    return {"dw": X @ (p - Y).T / Y.shape[1], "db": slip * (p - Y).mean()}, cost


def hinge(y, tx, w):
    short = y * (tx @ w) < 1
    return (1 - y * (tx @ w))[short].sum(), -(y * short) @ tx


def squared(y_true, y_pred, *, sign=1):
    return ((y_pred - y_true) ** 2).sum(), 2 * sign * (y_pred - y_true)


@pytest.mark.parametrize(
    ("fn", "said"),
    [
        (softmax, "gradient in W"),
        (by_columns, "gradient in b"),
        (hinge, "gradient in w"),
        (squared, "gradient in y_pred"),
        (lambda w, X: (np.sin(X @ w).sum(), np.outer(np.cos(X @ w), w)), "gradient in X"),
    ],
)
def test_a_right_gradient_in_any_argument(fn, said):
    report = check_algorithm(fn, "loss")
    assert report.passed and said in report.calling, report.message


@pytest.mark.parametrize(
    ("fn", "fault"),
    [
        (lambda W, X, y, reg: softmax(W, X, y, reg, twice=1), "disagree on the penalty"),
        (lambda W, X, y: softmax(W, X, y, mean=False), "the other a sum"),
        (lambda w, b, X, Y: by_columns(w, b, X, Y, slip=2), "2 times"),
        (lambda y_true, y_pred: squared(y_true, y_pred, sign=-1), "sign is wrong"),
    ],
)
def test_a_wrong_gradient_is_named(fn, fault):
    report = check_algorithm(fn, "loss")
    assert report.status == "wrong" and fault in report.fault, report.message


def test_a_loss_alone_is_undecided():
    assert check_algorithm(lambda w: w @ w, "loss").status == "undecided"


def huber(w, X, y, delta, slope):
    r = X @ w - y
    inside = abs(r) <= delta
    return np.where(inside, r**2 / 2, delta * (abs(r) - delta / 2)).sum(), X.T @ np.where(inside, r, slope * np.sign(r))


def sparse(w, l1=0.0):
    if l1 > 0:
        return w @ w + l1 * abs(w).sum(), 2 * w + l1 * w
    return w @ w, 2 * w


@pytest.mark.parametrize(
    ("fn", "name"),
    [
        (lambda w, X, y, delta=1.0: huber(w, X, y, delta, 1), "delta"),
        (lambda w, eps=1e-9, sigma=1: (w @ w / sigma**2 + eps, 2 * w / sigma), "sigma"),
        (lambda w, tau=0.5: (np.maximum(tau * w, (tau - 1) * w).sum(), np.where(w > 0, 1 - tau, -tau)), "tau"),
        (sparse, "l1"),
    ],
)
def test_a_slip_that_a_default_hides_is_found(fn, name):
    report = check_algorithm(fn, "loss")
    assert report.status == "wrong" and f"disagree on {name}" in report.fault, report.message
    assert check_algorithm(fn, "loss", examples=[report.counterexample.values()]).status == "wrong"
    required = list(report.counterexample.values())[: -len(fn.__defaults__)]
    assert check_algorithm(fn, "loss", examples=[required]).passed


def dropped(w, drop=0.0):
    kept = np.random.rand(*w.shape) >= drop
    return (kept * w) @ w, 2 * kept * w


@pytest.mark.parametrize(
    ("fn", "said"),
    [
        (lambda w, X, y, delta=1.0: huber(w, X, y, delta, delta), "delta = 1.25 and 0.75"),
        (lambda w, leak=1.0: (np.maximum(w, leak * w).sum(), np.where(w > 0, 1, leak)), "1.25, which was taken to be"),
        (lambda w, p=2: ((abs(w) ** p).sum(), np.sign(w) if p == 1 else 2 * w), "default: p = 2"),
        (lambda w, clip=0.0: (w @ w, np.clip(2 * w, -clip, clip) if clip else 2 * w), "default: clip = 0"),
        (lambda w, axis=0, eps=0.0: (np.log(1 + w * w + eps).sum(axis), 2 * w / (1 + w * w)), "axis = 0, eps = 0"),
        (dropped, "default: drop = 0"),
    ],
)
def test_right_code_is_not_held_to_a_value_that_it_is_not_meant_for(fn, said):
    report = check_algorithm(fn, "loss")
    assert report.passed and said in report.message, report.message
