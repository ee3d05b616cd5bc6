"""Seeded fuzzing: damaged output is read or refused. It never crashes a reader, and never hangs one."""

import contextlib
import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crg_ci.errors import RepositoryError
from crg_ci.repo import output
from crg_ci.repo.attributes import read_reasons
from crg_ci.repo.output import Delta, Entry
from tests.repo.reading import numbered

SPLINTERS = [b"\0", b"\n", b" ", b"\t", b":", b"\xff", b"9" * 17, b"R", b"U", b"\n@@ ", b"\ndiff --git ", b""]
PATHS = st.binary(min_size=1).map(lambda raw: output.decode_path(raw.replace(b"\0", b"\n:")))


def mutations(data, count=3000):
    chance = random.Random(7)
    for _ in range(count):
        damaged = data
        for _ in range(chance.randint(1, 3)):
            start = chance.randrange(len(damaged) + 1)
            cut = chance.choice([0, 1, 1, 8, len(damaged)])
            damaged = damaged[:start] + chance.choice(SPLINTERS) + damaged[start + cut :]
        yield damaged


def test_a_damaged_diff(repo):
    (repo.path / "link").symlink_to("a")
    repo.commit({"a": numbered(20), "b": numbered(20, "b"), "gone": "x\n"})
    repo.write({"link": None})
    repo.stage({"a": None, "a2": numbered(21), "b": numbered(19, "b") + "end", "gone": None, "link": "y\n"})
    real = output.encode_path(repo.git("diff", "--cached", "-M", "--raw", "-z", "--patch"))
    assert len(output.split_patches(output.parse_raw(real))) == 4
    refused = 0
    for data in mutations(real):
        try:
            diff = output.parse_raw(data)
            patches = output.split_patches(diff)
            edits = [edit for patch in patches for edit in output.parse_edits(patch)]
        except RepositoryError:
            refused += 1
            continue
        assert b"".join(patches) == diff.patches
        assert all(delta.path for delta in diff.deltas)
        assert all(edit.old or edit.new for edit in edits)
    assert 0 < refused < 3000


def test_a_damaged_listing():
    for data in mutations(b"100644 blob 12ab\ta\tb\x00160000 commit 34cd\tsub/m\0"):
        assert all(Entry.from_row(row).path == path for path, row in output.parse_tree(data).items())


@pytest.mark.parametrize(
    ("reader", "real", "expected"),
    [
        (output.read_object, b"12ab blob 5\nab\ncd\n", b"ab\ncd"),
        (output.read_object, b"12ab missing\n", None),
        (output.read_header, b"12ab blob 5\n", ("12ab", 5)),
        (
            read_reasons,
            b"a\0diff\0set\0a\0linguist-generated\0true\0a\0linguist-vendored\0unset\0",
            {"generated": True, "vendored": False},
        ),
    ],
)
def test_a_damaged_reply(reader, real, expected):
    def read(data):
        return reader(io.BufferedReader(io.BytesIO(data), 4))

    assert read(real) == expected
    for end in range(len(real)):
        with pytest.raises(EOFError):
            read(real[:end])
    for data in mutations(real):
        with contextlib.suppress(EOFError, RepositoryError):
            read(data)


@given(PATHS, PATHS)
def test_any_bytes_may_be_a_path(old, new):
    record = output.encode_path(f":100644 100755 12ab 34cd R087\0{old}\0{new}\0")
    delta = Delta(Entry("100644", "12ab", old), Entry("100755", "34cd", new))
    assert output.parse_raw(record * 2).deltas == [delta, delta]
    assert Entry.from_row(output.parse_tree(output.encode_path(f"{delta.new.row}\0"))[new]) == delta.new
