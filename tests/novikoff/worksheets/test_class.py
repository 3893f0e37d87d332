import csv
import os
import re
import time
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

import openpyxl
import pytest

import novikoff as nk
from novikoff.worksheets import judging
from novikoff.worksheets.question import Question

RIGHT = ["(A + A^T) x", "[-3, 2]"]
ACTIVE = ["=1+1", "+A1", "-2", "@SUM(A1)"]


def table(grades):
    return [[None if cell is None else str(cell) for cell in row] for row in grades.rows()[1:]]


def test_marks_keep_the_order_and_never_hide_a_zero(marked):
    grades = marked([["Zed", *RIGHT], ["Ada", "2 (A + A^T) x", ""], ["Bo", "2 A (x", "-3 2"], ["Cy", "2 A x", "so so"]])
    grades.save("marks.csv")
    assert Path("marks.csv").read_bytes() == b"student,q1,q2,total\nZed,4,1,5\nAda,2,0,2\nBo,,1,1\nCy,0,,0\n"
    assert [(r.student, r.row, r.question, r.answer) for r in grades.review] == [
        ("Bo", 4, "q1", "2 A (x"),
        ("Cy", 5, "q2", "so so"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffStudent,Q1,q2\r\nAda,A x + A^T x,"[-3, 2]"\r\n',
        "Week 2\n\nname;q2;q1\nAda;[-3, 2];A x + A^T x\n;;\n",
        "```csv\nstudent,q1,q2\nAda,A x + A^T x,-3 2\n```\n",
        "sep=;\nname;q1;q2\nAda;A x + A^T x;-3, 2\n",
        "student\tq1\tq2\nAda\t||x||^2 (A + A^T) x / ||x||^2\t-3; 2\n",
        "Timestamp,student,Q1: Gradient?,q 2 (1 point),q1 comments\n1/2/2026,Ada,\"'=A x\n+ A^T x\",'-3 2,ok\n",
        ",,name,Find the gradient of the quadratic form.,q2\n,,Ada,A x + A^T x,-3 2\n",
        "| student | q1 | q2 |\n|---|---|---|\n| Ada | A x + A^T x | -3, 2 |\n",
    ],
)
def test_a_table_is_read_as_it_was_exported(marked, text):
    assert table(marked(text)) == [["Ada", "4", "1", "5"]]


def test_oddities_of_the_table_are_reported(marked):
    grades = marked("student,q1,q3\nAda,2 A x,1\nada ,A x + A^T x,2\n,2 A x,3\n")
    assert table(grades) == [["Ada", "0", None, "0"], ["ada", "4", None, "4"], ["", "0", None, "0"]]
    said = " ".join(grades.notices)
    for words in ("column 'q3'", "no column for question q2", "'Ada' is in rows 2, 3", "no name in row 4"):
        assert words in said


def test_an_empty_column_and_an_empty_row_are_zeros_with_a_notice(marked):
    grades = marked([["Ada", "", "-3 2"], ["Exported on Monday"]])
    assert table(grades) == [["Ada", "0", "1", "1"], ["Exported on Monday", "0", "0", "0"]]
    assert grades.notices == ("Nobody answered question q1.", "There is no answer at all in row 3.")


def test_a_cell_that_the_export_spoiled_goes_to_review(marked):
    grades = marked("student,q1,q2\nAda,2 A x,[-3, 2]\nBo,#NAME?,2026-01-02\n")
    assert table(grades) == [["Ada", None, None, "0"], ["Bo", None, None, "0"]]
    assert ["more cells" in r.reason for r in grades.review] == [True, True, False, False]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("student,a,b\nAda,1,2\n", "no column of answers.csv is headed by a question's id"),
        ("student,q1,q2\n", "no students"),
        ("q1,q2\nx,1\n", "no column of students"),
        ("student,q1,Q1\nAda,1,2\n", "row 1: .*columns 2 and 3 could both hold"),
        ('student,q1\nAda,x\nBo,"x\nCy,x\n', "row 3, column 2: this quote is never closed"),
    ],
)
def test_a_table_that_cannot_be_marked_is_refused(marked, text, said):
    with pytest.raises(nk.InputError, match=said):
        marked(text)


def test_an_answer_that_a_workbook_holds_as_a_formula_is_not_a_blank(folder):
    book = openpyxl.Workbook()
    for row in (["student", "q1", "q2"], ["=Ada", "=A*x + A^T*x", "-3 2"], [17, "=2*A*x", None]):
        book.active.append(row)
    book.save("answers.xlsx")
    grades = nk.grade("sheet.toml", "answers.xlsx")
    assert table(grades) == [["=Ada", "4", "1", "5"], ["17", "0", "0", "0"]]
    assert grades.students[1].marks["q1"].mistake == "assumed-symmetric"


def test_an_endless_answer_costs_only_itself(marked):
    grades = marked([["Ada", "x " * 100_000, "-3 2"], ["Bo", *RIGHT]])
    assert table(grades) == [["Ada", None, "1", "1"], ["Bo", "4", "1", "5"]]


def test_each_distinct_answer_is_judged_once(marked, monkeypatch):
    seen, judge = [], Question.judge
    monkeypatch.setattr(Question, "judge", lambda self, answer: seen.append(answer) or judge(self, answer))
    monkeypatch.setattr(judging, "ProcessPoolExecutor", None)  # nor does so little work start a process
    grades = marked([[f"s{k}", f"{k % 3} A x", "-3 2"] for k in range(600)], jobs=8)
    assert (sorted(seen), grades.judged) == (["-3 2", "0 A x", "1 A x", "2 A x"], 4)


@pytest.mark.slow
def test_spawned_processes_give_the_same_marks_and_feedback(marked, monkeypatch):
    rows = [[f"s{k}", f"{k} A x + A^T x", f"{-k} 2"] for k in range(12)]
    alone = marked(rows)
    monkeypatch.setattr(judging, "WORTH_A_PROCESS", 2)
    monkeypatch.setattr(Question, "judge", None)  # a spawned process has the real one
    shared = marked(rows, jobs=2)
    assert shared.to_json() == alone.to_json()
    assert [s.marks["q1"].outcome for s in shared.students] == [s.marks["q1"].outcome for s in alone.students]


def test_marking_goes_on_without_the_processes(marked, monkeypatch):
    def broken(*arguments):
        raise BrokenProcessPool

    monkeypatch.setattr(judging, "WORTH_A_PROCESS", 1)
    monkeypatch.setattr(judging, "ProcessPoolExecutor", broken)
    assert table(marked([["Ada", *RIGHT]], jobs=2)) == [["Ada", "4", "1", "5"]]


def test_text_stays_text_in_a_spreadsheet(marked):
    grades = marked([[name, f"{name} (", "\x07"] for name in ACTIVE])
    grades.save("marks.csv"), grades.save_review("review.csv"), grades.save("marks.xlsx")
    for name in ("marks.csv", "review.csv"):
        cells = [cell for row in csv.reader(Path(name).read_text().splitlines()) for cell in row]
        assert "'=1+1" in cells and not any(cell.startswith(tuple("=+-@")) for cell in cells)
    book = openpyxl.load_workbook("marks.xlsx")
    assert [cell.value for cell in book["Marks"]["A"][1:]] == ACTIVE
    assert book["For review"]["D2"].value == "=1+1 ("
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}


def test_accents_reach_a_spreadsheet(marked):
    marked([["Zoë", *RIGHT]]).save("marks.csv")
    assert Path("marks.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,q1,q2,total\nZo\xc3\xab,")


def test_a_workbook_is_the_same_on_another_day(marked, monkeypatch):
    grades = marked([["Ada", *RIGHT]])
    grades.save("one.xlsx")
    monkeypatch.setattr(time, "time", lambda: 2e9)
    grades.save("two.xlsx")
    assert Path("one.xlsx").read_bytes() == Path("two.xlsx").read_bytes()
    assert openpyxl.load_workbook("one.xlsx").properties.modified.year == 1980


def test_a_failed_write_leaves_the_old_marks(marked, monkeypatch):
    def full(self, content):
        with open(self, "wb") as file:
            file.write(content[:5])
        raise OSError(28, "No space left on device")

    grades = marked([["Ada", *RIGHT]])
    Path("marks.csv").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(nk.InputError, match="No space"):
        grades.save("marks.csv", force=True)
    assert (Path("marks.csv").read_text(), len(os.listdir())) == ("old", 3)


def test_the_report_groups_equal_answers_and_keeps_markup_as_text(marked):
    answers = ["-(A + A^T) x", "-(A + A^T) x", "2Ax", "A x + A x", "x^T x 2 A x / ||x||^2", "<img src=x>"]
    marked([[f"<b>{k}</b>", answer, ""] for k, answer in enumerate(answers)]).save("class.html")
    page = Path("class.html").read_text(encoding="utf-8")
    assert "<b>" not in page and "<img" not in page and "<2>" not in page and "&lt;img src=x&gt;" in page
    assert re.findall(r"<strong>(\d) students?</strong> wrote", page) == ["3", "2"]
    assert page.index("symmetry assumed") < page.index("wrong sign")


def test_feedback_has_the_reading_the_mistake_and_the_counterexample(marked):
    (path,) = marked([["Ada L", "2Ax", "[3 -2]"]]).save_feedback("to send/week 2")
    said = path.read_text(encoding="utf-8")
    assert path == Path("to send/week 2/Ada-L.txt")
    for words in ("Score: 0 of 5", "You wrote: 2Ax", "Answer: 2 A x", "assumed-symmetric", "Counterexample: n = 2"):
        assert words in said


def test_any_name_gets_its_own_file_inside_the_folder(marked):
    names = ["../up", "a/b", "a\\b", "A:b", "a-b-2", "..", "", "con.txt", "李雷", "é" * 300, "𠀀" * 300, "-rf", "x\ny"]
    paths = marked([[name, "", "1"] for name in names]).save_feedback("out")
    assert sorted(os.listdir()) == ["answers.csv", "out", "sheet.toml"]
    assert len({name.casefold() for name in os.listdir("out")} - {".novikoff"}) == len(names)
    assert all(re.fullmatch(r"(?!con\.)\w[\w.-]*", path.name) for path in paths)


def test_no_output_replaces_an_input(marked):
    grades = marked([["answers", *RIGHT]])
    before = Path("answers.csv").read_bytes()
    os.link("answers.csv", "answers.txt")
    for write in (
        lambda: grades.save("./answers.csv"),
        lambda: grades.save_feedback("."),
        lambda: grades.save("answers.txt"),
    ):
        with pytest.raises(nk.InputError, match="also an input"):
            write()
    assert Path("answers.txt").read_bytes() == before
