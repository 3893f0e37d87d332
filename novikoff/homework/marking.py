"""Going through a file's passages in order, and handing each sentence's statements to the loop that judges lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from novikoff.homework import prose
from novikoff.homework.conventions import EINSTEIN, REVISING, note_conventions
from novikoff.homework.descriptions import describe
from novikoff.homework.findings import Finding, Outcome
from novikoff.homework.passages import Passage
from novikoff.homework.suppositions import Suppositions
from outcomes.errors import InputError, Span
from proofs.answers.lines.attempts import Rules
from proofs.answers.lines.marks import UNREAD, Mark
from proofs.answers.lines.memory import ITEM
from proofs.answers.lines.statements import in_order, statements_in
from proofs.answers.lines.working import Working
from symbolic.reader import Given, split_chain

MAX_UNDERSTOOD = 100  # words

_ANSWER_LEVEL = 7  # below all headings, so that what the question says holds in its answer
_WORD = re.compile(r"[^\W\d_]{2,}")
_THEOREM = re.compile(r"\W*(?:theorem|lemma|proposition|corollary|claim)\b", re.I)
_OWN_SCOPE = re.compile(r"problem|exercise|question|example|theorem|lemma|proposition|corollary|claim", re.I)


class Marker:
    def __init__(self, given: Given, any_layout: bool, hint: bool) -> None:
        self.working = Working(given, Rules(is_document=True, any_layout=any_layout))
        self.memory, self.hint = self.working.memory, hint
        self.suppositions = Suppositions(self.memory)
        self.findings: list[Finding] = []
        self._ended_inline = self._ended_apart = self._opens_item = False
        self._words = 0  # of prose so far
        self._is_stating = False  # whether a theorem has begun, and has not come to its conclusion
        self._is_quiz = False  # whether the formulas that open the items of this section are asked, and not claimed

    def mark(self, passages: Iterable[Passage]) -> list[Finding]:
        for run in prose.sentences(map(self._counted, passages)):
            start = len(self.findings)
            if run[0].kind == "maths":
                self._sentence(run)
            else:
                self._aside(run[0])
            self._opens_item = run[0].kind in ("item", "begin") or (self._opens_item and run[0].kind == "prose")
            order = {id(passage): k for k, passage in enumerate(run)}
            self.findings[start:] = sorted(self.findings[start:], key=lambda f: (order[id(f._passage)], f._span))
        return self.findings

    def _counted(self, passage: Passage) -> Passage:
        """A few phrases can be understood, but a page of prose cannot. It may assume anything."""
        if passage.kind == "prose" and not self.memory.gap:
            self._words += len(_WORD.findall(prose.words_of(re.sub(r"\$.*?\$", "", passage.text, flags=re.S))))
            self.memory.gap = passage.line_at() if self._words > MAX_UNDERSTOOD else 0
        return passage

    def _add(self, passage: Passage, span: Span, status: Outcome, message: str, **more: object) -> None:
        place = {"file": passage.file_at(span[0]), "_passage": passage, "_span": span}
        self.findings.append(Finding(passage.line_at(span[0]), status, message, passage.cell, **place, **more))  # type: ignore[arg-type]

    def _unread(self, passage: Passage, error: InputError, what: str = "") -> None:
        span = error.span if error.span and error.source == passage.text else (0, 0)
        self._add(passage, span, "skipped", f"cannot read{what}: {error.cause}", cause=UNREAD)

    def _aside(self, passage: Passage) -> None:
        if passage.kind in ("heading", "prose"):
            self._is_quiz = bool(prose.QUIZ.search(passage.text)) or (self._is_quiz and passage.kind == "prose")
        if passage.kind in ("heading", "begin", "end"):
            self._is_stating = passage.kind != "end" and bool(_THEOREM.match(passage.text))
        if passage.kind == "given":
            self._given(passage)
        elif passage.kind == "broken":
            self._add(passage, (0, 0), "skipped", f"cannot read: {passage.text}", cause=UNREAD)
        elif passage.kind == "heading" and prose.ANSWER.fullmatch(prose.words_of(passage.text)):
            self.working.begin(_ANSWER_LEVEL)
        elif passage.kind == "heading":
            self.working.begin(passage.level or 1, is_problem=bool(prose.PROBLEM.search(passage.text)))
        elif passage.kind == "item":
            self.working.begin(ITEM + passage.level)
        elif passage.kind == "begin" and _OWN_SCOPE.search(passage.text):
            self.working.begin(ITEM - 1, is_problem=passage.text.lower().startswith(("prob", "exer", "ques")))
        elif passage.kind == "end" and passage.text.lower().startswith("example"):
            self.working.begin(ITEM - 1)
        elif passage.kind == "prose" and EINSTEIN.search(passage.text):
            self.memory.declare(Given(einstein=True), passage.line_at(), self.memory.section())
        elif passage.kind == "prose" and prose.PART.match(passage.text):
            self.working.begin(ITEM + 1)
        elif passage.kind == "prose" and prose.PROBLEM.match(passage.text):
            self.working.begin(ITEM - 1, is_problem=True)
        if passage.kind == "prose":
            note_conventions(passage.text, self.memory)

    def _given(self, passage: Passage) -> None:
        """Take a `given` comment whole, or else as many of its parts as can be read."""
        try:
            self.memory.declare(self.memory.parse(passage.text), passage.line_at())
        except InputError as error:
            parts = re.split(r"(?<!\\);(?![^(\[]*[)\]])|\n", passage.text.strip())
            if len(parts) == 1:
                self._unread(passage, error, " this declaration")
            for part in parts if len(parts) > 1 else ():
                start = len(self.findings)
                self._given(replace(passage, text=part, lines=[passage.line_at(passage.text.find(part))], starts=()))
                self.findings[start:] = [replace(f, _passage=passage, _span=(0, 0)) for f in self.findings[start:]]

    def _sentence(self, run: list[Passage]) -> None:
        if prose.PART.match(prose.words_of(run[0].before) + " "):
            self.working.begin(ITEM + 1)
        elif not prose.carries_on(run[0]) or run[0].is_apart or self._ended_apart:
            self.memory.next_thought()
        self._hear(run[0])
        if self._ended_inline and prose.words_of(run[0].before):  # a formula that starts with = has left it behind
            self.working.run = None
        self._ended_inline, self._ended_apart = not run[-1].display, run[-1].is_apart
        note_conventions(" ".join([*(passage.before for passage in run), run[-1].after]), self.memory)
        sentence: list[prose.Spoken] = []
        for passage in run:
            with self._guarded(passage, (0, 0)):
                chains = split_chain(passage.text, macros=self.memory.base.macros).chains
                sentence += prose.spoken_in(passage, statements_in(chains, passage.line_at))
        is_asked = self._is_quiz and self._opens_item and bool(prose.QUIZZED.match(prose.words_of(run[0].before)))
        sentence = prose.with_cues(sentence, is_asked, self._is_stating)
        self._is_stating &= not any(s.statement.cue.is_goal and len(s.statement.sides) > 1 for s in sentence)
        with self.suppositions.noting(sentence):
            self._take(sentence, run[0])
        self.suppositions.close(prose.words_of(run[-1].after))

    def _hear(self, first: Passage) -> None:
        """Act on the words before a sentence's first formula, and on the sentences with none before those."""
        words = prose.words_of(f"{first.earlier}. {first.before}")
        clauses = first.before.rpartition(",")[0]
        if not self.memory.gap and prose.may_assume(prose.words_of(f"{first.earlier}. {clauses}")):
            self.memory.gap = first.line_at()
        if REVISING.search(words):
            self.memory.revised = first.line_at()
        if other_case := self.suppositions.hear(words):
            with self._guarded(first, (0, 0)):
                self.working.take(other_case)
        self._is_stating |= bool(prose.THEOREM.search(words))
        self._is_stating &= not re.search(r"\bProof\b", words)

    def _take(self, sentence: list[prose.Spoken], first: Passage) -> None:
        statements = in_order([spoken.statement for spoken in sentence])
        with self._guarded(first, (0, 0)):
            for spoken in sentence:
                self.suppositions.start_anew(spoken)
            for statement in statements:
                if statement.declares:
                    self.working.take(statement)
            describe(sentence, self.memory)
        for statement in statements:
            assert isinstance(statement.source, Passage)
            with self._guarded(statement.source, statement.sides[0].span):
                for mark in self.working.take(statement) if not statement.declares else ():
                    self._report(mark, statement.source)

    @contextmanager
    def _guarded(self, passage: Passage, span: Span) -> Iterator[None]:
        """A fault on one formula costs one finding, and never the report."""
        try:
            yield
        except InputError as error:
            self._unread(passage, error)
        except Exception as fault:
            message = f"novikoff failed on this formula ({type(fault).__name__}); please report it"
            self._add(passage, span, "skipped", message, cause="novikoff failed on it")

    def _report(self, mark: Mark, passage: Passage) -> None:
        span, verdict = mark.side.relation_span, mark.verdict
        if verdict is None:
            self._add(passage, span, "skipped", mark.words, role=mark.role, cause=mark.cause, unlock=mark.unlock)
            return
        verdict = verdict.withholding() if self.hint else verdict
        status: Outcome = "undecided" if verdict.status == "unfinished" else verdict.status
        self._add(passage, span, status, verdict.message, verdict=verdict, condition=verdict.holds_if or "")
