"""Quick trials on a sample. They are bounded by size and never by time, so a busy machine gives the same ranking."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cellogic.cells.errors import Error
from cellogic.cells.grid import Lines
from cellogic.cells.table import Column, Table
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.core.workbook import Workbook
from cellogic.engines import Deadline
from cellogic.layout.names import cell_text

_SAMPLE, _WIDEST = 200, 25  # rows and columns
_SEARCHED, _VERIFIED = 60, 20_000  # rows in which formulas are looked for, and on which they are then tried
_SMALL_BOOK = 3000  # cells, which are searched as they lie, with their totals and other tables
_LONGEST_TEXT = 200
_REMARK = re.compile(r"\b(note|remark|comment)s?\b", re.IGNORECASE)


class Typed(NamedTuple):
    """A column that may hold examples."""

    name: str
    rows: Lines  # the positions of its filled cells
    source: str | None  # the column that its text is mostly cut from
    repeats: bool
    is_number: bool
    is_on_top: bool
    unasked: Sequence[str]  # the columns that `transform` fills if it is told of none

    @property
    def size(self) -> int:
        return len(self.rows)


class Law(NamedTuple):
    """A formula that holds in all but a few cells."""

    target: str
    english: str
    columns: frozenset[str]
    breaks: int
    suspects: frozenset[int]  # the positions of the rows that break it
    is_live: bool  # its cells hold formulas already


def typed_examples(book: Workbook, table: Table) -> list[Typed]:
    """The columns that `transform` would fill and that are mostly empty, and any whose text is cut from its rows."""
    from cellogic.tasks.transform.sketch import read_sketch, target_of

    try:
        own = [target for target in read_sketch(book, table.name, None, None, None).targets if target.column]
    except Error:
        return []
    names = [target.name for target in own]
    others = [c for c in table.columns if c.kind == "text" and c.name not in names and c.values.hasnans]
    found = []
    for target in [*own, *(target_of(book, table, column.name) for column in others[:_WIDEST])][:_WIDEST]:
        assert target.column
        values, is_number = target.column.values.take(target.examples), target.column.kind in ("integer", "number")
        is_few = len(values) <= target.open.sum() and target.name in names
        inputs = [c for c in table.columns if c is not target.column and not (is_few and c.name in names)][:_WIDEST]
        if is_number and not is_few:  # such as the digits of a code. Other numbers share digits by chance.
            inputs = [c for c in inputs if c.kind == "text"] if values.abs().min() >= 100 else []
        if not inputs or not len(values):
            continue
        repeats = 3 * values.nunique() <= 2 * len(values)
        source = _source(target.column, inputs, target.examples[:5])
        is_on_top = bool(target.examples[-1] <= len(values))
        if is_few or (source and not repeats):
            found.append(Typed(target.name, target.examples, source, repeats, is_number, is_on_top, names))
    return found


def _source(target: Column, inputs: Sequence[Column], positions: Lines) -> str | None:
    def texts(column: Column) -> list[str]:
        cells = [cell_text(cell)[:_LONGEST_TEXT] for cell in column.raw.take(positions).dropna()]
        if column is not target and column.kind in ("date", "datetime"):
            days = column.values.take(positions).dropna()
            cells = [f"{cell} {day:%A %B}" for cell, day in zip(cells, days, strict=False)]
        return [cell.casefold() for cell in cells]

    answers = [re.findall(r"[^\W_]+", text) for text in texts(target)]
    if len(answers) > 1:  # words that every answer has, such as a mail domain, come from no cell
        fixed = set(answers[0]).intersection(*answers)
        answers = [[word for word in words if word not in fixed] or words for words in answers]
    rows = {column.name: cells for column in inputs if len(cells := texts(column)) == len(answers)}
    shares = {name: [list(map(_copied(cell), words)) for words, cell in zip(answers, cells, strict=True)]
              for name, cells in rows.items()}  # fmt: skip
    if not shares:
        return None
    for number, words in enumerate(answers):
        copied = np.max([own[number] for own in shares.values()], axis=0).sum()
        # A lone example does not show which of its words are fixed.
        if not words or (3 if len(answers) == 1 else 2) * copied < sum(map(len, words)):
            return None
    return max(shares, key=lambda name: sum(map(sum, shares[name])))


def _copied(cell: str) -> Callable[[str], int]:
    """A function that counts the letters of a word that come from the cell. Short words must begin one of its words."""
    digits, initials = re.sub(r"\D", "", cell), "".join(re.findall(r"(?<![^\W_])[^\W\d_]", cell))

    def count(word: str) -> int:
        if len(word) > 1 and word == initials:
            return len(word)
        if len(word) < 3:
            return len(word) * bool(re.search(rf"(?<![^\W_]){re.escape(word)}(?!\d)", cell))
        if word in digits:
            return len(word)
        return sum(n for _, _, n in SequenceMatcher(None, word, cell, autojunk=False).get_matching_blocks() if n >= 3)

    return count


def fillable_gaps(book: Workbook, table: Table) -> dict[str, int]:
    """As `predict` reads them: not in ids, remarks or ticks."""
    if not any(c.kind == "mixed" or c.values.hasnans or _has_question(c) for c in table.columns):
        return {}
    if len(table) > _VERIFIED:  # the top, and the first gaps of each column
        is_gap, kept = table.frame.isna(), np.arange(_VERIFIED // 4)
        first_gaps = [np.flatnonzero(is_gap[name])[:_SAMPLE] for name in is_gap]
        part = Workbook({table.name: table.frame.iloc[np.unique(np.concatenate([kept, *first_gaps]))[:_VERIFIED]]})
        return {name: max(count, int(is_gap[name].sum())) for name, count in fillable_gaps(part, part.table()).items()}
    from cellogic.tasks.predict.sketch import read_request

    try:
        request = read_request(book, table.name, (), (), None)
    except Error:
        return {}
    return {gaps.column.name: int(gaps.empty.sum()) for gaps in request.targets if not _holds_remarks(gaps.column)}


def _holds_remarks(column: Column) -> bool:
    """Text here and there, where a blank means that there was nothing to say."""
    filled = np.flatnonzero(column.values.notna())
    is_sparse = 3 * len(filled) < len(column.values) and filled[-1] >= 2 * len(filled)
    return column.kind == "text" and bool(is_sparse or _REMARK.search(column.name))


def _has_question(column: Column) -> bool:
    return column.kind == "text" and bool((column.values == "?").any())


def laws(book: Workbook, table: Table) -> list[Law]:
    from cellogic.tasks.formulas.blame import blame
    from cellogic.tasks.formulas.expressions import references
    from cellogic.tasks.formulas.model import bind_all
    from cellogic.tasks.formulas.naming import Directory
    from cellogic.tasks.formulas.nearly import is_series, nearly_holding
    from cellogic.tasks.formulas.rules import checked_bands
    from cellogic.tasks.formulas.sketch import Sketch
    from cellogic.tasks.formulas.typed import is_copy

    columns = _to_search(table)
    if len(columns) < 2 or len(table) < 3:
        return []
    frame = table.frame[[column.name for column in columns]].iloc[:_VERIFIED]
    whole = frame.dropna()
    is_small = len(whole) == len(frame) and sum(len(t) * len(t.columns) for t in book.tables.values()) <= _SMALL_BOOK
    searched = book if is_small else Workbook({table.name: whole.iloc[:_SEARCHED]})
    with suppress(Error):
        sketch, directory = Sketch(searched.table(table.name)), Directory(checked_bands(searched))
        formulas, repairs = nearly_holding(sketch, directory, Deadline(DEFAULT_TIMEOUT), rounds=1)
        formulas = [each for each in formulas if not is_series(each) and not is_copy(each.expression)]
        if formulas and not is_small and len(whole) > _SEARCHED:
            everywhere = Directory(checked_bands(Workbook({table.name: whole})))
            formulas = bind_all([each.rule for each in formulas], everywhere)[0]
            repairs = blame(formulas)
        live = book.sheets[table.sheet].structure.formulas
        computed = {column.name for column in table.columns if not table.by_row and column.line in live}
        labels, found = {column.name for column in columns if column.kind in ("text", "boolean")}, []
        searched_lines = table.lines[: len(whole)] if is_small else np.arange(len(whole)) + 2  # under a header
        for each in formulas:
            name, read = each.target.name, {vector.name for vector, _ in references(each.expression)}
            lines = [int(line) for fault in repairs.faults if fault.formula is each for line in fault.places]
            breaks = len(lines)
            english = each.rule.english.removeprefix(f"In {table.name}, ")
            # Thresholds that nearly give a label, or give the few known ones, are a classifier and no formula.
            is_label = name in labels and (breaks or table.column(name).values.hasnans) and " if " in english
            if not is_label and breaks <= 2 + len(whole) // 10:  # with more, it held only at the top
                is_live = name in computed or bool(len(each.target.live))
                suspects = frozenset(whole.index[np.isin(searched_lines, lines)].tolist())
                found.append(Law(name, english, frozenset({name, *read}), breaks, suspects, is_live))
        return found
    return []


def _to_search(table: Table) -> list[Column]:
    """Of a wide table, the two ends: inputs tend to stand on the left and results on the right."""
    least = min(len(table), 6)
    columns = [c for c in table.columns if c.values.count() >= (len(table) / 2 if c.kind == "text" else least)]
    return columns if len(columns) <= _WIDEST else columns[: _WIDEST // 2] + columns[-_WIDEST // 2 :]


def _distances(table: Table, groups: Sequence[Lines]) -> tuple[NDArray[np.float64], list[Lines], list[str]]:
    """Between the rows of a sample in each column, on a scale where they average 1. Also the groups' places in it."""
    groups = [group[:10] for group in groups[:10]]
    rows = np.unique(np.concatenate([*groups, np.linspace(0, len(table) - 1, _SAMPLE // 2).astype(np.int64)]))
    parts, names = [], []
    for column in table.columns[:_WIDEST]:
        if column.kind in ("integer", "number") and not (np.diff(column.numbers[:_SAMPLE]) == 1).all():
            numbers = column.numbers[rows]
            apart = np.nan_to_num(np.abs(numbers[:, None] - numbers))
        elif column.kind in ("text", "boolean") and (codes := pd.factorize(column.values.take(rows))[0]).max() < 12:
            apart = (codes[:, None] != codes).astype(float)
        else:
            continue
        if apart.any():
            parts.append(apart / apart.mean())
            names.append(column.name)
    return np.array(parts), [np.searchsorted(rows, group) for group in groups], names


def spread(table: Table, groups: Sequence[Lines]) -> float:
    """How far apart the rows of the loosest group lie, where any two rows lie 1 apart. A lone row shows nothing."""
    distances, places, names = _distances(table, groups)
    if len(names) < 2 or min(map(len, places)) < 2:
        return 1.0
    overall = distances.mean(axis=0)
    return max(float(overall[np.ix_(own, own)].sum()) / (len(own) * (len(own) - 1)) for own in places)


def extremes(table: Table) -> tuple[str, Lines] | None:
    """The column with the value that lies furthest out, and the rows that lie far out in it."""
    best, found = 8.0, None  # median absolute deviations
    for column in table.columns[:_WIDEST]:
        if column.kind in ("integer", "number") and column.values[:_VERIFIED].count() >= 10:
            apart = np.abs(column.numbers[:_VERIFIED] - np.nanmedian(column.numbers[:_VERIFIED]))
            if (usual := np.nanmedian(apart)) and (furthest := np.nanmax(apart) / usual) > best:
                far = np.flatnonzero(apart >= 0.8 * np.nanmax(apart))  # which may be infinite
                best, found = furthest, (column.name, far[:3])
    return found
