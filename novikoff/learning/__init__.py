"""The numeric algorithms as results that print, plot, save and turn into JSON."""

from novikoff.learning.certificates import Separability, separability
from novikoff.learning.descents import Descent, gradient_descent
from novikoff.learning.fits import Fit, LeastSquares, least_squares, least_squares_fit
from novikoff.learning.runs import BatchRun, Run, batch_perceptron, perceptron

__all__ = [
    "BatchRun",
    "Descent",
    "Fit",
    "LeastSquares",
    "Run",
    "Separability",
    "batch_perceptron",
    "gradient_descent",
    "least_squares",
    "least_squares_fit",
    "perceptron",
    "separability",
]
