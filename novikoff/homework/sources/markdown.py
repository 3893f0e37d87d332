"""Reading Markdown, as GitHub, Jupyter, Pandoc, Quarto, kramdown and MyST do."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token as Element
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from novikoff.homework.sources.delimiters import DEFINITION, DISPLAY, end_of_definition, formula_at
from novikoff.homework.sources.latex import Typesetter
from novikoff.homework.sources.tokens import PARAGRAPH, Fault, Token, tokenize
from novikoff.homework.sources.vocabulary import PROBLEM_LEVEL, PROBLEMS

_MAX_NESTING = 20  # of directives and included files

_PROSE_DIRECTIVES = re.compile(
    r"prf:(?!algorithm).*|admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|margin"
    r"|sidebar|topic|dropdown|toggle|card|tab-set|tab-item|grid.*|figure|table|list-table|epigraph|div|exercise.*"
    r"|solution.*|proof|theorem|lemma|definition|example"
)
_GIVEN = re.compile(r"<!--\s*given\s*:(.*?)-->", re.IGNORECASE | re.DOTALL)
_COMMENT = re.compile(r"%+[ \t]*(?:(?i:given)[ \t]*:(.*)|(?<= ).*)")
_INCLUDE = re.compile(r"\{\{<\s*include\s+(\S+)\s*>\}\}")
_HIDING = re.compile(r"<(/?)(?:code|pre|del|s|strike|tt|kbd|script|style)[\s>]", re.IGNORECASE)
_LABELS = re.compile(r"\{[#:][^{}]*\}|:(?:eqlabel|label|eqref|numref):")
_OPTIONS = re.compile(r"\A(?:[ \t]*:[\w-]+:.*\n)+|\A---\n(?:.*\n)*?---\n")
_TABLE_RULE = re.compile(r"^(?=.*\|)(?=.*-)[-|: ]+$", re.MULTILINE)  # the parser's own tables would cut `P(A|B)` in two
_OPENERS = re.compile(rf"(`+)[^`\n]*\1|{DISPLAY.pattern}|\$|\\.")


def _formula(state: StateInline, silent: bool) -> bool:
    """It comes before every other rule, so that no markup reaches inside a formula."""
    text, at = state.src, state.pos
    if text[at] not in "$\\%{":
        return False
    if text[at] in "$\\" and (found := formula_at(text, at)):
        kind, start, content = "maths" if found.end else "broken", found.start, found.text
        end = found.end or at + len(content)
    elif DEFINITION.match(text, at):
        end = end_of_definition(text, at)
        kind, start, content = "definition", at, text[at:end]
    elif (other := _INCLUDE.match(text, at)) or (text[at - 1 : at] in "\n" and (other := _COMMENT.match(text, at))):
        kind, start, content, end = "given" if text[at] == "%" else "include", at, other[1] or "", other.end()
    else:
        return False
    if not silent:
        element = state.push(kind, "", 0)
        element.content, element.meta = content, {"start": start, "end": end}
        element.block = kind == "maths" and found is not None and found.display
    state.pos = end
    return True


def _paragraph_with_display(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """A paragraph that goes on to the end of its displays, even through lines that look like lists or headings."""
    text, line, reach, has_display = state.src, first, 0, False
    enders = state.md.block.ruler.getRules("paragraph")
    while line < last:
        if state.bMarks[line] >= reach and line > first:
            underlines = re.fullmatch(r"\s*(?:=+|-+)\s*", text[state.bMarks[line] : state.eMarks[line]])
            parent, state.parentType = state.parentType, "paragraph"
            ends = state.isEmpty(line) or underlines or any(rule(state, line, last, True) for rule in enders)
            state.parentType = parent
            if ends:
                break
        at = max(reach, state.bMarks[line])
        while opener := _OPENERS.search(text, at, state.eMarks[line]):
            found = formula_at(text, opener.start())
            at = reach = found.end if found and found.end else opener.end()
            has_display |= at > state.eMarks[line]
        line += 1
    if not has_display:
        return False
    state.push("paragraph_open", "p", 1)
    element = state.push("inline", "", 0)
    element.content, element.map = state.getLines(first, line, state.blkIndent, False).strip(), [first, line]
    element.children = []
    state.push("paragraph_close", "p", -1)
    state.line = line
    return True


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("strikethrough")
    for plugin in (front_matter_plugin, colon_fence_plugin, admon_plugin, myst_role_plugin):
        parser.use(plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.inline.ruler.before("text", "formula", _formula)
    parser.block.ruler.before("lheading", "paragraph_with_display", _paragraph_with_display)
    return parser


class Markdown:
    """One text, whose lines have these numbers in this file."""

    def __init__(self, tex: Typesetter, lines: Sequence[int], file: str = "", nesting: int = 0) -> None:
        self.tex, self.flow, self.lines, self.file, self.nesting = tex, tex.flow, lines, file, nesting

    def at(self, row: int) -> Token:
        return Token(" ", self.lines[min(row, len(self.lines) - 1)], self.file)

    def numbers(self, row: int, text: str) -> list[int]:
        return [self.at(row + k).line for k in range(text.count("\n") + 1)]

    def read(self, text: str) -> None:
        elements, depth = _parser().parse(text), 0
        for k, element in enumerate(elements):
            row = element.map[0] if element.map else 0
            match element.type:
                case "heading_open":
                    self.flow.mark("heading", elements[k + 1].content, self.at(row), int(element.tag[1]))
                case "list_item_open" | "list_item_close":
                    depth += element.nesting
                    if element.nesting > 0:
                        self.flow.mark("item", "", self.at(row), depth)
                case "inline":
                    self.inline(element, row)
                case "html_block":
                    self.html(element.content, row)
                case "fence" | "colon_fence":
                    self.fence(element, row)
                case "code_block" if re.search(r"\$\$|\\begin\{|\$[^$\n]*\\[a-z]", element.content):
                    self.flow.mark("broken", "this is indented, so Markdown shows it as code", self.at(row))
                case "front_matter":
                    for found in DEFINITION.finditer(content := element.content):
                        self.tex.learn(content[found.start() : end_of_definition(content, found.start())])

    def inner(self, text: str, lines: Sequence[int], file: str) -> None:
        if self.nesting >= _MAX_NESTING:
            self.flow.mark("broken", "this is nested too deeply", Token(" ", lines[0], file))
        else:
            Markdown(self.tex, lines, file, self.nesting + 1).read(text)

    def html(self, text: str, row: int) -> None:
        if script := re.match(r"\s*<script type=.math/tex[^>]*>(.*?)</script>", text, re.DOTALL):
            self.tex.formula(script[1], self.numbers(row, script[1]), self.file, display=True)
        else:
            self.inline(_parser().parseInline(text)[0], row)

    def fence(self, element: Element, row: int) -> None:
        directive = re.match(r"\{([\w:=-]+)\}\s*(.*)", info := element.info.strip())
        name, argument = directive.groups() if directive else ("", "")
        text = _OPTIONS.sub(lambda found: "\n" * found[0].count("\n"), element.content) if name else element.content
        lines = self.numbers(row + 1, text)
        if "math" in (name, info):
            self.tex.formula(argument, [self.at(row).line], self.file, display=True)
            # In MyST a blank line starts another equation.
            for part in re.finditer(r"(?s)\S.*?(?:\n\s*\n|\Z)" if name and r"\begin" not in text else r"(?s).+", text):
                self.tex.formula(part[0], lines[text.count("\n", 0, part.start()) :], self.file, display=True)
        elif name in ("=latex", "=tex") or (name, argument) == ("raw", "latex"):
            self.tex.read(tokenize(text, lines, self.file))
        elif name == "include":
            self.include(argument, row)
        elif _PROSE_DIRECTIVES.fullmatch(name) or (element.type == "colon_fence" and "code" not in name):
            if name in PROBLEMS:
                self.flow.mark("heading", argument, self.at(row), PROBLEM_LEVEL)
            self.inner(f"{argument}\n{text}", [self.at(row).line, *lines], self.file)

    def include(self, name: str, row: int) -> None:
        library = self.tex.library
        try:
            text = library.enter(path := library.find(name, [""]))
        except Fault as fault:
            self.flow.mark("broken", fault.args[0], self.at(row))
            return
        if path.suffix == ".tex":
            self.tex.read(tokenize(text, file=library.label(path)))
        else:
            self.inner(text, range(1, text.count("\n") + 2), library.label(path))
        library.leave()

    def inline(self, paragraph: Element, first: int) -> None:
        source, row, hidden = paragraph.content, first, 0
        counted, counted_row = 0, first  # the last position whose row is certain
        self.flow.is_apart = bool(_TABLE_RULE.search(source))
        for element in paragraph.children or ():
            kind, text = element.type, element.content
            if "start" in element.meta:
                row = counted_row + source.count("\n", counted, element.meta["start"])
                counted = element.meta["end"]
                counted_row = row + source.count("\n", element.meta["start"], counted)
            if kind in ("s_open", "s_close"):
                hidden += element.nesting
            elif kind == "html_inline":
                if tag := _HIDING.match(text):
                    hidden = max(0, hidden + (-1 if tag[1] else 1))
                elif given := _GIVEN.fullmatch(text):
                    self.tex.given(given[1], self.numbers(row, text), self.file)
                row += text.count("\n")
            elif kind in ("softbreak", "hardbreak"):
                self.flow.end_line(self.at(row))
                row += 1
            elif not hidden:
                self.shown(element, row)
            row = max(row, counted_row)
        self.flow.words(PARAGRAPH, self.at(row))
        self.flow.is_apart = False

    def shown(self, element: Element, row: int) -> None:
        text = element.content
        match element.type:
            case "text":
                self.flow.words(_LABELS.sub("", text), self.at(row))
            case "maths" | "myst_role" if element.meta.get("name", "math") == "math":
                self.tex.formula(text, self.numbers(row, text), self.file, element.block)
            case "given":
                self.tex.given(text, self.numbers(row, text), self.file)
            case "definition":
                self.tex.read(tokenize(text, self.numbers(row, text), self.file))
            case "include":
                self.include(text, row)
            case "broken":
                self.flow.mark("broken", f"{text} is never closed", self.at(row))
