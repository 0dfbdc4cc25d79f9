"""Every filled cell that is not in the tidy table, and what it was."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.engines import Deadline, Term, ask
from cellogic.tasks.wrangle.raw import LIBRARY, ROW_BITS, SHEET_BITS, places
from cellogic.tasks.wrangle.tidy import Tidy

TITLE, NOTE, REPEAT, TOTAL, WRONG_TOTAL, DATA = "title", "note", "repeated header", "total", "total that is off", "data"
SUBTITLE = "subtitle"
_FIGURE = r"^[^\pL]*\d[^\pL]*$"


def dropped_cells(
    steps: Sequence[object], tidy: Tidy, right_totals: Collection[int], wrong_totals: Collection[int]
) -> pd.DataFrame:
    """The columns are `cell`, `value` and `kind`, and the index holds the cells' ids."""
    filled = np.concatenate([block.is_filled for block in tidy.blocks])
    uses = np.bincount(tidy.positions(tidy.origins[tidy.origins > 0]), minlength=len(filled))
    labels = uses > 1
    labels[tidy.positions(np.concatenate([tidy.header_ids, -tidy.codes[tidy.codes < -1]]))] = True
    kept = labels | (uses > 0)
    kept[tidy.positions(_joined(steps, tidy))] = True
    lost = np.flatnonzero(filled & ~kept)
    ids = np.concatenate([block.ids(np.arange(len(block.values))) for block in tidy.blocks]) if len(lost) else lost
    kinds = _kinds(tidy, ids, lost, kept, labels, right_totals, wrong_totals) if len(lost) else np.empty(0, str)
    columns = {"cell": tidy.addresses(ids[lost]), "value": pd.Series(tidy.values[lost], dtype=object)}
    return pd.DataFrame(columns | {"kind": pd.Series(kinds, dtype="str")}).set_axis(pd.Index(ids[lost]))


def _joined(steps: Sequence[object], tidy: Tidy) -> Lines:
    joins = any(isinstance(step, Term) and step.name in ("join_columns", "derive_column") for step in steps)
    goals = [Term("joining_cells", steps, block.for_prolog()) for block in tidy.blocks if joins]
    return np.array([cell for goal in goals for cell in ask(LIBRARY, goal, Deadline(DEFAULT_TIMEOUT)).value], np.int64)


def _kinds(
    tidy: Tidy, ids: Lines, lost: Lines, kept: Mask, labels: Mask, right: Collection[int], wrong: Collection[int]
) -> NDArray[np.str_]:
    own, texts = ids[lost], tidy.texts.take(lost)
    rows, columns = own >> ROW_BITS, _column_keys(own)
    kept_ids = ids[kept]
    row_is_gone = ~np.isin(rows, kept_ids >> ROW_BITS)
    column_is_kept = np.isin(columns, _column_keys(kept_ids))
    is_words = tidy.is_text[lost] & ~np.asarray(pc.match_substring_regex(texts, _FIGURE))
    is_right, is_wrong = np.isin(own, list(right)), np.isin(own, list(wrong))
    is_total = is_right | is_wrong
    # The words in a row or a column of totals only say so, and so does a year over such a column.
    totals_column = np.isin(columns, columns[is_total & ~row_is_gone]) & ~column_is_kept
    among_labels = np.isin(rows, ids[labels] >> ROW_BITS) & ~np.isin(rows, rows[is_total])
    names_total = np.isin(rows, rows[is_total & row_is_gone]) & is_words | totals_column & (is_words | among_labels)

    is_label, is_name = (
        _spelled_as(tidy, texts, np.flatnonzero(among)) for among in (labels, np.isin(ids, tidy.header_ids))
    )
    in_header = np.isin(rows, tidy.header_ids >> ROW_BITS) & (is_label | column_is_kept)
    is_repeat = np.where(row_is_gone, _throughout(rows, is_label), is_name & is_words | in_header)
    if (unclear := ~row_is_gone & ~is_repeat & ~is_total).any():
        is_repeat |= unclear & _merged_into_a_row(tidy, ids, lost, kept, is_words)

    size = _per_row(rows, np.ones(len(lost)))
    starts_with_words = is_words[rows.searchsorted(rows)]
    is_remark = row_is_gone & starts_with_words & ((size == 1) | (size == 2) & _captioned(texts, rows))
    first_kept = kept_ids[kept_ids.searchsorted(own >> SHEET_BITS << SHEET_BITS).clip(max=len(kept_ids) - 1)]
    is_above = row_is_gone & (own < first_kept) if len(kept_ids) else row_is_gone
    is_title = is_above & (is_remark | (size == 1) | _throughout(rows, is_words) & (size <= 2))
    over_a_record = np.isin(rows + 1, tidy.origins[tidy.origins > 0] >> ROW_BITS)
    is_note = is_remark & ~is_repeat
    tests = [is_wrong, is_right | names_total, is_title, is_note & over_a_record & (size == 1), is_note, is_repeat]
    return np.select(tests, [WRONG_TOTAL, TOTAL, TITLE, SUBTITLE, NOTE, REPEAT], DATA)


def _spelled_as(tidy: Tidy, texts: object, others: Lines) -> Mask:
    return np.asarray(pc.is_in(pc.utf8_lower(texts), pc.utf8_lower(tidy.texts.take(others))))


def _column_keys(ids: Lines) -> Lines:
    return (ids >> SHEET_BITS << SHEET_BITS) + places(ids)[1]


def _per_row(rows: Lines, amounts: Floats | Mask) -> Floats:
    group = np.cumsum(np.diff(rows, prepend=-1) != 0)
    sums: Floats = np.bincount(group, amounts).astype(float)[group]
    return sums


def _throughout(rows: Lines, holds: Mask) -> Mask:
    return np.equal(_per_row(rows, ~holds), 0)


def _captioned(texts: object, rows: Lines) -> Mask:
    """Whether each cell's row begins with words such as "Printed:"."""
    return np.asarray(pc.ends_with(texts, ":"))[rows.searchsorted(rows)]


def _merged_into_a_row(tidy: Tidy, ids: Lines, lost: Lines, kept: Mask, is_words: Mask) -> Mask:
    """Whether a cell's text is in the output row that the rest of its sheet row went to, as a key is after a pivot."""
    if not len(tidy.codes):
        return np.zeros(len(lost), bool)
    whole = tidy.codes > 0
    destination = np.zeros(len(ids), np.int64)
    destination[tidy.cells[whole]] = np.nonzero(whole)[0]
    neighbors = np.flatnonzero(kept)
    nearest = neighbors[ids[neighbors].searchsorted(ids[lost] >> ROW_BITS << ROW_BITS).clip(max=len(neighbors) - 1)]
    spelling = np.append(np.asarray(pc.dictionary_encode(tidy.texts).indices), -1)
    found = np.zeros(len(lost), bool)
    for cells, origins in zip(tidy.cells.T, tidy.origins.T, strict=True):
        twins = destination[nearest]
        in_line = places(origins[twins])[1] == places(ids[lost])[1]  # equal numbers elsewhere may be chance
        found |= (spelling[cells[twins]] == spelling[lost]) & (is_words | in_line)
    return found
