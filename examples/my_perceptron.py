"""A perceptron with a common slip, to try `novikoff test` on."""

import numpy as np


def fit(X, y):
    theta, b, changed = np.zeros(X.shape[1]), 0.0, True
    while changed:
        changed = False
        for x, label in zip(X, y, strict=True):
            if label * (theta @ x + b) < 0:
                theta, b, changed = theta + label * x, b + label, True
    return theta, b
