"""What the page can ask for. A job takes the fields of a form, all of them text, and never opens a file."""

from __future__ import annotations

import traceback
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import novikoff as nk
from novikoff.documents.arrangement import PAGE
from novikoff.documents.html import to_html_fragment
from novikoff.documents.inline import math, text
from novikoff.documents.latex import to_latex_fragment
from novikoff.documents.markdown import to_markdown
from novikoff.documents.model import Bullets, Document, Inline, Paragraph, Strong
from novikoff.documents.typeset import typeset
from novikoff.files import as_text
from novikoff.page.wording import problem, reworded
from outcomes.errors import InputError
from outcomes.room import room

Fields = Mapping[str, str]
Reply = dict[str, Any]

_OPTIMA = ("minimiser", "maximiser")


@room
def answer(job: str, fields: Fields) -> Reply:
    """The job's reply, or its error with the place in the user's text."""
    try:
        return JOBS[job](defaultdict(str, fields))
    except InputError as error:
        return {"error": problem(error)}
    except Exception as error:
        traceback.print_exc()
        return {"error": {"cause": "This is a fault in novikoff, and no verdict on your input.", "hint": repr(error)}}


def warm_up() -> None:
    """Load what most requests need, before the first one comes."""
    answer("derive", {"formula": "x^T x"})


def _html(document: Document, fields: Fields) -> str:
    """The document, laid out for the width that the page has."""
    ems = int(fields["ems"][:3]) if fields["ems"].isdecimal() else PAGE
    return to_html_fragment(reworded(document), max(16, min(ems, 60)), level=2)


def _constraints(fields: Fields) -> str:
    lines = fields["constraints"].splitlines() if fields["find"] in _OPTIMA else []
    return "; ".join(line.strip(" ;") for line in lines if line.strip(" ;"))


def _read(fields: Fields) -> Reply:
    from proofs.optima.posing import read_problem
    from symbolic.formula import as_formula
    from symbolic.printing.readings import readings
    from symbolic.terms.binders import Sense

    wrt = fields["wrt"].strip() or None
    if fields["find"] in _OPTIMA:  # constraints tell of shapes too, and there may be several unknowns
        sense: Sense = "min" if fields["find"] == "minimiser" else "max"
        formula = read_problem(fields["formula"], sense, wrt, fields["given"], _constraints(fields)).asked
    else:
        formula = as_formula(fields["formula"], fields["given"], wrt)
    sentences = [*readings(formula.glossary, formula.node), *formula.glossary.notes]
    sentences = [] if _constraints(fields) else sentences
    names: list[Inline] = [piece for sentence in sentences for piece in [*text(sentence), "; "]]
    blocks = [Paragraph([Strong("Read as "), math(formula)]), Paragraph(names[:-1])]
    return {"html": _html(Document("", blocks), fields)}


def _shown(document: Document, on_page: Document, status: str, fields: Fields) -> Reply:
    document = reworded(document)
    if fields["format"] == "pdf":
        return {"pdf": b64encode(typeset(document, "pdf")).decode()}
    copies = {"latex": to_latex_fragment(document, str), "markdown": to_markdown(document)}
    return {"html": _html(on_page, fields), "status": status, **copies}


def _derive(fields: Fields) -> Reply:
    formula, wrt, given = fields["formula"], fields["wrt"].strip() or None, fields["given"]
    found: nk.Derivation
    if fields["find"] in _OPTIMA:
        optimise = nk.minimize if fields["find"] == "minimiser" else nk.maximize
        found = optimise(formula, wrt, given, _constraints(fields), bool(fields["dual"]))
    else:
        order = 2 if fields["find"] == "hessian" else None
        found = nk.derive(formula, wrt, given, order, fields["method"] or "differentials")
    document = found.document()
    # The page already has the reading of the names, above the steps, but not of those in constraints.
    names = None if _constraints(fields) else next((b for b in document.blocks if isinstance(b, Bullets)), None)
    on_page = Document(document.title, [block for block in document.blocks if block is not names])
    reply = _shown(document, on_page, found.status, fields)
    if found.result:
        with suppress(InputError):  # the page then offers no NumPy
            reply["numpy"] = found.result.to_numpy(
                fields["find"] if fields["find"] in ("hessian", *_OPTIMA) else "gradient"
            )
    return reply


def _check(fields: Fields) -> Reply:
    found: nk.Chain | nk.Verdict | nk.Proof
    if fields["mode"] == "theorem":
        from novikoff.proving import prove_text

        # Where dollars mark the formulas, all else is prose.
        written = fields["theorem"]
        found = prove_text(written)
    elif fields["mode"] == "steps":
        found = nk.check_steps(fields["steps"], given=fields["given"])
    else:
        found = nk.check(fields["answer"], fields["reference"], given=fields["given"])
    document = found.document()
    return _shown(document, document, found.status, fields)


def _decode(fields: Fields) -> Reply:
    """The text of a file's bytes, as the command line would read it."""
    try:
        content = b64decode(fields["bytes"], validate=True)
    except ValueError:
        raise InputError("the file did not arrive whole") from None
    return {"text": as_text(content, "this file")}


def _homework(fields: Fields) -> Reply:
    from novikoff.homework import check_text

    report = check_text(fields["text"], fields["given"], format=fields["kind"])
    document = Document("Check of homework", report.document().blocks)
    return _shown(document, document, report.status, fields)


def _perceptron(fields: Fields) -> Reply:
    from novikoff.page.stepping import step_through

    scenes, summary = step_through(fields["points"], offset=bool(fields["offset"]))
    return scenes | {"html": _html(summary, fields)}


JOBS: dict[str, Callable[[Fields], Reply]] = {
    "read": _read,
    "derive": _derive,
    "check": _check,
    "decode": _decode,
    "homework": _homework,
    "perceptron": _perceptron,
}
