"""The demo invites people to recolor its files, so running it again must not write over their changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import file_digest
from itertools import chain, count
from pathlib import Path

from cellogic.files.atomic import atomic_write

_RECEIPT = ".cellogic-demo"


@contextmanager
def demo_folder(wanted: Path) -> Iterator[Path]:
    """The wanted folder if it is empty or as the demo left it, and otherwise the first such of demo-2, demo-3, ..."""
    named = wanted if wanted.name not in ("", "..") else wanted / "demo"
    others = (named.with_name(f"{named.name}-{number}") for number in count(2))
    folder = next(filter(_is_ours, chain([wanted, named], others)))
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield folder
    finally:
        with atomic_write(folder / _RECEIPT) as receipt:
            receipt.write("\n".join(map(_digest, _contents(folder))).encode())


def _is_ours(folder: Path) -> bool:
    if not folder.is_dir():
        return not folder.exists()
    receipt = folder / _RECEIPT
    known = receipt.read_text().split() if receipt.exists() else []
    return all(known and path.is_file() and _digest(path) in known for path in _contents(folder))


def _contents(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if not path.name.startswith(".")]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
