"""A verified maths companion for machine-learning courses: derive, check and test.

Each name is loaded on first use, so that importing the package costs nothing.
"""

from __future__ import annotations

from importlib import import_module
from typing import Any

from novikoff import packages

_HOMES = {
    "numeric.errors": ["InputError"],
    "symbolic.formula": ["Formula"],
    "novikoff.derivations": ["Derivation", "derive", "parse"],
    "novikoff.minimizers": ["minimize"],
    "novikoff.checking": ["Chain", "Verdict", "check", "check_steps"],
    "novikoff.learning": ["batch_perceptron", "gradient_descent", "least_squares", "perceptron", "separability"],
    "novikoff.learning.fits": ["least_squares_fit"],
    "novikoff.data": ["read_data"],
    "novikoff.gradients": ["gradcheck"],
    "novikoff.proving": ["prove", "theorems"],
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}

__all__ = sorted(_HOME_OF)

packages.guard()


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'novikoff' has no attribute {name!r}")
    packages.check()
    value = globals()[name] = getattr(import_module(_HOME_OF[name]), name)
    return value


def __dir__() -> list[str]:
    return __all__
