"""Finding the blocks in Markdown. A block that was filled in keeps its commands inside a comment."""

from __future__ import annotations

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from novikoff.notes.blocks import Block, NotesError

_OPENING = "<!-- novikoff: the text up to the end mark is written from this block, anew on each run"
_END = "<!-- novikoff: end -->"


def find_blocks(text: str) -> list[Block]:
    """The fenced `novikoff` blocks, new or filled in. One that is itself quoted in code or in a comment is not one."""
    lines = text.split("\n")
    tokens = [token for token in MarkdownIt().parse(text) if _is_fence(token) or _is_mark(token)]
    blocks = []
    while tokens:
        token = tokens.pop(0)
        assert token.map
        start, end = token.map
        if _is_fence(token):
            blocks.append(_block(token, lines, start, end, start))
            continue
        if token.content.strip() == _END:
            raise NotesError(start + 1, "this end mark belongs to no block")
        closing = tokens.pop(0) if tokens else None
        if not closing or not closing.map or closing.content.strip() != _END:
            raise NotesError(start + 1, f"the end mark of this block, {_END}, is missing")
        inner = MarkdownIt().parse(token.content.partition("\n")[2].rpartition("-->")[0])
        if len(inner) != 1 or not _is_fence(inner[0]) or not inner[0].map:
            raise NotesError(start + 1, "this comment should hold one fenced novikoff block and nothing else")
        blocks.append(_block(inner[0], lines, start, closing.map[1], start + 1 + inner[0].map[0]))
    return blocks


def _is_fence(token: Token) -> bool:
    return token.type == "fence" and token.info.strip().lower() in ("novikoff", "{novikoff}")


def _is_mark(token: Token) -> bool:
    return token.type == "html_block" and token.content.lstrip().startswith((_OPENING, _END))


def _block(fence: Token, lines: list[str], start: int, end: int, fence_line: int) -> Block:
    assert fence.map
    commands = fence.content.split("\n")[:-1]
    if fence.map[1] - fence.map[0] != len(commands) + 2 or (not fence.content.endswith("\n") and fence.content):
        raise NotesError(fence_line + 1, f"this block is never closed by {fence.markup}")
    if re.search("--!?>", fence.content):
        raise NotesError(fence_line + 1, "a block cannot hold -->, since it is kept in a comment")
    lead = re.split("[`~<]", lines[start])[0]
    margin = re.sub(r"[^>\s]", " ", lead)
    kept = [f"{fence.markup}novikoff", *commands, fence.markup, "-->", ""]
    before = [lead + _OPENING, *((margin + line).rstrip() for line in kept)]
    after = [margin.rstrip(), margin + _END]
    return Block(start, end, list(enumerate(commands, start=fence_line + 2)), before, after, margin)
