"""The readings of a text beside the usual one, against which no declaration and no habit speaks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from outcomes.errors import InputError
from symbolic.printing.sentence import Sentence, joined, say
from symbolic.printing.written import Written
from symbolic.reader.meaning.inference import Attempt, Job, best_attempt, finish
from symbolic.terms.shapes import with_article

_PLAUSIBLE = 2  # the most that an option may cost
_CHANGES = 12

# What each option of a choice says, by the words with which the choice's key begins.
_SAYS = {
    "members of": {"rows": "each {}_i is read as a vector", "entries": "each {}_i is read as a number"},
    "axis of": {"rows": "each {}_i is read as a row", "columns": "each {}_i is read as a column"},
    "entries of": {"entry": "{}_1 and its like are read as entries", "whole": "each {}_1 is read as a name"},
    "steps of": {"steps": "the scripts of {} count steps", "entries": "the scripts of {} name entries"},
    "value of": {"each": "{} is applied to each entry", "scalar": "{} gives a number", "column": "{} gives a vector"},
    "dependence of": {"varies": "{} depends on the variable", "constant": "{} is read as a constant"},
    "bold": {"same": "the bold and the plain {} are read as one name"},
    "reading of": {
        "own": "each {}_1 is read as a name",
        "entry": "{} is read as an entry",
        "whole": "{} is read as a name",
    },
    "function called": {"softmax": "{} is read as the softmax"},
    "prime of": {"transpose": "the prime on {} is read as a transpose"},
    "reach of": {"one": "{} takes only the next factor"},
}


def _changes(best: Attempt) -> Iterator[dict[str, str]]:
    """First numbers for all the guessed vectors and matrices, and then one other option at a time."""
    others = {
        key: [option for option, cost in options if option != chosen and cost <= _PLAUSIBLE]
        for key, (chosen, options) in best.scope.choices.items()
        if chosen != "scalar"  # what fails for numbers fails for vectors
    }
    if len(numbers := {key: "scalar" for key, options in others.items() if "scalar" in options}) > 1:
        yield numbers
    for key in sorted(others, key=lambda key: " " not in key):
        yield from ({key: option} for option in others[key])


def alternatives(job: Job) -> Iterator[tuple[Written, Sentence]]:
    """Each other reading once, with what is different in it."""
    best, forced = best_attempt(job, {})
    if not best.term:
        return
    usual = finish(job, best)
    seen = {(usual.node, usual.glossary.hypotheses)}
    for change, _ in zip(_changes(best), range(_CHANGES), strict=False):
        try:
            other = best_attempt(job, {**{k: v for k, v in forced.items() if " " in k}, **change})[0]
            if not other.term or other.complaints > best.complaints or not _is_plausible(other, best):
                continue
            found = finish(job, other)
        except InputError:
            continue
        if (mark := (found.node, found.glossary.hypotheses)) not in seen:
            seen.add(mark)
            yield found, _difference(usual, found, change)


def in_other_layouts(job: Job) -> Iterator[tuple[Written, Sentence]]:
    """The readings in which gradients are rows, and in which Jacobians are transposed."""
    if not job.task.slopes:
        return
    best = best_attempt(job, {})[0]
    usual = best.term and finish(job, best).node
    for layout in "numerator", "denominator":
        turned = replace(job, task=replace(job.task, layout=layout))
        other = best_attempt(turned, {})[0]
        fits = other.term and (not usual or other.complaints <= best.complaints)
        if fits and (found := finish(turned, other)).node is not usual:
            yield found, Sentence(f"Derivatives are read in {layout} layout.")


def _is_plausible(other: Attempt, best: Attempt) -> bool:
    """Whether no choice had to take an odd option that the usual reading does without."""
    arrays = best.scope.task.arrays
    return all(
        best.scope.choices.get(key, ("",))[0] == chosen
        or (dict(options)[chosen] <= _PLAUSIBLE and not (chosen == "scalar" and key in arrays))
        for key, (chosen, options) in other.scope.choices.items()
    )


def _difference(usual: Written, other: Written, change: dict[str, str]) -> Sentence:
    old, new = usual.glossary, other.glossary
    notes = [note for note in new.notes if note not in old.notes]
    for key, option in change.items():
        about, _, name = key.rpartition(" ")
        if said := _SAYS.get(about, {}).get(option):
            notes.append(f"Here {said.format(name)}.")
    for name, symbol in new.symbols.items():
        if name in old.symbols and [size == 1 for size in symbol.shape] != [s == 1 for s in old.symbols[name].shape]:
            notes.append(say("{} is read as {}.", Written(symbol, new), with_article(symbol.shape)))
    return joined(notes, " ") if notes else say("This is read as {}.", other)
