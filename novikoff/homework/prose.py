"""What the words round a statement say it is there for. Only the nearest cue counts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import cast

from novikoff.homework.conventions import CONVENTIONS, EINSTEIN
from novikoff.homework.passages import Passage
from proofs.answers.lines.statements import Cue, Stance, Statement, is_zero, opening, spelling

_OPERATION = r" (?:\w+ ){0,2}(?:derivative|gradient|log|expect|trace|limit|transpose|inverse|square|partial|both sides)"
_LOCUS = r"(?:boundary|hyperplane|surface)(?: is| is (?:given|defined) by)?(?=\W*$)"  # its equation holds on it alone
_STANCES: dict[Stance, str] = {
    "introduces": rf"let(?:ting)?(?! us|'s)|defin\w+|denot\w+|consider|tak(?:e|ing)(?!{_OPERATION})|choos\w+|put"
    r"|call|introduc\w+|(?<!can )write|where|with(?! respect)|start\w*|initial\w+",
    "supposes": r"if|iff|when(?:ever)?|assum\w+|suppos\w+|for(?! example| instance)|provided|given(?! by)"
    r"|(?<!any )(?<!this )(?<!that )(?<!which )(?<!either )case"
    r"|at the (?:\w+ )?(?:optimum|minimum|maximum|boundary|intersection)"
    rf"|{_LOCUS}"
    r"|subject to|such that|s\.t\.|satisf\w+|requir\w+|constraints?|hypothesis(?= is| that|\W*$)|at(?=\W*$)",
    "cites": r"since|because|as(?=\W*$)|using|use[sd]?|recall\w*|by(?=\W*$)|from",
    "solves": r"solv\w+|sett?(?:ing)?|equat(?:e|ing)|to zero|stationary|critical|first.order|normal equations?"
    r"|(?:linear|of) equations(?=\W*$)",
    "concludes": r"then|so|hence|thus|therefore|gives?|giving|yields?|yielding|get|obtain\w*|have|implies|follows?"
    r"|leads?|becomes?|find(?! the (?:error|mistake|flaw))|conclude|rearrang\w+|means|induction|tak(?:e|ing)",
    "asks": r"whether|true or false|disprove|^(?-i:Is|Does|Are)(?=\W*$)|is it true|T/F|under wh(?:at|ich)|unless"
    r"|(?:equality|tight)(?: \w+){0,3} (?:if and only if|iff?|when(?:ever)?)",
    "denies": r"(?:not true|false|not the case|wrong) that|tempting|common (?:mistake|error)|wrongly|incorrectly"
    r"|(?:might|may|would|often|could) (?:\w+ )?(?:expect|think|guess)|typo|erroneous\w*|misconception"
    r"|(?:find|spot) the (?:error|mistake|flaw)|students wrote|first attempt"
    r"|❌|✗|^(?:wrong|incorrect|false)(?=\W*$)"
    r"|(?:cannot|can't|not|n't|never) (?:\w+ )?(?:say|write|conclude|assume|have|require|imply|mean)|no longer",
}
_CUE = re.compile("|".join(rf"(?P<{stance}>(?<!\w)(?:{words})(?!\w))" for stance, words in _STANCES.items()), re.I)
_PASSING = re.compile(rf"if|iff|when|whenever|for|case|at|provided|{_LOCUS}", re.I)
_EXPLAINING = re.compile(
    r"\b(?:w?here|with|for(?: all| any| every| each)?|if|when(?:ever)?|since|because|as|provided|using"
    r"|use[sd]?)(?: that)?\W*$",
    re.I,
)
_GENERAL = re.compile(r"\bfor (?:all|any|every|each)\b|\\forall|∀|\balways\b", re.I)
_REFUSED = re.compile(
    r"\W*(?:which )?(?:is (?:off by|false|wrong|not true|incorrect)|does not (?:hold|follow)|fails|need not)", re.I
)
_MARKED_FALSE = re.compile(r"\W*(?:answer\W*)?(?:false|incorrect|wrong)\W*(?:$|[.:,;])", re.I)
_OPEN_QUESTION = re.compile(r"\b(?:what|which|how|why)\b", re.I)  # it takes its formulas as given
_ALSO = re.compile(r"\W*(?:(?:and|or)(?: that)?|that)\W*")
_REASON = re.compile(r"\b(?:since|because|using|by|as|assum\w+|eqref|ref)\b|\\(?:text|mbox)\w*\s*\{[^{}]*\w \w", re.I)
_LATER = re.compile(r"\b(?:after|updat\w+|new|next|now)\b", re.I)
_POINTING = re.compile(r"\b(?:derivation|calculation|computation|manipulation|steps|identit(?:y|ies))\W*$")
_ABSURD = re.compile(r".{0,50}\b(?:contradict|absurd|impossible|cannot be\W*$|is not (?:on|satisfied|possible))", re.I)
_COMMA = re.compile(r"(?<!\\),(?:\s|\\q?quad|\\[ ;]|[~&])*$")
_LOOSE = re.compile(
    r"\b(?:up to|(?:ignor|neglect|omit|dropp|absorb|discard|vanish|lineari[sz]|rescal)\w*|drop|normali[sz]ing"
    r"|(?:first|second).order|dividing|learning rate\))\b",
    re.I,
)
_UNIT = re.compile(r"\s*(?:\\?%|°|(?:per ?cent|thousand|million|billion|degrees|(?-i:[kKMGT]i?B?))\b)", re.I)
_BASES = {"bit": "2", "nat": "e"}
_NEUTRAL = re.compile(  # words that only lead to a calculation
    r"""\b(?:\w{1,3}|then|thus|hence|therefore|have|that|this|these|with|respect|which|also|note|first|second|next|last
    |finally|again|here|there|from|into|above|below|follow\w*|obtain\w*|gives?|giving|yield\w*|equals?|find|show\w*
    |writ\w+|rewrit\w+|comput\w+|calculat\w+|expand\w*|simplif\w+|multiply\w*|differentiat\w+|derivatives?|partial
    |gradients?|hessian|jacobian|answer|solution|result|rule|chain|product|algebra|identity|expression|equation
    |function|loss|cost|objective|matri\w+|vectors?|scalars?|real|numbers?|every|each|always|claim|know|clearly
    |norm|length|squared?|value|inverse|transpose|trace|becomes?|problem|exercise|question|part|step|proof)\b""",
    re.I | re.VERBOSE,
)
_STATING = re.compile(
    r"\b(?:is|are|has|(?<!we )have|they|their|both|only|vanish\w*|assum\w+|suppos\w+|to zero)\b", re.I
)
_EXPLANATION = re.compile(r"\W*(?:where|here|with)\b", re.I)
_REFERRING = re.compile(r"\W*(?:in )?the (?:last|final|first|second|third) (?:step|equality|line)\b", re.I)
_NAMING = re.compile(r"\\(?:text\w*|mbox)\s*\{(?![^{}]*\b(?:by|since|so|using)\b)[^{}]*\w[^{}]*\}[\s&]*$")
_LIMITED = re.compile(r"\W*(?:(?:holds|is true) )?(?:only|iff|if and only if)\b", re.I)
CARRYING_ON = re.compile(
    r"\W*(?:then|so|hence|thus|therefore|consequently|here|there|(?:in|at) th(?:is|at)|we (?:get|have|obtain)"
    r"|it follows|this (?:implies|gives|means|yields))\b",
    re.I,
)
PROBLEM = re.compile(
    r"\W*(?:\\\w+\W*)?\b(?:(?:problem|exercise|question|task|ex|q)\.? ?|(?-i:[A-Z])\.)\d|^\W*\d+\W*$", re.I
)
ANSWER = re.compile(r"\W*(?:answer|solution|proof)\W*", re.I)  # as a heading
PART = re.compile(r"\s*(?:\d+\.\s*)?\(?(?:[a-h]|i+|iv|vi*)\)\s")  # as in "(b) ", typed in the place of a list
GOAL = re.compile(r"\b(?:(?:show|prove|claim|verify)(?: that)?|to check that)\b(?! above| earlier| before)", re.I)
THEOREM = re.compile(r"(?:^|\. )\W*(?:Claim|Lemma|Theorem|Proposition|Corollary)(?: [\d.]+)?(?: \([^)]*\))? ?[.:]")
QUIZ = re.compile(r"\b(?:whether each|true or false|which of the following|true/false)\b", re.I)
OTHERWISE = re.compile(r"(?:^|[.,;] |\band )\W*(?:otherwise|else|if not)\b(?!\W*(?:stated|noted|specified))", re.I)
QUIZZED = re.compile(r"[\W\d]*(?:$|(?:if|for|let|when)\b)", re.I)  # how an item opens that is no answer
JOINT = re.compile(r"\W*(?:and|n?or)?\W*(?:that)?")


@dataclass(frozen=True)
class Spoken:
    """A statement between the words of its sentence, those inside its formula included."""

    statement: Statement
    passage: Passage
    before: str
    after: str


def words_of(text: str) -> str:
    """Prose without its markup."""
    return " ".join(re.sub(r"\\(?!forall)[A-Za-z]+|\\.|[{}*_~&$]", " ", text).split())


def sentences(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    """The passages in runs, each run being the formulas of one sentence, or one passage of another kind."""
    run: list[Passage] = []
    for passage in passages:
        if passage.kind == "prose" and not _bears_on_formulas(passage.text):
            continue
        if passage.kind == "prose" and run and run[-1].display and _EXPLANATION.match(passage.text):
            continue  # it goes on with the display's sentence
        words = words_of(passage.before)
        is_new = passage.opens_sentence and not (run and run[-1].display and _explains(passage))
        is_new &= not (run and not passage.display and _REFERRING.match(words))
        is_new |= passage.before.lstrip().startswith(";") and any(map(_explains, run))  # each has its own "where"
        is_new |= bool(OTHERWISE.search(words))
        if run and (is_new or passage.kind != "maths" or run[-1].kind != "maths"):
            yield run
            run = []
        run.append(passage)
    if run:
        yield run


def _bears_on_formulas(text: str) -> bool:
    sought = EINSTEIN, QUIZ, *CONVENTIONS.values()
    return bool(PROBLEM.match(text) or PART.match(text)) or any(pattern.search(text) for pattern in sought)


def _explains(passage: Passage) -> bool:
    """Whether a sentence opens by saying what the names of the display before it are."""
    return not passage.display and bool(_EXPLANATION.match(words_of(passage.before)))


def may_assume(words: str) -> bool:
    """Whether words that name nothing may state an assumption, as "they are independent" does."""
    return any(_STATING.search(part) and _has_content(part) for part in words.split(". "))


def _has_content(words: str) -> bool:
    return bool(re.search(r"[A-Za-z]{4}", _NEUTRAL.sub("", words)))


def carries_on(passage: Passage) -> bool:
    """Whether the sentence that this formula opens goes on with the last one's case or example."""
    words = words_of(passage.before)
    return not words or bool(CARRYING_ON.match(words))


def spoken_in(passage: Passage, statements: Sequence[Statement]) -> list[Spoken]:
    """Each statement of a formula, with the words on each side of it."""
    firsts = [(s.names or s.sides)[0] for s in statements]
    starts = [side.relation_span[0] if side.relation else side.span[0] for side in firsts]
    ends = [s.sides[-1].span[1] for s in statements]
    cuts = zip([0, *ends], [*starts, len(passage.text)], strict=True)
    gaps = [re.sub(r"\\(?:begin|end|label|tag)\*?\{[^{}]*\}", "", passage.text[a:b]) for a, b in cuts]
    statements = [_by_itself(s) if _is_named(s, passage, gaps[k]) else s for k, s in enumerate(statements)]
    gaps[0], gaps[-1] = f"{passage.before} {gaps[0]}", f"{gaps[-1]} {passage.after}"
    return [Spoken(s, passage, words_of(gaps[k]), words_of(gaps[k + 1])) for k, s in enumerate(statements)]


def _is_named(statement: Statement, passage: Passage, gap: str) -> bool:
    """Whether words are the left side of a statement that starts with a relation, as in "the loss is $< 1$"."""
    is_inline = not passage.display and not statement.is_row and bool(words_of(passage.before))
    return statement.goes_on and (is_inline or bool(_NAMING.search(gap)) or "cases}" in passage.text[:20])


def _by_itself(statement: Statement) -> Statement:
    return replace(statement, sides=(opening(statement.sides[0]), *statement.sides[1:]))


def with_cues(sentence: Sequence[Spoken], is_asked: bool = False, is_goal: bool = False) -> list[Spoken]:
    """The statements of a sentence, each with its cue. One with no cue of its own shares that of the one before."""
    found: list[Spoken] = []
    cue, has_claimed = Cue(), False
    is_closed = not any(_OPEN_QUESTION.search(spoken.before) for spoken in sentence)
    is_general = any(_GENERAL.search(f"{s.before} {s.after} {s.passage.text}") for s in sentence)
    for k, spoken in enumerate(sentence):
        statement, last = spoken.statement, sentence[k - 1].statement if k else None
        is_goal |= bool(GOAL.search(spoken.before))
        is_joined = bool(k and JOINT.fullmatch(spoken.before))
        cues = list(_CUE.finditer(spoken.before[-160:]))
        is_no_claim = (len(statement.sides) == 1 and not statement.goes_on) or statement.declares
        if cues and cues[-1][0].lower() == "for" and is_no_claim:
            own = Cue(
                "supposes", passing=True, general=is_general, explains=has_claimed
            )  # "for all $i$" leaves its clause as it was
            found.append(replace(spoken, statement=replace(statement, cue=own, source=spoken.passage)))
            cue = _cue_of(cues[:-1], cue, "", has_claimed) if cues[:-1] else cue
            continue
        if cues:
            cue = _cue_of(cues, cue, spoken.before, has_claimed)
        elif last and len(statement.sides) > 1 and not statement.goes_on and _ends_cue(spoken, sentence[k - 1], cue):
            cue = Cue()
        elif last and not is_joined and not statement.goes_on:
            is_spent = cue.stance in ("supposes", "cites") and len(statement.sides) > 1
            is_spent &= not _ALSO.fullmatch(spoken.before)
            cue = Cue() if is_spent else replace(cue, explains=cue.explains and len(last.sides) == 1)
        is_justified = bool(_REASON.search(f"{spoken.before[-80:]} {spoken.after} {spoken.passage.text}"))
        own = replace(cue, general=is_general, justified=is_justified, is_later=bool(_LATER.search(spoken.before)))
        is_resumed = statement.goes_on and not statement.is_row and bool(cues) and cue.passing
        own = replace(own, is_inline=not spoken.passage.display, is_resumed=is_resumed)
        own = _with_wording(own, sentence[: k + 1])
        own = replace(own, passing=own.passing or spoken.passage.is_apart)  # each row may be another case
        if _REFUSED.match(spoken.after) or _MARKED_FALSE.match(spoken.after):
            own = replace(own, stance="denies")
        elif is_asked or _ABSURD.match(spoken.after) or (spoken.passage.after == "?" and is_closed):
            own = replace(own, stance="asks")
        elif _LIMITED.match(spoken.after):
            own = replace(own, stance="supposes", passing=True)
        elif has_claimed and _is_trailing_condition(statement):
            own = replace(own, stance="supposes", passing=True, explains=True)
        is_cut = any(_goes_on_with(spoken, later) for later in sentence[k + 1 : k + 2])
        own = replace(own, is_cut=is_cut, is_goal=is_goal and own.stance in ("", "concludes") and not own.explains)
        has_claimed |= len(statement.sides) > 1 and not statement.declares and not own.explains
        found.append(replace(spoken, statement=replace(statement, cue=own, source=spoken.passage)))
    return found


def _goes_on_with(spoken: Spoken, later: Spoken) -> bool:
    """Whether a later formula is only more terms."""
    terms, *rest = later.statement.sides
    is_signed = not terms.relation and spelling(terms)[:1] in (("+",), ("-",))
    is_next = later.passage is not spoken.passage and not later.before.strip()
    return is_next and is_signed and not rest


def _is_trailing_condition(statement: Statement) -> bool:
    """Whether it is the `X ≻ 0` that a comma puts after a formula."""
    left, *rest = statement.sides
    is_sign = [(side.relation, is_zero(side)) for side in rest] in ([(">", True)], [("≻", True)], [("≽", True)])
    is_listed = bool(_COMMA.search(left.place.source[: left.place.start]))
    return is_sign and is_listed and len(left.tokens) == 1 and not statement.after


def _with_wording(cue: Cue, so_far: Sequence[Spoken]) -> Cue:
    """The cue of the last statement, with what the words since the relation before it say."""
    *earlier, spoken = so_far
    mentions = [*takewhile(lambda each: len(each.statement.sides) == 1, reversed(earlier))][::-1]
    words = " ".join(each.before for each in (*mentions, spoken))[-120:] + " " + spoken.after[:80]
    return replace(
        cue,
        is_worded=_has_content(words),
        follows_words=bool(re.search(r"[A-Za-z]{3}", spoken.before)),
        is_option=spoken.before.strip(" ,") == "or" or spoken.after.strip(" ,") == "or",
        is_loose=bool(_LOOSE.search(words)),
        base=next((base for unit, base in _BASES.items() if re.match(rf"\W*{unit}s?\b", spoken.after)), ""),
        has_unit=bool(_UNIT.match(spoken.after) or _UNIT.match(spoken.passage.after)),
    )


def _cue_of(cues: list[re.Match[str]], earlier: Cue, before: str, has_claimed: bool) -> Cue:
    stances = [cast(Stance, cue.lastgroup) for cue in cues]
    stance: Stance = "denies" if "denies" in stances[-2:] else "asks" if "asks" in stances[-2:] else stances[-1]
    if stance == "concludes" and cues[-1][0] == "have" and stances[-2:-1] == ["supposes"]:
        stance = "supposes" if re.search(r"(?:if|suppose|assume)(?: that)? we have\W*$", before, re.I) else stance
    if stance in ("supposes", "introduces", "cites") and len(before[-160:][cues[-1].end() :].split()) > 7:
        stance = "introduces" if stance == "introduces" else ""
    if stance in ("cites", "supposes") and re.search(r"\w,$", before[-160:][cues[-1].end() :]):
        stance = "concludes"  # its clause has ended, as in "Since the values decrease,"
    if stance == "introduces" and _POINTING.search(before):
        stance = ""
    if stance == "concludes" and ("solves" in stances or earlier.stance == "solves"):
        stance = "solves"
    is_passing = bool(_PASSING.fullmatch(cues[-1][0])) or (earlier.passing and cues[-1][0] in ("with", "where"))
    return Cue(stance, is_passing and stance != "", explains=has_claimed and bool(_EXPLAINING.search(before)))


def _ends_cue(spoken: Spoken, last: Spoken, cue: Cue) -> bool:
    """Whether the words since the last relation start another clause, as the comma of "if a, b" does."""
    if spoken.passage is last.passage:
        return cue.stance in ("supposes", "cites") and not cue.explains and spoken.statement.arrow is not None
    if cue.stance == "introduces" and len(last.statement.sides) == 1:
        return False
    if cue.stance in ("solves", "concludes") or _ALSO.fullmatch(spoken.before):
        return False
    is_listed = JOINT.fullmatch(spoken.before) and not spoken.passage.display
    return not (is_listed and (cue.stance == "introduces" or cue.explains or re.match(r"\W*and\b", spoken.after)))
