"""Reading and writing files: any common encoding comes in, and a file goes out whole or not at all."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from outcomes.errors import InputError

FilePath = str | os.PathLike[str]

MAX_BYTES = 200_000_000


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


def decode(content: bytes, name: FilePath) -> str:
    """Bytes as text, with every line ending a line feed. Valid Unicode is never taken for anything else."""
    from json import detect_encoding

    for encoding in (detect_encoding(content), "cp1252"):
        with suppress(UnicodeDecodeError):
            if "\0" not in (text := content.decode(encoding)):
                return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252")


def read_text(path: FilePath) -> str:
    """The text of a file, or of standard input for `-`."""
    return decode(read_bytes(path), path)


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
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
