"""Text to trees: plain text, LaTeX and Unicode, with shapes inferred where they are not declared.

text -> `tokens` -> `macros` -> `layout` -> `words` -> `parser` -> `syntax` -> `inference` -> `symbolic.terms.tree`
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache

from outcomes.errors import InputError
from symbolic.printing import given_text
from symbolic.printing.written import Written
from symbolic.reader.grammar.calling import FUNCTION_LETTERS, called_in, settled, usage_of
from symbolic.reader.grammar.claims import Argued, Related, parse_sides
from symbolic.reader.grammar.declarations import parse_definition, parse_given
from symbolic.reader.grammar.given import Given, Signature, glossary_vocabulary
from symbolic.reader.grammar.parser import parse
from symbolic.reader.grammar.patterns import essence
from symbolic.reader.grammar.syntax import Name, Parsed, Syntax, bare
from symbolic.reader.grammar.words import GROUPINGS, Vocabulary, groupings_of
from symbolic.reader.lexing.macros import Macros, expand
from symbolic.reader.lexing.sides import Side, Sides, split_sides
from symbolic.reader.lexing.source import IllShaped, Place
from symbolic.reader.lexing.tables import GREEK
from symbolic.reader.lexing.tokens import Token, tokenize
from symbolic.reader.lexing.visible import lay_out
from symbolic.reader.meaning.alternatives import alternatives, in_other_layouts
from symbolic.reader.meaning.compounds import as_variable
from symbolic.reader.meaning.derivatives import NO_VARIABLE, is_variable
from symbolic.reader.meaning.inference import Job, infer
from symbolic.reader.meaning.superscripts import with_superscripts
from symbolic.reader.meaning.task import Task, new_task
from symbolic.terms import walk
from symbolic.terms.glossary import Glossary
from symbolic.terms.members import member_in
from symbolic.terms.shapes import Shape
from symbolic.terms.tree import Entry, Named, Node, Symbol, Transpose

__all__ = [
    "Given",
    "IllShaped",
    "Macros",
    "Side",
    "Sides",
    "other_formulas",
    "other_readings",
    "read",
    "read_answer",
    "read_claim",
    "read_given",
    "read_macros",
    "read_steps",
    "read_variable",
    "redeclared",
    "split_chain",
]

_NOTHING, _EMPTY = Given(), Glossary()
_POWERS = "superscripts"  # beside the parser's groupings


def read_given(text: str, earlier: Given | None = None, *, macros: Macros | None = None) -> Given:
    """Parse declarations, and add them to `earlier` ones. Where both speak of one name, the later wins.

    >>> read("A x", read_given("x: m", read_given("x: n; A symmetric"))).given
    'x: m; A: m x m symmetric'
    """
    if earlier is None and not macros:
        return _parsed_given(text)
    earlier = earlier or _NOTHING
    return earlier + parse_given(text, {**earlier.macros, **(macros or {})}, earlier.vocabulary)


@lru_cache(maxsize=256)
def _parsed_given(text: str) -> Given:
    return parse_given(text, {}, Vocabulary())


def read_macros(text: str, macros: Macros | None = None) -> Macros:
    r"""The macros that a text defines, added to earlier ones.

    >>> list(read_macros(r"\newcommand{\vw}{\mathbf{w}} \def\half{\frac12}"))
    ['\\vw', '\\half']
    """
    return expand(tokenize(text), macros)[1]


def read(text: str | Side, given: str | Given | Glossary = "", *, variable: str | None = None) -> Written:
    """Read a question or a reference. Shapes are inferred from `given` and the text together, and habits are allowed.

    `variable` is the name about to be differentiated by, which helps inference. A whole text of the form
    `J(w) = ...` defines J and reads as its right side.

    >>> read("||Xw - y||^2")
    Formula('||X w - y||^2', given='X: n x d; w: d; y: n')
    """
    return infer(_formula_job(text, given, variable))


def _formula_job(text: str | Side, given: str | Given | Glossary, variable: str | None) -> Job:
    declared, glossary = _both(given)
    tokens, whole, declared = _prepared(text, declared, glossary)
    declared = _with_functions(declared, [tokens])
    vocabulary = _vocabulary(declared, glossary)
    hint = None if variable is None else _hint(variable, {**glossary.macros, **declared.macros}, vocabulary)
    if any(token.text in ("=", ":=") for token in tokens) and (pasted := parse_definition(tokens, vocabulary)):
        ((name, defined),) = pasted.defined.items()
        return Job(_task(defined.body, declared + pasted, glossary, variable=hint), defines=name)
    formula = parse(tokens, whole, vocabulary)
    return Job(_task(formula, declared, glossary, variable=hint))


def read_answer(text: str | Side, glossary: Glossary, *, shape: Shape | None = None) -> Written:
    """Read an answer, strictly: the glossary's names and shapes are fixed, and no lenient reading applies.

    A `0`, `I` or `ones` whose size nothing else fixes takes it from `shape`. A name that the glossary lacks is read by
    habit, and is in the glossary of the result. Raises IllShaped if the text reads but its shapes do not fit.

    >>> read_answer("2 I", read("x^T x").glossary, shape=("n", "n")).shape
    ('n', 'n')
    """
    tokens, whole, declared = _prepared(text, _NOTHING, glossary)
    formula = parse(tokens, whole, glossary_vocabulary(glossary))
    return infer(Job(_task(formula, declared, glossary, strict=True), shape))


def read_claim(
    text: str | Sequence[Side], given: str | Given | Glossary = "", *, variable: str | None = None
) -> Written:
    """Read a statement, with shapes inferred over all its sides and the hypotheses together.

    It is a relation, a chain of relations, or such statements joined by arrows. Sides may come from several texts.
    """
    return infer(_claim_job(text, given, variable))


def read_steps(
    text: str | Sequence[Side], given: str | Given | Glossary = "", *, variable: str | None = None
) -> list[Written]:
    """The steps of a statement, under one reading: one for each arrow, or if it has none, for each relation."""
    job = _claim_job(text, given, variable)
    claim, root = infer(job), job.formula.root
    count = len(root.arrows) if isinstance(root, Argued) else len(root.relations) if isinstance(root, Related) else 0
    return [claim] if count == 1 else [Written(step, claim.glossary) for step in claim.node.children]


def other_readings(
    text: str | Sequence[Side],
    given: str | Given | Glossary = "",
    *,
    variable: str | None = None,
    any_layout: bool = False,
) -> Iterator[tuple[Written, str]]:
    """The plausible readings of a statement beside that of `read_claim`, each with a note on what is different.

    >>> [note for _, note in other_readings("log a b = log a + log b")][0]
    'In `log a b`, log takes the whole product.'
    """
    with suppress(InputError):
        job = _claim_job(text, given, variable)
        yield from in_other_layouts(job) if any_layout else ()
        yield from alternatives(job)
    with suppress(InputError):
        sides, _, declared, glossary = _sides(text, given)
        vocabulary = _vocabulary(declared, glossary)
        usage = usage_of((side.tokens for side in sides), vocabulary)
        for key in sorted(usage.doubtful - vocabulary.names - vocabulary.functions)[:3]:
            with suppress(InputError):
                note = (
                    f"{key.rstrip('_')} is read as a {'factor' if key in usage.called | usage.scaled else 'function'}."
                )
                yield infer(_claim_job(text, given, variable, frozenset([key]))), note
        yield from _other_groupings(text, given, variable)


def _other_groupings(
    text: str | Sequence[Side], given: str | Given | Glossary, variable: str | None
) -> Iterator[tuple[Written, str]]:
    formula = _claim_job(text, given, variable).formula
    usual, open_to = essence(formula.root), groupings_of(formula)
    superscripts = "A superscript with no brackets is read the other way: as a power, or as the number of a step."
    for grouping, note in {**{key: GROUPINGS[key] for key in open_to}, _POWERS: superscripts}.items():
        with suppress(InputError):
            if essence((job := _claim_job(text, given, variable, grouping=grouping)).formula.root) != usual:
                yield infer(job), note


def other_formulas(text: str, given: str | Given | Glossary = "") -> Iterator[tuple[Written, str]]:
    """The same for a question or a reference, beside the reading of `read`."""
    with suppress(InputError):
        yield from alternatives(_formula_job(text, given, None))


def _sides(text: str | Sequence[Side], given: str | Given | Glossary) -> tuple[Sequence[Side], Place, Given, Glossary]:
    declared, glossary = _both(given)
    if not isinstance(text, str):
        return text, text[0].place, declared, glossary
    tokens, whole, declared = _prepared(text, declared, glossary)
    return split_sides(tokens), whole, declared, glossary


def _claim_job(
    text: str | Sequence[Side],
    given: str | Given | Glossary,
    variable: str | None,
    swapped: frozenset[str] = frozenset(),
    grouping: str = "",
) -> Job:
    """`swapped` has the names that are called though they look like factors, or the other way round."""
    if isinstance(text, str) or not isinstance(given, Given):
        return _new_claim_job(text, given, variable, swapped, grouping)
    return _shared_claim_job(tuple(text), given, variable, swapped, grouping)


def _new_claim_job(
    text: str | Sequence[Side], given: str | Given | Glossary, variable: str | None, swapped: Set[str], grouping: str
) -> Job:
    sides, whole, declared, glossary = _sides(text, given)
    declared = _with_functions(declared, [side.tokens for side in sides])
    vocabulary = _vocabulary(declared, glossary)
    hint = None if variable is None else _hint(variable, {**glossary.macros, **declared.macros}, vocabulary)
    usage = usage_of((side.tokens for side in sides), vocabulary)
    called = (usage.called | (usage.scaled - usage.alone)) ^ swapped
    factors = {key for key in (usage.unprimed | usage.primed) - called if f"{key}(" not in vocabulary.functions}
    vocabulary = replace(settled(vocabulary, called, factors), grouping=grouping * (grouping in GROUPINGS))
    task = new_task(parse_sides(sides, whole, vocabulary), declared, glossary, variable=hint)
    return Job(with_superscripts(task, grouping != _POWERS))


_shared_claim_job = lru_cache(maxsize=16)(_new_claim_job)  # a job remembers its searches for the other readings


def _with_functions(given: Given, texts: Sequence[Sequence[Token]]) -> Given:
    """`f > 0` says nothing of what f is. If the text calls f, it speaks of the values."""
    loose = {name: entry for name, entry in given.declared.items() if not entry.shape and not entry.families}
    if not loose:
        return given
    usage = usage_of(texts, given.vocabulary)
    called = (usage.sure | (usage.likely & FUNCTION_LETTERS)) - usage.alone - usage.stepped
    signatures = {name: Signature(e.name, properties=e.properties) for name, e in loose.items() if name in called}
    return given + Given(functions=signatures) if signatures else given


def _vocabulary(given: Given, glossary: Glossary) -> Vocabulary:
    return _given_vocabulary(given) if glossary is _EMPTY else _given_vocabulary(given) | glossary_vocabulary(glossary)


@lru_cache(maxsize=64)
def _given_vocabulary(given: Given) -> Vocabulary:
    """What the declarations call is called in the text too."""
    return settled(given.vocabulary, called_in([*(d.body for d in given.defined.values()), *given.hypotheses]), ())


def read_variable(text: str, formula: Written) -> Node:
    r"""The name, or the entry of one, that a formula is to be differentiated by.

    >>> read_variable(r"\bar\theta", read("theta^T x")).name
    'theta'
    """
    glossary = formula.glossary
    if (symbol := glossary.symbols.get(text)) and symbol in formula.node.free:
        return symbol
    tokens, whole, declared = _prepared(text, _NOTHING, glossary)
    parsed = parse(tokens, whole, glossary_vocabulary(glossary))
    name = bare(parsed.root)
    task = _task(parsed, declared, glossary, strict=True, variable=name if isinstance(name, Name) else None)
    node = infer(Job(task)).node
    if (compound := as_variable(node)) and compound in walk.nodes(formula.node):
        return compound
    if (member := member_in(node)) and member.function in formula.node.free:
        return node
    if isinstance(node, Transpose) and isinstance(node.arg, Symbol):
        hint = f"Differentiate by {node.arg.name}, and choose the other layout."
        raise whole.error("a derivative is not taken by a transpose", hint)
    base = node
    while isinstance(base, Entry | Transpose):
        base = base.arg
    held = [part for part in walk.nodes(formula.node) if isinstance(part, Symbol | Named)]
    names = list(dict.fromkeys(part.name for part in held))
    if not is_variable(node) and not isinstance(name, Name):
        raise whole.error(NO_VARIABLE, "Give this a name of its own.")
    if not isinstance(base, Symbol | Named) or base.name not in names:
        near = [n for n in names if n.lower() == text.strip().lower()] or get_close_matches(text[:50], names, 1)
        hint = f"Did you mean {near[0]}? " if near else ""
        listed = f"Its names are {', '.join(names[:20])}." if names else "It is a constant."
        raise whole.error(f"the formula has no variable {whole.text}", hint + listed)
    return node


def split_chain(text: str, given: str | Given | Glossary = "", *, macros: Macros | None = None) -> Sides:
    """Split `a = b = c`, in any layout, into sides. None is read yet, so a faulty one leaves the others readable.

    The macros of `given` and of `macros` are known in the text.

    >>> [(side.relation, side.text) for side in split_chain("(a + b)^2 = a^2 + 2ab + b^2 >= 0").sides]
    [('', '(a + b)^2'), ('=', 'a^2 + 2ab + b^2'), ('>=', '0')]
    """
    declared, glossary = _both(given)
    tokens, known = expand(tokenize(text), {**glossary.macros, **declared.macros, **(macros or {})})
    notes: list[str] = []
    return Sides(split_sides(lay_out(tokens, notes)), known, tuple(notes))


def redeclared(formula: Written, given: str | Given | Glossary) -> Written:
    """The formula under its own declarations and these as well. Where both give a shape, these win."""
    if given is formula.glossary or given == "":
        return formula
    more = given_text(given) if isinstance(given, Glossary) else given
    own = read_given(formula.given)
    found = read(str(formula), own + more if isinstance(more, Given) else read_given(more, own))
    spellings = {**formula.glossary.spellings, **found.glossary.spellings}
    return Written(found.node, replace(found.glossary, spellings=spellings, raised=formula.glossary.raised))


def _both(given: str | Given | Glossary) -> tuple[Given, Glossary]:
    if isinstance(given, Glossary):
        return _NOTHING, given
    return (given if isinstance(given, Given) else read_given(given)), _EMPTY


def _prepared(text: str | Side, given: Given, glossary: Glossary) -> tuple[list[Token], Place, Given]:
    """The tokens of a text, its place, and the declarations with the text's own macros and notes."""
    if isinstance(text, Side):
        return list(text.tokens), text.place, given
    known, notes = {**glossary.macros, **given.macros}, list[str]()
    tokens, macros = expand(tokenize(text), known)
    tokens = lay_out(tokens, notes)
    if notes or macros != known:
        given = replace(given, macros=macros, notes=(*given.notes, *notes))
    return tokens, Place(text, 0, len(text)), given


def _hint(variable: str, macros: Macros, vocabulary: Vocabulary) -> Syntax | None:
    """The syntax of a variable. What is wrong with that text is for `read_variable` to say."""
    if variable in GREEK or (len(variable) == 1 and variable.isascii() and variable.isalpha()):
        return Name(Place(variable, 0, len(variable)), variable)
    try:
        root = bare(parse(lay_out(expand(tokenize(variable), macros)[0], []), Place(variable, 0, 0), vocabulary).root)
    except InputError:
        return None
    return root


def _task(
    formula: Parsed, given: Given, glossary: Glossary, strict: bool = False, variable: Syntax | None = None
) -> Task:
    return with_superscripts(new_task(formula, given, glossary, strict, variable))
