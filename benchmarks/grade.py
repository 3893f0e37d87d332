"""Marking a generated class of 1,000 against one of 100, on one core and on all, and with one pathological answer."""

from __future__ import annotations

import csv
import os
import random
import tempfile
import time
from pathlib import Path

from novikoff.worksheets import Grades, grade, read_worksheet
from novikoff.worksheets.judging import cores

RUNS = 2

# A question's keys, and its usual answers from the commonest down. A student's own slip puts numbers in the last.
QUESTIONS = [
    (
        "given = 'A: n x n; x: n'\nreference = 'grad_x(x^T A x)'",
        ["(A + A^T) x", "2 A x", "A x + A^T x", "A x", "x^T (A + A^T)", "A x + x A", "A^T x + A x + A x - A x"],
        "{} A x + {} A^T x",
    ),
    (
        "given = 'X: n x d; w: d; y: n'\nreference = 'grad_w(||X w - y||^2)'\ncredit = { factor = 0.5 }",
        ["2 X^T (X w - y)", "2 X^T X w - 2 X^T y", "X^T (X w - y)", "2 (X w - y)", "2 X^T (y - X w)", "2 X (X w - y)"],
        "{} X^T X w - {} X^T y",
    ),
    (
        "given = 'x: d; w: d; y: scalar signs'\nreference = 'grad_w(log(1 + exp(-y w^T x)))'",
        ["-y x / (1 + exp(y w^T x))", "-y sigmoid(-y w^T x) x", "y x / (1 + exp(y w^T x))", "x / (1 + exp(-y w^T x))"],
        "-{} y x / ({} + exp(y w^T x))",
    ),
    (
        "given = 'A: m x n; B: n x m'\nreference = 'grad_A(tr(A B))'\ncredit = { layout = 1 }",
        ["B^T", "B", "A B", "tr(B)"],
        "{} B^T + {} A",
    ),
    (
        "ask = 'minimizer'\ngiven = 'X: n x d; lambda: scalar positive'\n"
        "reference = 'argmin_w(||X w - y||^2 + lambda ||w||^2)'",
        ["(X^T X + lambda I)^-1 X^T y", "(X^T X + lambda)^-1 X^T y", "(X^T X - lambda I)^-1 X^T y", "(X^T X)^-1 X^T y"],
        "({} X^T X + {} lambda I)^-1 X^T y",
    ),
    (
        "ask = 'chain'\ngiven = 'x: n; a: n'\nreference = 'grad_x(||x - a||^2)'",
        ["grad_x(x^T x - 2 a^T x + a^T a) = 2 x - 2 a", "grad_x(x^T x - a^T x + a^T a) = 2 x - a", "2 (x - a)"],
        "grad_x(x^T x - 2 a^T x + a^T a) = {} x - {} a",
    ),
    (
        "given = 'z: n'\nreference = 'jac_z(softmax(z))'",
        ["diag(softmax(z)) - softmax(z) softmax(z)^T", "diag(softmax(z))", "softmax(z) .* (1 - softmax(z))"],
        "{} diag(softmax(z)) - {} softmax(z) softmax(z)^T",
    ),
    (
        "ask = 'theta'\nX = [[1, 2], [-1, -1], [1, -2]]\ny = [1, 1, -1]",
        ["[-3, 2]", "(-3, 2)", "[3, -2]", "[-1, 2]"],
        "[-{}, {}]",
    ),
    (
        "ask = 'boundary'\nX = [[1, 2], [2, 0], [0, 0]]\ny = [1, 1, -1]\noffset = true",
        ["[1, 2, -1]", "x_1 + 2 x_2 = 1", "[1, 2]"],
        "{} x_1 + {} x_2 = 1",
    ),
    (
        "ask = 'separability'\nX = [[0, 0], [0, 1], [1, 0], [1, 1]]\ny = [-1, 1, 1, -1]\noffset = true",
        ["no", "not separable", "yes"],
        "[{}, {}, -1]",
    ),
]

# The costliest answers that were found, each by the position of its question.
PATHOLOGICAL = [
    (0, " ".join(["(A + A^T + A A^T + A^T A + I)^9"] * 40) + " x"),
    (0, " + ".join(f"{k} A^{k % 9 + 1} x" for k in range(330))),
    (0, " -> ".join(f"(A + A^T) x + {k} x - {k} x" for k in range(120))),
    (0, "grad_x(||" * 8 + "x" + "||^4)" * 8),
    (0, "(" * 20 + "A" + " + I)^-1" * 20 + " x"),
    (4, " + ".join(f"(X^T X + {k} lambda I)^-1 X^T y" for k in range(110))),
    (5, " = ".join(f"{k} x - {k + 1} a" for k in range(199))),
    (5, " = ".join(f"grad_x(||x - a||^{k + 2} log(||x||))" for k in range(12))),
    (7, " = ".join(f"[exp(1), {k}-{k}]" for k in range(500))),
]


def write_worksheet(path: Path) -> Path:
    entries = (f"[[question]]\nid = 'q{k}'\n{keys}\n" for k, (keys, _, _) in enumerate(QUESTIONS, 1))
    path.write_text("title = 'A generated class'\n" + "".join(entries), encoding="utf-8")
    return path


def answer(usual: list[str], slip: str, chance: random.Random) -> str:
    """One answer in five is the student's own slip, a few are blank or cut off, and spacing is a matter of taste."""
    luck = chance.random()
    if luck < 0.03:
        return ""
    if luck < 0.23:
        return slip.format(chance.randint(1, 30), chance.randint(1, 30))
    (text,) = chance.choices(usual, [0.4**rank for rank in range(len(usual))])
    if luck < 0.24:
        return f"({text}"
    for sign in "+-,":
        text = text.replace(f"{sign} ", sign) if chance.random() < 0.3 else text
    return text


def write_class(path: Path, students: int, extra: tuple[int, str] | None = None) -> Path:
    """A seeded class, whose first student gives the answer `extra` to one question."""
    chance = random.Random(students)
    rows = [[f"student {k}", *(answer(usual, slip, chance) for _, usual, slip in QUESTIONS)] for k in range(students)]
    if extra:
        rows[0][extra[0] + 1] = extra[1]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["student", *(f"q{k}" for k in range(1, len(QUESTIONS) + 1))], *rows])
    return path


def timed(sheet: Path, answers: Path, jobs: int | None) -> tuple[float, Grades]:
    """The least processor time, of all processes, in which a class is marked and the marks written."""
    times = []
    for _ in range(RUNS):
        start = sum(os.times()[:4])
        grades = grade(sheet, answers, jobs=jobs, progress=True)
        grades.save(answers.with_name("marks.csv"))
        times.append(sum(os.times()[:4]) - start)
    return min(times), grades


def worst(sheet: Path) -> tuple[int, str]:
    """The pathological answer that takes longest."""
    questions = read_worksheet(sheet).questions

    def cost(answer: tuple[int, str]) -> float:
        start = time.process_time()
        questions[answer[0]].judge(answer[1])
        return time.process_time() - start

    return max(PATHOLOGICAL, key=cost)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sheet = write_worksheet(folder / "sheet.toml")
        small, large = (write_class(folder / f"{size}.csv", size) for size in (100, 1000))
        extra = worst(sheet)
        runs = {
            "100 students": timed(sheet, small, None),
            "1,000 students, all cores": timed(sheet, large, None),
            "1,000 students, one core": timed(sheet, large, 1),
            "100, one answer pathological": timed(sheet, write_class(folder / "odd.csv", 100, extra), None),
        }
    base, shared, single, odd = runs.values()
    assert shared[1].students == single[1].students, "the marks depend on the number of processes"
    assert odd[1].students[1:] == base[1].students[1:], "one answer changed the marks of others"
    print(f"{len(QUESTIONS)} questions, {cores()} cores")
    for what, (seconds, grades) in runs.items():
        print(f"{what:30} {grades.judged:6,} distinct answers {seconds:6.2f} s {seconds / base[0]:6.2f} x the first")
    print(f"The worst answer, {extra[1][:40]}..., is {odd[1].students[0].marks[f'q{extra[0] + 1}'].status}.")


if __name__ == "__main__":
    main()
