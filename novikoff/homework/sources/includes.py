"""The files that a document may read: those inside its git checkout, or failing that its folder."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from novikoff.files import read_text
from novikoff.homework.sources.tokens import Fault
from outcomes.errors import InputError

MAX_CHARACTERS = 2_000_000  # of a document with all that it includes; a notebook may be larger for its pictures
MAX_SEARCHED = 2_000  # files and folders, when looking for the file that includes a fragment

WHOLE = re.compile(r"(?m)^[^%\n]{0,200}\\document(?:class|style)(?![^\n]{0,200}\{subfiles\})")
_INCLUDE = re.compile(r"\\(?:input|include|subfile|(?:sub)?import\*?\s*\{([^{}\n]*)\})\s*\{?\s*([^{}\s]+)")


class Library:
    """Finds and reads included files. For a document without a path there are none."""

    def __init__(self, path: str | None, name: str = "the document") -> None:
        self.path, self.name = path, path or name
        self.folder = Path(os.path.realpath(os.path.dirname(path or "") or "."))
        folders = [] if path is None else [self.folder, *self.folder.parents]
        self.root = next((folder for folder in folders if os.path.exists(folder / ".git")), self.folder)
        self.document = Path(os.path.realpath(path or "."))
        self.base = self.folder  # where TeX is run
        self.open = [self.document]  # the files being read, each inside the last
        self.used = [self.document] if path else []
        self.characters = 0

    def _allows(self, path: Path) -> bool:
        return path.is_relative_to(self.root) and ".git" not in path.relative_to(self.root).parts

    def find(self, name: str, suffixes: Sequence[str] = (".tex", "")) -> Path:
        if self.path is None:
            raise Fault(f"{name} is not read, as this document was not given as a file")
        folders = (self.base, self.open[-1].parent, *(p for p in self.base.parents if p.is_relative_to(self.root)))
        name = name.strip('"').replace("\0", "")
        paths = [Path(os.path.realpath(folder / (name + suffix))) for folder in folders for suffix in suffixes]
        if found := next((path for path in paths if self._allows(path) and os.path.isfile(path)), None):
            return found
        if not all(map(self._allows, paths[: len(suffixes)])):
            raise Fault(f"{name} is not read, as it lies outside the document's folder or git checkout")
        raise Fault(f"the included file {name} is missing")

    def enter(self, path: Path) -> str:
        """The text of a file, which is open until `leave`."""
        if path in self.open:
            raise Fault(f"{self.label(path)} includes itself, in a cycle")
        try:
            text = read_text(path)
        except InputError as error:
            raise Fault(error.cause.replace(str(path), self.label(path))) from None
        self.count(len(text) + 100)
        self.open.append(path)
        self.used.append(path)
        return text

    def leave(self) -> None:
        self.open.pop()

    def count(self, characters: int) -> None:
        self.characters += characters
        if self.characters > MAX_CHARACTERS:
            raise InputError(f"{self.name} is over the limit of {MAX_CHARACTERS:,} characters")

    def label(self, path: Path) -> str:
        """The path as the user would write it."""
        return os.path.normpath(os.path.join(os.path.dirname(self.path or ""), os.path.relpath(path, self.folder)))

    def host(self) -> Path | None:
        """The outermost file that includes the document, even by a line that is commented out for now."""
        if self.path is None:
            return None
        includers: dict[str, list[tuple[Path, str]]] = {}
        whole = set()
        for path in self._sources():
            try:
                text = read_text(path)
            except InputError:
                continue
            if WHOLE.search(text):
                whole.add(path)
            for folder, name in _INCLUDE.findall(text):
                name = os.path.join(folder, name.removesuffix(".tex") + ".tex")
                includers.setdefault(os.path.basename(name), []).append((path, name))
        chain = [self.document]
        while len(chain) == 1 or chain[-1] not in whole:
            fits = (
                (distance, path not in whole, path)
                for path, name in includers.get(chain[-1].name, ())
                for distance, folder in enumerate(path.parents)
                if path not in chain and Path(os.path.realpath(folder / name)) == chain[-1]
            )
            if not (best := min(fits, default=None)):
                break
            chain.append(best[2])
        return chain[-1] if len(chain) > 1 else None

    def _sources(self) -> Iterator[Path]:
        """The LaTeX files of the document's folder and those above it, and then of the others."""
        above = [folder for folder in (self.folder, *self.folder.parents) if folder.is_relative_to(self.root)]
        seen: set[Path] = set()

        def others() -> Iterator[Path]:
            for folder, inner, _ in os.walk(self.root):
                inner[:] = sorted(name for name in inner if not name.startswith("."))
                yield Path(folder)

        for folder in (*above, *islice(others(), MAX_SEARCHED)):
            for entry in sorted(folder.glob("*.tex")):
                path = Path(os.path.realpath(entry))
                is_small = self._allows(path) and os.path.isfile(path) and path.stat().st_size < MAX_CHARACTERS
                if is_small and path not in seen and len(seen) < MAX_SEARCHED:
                    seen.add(path)
                    yield path
