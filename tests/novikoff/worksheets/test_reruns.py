"""A second marking loses nothing that a person did after the first."""

import csv
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from novikoff.cli import main

ADA, BO = "Ada,A x + A^T x,-3 2", "Bo,2 A (x,3 -2"


@pytest.fixture
def run(folder):
    def run(*rows, flags="", header="student,q1,q2", out="marks.csv", code=0):
        Path("answers.csv").write_text("\n".join([header, *rows]))
        done = CliRunner().invoke(main, ["grade", "sheet.toml", "answers.csv", "--out", out, *flags.split()])
        assert done.exit_code == code, done.output
        return " ".join(done.output.split())

    return run


def edit(old, new):
    text = Path("marks.csv").read_text()
    assert old in text
    Path("marks.csv").write_text(text.replace(old, new, 1))


def saved():
    return Path("marks.csv").read_text().splitlines()[1:]


def shown(folder="f"):
    return sorted(name for name in os.listdir(folder) if name[0] != ".")


def test_a_mark_by_hand_survives_and_counts_everywhere(run):
    run(ADA, BO)
    edit("Bo,,0,0", "Bo,2.5,0,0"), edit("Ada,4,1", "Ada,3,1")
    for _ in range(2):
        said = run(ADA, BO, flags="--feedback f --report r.txt --review r.csv")
        assert saved() == ["Ada,3,1,4", "Bo,2.5,0,2.5"]
    assert "Kept 2 marks given by hand" in said and "For review" not in said
    assert "Score: 2.5 of 5" in Path("f/Bo.txt").read_text(encoding="utf-8")
    assert "the range 2.5 to 4" in " ".join(Path("r.txt").read_text(encoding="utf-8").split())
    assert "Bo" not in Path("r.csv").read_text()


def test_a_mark_by_hand_belongs_to_its_answer_and_waits_for_an_absent_student(run):
    run(ADA, BO), edit("Bo,,", "Bo,3,")
    assert "no longer count" in run(ADA, "Bo,2 A x,3 -2") and saved()[1] == "Bo,0,0,0"
    assert "set aside" in run(ADA) and saved() == ["Ada,4,1,5"]
    run(BO, ADA)
    assert saved() == ["Bo,3,0,3", "Ada,4,1,5"]
    edit("Bo,3,", "Bo,,"), run(BO, ADA)
    assert saved()[0] == "Bo,,0,0"


def test_a_mark_that_nobody_touched_follows_the_worksheet(run):
    run(ADA)
    Path("sheet.toml").write_text(Path("sheet.toml").read_text().replace("points = 4", "points = 6"))
    run(ADA)
    assert saved() == ["Ada,6,1,7"]


def test_totals_remarks_and_rows_by_hand_survive_a_spreadsheet(run):
    run(ADA, BO)
    Path("marks.csv").write_text("student;q1;q2;total;why\nCy;2;1;3;on paper\nBo;1,5;0;1,5;\nAda;4,0;1;4;late\n")
    for _ in range(2):
        run(ADA, BO)
        assert saved() == ["Ada,4,1,4,late", "Bo,1.5,0,1.5,", "Cy,2,1,3,on paper"]
    edit("Cy,2,1,3,on paper\n", ""), run(ADA, BO)
    assert len(saved()) == 2


def test_namesakes_keep_their_own_marks(run):
    first, second = "Alex Kim,2 A (x,-3 2", "Alex Kim,A (x,-3 2"
    run(first, second), edit("Alex Kim,,", "Alex Kim,3,")
    run(second)
    assert saved() == ["Alex Kim,,1,1"]
    run(second, first)
    assert saved() == ["Alex Kim,,1,1", "Alex Kim,3,1,4"]


def test_a_workbook_keeps_its_marks_and_its_other_sheets(run):
    run(ADA, BO, out="m.xlsx")
    book = openpyxl.load_workbook("m.xlsx")
    book["Marks"]["B3"], book["Marks"]["D3"] = 2, "=B3+C3"
    book.save("m.xlsx"), run(ADA, BO, out="m.xlsx")
    book = openpyxl.load_workbook("m.xlsx")
    assert [cell.value for cell in book["Marks"][3]] == ["Bo", 2, 0, 2]
    book.create_sheet("Mine")["A1"] = "notes"
    book.save("m.xlsx")
    assert "'Mine', which would be lost" in run(ADA, BO, out="m.xlsx", code=2)


@pytest.mark.parametrize(("cell", "said"), [("40", "40 is not a mark from 0 to 4"), ("ask", "'ask' is not a mark")])
def test_a_slip_of_the_hand_stops_the_run(run, cell, said):
    run(ADA, BO), edit("Bo,,", f"Bo,{cell},")
    assert f"row 3, column 2: {said}" in run(ADA, BO, code=2) and saved()[1] == f"Bo,{cell},0,0"


def test_marks_with_no_record_are_not_guessed_at(run):
    Path("marks.csv").write_text("student,q1,q2,total\nAda,4,1,5\nBo,2,0,0\n")
    run(ADA, BO)
    assert saved() == ["Ada,4,1,5", "Bo,2,0,2"]
    os.remove(".marks.csv.novikoff"), edit("Ada,4", "Ada,1")
    assert "row 2 has another q1" in run(ADA, BO, code=2)
    run(ADA, BO, flags="--marks marks.csv")
    assert saved() == ["Ada,1,1,2", "Bo,2,0,2"]


def test_saving_from_python_keeps_them_too(marked):
    grades = marked("\n".join(["student,q1,q2", ADA, BO]))
    grades.save("marks.csv"), edit("Bo,,", "Bo,3,"), grades.save("marks.csv")
    assert saved()[1] == "Bo,3,0,3" and grades.with_marks("marks.csv").students[1].marks["q1"].by_hand


def test_threads_that_save_to_one_path_do_not_collide(marked):
    classes = [marked([["Ada", answer, "-3 2"]]) for answer in ("A x + A^T x", "A x")]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda k: classes[k % 2].save("marks.csv"), range(24)))
    assert saved() in (["Ada,4,1,5"], ["Ada,0,1,1"]) and len(os.listdir()) == 4
    assert not classes[0].with_marks("marks.csv").students[0].marks["q1"].by_hand


def test_feedback_is_named_by_id_and_leaves_nothing_stale(run):
    rows = ["Alex Kim,11,A x,1", "Alex Kim,12,2 A x,1"]
    run(*rows, header="name,ID,q1,q2", flags="--feedback f")
    assert shown() == ["Alex-Kim-11.txt", "Alex-Kim-12.txt"]
    Path("f/mine.txt").write_text("mine")
    run(rows[1], header="name,ID,q1,q2", flags="--feedback f")
    assert shown() == ["Alex-Kim-12.txt", "mine.txt"]
    assert next(csv.DictReader(Path("marks.csv").read_text().splitlines()))["ID"] == "12"


def test_a_namesake_never_inherits_a_file(run):
    rows = ["Alex Kim,A x,1", "Alex Kim,2 A x,1"]
    run(*rows, flags="--feedback f")
    before = {name: Path("f", name).read_bytes() for name in shown()}
    run(*reversed(rows), flags="--feedback f")
    assert len(before) == 2 and before == {name: Path("f", name).read_bytes() for name in shown()}


def test_a_file_of_somebody_else_stops_every_output(run):
    run(ADA, flags="--feedback f")
    Path("f/Bo.txt").write_text("mine"), Path("f/Ada.txt").write_text("Well done!")
    assert "Bo.txt was not written by novikoff" in run(ADA, BO, flags="--feedback f", code=2)
    assert (saved(), Path("f/Bo.txt").read_text()) == (["Ada,4,1,5"], "mine")
    run(ADA, flags="--feedback f")
    assert Path("f/Ada.txt").read_text() == "Well done!"
    assert "has been edited" in run("Ada,A x,1", flags="--feedback f", code=2)
    run(ADA, BO, flags="--feedback f --force")
    assert "Score" in Path("f/Bo.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("flags", ["", "--review marks.csv", "--canvas marks.csv"])
def test_another_table_is_not_replaced(run, flags):
    Path("marks.csv").write_text("item,price\ntea,3\n")
    assert "--force" in run(ADA, flags=flags, out="m.csv" if flags else "marks.csv", code=2)
    assert saved() == ["tea,3"] and not os.path.exists("m.csv")
