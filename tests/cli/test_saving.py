"""What `export` and `concepts --export` do to the place that they are given."""

import os
import resource

import pytest

from aboutness.cli.saving import save
from aboutness.errors import InputError


def test_a_write_that_fails_leaves_the_earlier_file(tmp_path):
    (file := tmp_path / "saved.zip").write_bytes(b"earlier")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, limits[1]))  # As a disk that fills up.
    try:
        with pytest.raises(InputError, match="Cannot write"):
            save(str(file), bytes(2_000_000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(tmp_path.iterdir()) == [file] and file.read_bytes() == b"earlier"


@pytest.mark.parametrize("name", ["folder", "missing/saved.zip"])
def test_a_place_that_cannot_be_written_is_left_clean(tmp_path, name):
    (folder := tmp_path / "folder").mkdir()
    with pytest.raises(InputError, match="Choose another place"):
        save(str(tmp_path / name), b"new")
    assert list(tmp_path.rglob("*")) == [folder]


def test_a_file_keeps_its_mode_and_its_links(tmp_path):
    (file := tmp_path / "saved.zip").touch(0o600)
    (link := tmp_path / "latest.zip").symlink_to(file)
    save(str(link), b"new")
    assert link.is_symlink() and file.read_bytes() == b"new" and file.stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        save(str(pipe), b"new")
        assert reader.read() == b"new" and pipe.is_fifo()
