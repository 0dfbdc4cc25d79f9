"""The records that a person should look at."""

from collections.abc import Iterator, Sequence
from itertools import islice

import pandas as pd

from cellogic.cells.address import address
from cellogic.core.result import Doubt, in_turn
from cellogic.engines import Deadline, Term
from cellogic.tasks.extract.document import Document
from cellogic.tasks.extract.records import read_records

SHEET = "records"
_MOST_OF_A_KIND = 1000
_COMPARED = 1_000_000  # characters on which the rivals are run
_RARE = 0.2

Found = Iterator[tuple[int, int, str]]  # the line, the column's position and the reason


def doubts(
    records: pd.DataFrame,
    document: Document,
    *,
    rivals: Sequence[Term],
    required: Sequence[str],
    by_line: bool,
    given: int,
    deadline: Deadline,
) -> Iterator[Doubt]:
    """One for each cell at most. A line that gave no record is reported at the record after it."""
    noun = "line" if by_line else "piece"
    kinds = [_disputes(records, document, rivals, noun, deadline), _gaps(records, required, noun)]
    kinds += [_outliers(records, document)] if by_line else []
    kinds += [_oddities(records)]
    last_example, seen = records.index[given - 1] if given else 0, set()
    for line, column, reason in in_turn(islice(kind, _MOST_OF_A_KIND) for kind in kinds):
        if line > last_example and (line, column) not in seen:
            seen.add((line, column))
            yield Doubt(address(SHEET, int(records.index.searchsorted(line)) + 2, column + 1), reason)


def _disputes(records: pd.DataFrame, document: Document, rivals: Sequence[Term], noun: str, limit: Deadline) -> Found:
    is_long = len(document.text) > _COMPARED
    part = Document(document.text[:_COMPARED]) if is_long else document
    for rival in rivals:
        theirs, ours = read_records(rival, part, limit), records
        if is_long:  # the last records may be cut off
            theirs = theirs.iloc[:-2]
            ours = records[records.index <= max(theirs.index, default=0)]
        for line in theirs.index.difference(ours.index):
            yield (
                line,
                0,
                f"A rule nearly as good finds one more record, at {noun} {line}: {theirs.loc[line].tolist()}.",
            )
        for line in ours.index.difference(theirs.index):
            yield line, 0, f"A rule nearly as good finds no record at {noun} {line}."
        shared = ours.index.intersection(theirs.index)
        for position, name in enumerate(ours.columns):
            other = theirs.loc[shared, name].fillna("")
            for line in shared[other != ours.loc[shared, name].fillna("")]:
                yield line, position, f"A rule nearly as good gives {repr(other[line]) if other[line] else 'nothing'}."


def _gaps(records: pd.DataFrame, required: Sequence[str], noun: str) -> Found:
    for position, name in enumerate(records.columns):
        for line in records.index[records[name].isna()] if name in required else ():
            yield line, position, f"Every example has {name}, but none was found in the record at {noun} {line}."


def _outliers(records: pd.DataFrame, document: Document) -> Found:
    """Lines that gave no record, though nearly all that begin in the same way did, and a footer that gave one."""
    lines = pd.Series(document.text.split("\n"), dtype="str")
    lines.index += 1
    if len(lines) > len(records):
        yield from _near_misses(records, lines)
    yield from _footer(lines[records.index[:_MOST_OF_A_KIND].union(records.index[-1:])])


def _near_misses(records: pd.DataFrame, lines: "pd.Series[str]") -> Found:
    outlines = lines.str.slice(0, 32).str.replace(r"\pL[\pL ]*", "a", regex=True)
    outlines = outlines.str.replace(r"[0-9]+", "9", regex=True)
    taken = pd.Series(lines.index.isin(records.index), index=lines.index)
    briefly, fully = (taken.groupby(outlines.str.slice(0, length)).transform("mean") for length in (4, 6))
    usually_taken = (briefly >= 1 - _RARE) | (fully >= 1 - 2 * _RARE)
    for line in lines.index[usually_taken & ~taken]:
        yield line, 0, f"Line {line} looks like a record, but the rule leaves it out: {lines[line]!r:.100}"


def _footer(lines: "pd.Series[str]") -> Found:
    starts = lines.str.extract(r"^(\s*\W*\w*)", expand=False)
    if len(starts) > 1 / _RARE and starts.iloc[:-1].nunique() == 1 and starts.iloc[-1] != starts.iloc[0]:
        line = starts.index[-1]
        yield line, 0, f"Line {line} begins unlike every other record, and may be a footer: {lines[line]!r:.100}"


def _oddities(records: pd.DataFrame) -> Found:
    for position, name in enumerate(records.columns):
        values = records[name].dropna()
        has_letters = values.str.contains(r"\pL")
        if 0 < (share := has_letters.mean() if len(values) else 0) <= _RARE:
            for line in values.index[has_letters]:
                yield line, position, f"This has letters, unlike most values of {name}."
        elif share >= 1 - _RARE:
            for line in values.index[~has_letters]:
                yield line, position, f"This has no letters, unlike most values of {name}."
