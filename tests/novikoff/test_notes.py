import os
import re

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from novikoff.cli import main
from tests.novikoff.documents.samples import needs_pdflatex, pdflatex

DERIVE = 'derive "x^T A x" --wrt x --given "A symmetric"'
XOR = "0,0,-1\n0,1,1\n1,0,1\n1,1,-1\n"
ARTICLE = "\\documentclass{article}\n\\usepackage{amsmath,amssymb,graphicx}\n\\begin{document}\n%s\n\\end{document}\n"


def fenced(*commands):
    return "# Café\n\nBefore.\n\n```novikoff\n" + "\n".join(commands) + "\n```\n\nAfter.\n"


def commented(*commands):
    return ARTICLE % "\n".join(["Before.", *(f"% novikoff: {command}" for command in commands), "After."])


def notes(source, out):
    return CliRunner().invoke(main, ["notes", str(source), "--out", str(out)])


def filled(folder, text, suffix=".md"):
    source, out = folder / f"source{suffix}", folder / f"out{suffix}"
    source.write_bytes(text if isinstance(text, bytes) else text.encode())
    done = notes(source, out)
    assert done.exit_code == 0, done.stderr
    return out.read_text("utf-8")


both = pytest.mark.parametrize(("write", "suffix"), [(fenced, ".md"), (commented, ".tex")])


@pytest.mark.slow
@both
def test_results_are_filled_in_and_a_second_run_changes_nothing(tmp_path, write, suffix):
    (tmp_path / "xor.csv").write_text(XOR)
    source = write(DERIVE, "novikoff separable xor.csv --offset")
    text = filled(tmp_path, source, suffix)
    assert re.search(r"(?s)Before\..*= 2 A x.*not separable.*After\.", text)
    remaining = iter(text.split("\n"))
    assert all(line in remaining for line in source.split("\n"))
    (plot,) = tmp_path.glob("separable-*")
    assert plot.name in text
    assert notes(tmp_path / f"out{suffix}", tmp_path / f"again{suffix}").exit_code == 0
    assert (tmp_path / f"again{suffix}").read_text("utf-8") == text


@both
def test_an_edited_command_replaces_its_old_result(tmp_path, write, suffix):
    edited = filled(tmp_path, write(DERIVE), suffix).replace('"x^T A x"', '"3 x^T A x"')
    assert filled(tmp_path, edited, suffix) == filled(tmp_path, write(DERIVE.replace('"x^', '"3 x^')), suffix)


@both
@pytest.mark.parametrize(
    ("command", "code", "message"),
    [
        ('derive "x^T (A x" --wrt x', 2, "("),
        ('derive "x^T x" --wtr x', 2, "Did you mean --wrt?"),
        ('derive "x^T x', 2, "quotation mark"),
        ('check "A x" "grad_x(x^T A x)"', 1, "the result is wrong"),
        ('check "2 x" "grad_x(x^T x)" --expect wrong', 1, "wrong was expected"),
        ("test fit.py:fit", 2, "cannot run 'test'"),
        ("serve", 2, "cannot run 'serve'"),
        ("notes a.md --out b.md", 2, "cannot run 'notes'"),
        (f"{DERIVE} --out written.md", 2, "--out cannot be used"),
        (f"{DERIVE} --out=written.md", 2, "--out cannot be used"),
        (f"{DERIVE} --help", 2, "--help cannot be used"),
        ("perceptron xor.csv --plot written.png", 2, "--plot cannot be used"),
        ("check --file=-", 2, "standard input"),
        ("perceptron missing.csv", 2, "missing.csv"),
    ],
)
def test_a_failure_gives_its_line_and_writes_nothing(tmp_path, monkeypatch, write, suffix, command, code, message):
    monkeypatch.chdir(tmp_path)
    text = write('derive "x^T x"', command)
    files = {f"a{suffix}": text, f"b{suffix}": "as it was", "xor.csv": XOR}
    for name, content in files.items():
        (tmp_path / name).write_text(content, "utf-8")
    done = notes(f"a{suffix}", f"b{suffix}")
    line = text[: text.index(command + "\n")].count("\n") + 1
    assert done.exit_code == code
    assert done.stderr.startswith(f"error: a{suffix}:{line}: ")
    assert message in done.stderr
    assert {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()} == files


def test_a_mistake_can_be_shown_on_purpose(tmp_path):
    assert "**Wrong:**" in filled(tmp_path, fenced('check "A x" "grad_x(x^T A x)" --expect wrong'))


@both
def test_a_lost_end_mark_loses_none_of_the_text(tmp_path, write, suffix):
    source = tmp_path / f"a{suffix}"
    source.write_text(re.sub(r".*novikoff:? end.*\n", "", filled(tmp_path, write(DERIVE), suffix)), "utf-8")
    done = notes(source, source)
    assert (done.exit_code, "end mark" in done.stderr, "After." in source.read_text("utf-8")) == (2, True, True)


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        ("````markdown\n```novikoff\nserve\n```\n````\n", ".md"),
        ("<!--\n```novikoff\nserve\n```\n-->\n\n    ```novikoff\n    serve\n    ```\n", ".md"),
        ("\\begin{verbatim}\n% novikoff: serve\n\\end{verbatim}\n%% novikoff: serve\n", ".tex"),
    ],
)
def test_quoted_commands_are_left_alone(tmp_path, text, suffix):
    assert filled(tmp_path, text, suffix) == text


@pytest.mark.parametrize(("first", "rest"), [("1. ", "   "), ("> ", "> ")])
def test_a_result_stays_inside_its_list_or_quotation(tmp_path, first, rest):
    text = filled(tmp_path, f"{first}~~~novikoff\n{rest}{DERIVE}\n{rest}~~~\n")
    assert len([token for token in MarkdownIt().parse(text) if token.level == 0]) == 2
    assert filled(tmp_path, text) == text


def test_a_command_may_take_several_lines_and_backslashes_are_kept(tmp_path):
    text = fenced("# a remark", r'$ novikoff derive "\|\theta\|^2 +', 'c" \\', r"  --wrt \theta")
    assert r"= 2 \theta" in filled(tmp_path, text)


def test_an_unclosed_block_is_refused(tmp_path):
    (tmp_path / "a.md").write_text(f"Text.\n\n```novikoff\n{DERIVE}\n")
    assert "a.md:3: this block is never closed" in notes(tmp_path / "a.md", tmp_path / "b.md").stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    saved = fenced(DERIVE).replace("\n", "\r\n").encode(encoding)
    assert filled(tmp_path, saved) == filled(tmp_path, fenced(DERIVE))


def test_the_output_is_in_the_language_of_the_source(tmp_path):
    assert "filled in as Markdown" in notes(tmp_path / "a.md", tmp_path / "a.pdf").stderr


@pytest.mark.slow
@needs_pdflatex
def test_a_course_compiles_and_keeps_to_the_margins(tmp_path):
    (tmp_path / "xor.csv").write_text(XOR)
    commands = [f"{DERIVE} --method components", 'minimize "||Y c - b||^2" --wrt c', "perceptron xor.csv --offset"]
    filled(tmp_path, commented(*commands, "prove novikoff"), ".tex")
    assert "Overfull" not in pdflatex(tmp_path / "out.tex")


def test_a_document_that_holds_no_command_is_replaced_only_by_force(tmp_path):
    source, out = tmp_path / "source.md", tmp_path / "thesis.md"
    source.write_text('```novikoff\nderive "x^T x"\n```\n')
    out.write_text("Three years of work, on novikoff.\n")
    words = ["notes", str(source), "--out", str(out)]
    refused = CliRunner().invoke(main, words)
    assert (refused.exit_code, out.read_text()) == (2, "Three years of work, on novikoff.\n")
    assert "--force" in refused.stderr
    assert [CliRunner().invoke(main, more).exit_code for more in ([*words, "--force"], words)] == [0, 0]


DRAFT = "{}\n\n```novikoff\nderive 'x^T x' --wrt x\n```\n"


def fill(source, out):
    return CliRunner().invoke(main, ["notes", str(source), "--out", str(out)])


def save(path, text, time):
    path.write_text(text, encoding="utf-8")
    os.utime(path, (time, time))


def test_an_edited_draft_replaces_its_older_notes(tmp_path):
    draft, notes = tmp_path / "draft.md", tmp_path / "notes.md"
    save(draft, DRAFT.format("A first thought."), 1)
    assert fill(draft, notes).exit_code == 0
    save(draft, DRAFT.format("A second thought."), notes.stat().st_mtime + 5)
    assert fill(draft, notes).exit_code == 0 and "second" in notes.read_text(encoding="utf-8")


@pytest.mark.parametrize("other", ["unfilled", "edited", "another week"])
def test_text_that_the_source_lacks_is_not_written_over(tmp_path, other):
    draft, notes = tmp_path / "draft.md", tmp_path / "notes.md"
    save(draft, DRAFT.format("Week one."), 100)
    fill(draft, notes)
    filled = notes.read_text(encoding="utf-8")
    text, time = {
        "unfilled": (DRAFT.format("Week two."), 1),
        "edited": (filled + "\nAn afterthought.\n", 200),
        "another week": (filled.replace("Week one.", "a\nb\nc\nd\ne"), 1),
    }[other]
    save(notes, text, time)
    assert "holds text that" in fill(draft, notes).stderr and notes.read_text(encoding="utf-8") == text


@pytest.mark.parametrize(
    ("name", "out", "words", "encoding"),
    [
        ("a.md", "a.md", "Градиент", "cp1251"),
        ("a.tex", "b.tex", "\\usepackage[latin2]{inputenc}\nŁódź", "iso8859_2"),
        ("a.tex", "b.tex", "\\usepackage[latin1]{inputenc}\n% θ", "utf-8"),
    ],
)
def test_an_authors_bytes_are_kept(tmp_path, name, out, words, encoding):
    text = DRAFT.format(words) if name.endswith("md") else f"{words}\n% novikoff: derive 'x^T x' --wrt x\n"
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert fill(tmp_path / name, tmp_path / out).exit_code == 0
    assert (tmp_path / out).read_bytes().startswith(words.encode(encoding))
