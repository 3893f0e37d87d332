"""Every example in the README and the docs runs, and prints what the page shows."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from novikoff.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"), re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def commands():
    for page in PAGES:
        for block in blocks(page, "console"):
            for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]:
                line, _, output = example.partition("\n")
                yield pytest.param(shlex.split(line), output, id=f"{page.name}: {line[:60]}")


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.slow
@pytest.mark.parametrize(("words", "shown"), list(commands()))
def test_a_command_prints_what_the_page_shows(words, shown):
    assert words[0] in ("novikoff", "scripts/run")
    printed = CliRunner().invoke(main, words[1:], prog_name="novikoff").output
    # The last digits of a rounding error differ between processors.
    expected = re.sub(r"error of \de-\d+", "error of ...", shown)
    assert doctest.OutputChecker().check_output(expected, printed, FLAGS), printed


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name)
def test_python_examples_give_what_the_page_shows(page):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    failed, tried = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert (failed, tried > 0) == (0, True)


def test_the_readme_quotes_the_homework_that_it_checks():
    (quoted,) = blocks(PAGES[0], "latex")
    assert quoted in (ROOT / "examples" / "homework.tex").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / (target or page.name)
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"
