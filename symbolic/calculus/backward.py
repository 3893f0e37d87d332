"""Deep formulas: back-propagation, with a name for each layer's input and for the gradient by it."""

from __future__ import annotations

from symbolic.calculus.by_differentials import allowed_part
from symbolic.calculus.differentials import Differentiator
from symbolic.calculus.draft import Draft
from symbolic.calculus.isolate import Isolator, without_units
from symbolic.printing.sentence import listed, say
from symbolic.simplify.shorten import Shortener
from symbolic.simplify.tidy import Tidy
from symbolic.terms import build
from symbolic.terms.calls import Call
from symbolic.terms.shapes import is_matrix
from symbolic.terms.tree import Apply, Derivative, Differential, Extreme, Mul, Named, Node, Softmax, Symbol
from symbolic.terms.walk import bare, free_indices, map_children, rewrite

LEAST_LAYERS = 3  # a shallower formula reads better in one piece


def _is_layer(node: Node) -> bool:
    """Whether the node is an affine map, such as `W a + b`."""
    terms = build.terms_of(bare(node))
    products = (term.factors for term in terms if isinstance(term, Mul) and not term.is_scalar)
    return any(is_matrix(f.shape) for factors in products for f in factors) and not free_indices(node)


def _inputs(node: Node) -> list[Node]:
    return list(filter(_is_layer, node.children)) if isinstance(node, Apply | Call | Extreme | Softmax) else []


def is_deep(subject: Node, variable: Symbol) -> bool:
    """Whether the variable lies under so many layers that the chain rule needs names."""
    depths: dict[Node, int] = {}

    def depth(node: Node) -> int:
        if node not in depths and variable in node.free:
            depths[node] = bool(_inputs(node)) + max(map(depth, node.children), default=0)
        return depths.get(node, 0)

    return subject.is_scalar and subject.contains(Apply, Call, Extreme, Softmax) and depth(subject) >= LEAST_LAYERS


def propagate(draft: Draft, name: Node, subject: Node, variable: Symbol) -> Node:
    """Write one line for each layer, from the last to the first, and return the gradient."""
    subject, layers = _name_layers(draft, subject)
    if draft.introduced:
        draft.start(name, bare(subject), "name the input of each layer")
    layers = [layer for layer in layers if variable in layer.free]
    tidy = Tidy(True)
    shorten = Shortener(tidy, subject)
    differentiator = Differentiator(subject, variable, tidy, layers)
    shares: dict[Node, list[Node]] = {value: [] for value in [*layers, variable]}
    sources: dict[Node, list[Node]] = {value: [] for value in shares}

    def pass_down(source: Node, body: Node, weight: Node) -> None:
        change = differentiator.stages(body)[-1].node
        for value in shares:
            if found := Isolator(tidy, Differential(value, variable)).gradient(change, weight):
                shares[value] += found
                sources[value].append(source)

    def gathered(value: Node) -> Node:
        return shorten(without_units(tidy.fill(tidy.add(*shares[value]), value.shape), tidy))

    def through(value: Node) -> str:
        return (
            say("chain rule through {}", listed([draft.show(s) for s in sources[value]]))
            if sources[value]
            else "no path"
        )

    pass_down(name, bare(subject), build.ONE)
    for k, layer in reversed(list(enumerate(layers, 1))):
        body = gathered(layer)
        delta = draft.define(body, f"delta_{layer.name.partition('_')[2] or k}", f"delta_{k}", f"g_{k}")
        by_layer = Derivative(Named(getattr(name, "name", "f"), bare(subject), (), ()), layer, 1, None)
        draft.start(delta, body, say("this is {}: {}", draft.show(by_layer), through(layer)), (by_layer, body))
        pass_down(layer, layer.body, delta)
    found = allowed_part(gathered(variable), variable, tidy)
    draft.start(Derivative(name, variable, 1, None), found, through(variable))
    draft.notes |= differentiator.kinks
    return found


def _name_layers(draft: Draft, subject: Node) -> tuple[Node, list[Named]]:
    """The formula with a name on each layer's input, and those inputs from the first layer on."""
    layers: dict[Node, Named] = {}

    def name_inputs(node: Node) -> Node:
        for value in _inputs(node):
            if isinstance(value, Named):
                layers[value] = value
            elif value not in layers:
                layers[value] = draft.define(value, *(f"{letter}_{len(layers) + 1}" for letter in "zsu"))
                draft.introduced.append(layers[value])
        return map_children(node, lambda child: layers.get(child, child)) if _inputs(node) else node

    return rewrite(subject, name_inputs), list(layers.values())
