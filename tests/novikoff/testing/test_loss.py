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
