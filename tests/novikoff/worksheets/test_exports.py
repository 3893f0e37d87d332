import csv
from pathlib import Path

import pytest

import novikoff as nk

PROMPT, RIGHT = "Find the gradient of the quadratic form.", "A x + A^T x"

EXPORTS = {
    "Canvas": f"""name,id,sis_id,section,section_id,submitted,attempt,71: {PROMPT},4.0,72: Run it.,1.0,n correct,score
Ann Lee,11,s1,A,7,2026-01-05 10:00:00 UTC,1,{RIGHT},0.0,-3 2,0.0,0,0.0
Bo Wu,12,s2,A,7,2026-01-05 10:00:00 UTC,1,,0.0,-3 2,0.0,0,0.0""",
    "Canvas, new": f"""Name,ID,SISID,Attempt,ItemID,ItemType,Run it.,EarnedPoints,ItemID,ItemType,{PROMPT},EarnedPoints
Ann Lee,11,s1,1,5,essay,-3 2,0,6,essay,{RIGHT},0
Bo Wu,12,s2,1,5,essay,-3 2,0,6,essay,,0""",
    "Moodle": f"""Surname,First name,Email address,State,Grade/5.00,Response 1,Response 2
Lee,Ann,ann@example.org,Finished,0.00,{RIGHT},-3 2
Wu,Bo,bo@example.org,Finished,0.00,-,-3 2""",
    "Moodle, with the questions": f"""Last name,First name,Email address,Question 1,Response 1,Question 2,Response 2
Lee,Ann,ann@example.org,{PROMPT},{RIGHT},Run it.,-3 2
Wu,Bo,bo@example.org,{PROMPT},-,Run it.,-3 2""",
    "Gradescope": f"""First Name,Last Name,Student ID,Question 1.1 Score,Question 1.1 Response,Question 1.2 Response
Ann,Lee,11,,$${RIGHT}$$,"{{""0""=>""-3 2""}}"
Bo,Wu,12,,,-3 2""",
    "Google Forms": f"""Timestamp,Username,Total score,Your name,1. {PROMPT},{PROMPT} [Score],Theta?,Theta? [Score]
2026/01/05 10:00:00 AM EST,ann@example.org,0,Ann Lee,{RIGHT},0,-3 2,0
2026/01/05 10:00:00 AM EST,bo@example.org,0,Bo Wu,,0,-3 2,0""",
}


def written(path):
    return list(csv.reader(Path(path).read_text().splitlines()))


@pytest.mark.parametrize("site", EXPORTS)
def test_an_export_is_marked_as_it_comes(marked, site):
    grades = marked(EXPORTS[site])
    assert [[str(cell) for cell in row[:4]] for row in grades.rows()[1:]] == [
        ["Ann Lee", "4", "1", "5"],
        ["Bo Wu", "0", "1", "1"],
    ]
    assert (grades.site, grades.notices) == (site.partition(",")[0], ())
    assert grades.rows()[1][4] in ("11", "ann@example.org") and "matched by" in str(grades)


@pytest.mark.parametrize(
    ("text", "said", "match"),
    [
        (f"Name,Response 1,Response 2\nAnn,-3 2,{RIGHT}", "right for q2, and not for q1", {"q1": 3, "q2": 2}),
        (f"Name,Response 1,Response 2,Response 3\nAnn,I agree,{RIGHT},-3 2", "column 2", {"q1": 3, "q2": "response 3"}),
        (f"Timestamp,Name,Mood,One,Two\n1,Ann,fine,{RIGHT},-3 2", "3 columns of answers for 2", {"q1": 4, "q2": 5}),
    ],
)
def test_an_unsure_match_stops_and_asks(marked, text, said, match):
    with pytest.raises(nk.InputError, match=f"(?s){said}.*--match q1=COLUMN"):
        marked(text)
    assert marked(text, match=match).students[0].total == 5


def test_columns_go_by_their_numbers_and_a_row_of_means_is_no_student(marked):
    grades = marked(f"Name,Response 2,Response 1\nAnn,-3 2,{RIGHT}\nOverall average,0.5,-")
    assert [(student.name, student.total) for student in grades.students] == [("Ann", 5)]


def test_a_student_who_drew_another_question_goes_to_review(marked):
    grades = marked(
        EXPORTS["Moodle, with the questions"] + f"\nNg,Cy,cy@example.org,Find the Hessian.,{RIGHT},Run it.,1"
    )
    assert [(item.student, "Hessian" in item.reason) for item in grades.review] == [("Cy Ng", True)]


def test_totals_are_written_as_the_sites_import_them(marked):
    marked(EXPORTS["Canvas"]).save_gradebook("c.csv", "canvas")
    assert written("c.csv")[:3] == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Discussion <2>"],
        ["Points Possible", "", "", "", "", "5"],
        ["Ann Lee", "11", "s1", "", "A", "5"],
    ]
    marked(EXPORTS["Gradescope"]).save_gradebook("c.csv", "canvas")
    assert written("c.csv")[2][:3] == ["Ann Lee", "", "11"]
    waiting = marked(EXPORTS["Moodle"].replace(",-,", ",A (x,")).save_gradebook("m.csv", "moodle")
    assert written("m.csv") == [["Email address", "Name", "Discussion <2>"], ["ann@example.org", "Ann Lee", "5"]]
    assert [student.name for student in waiting] == ["Bo Wu"]


def test_of_several_attempts_a_person_chooses(marked):
    grades = marked(f"name,id,attempt,q1,q2\nAnn,1,3,,\nAnn,1,2,{RIGHT},\nAnn,1,1,,-3 2")
    with pytest.raises(nk.InputError, match="3 attempts"):
        grades.save_gradebook("c.csv", "canvas")
    for attempt, total in {"first": "1", "best": "4", "last": "0"}.items():
        grades.save_gradebook("c.csv", "canvas", attempt=attempt)
        assert [row[-1] for row in written("c.csv")[2:]] == [total]
