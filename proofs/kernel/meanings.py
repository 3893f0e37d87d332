"""What the claims about vectors, matrices and functions say of numbers."""

from __future__ import annotations

from fractions import Fraction

from proofs.kernel.existence import requirements
from proofs.kernel.theorem import Theorem, _theorem, require
from symbolic.terms import build, tree
from symbolic.terms.build import HALF, ONE, ZERO, add, dot, mul, sub, transpose
from symbolic.terms.calls import Call, FunctionSymbol, call
from symbolic.terms.claims import OPPOSITE, And, Claim, ForAll, Has, Implies, Relation, all_of, for_all, has
from symbolic.terms.shapes import SCALAR, Shape
from symbolic.terms.tree import Index, Node, Symbol
from symbolic.terms.walk import fresh_index, fresh_like, substitute


def entry_at(node: Node, row: Node | None, column: Node | None) -> Node:
    """An entry of a vector or matrix. A scalar serves for each."""
    return node if node.is_scalar else tree.Entry(node, row, column)


def squared_length(node: Node) -> Node:
    return build.power(node if node.is_scalar else tree.Norm(node, Fraction(2)), 2)


def length(node: Node) -> Node:
    return tree.Apply("abs", node) if node.is_scalar else tree.Norm(node, Fraction(2))


def inner(left: Node, right: Node) -> Node:
    """The sum of the products of matching entries."""
    return dot(left, right) if left.shape[1] == 1 else tree.Total(build.hadamard(left, right))


def any_value(name: str, shape: Shape, *avoid: Node) -> Symbol:
    found = fresh_like(build.symbol(name, *shape), *avoid)
    assert isinstance(found, Symbol)
    return found


def _entry_by_entry(claim: Relation) -> Claim:
    rows, columns = (claim.right if claim.left.is_scalar else claim.left).shape
    row = fresh_index(rows, claim) if rows != 1 else None
    column = fresh_index(columns, claim, *filter(None, [row])) if columns != 1 else None
    entries = Relation(claim.sign, entry_at(claim.left, row, column), entry_at(claim.right, row, column))
    return for_all(entries, *(index for index in (row, column) if isinstance(index, Index)))


def _ordered(claim: Relation) -> Claim | None:
    larger, smaller = (claim.left, claim.right) if claim.sign[0] == ">" else (claim.right, claim.left)
    if larger.shape != smaller.shape and ZERO not in (larger, smaller):
        return None
    excess = larger if build.is_zero(smaller) else sub(larger, smaller)
    strict = "=" not in claim.sign
    if excess.is_scalar:
        return Relation(">" if strict else ">=", excess, ZERO)
    v = any_value("v", (excess.shape[0], 1), claim)
    form = Relation(">" if strict else ">=", dot(v, mul(excess, v)), ZERO)
    each = Implies(Relation(">", squared_length(v), ZERO), form) if strict else form
    return And((Relation("=", excess, transpose(excess)), ForAll(v, each)))


def _property(subject: Node, quality: str) -> Claim | None:
    rows, columns = subject.shape
    square, squares = rows == columns, build.hadamard(subject, subject)
    match quality:
        case "symmetric" if square:
            return Relation("=", subject, transpose(subject))
        case "positive definite" if square:
            return Relation(">>", subject, build.zeros(subject.shape))
        case "diagonal" if square and rows != 1:
            return Relation("=", subject, tree.DiagMatrix(tree.Diagonal(subject)))
        case "orthogonal" if square:
            unit = build.identity(rows)
            return And(
                (Relation("=", dot(subject, subject), unit), Relation("=", mul(subject, transpose(subject)), unit))
            )
        case "invertible" if square:
            return Relation("!=", subject if rows == 1 else tree.Det(subject), ZERO)
        case "positive":
            return Relation(">", subject, ZERO)
        case "signs":
            return Relation("=", squares, ONE)
        case "binary" | "subset":
            return Relation("=", squares, subject)
        case "probability" if 1 in subject.shape:
            return And((Relation(">", subject, ZERO), Relation("=", tree.Total(subject), ONE)))
        case "natural":
            return And((has(subject, "integer"), Relation(">=", subject, ZERO)))
    return None


def meaning(claim: Claim) -> Claim | None:
    """A simpler claim that says the same where the parts exist, if there is one."""
    match claim:
        case Relation(sign) if sign not in OPPOSITE:
            return _ordered(claim)
        case Relation("!=", left, right) if not claim.compares_scalars:
            return Relation(">", squared_length(sub(left, right)), ZERO)
        case Relation() if not claim.compares_scalars:
            return _entry_by_entry(claim)
        case Has(subject, quality) if not isinstance(subject, FunctionSymbol) and not claim.of:
            return _property(subject, quality)
    return None


def unpack(theorem: Theorem) -> Theorem:
    meant = meaning(theorem.conclusion)
    require(meant, "this claim has no simpler meaning")
    assert meant
    if isinstance(claim := theorem.conclusion, Relation) and claim.sign in (">>", "<<"):
        meant = all_of(meant, Relation(">>=" if claim.sign == ">>" else "<<=", claim.left, claim.right))
    return _theorem("meaning", meant, theorem, adding=requirements(theorem.conclusion))


def pack(claim: Claim, theorem: Theorem) -> Theorem:
    require(meaning(claim) is theorem.conclusion, "this is not what the claim means")
    return _theorem("meaning", claim, theorem, adding=requirements(claim))


def argument_shape(claim: Has) -> Shape | None:
    """That of the one argument of a function that has a value at each point."""
    subject = claim.subject
    if isinstance(subject, FunctionSymbol):
        return subject.takes[0] if len(subject.takes) == 1 and not subject.is_sequence else None
    if len(claim.of) != 1 or claim.of[0].properties or any(claim.of[0] in r.free for r in requirements(subject)):
        return None
    return None if subject.contains(tree.Derivative, tree.Differential) else claim.of[0].shape


def _value_and_slope(claim: Has, at: Node) -> tuple[Node, Node | None]:
    """Where a function that has only a name has no derivative, its slope stands for a subgradient."""
    subject = claim.subject
    if isinstance(subject, FunctionSymbol):
        return call(subject, at), Call(subject, (at,), (1,)) if subject.gives == SCALAR else None
    (variable,) = claim.of
    return substitute(subject, {variable: at}), tree.Derivative(subject, variable, 1, at) if subject.is_scalar else None


def trait(theorem: Theorem, x: Node, y: Node) -> Theorem:
    """What a function's trait says of its values at two points."""
    claim = theorem.conclusion
    require(isinstance(claim, Has) and argument_shape(claim) == x.shape == y.shape, "these are no points of a function")
    assert isinstance(claim, Has)
    (at_x, slope), (at_y, other) = _value_and_slope(claim, x), _value_and_slope(claim, y)
    step, constant, quality = sub(y, x), claim.constant, claim.quality
    said: list[Claim] = []
    if quality == "lipschitz" and constant:
        said = [Relation("<=", length(sub(at_y, at_x)), mul(constant, length(step)))]
        if slope and isinstance(claim.subject, FunctionSymbol):
            said.append(Relation("<=", length(slope), constant))
    elif slope and other:
        tangent = add(at_x, inner(slope, step))
        bend = mul(HALF, constant, squared_length(step)) if constant else None
        moves = Relation(">", squared_length(step), ZERO)
        if quality in ("convex", "strictly convex", "strongly convex"):
            said = [Relation(">=", at_y, add(tangent, bend) if bend and quality == "strongly convex" else tangent)]
            said += [Implies(moves, Relation(">", at_y, tangent))] * (quality == "strictly convex")
        elif quality in ("concave", "strictly concave"):
            said = [Relation("<=", at_y, tangent)]
            said += [Implies(moves, Relation("<", at_y, tangent))] * (quality == "strictly concave")
        elif quality == "smooth" and constant and bend:
            said = [Relation("<=", at_y, add(tangent, bend)), Relation(">=", at_y, sub(tangent, bend))]
            said.append(Relation("<=", length(sub(other, slope)), mul(constant, length(step))))
        elif quality.endswith("creasing") and x.is_scalar:
            low, high = (at_x, at_y) if quality.endswith("increasing") else (at_y, at_x)
            said = [Implies(Relation("<=", x, y), Relation("<=", low, high))]
            said += [Implies(Relation("<", x, y), Relation("<", low, high))] * quality.startswith("strictly")
    require(said, "this trait says nothing of two points")
    return _theorem("trait", all_of(*said), theorem, adding=(*requirements(x), *requirements(y)))
