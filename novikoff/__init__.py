"""A verified maths companion for machine-learning courses: derive, check and test.

Each name is loaded on first use, so that importing the package costs nothing.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from novikoff import packages

if TYPE_CHECKING:
    from novikoff.data import read_data as read_data
    from novikoff.derivations import Derivation as Derivation
    from novikoff.derivations import derive as derive
    from novikoff.derivations import parse as parse
    from novikoff.gradients import gradcheck as gradcheck
    from novikoff.homework import check_file as check_file
    from novikoff.homework import check_files as check_files
    from novikoff.homework import check_text as check_text
    from novikoff.learning import batch_perceptron as batch_perceptron
    from novikoff.learning import gradient_descent as gradient_descent
    from novikoff.learning import least_squares as least_squares
    from novikoff.learning import perceptron as perceptron
    from novikoff.learning import separability as separability
    from novikoff.learning.fits import least_squares_fit as least_squares_fit
    from novikoff.optima import maximize as maximize
    from novikoff.optima import minimize as minimize
    from novikoff.proving import prove as prove
    from novikoff.proving import theorems as theorems
    from novikoff.verdicts import Chain as Chain
    from novikoff.verdicts import Reference as Reference
    from novikoff.verdicts import Verdict as Verdict
    from novikoff.verdicts import check as check
    from novikoff.verdicts import check_steps as check_steps
    from novikoff.worksheets import grade as grade
    from novikoff.worksheets import read_worksheet as read_worksheet
    from outcomes.errors import InputError as InputError
    from symbolic.formula import Formula as Formula

_HOMES = {
    "outcomes.errors": ["InputError"],
    "symbolic.formula": ["Formula"],
    "novikoff.derivations": ["Derivation", "derive", "parse"],
    "novikoff.optima": ["maximize", "minimize"],
    "novikoff.verdicts": ["Chain", "Reference", "Verdict", "check", "check_steps"],
    "novikoff.homework": ["check_file", "check_files", "check_text"],
    "novikoff.learning": ["batch_perceptron", "gradient_descent", "least_squares", "perceptron", "separability"],
    "novikoff.learning.fits": ["least_squares_fit"],
    "novikoff.data": ["read_data"],
    "novikoff.gradients": ["gradcheck"],
    "novikoff.proving": ["prove", "theorems"],
    "novikoff.worksheets": ["grade", "read_worksheet"],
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
