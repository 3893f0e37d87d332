"""Text to trees: plain text, LaTeX and Unicode, with shapes inferred where they are not declared.

text -> `tokens` -> `macros` -> `layout` -> `words` -> `parser` -> `syntax` -> `inference` -> `symbolic.tree`
"""

from __future__ import annotations

from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache

from numeric.errors import InputError
from symbolic import walk
from symbolic.context import Context
from symbolic.formula import Formula
from symbolic.reader.declarations import parse_definition, parse_given
from symbolic.reader.given import Given, context_sizes, context_vocabulary
from symbolic.reader.inference import Job, infer
from symbolic.reader.layout import lay_out
from symbolic.reader.macros import Macros, expand
from symbolic.reader.parser import parse
from symbolic.reader.scope import Task
from symbolic.reader.slopes import NO_VARIABLE, is_variable
from symbolic.reader.source import IllShaped, Place
from symbolic.reader.statements import Side, Sides, split_sides
from symbolic.reader.syntax import Name, Parsed, bare
from symbolic.reader.tables import GREEK
from symbolic.reader.tokens import Token, tokenize
from symbolic.reader.words import Vocabulary
from symbolic.shapes import Shape
from symbolic.tree import Entry, Named, Node, Symbol, Transpose

__all__ = [
    "Given",
    "IllShaped",
    "Macros",
    "Side",
    "Sides",
    "read",
    "read_answer",
    "read_given",
    "read_macros",
    "read_variable",
    "split_chain",
]

_NOTHING, _EMPTY = Given(), Context()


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


def read(text: str | Side, given: str | Given | Context = "", *, variable: str | None = None) -> Formula:
    """Read a question or a reference. Shapes are inferred from `given` and the text together, and habits are allowed.

    `variable` is the name about to be differentiated by, which helps inference. A whole text of the form
    `J(w) = ...` defines J and reads as its right side.

    >>> read("||Xw - y||^2")
    Formula('||X w - y||^2', given='X: n x d; w: d; y: n')
    """
    declared, context = _both(given)
    tokens, whole, declared = _prepared(text, declared, context)
    vocabulary = declared.vocabulary | context_vocabulary(context) if context is not _EMPTY else declared.vocabulary
    hint = None if variable is None else _hint(variable, {**context.macros, **declared.macros}, vocabulary)
    if any(token.text in ("=", ":=") for token in tokens) and (pasted := parse_definition(tokens, vocabulary)):
        ((name, defined),) = pasted.defined.items()
        return infer(Job(_task(defined.body, declared + pasted, context, variable=hint), defined.body, defines=name))
    formula = parse(tokens, whole, vocabulary)
    return infer(Job(_task(formula, declared, context, variable=hint), formula))


def read_answer(text: str | Side, context: Context, *, shape: Shape | None = None) -> Formula:
    """Read an answer, strictly: the context's names and shapes are fixed, and no lenient reading applies.

    A `0`, `I` or `ones` whose size nothing else fixes takes it from `shape`. A name that the context lacks is read by
    habit, and is in the context of the result. Raises IllShaped if the text reads but its shapes do not fit.

    >>> read_answer("2 I", read("x^T x").context, shape=("n", "n")).shape
    ('n', 'n')
    """
    tokens, whole, declared = _prepared(text, _NOTHING, context)
    formula = parse(tokens, whole, context_vocabulary(context))
    return infer(Job(_task(formula, declared, context, strict=True), formula, shape))


def read_variable(text: str, formula: Formula) -> Node:
    r"""The name, or the entry of one, that a formula is to be differentiated by.

    >>> read_variable(r"\bar\theta", read("theta^T x")).name
    'theta'
    """
    context = formula.context
    if (symbol := context.symbols.get(text)) and symbol in formula.node.free:
        return symbol
    tokens, whole, declared = _prepared(text, _NOTHING, context)
    parsed = parse(tokens, whole, context_vocabulary(context))
    name = bare(parsed.root)
    task = _task(parsed, declared, context, strict=True, variable=name if isinstance(name, Name) else None)
    node = infer(Job(task, parsed)).node
    base = node
    while isinstance(base, Entry | Transpose):
        base = base.arg
    held = [part for part in walk.nodes(formula.node) if isinstance(part, Symbol | Named)]
    names = list(dict.fromkeys(part.name for part in held))
    if not is_variable(node) and not isinstance(name, Name):
        raise whole.error(NO_VARIABLE, "For one by sigma^2, say, write v in its place.")
    if not isinstance(base, Symbol | Named) or base.name not in names:
        near = [n for n in names if n.lower() == text.strip().lower()] or get_close_matches(text[:50], names, 1)
        hint = f"Did you mean {near[0]}? " if near else ""
        listed = f"Its names are {', '.join(names[:20])}." if names else "It is a constant."
        raise whole.error(f"the formula has no variable {whole.text}", hint + listed)
    return node


def split_chain(text: str, given: str | Given | Context = "", *, macros: Macros | None = None) -> Sides:
    """Split `a = b = c`, in any layout, into sides. None is read yet, so a faulty one leaves the others readable.

    The macros of `given` and of `macros` are known in the text.

    >>> [(side.relation, side.text) for side in split_chain("(a + b)^2 = a^2 + 2ab + b^2 >= 0").sides]
    [('', '(a + b)^2'), ('=', 'a^2 + 2ab + b^2'), ('>=', '0')]
    """
    declared, context = _both(given)
    tokens, known = expand(tokenize(text), {**context.macros, **declared.macros, **(macros or {})})
    notes: list[str] = []
    return Sides(split_sides(lay_out(tokens, notes)), known, tuple(notes))


def _both(given: str | Given | Context) -> tuple[Given, Context]:
    if isinstance(given, Context):
        return _NOTHING, given
    return (given if isinstance(given, Given) else read_given(given)), _EMPTY


def _prepared(text: str | Side, given: Given, context: Context) -> tuple[list[Token], Place, Given]:
    """The tokens of a text, its place, and the declarations with the text's own macros and notes."""
    if isinstance(text, Side):
        return list(text.tokens), text.place, given
    known, notes = {**context.macros, **given.macros}, list[str]()
    tokens, macros = expand(tokenize(text), known)
    tokens = lay_out(tokens, notes)
    if notes or macros != known:
        given = replace(given, macros=macros, notes=(*given.notes, *notes))
    return tokens, Place(text, 0, len(text)), given


def _hint(variable: str, macros: Macros, vocabulary: Vocabulary) -> Name | None:
    """The name in the text of a variable. What is wrong with that text is for `read_variable` to say."""
    if variable in GREEK or (len(variable) == 1 and variable.isascii() and variable.isalpha()):
        return Name(Place(variable, 0, len(variable)), variable)
    try:
        root = bare(parse(lay_out(expand(tokenize(variable), macros)[0], []), Place(variable, 0, 0), vocabulary).root)
    except InputError:
        return None
    return root if isinstance(root, Name) else None


def _task(formula: Parsed, given: Given, context: Context, strict: bool = False, variable: Name | None = None) -> Task:
    formulas = [formula, *(defined.body for defined in given.defined.values())]
    written = tuple(name for each in formulas for name in each.names)
    alone = frozenset(name.stem for name in written if not name.lower and not name.upper and name.accent != "bar")
    others = [variable, *(n for each in formulas for n in each.variables)]
    others += [name for defined in given.defined.values() for name in defined.parameters]
    moving = frozenset(name.full for name in others if name)
    sizes = given.sizes | context_sizes(context) | formula.sizes
    sizes |= {name.lower[0] for name in written if name.stem == "I" and name.lower[:1] in (("n",), ("m",), ("d",))}
    loops = tuple(loop for each in formulas for loop in each.loops)
    return Task(given, context, sizes, strict, variable, alone, moving, written, loops)
