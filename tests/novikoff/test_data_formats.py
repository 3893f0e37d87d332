"""Files that could be taken for other points than they hold."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import novikoff as nk
from numeric.least_squares import fit

POINTS = [[1, 2], [2, 0], [3, 5]], [1, -1, 1]
OCTAVE = "# Created by Octave 9.2.0\n# name: {}\n# type: matrix\n# rows: 3\n# columns: {}\n{}\n\n"
ARFF = "% a comment\n@RELATION r\n@attribute 'a b' real\n@attribute c numeric\n@attribute kind {no, 'yes'}\n@data\n"
XOR = "{},x1,x2,y\n1,0,0,-1\n2,1,1,-1\n3,0,1,1\n4,1,0,1\n"


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "points").write_text(text)
        return tuple(part.tolist() for part in nk.read_data(tmp_path / "points", **options))

    return read


@pytest.mark.parametrize(
    "text",
    [
        OCTAVE.format("D", 3, " 1 2 1\n 2 0 -1\n 3 5 1"),
        OCTAVE.format("y", 1, " 1\n -1\n 1") + OCTAVE.format("X", 2, " 1 2\n 2 0\n 3 5"),
        "# my data\n1 2 1\n2 0 -1\n3 5 1",
        "+1 1:1 2:2 # first\n-1 qid:4 1:2\n+1 1:3 2:5",
        "1 0:1 1:2\n0 0:2\n1 0:3 1:5",
        ARFF + "1,2,yes\n{0 2}\n3, 5, 'yes' % last",
        "i,x1,x2,label\n3.0,1,2,1\n1.0,2,0,0\n2.0,3,5,1",
        "x1,x2,id,label\n1,2,70,1\n2,0,40,0\n3,5,90,1",
    ],
)
def test_a_format_gives_its_points(read, text):
    assert read(text) == POINTS


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("+1 1:1 2:2\n-1 1:2 oops", "row 2: a line of LIBSVM"),
        ("+1 1:1 1:2\n-1 1:2", "row 1: an index comes twice"),
        ("+1 999999999:1\n-1 1:2", "over the limit"),
        (ARFF + "1,?,yes\n2,0,no", r"row 7, column 2: the value is missing"),
        ("# name: s\n# type: string\n# elements: 1\nab", "Octave's string is not read"),
        ("id,diagnosis,r,t\n91,M,18,10\n92,B,12,14\n93,M,19,21", "--label diagnosis"),
        ("x,y,out\n0,0,0\n0,1,1\n1,0,1\n1,1,0", "the label could be"),
        ("a,b,y\n1,True,1\n2,,0\n4,False,1", "row 3, column 2: the cell is empty"),
    ],
)
def test_a_fault_is_named(read, text, said):
    with pytest.raises(nk.InputError, match=said):
        read(text)


@pytest.mark.parametrize(
    ("text", "X"),
    [
        ("age,smoker,label\n30,True,1\n30,False,0", [[30, 1], [30, 0]]),
        ("30,TRUE,1\n30,FALSE,0", [[30, 1], [30, 0]]),
        ("a,b,label\nTrue,True,True\nFalse,True,False", [[1, 1], [0, 1]]),
        ("a,b,label\nTrue,True,1\nFalse,True,0", [[1, 1], [0, 1]]),
    ],
)
def test_true_and_false_are_coordinates(read, text, X):
    assert read(text) == (X, [1, -1])


def test_a_column_that_counts_the_rows_is_dropped_by_its_name_or_asked_about(read):
    xor = [[0, 0], [1, 1], [0, 1], [1, 0]]
    assert (
        read(XOR.format("i"))[0] == read(XOR.format("Sample no"))[0] == read(XOR.format("day"), ignore="day")[0] == xor
    )
    with pytest.raises(nk.InputError, match=r"(?s)'day'\) counts the rows.*--keep 1"):
        read(XOR.format("day"))
    assert read(XOR.format("day"), keep="day")[0][3] == read(XOR.format("x0"))[0][3] == [4, 1, 0]
    assert read("day,x,y\n1,1,1\n2,-1,-1\n3,1,1")[0][1] == [2, -1]  # separable either way


def test_a_category_is_not_dropped_if_the_verdict_depends_on_it(read):
    text = "age,sex,y\n30,m,1\n30,f,0\n40,m,1\n40,f,0"
    with pytest.raises(nk.InputError, match="holds words that repeat"):
        read(text)
    assert read(text, keep="sex")[0][:2] == [[30, 1, 0], [30, 0, 1]]


def test_a_workbook_shows_its_merged_cells_and_unsaved_formulas(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "points.xlsx"
    for row in ([1, 2, "a"], [3, 4], [5, 7, "b"]):
        book.active.append(row)
    book.active.merge_cells("C1:C2"), book.save(path)
    assert nk.read_data(path).y.tolist() == [-1, -1, 1]
    book.active["B2"] = "=A2+1"
    book.save(path)
    with pytest.raises(nk.InputError, match=r"row 2, column 2: the formula =A2\+1 has no saved value"):
        nk.read_data(path)
    assert nk.read_data(path, ignore=[2]).X.tolist() == [[1], [3], [5]]


@pytest.mark.parametrize("other", [[0.5, 0.5], np.array([1, 1], dtype="uint64")])
def test_the_integers_of_a_data_frame_stay_exact(other):
    frame = pd.DataFrame({"t": [2**60, 2**60 + 1], "u": other})
    assert nk.separability(frame, [1, -1], offset=True).separable


@pytest.mark.parametrize("offset", [False, True])
def test_floats_too_small_to_multiply_are_refused(offset):
    X = np.array([[1e-200, 0], [-1e-200, 1e-200]])
    with pytest.raises(nk.InputError, match="underflow"):
        nk.perceptron(X, [1, -1], offset)


@pytest.mark.parametrize("copies", [1, 2])
def test_a_fit_with_an_offset_survives_a_timestamp(copies):
    times = 1_700_000_000_000 + np.arange(3000) % 4
    X, y = np.column_stack([times] * copies), np.where(times % 4 > 1, 1, -1)
    rough, exact = fit(X.astype(float), y, True), fit(X, y, True)
    assert (rough.rank, rough.separates) == (2, True)
    assert rough.solution == pytest.approx(exact.solution.astype(float), rel=1e-9)
