"""The kinds of function that can be checked, and the options that go with each."""

from collections.abc import Callable, Mapping

from outcomes.errors import InputError

_PERCEPTRON = ("strict", "offset", "loose", "both_classes", "laws")
_OBJECTIVE = ("strict", "offset", "laws")
OPTIONS = {
    "perceptron": _PERCEPTRON,
    "batch-perceptron": _PERCEPTRON,
    "kernel-perceptron": ("strict", "laws"),
    "averaged-perceptron": ("strict", "laws"),
    "least-squares": ("strict", "offset", "loose", "full_rank", "laws"),
    "ridge": _OBJECTIVE,
    "logistic": _OBJECTIVE,
    "svm": _OBJECTIVE,
    "k-means": ("strict", "laws"),
    "pca": ("strict", "laws"),
    "gmm": ("strict", "laws"),
    "adaboost": ("strict", "laws"),
    "gradient": ("strict", "formula", "wrt", "given"),
    "loss": ("wrt",),
}


def refuse_others(kind: str, options: Mapping[str, object], spelled: Callable[[str], str] = str) -> None:
    """Refuse an unknown kind, or an option that is set and would have no effect on it."""
    if kind not in OPTIONS:
        raise InputError(
            f"{kind!r} is no kind of function that can be checked", hint=f"Choose from {', '.join(OPTIONS)}."
        )
    for option, value in options.items():
        if value and option not in OPTIONS[kind]:
            raise InputError(f"{spelled(option)} does not go with {kind}")
