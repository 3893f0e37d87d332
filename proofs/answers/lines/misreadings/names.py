"""A name, a script or a call that was read as something else."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from itertools import pairwise

from proofs.answers.lines.attempts import is_equation, named_in, names_of
from proofs.answers.lines.memory import written_in
from proofs.answers.lines.misreadings.read import Read
from symbolic.probability import involves
from symbolic.reader.grammar.syntax import (
    Bracket,
    Comparison,
    Factors,
    Name,
    Raised,
    Syntax,
    Table,
    Use,
    descendants,
    letter_of,
)
from symbolic.terms.build import is_zero
from symbolic.terms.calls import Call
from symbolic.terms.chance import Law
from symbolic.terms.tree import (
    Binder,
    Entry,
    Identity,
    Index,
    Named,
    Node,
    Power,
    Symbol,
)
from symbolic.terms.walk import nodes, symbols

_NO_FACTOR = re.compile(
    r"\) \[ \d+ \]"  # an entry, as code writes it
    r"|\bPhi \^ - 1 \((?! Phi)"  # a quantile
    r"|\bsigma \^ 2 \( (?:\w+ )?[XYZ] [-+)]"  # a variance
)
_ARRAYS = frozenset("fghuvwxyz")  # before a list, other letters are more often numbers that scale it
_POSITION = re.compile(r"\[[-+,\s\di-n]+\]")
_SET_IN_BARS = re.compile(r"(?:\||\\l?vert)\s*(?:\\left)?\\\{[^{}]*(?:\\in\b|[=<>])")
_IMAGINARY = re.compile(r"(?:[-+] |\be \^ )i ?[a-z‖(]|[-+] \w ?i(?: [|)]|$)")
_COUNTING = re.compile(r"_ \w?i|\^ (?:\( )?i(?: [-+)]|$)|\bi !|\b(?:sum|prod)\b")
_MARKED_SCRIPT = re.compile(r"_\s*\{?\s*\\(?:wide)?(?:hat|tilde|bar)\b|\\underline|^\\var")
_AT_A_NUMBER = re.compile(r"(?<![_^] )\b([A-Za-z]+)(?: _ [a-z])? \( ([\d.]+) \)")
_CROSS = re.compile(r"\\(?:mathbf|vec|bm|boldsymbol)\W*[a-z]\W*\\times\W*\\(?:mathbf|vec|bm|boldsymbol)\W*[a-z]\b")
_AXES = re.compile(r"\\(mathbf|vec|hat)\W*i\b.*\\\1\W*j\b")
_LAYERED = re.compile(r"\b([wWb]|theta|Theta) \^ 1\b")  # nobody writes a first power of these
_AT_THE_START = re.compile(r"\b([A-Za-z]+) (?:_ \w+ )?\^ 0\b")
_RAISED_T = re.compile(r"[A-OQ-Z] \^ t\b")  # but P is a chain's matrix
_OTHER_T = re.compile(r"(?<!\^ )\bt\b|\^ (?:T|top|t [-+] \d)")


def _merges(read: Read) -> bool:
    """Whether two things would be read as one.

    Such are a script L and a plain one, two kinds of phi, `w_k` with a hat on its k and without, and `f(x | y)` and
    `f(x, y)`.
    """
    looks: dict[object, set[object]] = defaultdict(set)
    for name in (name for part in read.parts for name in written_in(part) if isinstance(name, Name)):
        looks[name.full].add((name.font in ("mathcal", "mathsf"), bool(_MARKED_SCRIPT.search(name.place.text))))
    for use in (each for part in read.parts for each in part.parts if isinstance(each, Use)):
        if use.name.stem not in ("p", "q", "P"):  # these are densities, whose bars are read
            looks[use.name.full, len(use.arguments)].add(tuple(use.marks or "," * (len(use.arguments) - 1)))
    return any(len(found) > 1 for found in looks.values())


def _hides_indices(read: Read) -> bool:
    """Whether `r_nk` was read as one name, though sums run over n and k."""
    bound = {name.name for node in nodes(read.claim) if isinstance(node, Binder) for name in node.bound}
    scripts = (node.name.partition("_")[2] for node in nodes(read.claim) if isinstance(node, Symbol | Named))
    return any(len(script) == len(set(script)) == 2 and set(script) <= bound for script in scripts)


def _raises_a_layer(read: Read) -> bool:
    """Whether the `W^2` beside a `W^1` was read as a square."""
    layered = {name for text in read.texts for name in _LAYERED.findall(text)}
    return not layered.isdisjoint(name.name for name in symbols(read.claim))


def _raises_a_start(read: Read) -> bool:
    """Whether the 0 of `x^0` was read as a power, though no other power of x stands beside it."""
    starts = {name for text in read.texts for name in _AT_THE_START.findall(text)}
    if not starts or not names_of(read.claim.children[-1]):
        return False
    powers = [node for node in nodes(read.claim) if isinstance(node, Power) and names_of(node.base)]
    bases = Counter(power.base for power in powers)
    return any(
        is_zero(power.exponent) and bases[power.base] == 1 and starts & set(map(letter_of, names_of(power.base)))
        for power in powers
    )


def _raises_to_a_transpose(read: Read) -> bool:
    """Whether the t of `U^t` was read as a power, though it stands nowhere else and no T does."""
    text = " = ".join(read.texts)
    return "t" in names_of(read.claim) and bool(_RAISED_T.search(text)) and not _OTHER_T.search(text)


def _forgets_a_delta(read: Read) -> bool:
    """Whether the `delta_{nk}` that the text defines as a network's error was read as Kronecker's."""
    if not read.claim.contains(Identity):
        return False
    forgotten = (entry for entry in read.memory.relevant(read.link.sides) if entry not in read.attempt.entries)
    return any(entry.slot[0] == "definition" and entry.name.startswith("delta_") for entry in forgotten)


def _is_complex(read: Read) -> bool:
    """Whether an i that counts nothing stands as in `a + b i`."""
    has_i = any(isinstance(node, Symbol | Index) and node.name == "i" for node in nodes(read.claim))
    return has_i and any(map(_IMAGINARY.search, read.texts)) and not any(map(_COUNTING.search, read.texts))


def _has_vector_notation(read: Read) -> bool:
    """Whether it has a cross product, or the i and j of the axes."""
    return any(_CROSS.search(side.text) or _AXES.search(side.text) for side in read.link.sides)


def _measures_a_set(read: Read) -> bool:
    """Whether the `|{i in S}|` that counts a set was read as an absolute value."""
    return any(_SET_IN_BARS.search(side.text) for side in read.link.sides)


def _is_a_value(read: Read) -> bool:
    """Whether `y(0)` was read as a product, though it is a whole side or stands beside `y(1)`."""
    points = Counter(name for name, _ in {found for text in read.texts for found in _AT_A_NUMBER.findall(text)})
    points.update(found[1] for text in read.texts if (found := _AT_A_NUMBER.fullmatch(text)))
    return any(points[letter_of(name.name)] > 1 for name in symbols(read.claim))


def _multiplies_a_call(read: Read) -> bool:
    """Whether `M(X_i)`, `V^\\pi(s)` or `x[0, 1]` was read as a product. Nobody brackets one name, or an event."""
    factors = {letter_of(name.name) for name in symbols(read.claim)} | (
        {"I"} if read.claim.contains(Identity) else set()
    )
    factors |= {letter_of(name.name) for name in named_in(read.claim) if not name.arguments}
    products = [part.factors for parsed in read.parts for part in parsed.parts if isinstance(part, Factors)]
    pairs = [pair for written in products for pair in pairwise(written)]
    letters = {name for part in read.parts for name in part.names if name.full == "E"}
    operands = {name: held for (_, name), (_, held) in pairs if name in letters}
    if "E" in factors and letters == operands.keys() and any(map(_is_bracketed, operands.values())):
        return True  # a mean
    for (_, written), (sign, held) in pairs:
        name = written.base if isinstance(written, Raised) else written
        if not sign and written.place.end == held.place.start and getattr(name, "stem", "") in factors:
            is_lone = isinstance(held, Bracket) and held.opening != "{" and isinstance(held.inner, Name | Comparison)
            if is_lone or (_has_label(written) and _is_list(held)) or _is_a_position(name, held):
                return True
    return False


def _is_a_position(name: Syntax, held: Syntax) -> bool:
    """Whether a small letter and a square bracket name an entry, as code writes it."""
    is_small = isinstance(name, Name) and name.stem in _ARRAYS
    return is_small and isinstance(held, Table) and held.flat and _POSITION.fullmatch(held.place.text) is not None


def _has_label(factor: Syntax) -> bool:
    """Whether a superscript holds a name, as in `V^\\pi`."""
    return isinstance(factor, Raised) and any(isinstance(part, Name) for part in descendants(factor.exponent))


def _is_list(factor: Syntax) -> bool:
    return isinstance(factor, Table) and factor.flat and factor.place.text.startswith(("(", r"\left("))


def _stacks_an_inner_product(read: Read) -> bool:
    """Whether `(x, x)` was read as a column, beside a multiple of `(x, y)`."""
    lists = [each for part in read.parts for each in part.parts if isinstance(each, Table) and _is_list(each)]
    pairs = [[entry.place.text for entry in each.rows[0]] for each in lists if len(each.rows[0]) == 2]
    is_of_names = all(any(map(str.isalpha, entry)) for pair in pairs for entry in pair)
    return is_of_names and len(pairs) > 2 and any(first == second for first, second in pairs)


def _squares_no_deviation(read: Read) -> bool:
    """Whether the sigma of `N(mu, sigma)` was read as a variance, in a step that holds it."""
    if not involves(read.claim):
        return False
    stated = (*read.attempt.claim.glossary.hypotheses, *read.attempt.hypotheses)
    spreads = (law.parameters[1] for law in nodes(*stated) if isinstance(law, Law) and law.name == "Normal")
    deviations = {s for s in spreads if isinstance(s, Symbol) and s.is_scalar and letter_of(s.name) == "sigma"}
    return any(getattr(node, "base", None) in deviations for node in nodes(read.claim))


def _is_squared_call(read: Read) -> bool:
    """Whether `\\lambda (u^T x)^2` is not negative only as the square of a function's value."""
    squared = (node.base for node in nodes(read.claim) if isinstance(node, Power))
    is_other = "is read as a function" in read.attempt.note and not is_equation(read.claim)
    return is_other and any(isinstance(base, Call) for base in squared)


def _ignores_its_arguments(read: Read) -> bool:
    """Whether a function is called at a new point, and its rule takes no notice, as after `bias(\\hat t) = t / n`."""
    rules = {name: rule for entry in read.attempt.entries for name, rule in entry.given.defined.items()}
    for call in (call for call in named_in(read.claim) if call.name in rules):
        held = names_of(call.body)
        pairs = zip(rules[call.name].parameters, call.arguments, strict=False)
        moved = [(own, new) for own, new in pairs if not _is_itself(own, new)]
        if moved and not any(
            names_of(new) & held if names_of(new) else letter_of(own.stem) not in held for own, new in moved
        ):
            return True
    return False


def _is_itself(parameter: Name, argument: Node) -> bool:
    name = argument.arg if isinstance(argument, Entry) else argument
    return isinstance(name, Symbol | Named) and letter_of(name.name).lower() == letter_of(parameter.stem).lower()


def _multiplies_what_is_no_factor(read: Read) -> bool:
    return any(map(_NO_FACTOR.search, read.texts))


def _is_bracketed(factor: Syntax) -> bool:
    held = factor.base if isinstance(factor, Raised) else factor
    return isinstance(held, Bracket) and held.opening != "{"


SIGNS = {
    _merges: "two names differ only in a font or a mark, or two calls only in a bar",
    _hides_indices: "a subscript of two letters may be two indices",
    _raises_a_layer: "a superscript may count layers, and be no power",
    _raises_a_start: "a superscript 0 may mark a start, and be no power",
    _raises_to_a_transpose: "a superscript t may be a transpose",
    _forgets_a_delta: "delta is defined above, so it may not be Kronecker's",
    _is_complex: "i may be the imaginary unit",
    _has_vector_notation: "cross products, and the i and j of the axes, are not supported",
    _measures_a_set: "the size of a set in braces is not supported",
    _is_a_value: "a name before a number in brackets may be a function",
    _multiplies_a_call: "a name before a bracket may be a function, or an array with its index",
    _stacks_an_inner_product: "a pair in round brackets may be an inner product",
    _squares_no_deviation: "the sigma of a normal distribution may be its standard deviation",
    _is_squared_call: "a name before a squared bracket may be a factor",
    _ignores_its_arguments: "a function is called at a new point, and its definition does not use its argument",
    _multiplies_what_is_no_factor: "a bracket may hold the number of an entry, or an argument",
}
