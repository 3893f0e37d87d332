"""A second opinion on a step of algebra: z3, through a translation that shares no code with the kernel's."""

from fractions import Fraction
from itertools import product

import z3

from proofs.library.calculus.terms import Space

EFFORT = 20_000_000  # z3's counted work


class Translation:
    """A vector is a list of ((maps, base), coefficient), and a list of appended coordinates."""

    def __init__(self):
        self.reals, self.vectors = {}, {}

    def real(self, key):
        return self.reals.setdefault(key, z3.Real(f"r{len(self.reals)}"))

    def gram(self, a, b):
        (left, u), (right, v) = a, b
        word = tuple((name, not flipped) for name, flipped in reversed(left)) + right
        back = tuple((name, not flipped) for name, flipped in reversed(word))
        return self.reals[v, back, u] if (v, back, u) in self.reals else self.real((u, word, v))

    def dot(self, u, v):
        (left, ends), (right, other_ends) = u, v
        main = [p * q * self.gram(a, b) for (a, p), (b, q) in product(left, right)]
        return z3.Sum([z3.RealVal(0), *main, *(s * t for s, t in zip(ends, other_ends, strict=True))])

    def vector(self, term):
        def scaled(t, v):
            return [(a, t * p) for a, p in v[0]], [t * end for end in v[1]]

        if term.op in "+-":
            u, v = map(self.vector, term.parts)
            v = scaled(-1, v) if term.op == "-" else v
            return u[0] + v[0], [s + t for s, t in zip(u[1], v[1], strict=True)]
        if term.op == "negative":
            return scaled(-1, self.vector(term.parts[0]))
        if term.op == "*":
            return scaled(self.scalar(term.parts[0]), self.vector(term.parts[1]))
        if term.op == "pair":
            main, ends = self.vector(term.parts[0])
            return main, [*ends, self.scalar(term.parts[1])]
        if term.op == "zero":
            return [], [z3.RealVal(0)] * term.sort.extra
        if term.op == "apply":
            linear, flipped = term.parts[0], False
            while linear.op == "adjoint":
                linear, flipped = linear.parts[0], not flipped
            main = [((((linear, flipped), *word), u), p) for (word, u), p in self.vector(term.parts[1])[0]]
            self.vectors.update((a, term.sort.name) for a, _ in main)
            return main, []
        self.vectors[(), term] = term.sort.name
        return [(((), term), z3.RealVal(1))], [self.real((term, end)) for end in range(term.sort.extra)]

    def scalar(self, term):
        if isinstance(term.leaf, Fraction):
            return z3.Q(term.leaf.numerator, term.leaf.denominator)
        if term.op == "dot":
            return self.dot(*map(self.vector, term.parts))
        if term.op == "square" and term.parts[0].op == "norm":
            v = self.vector(term.parts[0].parts[0])
            return self.dot(v, v)
        if term.op == "/" and term.parts[1].op != "number":
            return self.scalar(term.parts[0]) * self.real(("inverse", term.parts[1]))
        arithmetic = {
            "+": lambda a, b: a + b,
            "-": lambda a, b: a - b,
            "*": lambda a, b: a * b,
            "/": lambda a, b: a / b,
            "negative": lambda a: -a,
            "square": lambda a: a * a,
        }
        return arithmetic[term.op](*map(self.scalar, term.parts)) if term.op in arithmetic else self.real(term)

    def claim(self, term):
        """As a goal, an equation of vectors says that their difference has no length."""
        left, right = term.parts
        if isinstance(left.sort, Space):
            gap = self.vector(left - right)
            return self.dot(gap, gap) <= 0
        a, b = self.scalar(left), self.scalar(right)
        return {"=": a == b, "<=": a <= b, "<": a < b, ">=": a >= b, ">": a > b}[term.op]

    def premise(self, term):
        """As a premise, it holds against every vector in sight, and in every appended coordinate."""
        left, right = term.parts
        if not isinstance(left.sort, Space):
            return self.claim(term)
        main, ends = self.vector(left - right)
        probes = [a for a, space in self.vectors.items() if space == left.sort.name]
        return z3.And([self.dot((main, []), ([(a, 1)], [])) == 0 for a in probes] + [end == 0 for end in ends])


def follows(premises, conclusion):
    """True if z3 proves it, False if it finds values of the atoms against it, and None if it gives up."""
    translation = Translation()
    for claim in [*premises, conclusion]:
        translation.claim(claim)  # so that every vector is in sight
    solver = z3.SolverFor("QF_NRA")
    solver.set("rlimit", EFFORT)
    solver.add(*map(translation.premise, premises), z3.Not(translation.claim(conclusion)))
    return {"unsat": True, "sat": False}.get(str(solver.check()))
