import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from novikoff.files import as_text, together, write_whole
from outcomes.errors import InputError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_text(encoding, ending):
    text = "# Café ² ×\n" + "\\frac{1}{2} x_{i} &= $y$ \\\\\n" * 200
    assert as_text(text.replace("\n", ending).encode(encoding), "a.md") == text


def test_a_binary_file_is_refused():
    with pytest.raises(InputError, match="is not text"):
        as_text(b"PK\x03\x04\x14\x00\x00\x00\x08", "a.docx")


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(InputError, match="cannot write"):
        write_whole(tmp_path / "taken", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


@pytest.mark.parametrize("text", ["", "x²", "±1", "x\u2019", "Zoë,1", "&=η^T y \u2212 a(η) +\\log b(y) "])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_short_mathematics_is_not_taken_for_another_encoding(text, encoding):
    content = text.encode(encoding, "replace")
    assert as_text(content, "a.md") == content.decode(encoding)


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("bad", ["missing/last.txt", "folder"], ids=["while writing", "while renaming"])
def test_a_failure_among_several_outputs_leaves_all_the_old_ones(tmp_path, bad):
    (tmp_path / "old.txt").write_text("old")
    (tmp_path / "folder").mkdir()
    with pytest.raises(InputError, match="cannot write"), together():
        for name in ("old.txt", "new.txt", bad):
            write_whole(tmp_path / name, "new")
    assert contents(tmp_path) == {"old.txt": "old"}


def test_several_outputs_replace_the_old_ones_and_keep_their_mode(tmp_path):
    (tmp_path / "a").write_text("old")
    (tmp_path / "a").chmod(0o600)
    mode = os.stat(tmp_path / "a").st_mode
    with together():
        write_whole(tmp_path / "a", "1")
        write_whole(tmp_path / "b", "2")
    assert (contents(tmp_path), os.stat(tmp_path / "a").st_mode) == ({"a": "1", "b": "2"}, mode)


def test_threads_that_save_to_one_path_do_not_collide(tmp_path):
    texts = [letter * 100_000 for letter in "abcdefgh" * 8]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda text: write_whole(tmp_path / "same", text), texts))
    assert contents(tmp_path) in [{"same": text} for text in texts]
