"""Test your own code: checkers that need only your function, and Hypothesis strategies and laws to build on.

A checker runs the function that it is given, with your rights. It is no sandbox.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from novikoff import packages

if TYPE_CHECKING:
    from novikoff.testing.checks import Report as Report
    from novikoff.testing.checks import check_algorithm as check_algorithm
    from novikoff.testing.checks import check_batch_perceptron as check_batch_perceptron
    from novikoff.testing.checks import check_gradient as check_gradient
    from novikoff.testing.checks import check_least_squares as check_least_squares
    from novikoff.testing.checks import check_perceptron as check_perceptron
    from proofs.properties.boosting import reweighting_balances_each_stump as reweighting_balances_each_stump
    from proofs.properties.boosting import stumps_are_best as stumps_are_best
    from proofs.properties.boosting import training_error_within_bound as training_error_within_bound
    from proofs.properties.laws import batch_steps_within_bound as batch_steps_within_bound
    from proofs.properties.laws import inseparable_never_converges as inseparable_never_converges
    from proofs.properties.laws import offset_equals_augmentation as offset_equals_augmentation
    from proofs.properties.laws import proof_inequalities_hold as proof_inequalities_hold
    from proofs.properties.laws import residual_is_orthogonal as residual_is_orthogonal
    from proofs.properties.laws import ridge_tends_to_pseudoinverse as ridge_tends_to_pseudoinverse
    from proofs.properties.laws import theta_is_sum_of_mistakes as theta_is_sum_of_mistakes
    from proofs.properties.laws import updates_within_bound as updates_within_bound
    from proofs.properties.objectives import logistic_gradient_vanishes as logistic_gradient_vanishes
    from proofs.properties.objectives import ridge_gradient_vanishes as ridge_gradient_vanishes
    from proofs.properties.objectives import svm_duality_gap_closes as svm_duality_gap_closes
    from proofs.properties.perceptrons import alpha_counts_mistakes as alpha_counts_mistakes
    from proofs.properties.perceptrons import result_is_mean_of_iterates as result_is_mean_of_iterates
    from proofs.properties.planted import InseparableData as InseparableData
    from proofs.properties.planted import SeparableData as SeparableData
    from proofs.properties.strategies import averaging_problems as averaging_problems
    from proofs.properties.strategies import boosting_problems as boosting_problems
    from proofs.properties.strategies import classification_problems as classification_problems
    from proofs.properties.strategies import clustering_problems as clustering_problems
    from proofs.properties.strategies import inseparable_data as inseparable_data
    from proofs.properties.strategies import kernel_problems as kernel_problems
    from proofs.properties.strategies import linear_systems as linear_systems
    from proofs.properties.strategies import mixture_problems as mixture_problems
    from proofs.properties.strategies import pca_problems as pca_problems
    from proofs.properties.strategies import regression_problems as regression_problems
    from proofs.properties.strategies import separable_data as separable_data
    from proofs.properties.unsupervised import centres_are_means as centres_are_means
    from proofs.properties.unsupervised import components_are_eigenvectors as components_are_eigenvectors
    from proofs.properties.unsupervised import components_are_orthonormal as components_are_orthonormal
    from proofs.properties.unsupervised import components_hold_most_variance as components_hold_most_variance
    from proofs.properties.unsupervised import cost_does_not_rise as cost_does_not_rise
    from proofs.properties.unsupervised import mixture_keeps_moments as mixture_keeps_moments
    from proofs.properties.unsupervised import points_have_nearest_centres as points_have_nearest_centres
    from proofs.properties.unsupervised import step_maximises_q as step_maximises_q

packages.check()

# Each name is imported when it is first used, since Hypothesis takes longer to load than a check takes to run.
_HOMES = {
    "novikoff.testing.checks": [
        "Report",
        "check_algorithm",
        "check_batch_perceptron",
        "check_gradient",
        "check_least_squares",
        "check_perceptron",
    ],
    "proofs.properties.boosting": ["reweighting_balances_each_stump", "stumps_are_best", "training_error_within_bound"],
    "proofs.properties.laws": [
        "batch_steps_within_bound",
        "inseparable_never_converges",
        "offset_equals_augmentation",
        "proof_inequalities_hold",
        "residual_is_orthogonal",
        "ridge_tends_to_pseudoinverse",
        "theta_is_sum_of_mistakes",
        "updates_within_bound",
    ],
    "proofs.properties.objectives": ["logistic_gradient_vanishes", "ridge_gradient_vanishes", "svm_duality_gap_closes"],
    "proofs.properties.perceptrons": ["alpha_counts_mistakes", "result_is_mean_of_iterates"],
    "proofs.properties.planted": ["InseparableData", "SeparableData"],
    "proofs.properties.strategies": [
        "averaging_problems",
        "boosting_problems",
        "classification_problems",
        "clustering_problems",
        "inseparable_data",
        "kernel_problems",
        "linear_systems",
        "mixture_problems",
        "pca_problems",
        "regression_problems",
        "separable_data",
    ],
    "proofs.properties.unsupervised": [
        "centres_are_means",
        "components_are_eigenvectors",
        "components_are_orthonormal",
        "components_hold_most_variance",
        "cost_does_not_rise",
        "mixture_keeps_moments",
        "points_have_nearest_centres",
        "step_maximises_q",
    ],
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}

__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOME_OF[name]), name)


def __dir__() -> list[str]:
    return __all__
