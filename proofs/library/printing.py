"""Terms as LaTeX, with every bracket that the meaning needs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import groupby

from proofs.library.calculus.algebra import Mismatch
from proofs.library.calculus.terms import Map, Sort, Space, Symbol, Term
from proofs.library.language import NO_COORDINATES, zero

RELATIONS = {"=": "=", "<=": r"\le", "<": "<", ">=": r"\ge", ">": ">"}

# How tightly a formula holds together. A sum sign reaches to the next + or -.
_TERMS, _DOT, _PRODUCT, _POWER, _ATOM = range(5)


def latex(term: Term, shorthand: Mapping[Term, Term] | None = None) -> str:
    r"""The term, with the names in `shorthand` for the parts that they stand for.

    >>> from proofs.library.language import Family, square, unknown
    >>> k, theta = unknown("k", "natural"), Family(r"\theta", Space("d"))
    >>> print(latex(square(theta[k + 1]) <= (k + 1) * square(unknown("R"))))
    \lVert \theta_{k + 1} \rVert^2 \le (k + 1) \, R^2
    """
    return _Printer(shorthand or {}).show(term)


def sides(claim: Term, shorthand: Mapping[Term, Term] | None = None) -> tuple[str, str, str]:
    """A claim as its left side, its relation, and the rest."""
    return _Printer(shorthand or {}).sides(claim)


class _Printer:
    def __init__(self, shorthand: Mapping[Term, Term]) -> None:
        self.shorthand = shorthand

    def show(self, term: Term, needed: int = _TERMS) -> str:
        if term.sort == "claim":
            return " ".join(self.sides(term))
        text, level = self.form(self.shorthand.get(term, term))
        if level >= needed:
            return text
        return rf"\left({text}\right)" if r"\frac" in text or r"\sum" in text else f"({text})"

    def sides(self, claim: Term) -> tuple[str, str, str]:
        ranges = []
        while claim.op == "all":
            index, domain, claim = claim.parts
            ranges.append(self.member(index, domain))
        left, right = claim.parts
        if claim.op == "in":
            relation, rest = self.domain(right)
        else:
            relation, rest = RELATIONS[claim.op], self.show(right)
        return self.show(left), relation, rest + r" \quad \text{for all } " * bool(ranges) + r",\ ".join(ranges)

    def domain(self, domain: Term) -> tuple[str, str]:
        """How membership of a set is written."""
        if domain.op == "below":
            return "<", self.show(domain.parts[0])
        return r"\in", self.show(domain)

    def member(self, index: Term, domain: Term) -> str:
        return r"0 \le " * (domain.op == "below") + " ".join([self.show(index), *self.domain(domain)])

    def form(self, term: Term) -> tuple[str, int]:
        show = self.show
        match term.op, term.parts, term.leaf:
            case "symbol", indices, Symbol(name=name):
                return name + f"_{{{', '.join(map(show, indices))}}}" * bool(indices), _ATOM
            case "number", _, Fraction() as value:
                return _fraction(value), _TERMS if value < 0 else _ATOM if value.denominator == 1 else _PRODUCT
            case "zero", _, _:
                return "0", _ATOM
            case "+" | "-", (a, b), _:
                return f"{show(a)} {term.op} {show(b, _DOT)}", _TERMS
            case "negative", (a,), _:
                return f"-{show(a, _PRODUCT)}", _TERMS
            case "*" | "apply", (a, b), _:
                if self.shorthand.get(b, b).op == "sum":
                    return rf"{show(a, _PRODUCT)} {show(b)}", _DOT
                right = show(b, _PRODUCT)
                right = f"({right})" if right[0].isdigit() or right.startswith(r"\frac") else right
                return show(a, _PRODUCT) + (r" \, " if term.op == "*" else " ") + right, _PRODUCT
            case "/", (a, b), _:
                return rf"\frac{{{show(a)}}}{{{show(b)}}}", _PRODUCT
            case "square", (a,), _:
                base = show(a, _ATOM)
                return (f"({base})" if a.op == "symbol" and "^" in base else base) + "^2", _POWER
            case "dot", (u, v), _:
                return rf"{show(u, _POWER)} \cdot {show(v, _POWER)}", _DOT
            case "norm", (v,), _:
                return rf"\lVert {show(v)} \rVert", _ATOM
            case "adjoint", (linear,), _:
                return rf"{show(linear, _ATOM)}^\top", _POWER
            case "pair", _, _:
                return f"[{', '.join(map(show, _entries(term)))}]", _ATOM
            case "below", (bound,), _:
                return rf"\{{0, \dots, {show(bound)} - 1\}}", _ATOM
            case "upto", (bound,), _:
                return rf"\{{1, \dots, {show(bound)}\}}", _ATOM
            case "size", (domain,), _:
                return rf"\lvert {show(domain)} \rvert", _ATOM
            case "sum", (index, domain, summand), _:
                return rf"\sum_{{{self.member(index, domain)}}} {show(summand, _DOT)}", _DOT
        raise ValueError(f"no printed form for the operation {term.op}")


def _entries(vector: Term) -> list[Term]:
    if vector.op == "pair":
        return [*_entries(vector.parts[0]), vector.parts[1]]
    return [] if vector == zero(NO_COORDINATES) else [vector]


def _fraction(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value)
    return "-" * (value < 0) + rf"\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def left_over(mismatch: Mismatch) -> str:
    """What a refused certificate leaves of its claim."""
    summands = []
    for coefficient, powers in mismatch.left_over:
        atoms = [atom for atom, power in powers for _ in range(power)]
        factors = [f"({' . '.join(map(latex, atom))})" if len(atom) > 1 else latex(atom[0]) for atom in atoms]
        summands.append(" ".join([coefficient, *factors]))
    return " + ".join(summands).replace("+ -", "- ")


def subterms(term: Term) -> Iterator[Term]:
    """The term and all its parts, from left to right."""
    yield term
    for part in term.parts:
        yield from subterms(part)


def unknowns(claims: Iterable[Term]) -> list[Term]:
    """Each place where a free unknown stands."""
    return [part for claim in claims for part in subterms(claim) if part.leaf in claim.free]


def declarations(claims: Iterable[Term]) -> list[tuple[list[str], Sort]]:
    """The unknowns of a statement, gathered by sort: vectors and maps first. A family shows with a variable index."""
    shown: dict[object, Term] = {}
    for place in unknowns(claims):
        if place.leaf not in shown or any(index.op != "symbol" for index in shown[place.leaf].parts):
            shown[place.leaf] = place
    first = list(dict.fromkeys(place.sort for place in shown.values()))
    ordered = sorted(shown.values(), key=lambda place: (isinstance(place.sort, str), first.index(place.sort)))
    return [([latex(place) for place in group], sort) for sort, group in groupby(ordered, lambda place: place.sort)]


def sort_latex(sort: Sort) -> str:
    r"""What follows an unknown in its declaration.

    >>> print(sort_latex(Map(Space("d"), Space("n"))))
    \in \mathbb{R}^{n \times d}
    """
    match sort:
        case Space(name, extra):
            return rf"\in \mathbb{{R}}^{{{name}{f' + {extra}' * bool(extra)}}}"
        case Map(source, target):
            return rf"\in \mathbb{{R}}^{{{target.name} \times {source.name}}}"
    return {"natural": r"\in \mathbb{N}", "real": r"\in \mathbb{R}", "set": r"\subset \mathbb{N}"}[sort]
