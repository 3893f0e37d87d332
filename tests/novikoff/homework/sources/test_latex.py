import random

import pytest

from novikoff.homework.sources import passages_in
from novikoff.homework.sources.includes import Library
from outcomes.errors import InputError


def seen(text, format="tex", library=None, given=""):
    """The formulas without their blanks, and a ! for each fault."""
    found = passages_in(text, format, library, given)
    return ["".join(p.text.split()) if p.kind == "maths" else "!" for p in found if p.kind in ("maths", "broken")]


@pytest.mark.parametrize(
    "text",
    [
        r"\iffalse \ifx\a\b $x$ \fi $y$ \fi $a=b$",
        r"\if0 $x$ \fi $a=b$",
        r"\iffalse $x$ \else $a=b$ \fi",
        r"\let\ifsolutions\iffalse $a=b$",
        r"\newif\ifshown \showntrue \ifshown $a=b$ \else $x$ \fi",
        r"\newtoggle{t}\iftoggle{t}{$x$}{$a=b$}",
        r"\ifcase 1 $x$ \or $a=b$ \else $y$ \fi",
        r"\newcommand{\hide}[1]{}\hide{$x$} $a=b$",
        r"\def\small{\@setfontsize\small{9}{11}}\small $a=b$",
        r"\sout{$x$} $a=b$ % $y$",
        r"\verb|$| \lstinline{$x} \url{a$b%} $a=b$ costs \$5",
        "\\begin{verbatim}\n$x\n\\end{verbatim} $a=b$",
        "\\begin{lstlisting}\nprint(5 % 2) \\end{lstlisting} $a=b$",
        r"\excludecomment{answer}\begin{answer}$x$\end{answer}$a=b$",
        r"\begin{document}$a=b$\end{document}$x$",
        r"\begin {equation} a=b \end {equation}",
        r"\begin{empheq}[box=\fbox]{align} a=b \end{empheq}",
        r"\newenvironment{eq}{\begin{equation}}{\end{equation}}\begin{eq}a=b\end{eq}",
        r"\NewEnviron{eq}{\[\BODY\]}\begin{eq}a=b\end{eq}",
        r"\def\be{\begin{align*}}\def\ee{\end{align*}}\be a=b \ee",
        r"\def\v{a}\let\w\v\def\v{b}$\w=\v$",
        r"\def\v{b}{\def\v{x}}$a=\v$",
        r"\def\same(#1,#2){#1=#2}$\same(a,b)$",
        r"\newcommand{\same}[2][a]{#1=#2}$\same{b}$",
        r"\NewDocumentCommand{\v}{s m}{\IfBooleanTF{#1}{a}{#2}}$\v*{x}=\v{b}$",
        r"\newcommand{\v}{\ensuremath{b}\xspace}$\mkern-1.5mu a=\scriptstyle\color[rgb]{1,0,0}\v$",
        r"\newcommand{\unused}{$x$}\begin{frame}{Title}$a=b$\end{frame}",
    ],
)
def test_only_what_is_typeset_is_read(text):
    assert seen(text) == ["a=b"]


def test_packages_define_their_commands():
    assert seen(r"\usepackage{physics}$\qty(a)\mqty[1]$") == [r"\left(a\right)\begin{bmatrix}1\end{bmatrix}"]
    assert seen(r"\DeclarePairedDelimiterX\p[2]{(}{)}{#1,#2}$\p*{a}{b}$") == [r"\left(a,b\right)"]


@pytest.mark.parametrize(
    "fault", [r"\def\a{\a}$\a$", r"\def\a{\a\a}$\a$", "$x", r"\def\a#1{}$\a{$", r"\input{gone}", r"\[ x"]
)
def test_a_fault_costs_one_finding(fault):
    assert seen(f"$u$ {fault}\n\nThen we have $a=b$") == ["u", "!", "a=b"]


def test_rows_keep_their_lines_through_macros_and_comments():
    text = "\\def\\m{p\nq}\n\\begin{align}\na &= \\m % why\n\\\\ &= c\n\\end{align}"
    (display,) = [p for p in passages_in(text, "tex") if p.kind == "maths"]
    assert [display.line_at(display.text.index(letter)) for letter in "aqc"] == [4, 4, 5]


def write(folder, **files):
    for name, text in files.items():
        (path := folder / f"{name.replace('__', '/')}.tex").parent.mkdir(exist_ok=True)
        path.write_text(text)


def read(path):
    found = passages_in(path.read_text(), "tex", Library(str(path)))
    return [(p.text, p.file_at(), p.line_at()) for p in found if p.kind in ("maths", "broken")]


def test_an_included_file_keeps_its_name_and_lines(tmp_path):
    write(tmp_path, main="\\def\\v{b}\n\\input{parts/one}\n$c$", parts__one="\n\n$a=\\v$")
    assert read(tmp_path / "main.tex") == [("a=b", str(tmp_path / "parts/one.tex"), 3), ("c", "", 3)]


def test_a_fragment_takes_its_macros_from_its_host_or_from_given(tmp_path):
    (tmp_path / ".git").mkdir()
    write(tmp_path, main="\\documentclass{article}\\def\\v{b}$x$\\input{parts/one}", parts__one="$a=\\v$")
    assert read(tmp_path / "parts/one.tex") == [("a=b", "", 1)]
    assert seen(r"$a=\v$", given=r"\newcommand{\v}{b}") == ["a=b"]


@pytest.mark.parametrize(
    ("name", "cause"), [("main", "cycle"), ("gone", "missing"), ("../outer", "outside"), ("link", "outside")]
)
def test_an_include_that_cannot_be_followed_is_named(tmp_path, name, cause):
    write(tmp_path, outer="$x$", work__main=rf"\input{{{name}}}$a$")
    (tmp_path / "work/link.tex").symlink_to(tmp_path / "outer.tex")
    (fault, _, _), rest = read(tmp_path / "work/main.tex")
    assert (cause in fault, name in fault, rest) == (True, True, ("a", "", 1))


def test_text_reads_no_file(tmp_path, monkeypatch):
    write(tmp_path, part="$x$")
    monkeypatch.chdir(tmp_path)
    assert seen(r"\input{part}") == ["!"]


PIECES = r"""$ $$ \[ \] \( \) { } [ ] # #1 % \\ & a = \a \def \let \newcommand \newenvironment \begin \end {align} {x}
{document} \iffalse \ifx \ifnum \ifcase \else \or \fi \csname \endcsname \expandafter \input \section \item \text
\intertext \NewDocumentCommand \ifthenelse \verb ` ``` ~~ <!-- --> > - ::: {math} given: 1 \usepackage \
\fbox"""


@pytest.mark.parametrize("format", ["tex", "md", "txt"])
def test_any_text_gives_passages_on_its_own_lines(format):
    draw = random.Random(0)
    for _ in range(400):
        text = "".join(draw.choices([*PIECES.split(), *" \n" * 8], k=draw.randint(1, 25)))
        try:
            found = passages_in(text, format)
        except InputError:
            continue
        assert all(1 <= line <= text.count("\n") + 1 for passage in found for line in passage.lines), text
