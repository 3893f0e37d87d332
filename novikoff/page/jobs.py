"""What the page can ask for. A job takes the fields of a form, all of them text, and never opens a file."""

from __future__ import annotations

import traceback
from base64 import b64encode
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
from outcomes.errors import InputError
from outcomes.room import room

Fields = Mapping[str, str]
Reply = dict[str, Any]


@room
def answer(job: str, fields: Fields) -> Reply:
    """The job's reply, or its error with the place in the user's text."""
    try:
        return JOBS[job](defaultdict(str, fields))
    except InputError as error:
        return {"error": {"cause": error.cause, "source": error.source, "span": error.span, "hint": error.hint}}
    except Exception as error:
        traceback.print_exc()
        return {"error": {"cause": "This is a fault in novikoff, and no verdict on your input.", "hint": repr(error)}}


def warm_up() -> None:
    """Load what most requests need, before the first one comes."""
    answer("derive", {"formula": "x^T x"})


def _html(document: Document, fields: Fields) -> str:
    """The document, laid out for the width that the page has."""
    ems = int(fields["ems"][:3]) if fields["ems"].isdecimal() else PAGE
    return to_html_fragment(document, max(16, min(ems, 60)), level=2)


def _read(fields: Fields) -> Reply:
    from symbolic.formula import as_formula
    from symbolic.printing.readings import readings

    formula = as_formula(fields["formula"], fields["given"], fields["wrt"].strip() or None)
    sentences = [*readings(formula.glossary, formula.node), *formula.glossary.notes]
    names: list[Inline] = [piece for sentence in sentences for piece in [*text(sentence), "; "]]
    blocks = [Paragraph([Strong("Read as "), math(formula)]), Paragraph(names[:-1])]
    return {"html": _html(Document("", blocks), fields)}


def _shown(document: Document, on_page: Document, status: str, fields: Fields) -> Reply:
    if fields["format"] == "pdf":
        return {"pdf": b64encode(typeset(document, "pdf")).decode()}
    copies = {"latex": to_latex_fragment(document, str), "markdown": to_markdown(document)}
    return {"html": _html(on_page, fields), "status": status, **copies}


def _derive(fields: Fields) -> Reply:
    formula, wrt, given = fields["formula"], fields["wrt"].strip() or None, fields["given"]
    found: nk.Derivation
    if fields["find"] == "minimiser":
        found = nk.minimize(formula, wrt, given)
    else:
        order = 2 if fields["find"] == "hessian" else None
        found = nk.derive(formula, wrt, given, order, fields["method"] or "differentials")
    document = found.document()
    # The page already has the reading of the names, above the steps.
    names = next((block for block in document.blocks if isinstance(block, Bullets)), None)
    on_page = Document(document.title, [block for block in document.blocks if block is not names])
    reply = _shown(document, on_page, found.status, fields)
    if found.result:
        with suppress(InputError):  # the page then offers no NumPy
            reply["numpy"] = found.result.to_numpy(
                fields["find"] if fields["find"] in ("hessian", "minimiser") else "gradient"
            )
    return reply


def _check(fields: Fields) -> Reply:
    found: nk.Chain | nk.Verdict
    if fields["mode"] == "steps":
        found = nk.check_steps(fields["steps"], given=fields["given"])
    else:
        found = nk.check(fields["answer"], fields["reference"], given=fields["given"])
    document = found.document()
    return _shown(document, document, found.status, fields)


def _perceptron(fields: Fields) -> Reply:
    from novikoff.page.stepping import step_through

    scenes, summary = step_through(fields["points"], offset=bool(fields["offset"]))
    return scenes | {"html": _html(summary, fields)}


JOBS: dict[str, Callable[[Fields], Reply]] = {
    "read": _read,
    "derive": _derive,
    "check": _check,
    "perceptron": _perceptron,
}
