import os
import stat
import subprocess
import sys

import pytest

from cellogic.cells.errors import BadInput
from cellogic.files.atomic import atomic_write


def python(code, *arguments):
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, timeout=120)


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "only copy.xlsx"
    path.write_bytes(b"old")
    return path


def test_an_error_leaves_the_old_file_and_no_draft(old):
    with pytest.raises(KeyboardInterrupt), atomic_write(old) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert old.read_bytes() == b"old" and list(old.parent.iterdir()) == [old]


def test_a_kill_leaves_the_old_file(old):
    code = """if True:
        import os, sys
        from cellogic.files.atomic import atomic_write
        with atomic_write(sys.argv[1]) as file:
            file.write(b"new" * 100_000)
            os.kill(os.getpid(), 9)"""
    assert python(code, old).returncode == -9
    assert old.read_bytes() == b"old"


def test_a_full_disk_leaves_the_old_files(tmp_path):
    paths = [tmp_path / f"out.{suffix}" for suffix in ("xlsx", "csv", "parquet")]
    for path in paths:
        path.write_bytes(b"old")
    code = """if True:
        import resource, sys, pandas, cellogic
        book = cellogic.Workbook({"n": pandas.DataFrame({"n": range(9000)})})
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
        for path in sys.argv[1:]:
            try:
                book.save(path)
            except cellogic.Error as error:
                print(error)"""
    assert python(code, *paths).stdout.splitlines() == [f"Cannot write {path}: File too large." for path in paths]
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == dict.fromkeys(paths, b"old")


def test_permissions_and_links_stay(old):
    old.chmod(0o640)
    link = old.with_name("link.xlsx")
    link.symlink_to(old)
    with atomic_write(link) as file:
        assert all(path.stat().st_mode & 0o007 == 0 for path in old.parent.iterdir())
        file.write(b"new")
    assert link.is_symlink() and old.read_bytes() == b"new" and stat.S_IMODE(old.stat().st_mode) == 0o640


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with atomic_write(pipe) as file:
            file.write(b"new")
        assert reader.read() == b"new" and pipe.is_fifo()


@pytest.mark.parametrize(("name", "cause"), [("missing/out.csv", "No such file"), (".", "Is a directory")])
def test_a_bad_path_is_named(tmp_path, name, cause):
    with pytest.raises(BadInput, match=cause), atomic_write(tmp_path / name):
        pass
