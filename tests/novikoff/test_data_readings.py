"""Labels, headers and columns that have a second, unnatural reading."""

import pandas as pd
import pytest

import novikoff as nk

XOR = "0 0 -1\n0 1 1\n1 0 1\n1 1 -1\n"
XOR_POINTS = [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1]


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "points").write_text(text, encoding="utf-8")
        return tuple(part.tolist() for part in nk.read_data(tmp_path / "points", **options))

    return read


def labelled(*labels):
    return "x\tlabel\n" + "".join(f"{k + 5}\t{label}\n" for k, label in enumerate(labels))


@pytest.mark.parametrize(
    ("plus", "minus"),
    [
        ("$+1$", "$-1$"),
        ("**+1**", "**−1**"),
        (r"$\mathbf{+1}$", r"\(-1\)"),
        ("+ve", "-ve"),
        ("(+)", "(-)"),
        ("'+'", "'-'"),
        ("'+1", "'-1"),
        ("+1;", "-1];"),
        ("y=+1", "y=-1"),
        ("A+", "A-"),
        ("+1 (spam)", "-1 (ham)"),
        ("tensor(1.)", "tensor(-1.)"),
        ("✓", "✗"),
        ("1", "(1)"),
        ("0", "-1"),
        ("N", "F"),
        ("class-2", "class-1"),
        ("M", "F"),
    ],
)
def test_which_label_is_positive(read, plus, minus):
    assert read(labelled(plus, minus))[1] == [1, -1]
    assert read(labelled(minus, plus))[1] == [-1, 1]


@pytest.mark.parametrize(
    ("labels", "y"),
    [
        ("+ +1", [1, 1]),
        ("- -1", [-1, -1]),
        ("yes Y", [1, 1]),
        ("True 1 false 0", [1, 1, -1, -1]),
        ("+ +1 - **-1**", [1, 1, -1, -1]),
    ],
)
def test_spellings_of_one_sign_are_one_class(read, labels, y):
    assert read(labelled(*labels.split()))[1] == y
    assert nk.read_data(" ".join(f"1,2:{label}" for label in labels.split())).y.tolist() == y


def test_picking_a_class_picks_its_spellings(read):
    assert read(labelled("yes", "Y", "no"), negative="yes")[1] == [-1, -1, 1]
    assert read(labelled("1", "2", "+"), positive="+")[1] == [-1, -1, 1]
    assert read(labelled("Y", "1"), positive="Y")[1] == [1, -1]


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("x1,x2,label\n1,1,Y\n0,0,N\n2,2,N", ([[1, 1], [0, 0], [2, 2]], [1, -1, -1])),
        ("0,1,Y\n0,0,N\n2,2,N", ([[0, 1], [0, 0], [2, 2]], [1, -1, -1])),
        ("label,a,b\nY,1,1\nN,0,0", ([[1, 1], [0, 0]], [1, -1])),
        ("5,1,target\n0,0,clutter", ([[5, 1], [0, 0]], [1, -1])),
        ("0,1,y\n5,1,dog\n0,0,cat", ([[5, 1], [0, 0]], [1, -1])),
        ("0,1,2\n5.0,1.0,1.0\n3.0,2.0,1.0", ([[5, 1], [3, 2]], [1, 1])),
        (",0,1\n0,1.5,1\n1,2.5,0", ([[1.5], [2.5]], [1, -1])),
        ("0,1\n1,-1\n2,1", ([[0], [1], [2]], [1, -1, 1])),
        ("x1,label\n0,1\n1.5,1\n2.5,0", ([[0], [1.5], [2.5]], [1, 1, -1])),
        ("# two class data\na b out\n" + XOR, XOR_POINTS),
        ("# label x1 x2\n1 2 0\n-1 3 1", ([[2, 0], [3, 1]], [1, -1])),
        ("class age smoker\n1 20 0\n-1 30 1", ([[20, 0], [30, 1]], [1, -1])),
        ("# label height weight\n1 170 60\n-1 180 90", ([[170, 60], [180, 90]], [1, -1])),
    ],
)
def test_a_point_is_no_header(read, text, points):
    assert read(text) == points


@pytest.mark.parametrize(
    "remark", ["# two class data", "# XOR target function", "# label is last", "Two class problem"]
)
def test_a_remark_does_not_choose_the_labels(read, remark):
    with pytest.raises(nk.InputError, match=r"(?s)row 1: these words may be a header.*--label 3"):
        read(f"{remark}\n{XOR}")
    assert read(f"{remark}\n{XOR}", label=3) == XOR_POINTS


def test_numbers_for_names_in_a_workbook(tmp_path):
    frame, path = pd.DataFrame([[3, 1], [2, 1], [-1, 0]]), tmp_path / "points.xlsx"
    frame.to_excel(path, index=False)
    with pytest.raises(nk.InputError, match="row 1: 0, 1 may be a point, or the header"):
        nk.read_data(path)
    frame.to_excel(path)
    assert nk.read_data(path).X.tolist() == [[3], [2], [-1]]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (labelled("Y", "1"), "two spellings of [+]1"),
        (labelled("+", "0", "-"), "two classes are needed"),
        ("0,1\n1.5,1\n2.5,1\n-1.0,0", "may be a point, or the header"),
        ("row,seat,label\n0,0,1\n1,2,-1\n4,2,1", "'row'.* does not count the rows, and whether"),
        ("NO,CO,label\n12,2,1\n31,1,-1\n7,5,1", "'NO'.* does not count the rows"),
        ("# Sample training data\n1 0 -1\n2 0 -1\n3 0 1", "only if the words above it are a header"),
        ("x1,x2,y\npi,sqrt(2),+\n1,2,-", "row 2, column 1: 'pi' is not a number"),
        ("1,0:+\n3,0", "row 2: point 1 needs"),
        ("1;2:+\n3;4:-", "row 1: point 1: .1;2. is not"),
    ],
)
def test_a_second_reading_is_named(read, text, said):
    with pytest.raises(nk.InputError, match=said):
        read(text)


@pytest.mark.parametrize(
    "cells",
    [
        "np.float64(2.0);np.float64(-3.0)",
        "tensor(2.);tensor(1.)",
        "sqrt(2);pi",
        "USD 170;USD 95",
        "R$5;R$9",
        "pH 7;pH 4",
    ],
)
def test_numbers_that_open_with_a_letter_are_not_skipped(read, cells):
    text = "a,b,y\n1,{},1\n2,{},-1".format(*cells.split(";"))
    with pytest.raises(nk.InputError, match=r"(?s)row 2, column 2: .* is not a number.*--ignore 2"):
        read(text)
    assert read(text, ignore="b") == ([[1], [2]], [1, -1])


@pytest.mark.parametrize(
    "column",
    [
        "who;P170;P95",
        "who;S-12;S-40",
        "file;img1.png;img7.png",
        "name;Ada 7;Ada 2",
        "who;Cat 1;Cat 2",
        "No;4;9",
        "id;[1];[2]",
    ],
)
def test_names_with_numbers_in_them_are_skipped(read, column):
    assert read("{},a,y\n{},1,1\n{},-2,-1".format(*column.split(";"))) == ([[1], [-2]], [1, -1])


@pytest.mark.parametrize(("header", "options"), [("row,col", {}), ("i,j", {}), ("row,seat", {"keep": "row"})])
def test_a_place_on_a_grid_is_a_coordinate(read, header, options):
    assert read(f"{header},label\n0,0,1\n1,2,-1\n2,2,1", **options)[0] == [[0, 0], [1, 2], [2, 2]]


@pytest.mark.parametrize(
    "text", ["1,0:+\n2,0:+\n-1,0:-\n", "1,0:+ 2,0:+ -1,0:-", "Week 3\n(1, 0) +1\n(2, 0) +1  # far\n# next\n(−1, 0) -1"]
)
def test_typed_points_in_a_file(read, text):
    assert read(text) == ([[1, 0], [2, 0], [-1, 0]], [1, 1, -1])
