"""Test your own code: checkers that need only your function, and Hypothesis strategies and properties to build on.

A checker runs the function that it is given, with your rights. It is no sandbox.
"""

from novikoff.testing.checks import (
    Report,
    check_batch_perceptron,
    check_gradient,
    check_least_squares,
    check_perceptron,
)
from proofs.properties.laws import (
    batch_steps_within_bound,
    inseparable_never_converges,
    offset_equals_augmentation,
    proof_inequalities_hold,
    residual_is_orthogonal,
    ridge_tends_to_pseudoinverse,
    theta_is_sum_of_mistakes,
    updates_within_bound,
)
from proofs.properties.planted import InseparableData, SeparableData
from proofs.properties.strategies import inseparable_data, linear_systems, separable_data

__all__ = [
    "InseparableData",
    "Report",
    "SeparableData",
    "batch_steps_within_bound",
    "check_batch_perceptron",
    "check_gradient",
    "check_least_squares",
    "check_perceptron",
    "inseparable_data",
    "inseparable_never_converges",
    "linear_systems",
    "offset_equals_augmentation",
    "proof_inequalities_hold",
    "residual_is_orthogonal",
    "ridge_tends_to_pseudoinverse",
    "separable_data",
    "theta_is_sum_of_mistakes",
    "updates_within_bound",
]
