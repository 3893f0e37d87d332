"""What is known of a text before its names have meanings, and what a first look at them adds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from symbolic.reader.grammar import counts
from symbolic.reader.grammar.claims import Argued, Described, Related, Together
from symbolic.reader.grammar.given import Declared, Given, glossary_sizes, size_letters
from symbolic.reader.grammar.shapes import parse_dim
from symbolic.reader.grammar.syntax import (
    Call,
    Comparison,
    Factors,
    Literal,
    Loop,
    Name,
    Parsed,
    Raised,
    Slope,
    Syntax,
    Terms,
    Use,
    bare,
    descendants,
    letter_of,
)
from symbolic.reader.meaning.habits import BOUNDS, is_bold, is_capital
from symbolic.terms.glossary import Glossary
from symbolic.terms.shapes import SCALAR, Dim
from symbolic.terms.tree import implies

_LARGE_SIZE = 30


@dataclass(frozen=True, eq=False)
class Task:
    """What stays the same over all attempts."""

    given: Given
    glossary: Glossary
    formulas: tuple[Parsed, ...]  # the text, and then the definitions and hypotheses
    sizes: frozenset[str]
    strict: bool = False
    variable: Name | None = None
    bare: frozenset[str] = frozenset()  # names that are used with no script, anywhere
    moving: frozenset[str] = frozenset()  # the variables of derivatives, and the parameters of definitions
    written: tuple[Name, ...] = ()
    loops: tuple[Loop, ...] = ()
    states: bool = False  # whether the text is a statement
    compound: Syntax | None = None  # the `sigma^2` that is to be differentiated by, if `variable` is its name
    layout: str = ""  # "numerator" or "denominator", where derivatives are not laid out as usual

    def has_whole(self, stem: str) -> bool:
        return stem in self.bare or stem in self.moving

    def is_summed(self, stem: str) -> bool:
        """Whether the stem is written, somewhere, under a sum and with its index."""
        names = [name for name in self.written if name.stem == stem and name.scripts] if self.loops else []
        return any(loop.binds(name, script) for name in names for script in name.scripts for loop in self.loops)

    def implied_ends(self) -> set[str]:
        """The T of `(1/T) sum_t`, and the K of `(1/K) sum_k`, if nothing declares them."""
        ends = {letter.upper() for loop in self.loops if not loop.above for letter in loop.letters & {"t", "k"}}
        ends &= self.bare - self.moving
        taken = (self.given.declared, self.given.defined, self.glossary.symbols, self.glossary.definitions)
        ends = {end for end in ends if not any(end in names for names in taken)}
        return {end for end in ends if end in self.numbers or (self.orders and end not in self.arrays)}

    @cached_property
    def by_stem(self) -> Mapping[str, Sequence[Name]]:
        """The names that are written, each spelling once."""
        found: dict[str, dict[tuple[str, str], Name]] = {}
        for name in self.written:
            found.setdefault(name.stem, {}).setdefault((name.full, name.accent), name)
        return {stem: list(names.values()) for stem, names in found.items()}

    @cached_property
    def variables(self) -> Sequence[Name]:
        """The names that anything is differentiated by."""
        return [name for name in (self.variable, *(n for each in self.formulas for n in each.variables)) if name]

    @cached_property
    def parts(self) -> Sequence[Syntax]:
        return [part for each in self.formulas for part in each.parts]

    @cached_property
    def leading(self) -> frozenset[Syntax]:
        """The factors that another follows with no sign between them."""
        products = (part.factors for part in self.parts if isinstance(part, Factors))
        return frozenset(a for factors in products for (_, a), (sign, _) in pairwise(factors) if not sign)

    @cached_property
    def uses(self) -> Sequence[Use]:
        return [part for part in self.parts if isinstance(part, Use)]

    @cached_property
    def advancing(self) -> frozenset[str]:
        """The k of a `theta_{k+1}` anywhere, which shows that k counts steps wherever it stands."""
        names = (*self.written, *(each.head for each in self.given.defined.values()))
        shifts = [counts.of_script(s) for name in names for s in name.scripts if s[1:2] in ("+", "-")]
        return frozenset(letter for shift in shifts for letter, _ in shift.letters if letter in ("k", "t"))

    @cached_property
    def paired(self) -> frozenset[str]:
        """The letters that stand beside an i or a j in a subscript, as the k of `w_kj`, and so are indices too."""
        pairs = [name.lower for name in self.written if len(name.lower) == 2 and {"i", "j"} & set(name.lower)]
        return frozenset(letter for pair in pairs for letter in pair if letter in ("k", "l"))

    @cached_property
    def bold(self) -> frozenset[str]:
        """The stems that the text writes in bold type, without scripts."""
        return frozenset(n.stem for n in self.formulas[0].names if is_bold(n) and not n.scripts and n.accent != "bar")

    @cached_property
    def twins(self) -> frozenset[str]:
        """The stems that are written, without scripts, both in bold and in plain type."""
        alone = [name for name in self.formulas[0].names if not name.scripts and name.accent != "bar"]
        plain = {name for name in alone if name.stem in self.bold and not is_bold(name)}
        passed = [bare(argument) for use in (self.uses if plain else ()) for argument in use.arguments]
        return frozenset(name.stem for name in plain.difference(passed))

    @cached_property
    def transposed(self) -> frozenset[str]:
        """The stems that carry a transpose somewhere."""
        calls = [part for part in self.parts if isinstance(part, Call) and part.function == "transpose"]
        return frozenset(name.stem for call in calls if isinstance(name := bare(call.arguments[0]), Name))

    @cached_property
    def multiplied(self) -> frozenset[str]:
        """The stems that are transposed, or stand in a product with anything but numbers."""
        products = [[f for _, f in part.factors] for part in self.parts if isinstance(part, Factors)]
        mixed = [factors for factors in products if sum(not isinstance(f, Literal) for f in factors) > 1]
        return self.transposed.union(f.stem for factors in mixed for f in factors if isinstance(f, Name))

    @cached_property
    def arrays(self) -> frozenset[str]:
        """The stems that nobody would take for numbers: those under a trace or a determinant, or round a dot."""
        held: list[Syntax] = []
        for part in self.parts:
            if isinstance(part, Call) and part.function in ("tr", "det", "logdet", "inv", "pinv", "diag"):
                held += [name for name in descendants(part) if isinstance(name, Name) and is_capital(name.stem)]
            elif isinstance(part, Factors):
                pairs = [(a, b) for (_, a), (sign, b) in pairwise(part.factors) if sign == "cdot"]
                weighted = [pair for pair in pairs if {getattr(name, "stem", "") for name in pair} & {"w", "theta"}]
                held += [name for pair in weighted for name in pair]
        return self.transposed.union(name.stem for name in held if isinstance(name, Name))

    @cached_property
    def compared(self) -> frozenset[str]:
        """The stems that are one point beside several like it, as in `x - x_i`."""
        found: set[str] = set()
        for part in self.parts:
            if isinstance(part, Terms):
                names = [term for _, term in part.terms if isinstance(term, Name) and not term.accent]
                alone = {name.stem for name in names if not name.scripts}
                found |= {
                    name.stem for name in names if name.stem in alone and name.scripts in (("i",), ("j",), ("n",))
                }
        return frozenset(found)

    @cached_property
    def from_zero(self) -> Mapping[str, Dim | None]:
        """The vectors whose subscript runs from 0 in a sum, each with the number of its terms."""
        found: dict[str, Dim | None] = {}
        for loop in self.loops:
            match loop.below:
                case [Comparison(sides=[Name(stem=letter), Literal(value=0)], relations=["="])] if loop.above:
                    names = [part for part in descendants(loop.body) if isinstance(part, Name)]
                    count = parse_dim(str(stop + 1)) if (stop := counts.of_syntax(loop.above)) else None
                    found |= {name.stem: count for name in names if name.lower[-1:] == (letter,) and letter != "t"}
        whole = {*self.bare, *self.moving, *self.given.declared, *self.glossary.symbols} if found else set()
        return found if found.keys() & whole.union(n.stem for each in self.formulas for n in each.variables) else {}

    @cached_property
    def orders(self) -> bool:
        """Whether anything is said to be less than something else."""
        chains = [part for part in self.parts if isinstance(part, Related)]
        return any(sign in ("<", "<=", ">", ">=") for chain in chains for sign in chain.relations)

    @cached_property
    def numbers(self) -> frozenset[str]:
        """The names that stand where no matrix could: in a divisor or an exponent."""
        stack: list[Syntax] = []
        for part in self.parts:
            match part:
                case Call(function="frac", arguments=[_, held]) | Raised(exponent=held, sign="^"):
                    stack.append(held)
                case Factors(factors=factors):
                    stack += [factor for sign, factor in factors if sign == "/"]
                    stack += [a for (_, a), (_, b) in pairwise(factors) if getattr(b, "stem", "") == "I" and _scales(a)]
        found: set[str] = set()
        while stack:
            match bare(stack.pop()):
                case Name() as name:
                    found.add(name.full)
                case Terms(terms=terms):
                    stack += [term for _, term in terms]
                case Factors(factors=factors) if all(isinstance(f, Name | Literal | Raised) for _, f in factors):
                    stack += [factor for _, factor in factors]
                case Raised(base=base) | Call(function="sqrt", arguments=[base]):
                    stack.append(base)
        return frozenset(found - self.transposed)

    @cached_property
    def domains(self) -> Mapping[str, str]:
        """What a function takes, where the text shows it: a "column" under a nabla, a "scalar" if it increases."""
        found: dict[str, str] = {}
        for part in self.parts:
            if isinstance(part, Described) and "creasing" in part.quality:
                subject = part.subject.name if isinstance(part.subject, Use) else part.subject
                found[getattr(subject, "stem", "")] = "scalar"
            elif isinstance(part, Slope) and part.variable is None and part.kind != "differential":
                use = next((each for each in descendants(part.body) if isinstance(each, Use)), None)
                if use and len(use.arguments) == 1 and use.place.start == part.body.place.start:
                    found.setdefault(use.name.stem, "column")
        return found

    @cached_property
    def slopes(self) -> Sequence[Slope]:
        roots = [each.root for each in self.formulas if each.variables]
        return [part for root in roots for part in descendants(root) if isinstance(part, Slope)]


def compound_in(syntax: Syntax | None) -> tuple[Name, bool] | None:
    """The name in a variable such as `sigma^2` or `Sigma^-1`, and whether it is squared."""
    match syntax and bare(syntax):
        case Raised(base=Name() as name, exponent=exponent):
            power = str(counts.of_syntax(exponent))
            return (name, power == "2") if power in ("2", "-1") else None
        case Call(function="inv", arguments=[Name() as name]):
            return name, False
    return None


def _scales(factor: Syntax) -> bool:
    """Whether this is the L of `L I`, and not the A of `A I = A`."""
    return isinstance(factor, Name) and factor.stem in (*BOUNDS, "M") and not is_bold(factor)


@dataclass
class Learned:
    """What one place shows of a name, and changes its reading at the places before."""

    counted: set[str] = field(default_factory=set)  # the names, such as z_k, whose script is an index
    sequences: set[tuple[str, str]] = field(default_factory=set)  # each stem, with its style
    rows: set[str] = field(default_factory=set)  # `mu_k`, declared like one name, but one of several
    bold: set[str] = field(default_factory=set)  # the letters that are two names, one of them bold
    finite: set[str] = field(default_factory=set)  # the families that a sum takes from 1 to a size
    roots: set[str] = field(default_factory=set)  # the names by whose squares something is differentiated
    steps: set[str] = field(default_factory=set)  # the letters that count the members of sequences
    positions: set[str] = field(default_factory=set)  # those of them that name entries too, and so are indices


class Reread(Exception):
    """Something has been learned, and the attempt starts again."""


def _counters_of(given: Given, written: tuple[Name, ...]) -> dict[str, Declared]:
    """The letters that end a sum and yet are no sizes, as the n of `S_n = sum_{i=1}^n i` beside `S_{n+1}`."""
    shaped = size_letters(size for entry in given.declared.values() for size in entry.shape or ())
    found: dict[str, Declared] = {}
    for defined in given.defined.values():
        head = defined.head
        if len(head.scripts) == 1 and (letter := head.scripts[0]) in defined.body.sizes - shaped - given.letters:
            members = [name for name in written if name.stem == letter_of(head.stem) and name.accent == head.accent]
            if any(name.scripts not in ((), head.scripts) for name in members):
                found[letter] = Declared(Name(head.place, letter), SCALAR, frozenset(["natural"]))
    return found


def _with_sizes_assumed(formula: Parsed, given: Given, glossary: Glossary) -> Given:
    """Beside `x: n`, `n = 2` and `m = n + 1` say what a size is. As definitions, they would leave the shapes free.

    A large one, as `n = 60000`, is left free unless the statement counts with it: no search could reach it.
    """
    if not given.defined:
        return given
    shapes = [entry.shape for entry in (*given.declared.values(), *given.members.values())]
    shapes += [symbol.shape for symbol in glossary.symbols.values()]
    shaped = size_letters(size for shape in shapes for size in shape or ())
    counted = formula.sizes.union(name.full for name in formula.names)
    numbers = {part.value for part in formula.parts if isinstance(part, Literal)}

    def fixes(name: str, body: Parsed) -> bool:
        large = isinstance(body.root, Literal) and body.root.value > _LARGE_SIZE and body.root.value not in numbers
        return name in shaped and all(each.full in shaped for each in body.names) and (name in counted or not large)

    said = {name: d for name, d in given.defined.items() if not d.parameters and fixes(name, d.body)}
    if not said:
        return given
    equations = [
        replace(d.body, root=Related(d.body.root.place, [d.head, d.body.root], ["="]), names=(d.head, *d.body.names))
        for d in said.values()
    ]
    others = {name: defined for name, defined in given.defined.items() if name not in said}
    return replace(given, defined=others, hypotheses=(*given.hypotheses, *equations))


def new_task(
    formula: Parsed, given: Given, glossary: Glossary, strict: bool = False, variable: Syntax | None = None
) -> Task:
    """`variable` is what the formula is about to be differentiated by."""
    states = isinstance(formula.root, Related | Together | Argued)
    given = _with_sizes_assumed(formula, given, glossary) if states else given
    compound = variable if compound_in(variable) else None
    variable = found[0] if (found := compound_in(variable)) else variable if isinstance(variable, Name) else None
    formulas = [formula, *(defined.body for defined in given.defined.values()), *given.hypotheses]
    written = tuple(name for each in formulas for name in each.names)
    alone = frozenset(name.stem for name in written if not name.lower and not name.upper and name.accent != "bar")
    others = [variable, *(n for each in formulas for n in each.variables)]
    others += [name for defined in given.defined.values() for name in defined.parameters]
    moving = frozenset(name.full for name in others if name)
    sizes = given.sizes | glossary_sizes(glossary) | formula.sizes
    sizes |= {name.lower[0] for name in written if name.stem == "I" and name.lower[:1] in (("n",), ("m",), ("d",))}
    known = [(name, said) for name in sizes if (said := given.declared.get(name) or glossary.symbols.get(name))]
    sizes -= {name for name, said in known if implies(said.properties, "integer")}
    if given.defined and (steps := _counters_of(given, written)):
        sizes, given = sizes - steps.keys(), replace(given, declared={**given.declared, **steps})
    loops = tuple(loop for each in formulas for loop in each.loops)
    task = Task(
        given, glossary, tuple(formulas), sizes, strict, variable, alone, moving, written, loops, states, compound
    )
    return replace(task, sizes=sizes.union(ends)) if (ends := task.implied_ends()) else task
