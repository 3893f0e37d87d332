"""22 functions on which a fixed step or a fixed tolerance goes astray, each with a right and a wrong gradient."""

import math
from typing import NamedTuple

import numpy as np


class Case(NamedTuple):
    f: object
    right: object
    wrong: object
    x: object


def scaled(f, grad, x, by):
    """The wrong gradient is the right one times `by`."""
    return Case(f, grad, lambda x: np.asarray(grad(x)) * by, np.array(x, dtype=float))


def softmax(z):
    e = np.exp(z - z.max())
    return e / e.sum()


A = np.random.default_rng(6).normal(size=(12, 4))
POINT = [0.7, -1.3, 0.4, 2.1]
SCALES = np.array([1e-9, 1.0, 1e9])
WEIGHTS = np.array([1.0, 1e-10, 3.0, 2.0])


def logistic(w):
    return np.logaddexp(0, A @ w).mean()


def logistic_gradient(w):
    return A.T @ (1 / (1 + np.exp(-A @ w))) / len(A)


def logistic32(w):
    return np.logaddexp(0, A.astype("f4") @ w.astype("f4")).mean()


def rosenbrock(x):
    return 100 * (x[1] - x[0] ** 2) ** 2 + (1 - x[0]) ** 2


def rosenbrock_gradient(x):
    return np.array([-400 * x[0] * (x[1] - x[0] ** 2) - 2 * (1 - x[0]), 200 * (x[1] - x[0] ** 2)])


HARD = {
    "values near 1e-12": scaled(lambda x: 1e-12 * np.sin(x).sum(), lambda x: 1e-12 * np.cos(x), POINT, 1.001),
    "values near 1e12": scaled(lambda x: 1e12 * np.exp(x).sum(), lambda x: 1e12 * np.exp(x), POINT, 1.001),
    "x near 1e-12": scaled(lambda x: (x**3).sum(), lambda x: 3 * x**2, [1e-12, -3e-12], 2 / 3),
    "x near 1e12": scaled(lambda x: np.log(x).sum(), lambda x: 1 / x, [1e12, 3e12], [1, 1.001]),
    "fast wave at 1e12": scaled(lambda x: np.sin(x).sum(), np.cos, [1e12, 2e12], 1.001),
    "1e12 added to a quadratic": scaled(lambda x: 1e12 + x @ x, lambda x: 2 * x, POINT, [1, 1, 1.001, 1]),
    "1e8 added to a loss": scaled(lambda w: 1e8 + logistic(w), logistic_gradient, POINT, 1.001),
    "1e9 added and taken away": scaled(lambda x: (1e9 + np.sin(x).sum()) - 1e9, np.cos, POINT, [1, 0, 1, 1]),
    "scales from 1e-9 to 1e9": scaled(
        lambda x: np.sin(x / SCALES).sum(), lambda x: np.cos(x / SCALES) / SCALES, 0.6 * SCALES, [1, 1, 1.001]
    ),
    "those scales at zero": scaled(
        lambda x: np.exp(x / SCALES).sum(), lambda x: np.exp(x / SCALES) / SCALES, [0, 0, 0], [1.001, 1, 1]
    ),
    "float32 throughout": scaled(logistic32, lambda w: logistic_gradient(w).astype("f4"), POINT, 1.001),
    "float32 passed off as float": scaled(
        lambda w: float(logistic32(w)) + 0.01 * w @ w, lambda w: logistic_gradient(w) + 0.02 * w, POINT, 1.001
    ),
    "1e-9 from a kink": scaled(lambda x: np.abs(x).sum(), np.sign, [1e-9, -2, 3], [-1, 1, 1]),
    "1e-12 from a kink": scaled(lambda x: np.abs(x).sum(), np.sign, [-1e-12, -2, 3], [1.001, 1, 1]),
    "just past a hinge": Case(
        lambda x: np.maximum(0, 1 - x).sum(), lambda x: -1.0 * (x < 1), lambda x: -1.0 * (x < 1.001), [1 + 1e-8, 0.2]
    ),
    "near the edge of log": scaled(lambda x: math.log(x[0]) + x[1], lambda x: [1 / x[0], 1], [1e-10, 2], [1.001, 1]),
    "near the edge of arcsin": scaled(lambda x: np.arcsin(x).sum(), lambda x: (1 - x**2) ** -0.5, [1 - 1e-7], 1.001),
    "near a pole": scaled(lambda x: (1 / (x - 2)).sum(), lambda x: -1 / (x - 2) ** 2, [2 + 1e-6, 5], [1, 1.001]),
    "one tiny component": scaled(lambda x: WEIGHTS @ x**2, lambda x: 2 * WEIGHTS * x, POINT, [1, 1.001, 1, 1]),
    "a rare class": scaled(lambda z: np.log(np.exp(z).sum()), softmax, [9, 8, -9], [1, 1, 2]),
    "at a minimum": Case(rosenbrock, rosenbrock_gradient, lambda x: rosenbrock_gradient(x) + 1e-7, [1.0, 1.0]),
    "a matrix": scaled(
        lambda X: np.linalg.slogdet(X)[1], lambda X: np.linalg.inv(X).T, 1e-4 * A[:4], 1 + 1e-3 * np.eye(4)[::-1]
    ),
}
