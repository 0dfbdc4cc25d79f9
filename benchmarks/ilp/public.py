"""Tasks that the user has in folders, in Popper's layout."""

import os
from collections.abc import Iterable
from pathlib import Path
from random import Random

from cellogic.cells.errors import BadInput

TEST_SHARE = 0.3

Examples = dict[str, list[str]]  # pos and neg, each with its atoms


def tasks(roots: Iterable[str]) -> dict[tuple[str, str], Path]:
    """The task folders at or below the roots, by the name of their set and their own."""
    found: dict[tuple[str, str], Path] = {}
    for root in map(Path, roots):
        walk = os.walk(root, followlinks=True)
        folders = sorted(Path(folder) for folder, _, files in walk if {"bk.pl", "exs.pl"} <= set(files))
        if not folders:
            raise BadInput(f"There is no task in {root}. A task is a folder with bk.pl and exs.pl.")
        for folder in folders:
            names = (root.parent.name, root.name) if folder == root else (root.name, str(folder.relative_to(root)))
            if found.setdefault(names, folder) != folder:
                raise BadInput(f"{found[names]} and {folder} would have the same name in the results. Rename one.")
    return found


def test_file(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.test.pl")


def split(examples: Examples, seed: int) -> tuple[Examples, Examples]:
    """Those to learn from and those to test on. Each sign is split apart, and both parts keep the file's order."""
    train: Examples = {}
    test: Examples = {}
    for sign, atoms in examples.items():
        distinct = list(dict.fromkeys(atoms))
        if len(distinct) == 1:
            raise BadInput(
                f"exs.pl has one {sign} example, which cannot be split. Put test examples beside the folder."
            )
        count = max(1, round(TEST_SHARE * len(distinct))) if distinct else 0
        held = set(Random(f"{sign} {seed}").sample(distinct, count))
        train[sign] = [atom for atom in distinct if atom not in held]
        test[sign] = [atom for atom in distinct if atom in held]
    return train, test


def write(examples: Examples, path: Path) -> None:
    path.write_text("".join(f"{sign}({atom}).\n" for sign in ("pos", "neg") for atom in examples[sign]), "utf-8")
