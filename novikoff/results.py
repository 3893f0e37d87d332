"""What every result can do: print, save, turn into JSON, and display itself in Jupyter."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import fields
from typing import Any, ClassVar, Self

from novikoff.documents.model import Document
from novikoff.files import FilePath
from outcomes.room import room
from outcomes.status import Status

EXIT_CODES: dict[Status, int] = {"proved": 0, "tested": 0, "wrong": 1, "unfinished": 1, "undecided": 3}


class Result(ABC):
    """The face of a lower package's frozen data. A public result inherits from this and from that data's class."""

    json_extras: ClassVar[tuple[str, ...]] = ()  # properties that JSON holds beside the public fields

    @classmethod
    def of(cls, data: Any, **more: Any) -> Self:
        """The public result for a lower package's dataclass."""
        return cls(**{field.name: getattr(data, field.name) for field in fields(data) if field.init} | more)

    @abstractmethod
    def document(self) -> Document:
        """The result as it is shown, in any format."""

    @property
    def exit_code(self) -> int:
        """What the command exits with. A result without a `status` overrides this."""
        return EXIT_CODES[self.status]  # type: ignore[attr-defined]

    @room
    def save(self, path: FilePath) -> None:
        """Write the result in the format of the path's suffix: .md, .tex, .html, .pdf, .svg or .txt."""
        from novikoff.documents.formats import save

        save(self.document(), path)

    @room
    def to_json(self) -> dict[str, Any]:
        """The attributes as JSON values: a formula as its plain text, and an exact number as a string."""
        from novikoff.documents.jsonable import attributes

        return attributes(self)

    @room
    def __str__(self) -> str:
        from novikoff.documents.terminal import output_encoding, to_text

        return to_text(self.document(), encoding=output_encoding())

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        """What IPython shows where it cannot show Markdown."""
        return {"text/plain": str(self)}

    @room
    def _repr_markdown_(self) -> str:
        from novikoff.documents.markdown import to_markdown

        return to_markdown(self.document())
