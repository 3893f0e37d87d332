import datetime
import io
from fractions import Fraction

import numpy as np
import openpyxl
import pandas as pd
import pytest

from novikoff.data import parse_data, read_data
from novikoff.tables import parse_table, read_table
from outcomes.errors import InputError

X = [[Fraction(1, 2), 2], [-1, Fraction(-5, 4)], [1, -2]]
Y = [1, 1, -1]
PLAIN = "a,b,y\n0.5,2,1\n-1,-1.25,1\n1,-2,-1\n"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "points.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_data(path, **options)

    return read


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


FRAME = pd.DataFrame([[0.5, 2, 1], [-1, -1.25, 1], [1, -2, -1]], columns=["a", "b", "y"])
NUMBERED = pd.DataFrame(FRAME.to_numpy())
SAVED = io.StringIO()
np.savetxt(SAVED, FRAME, header="a b y")

SAME = {
    "plain": PLAIN,
    "no header": PLAIN[6:],
    "bom": PLAIN.encode("utf-8-sig"),
    "utf-16 tabs": PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "windows-1252": PLAIN.replace("a,b", "Größe,Länge").encode("cp1252"),
    "semicolons": PLAIN.replace(",", ";").replace(".", ","),
    "semicolons under a title": "Points, week 3\n" + PLAIN[6:].replace(",", ";").replace(".", ","),
    "spaces and decimal commas": PLAIN[6:].replace(",", "  ").replace(".", ","),
    "quoted decimal commas": 'a,b,y\n"0,5",2,1\n-1,"-1,25",1\n1,-2,-1\n',
    "excel's hint": "sep=;\n" + PLAIN.replace(",", ";"),
    "titles and gaps": "Homework 3,,\nExported,2024\n,,\n" + PLAIN.replace("\n", "\n\n") + ",,\n",
    "title over spaces": "Data of homework 3\n" + PLAIN.replace(",", " "),
    "title as wide as the rows": "Homework 3 data\n" + PLAIN.replace(",", " "),
    "title that is a number": "2024\n3rd week\n" + PLAIN,
    "blanks after commas": PLAIN.replace(",", ", "),
    "empty columns": PLAIN.replace("\n", ",\n,").replace("a,", ",a,"),
    "pandas index": FRAME.to_csv(),
    "shuffled pandas index": FRAME.set_axis([7, 2, 9]).to_csv(),
    "pandas index saved twice": FRAME.rename_axis("Unnamed: 0").reset_index().to_csv(),
    "pandas numbers for names": NUMBERED.to_csv(),
    "pandas numbers, no index": NUMBERED.to_csv(index=False),
    "pandas printed": FRAME.to_string(),
    "numpy": SAVED.getvalue(),
    "markdown": "| a | b | y |\n|---|---|---|\n| 0.5 | 2 | 1 |\n| -1 | -1.25 | 1 |\n| 1 | -2 | -1 |\n",
    "comments": "# made by hand\n0.5 2 +\n-1 -1.25 +\n# the other class\n1 -2 -\n",
    "fractions and minus": "1/2,2,+1\n−1,−5/4,+1\n1,−2,−1\n",
    "label first": "Class,a,b\nyes,0.5,2\nYes,-1,-1.25\nno,1,-2\n",
    "y is a coordinate": "x,y,label\n0.5,2,1\n-1,-1.25,1.0\n1,-2,0\n",
    "years for names": "2019,2020,label\n" + PLAIN[6:],
    "units": "a,b,y\ncm,cm,sign\n" + PLAIN[6:],
    "two words": "0.5,2,dog\n-1,-1.25,dog\n1,-2,cat\n",
    "names and remarks": "name,a,b,y,remark\nAl,0.5,2,1,\nBo,-1,-1.25,1,odd\nCy,1,-2,-1,\n",
    "workbook": workbook(
        Cover=[["Homework"]], Data=[["Title"], [], [None, *"aby"], *([None, *r] for r in FRAME.values)]
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_a_file_as_people_save_it(read, form):
    points, labels = read(SAME[form])
    assert (points.tolist(), labels.tolist()) == (X, Y)


def test_the_reading_is_told(read):
    reading = read("My points\n;a;b;kind\n0;0,5;2;cat\n1;1;-2;dog\n").reading
    for fact in ("semicolons", "decimal commas", "row 1 skipped", "header in row 2", "column 1 skipped as an index"):
        assert fact in reading
    assert "column 4 ('kind'), where +1 is 'dog', and -1 is 'cat'" in reading


def test_classes_are_picked_out_of_several(read):
    text = "kind,a\nowl,1\ncat,2\ndog,3\n"
    assert read(text, label="kind", positive="cat").y.tolist() == [-1, 1, -1]
    assert read(text, label=1, negative="cat,dog").y.tolist() == [1, -1, -1]
    picked = read(text, label="KIND", positive="dog", negative="owl")
    assert (picked.X.tolist(), picked.y.tolist()) == ([[1], [3]], [-1, 1])
    assert "1 of other classes left out" in picked.reading


def test_thousands_need_evidence_or_an_option(read):
    assert read("1.234,5;1\n2.000;0\n").X.tolist() == [[1234.5], [2000]]
    assert read("1,234\t1\n2\t0\n", decimal=".").X[0, 0] == 1234
    assert read("1,234\t1\n2\t0\n", decimal=",").X[0, 0] == Fraction("1.234")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,y\n1,,1\n2,3,-1\n", "row 2, column 2: the cell is empty"),
        ("1,2,1\n\nNaN,3,-1\n", "row 3, column 1: the value is missing"),
        ("NaN,NaN,cat\n1,2,cat\n2,3,dog\n", "row 1, column 1"),
        ("1.x,2,1\n1,2,1\n2,3,-1\n", "row 1, column 1: '1.x'"),
        ("1,1\n# two more words\n1 ,2,1\n2,3,-1\n", "row 1, column 3"),
        ("cat,1,2\ncat,NaN,NaN\ncat,1,3\ndog,2,2\n", "row 2"),
        ("1,1\n1,2,1\n2,3,-1\n", "row 1, column 3"),
        ("1,2,1\n2,3,-1\n2,3,4,-1\n", "row 3, column 4"),
        ("a,y\n1,2,1\n2,3,-1\n", "row 2, column 3"),
        ("a,b,y\n1,2,cat\n2,3,\n", "row 3, column 3"),
        ("y,a\n1,2\nNA,3\n", "row 3, column 1: the label is missing"),
        ("1,a\n2,b\n3,c\n", "row 3, column 2: two classes"),
        ("1,234\t1\n2\t0\n", "row 1, column 1: '1,234' could be"),
        ("1,5;1\n2.5;0\n", "row 1, column 1: '1,5' has a decimal comma"),
        ("a,class,label\n1,1,1\n", "row 1: the label could be"),
        ('a,y\n1,"cat\n2,dog\n', "row 2, column 2: this quote"),
        ("1/0,1\n", "divides by zero"),
        ("1\n2\n", "column of numbers"),
        ("a,b,y\n", "no row of numbers"),
        ("\n \n", "is empty"),
        (b"PK\x03\x04 broken", "not an xlsx"),
        (workbook(S=[[1, 2, 1], [datetime.datetime(2024, 1, 2), 2, 0]]), "row 2, column 1: .* is a date"),
    ],
    ids=lambda value: "book" if isinstance(value, bytes) else None,
)
def test_a_fault_is_placed(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(PLAIN.encode("utf-16"))))
    assert read_data("-").X.tolist() == X


@pytest.mark.parametrize("text", ["1/2,2:+ -1,-1.25:+ 1,-2:-", " (0.5, 2): 1; (−1, −5/4): 1, (1, −2): 0"])
def test_typed_points(text):
    points, labels = read_data(text)
    assert (points.tolist(), labels.tolist()) == (X, Y)


@pytest.mark.parametrize(
    ("text", "message"),
    [("1,2:+ 3:-", "point 2 is in 1"), ("1,2:+ 3,4", "point 2 needs"), ("1,x:+", "'x'"), ("1,2.csv", "cannot read")],
)
def test_mistyped_points(text, message):
    with pytest.raises(InputError, match=message):
        read_data(text)


def test_cells_may_hold_any_separator():
    text = 'name,q1\nAda,"f(a, b);\n""c"""\nBo,||x||^2 + 2 b; 3\nCy,||y|| ; 4\n'
    rows = parse_table(text, "answers").rows
    assert [row.cell(1) for row in rows] == ["q1", 'f(a, b);\n"c"', "||x||^2 + 2 b; 3", "||y|| ; 4"]
    assert rows[-1].number == 4


def test_a_sheet_by_name(tmp_path):
    (path := tmp_path / "book.xlsx").write_bytes(workbook(One=[[1, 2]], Two=[[3.0]]))
    assert read_table(path, "Two").rows[0].cells == ("3",)
    with pytest.raises(InputError, match="'One', 'Two'"):
        read_table(path, "Three")


@pytest.mark.parametrize(
    "text", ["(1, 2) +\n(3, -4) -", "[1,2], +1; [3,-4], -1", "1,2:+ (3,-4):-", "```csv\nu,v,y\n1,2,1\n3,-4,0\n```\n"]
)
def test_pasted_points(text):
    X, y = parse_data(text, "the box")
    assert (X.tolist(), y.tolist()) == ([[1, 2], [3, -4]], [1, -1])
