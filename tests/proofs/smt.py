"""Claims about numbers in z3's terms. What z3 has no theory of is a function of which nothing is known."""

import operator
from functools import reduce

import z3

from symbolic.terms import tree
from symbolic.terms.calls import Call
from symbolic.terms.claims import And, Implies, Or, Relation
from symbolic.terms.walk import symbols

SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "!=": operator.ne}


class NotScalar(Exception):
    pass


def term(node, facts):
    def of(part):
        return term(part, facts)

    if not node.is_scalar:
        raise NotScalar
    match node:
        case tree.Number(value):
            return z3.RealVal(str(value))
        case tree.Symbol(name):
            return z3.Real(name)
        case tree.Named(_, body):
            return of(body)
        case tree.Add(parts):
            return z3.Sum(*map(of, parts))
        case tree.Mul(parts) | tree.Hadamard(parts):
            return z3.Product(*map(of, parts))
        case tree.Div(above, below):
            return of(above) / of(below)
        case tree.Power(base, tree.Number(value)) if value.denominator == 1:
            whole = reduce(operator.mul, [of(base)] * abs(int(value)), z3.RealVal(1))
            return whole if value >= 0 else 1 / whole
        case tree.Apply("abs", arg):
            return z3.If(of(arg) >= 0, of(arg), -of(arg))
        case tree.Apply("sqrt", arg):
            root = z3.Real(f"sqrt({of(arg).sexpr()})")
            facts.append(z3.Implies(of(arg) >= 0, z3.And(root >= 0, root * root == of(arg))))
            return root
        case tree.Extreme(kind, left, right):
            return z3.If((of(left) >= of(right)) == (kind == "max"), of(left), of(right))
        case tree.Indicator(sign, left, right):
            return z3.If(SIGNS[sign](of(left), of(right)), z3.RealVal(1), z3.RealVal(0))
        case tree.Apply(name, arg) | Call(tree.Node(name=name), (arg,), (0,)):
            return z3.Function(name, z3.RealSort(), z3.RealSort())(of(arg))
        case Relation(sign, left, right) if sign in SIGNS:
            return SIGNS[sign](of(left), of(right))
        case And(parts) | Or(parts):
            return (z3.And if isinstance(node, And) else z3.Or)(*map(of, parts))
        case Implies(premise, conclusion):
            return z3.Implies(of(premise), of(conclusion))
    raise NotScalar


def follows(claim, hypotheses, milliseconds=5000):
    """True or False, or None if z3 gives up."""
    facts = [z3.Real(name.name) > 0 for name in symbols(claim, *hypotheses) if name.has("positive")]
    solver = z3.Solver()
    solver.set("timeout", milliseconds)
    solver.add(z3.Not(term(claim, facts)), *[term(hypothesis, facts) for hypothesis in hypotheses], *facts)
    return {"unsat": True, "sat": False}.get(str(solver.check()))
