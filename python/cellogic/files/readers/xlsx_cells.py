"""The rows and cells in a worksheet's XML."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cellogic.cells.address import MAX_ROW
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.cells.values import CellError, Value
from cellogic.files import limits
from cellogic.files.readers.markup import Markup, unescaped
from cellogic.files.readers.styled import BLANK, BOOLEAN, EMPTY_TEXT, NUMBER, OTHER, TEXT, Cells, iso_value

# A cell's `t` attribute by its first letter. "str", the text of a formula, is told from "s" by its second.
_SHARED, _INLINE, _BOOLEAN, _ERROR, _DATE, _NUMBER, _FORMULA_TEXT = b"sibednt"
_NUMERAL = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


class SheetData:
    """Takes a worksheet piece by piece."""

    def __init__(self, shared: pa.Array, style_count: int) -> None:
        self.parts: list[Cells] = []
        self.texts = [shared]
        self.others: list[Value] = []
        self.styled_rows: dict[int, int] = {}
        self.count = 0
        self._last_row, self._last_style, self._text_count = 0, style_count - 1, len(shared)

    def add(self, markup: Markup) -> None:
        row_tags, tags = markup.tags("row"), markup.tags("c")
        references, styles = markup.attribute("r"), markup.attribute("s")
        numbers = _counted_on(markup.integers(references[row_tags]), np.arange(len(row_tags)) == 0, self._last_row)
        custom = np.isin(markup.bytes[markup.attribute("customFormat")[row_tags]], list(b"1t"))
        row_styles = np.minimum(markup.integers(styles[row_tags[custom]]), self._last_style)
        self.styled_rows.update(zip(numbers[custom].tolist(), row_styles.tolist(), strict=True))
        self._last_row = int(numbers[-1]) if len(numbers) else self._last_row
        if not len(tags):
            return
        owners = _owners(row_tags, tags)
        columns, after = markup.columns(references[tags])
        columns, rows = _counted_on(columns, np.diff(owners, prepend=-1) > 0, 0), markup.integers(after)
        rows = np.where(rows > 0, rows, numbers[owners])
        limits.check_columns(int(columns.max()))
        if rows.max() > MAX_ROW:
            raise BadInput(f"it has a cell in row {rows.max():,}, and a sheet ends with row {MAX_ROW:,}.")
        formulas = np.zeros(len(tags), bool)
        formulas[_owners(tags, markup.tags("f"))] = True
        cell_styles = np.minimum(markup.integers(styles[tags]), self._last_style)
        self.parts.append(Cells.of(rows, columns, cell_styles, *self._values(markup, tags), formulas))
        self.count += len(tags)

    def _values(self, markup: Markup, tags: Lines) -> tuple[NDArray[np.int8], NDArray[np.float64]]:
        kinds, numbers = np.full(len(tags), BLANK, np.int8), np.zeros(len(tags))
        starts = markup.attribute("t")[tags]
        types = markup.bytes[starts]
        types[(types == _SHARED) & (markup.bytes[starts + 1] == _FORMULA_TEXT)] = _FORMULA_TEXT
        value_tags = markup.tags("v")
        owners = _owners(tags, value_tags)
        value_types = types[owners]
        for cell_type in np.flatnonzero(np.bincount(value_types)).tolist():
            chosen = value_types == cell_type
            cells, texts = owners[chosen], markup.text(value_tags[chosen])
            if cell_type not in (_FORMULA_TEXT, _INLINE):
                texts = pc.ascii_trim_whitespace(texts)
            if not (filled := _array(pc.binary_length(texts)) > 0).all():
                cells, texts = cells[filled], texts.filter(filled)
            kinds[cells], numbers[cells] = self._decoded(cell_type, texts)
        if len(empty := owners[(value_types == _FORMULA_TEXT) & (kinds[owners] == BLANK)]):
            kinds[empty] = EMPTY_TEXT
        if len(inline := markup.tags("is")):
            cells = _owners(tags, inline)
            kinds[cells], numbers[cells] = TEXT, self._kept_texts(markup.rich_text(inline))
        return kinds, numbers

    def _decoded(self, cell_type: int, texts: pa.Array) -> tuple[int | Lines, NDArray[np.generic]]:
        if cell_type == _SHARED:
            indexes = _array(texts.cast(pa.int64()))
            if ((indexes < 0) | (indexes >= len(self.texts[0]))).any():
                raise BadInput("it is damaged: the text of some cells is missing.")
            return TEXT, indexes
        if cell_type == _BOOLEAN:
            return BOOLEAN, ~_array(pc.is_in(pc.ascii_lower(texts), pa.array(["0", "false"])))
        if cell_type in (_ERROR, _DATE):
            decode = CellError if cell_type == _ERROR else iso_value
            distinct = texts.dictionary_encode()
            kept = self._kept_others([decode(text) for text in distinct.dictionary.to_pylist()])
            return OTHER, kept[_array(distinct.indices)]
        if cell_type in (_FORMULA_TEXT, _INLINE):
            return TEXT, self._kept_texts(unescaped(texts))
        return self._numbers(texts)

    def _numbers(self, texts: pa.Array) -> tuple[Lines, NDArray[np.float64]]:
        kinds = np.full(len(texts), NUMBER)
        try:
            numbers = _array(texts.cast(pa.float64())).copy()
        except pa.ArrowInvalid:  # some programs write text with no type
            numeral = pc.match_substring_regex(texts, _NUMERAL)
            numbers, worded = _array(pc.if_else(numeral, texts, "0").cast(pa.float64())).copy(), ~_array(numeral)
            kinds[worded], numbers[worded] = TEXT, self._kept_texts(unescaped(texts.filter(worded)))
        if len(long := np.flatnonzero(np.abs(numbers) >= 2**53)):  # a float would round a long id
            written = zip(long.tolist(), texts.take(long).to_pylist(), strict=True)
            exact = {place: int(text) for place, text in written if len(text) < 40 and text.lstrip("-").isdigit()}
            kinds[list(exact)], numbers[list(exact)] = OTHER, self._kept_others(list(exact.values()))
        return kinds, numbers

    def _kept_texts(self, texts: pa.Array) -> Lines:
        self.texts.append(texts)
        self._text_count += len(texts)
        return np.arange(self._text_count - len(texts), self._text_count)

    def _kept_others(self, values: list[Value]) -> Lines:
        self.others += values
        return np.arange(len(self.others) - len(values), len(self.others))


def _array(values: pa.Array) -> NDArray[Any]:
    array: NDArray[Any] = values.to_numpy(zero_copy_only=False)
    return array


def _owners(parents: Lines, children: Lines) -> Lines:
    """For each child tag, the index of the last parent tag before it."""
    if not len(children):
        return children
    if not len(parents) or children[0] < parents[0]:
        raise ValueError("an element lies outside its parent")
    opened = np.zeros(max(parents[-1], children[-1]) + 1, np.int32)
    opened[parents] = 1
    return np.cumsum(opened, dtype=np.int64)[children] - 1


def _counted_on(numbers: Lines, firsts: NDArray[np.bool_], before: int) -> Lines:
    """A row or cell with no number (0) follows the one before it, and the first of a group follows `before`.

    >>> _counted_on(np.array([0, 5, 0, 0]), np.array([True, False, False, True]), 0).tolist()
    [1, 5, 6, 1]
    """
    if numbers.all():
        return numbers
    numbers, places = np.where(firsts & (numbers == 0), before + 1, numbers), np.arange(len(numbers))
    anchors = np.maximum.accumulate(np.where(numbers > 0, places, 0))
    counted: Lines = numbers[anchors] + places - anchors
    return counted
