import pytest

from novikoff.files import decode, write_whole
from outcomes.errors import InputError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_text(encoding, ending):
    text = "# Café ² ×\n" + "\\frac{1}{2} x_{i} &= $y$ \\\\\n" * 200
    assert decode(text.replace("\n", ending).encode(encoding), "a.md") == text


def test_a_binary_file_is_refused():
    with pytest.raises(InputError, match="is not text"):
        decode(b"PK\x03\x04\x14\x00\x00\x00\x08", "a.docx")


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(InputError, match="cannot write"):
        write_whole(tmp_path / "taken", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]
