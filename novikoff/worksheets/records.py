"""A hidden file that says what was written beside it, so that a rerun can tell a person's work from its own."""

from __future__ import annotations

import json
import os
from hashlib import sha256
from typing import Any

from novikoff.files import FilePath, read_text, write_whole
from outcomes.errors import InputError

FORMAT = 1


def digest(content: str | bytes) -> str:
    return sha256(content.encode(errors="replace") if isinstance(content, str) else content).hexdigest()[:16]


def read_record(path: FilePath) -> dict[str, Any] | None:
    if not os.path.isfile(path):
        return None
    try:
        record: dict[str, Any] = json.loads(read_text(path))
        version = record["format"]
    except (ValueError, LookupError, TypeError):
        raise damaged(path) from None
    if version != FORMAT:
        raise InputError(f"{path} was written by a later version of novikoff", hint="Upgrade novikoff.")
    return record


def damaged(path: FilePath) -> InputError:
    return InputError(f"{path}, the record of an earlier run, is damaged", hint="Restore it, or delete it.")


def write_record(path: FilePath, **record: Any) -> None:
    write_whole(path, json.dumps({"format": FORMAT, **record}))
