"""Finds where a region's titles end, which rows are its header, and what they call each column."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

import numpy as np

from cellogic.cells.address import column_letters
from cellogic.layout.labels import are_labels, contrast, resembles_records
from cellogic.layout.names import unique_names
from cellogic.layout.regions import Region
from cellogic.layout.survey import Row, Shape, Survey, holds_values

_HEAD_ROWS = 40
_DEPTH = 12
_LEVELS = 3
_UNIT = re.compile(r"\(.*\)|\[.*\]|-")
_RULE = re.compile(r"[-=_:]{3,}|[-=]{2}")


@dataclass(frozen=True)
class Header:
    levels: tuple[Row, ...]  # from the top; none where the table has no header
    first_record: int  # an index into the region's lines
    evident: bool = False  # it stands out from the records, and is not merely the first row of text
    has_legend: bool = False  # a last row that holds units or a rule, and no names

    @property
    def lines(self) -> range:
        return range(self.levels[0].line, self.levels[-1].line + 1 + self.has_legend) if self.levels else range(0)


def find_header(survey: Survey, region: Region, wanted: bool | None, *, titled: bool = True) -> Header:
    """`wanted` is the user's word on whether there is a header. Without `titled`, the table starts in the first row."""
    # A long block of comments is passed over unseen.
    lone = int(np.argmax(region.counts > 1)) if titled else 0
    commented = lone > _DEPTH and survey.rows(region.lines[:1], region.columns)[0].lead.startswith("#")
    mostly_lone = not commented and 2 * int((region.counts > 1).sum()) < len(region.counts)
    skipped = 0 if mostly_lone else max(0, lone - _LEVELS)
    rows = survey.rows(region.lines[skipped : skipped + _HEAD_ROWS], region.columns)
    at = _after_titles(survey, rows, mostly_lone) if titled else 0
    row, below = rows[at], rows[at + 1 :][:_DEPTH]
    evident = _stands_out(survey, row, below)
    if wanted is False or not (wanted or evident or (are_labels(row) and not resembles_records(row, below))):
        return Header((), skipped + at)
    top = bottom = at
    while top and bottom - top + 1 < _LEVELS and _groups(survey, rows[top - 1], rows[top], region):
        top -= 1
    while bottom - top + 1 < _LEVELS and _goes_on(survey, rows[bottom], rows[bottom + 1 :][:_DEPTH], region):
        bottom += 1
    has_legend = _is_legend(rows[bottom], rows[bottom + 1 :][:_DEPTH])
    return Header(tuple(rows[top : bottom + 1]), skipped + bottom + 1 + has_legend, evident, has_legend)


def column_names(survey: Survey, levels: Sequence[Row], columns: Sequence[int]) -> list[str]:
    """A name for each column, with its upper levels where the lowest is not enough, or else after its letter."""
    parts: dict[int, list[str]] = {column: [] for column in columns}
    for level in levels:
        for column, text in _spread(survey, level, levels[-1], columns).items():
            if text not in parts[column][-1:]:
                parts[column].append(text)
    lowest = [words[-1] for words in parts.values() if words]
    if len(set(lowest)) == len(lowest) and not (levels and Shape.NUMBER in levels[-1].shapes.values()):
        parts = {column: words[-1:] for column, words in parts.items()}
    given = unique_names([" ".join(words) for words in parts.values() if words])
    made = unique_names([f"column_{column_letters(at)}" for at, words in parts.items() if not words], given)
    named, unnamed = iter(given), iter(made)
    return [next(named if words else unnamed) for words in parts.values()]


def _spread(survey: Survey, level: Row, lowest: Row, columns: Iterable[int]) -> dict[int, str]:
    """The label over each column: a merged cell covers its area, and a group's name runs on to the next."""
    merges = {column: survey.merged(level.line, column) for column in level.cells}
    runs_on = level is not lowest and not any(merges.values())
    labels, text, reach = {}, "", 0
    for column in columns:
        if column in level.cells:
            text, area = level.texts[column], merges[column]
            reach = area.right if area else column + (runs_on and column in lowest.cells)
        elif runs_on and column == reach and column in lowest.cells:
            reach += 1
        if column in level.cells or column < reach + (not runs_on):
            labels[column] = text
    return labels


def _stands_out(survey: Survey, row: Row, below: Sequence[Row]) -> bool:
    if not below:
        return False
    if survey.is_bold(row) and not any(map(survey.is_bold, below[1:3] or below)):
        return True
    values = sum(shape not in (Shape.TEXT, Shape.GAP) for shape in row.shapes.values())
    differing = contrast(row, below)
    if not differing or are_labels(row, below):
        return differing > 0
    recurs = any(text == record.texts.get(at) for at, text in row.texts.items() for record in below)
    return differing >= values and not recurs


def _after_titles(survey: Survey, rows: list[Row], mostly_lone: bool) -> int:
    """The index of the first row that is no title, comment or line such as "Printed: 3 May"."""
    width = max(map(len, rows))
    if width <= 1:
        return _after_titles_of_list(rows)
    comments = list(takewhile(lambda row: row.lead.startswith("# "), rows[:-2]))
    if at := max((n + 1 for n, row in enumerate(comments) if len(row) == 1 and n), default=0):
        return at + _after_titles(survey, rows[at:], mostly_lone)  # a comma in an earlier comment makes no header
    if at := _plainest_header(rows, width):
        return at
    slight = list(takewhile(lambda row: _is_slight(row, width), rows[:-1]))
    for at in range(len(slight), 0, -1):
        row, below = rows[at], rows[at + 1 :][:_DEPTH]
        fuller = all(len(row) > len(title) or _is_remark(title) for title in rows[:at])
        if fuller and are_labels(row, below) and contrast(row, below):
            return at
    if _are_settings(slight, rows[len(slight) :], width):
        return len(slight)
    # No header stands out, so only what is plainly a title is passed over.
    at = 0
    for index, row in enumerate(slight):
        apart = rows[index + 1].line > row.line + 1
        if len(row) > 1 and not _is_remark(row) and not (apart and are_labels(rows[index + 1])):
            break
        if (
            apart
            or _is_remark(row)
            or survey.merged(row.line, row.left)
            or not mostly_lone
            or (index < _LEVELS and " " in row.lead and min(map(len, rows[index + 1 : index + 3])) > 1)
        ):
            at = index + 1
    if at and not are_labels(rows[at], rows[at + 1 :]) and not _stands_out(survey, rows[at], rows[at + 1 :]):
        # No header follows, so the rows passed over may be a header with names missing and its first records.
        unbroken = [n for n in range(at) if rows[at].line - rows[n].line == at - n and not _is_remark(rows[n])]
        if unbroken and (width == 2 or len(unbroken) > 2 or rows[at - 1].left != rows[at].left):
            return unbroken[0]
    return at


def _plainest_header(rows: list[Row], width: int) -> int:
    """The index of a full row of names that differs from the records more than any row above it does, or else 0.

    What stands above it may be anything but records: sums, parameters or a letterhead.
    """
    best, most = 0, 0
    for at, row in enumerate(rows[: min(_DEPTH, len(rows) - 2)]):
        below = rows[at + 1 :][:_DEPTH]
        if at and _is_like(rows[at - 1], below):
            break
        differing = contrast(row, below) if are_labels(row, below) else 0
        fullest = all(len(row) > len(other) + 1 for other in rows[:at])
        if differing > most + (not fullest) and 3 * len(row) > 2 * width:
            best = at
        if len(row) < 4 or list(row.shapes.values()).count(Shape.NUMBER) != 1:  # not "Account, Main, Year, 2024"
            most = max(most, differing)
    return best


def _are_settings(slight: list[Row], rest: list[Row], width: int) -> bool:
    """Whether these rows are labels with their values, above a header and records that are all wider."""
    labelled = [row for row in slight if len(row) == 2 and row.shapes[row.left] is Shape.TEXT]
    if len(labelled) < 2 or len(rest) < 4 or any(len(row) < width for row in rest[:_DEPTH]):
        return False
    recurs = any(text == record.texts.get(at) for at, text in rest[0].texts.items() for record in [*slight, *rest[1:]])
    apart = not any(text == record.texts.get(at) for row in slight for at, text in row.texts.items() for record in rest)
    return are_labels(rest[0]) and apart and not recurs


def _is_like(row: Row, records: list[Row]) -> bool:
    return len(row) > 1 and any(row.shapes == record.shapes for record in records[:3])


def _after_titles_of_list(rows: list[Row]) -> int:
    words = len(list(takewhile(lambda row: row.is_lone_text, rows)))
    gaps = [at for at, (row, later) in enumerate(pairwise(rows), start=1) if later.line > row.line + 1]
    if 1 < words <= _LEVELS + 1 and holds_values(rows[words:], rows[0].left) and " " in rows[0].lead:
        return words - 1 if len(rows) > 2 * words or words - 1 in gaps else 0
    apart = len(gaps) == 1 and gaps[0] < min(words, _LEVELS + 1, len(rows) - 1)
    return gaps[0] if apart and len(rows[0].lead.split()) > max(2, len(rows[gaps[0]].lead.split())) else 0


def _is_slight(row: Row, width: int) -> bool:
    return len(row) <= max(min(2, width - 1), width // 2) or _is_remark(row)


def _is_remark(row: Row) -> bool:
    """A comment, or a label with its value."""
    if len(row) == 2 and row.lead.endswith(":"):
        return not list(row.texts.values())[1].endswith(":")
    return row.lead.startswith(("# ", "// ")) and (len(row) == 1 or len(row.lead.split()) > 3)


def _groups(survey: Survey, upper: Row, lower: Row, region: Region) -> bool:
    """Whether the upper row names groups of the lower one's columns."""
    if upper.line + 1 != lower.line or not upper or not lower or _is_remark(upper):
        return False
    merges = [area for column in upper.cells if (area := survey.merged(upper.line, column))]
    if len(upper) == 1 and upper.left <= lower.left:
        return False
    if any(area.bottom >= lower.line or area.right > area.left for area in merges):
        return True
    if any(shape is Shape.NUMBER and len(upper.texts[at]) != 4 for at, shape in upper.shapes.items()):
        return False  # years name groups, but sums do not
    names = list(lower.texts.values())
    repeats = len(set(names)) < len(names)
    if len(upper) == 1 or Shape.MOMENT in upper.shapes.values():
        return repeats and upper.left > lower.left
    last = max(upper.cells)
    from_left = list(upper.cells) == list(region.columns)[: len(upper)]
    spans = last < max(lower.cells) and (not from_left or not upper.cells.keys() <= lower.cells.keys())
    return spans or any(a == b for a, b in pairwise(upper.texts.values()))


def _goes_on(survey: Survey, upper: Row, rest: list[Row], region: Region) -> bool:
    """Whether the first of the remaining rows is a lower level of the header."""
    if len(rest) < 2 or rest[0].line != upper.line + 1:
        return False
    lower, records = rest[0], rest[1:]
    merges = [area for column in upper.cells if (area := survey.merged(upper.line, column))]
    if (
        not are_labels(lower, records)
        or lower.texts == upper.texts
        or (_is_legend(upper, rest[:_DEPTH]) and not merges)
    ):
        return False
    if any(area.bottom == lower.line for area in merges):
        return True
    differing = contrast(lower, records)
    if not differing:
        return bool(merges) and survey.is_bold(lower) and not survey.is_bold(records[0])
    if len(lower) == 1 and lower.left == min(region.columns):  # the heading of a section
        return False
    return _groups(survey, upper, lower, region)


def _is_legend(names: Row, rest: list[Row]) -> bool:
    """Whether the first of the remaining rows gives the columns' units, or is a rule drawn under their names."""
    if len(rest) < 2 or rest[0].line != names.line + 1:
        return False
    row, records = rest[0], rest[1:]
    if all(_RULE.fullmatch(text) for text in row.texts.values()):
        return True
    if not are_labels(row) or not contrast(row, records):
        return False
    measured = all(holds_values(records, column) for column in row.cells)
    nameless = all(record.left < row.left for record in records)
    return (measured and nameless) or all(_UNIT.fullmatch(text) for text in row.texts.values())
