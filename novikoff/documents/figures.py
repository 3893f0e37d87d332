"""Plots as bytes, the same on every run."""

from __future__ import annotations

import io
from base64 import b64encode
from collections.abc import Callable
from typing import Literal

from novikoff.documents.model import Figure

Picture = Literal["png", "pdf", "svg"]
Place = Callable[[Figure], str]  # puts a figure somewhere, and gives the address by which a document finds it

_UNDATED: dict[Picture, dict[str, None]] = {
    "png": {"Software": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "svg": {"Date": None, "Creator": None},
}


def picture(figure: Figure, kind: Picture) -> bytes:
    """The content of a picture file."""
    import matplotlib

    content = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "novikoff", "svg.fonttype": "path"}):
        figure.draw().savefig(content, format=kind, dpi=130, bbox_inches="tight", metadata=_UNDATED[kind])
    return content.getvalue()


def embedded(figure: Figure, kind: Picture = "png") -> str:
    """An address that holds the picture itself."""
    media = "svg+xml" if kind == "svg" else kind
    return f"data:image/{media};base64,{b64encode(picture(figure, kind)).decode()}"
