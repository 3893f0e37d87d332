"""Named densities and divergences written out, with each logarithm of a density taken apart."""

from __future__ import annotations

from symbolic.terms import build
from symbolic.terms.chance import Average, Law, Random
from symbolic.terms.claims import Claim
from symbolic.terms.functions import log
from symbolic.terms.laws import LAWS, Information, Likelihood
from symbolic.terms.tree import Apply, Div, Entry, Index, Mul, Node, Product, Property, Sum, Symbol
from symbolic.terms.walk import bare, map_children, nodes


def split_logarithms(node: Node) -> Node:
    """The logarithm of a product with densities in it, as a sum. Densities are positive, so no sign is lost."""
    if not node.contains(Likelihood):
        return node
    if isinstance(node, Apply) and node.function == "log":
        match bare(node.arg):
            case Product(index, body, conditions) if _is_positive(body):
                return Sum(index, split_logarithms(log(body)), conditions)
            case Mul(factors) if node.is_scalar and all(factor.is_scalar for factor in factors):
                rest = [factor for factor in factors if not _is_positive(factor)]
                if len(rest) < len(factors):
                    kept = [build.mul(*rest)] * bool(rest) + [factor for factor in factors if _is_positive(factor)]
                    return build.add(*(split_logarithms(log(factor)) for factor in kept))
            case Div(top, bottom) if node.is_scalar and (_is_positive(top) or _is_positive(bottom)):
                return build.sub(split_logarithms(log(top)), split_logarithms(log(bottom)))
    return map_children(node, split_logarithms)


def _is_positive(node: Node) -> bool:
    match node := bare(node):
        case Product(_, body):
            return _is_positive(body)
        case Mul() | Div():
            return all(map(_is_positive, node.children))
    return isinstance(node, Likelihood)


def written_out(node: Node) -> Node:
    """The formula with each named density, its logarithm and each divergence replaced by its definition."""
    if not node.contains(Likelihood, Information):
        return node
    if isinstance(node, Apply) and node.function == "log" and isinstance(inner := bare(node.arg), Likelihood):
        return written_out(inner.factored.logarithm)
    if isinstance(node, Likelihood | Information):
        return written_out(node.definition())
    return map_children(node, written_out)


def domain(node: Node) -> list[Claim]:
    """Where the named densities and divergences in a formula are given by their definitions."""
    if not node.contains(Likelihood, Information):
        return []
    found = [need for child in node.children for need in domain(child)]
    if isinstance(node, Likelihood):
        family, parameters = LAWS[node.law.name], node.law.parameters
        found += family.valid(*parameters) + family.support(node.value, *parameters)
    elif isinstance(node, Information):
        for part in node.arguments:
            law = part if isinstance(part, Law) else Law("Categorical", (part,))
            found += LAWS[law.name].valid(*law.parameters)
    elif isinstance(node, Average):
        met = LAWS[node.law.name].support(node.variable, *node.law.parameters)
        found = [need for need in found if need not in met]
    return list(dict.fromkeys(found))


def qualities(root: Node) -> dict[Symbol, Property]:
    """What the names in named densities must be, and are not declared to be: a covariance definite, a count whole."""
    found: dict[Symbol, Property] = {}
    parts = [node for node in nodes(root) if isinstance(node, Likelihood | Information)]
    for law in (law for node in parts for law in node.children if isinstance(law, Law) and law.name == "Normal"):
        if isinstance(spread := law.parameters[1], Symbol):
            found[spread] = "positive" if spread.is_scalar else "positive definite"
    for node in parts:
        if isinstance(node, Likelihood) and node.law.name in ("Bernoulli", "Binomial", "Poisson"):
            whole = (
                node.value.arg if isinstance(node.value, Entry) and isinstance(node.value.row, Index) else node.value
            )
            if isinstance(whole, Symbol):
                found[whole] = "binary" if node.law.name == "Bernoulli" else "natural"
    random = [name for node in nodes(root) if isinstance(node, Random) for name in node.free]
    return {
        name: each for name, each in found.items() if name in root.free and not name.has(each) and name not in random
    }
