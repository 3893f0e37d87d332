"""Reading and writing files: any common encoding comes in, and a file goes out whole or not at all."""

from __future__ import annotations

import math
import os
import shutil
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from outcomes.errors import InputError

FilePath = str | os.PathLike[str]

MAX_BYTES = 200_000_000

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


class _Draft(NamedTuple):
    path: FilePath  # as the user wrote it
    target: Path
    new: Path | None  # None if the file is to go


_DRAFTS: ContextVar[list[_Draft] | None] = ContextVar("drafts", default=None)

# Held while files are put in place, and by whoever reads them in order to write them again.
LOCK = threading.RLock()


def read_bytes(path: FilePath) -> bytes:
    """The content of a file, or of standard input for `-`."""
    try:
        if os.fspath(path) == "-":
            content = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with open(path, "rb") as file:
                content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB")
    return content


def as_text(content: bytes, name: FilePath) -> str:
    """Bytes as text, with every line ending a line feed."""
    return decoded(content, name)[0]


def decoded(content: bytes, name: FilePath) -> tuple[str, str]:
    """The same, and the encoding that it was read in."""
    from charset_normalizer import from_bytes

    # Mathematics is noise to the library: its threshold is lifted, and its `best` would take Σ for Î£.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    found = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if found is None or "\0" in (text := str(found)):
        raise InputError(f"{name} is not text in UTF-8, UTF-16 with a byte order mark, or Windows-1252")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), found.encoding


def read_text(path: FilePath) -> str:
    """The text of a file, or of standard input for `-`."""
    return as_text(read_bytes(path), path)


def check_writable(path: FilePath) -> None:
    """Refuse a path at which no file can be made, before any work is done for it."""
    if os.path.isdir(path):
        raise InputError(f"cannot write {path}: it is a folder")
    if not os.path.isdir(folder := Path(path).parent):
        raise InputError(f"cannot write {path}: there is no folder {folder}")


def check_distinct(path: FilePath, sources: Iterable[FilePath]) -> None:
    """Refuse to write over one of the files that are being read."""
    if os.path.exists(path) and any(os.path.exists(source) and os.path.samefile(path, source) for source in sources):
        raise InputError(f"cannot write {path}: it is also an input", hint="Choose another name for the output.")


def write_whole(path: FilePath, content: str | bytes) -> None:
    """Write beside the file and then rename, so that a failure leaves what was there."""
    with together() as drafts, _writing(path):
        target = Path(os.path.realpath(path))
        drafts.append(_Draft(path, target, new := _beside(target)))
        new.write_bytes(content.encode() if isinstance(content, str) else content)
        if target.exists():
            shutil.copymode(target, new)


def delete(path: FilePath) -> None:
    """Remove a file. Within `together`, it goes only once the others are in place."""
    with together() as drafts:
        drafts.append(_Draft(path, Path(path).absolute(), None))


@contextmanager
def together() -> Iterator[list[_Draft]]:
    """The files that this thread writes in the block are put in place at its end: all of them, or none."""
    if (outer := _DRAFTS.get()) is not None:
        yield outer
        return
    drafts: list[_Draft] = []
    token = _DRAFTS.set(drafts)
    try:
        yield drafts
        with LOCK:
            _put_in_place(drafts)
    finally:
        _DRAFTS.reset(token)
        _remove(draft.new for draft in drafts if draft.new)


def _put_in_place(drafts: list[_Draft]) -> None:
    # Nothing can fail after the last file, so it needs no copy.
    copies = {draft.target: _beside(draft.target) for draft in drafts[:-1] if draft.target.exists()}
    placed: set[Path] = set()
    try:
        for target, copy in copies.items():
            with _writing(target):
                shutil.copy2(target, copy)
        for draft in drafts:
            with _writing(draft.path):
                draft.new.replace(draft.target) if draft.new else draft.target.unlink(missing_ok=True)
            placed.add(draft.target)
    except BaseException:
        for target in placed:
            with suppress(OSError):  # a copy that cannot be put back is at least kept
                copies.pop(target).replace(target) if target in copies else target.unlink()
        raise
    finally:
        _remove(copies.values())


def _beside(target: Path) -> Path:
    return target.parent / f".{uuid4().hex}.part"


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


@contextmanager
def _writing(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
