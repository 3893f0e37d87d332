"""What a sentence says of the names that it mentions. What it says in words that are not understood is noted too."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, takewhile

from novikoff.homework.prose import JOINT, Spoken, words_of
from outcomes.errors import InputError
from proofs.answers.lines.memory import ARRAY, FUNCTION, NO_SIGMOID, Memory
from proofs.answers.lines.statements import Statement, spelling
from symbolic.reader import Side
from symbolic.reader.lexing.sides import depths

# Each phrase, and the `given` text that it stands for. {0} is the name.
_MEANINGS = {
    r"(?:skew|anti)[ -]?symmetric": "{0}^T = -{0}",
    r"symmetr(?:ic|y)(?! about| around)|covariance|(?:kernel|gram|correlation|precision) matrix": "{0} symmetric",
    r"positive[ -]definite|spd": "{0} positive definite",
    r"positive[ -]semi[ -]?definite|psd": "{0} positive semidefinite",
    r"orthonormal columns": "{0}^T {0} = I",
    r"ortho(?:gonal|normal)(?! to| vectors?| rows| basis| project)": "{0} orthogonal",
    r"idempotent|(?:orthogonal )?projection matri(?:x|ces)": "{0} {0} = {0}",
    r"(?<!block )diagonal(?! entr| elem| of)": "{0} diagonal",
    r"invertible|non-?singular": "{0} invertible",
    r"singular(?! val| vec)": "det({0}) = 0",
    r"unit[ -](?:vectors?|norm|length)": "||{0}|| = 1",
    r"one-hot": "{0} binary; sum({0}) = 1",
    r"probability vector": "{0} nonnegative; sum({0}) = 1",
    r"non-?negative": "{0} nonnegative",
    r"positive(?! class| example| label| sample| point)": "{0} positive",
    r"full (?:column|row) rank": "{0} has {1}",
    r"non-?zero": "{0} nonzero",
    r"(?<!log )(?<!quasi )(?:strictly )?con(?:vex|cave)(?! set| hull| comb)|differentiable": "{0} {1}",
    r"\S+-(?:smooth|lipschitz|strongly convex)": "{0} is {1}",
    r"(?:whole|natural) numbers?|integers?": "{0} integer",
    r"scalars?|(?<!the )numbers?(?! of)|real(?![ -]*(?:\w+ ){0,2}(?:matri|vector|valued|function|symm))": "{0}: scalar",
    r"\w+ × \w+": "{0}: {1}",
}
_PAIRS = {
    "commute(?! with)": "{0} {1} = {1} {0}",
    "(?:be|are) (?:orthogonal|perpendicular)(?! matri| to(?! each| one)| with| proj)": "{0}^T {1} = 0",
}
_PHRASE = re.compile("|".join(rf"(?<![\w-])({pattern})(?![\w-])" for pattern in _MEANINGS), re.I)
_PLAIN = re.compile(  # words that restrict nothing
    r"\b(?:an?|the|any|some|all|each|every|both|also|and|be|is|are|were|ha(?:s|ve)|denotes?|assumed|to|of|that|which"
    r"|real|valued|square|fixed|given|arbitrary|general|constants?|column|row|matri(?:x|ces)|vectors?|strictly|same"
    r"|length|size|independent|functions?|variables?|parameters?|weights?|inputs?|data|design|features?|twice)\b",
    re.I,
)
_VERB = re.compile(r"[\s,]*(?:\(|(?:need not be|be|is|are|denotes?|has|have|were|an?|to be)\b)", re.I)
_CLAUSE_END = re.compile(
    r"[;:)]|,(?! (?:and )?(?:\S+-)?(?:symm|posi|conv|diff|inver|smooth))"
    r"|\b(?:let|then|so|with|where|such|if|when|whose|for|in|on|we|but|and (?:let|that|the)|or)\b"
)
_DENIAL = re.compile(
    r"\b(?:not|no|non|nor|neither|never|without|false|unless|whether|except|drop\w*|cannot)\b|n't", re.I
)
_PART_OF = re.compile(  # what is then said is not said of the name itself
    r"\b(columns|rows|eigen\w+|values|domain|range|determinant|trace|diagonal|rank|norm|epigraph|hessian|gradient) of$"
)
_DERIVED = re.compile(r"\b(product|difference|minimum|composition|eigenvectors?(?: matrix)?|factor|root) of\b.*")
_WITHDRAWN = re.compile(r"\b(?:(?:de|cor)(?:pendent|related)|negative|real numbers?)\b")
_WEAKENED = re.compile(
    r"\b(?:[Cc]ondition(?:ally|al on|ed on)|pairwise|linearly)\b|independent (?:given|condition|within|in each)"
)
_RELATIVE = re.compile(r"independent (?:of|from)(?! each| one an)")
_HEDGE = re.compile(  # between a verb and a property, these leave the name without it
    r"\b(?:to(?! be)|of|as|either|only(?! pos)|almost|piecewise"
    r"|(?:local|near|rare|approximate|usual|typical|possib)ly)\b"
)
_LIMIT = re.compile(r" (?:or|near|in part|in its)\b")  # after a property
_HAD = re.compile(
    r"(?:unit[ -](?:norm|length)|orthonormal columns|full \w+ rank)|.*\b(?:entries|elements|components|values)\b"
)
_WIDENING = re.compile(r"\b(?:any|arbitrary|general)\b", re.I)
_ASKING = re.compile(r"\b(?:show|prove|check|verify|decide|determine|if and only if|iff)\b(?: \w+){0,3}$|^is$", re.I)
_NAMING = re.compile(r"\W*(?:is|are) (?:said|called)\b|\W*(?:is|are) [\w -]+ (?:if|iff|when)\b")
_CHANCE = re.compile(
    r"\b(?:random (?:variable|vector)s?|(?:be|is|are) random$|i\.?i\.?d|events?|estimator|distributed"
    r"|(?:drawn|sampled)\b.* from|(?:has|have) (?:zero[ -]|unit )?(?:mean|variance)"
    r"|Bernoulli|[Bb]inomial|Poisson|Gaussian|standard normal|uniform on)\b"
)
_MOMENT = re.compile(r"\b(?:mean|expectation|(?:co)?variance(?: matrix)?|parameter|rate|from|uniform on)$")
_THEN = re.compile(r"[;:,]|(?<!i\.d)\.(?!\w)|\b(?:and let|then|so)\b|\b(?:with|and|of|in)(?: \w+)?$")
_APPOSED = re.compile(r"^[^,]*, (?:the|an?|which|each) ")
_EIGEN = re.compile(r"(?:be|is) an? (?:\w+ )?eigenvector of\|,? ?(?:with|corresponding to|for)[a-z ]* eigenvalue")
_NOT_OF_VECTORS = ("symmetric", "orthogonal", "diagonal", "invertible")
_REMARK = re.compile(r"\b(?:since|as|because) ([A-Z]) (?:is )?(symmetric|orthogonal|diagonal|invertible)")
_OPTIMISER = re.compile(r"(?:(?:be|is) (?:an?|the) (?:global )?)?(min|max)imi[sz](?:er of|es?)")
_CONSTRAINT = re.compile(r"(?:on|over|subject|among|in|within)\b")
_DEPENDING = re.compile(r"(?:be|is|as) an? (?:\w+ )?function of|depends on")
_FUNCTION = re.compile(r"\b(?:function|kernel|[cp]df|density|activation|ReLU)\b(?! of| matri| val)", re.I)
_NO_SIGMOID = re.compile(r"ReLU|rectif|tanh|hyperbolic|softmax|\bstep\b|arbitrary|generic", re.I)
_OBLONG = re.compile(r"\b(?:rectangular|tall|wide)\b")
_SYMMETRIC = re.compile(r"positive[ -](?:semi[ -]?)?definite")  # as the reader takes these to be
_ASYMMETRIC = re.compile(r"\b(?:but|though|yet)(?: \w+)? not(?: \w+)? symmetric")
_OTHERWISE = (  # the distributions whose parameter the words after them may give another meaning
    (("exp", "gamma"), re.compile(r"[\w\s,]{0,40}\b(?:with|has|of|having|and) (?:\w+ )?(?:mean|scale)\b")),
    (("n",), re.compile(r"\W*(?:with|where is the) (?:precision|standard deviation)\b")),
)
_SIZE = re.compile(r"\s*\(?(\w+)\)?\s*(?:\\times|×| x )\s*\(?(\w+)\)?\s*")
_FACTORING = re.compile(r"\b(?:SVD|QR|\w*decomposition|diagonali[sz]\w+|factori[sz]ation)\b")
_RELATING = re.compile(r"commut|orthogonal|perpendicular|orthonormal|depend|eigen|normali[sz]ed|cent(?:e?red)")


def _is_mention(spoken: Spoken) -> bool:
    return len(spoken.statement.sides) == 1 or spoken.statement.declares


def _inlined(sentence: Sequence[Spoken]) -> list[Spoken]:
    r"""The sentence with `$m \times n$` and the `$L$` of "$L$-smooth" made words of it."""
    kept: list[Spoken] = []
    carried = ""
    for spoken in sentence:
        size = _SIZE.fullmatch(spoken.passage.text)
        if size or (_is_mention(spoken) and re.match("-(?:smooth|lipschitz|strongly)", spoken.after, re.I)):
            word = f"{size[1]} × {size[2]} " if size else "".join(spoken.passage.text.split())
            carried = f"{carried or spoken.before} {word}{spoken.after}"
            if kept:
                kept[-1] = Spoken(kept[-1].statement, kept[-1].passage, kept[-1].before, carried)
        else:
            kept.append(Spoken(spoken.statement, spoken.passage, carried or spoken.before, spoken.after))
            carried = ""
    return kept


def _lists(sentence: Sequence[Spoken]) -> Iterator[list[Spoken]]:
    """The mentions, in runs such as "$A$, $B$ and $C$"."""
    run: list[Spoken] = []
    for spoken in sentence:
        if run and not (_is_mention(spoken) and JOINT.fullmatch(spoken.before)):
            yield run
            run = []
        run += [spoken] * _is_mention(spoken)
    if run:
        yield run


def _subjects(run: Sequence[Spoken]) -> list[Side]:
    return [side for spoken in run for side in (*spoken.statement.names, _subject(spoken))]


def _subject(spoken: Spoken) -> Side:
    """The `f` of `f: R^n -> R`, or else the first side."""
    side = spoken.statement.sides[0]
    signs = [token.text for token in side.tokens]
    if spoken.statement.declares and ":" in signs[1:]:
        tokens = side.tokens[: signs.index(":")]
        return replace(side, tokens=tokens, place=tokens[0].place.to(tokens[-1].place))
    return side


def _operand(side: Side) -> str:
    """A formula as it can be put beside another, or under a transpose."""
    is_sum = any(
        t.text in ("+", "-") and not depth for t, depth in zip(side.tokens, depths([*side.tokens]), strict=True)
    )
    return f"({side.text})" if is_sum else side.text


def _attributes(before: str) -> str:
    """The words that stand straight before a name and describe it: "a real symmetric matrix"."""
    start = len(before)
    known = [*_PHRASE.finditer(before), *_PLAIN.finditer(before)]
    while step := next((m for m in known if m.start() < start and not before[m.end() : start].strip(" ,-")), None):
        if step[0].lower() in ("be", "is", "are", "and", "to", "that", "which", "has", "have") or (
            step[0] == "of" and not before[: step.start()].endswith("symmetry ")
        ):
            break
        start = step.start()
    return before[start:]


def _is_hedged(predicate: str, words: str) -> bool:
    """Whether its property is not plainly the name's own: "has zero diagonal", "is close to a diagonal matrix"."""
    if not (phrase := _PHRASE.search(predicate)) or _DENIAL.search(predicate):
        return False
    if re.match(r"\W*ha(?:s|ve)\b", predicate):
        return not _HAD.match(predicate, phrase.start())
    is_unreal = bool(re.match(r"\W*were\b", predicate))
    return is_unreal or bool(_HEDGE.search(predicate[: phrase.start()]) or _LIMIT.match(words, phrase.end()))


def describe(sentence: Sequence[Spoken], memory: Memory) -> None:
    """Remember what the sentence says of each name that it mentions."""
    for k, spoken in enumerate(sentence):
        for name, quality in _REMARK.findall(words_of(spoken.passage.text)) if "text" in spoken.passage.text else ():
            _declare(f"{name} {quality}", spoken, memory, passing=True)
        law = spelling(spoken.statement.sides[-1])[:1] if spoken.statement.declares else ()
        after = " ".join(each.after for each in sentence[k : k + 3]) if law else ""
        if law and any(law[0].lower().startswith(start) and words.match(after) for start, words in _OTHERWISE):
            for name in memory.names_in(_subject(spoken)):
                memory.retract(name)
                memory.pass_over([name], spoken.passage.line_at())
                _declare(f"{name} random", spoken, memory)
        if _FACTORING.search(f"{spoken.before[-60:]} {spoken.after[:40]}"):
            memory.pass_over(memory.names_in(*spoken.statement.sides[1:2]), spoken.passage.line_at())
    for point, function in (pair for pair in pairwise(sentence) if all(map(_is_mention, pair))):
        if (best := _OPTIMISER.fullmatch(function.before)) and not _CONSTRAINT.match(function.after):
            _declare(f"{_subject(point).text} {best[1]}imizes {_subject(function).text}", point, memory)
        for name in memory.names_in(_subject(point)) if _DEPENDING.fullmatch(function.before) else ():
            memory.note_loosely(name, memory.names_in(_subject(function)))
    for three in zip(sentence, sentence[1:], sentence[2:], strict=False):
        if _EIGEN.fullmatch(f"{three[1].before}|{three[2].before}") and all(map(_is_mention, three)):
            _declare("{1} {0} = {2} {0}".format(*(_operand(_subject(spoken)) for spoken in three)), three[0], memory)
    taken: list[Statement] = []  # the parameters of distributions
    for run in _lists(_inlined(sentence)):
        first, last = run[0], run[-1]
        if any(first.statement is statement for statement in taken):
            continue
        attributes = _attributes(re.sub("[()]", " ", first.before[-120:]))
        lead = re.split(r"[,;:]|\bbut\b", first.before[: len(first.before) - len(attributes)])[-1]
        predicate = ""
        if verb := _VERB.match(last.after):
            predicate = verb[0] + _CLAUSE_END.split(last.after[verb.end() :])[0]
            predicate = _SYMMETRIC.sub("", predicate) if _ASYMMETRIC.search(last.after[:80]) else predicate
        elif remark := re.match(r" ?(?:is )?symmetric\b", last.after):
            predicate = "are " + remark[0]
        is_goal = last.statement.cue.is_goal and re.match(r"\W*(?:is|are)\b", predicate)
        predicate = "is described" if is_goal or _is_hedged(predicate, last.after) else predicate
        if part := _PART_OF.search(first.before[-40:]):
            is_basis = part[1] == "columns" and predicate.strip() == "are orthonormal"
            predicate = "has orthonormal columns" if is_basis else "is described" * bool(predicate)
        predicate = _DERIVED.sub(r"\1 made", predicate)
        is_plural = bool(re.match(r"\W*(?:are|have|were|be(?! an?\b))\b", predicate))
        space = [spelling(side) for side in last.statement.sides[1:]]
        alike = [s for s in run if [spelling(side) for side in s.statement.sides[1:]] == space]
        shared = len(run) == 1 or re.search(r"(?:s|real|matrices)\s*$", attributes)
        is_denied = bool(_DENIAL.search(f"{lead[-60:]} {predicate}")) or last.statement.cue.stance == "denies"
        is_asked = bool(_ASKING.search(lead) or _NAMING.match(last.after)) or last.statement.cue.stance == "asks"
        is_stated = not is_denied and not is_asked
        said = f"{attributes} {predicate} {last.after[:40]}"
        is_anew = bool(_WITHDRAWN.search(predicate.replace("non-negative", ""))) and first.statement.cue.stance != ""
        if (is_denied and "independent" in predicate) or (is_stated and is_anew):
            for name in memory.names_in(*_subjects(run)):
                memory.retract(name)
        if "independent" in said and _WEAKENED.search(f"{first.before[-40:]} {said}"):
            memory.pass_over(memory.names_in(*_subjects(run)), last.passage.line_at())
            continue
        if (
            is_stated
            and _CHANCE.search(f"{attributes} {predicate}")
            and _take_chance(run, attributes, sentence, memory, taken)
        ):
            continue
        for spoken in run:
            words = attributes if shared or spoken is first else ""
            words += f" , {predicate}" if spoken is last or (is_plural and spoken in alike) else ""
            for side in _subjects([spoken]):
                _take(side, words, spoken, memory, is_denied, is_asked)
        names = [side.text for side in _subjects(run)]
        if "independent" in f"{attributes} {predicate}" and len(names) > 1 and is_stated and not _RELATIVE.search(said):
            _declare(f"{', '.join(names)} independent", last, memory)
        pair = next((text for word, text in _PAIRS.items() if re.match(word, last.after)), None)
        if pair and len(names) == 2 and is_stated:
            _declare(pair.format(*map(_operand, _subjects(run))), last, memory)
        elif not verb and _RELATING.search(f"{lead[-30:]} {last.after[:40]}"):
            memory.pass_over(memory.names_in(*_subjects(run)), last.passage.line_at())
        if family := re.match(r".{0,40}\b(?:with|has|whose|its) (rows|columns)(?: are)?$", last.after):
            _take_family(names[-1], family[1], last, sentence, memory)


def _take(side: Side, words: str, spoken: Spoken, memory: Memory, is_denied: bool, is_asked: bool) -> None:
    names, line = memory.names_in(side), spoken.passage.line_at(side.span[0])
    if not names and {"perp", "⊥"} & set(spelling(side)):
        memory.pass_over(memory.letters_in(side), line)
    phrases = list(_PHRASE.finditer(words))
    if is_denied or is_asked:
        for name in names if is_denied and phrases and len(names) == 1 else ():
            memory.retract(name)
        memory.pass_over(names if (is_asked or not phrases) and words.strip(" ,") else (), line)
        return
    is_general = bool(re.search(r"\b(?:general|arbitrary|all real)\b", words))
    if (is_general or (spoken.statement.cue.stance == "introduces" and _WIDENING.search(words))) and len(names) == 1:
        memory.retract(min(names))
    if (
        re.search(r"\b(?:vectors?|matri(?:x|ces))\b", words)
        and len(side.tokens) == len(names) == 1
        and not _is_bold(side)
    ):
        memory.note_loosely(min(names), [ARRAY, *["oblong"] * bool(_OBLONG.search(words))])
    if len(side.tokens) == len(names) == 1 and _FUNCTION.search(words):
        memory.note_loosely(min(names), [FUNCTION, *[NO_SIGMOID] * bool(_NO_SIGMOID.search(words))])
    subject = _operand(side) if len(names) == 1 else f"({side.text})"
    is_read = not _PLAIN.sub("", _PHRASE.sub("", words)).strip(" ,-(.")
    for phrase in sorted(phrases, key=lambda phrase: "×" not in phrase[0]):
        template = list(_MEANINGS.values())[(phrase.lastindex or 1) - 1]
        if template.endswith("scalar") and (spoken.statement.declares or _is_bold(side) or "random" in words):
            continue
        if template.endswith(_NOT_OF_VECTORS) and len(names) == 1 and min(names)[0].islower():
            is_read = False
            continue
        if template.endswith("orthogonal") and _is_oblong(names, memory):
            template = "{0}^T {0} = I"
        text = template.format(subject, phrase[0].replace("×", "x"))
        is_read &= bool(names) and _declare(text, spoken, memory)
    is_named = bool(re.search(r"[a-z]{3}\s*$", spoken.before) and re.match(r"[a-z]{3}", spoken.after))
    if not is_read or (is_named and not words.strip(" ,") and not spoken.statement.declares):
        memory.pass_over(names, line)
    elif words.strip(" ,"):
        memory.introduce(names)


def _take_chance(
    run: Sequence[Spoken], attributes: str, sentence: Sequence[Spoken], memory: Memory, taken: list[Statement]
) -> bool:
    """Declarations read "are i.i.d. with mean $m$ and variance $v$" as it stands."""
    last = run[-1]
    said = last.after if _CHANCE.search(last.after) else f"are {attributes} {last.after}"
    at = next(k for k, other in enumerate(sentence) if other.statement is last.statement)
    values = [*takewhile(lambda spoken: _MOMENT.search(spoken.before), sentence[at + 1 :])]
    said = _THEN.split(" \0 ".join([said, *(spoken.after for spoken in values)]))[0]
    for spoken in values:  # put in last, since their commas end nothing
        said = said.replace("\0", spoken.statement.sides[0].text, 1)
    said = re.sub(r"^are an? ", "is a ", re.sub(r"(?:\w*biased )?estimator\b.*", "random", said))
    names = ", ".join(
        spoken.passage.text if len(spoken.statement.sides) == 1 else _subject(spoken).text for spoken in run
    )
    if _APPOSED.search(last.after):
        memory.pass_over(memory.names_in(*_subjects(run)), last.passage.line_at())
    if "unbiased" not in last.after and _declare(f"{names} {said}", last, memory):
        taken += [spoken.statement for spoken in values]
        return True
    memory.pass_over(memory.names_in(*_subjects(run)), last.passage.line_at())
    return _declare(f"{names} {said.split(' with ')[0]}", last, memory)


def _is_oblong(names: frozenset[str], memory: Memory) -> bool:
    """Whether this part has just given a matrix two different sizes."""
    entries = [entry for name in names if (entry := memory.shape_of(name)) and entry.part == memory.part]
    return any(said.shape and len({*said.shape}) > 1 for entry in entries for said in entry.given.declared.values())


def _is_bold(side: Side) -> bool:
    return any(token.font in ("mathbf", "boldsymbol") or token.accent == "vec" for token in side.tokens)


def _declare(text: str, spoken: Spoken, memory: Memory, passing: bool = False) -> bool:
    scope = memory.lasting(passing or spoken.statement.cue.passing)
    with suppress(InputError):
        memory.declare(memory.parse(text), spoken.passage.line_at(), scope)
        return True
    return False


def _take_family(matrix: str, axis: str, spoken: Spoken, sentence: Sequence[Spoken], memory: Memory) -> None:
    """Read "with columns $a_1, ..., a_n$"."""
    at = next(k for k, other in enumerate(sentence) if other.statement is spoken.statement)
    if sentence[at + 1 :] and (stems := memory.names_in(_subjects(sentence[at + 1 : at + 2])[0])):
        _declare(f"{matrix}: {axis} {min(stems)}_{'i' if axis == 'rows' else 'j'}", spoken, memory)
