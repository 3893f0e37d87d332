"""A problem's working, section by section."""

from __future__ import annotations

from dataclasses import replace

from outcomes.errors import InputError
from proofs.derivations.derivation import Derivation, begin, checked
from proofs.judge import Judgement, judge
from proofs.optima import telling
from proofs.optima.dual import Dual, by_gram_matrix
from proofs.optima.linear import in_entries
from proofs.optima.optimality import judged
from proofs.optima.posing import Posed
from proofs.optima.problem import at
from proofs.optima.rivals import other_solutions
from proofs.optima.solving import Solver
from proofs.optima.working import Row, Section, same, stated
from symbolic.calculus.draft import Draft
from symbolic.calculus.methods import work_out, write
from symbolic.printing.sentence import listed, say
from symbolic.terms.claims import Claim, all_of
from symbolic.terms.glossary import Definition
from symbolic.terms.shapes import is_matrix
from symbolic.terms.tree import Derivative, Named, Node
from symbolic.terms.walk import bare

_LONGEST_HESSIAN = 120  # that is shown


class Writer:
    """`solver` works on the problem as it was asked. For a dual, `shown` has the one with its residuals named."""

    def __init__(self, posed: Posed, dual: bool) -> None:
        self.posed, self.solver = posed, Solver(posed.problem)
        self.shown = Solver(posed.problem, for_dual=True) if dual else self.solver
        if dual and not self.shown.lagrangian.multipliers:
            raise InputError("this problem has no constraint, residual or kink, and so no dual", hint="Add one.")
        self.problem = self.shown.problem  # whose glossary gains the names of the working
        self.sections: list[Section] = []
        self.used: set[Claim] = set()  # the hypotheses that some proof needs
        self.introduced: list[Named] = []  # names of ours that no row defines
        head = posed.asked.node if posed.links else self.solver.asked.objective
        self.head = head if isinstance(head, Named) else self._named(head, *"fghF")
        self.name: Node = self.head  # of what is differentiated

    def _named(self, node: Node, *wishes: str) -> Named:
        draft = Draft(self.problem.glossary)
        named = draft.define(node, *wishes)
        self.problem = replace(self.problem, glossary=draft.glossary)
        return named

    def _defining(self, *definitions: Definition) -> None:
        self.problem = replace(self.problem, glossary=self.problem.glossary.defining(*definitions))

    def _restate(self, steps: Section) -> None:
        posed, shown, name = self.posed, self.shown, self.head
        steps.parts += posed.remarks
        if posed.links:
            name = self._named(shown.asked.objective, *"ghF")
            steps.show(Row(name, name.body, "", all_of(*posed.links)))
        if easier := shown.easier:
            old, new = name, easier.problem.objective
            wishes = ["ell"] * (easier.by == "logarithm") + list("ghF")
            name = Named(old.name, new, (), ()) if easier.by == "expansion" else self._named(new, *wishes)
            telling.easier_objective(steps, shown.asked, easier, old, name)
        if shown.added:
            added = listed([self.problem.show(x) for x in shown.added])
            steps.say(say("Name the inner parts. With {} as an unknown too, the same problem is:", added))
            ties = (stated(claim, "a constraint") for claim in self.problem.constraints)
            steps.show(Row(name, self.problem.objective), *ties)
        self.name = name

    def conditions(self) -> Derivation:
        """The sections up to the optimality conditions, and the derivation of the gradients."""
        shown, steps, lagrangian = self.shown, Section("Steps"), self.shown.lagrangian
        self._restate(steps)
        self.sections += [steps] * bool(steps.parts or not lagrangian.multipliers)
        if lagrangian.multipliers:
            self.name = self._named(lagrangian.node, "L", "J", "F")
            self.sections.append(steps := Section("The Lagrangian" if lagrangian.of_constraints else "The kinks"))
            telling.the_lagrangian(steps, lagrangian, self.name)
        x, formula = self.problem.unknowns[0], self.problem.show(self.name)
        draft, goal = begin(formula, x, 1)
        if lagrangian.multipliers or self.problem.unknowns[1:]:
            for unknown, gradient in shown.gradients.items():
                draft.start(Derivative(goal.arg, unknown, 1, None), gradient, "")
        else:
            shown.gradients = {x: write(draft, goal, "differentials")}
        found = checked(draft, formula, goal, shown.gradients[x], None)
        self.problem, self.name = replace(self.problem, glossary=found.name.glossary), goal.arg
        self.introduced += draft.introduced
        if lagrangian.multipliers:
            steps.say("Its gradients are:" if found.steps[1:] else "Its gradient is:")
        steps.show(
            *(Row(s.left.node if s.left else None, s.formula.node, s.reason, status=s.status) for s in found.steps)
        )
        if signed := any(m.kind == "inequality" for m in lagrangian.multipliers):
            self.sections.append(steps := Section("The KKT conditions"))
        if signed or shown is self.solver:
            rows, count = telling.the_conditions(lagrangian, shown.gradients), len(shown.gradients)
            steps.show(*(replace(row, status=found.status) for row in rows[:count]), *rows[count:])
        return found

    def solving(self) -> None:
        solver, last = self.solver, self.sections[-1].parts
        if solver.outcome.values:
            self._defining(*solver.algebra.definitions)
            means = (d for d in solver.algebra.definitions if d.name.endswith("_bar"))
            self.introduced += [Named(d.name, d.body, (), ()) for d in means]
        if solver is not self.shown or not (parts := solver.section.parts):
            return
        if others := other_solutions(solver):
            solver.section.say(others)
        if solver.lagrangian.multipliers:
            self.sections.append(solver.section)
        elif isinstance(parts[0], list) and isinstance(last[-1], list) and len(last[-1]) == 1:
            last[-1:] = [last[-1] + parts[0], *parts[1:]]
        else:
            last += parts

    def dual(self) -> Dual | None:
        working, final, problem = Section("The dual function"), Section("The dual problem"), self.problem
        self.sections.append(working)
        if (found := self.shown.dual(self.name, working)) is None:
            working.parts = [say("No closed form was found for the best value of {}.", problem.show(self.name))]
            return None
        dual = found.problem
        for d in (d for d in dual.glossary.definitions.values() if d.name not in problem.glossary.definitions):
            self._defining(d)
            head = Named(d.name, d.body, d.parameters, ())
            working.say(say("Here {} stands for {}.", dual.show(head), dual.show(d.body)))
        value, bound = self._named(dual.objective, "g", "D", "W", "q"), self.shown.weak_duality(found)
        final.say(say(f"{dual.sense.capitalize()}imise over {{}}:", listed([dual.show(x) for x in dual.unknowns])))
        final.show(Row(value, dual.objective))
        if dual.constraints:
            final.say("subject to")
            final.show(*telling.as_ranges(dual.constraints))
        final.say("Any such multipliers bound the objective, at every point that is allowed:")
        sign = problem.no_worse(value, problem.objective).sign
        final.show(Row(value, problem.objective, "weak duality", sign=sign, status=bound.status))
        self.used.update(bound.used)
        self.sections.append(final)
        if not dual.constraints:
            self._solve_dual(found)
        return found

    def _solve_dual(self, found: Dual) -> None:
        section = Section("Solving the dual")
        dual, gram = by_gram_matrix(found.problem, section)
        if not (values := (inner := Solver(dual)).outcome.values):
            return
        self.problem = self.problem.knowing(*gram)
        section.show(*telling.the_conditions(inner.lagrangian, inner.gradients))
        section.parts += inner.section.parts
        for x, there in found.point.items():
            if x not in self.shown.added and not gram:
                value = self.shown.algebra.put(there, values)
                section.show(Row(x, value, "substitute back", same(at(there, values), value)))
        self.sections.append(section)

    def hessian(self, reasons: Section) -> bool:
        """Shows it where it is the reason, or where there is none."""
        found, (x, *more) = self.solver.optimality, self.problem.unknowns
        if more or is_matrix(x.shape) or self.shown.lagrangian.multipliers or self.solver.outcome.spectral:
            return False
        if found and found.is_proved and found.why not in ("convexity", "squares"):
            return False
        second, shorten = Derivative(self.name, x, 2, None), self.solver.algebra.shorten
        hessian = in_entries(shorten(shorten.tidy(work_out(second))), shorten)
        if shorten.cost(hessian) > _LONGEST_HESSIAN:
            return False
        reasons.show(Row(second, hessian, "differentiate the gradient again", same(second, hessian)))
        return True

    def why(self, hessian: bool) -> tuple[str, list[Judgement]]:
        """The reason, and the judgements that it rests on."""
        solver, problem = self.solver, self.solver.problem
        name = self.head if bare(self.head) is bare(problem.objective) else problem.objective
        if found := solver.optimality:
            subject = self.name if solver is self.shown else name
            return telling.why_optimal(found, solver.lagrangian, subject, hessian), found.judgements
        if spectral := solver.outcome.spectral:
            bound = judged(spectral.bound, [*problem.hypotheses, *spectral.given], solver.prover)
            return telling.why_eigenvector(problem, spectral, bound), [bound]
        convex = judge(problem.curvature, [*problem.hypotheses, *problem.constraints], solver.prover)
        name = self.name if bare(self.name) is bare(problem.objective) else name
        if convex.theorem:
            return telling.why_convex(problem, name, hessian, bool(solver.lagrangian.multipliers)), [convex]
        return telling.why_not_convex(problem, name, convex), [convex]

    def judged(self, section: Section) -> Section:
        def marked(row: Row) -> Row:
            if row.claim is None:
                return row
            found = judged(row.claim, [*self.problem.hypotheses, *self.solver.assumed, *row.given], self.solver.prover)
            self.used.update(found.used)
            return replace(row, status=found.status)

        return Section(section.title, [p if isinstance(p, str) else list(map(marked, p)) for p in section.parts])
