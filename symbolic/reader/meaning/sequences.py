"""Sequences and families of matrices: `theta^(k+1)`, `x_t`, `w(t)` and `A_k`.

Such a name is a value of its own while that will do. It becomes a call once its script moves: under a sum, in a
hypothesis about every step, or beyond the one step that a definition covers.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from symbolic.reader.grammar.claims import Described, Related
from symbolic.reader.grammar.given import Declared, Defined, Given
from symbolic.reader.grammar.syntax import Name, Parsed, spell
from symbolic.reader.meaning import habits
from symbolic.reader.meaning.entries import is_letter, select
from symbolic.reader.meaning.marks import BOLD
from symbolic.reader.meaning.plans import Term, Want
from symbolic.reader.meaning.scope import Function, Scope
from symbolic.reader.meaning.scripts import is_count, is_shifted, is_step, letters_of, number, shift_of
from symbolic.reader.meaning.sizes import Form, found
from symbolic.reader.meaning.task import Learned
from symbolic.terms import walk
from symbolic.terms.calls import Style, call
from symbolic.terms.shapes import SCALAR, is_matrix, summands
from symbolic.terms.tree import Named, Node, implies

_GENERAL = ("i", "j", "k", "l", "ell", "m", "n", "s", "t")
_ENDS = ("K", "L", "M", "N", "T")


def _split(name: Name, stem: str) -> tuple[str, Style, str, tuple[str, ...]]:
    """The sequence that a name may belong to, its style, the step, and the subscripts that select from the member."""
    if not name.upper:
        return stem, "lower", name.lower[0], name.lower[1:]
    if all(is_letter(script) or script == ":" for script in name.lower):
        return stem, "upper", name.upper, name.lower
    return spell(stem, name.lower), "upper", name.upper, ()


def _belongs(name: Name, stem: str, style: str) -> bool:
    return bool(name.scripts) and _split(name, name.stem)[:2] == (stem, style)


def _said(given: Given, stem: str, style: str) -> Iterator[Declared]:
    """The declarations of members, those of a general one first."""
    entries = [entry for entry in (*given.members.values(), *given.declared.values()) if len(entry.name.scripts) == 1]
    yield from sorted((e for e in entries if _belongs(e.name, stem, style)), key=lambda e: not _is_general(e.name))


def _is_general(name: Name) -> bool:
    return (name.upper or name.lower[0]) in _GENERAL


def _definitions(given: Given, stem: str, style: str) -> list[Defined]:
    return [each for each in given.defined.values() if not each.parameters and _belongs(each.head, stem, style)]


def _recurs(defined: Defined) -> bool:
    head = defined.head
    own = any(name.stem == head.stem and name.scripts for name in defined.body.names)
    return is_shifted(head.upper or head.lower[0]) or own


def _formula_for(given: Given, stem: str, style: str) -> Defined | None:
    """The one definition that gives every member, as `g_t = A x_t` does."""
    found = _definitions(given, stem, style)
    return found[0] if len(found) == 1 and _is_general(found[0].head) and not _recurs(found[0]) else None


def revised(given: Given, learned: Learned) -> Given:
    """The declarations once members are no longer names of their own. What defined them is now assumed."""
    declared, defined, members = dict(given.declared), dict(given.defined), dict(given.members)
    hypotheses, qualities = list[Defined](), list[Parsed]()
    for stem, style in sorted(learned.sequences):
        for entry in _said(given, stem, style):
            if _is_general(entry.name) or not letters_of(entry.name.scripts[0]) or is_shifted(entry.name.scripts[0]):
                declared.pop(entry.name.full, None)
                members.pop(stem, None)
                qualities += [] if _is_general(entry.name) else _assumed(entry)
        if not _formula_for(given, stem, style):
            hypotheses += _definitions(given, stem, style)
    for stem in learned.bold & declared.keys():
        declared[stem + BOLD] = declared.pop(stem)
    for stem in learned.rows:
        entry = next(entry for style in ("lower", "upper") for entry in _said(given, stem, style))
        if entry.name.full in declared:
            members[stem] = declared.pop(entry.name.full)
    equations = [
        replace(d.body, root=Related(d.head.place, [d.head, d.body.root], ["="]), names=(d.head, *d.body.names))
        for d in hypotheses
    ]
    defined = {name: entry for name, entry in defined.items() if entry not in hypotheses}
    assumed = (*equations, *qualities, *given.hypotheses)
    return replace(given, declared=declared, defined=defined, members=members, hypotheses=assumed)


def _assumed(entry: Declared) -> Iterator[Parsed]:
    """The properties of one member, as in `u_0 > 0`."""
    name = entry.name
    for quality in sorted(entry.properties):
        yield Parsed(Described(name.place, name, quality, None), (name,), (), frozenset(), (), 1, 1)


def member(scope: Scope, stem: str, name: Name, want: Want) -> Term | None:
    """The member of a sequence that a name with scripts is, if it is one."""
    stem, style, script, rest = _split(name, stem)
    if stem == "I":
        return None
    if not is_count(scope, script):
        if not scope.is_declared(name.full):
            _learn_count(scope, stem, style, script)
        return None
    known = scope.glossary.functions.get(stem)
    if not (known and known.style == style) and (stem, style) not in scope.learned.sequences:
        if _moves(scope, stem, style, script, name):
            scope.learn(scope.learned.sequences, (stem, style))
        return None
    if scope.is_declared(name.full) and not scope.is_defined(name.full):
        return None
    letter = shift_of(rest[0])[0] if rest else ""
    if (
        script in tuple("23456789")
        and letter
        and scope.counters.get(stem, scope.glossary.counters.get(stem, "t")) == letter
    ):
        script, rest = f"{letter}+" * (int(script) - 1) + rest[0], rest[1:]  # x_{2t} is no entry t of x_2
    if stem in scope.glossary.symbols or stem in scope.given.declared:
        scope.choose(f"steps of {stem}", habits.either("steps", "entries", 2))
    if (defined := _formula_for(scope.given, stem, style)) and not known:
        term = _written_out(scope, stem, defined, script, name)
    else:
        lengths = [
            len(other.lower) for other in scope.task.by_stem.get(name.stem, ()) if other.lower and not other.upper
        ]
        general = any(_said(scope.task.given, stem, style))
        count = len(known.takes) if known else 1 if general or style == "upper" else min(lengths, default=1)
        steps, rest = [script, *rest[: count - 1]], rest[count - 1 :]
        wanted = Want("column" if len(rest) == 1 else "matrix", True) if rest else want
        function = sequence(scope, stem, style, name, wanted, count)
        if (letter := shift_of(script)[0]) in _GENERAL and scope.counters.get(stem, "n") in "mn":
            scope.counters[stem] = letter
        within_range(scope, stem, script, name)
        term = Term(function.gives, name.place, call, function.term, *(number(scope, s, name.place) for s in steps))
    return select(scope, term, rest, name.place) if rest else term


def _learn_count(scope: Scope, stem: str, style: Style, script: str) -> None:
    """Beside `x_{k+1}` or a declared `x_k`, the K of `x_K` is a whole number too, and no label."""
    given, known, letters = scope.task.given, scope.glossary.functions.get(stem), letters_of(script)

    def is_whole(letter: str) -> bool:
        said = given.declared.get(letter) or scope.glossary.symbols.get(letter)
        if said and implies(said.properties, "integer"):
            return True
        return (letter in _ENDS and not (said and said.shape not in (None, SCALAR))) or is_count(scope, letter)

    if script == ":" or not all(map(is_whole, letters)):
        return
    names = (*scope.task.by_stem.get(stem, ()), *(each.head for each in _definitions(given, stem, style)))
    shifted = any(_belongs(name, stem, style) and is_shifted(name.scripts[0]) for name in names)
    declared = any(entry.name.scripts[0] in ("k", "t") for entry in _said(given, stem, style))
    if shifted or declared or (known and known.style == style) or (stem, style) in scope.learned.sequences:
        for letter in letters:
            if not is_count(scope, letter):
                scope.learn(scope.learned.steps, letter)


def within_range(scope: Scope, stem: str, script: str, name: Name) -> None:
    """Beside a sum over all the `A_j`, the k of `A_k` is one of the values that the sum's index takes."""
    task, learned = scope.task, scope.learned
    members = (*task.by_stem.get(name.stem, ()), *(each for each in task.variables if each.stem == name.stem))
    if not is_letter(script) or script in scope.counting or any(_is_edge(scope, other) for other in members):
        return
    if script in scope.bound:
        scope.learn(learned.finite, stem)
        scope.ranges.setdefault(stem, scope.bound[script].size)
    elif (stem in learned.finite or stem in scope.ranges) and not (script in task.sizes or scope.is_declared(script)):
        scope.learn(learned.positions, script)
    if scope.is_index(script) or script in learned.positions:
        size = scope.index(script, name.place).size
        scope.likely.append((size, scope.ranges.setdefault(stem, size)))


def sequence(scope: Scope, stem: str, style: Style, name: Name, want: Want, count: int = 1) -> Function:
    """The sequence with this stem. Its members are shaped as one is declared, or as the stem alone is, or by habit."""
    function = scope.function(stem, name.place)
    scope.mentions.append(f"members of {stem}")
    if function is None:
        said = list(_said(scope.task.given, stem, style))
        shapes = [entry.shape for entry in said if entry.shape]
        shapes += [s.shape for key, s in scope.glossary.symbols.items() if key.startswith((f"{stem}_", f"{stem}^"))]
        properties = frozenset().union(*(entry.properties for entry in said if _is_general(entry.name)))
        if shapes:
            gives: Form = shapes[0]
        elif _is_like_stem(scope, stem):
            gives = scope.term(Name(name.place, stem), want).shape
        else:
            scope.inferred.add(stem)
            options = scope.kinds(name, habits.members(stem, name, want), bool(properties))
            is_matrix_wanted = properties & habits.SQUARE or (len(name.lower) == 2 and bool(name.upper))
            kind = "matrix" if is_matrix_wanted else scope.choose(f"members of {stem}", options)
            gives = habits.new_shape(stem, kind, scope.sizes)
            if properties & habits.SQUARE:
                scope.sizes.unify(*gives)
        scope.spell(stem, name)
        function = scope.functions[stem] = Function(stem, (SCALAR,) * count, gives, name.place, style, properties)
    if function.style != style or len(function.takes) != count:
        raise name.place.error(f"{stem} is written in two ways, for two things", "Give one of them another letter.")
    return function


def _written_out(scope: Scope, stem: str, defined: Defined, script: str, name: Name) -> Term:
    """The member of a sequence that a formula defines."""
    head, place = defined.head, name.place
    letter = head.upper or head.lower[0]
    if letter in scope.task.sizes:
        raise place.error(f"{head.full} is defined at one step only, since {letter} is a size")
    scope.learn(scope.learned.steps, letter)
    meaning = scope.meaning(stem if defined.indices else head.full, place)
    with scope.apart("", defined.body):
        old = meaning.indices[0].term if defined.indices else number(scope, letter, place)
    scope.raised.update([stem] * bool(head.upper))
    return Term(meaning.body.shape, place, _at_step, stem, meaning.body, old, number(scope, script, place))


def _at_step(stem: str, body: Node, old: Node, new: Node) -> Node:
    return Named(stem, body if old is new else walk.substitute(body, {old: new}), (), (new,))


def _moves(scope: Scope, stem: str, style: Style, script: str, name: Name) -> bool:
    """Whether this name shows that its stem is a sequence."""
    letters, task = letters_of(script), scope.task
    guessed = stem not in scope.given.families and stem not in scope.glossary.families
    outruns = guessed and is_shifted(script) and not task.has_whole(scope.families.get(stem, (stem,))[0])
    if (stem in scope.families and not outruns) or (
        name.power and not name.braced and not _is_iterate(scope, stem, script)
    ):
        return False
    if definitions := _definitions(scope.given, stem, style):
        return _outgrows(scope, definitions, script, name)
    if stem == "e" and set(letters) <= {"i", "j"} and not scope.ranging and not any(_said(scope.given, stem, style)):
        return False  # a column of the identity
    summed = any(letter in scope.bound or letter in scope.counting for letter in letters) or (
        bool(scope.gathering) and is_letter(script) and not scope.is_known(name.full)
    )
    stepping = any(is_step(scope, letter) for letter in letters)
    assumed = any(letter in scope.ranging for letter in letters)
    stepping |= assumed and not task.advancing.isdisjoint(letters)
    counted = task.states and letters[:1] in (["k"], ["t"]) and letters[0] in task.bare
    shifted = is_shifted(script) and (summed or assumed or counted or letters[:1] in (["i"], ["j"]))
    if _is_one_of_all(scope, stem, style, name):
        return True
    if scope.is_indexed(stem) or not (summed or stepping or assumed or shifted or set(letters) & set("ij")):
        return False
    if not summed and (name.full in task.moving or name.full in scope.glossary.symbols):
        return False
    general = next((entry for entry in _said(scope.given, stem, style) if _is_general(entry.name)), None)
    if general:
        if general.count and not is_matrix(general.shape or SCALAR):
            return False
        square = is_matrix(general.shape or SCALAR) or bool(general.properties & habits.SQUARE)
        if square:
            return summed or stepping or assumed or shifted or general.name.full != name.full
        if stepping or shifted or (assumed and script == "t"):
            return True
        if (summed or assumed) and stem not in scope.given.members:
            if scope.is_declared(stem) or any(_is_edge(scope, other) for other in task.by_stem.get(name.stem, ())):
                return True
            scope.learn(scope.learned.rows, stem)
        return False
    if is_made_of_members(scope, stem):
        return True
    if scope.is_declared(stem):
        return _passes_entries(scope, stem, script, name, summed or stepping or assumed)
    if habits.is_capital(stem) and stem not in ("Y", "N") and len(name.scripts) == 1:
        return True
    if len(name.lower) > 1 and not name.upper and (task.has_whole(stem[0].upper() + stem[1:]) or not stepping):
        return False
    if stepping or shifted:
        return not (task.has_whole(stem) and style == "lower" and set(letters) <= {"i", "j", *task.sizes})
    is_iterate = _is_iterate(scope, stem, script) or (style == "lower" and script == "n")
    return assumed and is_iterate and not task.is_summed(stem) and _counts_steps(scope, script[0])


def _counts_steps(scope: Scope, letter: str) -> bool:
    """An n does so only in a "for all", and where it is no size and no sum runs over it."""
    task = scope.task
    named = (entry.name.full for each in task.given.hypotheses for entry in getattr(each.root, "names", ()))
    is_summed = any("n" in loop.letters for loop in task.loops)
    return letter in "kt" or (letter == "n" and "n" not in task.sizes and not is_summed and "n" in named)


def _is_one_of_all(scope: Scope, stem: str, style: Style, name: Name) -> bool:
    """Whether a claim's `a_1` is one of the numbers that `a_k > 0` speaks of."""
    if not scope.task.states or not "".join(name.scripts).isdigit() or scope.is_declared(stem):
        return False
    said = (entry for entry in _said(scope.given, stem, style) if entry.name.scripts[0] in ("k", "n", "t"))
    is_said = any(e.properties and e.shape in (None, SCALAR) and not e.properties & habits.SQUARE for e in said)
    return is_said and not scope.is_declared(name.full)


def is_made_of_members(scope: Scope, stem: str) -> bool:
    """Whether the stem is defined by its members, as in `mu = sum_k pi_k mu_k`. They are then no entries of it."""
    defined = scope.given.defined.get(stem)
    return bool(defined and not defined.indices and any(n.stem == stem and n.scripts for n in defined.body.names))


def _is_like_stem(scope: Scope, stem: str) -> bool:
    alike = scope.is_declared(stem) or stem in scope.task.compared
    return alike and not scope.is_indexed(stem) and not is_made_of_members(scope, stem)


def _is_edge(scope: Scope, name: Name) -> bool:
    """Whether the name is a member that no row of a matrix can be: `x_0` or `x_{T+1}`."""
    return len(name.scripts) == 1 and (name.scripts[0] == "0" or is_shifted(name.scripts[0]))


def _is_iterate(scope: Scope, stem: str, script: str) -> bool:
    """Whether `x^(k)` can be no power."""
    declared = scope.given.declared.get(stem)
    return script[0] in "kt01" and not (declared and declared.shape == SCALAR)


def _outgrows(scope: Scope, definitions: list[Defined], script: str, name: Name) -> bool:
    """Whether a member is named that the definitions of single members do not cover."""
    letters = letters_of(script)
    if any(each.indices for each in definitions):
        return any(map(_recurs, definitions))
    if any(letter in scope.bound or letter in scope.counting for letter in letters):
        return any(_is_general(each.head) or _recurs(each) for each in definitions) or scope.task.states
    recurrences = [each for each in definitions if _recurs(each) and letters_of(each.head.scripts[0])]
    if any(letter in scope.ranging for letter in letters) and name.full not in scope.task.moving:
        return bool(recurrences) or _counts_steps(scope, script[0])
    is_start = bool(recurrences) and not letters and not any(scope.defining)  # as in the hypothesis `u_0 >= 1`
    if not scope.task.states or (scope.defining and not is_start):
        return False
    covered = {other.full for each in recurrences for other in (each.head, *each.body.names)}
    if recurrences:
        starts = (entry for entry in scope.given.declared.values() if entry.properties and entry.name.stem == name.stem)
        if any(entry.name.scripts in (("0",), ("1",)) for entry in starts):
            return True
        return name.full not in covered or len(recurrences) < len(definitions)
    if not letters and not scope.is_declared(name.full) and len(definitions) == 1:
        head = definitions[0].head  # as `a_2` beside `a_k = 2^k`
        return _is_general(head) and any(other.full == head.scripts[0] for other in definitions[0].body.names)
    return (
        bool(letters)
        and not scope.is_defined(name.full)
        and any(_is_general(each.head) for each in definitions)
        and (is_shifted(script) or any(is_step(scope, letter) for letter in letters))
    )


def _passes_entries(scope: Scope, stem: str, script: str, name: Name, moving: bool) -> bool:
    """Whether `w_t`, beside a declared w, is a value like w, and not an entry of it."""
    letter = next(iter(letters_of(script)), "")
    if not moving or (len(name.scripts) > 1 and not name.upper):
        return False
    shape = scope.term(Name(name.place, stem)).shape
    if 1 not in shape or shape == SCALAR:
        return not any(stem == matrix for matrix, _, _ in scope.families.values()) and len(name.scripts) == 1
    length = found(shape[shape[0] == 1])
    sizes = set(map(str, summands(length))) if isinstance(length, int | str) else set()
    limits = [loop.above.place.text for loop in scope.task.loops if letter in loop.letters and loop.above]
    within = any(size in limit for size in sizes for limit in limits)
    iterated = any(is_shifted(each) for other in scope.task.by_stem.get(stem, ()) for each in other.scripts)
    usual = not within and (letter == "t" or (letter == "k" and (iterated or bool(name.upper))))
    options = habits.either("steps", "entries", 2) if usual else habits.either("entries", "steps", 2)
    return letter not in ("i", "j") and scope.choose(f"steps of {stem}", options) == "steps"
