"""What each of a function's parameters may stand for, going by its name and its place."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence, Set
from inspect import Parameter
from itertools import combinations, islice, product
from typing import NamedTuple

# For each role: how a report speaks of it, and its names in lower case and without underscores.
_ROLES = {
    "points": (
        "the points",
        r"(train(ing)?)?(t?xs?|data(set|mat\w*|arr)?|features?(matrix)?|inputs?|points|samples|examples|phi|design\w*)"
        r"(tr|train|training|mat|matrix|arr|array|vectors?|values|data|set|list|in|norm\w*|cent\w*|std)?|a",
    ),
    "labels": (
        "the labels",
        r"(train(ing)?|class|true)?(ys?|labels?|targets?|outputs?|classes)(tr|train|mat|arr|array|data|true|vec\w*|list)?",
    ),
    "table": ("the points, each with its label last", r"(train(ing)?)?(data(set)?|points|samples|examples|set)|train"),
    "pairs": ("a list of (point, label)", r"(train(ing)?)?(data(set)?|points|samples|examples|set|pairs)|train|[dst]"),
    "gram": ("the Gram matrix", r"k|g|gram\w*|kernelmat\w*|kmat\w*"),
    "kernel": ("a kernel function", r"k|kernel(f\w*)?"),
    "passes": (
        "the number of passes",
        r"t|(n|nb|no|num|number|max|maximum|total)?(of)?(train(ing)?)?(epochs?|iter(ation)?s?|its?|itr|pass(es)?|"
        r"steps|cycles|loops?|updates)(num|count|max)?|train(ing)?steps?|"
        r"(?!.*(print|log|verb|change|check|every|per|show|eval|plot|stop|min|cur|start|init))\w*(epoc|iter)\w*",
    ),
    "rate": ("the rate",
             r"(l|learn(ing)?)?(rate|step)0?|lrn?|l?r0|eta0?|al(ph|f)a|gamma|step(size|len\w*)|mu|nu|rho|r"),
    "penalty": (
        "the penalty",
        r"(reg|l2)?(l|lam|la?mb?da?|lamb)(factor|reg|val(ue)?|param)?|reg\w*|l2\w*|penalty|alpha|c|ridge|weightdecay",
    ),
    "tolerance": ("a tolerance", r"r?tol(erance)?|eps(ilon)?|thresh(old)?|precision"),
    "start": ("the start",
              r"(init(ial)?|start)?(w|theta|th|weights?|beta|coefs?)(0|init(ial)?|in|start|vec\w*)?|start|init"),
    "bias": ("the start of the offset", r"(init(ial)?)?(b|bias|theta0|th0|w0|intercept)(0|init|in)?"),
    "offset": ("whether to learn an offset", r"(fit|use|with|add|has|include)?(offset|intercept|bias)"),
    "features": ("the number of features", r"d|dims?|dimensions?|(n|num|no)?(of)?(features?|inputs?)(size|dim|num)|"
                 r"(n|num|no)(of)?(features?|inputs?|dims?)"),
    "size": ("the number of points", r"n|m|(n|num)(samples|points|examples)"),
    "count": ("k",
              r"k|(n|num)?(of)?(clusters|components|centroids|centers|comp)|(n|num|top|new)(dims?|k|pcs?)"),
    "centres": ("the first centres",
                r"(init(ial)?|start(ing)?)?(centroids|cent(er|re)s|means|mus?)(0|init)?|start|init"),
    "rounds": (
        "the number of rounds",
        r"t|m|(n|num|max)?(rounds|estimators|clfs?|classifiers|stumps|learners|iter(ation)?s?|it)",
    ),
    "shares": ("the mixing weights", r"(weights?|pis?|phis?|priors?|ws?|p|alphas?|mix\w*)(old)?"),
    "means": ("the means", r"(means?|mus?|cent(er|re)s)(old)?"),
    "covs": ("the covariances", r"(cov\w*|sigmas?)(old)?"),
    "options": ("a dict with the number of passes", r"params|options|config"),
    "nothing": ("None", r"hook|callback|verbose|plot|debug|show\w*|print\w*"),
    "seed": ("a seed", r"(random)?seed|randomstate"),
}  # fmt: skip
_LECTURE = {("Y", "points"), ("b", "labels")}  # as in Y c = b
_DATA = ("points", "labels", "table", "pairs", "gram")
_ONLY_IF_REQUIRED = ("start", "bias", "nothing", "seed", "size", "centres")
_MOST_ASSIGNMENTS, _MOST_TRIED = 6, 20_000


class Assignment(NamedTuple):
    """The role of each parameter that is set. It is `guessed` if a name gave no reason for a role that is optional."""

    roles: dict[str, str]
    cost: float
    guessed: tuple[str, ...]
    strain: int  # parameters that are not used as their names suggest


def spoken(role: str) -> str:
    return _ROLES[role][0]


def suggests(name: str, role: str) -> bool:
    """Whether this name is usual for the role.

    >>> suggests("X_train", "points"), suggests("n_iters", "passes"), suggests("lambda_", "rate")
    (True, True, False)
    """
    return bool(re.fullmatch(_ROLES[role][1], name.lower().replace("_", "")))


def named(parameters: Mapping[str, Parameter]) -> list[Parameter]:
    return [each for each in parameters.values() if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


def assignments(
    parameters: Mapping[str, Parameter], needs: Sequence[Sequence[str]], extras: Sequence[str], kept: Set[str]
) -> list[Assignment]:
    """The likeliest ways to set the parameters.

    Each of `needs` lists roles that together make a call. `extras` may be given too; of those, the ones in `kept` are
    left at their defaults where they have any.
    """
    found = []
    for rank, needed in enumerate(needs):
        choices = [_choices(each, needed, extras, kept) for each in named(parameters)]
        for chosen in islice(product(*choices), _MOST_TRIED):
            roles = {each.name: role for each, (role, _) in zip(named(parameters), chosen, strict=True) if role}
            taken = [role for role in roles.values() if role != "nothing"]
            if len(set(taken)) < len(taken) or not set(needed) <= set(taken):
                continue
            places = [needed.index(role) for role in taken if role in needed]
            swaps = sum(a > b for a, b in combinations(places, 2))
            guessed = tuple(name for name, role in roles.items() if role not in needed and not suggests(name, role))
            strain = sum(cost >= 1 for _, cost in chosen)
            found.append(Assignment(roles, sum(cost for _, cost in chosen) + swaps / 4 + rank / 8, guessed, strain))
    return sorted(found, key=lambda each: each.cost)[:_MOST_ASSIGNMENTS]


def _choices(
    parameter: Parameter, needed: Sequence[str], extras: Sequence[str], kept: Set[str]
) -> list[tuple[str | None, float]]:
    """A parameter's possible roles, each with how unlikely it is. None leaves it at its default."""
    usual = [
        role for role in (*needed, *extras) if suggests(parameter.name, role) or (parameter.name, role) in _LECTURE
    ]
    if parameter.default is parameter.empty:
        data = any(suggests(parameter.name, role) for role in ("points", "labels"))
        others = (
            needed if usual or data else (*needed, *(role for role in extras if role in ("passes", "rate", "penalty")))
        )
        choices = [(role, k / 16) for k, role in enumerate(usual)]
        return [*choices, *((role, 1.0 + bool(usual)) for role in others if role not in usual)]
    fitting = [role for role in usual if role in needed or _replaces(role, parameter.default, kept)]
    return [*((role, k / 16) for k, role in enumerate(fitting)), (None, 3.0 * bool(fitting))]


def _replaces(role: str, default: object, kept: Set[str]) -> bool:
    """Whether a value for this role may stand in for such a default."""
    if role in kept or role in _ONLY_IF_REQUIRED or role in _DATA:
        return False
    if role == "tolerance":  # a threshold of 100 is something else
        return isinstance(default, float) and default < 0.5
    if role == "options":
        return isinstance(default, dict)
    if role == "kernel":
        return default is None or callable(default)
    if role == "offset" or isinstance(default, bool):
        return role == "offset" and isinstance(default, bool)
    return isinstance(default, int | float) or (default is None and role in ("penalty", "passes"))
