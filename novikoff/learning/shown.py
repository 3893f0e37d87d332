"""What the results on labelled points share: their plots, their source, and how their points are numbered."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from novikoff.documents.model import Block, Document, Figure, Paragraph, Text
from novikoff.files import FilePath
from novikoff.results import Result

if TYPE_CHECKING:
    import matplotlib.figure

    from novikoff.data import Dataset

_NAMED = 8  # points that a sentence lists


class Plotted(Result):
    """A result with a picture."""

    @abstractmethod
    def figure(self) -> matplotlib.figure.Figure:
        """The picture, as a Matplotlib figure that pyplot does not know of."""

    def plot(self, path: FilePath | None = None) -> matplotlib.figure.Figure:
        """The picture. With a path it is also saved, as .png, .pdf or .svg."""
        from novikoff.plots.saving import save_plot

        figure = self.figure()
        if path is not None:
            save_plot(figure, path)
        return figure


@dataclass(frozen=True, eq=False)
class OnPoints(Plotted):
    """A result about labelled points. They are numbered from 0, or from 1 where a command read them."""

    _source: Dataset | None = field(default=None, repr=False, kw_only=True)

    def read_from(self, source: Dataset) -> Self:
        """This result as a command shows it: with how its data were read, and with points numbered from 1."""
        return replace(self, _source=source)

    @property
    def first(self) -> int:
        """The number that the first point is shown with."""
        return int(self._source is not None)

    def renumbered(self, points: Iterable[int]) -> list[int]:
        """The numbers that these points are shown with."""
        return [i + self.first for i in points]

    def named(self, points: Iterable[int]) -> str:
        """Such as `points 1, 2 and 5`."""
        numbers = [str(i) for i in self.renumbered(points)]
        if len(numbers) > _NAMED:
            numbers[_NAMED - 1 :] = [f"{len(numbers) - _NAMED + 1:,} more"]
        return f"points {', '.join(numbers[:-1])} and {numbers[-1]}" if numbers[1:] else f"point {numbers[0]}"

    def page(self, title: Text, blocks: Iterable[Block], caption: str) -> Document:
        """The blocks, after how the data were read and before the picture."""
        reading = [Paragraph(self._source.reading)] if self._source else []
        return Document(title, [*reading, *blocks, Figure(self.figure, caption)])

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | ({"reading": self._source.reading} if self._source else {})
