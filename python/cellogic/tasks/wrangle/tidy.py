"""The table that a program gave: Prolog says which cell goes where, and the values are gathered here."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cellogic import layout
from cellogic.cells.address import column_letters
from cellogic.cells.arrays import Mask
from cellogic.cells.grid import Lines, Strip
from cellogic.cells.options import ReadOptions
from cellogic.cells.sheet import Structure
from cellogic.cells.table import Column
from cellogic.engines import Term
from cellogic.tasks.wrangle.raw import SHEET_BITS, Block, places

_TEXT = pa.large_string()
_MADE = -1  # the code of text that comes from no cell
_UNNAMED = {"integer": "value", "number": "value", "date": "date", "datetime": "date", "time": "time"}
_PLAIN_NUMBER = r"^[-+−(]?[\d.,'’ \x{a0}\x{202f}]+([eE][-+]?\d+)?[-)]?$"


class Tidy:
    """`cells` has a position for each cell: in the blocks' cells laid end to end, or after them in the derived text."""

    def __init__(self, packed: Term, blocks: Sequence[Block], options: ReadOptions) -> None:
        numbers, labels, header_ids, codes, derived = packed.args
        self.blocks = sorted((block for block in blocks if block.number in numbers), key=lambda block: block.number)
        self.labels = [" ".join(label.split()) for label in labels]
        self.header_ids = np.array(header_ids, np.int64)
        parts = [np.fromstring(chunk, np.int64, sep=" ") for chunk in codes.series.tolist()]
        self.codes = np.concatenate([np.empty(0, np.int64), *parts]).reshape(-1, max(1, len(labels)))
        self._derived, self._options = pa.array(derived.series, _TEXT), options
        self.starts = np.cumsum([0, *(len(block.values) for block in self.blocks)])

    def positions(self, ids: Lines) -> Lines:
        if len(self.blocks) == 1:
            return self.blocks[0].positions(ids)
        found = np.empty(len(ids), np.int64)
        for block, start in zip(self.blocks, self.starts.tolist(), strict=False):
            own = ids >> SHEET_BITS == block.number
            found[own] = start + block.positions(ids[own])
        return found

    @cached_property
    def origins(self) -> Lines:
        """The id of the cell that each one comes from, or 0."""
        return np.where(self.codes == _MADE, 0, np.abs(self.codes))

    @cached_property
    def cells(self) -> Lines:
        cells, whole = np.full(self.codes.shape, -1), self.codes > 0
        cells[whole] = self.positions(self.codes[whole])
        cells[self.codes < 0] = self.starts[-1] + np.arange(len(self._derived))
        return cells

    @cached_property
    def texts(self) -> Any:
        return pa.chunked_array([*(block.texts for block in self.blocks), self._derived]).combine_chunks()

    @cached_property
    def values(self) -> NDArray[np.object_]:
        return np.concatenate([*(block.values for block in self.blocks), np.full(len(self._derived) + 1, None)])

    @cached_property
    def is_text(self) -> Mask:
        return np.concatenate([*(block.is_text for block in self.blocks), np.ones(len(self._derived) + 1, bool)])

    @cached_property
    def frame(self) -> pd.DataFrame:
        columns = [self._column(index, label) for index, label in enumerate(self.labels)]
        names = [label or _name_by_content(column) for label, column in zip(self.labels, columns, strict=True)]
        return pd.DataFrame(dict(zip(layout.unique_names(names), columns, strict=True)), copy=False)

    def _column(self, index: int, label: str) -> "pd.Series[Any]":
        cells, structure = np.ascontiguousarray(self.cells[:, index]), self.blocks[0].sheet.structure
        is_text = self.is_text[cells]
        if is_text.all():
            texts = pd.Series(self.texts.take(pa.array(cells, mask=cells < 0)), dtype="str")
            codes = self.codes[:, index]
            kept = list(structure.text_columns)
            if kept and (codes >= 0).all() and np.isin(places(codes)[1], kept).any():
                return texts
            is_derived = not structure.verbatim and (codes <= 0).all() and (codes < _MADE).any()
            return _read(texts, label, structure, self._options) if structure.untyped or is_derived else texts
        values = self.values[cells]
        if len(worded := np.flatnonzero(is_text & (cells >= 0))):
            values[worded] = self.texts.take(cells[worded]).to_numpy(zero_copy_only=False)
            return pd.Series(values, dtype=object)
        stored = pd.Series(values, dtype=object)
        typed = layout.typed_column(label, 1, stored, Structure(verbatim=True), self._options).values
        return typed if typed.count() == (cells >= 0).sum() else stored  # an error such as #N/A stays one

    def addresses(self, ids: Lines) -> "pd.Series[Any]":
        """Such as "sales!B4", and missing where the id is 0."""
        rows, columns = places(ids)
        keys, prefix = np.unique(ids - (ids & ((1 << SHEET_BITS) - 1)) + columns, return_inverse=True)
        names = {block.number: block.sheet.name for block in self.blocks}
        starts = [f"{names.get(key >> SHEET_BITS)}!{column_letters(key & 0xFFFF)}" for key in keys.tolist()]
        parts = pa.array(starts, _TEXT).take(pa.array(prefix, mask=ids == 0)), pc.cast(pa.array(rows), _TEXT)
        return pd.Series(pc.binary_join_element_wise(*parts, pa.scalar("", _TEXT)), dtype="str")

    def formatted_strips(self) -> Iterator[Strip]:
        """The values that had a number format, in their places under a header in row 1."""
        formats: dict[str, int] = {}
        shown = np.zeros(len(self.values), np.int32)
        for block, start in zip(self.blocks, self.starts.tolist(), strict=False):
            own = shown[start : start + len(block.values)].reshape(len(block.rows), len(block.columns))
            for position, column in enumerate(block.columns.tolist()):
                for name, rows in block.sheet.structure.number_formats.get(column, {}).items():
                    own[np.isin(block.rows, rows), position] = formats.setdefault(name, len(formats) + 1)
        shown[self.is_text] = 0
        for index, (_, values) in enumerate(self.frame.items() if formats else ()):
            used = shown[self.cells[:, index]]
            for name, code in formats.items():
                if len(chosen := np.flatnonzero(used == code)):
                    yield Strip(index + 1, values.iloc[chosen].set_axis(chosen + 2), name)


def _read(texts: "pd.Series[Any]", label: str, structure: Structure, options: ReadOptions) -> "pd.Series[Any]":
    """The column as numbers or dates, unless that would guess, or drop a word, a unit or a currency."""
    column = layout.typed_column(label, 0, texts, Structure(untyped=True, separator=structure.separator), options)
    return column.values if not column.ambiguity and says_all(column, texts) else texts


def says_all(column: Column, texts: "pd.Series[Any]") -> bool:
    """Whether the column's values are numbers or dates that leave out nothing of the texts they were read from."""
    if column.values.count() != texts.count():
        return False
    if column.kind in ("integer", "number"):
        return bool(pc.all(pc.match_substring_regex(pa.array(texts, _TEXT), _PLAIN_NUMBER)).as_py())
    return column.kind in ("date", "datetime", "time")


def _name_by_content(values: "pd.Series[Any]") -> str:
    sample = values[:20].dropna()
    if (kind := layout.kind_of(sample)) == "text" and sample.str.fullmatch(r"[-+$€£(]?[\d.,]+[%)]?").all():
        kind = "number"
    return _UNNAMED.get(kind, "label")
