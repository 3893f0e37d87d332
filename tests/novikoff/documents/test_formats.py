import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from novikoff.documents.formats import SUFFIXES, save
from novikoff.documents.html import to_html
from novikoff.documents.markdown import to_markdown
from novikoff.documents.model import Document, Equations, Line, Math, Paragraph, Table
from outcomes.errors import InputError
from tests.novikoff.documents.samples import (
    LONG_SUM,
    needs_pdflatex,
    needs_pdftotext,
    pdflatex,
    pdftotext,
    saying,
)

MARKUP = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    r"\input{missing} \end{verbatim} ^^5cinput",
    '#read("missing") ] #panic() "); \\',
    "$x$ $$ *a* _b_ `c` ``` [d](e) ![f](g) | &amp; % ~ {",
    "# heading",
    "1. item",
    "- item",
]


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("words", MARKUP)
def test_text_stays_text_in_html(words):
    page, harmless = Parsed(to_html(saying(words))), Parsed(to_html(saying("w" * len(words))))
    assert set(page.tags) == set(harmless.tags)
    assert {name for name, _ in page.attributes} == {name for name, _ in harmless.attributes}
    assert page.text.count(words) == 13


@pytest.mark.parametrize("words", MARKUP)
def test_text_stays_text_in_markdown(words):
    def rendered(words):
        return Parsed(MarkdownIt().enable("table").render(to_markdown(saying(words))))

    assert [tag for tag in rendered(words).tags if tag != "span"] == rendered("plain").tags
    assert re.sub(r"(?s)\$\$\n\\begin.*?\n\$\$", "", rendered(words).text).count(words) == 10


def test_markdown_leaves_mathematics_as_it_is():
    latex = r"\left\{ \|x\|_2 \, y^* \right\}_{i} + \operatorname{tr}(A)_{j} z^* + |a|"
    document = Document("", [Paragraph(Math(latex)), Table(["f"], [[Math(latex)]])])
    markdown = to_markdown(document)
    formula = markdown.split("\n")[0]
    assert Parsed(MarkdownIt().enable("table").render(markdown)).text.count(formula) == 2
    assert "operatorname" not in markdown


@needs_pdflatex
@needs_pdftotext
def test_text_stays_text_in_latex(tmp_path):
    blocks = [block for words in [*MARKUP, "é ð θ ≤ xᵀ 日 \x1b"] for block in saying(words).blocks]
    save(Document(MARKUP[2], blocks), tmp_path / "a.tex")
    assert re.findall(r"usepackage\{(.*)\}", (tmp_path / "a.tex").read_text("utf-8")) == ["amsmath,amssymb"]
    pdflatex(tmp_path / "a.tex")
    assert pdftotext(tmp_path / "a.pdf").count("input{missing}") >= 10


@needs_pdftotext
def test_text_stays_text_in_typst(tmp_path):
    save(Document("", [block for words in MARKUP for block in saying(words).blocks]), tmp_path / "a.pdf")
    text = pdftotext(tmp_path / "a.pdf")
    assert text.count('#read("missing")') == text.count("<script>") == 11


@needs_pdflatex
def test_long_lines_and_long_tables_stay_on_the_page(tmp_path):
    lines = [Line(Math(LONG_SUM), Math(rf"\mathrm{{d}}\left({LONG_SUM}\right)"), reason="a long reason " * 12)] * 8
    lines.append(Line(Math(rf"\begin{{bmatrix}} {' & '.join('1' * 12)} \end{{bmatrix}}")))
    table = Table(["k", "what"], [[str(k), "words " * (40 if k == 3 else 1)] for k in range(100)])
    save(Document("Long", [Equations(lines), table, *saying("w", figure=True).blocks]), tmp_path / "my notes.tex")
    assert "Overfull" not in pdflatex(tmp_path / "my notes.tex")


def test_a_row_that_opens_with_a_bracket_is_no_optional_argument():
    lines = [Line(Math("0"), Math("[1, 2] x")), Line(Math("1"), Math("[3, 4] x"))]
    assert "\n[" not in to_markdown(Document("", [Equations(lines)]))


def test_html_stands_alone_and_has_text_alternatives():
    html = to_html(saying("words", figure=True))
    page = Parsed(html)
    assert all(value.startswith(("#", "data:")) for name, value in page.attributes if name in ("src", "href"))
    assert {value[1:] for name, value in page.attributes if name == "href"} <= set(re.findall(r'id="(\w+)"', html))
    assert ("aria-label", "∇x² = 2 x") in page.attributes
    assert ("alt", "words") in page.attributes
    assert "prefers-color-scheme: dark" in html
    assert "#000000" not in html


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_each_format_is_the_same_on_every_run_and_has_its_plot(tmp_path, suffix):
    def saved():
        save(saying("words", figure=True), tmp_path / f"a{suffix.upper()}")
        return {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    files = saved()
    assert saved() == files
    content = files.pop(f"a{suffix.upper()}")
    assert list(files) == {".md": ["a-figure-1.png"], ".tex": ["a-figure-1.pdf"]}.get(suffix, [])
    assert all(name.encode() in content for name in files)
    if suffix == ".svg":
        assert ElementTree.fromstring(content).find(".//{*}image") is not None


@pytest.mark.parametrize(("name", "cause"), [("a.docx", ".docx is not"), ("a", "no suffix"), ("no/a.md", "no folder")])
def test_a_bad_destination_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        save(saying("words"), tmp_path / name)
    assert not list(tmp_path.iterdir())
