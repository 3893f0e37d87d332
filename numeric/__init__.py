"""Numbers: perceptrons, descent, least squares, separability and finite differences."""
