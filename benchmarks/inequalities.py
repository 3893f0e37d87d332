"""Inequalities beside z3, and beside the check of an equation: `python -m benchmarks.inequalities [POLYA]`.

POLYA is the path of `examples/sample_problems.py` of github.com/avigad/polya. It is parsed, and not run.
"""

from __future__ import annotations

import ast
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import novikoff as nk
from benchmarks.check import load
from proofs.judge import judge
from symbolic.formula import Formula, read_claim, read_steps
from symbolic.terms.claims import OPPOSITE, Claim, Relation
from tests.proofs.smt import NotScalar, follows

T = TypeVar("T")

_SIGNS = {
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "=", ast.NotEq: "!=",
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^",
}  # fmt: skip
_FUNCTIONS = {"exp": "exp", "log": "log", "abs": "abs", "f": "f", "minm": "min", "maxm": "max"}
_NAMES = {"eps": "epsilon", "e": "p", "i": "q"}  # e and i mean something else here


def timed(job: Callable[[], T]) -> tuple[T, float]:
    start = time.process_time()
    return job(), time.process_time() - start


def _text(node: Any, names: set[str]) -> str:
    """A KeyError for a floor, a ceiling or a root."""
    text = partial(_text, names=names)
    match node:
        case ast.Compare(left, [sign], [right]):
            return f"{text(left)} {_SIGNS[type(sign)]} {text(right)}"
        case ast.BinOp(left, sign, right):
            return f"(({text(left)}) {_SIGNS[type(sign)]} ({text(right)}))"
        case ast.UnaryOp(_, operand):
            return f"(-{text(operand)})"
        case ast.Constant(value):
            return str(value)
        case ast.Name(name):
            names.add(_NAMES.get(name, name))
            return _NAMES.get(name, name)
    called, parts = ast.unparse(node.func), [text(part) for part in node.args]
    if called.endswith("Fraction"):
        return f"({parts[0]} / {parts[1]})"
    while len(parts) > 2:
        parts = [f"{_FUNCTIONS[called]}({parts[0]}, {parts[1]})", *parts[2:]]
    return f"{_FUNCTIONS[called]}({', '.join(parts)})"


def polya(path: Path) -> Iterator[Formula]:
    """The problems with a conclusion and no quantified axiom."""
    for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(call, ast.Call) and ast.unparse(call.func) == "Example":
            parts: dict[Any, Any] = {keyword.arg: keyword.value for keyword in call.keywords}
            with suppress(KeyError):
                names: set[str] = set()
                given = [_text(part, names) for part in getattr(parts.get("hyps"), "elts", [])]
                claim = _text(parts["conc"], names)
                if "axioms" not in parts:
                    yield read_claim(claim, "; ".join([f"{', '.join(sorted(names))}: scalar", *given]))


def beside_z3(title: str, problems: list[Formula]) -> None:
    ours, theirs, opposites = [], [], 0
    for problem in problems:
        claim, hypotheses = problem.node, problem.glossary.hypotheses
        assert isinstance(claim, Claim)
        with suppress(NotScalar):
            theirs.append(timed(partial(follows, claim, hypotheses)))
            found, spent = timed(partial(judge, claim, hypotheses))
            ours.append((found.status, spent))
            if isinstance(claim, Relation):
                opposites += bool(judge(Relation(OPPOSITE[claim.sign], claim.left, claim.right), hypotheses))
    statuses = [status for status, _ in ours]
    own, other = (statistics.median(spent for _, spent in runs) for runs in (ours, theirs))
    print(f"{title}: of {len(ours)}, {statuses.count('proved')} proved; z3 {sum(v is True for v, _ in theirs)}")
    print(f"  {statuses.count('wrong')} called wrong, {opposites} opposites accepted")
    print(f"  median {own * 1e3:.1f} ms; z3 {other * 1e3:.1f} ms; ratio {own / other:.1f}")


def main() -> None:
    nk.check_steps("2 a b <= a^2 + b^2", "a, b: scalar")  # the imports are not timed
    cases = load("inequalities")
    beside_z3("scalar cases", [step for case in cases for step in read_steps(case["claim"], case["given"])])
    if len(sys.argv) > 1:
        beside_z3("Polya", list(polya(Path(sys.argv[1]))))
    steps = []
    for case in load("claims"):
        if case["id"].startswith("inequality"):
            chain, spent = timed(partial(nk.check_steps, case["text"], case["given"]))
            steps.append(spent / len(chain.verdicts))
    checks = [timed(partial(nk.check, case["answer"], case["reference"], case["given"]))[1] for case in load("answers")]
    step, check = map(statistics.median, (steps, checks))
    print(f"median inequality step {step * 1e3:.1f} ms; equality check {check * 1e3:.1f} ms; ratio {step / check:.1f}")


if __name__ == "__main__":
    main()
