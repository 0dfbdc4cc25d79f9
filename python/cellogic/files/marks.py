"""Our marks as named cell styles, which travel with a cell through a sort and a save. docs/colors.md has the format.

A writer asks `restyled` which cells to change, or `look` how one stack of layers shows. A reader passes every group of
cells with one style name and one fill to `layers`.

>>> cells = range(2, 3), range(1, 2)
>>> tint = look([Fill("#F2F2F2", *cells), Fill("#BDD7EE", *cells, Origin.ANSWER, "select")])
>>> tint
Look(color='#BDD7EE', style='cellogic-1-F2F2F2-answer.select.BDD7EE', italic=False)
>>> [(fill.color, fill.origin.value) for fill in layers(tint.style, "#BDD7EE", *cells)]
[('#F2F2F2', 'found'), ('#BDD7EE', 'answer')]
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cellogic.cells.address import Area
from cellogic.cells.errors import BadInput
from cellogic.cells.fills import Fill, Origin, stacks
from cellogic.cells.grid import Lines
from cellogic.cells.lines import union

VERSION = 1

# Only letters, digits, dots and hyphens, which OpenDocument does not escape. Excel adds " 2" to a pasted style's name.
_COLOR = "(?:[0-9a-f]{6}|none)"
_MARKS = rf"(?:-(?:used|answer|filled)\.[a-z0-9]*\.{_COLOR})+"
_NAME = re.compile(rf"cellogic-1-({_COLOR})({_MARKS})(?:-own\.(i?)\.([0-9a-f]{{8}}|))?(?: \d+)*", re.IGNORECASE)
_ANY_VERSION = re.compile(r"cellogic-(\d{1,6})-", re.IGNORECASE)
_MAX_MARKS = 8  # a style's name holds 255 characters


class Look(NamedTuple):
    """How a cell shows. The named style and the cell's own format both carry the color and the italics."""

    color: str | None = None  # a solid fill, or none
    style: str | None = None  # the named cell style; None for a cell that bears no mark of ours
    italic: bool = False


class Restyle(NamedTuple):
    """Cells of one column to give a new look. The rest of their format (font, borders, number format) stays."""

    column: int
    rows: Lines  # ascending
    look: Look
    was: Look  # where `was.italic` and not `look.italic`, the italics come off; likewise the style


class Own(NamedTuple):
    """What a cell had before a mark took its place, kept at the end of the mark's name."""

    italic: bool = False
    style: str = ""  # the `digest` of its named style

    @property
    def ending(self) -> str:
        return f"-own.{'i' * self.italic}.{self.style}" if any(self) else ""


def digest(style: str) -> str:
    """Stands for a style's name, which may be long and hold any character."""
    return f"{zlib.crc32(style.casefold().encode()):08x}"


def own(mark: str) -> Own:
    name = _NAME.fullmatch(mark)
    return Own(bool(name[3]), (name[4] or "").lower()) if name else Own()


def look(stack: Sequence[Fill]) -> Look:
    """The look of a cell under these layers, bottom first. A color of the user's voids the marks below it."""
    start = max((n + 1 for n, fill in enumerate(stack) if not _is_mark(fill)), default=0)
    color, marks = stack[-1].color if stack else None, stack[start:]
    if not marks:
        return Look(color)
    if len(marks) > _MAX_MARKS:  # tints that no longer show give way first
        kept = sorted(marks[:-1], key=lambda mark: mark.origin is not Origin.ANSWER)[1 - _MAX_MARKS :]
        marks = [mark for mark in marks if mark in kept or mark is stack[-1]]
    under = stack[start - 1].color if start else None
    parts = (f"{mark.origin.value}.{mark.verb}.{_code(mark.color)}" for mark in marks)
    return Look(color, "-".join([f"cellogic-{VERSION}", _code(under), *parts]), _is_italic(marks))


def restyled(before: Sequence[Fill], after: Sequence[Fill], used: Area | None) -> Iterator[Restyle]:
    """The cells that differ between a sheet's layers as read (none, for a new sheet) and now, from left to right.

    A layer on whole rows or columns counts as far as `used` reaches.
    """
    changed: dict[int, list[Fill]] = defaultdict(list)
    for fill in set(before) ^ set(after):
        for column in fill.within(used)[1]:
            changed[column].append(fill)
    known: dict[tuple[tuple[Fill, ...], ...], list[tuple[Lines, Look, Look]]] = {}
    for column in sorted(changed):
        old, new = (tuple(fill for fill in fills if column in fill.columns) for fills in (before, after))
        if (old, new) not in known:
            rows = union(*(fill.within(used)[0] for fill in changed[column]))
            known[old, new] = _differences(old, new, rows, column)
        for rows, now, was in known[old, new]:
            yield Restyle(column, rows, now, was)


def is_ours(style: str | None) -> bool:
    """Whether a named cell style is one of our marks."""
    return bool(style and _ANY_VERSION.match(style))


def layers(style: str | None, shown: str | None, rows: Lines | range, columns: range) -> list[Fill]:
    """The layers, bottom first, of cells that have this named style (anyone's, or None) and show this fill.

    Cells with no mark give one FOUND layer, or nothing if they have no fill. Marked cells give the earlier fill and
    our layers. If they were recolored since, the user's color lies on top.
    """
    if (version := _ANY_VERSION.match(style or "")) and int(version[1]) > VERSION:
        raise BadInput("This workbook was marked by a newer cellogic. Upgrade cellogic to read it.")
    name = _NAME.fullmatch(style or "")
    if not name:
        return [Fill(shown, rows, columns)] if shown else []
    stack = [Fill(_color(name[1]), rows, columns)]
    for mark in name[2].lower().split("-")[1:]:
        origin, verb, code = mark.split(".")
        stack.append(Fill(_color(code), rows, columns, Origin(origin), verb))
    if shown != stack[-1].color:
        stack.append(Fill(shown, rows, columns))
    return stack


def _differences(old: Sequence[Fill], new: Sequence[Fill], rows: Lines, column: int) -> list[tuple[Lines, Look, Look]]:
    old_kinds, old_stacks = stacks(old, rows, column)
    new_kinds, new_stacks = stacks(new, rows, column)
    pairs, kinds = np.unique(old_kinds * len(new_stacks) + new_kinds, return_inverse=True)
    groups: dict[tuple[Look, Look], list[int]] = defaultdict(list)
    for kind, pair in enumerate(pairs.tolist()):
        then, now = old_stacks[pair // len(new_stacks)], new_stacks[pair % len(new_stacks)]
        if (was := _as_stored(then)) != look(now):
            groups[look(now), was].append(kind)
    return [(rows[np.isin(kinds, members)], now, was) for (now, was), members in groups.items()]


def _as_stored(stack: Sequence[Fill]) -> Look:
    """In the file, a recolored cell still has the style and the italics of its void marks."""
    end = max((n + 1 for n, fill in enumerate(stack) if _is_mark(fill)), default=0)
    return look(stack[:end])._replace(color=stack[-1].color if stack else None)


def _is_mark(fill: Fill) -> bool:
    return fill.origin not in (Origin.FOUND, Origin.PAINTED)


def _is_italic(marks: Sequence[Fill]) -> bool:
    return any(mark.origin is Origin.FILLED for mark in marks)


def _code(color: str | None) -> str:
    return color[1:] if color else "none"


def _color(code: str) -> str | None:
    return None if code.lower() == "none" else f"#{code.upper()}"
