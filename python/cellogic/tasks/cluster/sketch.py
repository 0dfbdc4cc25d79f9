"""The rows that the user put together, from colors or from arguments."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, count
from typing import NamedTuple

import numpy as np

from cellogic.cells.colors import NAMED, family
from cellogic.cells.errors import BadInput, Conflict
from cellogic.cells.grid import Lines
from cellogic.cells.table import Table
from cellogic.core.sketch import strokes
from cellogic.core.workbook import Workbook

VERB = "cluster"
MOST_CLUSTERS = 200
_PALETTE = [NAMED[name] for name in ("blue", "orange", "green", "purple", "yellow", "red", "cyan", "brown", "pink")]


class Group(NamedTuple):
    name: str
    color: str
    positions: Lines


def holds_clusters(header: str) -> bool:
    """Whether this is the column of an earlier answer, which is no input."""
    return bool(re.fullmatch(r"cluster( \d+)?", header, re.IGNORECASE))


def colored_groups(colored: Mapping[str, Lines]) -> list[Group]:
    """A group for each color, named by its hue, and by the color too where two share a hue."""
    hues = [family(color) for color in colored]
    return [
        Group(hue if hues.count(hue) == 1 else f"{hue} {color}", color, positions)
        for hue, (color, positions) in zip(hues, colored.items(), strict=True)
    ]


def colored_table(book: Workbook, name: str | None) -> Table:
    """The named table, or else the only one, or else the only colored one."""
    if name is None and len(book.tables) > 1:
        colored = [table for table in book.tables.values() if any(s.cells for s in strokes(book, table, VERB))]
        if len(colored) == 1:
            return colored[0]
    return book.table(name)


def read_groups(book: Workbook, table: Table, given: Iterable[Iterable[int]] | None) -> list[Group]:
    """A group for each color or, in place of the colors, for each given list of sheet rows."""
    if given is None:
        groups = colored_groups({each.color: each.positions for each in strokes(book, table, VERB) if each.cells})
    else:
        try:
            rows = [np.unique(table.positions(lines)) for lines in given]
        except (TypeError, ValueError):
            raise BadInput("groups is a list of lists of sheet rows, such as [[2, 5], [3, 9]].") from None
        if not all(map(len, rows)):
            raise BadInput("A group has no rows. Give each at least one.")
        groups = [group._replace(positions=own) for group, own in zip(completed([], len(rows)), rows, strict=True)]
    for first, second in combinations(groups, 2):
        if len(both := np.intersect1d(first.positions, second.positions)):
            raise Conflict(
                f"Row {table.lines[both[0]]} of {table.name} is in two clusters, {first.name} and {second.name}. "
                "Give it one color."
            )
    return groups


def completed(groups: Sequence[Group], k: int) -> list[Group]:
    """The groups, and for each further cluster one with no rows, a number and a color of another hue."""
    names, hues = {group.name for group in groups}, {family(group.color) for group in groups}
    colors = [color for color in _PALETTE if family(color) not in hues] or _PALETTE
    free = (name for name in map(str, count(len(groups) + 1)) if name not in names)
    more = (Group(next(free), colors[n % len(colors)], np.empty(0, np.int64)) for n in range(k - len(groups)))
    return [*groups, *more]
