"""Rewrites the cells that change. Every other cell, and every other row, keeps its text."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from operator import itemgetter

import numpy as np

from cellogic.cells.address import MAX_COLUMN, address, column_letters, column_number, parse_area
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.cells.lines import difference, union
from cellogic.files.writers import formulas, markup
from cellogic.files.writers.contents import Content
from cellogic.files.writers.plan import Plan
from cellogic.files.writers.styles import Repaint, Styles

Cells = dict[int, tuple[str, str]]  # column -> a cell's attributes, and its XML from there on

_BLOCK_ROWS = 4096
_PLACE, _STYLE, _SPANS, _CUSTOM = map(markup.attribute, ("r", "s", "spans", "customFormat"))
_FORMULA_KIND, _FORMULA_AREA, _FORMULA_GROUP = map(markup.attribute, ("t", "ref", "si"))
_DIGITS = "0123456789"

_letters, _column = cache(column_letters), cache(column_number)


class RowPatcher:
    def __init__(self, plan: Plan, styles: Styles, prefix: str, column_styles: tuple[list[int], list[int]]) -> None:
        """`column_styles` has each column's style as it was and as it will be."""
        self._plan, self._styles, self._prefix = plan, styles, prefix
        self._old_column_styles, self._new_column_styles = column_styles
        self._row_start, self._row_end, self._cell_start = f"<{prefix}row", f"</{prefix}row>", f"<{prefix}c"
        tag = re.escape(prefix)
        self._cell = re.compile(rf"<{tag}c((?:\s[^>]*?)?)(/>|>.*?</{tag}c\s*>)", re.DOTALL)
        self._formula = re.compile(rf"<{tag}f((?:\s[^>]*?)?)(?:/>|>(.*?)</{tag}f\s*>)", re.DOTALL)
        styled = {column for column in range(1, plan.right + 1) if self._old_column_styles[column]}
        self._edge_columns = plan.repainting.edge_columns | styled
        self._orphans: dict[str, tuple[int, int, str]] = {}  # shared formulas whose first cell was overwritten
        self._block: Lines = np.empty(0, np.int64)
        self._repaints: dict[int, dict[int, Repaint]] = {}
        self.lost_formulas = False

    def patched(self, blocks: Iterable[str]) -> Iterator[str]:
        number, wanted = 0, self._plan.rows
        for block in blocks:
            if not (len(wanted) or self._orphans or self._plan.repainting.tall):
                yield block
                continue
            space, *pieces = block.split(self._row_start)
            rows = []
            for piece in pieces:
                place = _PLACE.search(piece, 0, piece.find(">"))
                before, number = number, int(place[1]) if place else number + 1
                if number <= before:
                    raise ValueError(f"row {number} comes after row {before}")
                rows.append((number, piece))
            due, wanted = np.split(wanted, [wanted.searchsorted(number, "right")])
            yield space
            yield from self._rows(rows, difference(due, [row[0] for row in rows]))
        yield from self._rows([], wanted)

    def _rows(self, rows: list[tuple[int, str]], missing: Lines) -> Iterator[str]:
        """Each row comes as its number and its XML after the tag's name."""
        if len(missing):
            rows = sorted(rows + [(number, f' r="{number}"/>') for number in missing.tolist()], key=itemgetter(0))
        for start in range(0, len(rows), _BLOCK_ROWS):
            batch = rows[start : start + _BLOCK_ROWS]
            self._block, self._repaints = union([row[0] for row in batch]), {}
            edits: dict[int, dict[int, Content | None]] = defaultdict(dict)
            for column in self._plan.repainting.columns:
                for number in self._repaints_in(column):
                    edits[number][column] = None
            for column, numbers, contents in self._plan.contents(self._block, self._prefix):
                for number, content in zip(numbers, contents, strict=True):
                    edits[number][column] = content
            crossed, pieces = self._plan.repainting.open_rows(self._block), [""]
            few, top = dict.fromkeys(self._plan.repainting.few_tall_columns), self._plan.repainting.top_of_columns
            for number, piece in batch:
                if self._plan.written and ("array" in piece or "dataTable" in piece):
                    self._check_arrays(piece)
                if few and number >= top and "customFormat" not in piece:
                    piece = self._row(number, piece, few | edits[number], False)
                elif number in edits or number in crossed:
                    piece = self._row(number, piece, edits[number], number in crossed)
                pieces.append(self._unshared(number, piece) if self._orphans and "shared" in piece else piece)
            yield self._row_start.join(pieces)

    def _repaints_in(self, column: int) -> dict[int, Repaint]:
        if column not in self._repaints:
            self._repaints[column] = self._plan.repainting.of_cells(column, self._block)
        return self._repaints[column]

    def _row(self, number: int, piece: str, edits: dict[int, Content | None], crossed: bool) -> str:
        head, kept, cells, end = self._parsed(piece) if crossed else self._parsed(piece, min(edits) - 1, max(edits))
        old_style = new_style = _style(head) if "customFormat" in head and _is_custom(head) else None
        if crossed:
            repaint = self._repaints_in(MAX_COLUMN).get(number)
            inherited = self._old_column_styles[MAX_COLUMN] if old_style is None else old_style
            style = self._styles.derived(inherited, None, None, repaint)
            if repaint and (old_style is not None or style != self._new_column_styles[MAX_COLUMN]):
                head, new_style = f'{_CUSTOM.sub("", _STYLE.sub("", head))} s="{style}" customFormat="1"', style
            inherits_right = new_style is None and number >= self._plan.repainting.top_of_columns
            edits = dict.fromkeys([*cells, *(() if inherits_right else self._edge_columns)]) | edits
        neighbors, derived, suffix = self._plan.neighbors, self._styles.derived, f'{number}"'
        grown, ordered, old_cells = False, sorted(edits), dict(cells) if neighbors else cells
        for column in ordered:
            content, cell = edits[column], cells.get(column)
            was = _style(cell[0]) if cell else self._old_column_styles[column] if old_style is None else old_style
            like = None
            if column in neighbors and (neighbor := old_cells.get(neighbors[column])):
                has_own_look = cell and was not in (0, self._old_column_styles[column])
                like = None if has_own_look or not content else _style(neighbor[0])
            style = derived(was, like, content[1] if content else None, self._repaints_in(column).get(number))
            if content:
                if cell:
                    self._forget_formula(number, column, cell[1])
                place = f' r="{_letters(column)}{suffix}'
                if place in end:  # the later of two cells would win
                    raise ValueError(f"the cells of row {number} are out of order")
                cells[column] = f'{place} s="{style}"' if style else place, content[0]
            elif cell:
                if style != was:
                    cells[column] = f'{_STYLE.sub("", cell[0])} s="{style}"', cell[1]
            elif style != (self._new_column_styles[column] if new_style is None else new_style):
                cells[column] = f' r="{_letters(column)}{suffix} s="{style}"', "/>"
            grown = grown or not cell
        if grown and "spans" in head:
            head = _SPANS.sub("", head)
        return f"{head}>{kept}{self._joined(cells)}{end}"

    def _parsed(self, piece: str, first: int = 0, last: int = MAX_COLUMN) -> tuple[str, str, Cells, str]:
        """A row's attributes, the text of cells before column `first`, the cells up to `last`, and what follows."""
        start = piece.index(">") + 1
        if piece[start - 2] == "/":
            return piece[: start - 2], "", {}, self._row_end + piece[start:]
        mark, skip = f'{self._cell_start} r="', len(piece) if first > 1 else start
        if first > 1 and (at := piece.find(sought := mark + _letters(first), start)) >= 0:
            skip = at + len(sought) if piece[at + len(sought)].isdigit() else skip
        while (skip := piece.rfind(mark, start, skip)) >= 0:  # from the right, where new columns go
            at = skip + len(mark)
            if _column(piece[at : piece.index('"', at)].rstrip(_DIGITS)) <= first:
                break
        end = skip = max(skip, start)
        cells, column = {}, 0
        for cell in self._cell.finditer(piece, skip):
            place = _PLACE.search(cell[1])
            column = _column(place[1].rstrip(_DIGITS)) if place else column + 1
            if column > last:
                if place and not place[1].rstrip(_DIGITS).isalpha():
                    raise ValueError(f"{place[1]!r} is no cell")
                break
            cells[column], end = (cell[1], cell[2]), cell.end()
        return piece[: start - 1], piece[start:skip], cells, piece[end:]

    def _joined(self, cells: Cells) -> str:
        return "".join([f"{self._cell_start}{cells[column][0]}{cells[column][1]}" for column in sorted(cells)])

    def _forget_formula(self, row: int, column: int, xml: str) -> None:
        if formula := self._formula.search(xml):
            self.lost_formulas = True
            if formula[2] and (group := _FORMULA_GROUP.search(formula[1])):
                self._orphans[group[1]] = row, column, html.unescape(formula[2])

    def _unshared(self, number: int, piece: str) -> str:
        """The row, where each cell that borrowed an overwritten formula has a copy of its own."""
        head, kept, cells, end = self._parsed(piece)
        for column, (attributes, xml) in cells.items():
            formula = self._formula.search(xml)
            if formula and (group := _FORMULA_GROUP.search(formula[1])) and group[1] in self._orphans:
                top, left, text = self._orphans[group[1]]
                text = html.escape(formulas.moved(text, number - top, column - left), quote=False)
                own = f"<{self._prefix}f>{text}</{self._prefix}f>"
                cells[column] = attributes, xml[: formula.start()] + own + xml[formula.end() :]
        return f"{head}>{kept}{self._joined(cells)}{end}"

    def _check_arrays(self, piece: str) -> None:
        """An array formula owns its whole range, so a value written into a part of it would not last."""
        for formula in self._formula.finditer(piece):
            kind, span = _FORMULA_KIND.search(formula[1]), _FORMULA_AREA.search(formula[1])
            if kind and span and kind[1] in ("array", "dataTable"):
                area = parse_area(span[1])
                cells = self._plan.written_in(area)
                if 0 < len(cells) < len(area.rows) * len(area.columns):
                    raise BadInput(
                        f"Cannot change {address(self._plan.name, *cells[0])}: it is part of the array formula in "
                        f"{area}. Replace that formula with its values, or save as .csv."
                    )


def _style(attributes: str) -> int:
    found = _STYLE.search(attributes)
    return int(found[1] or 0) if found else 0


def _is_custom(row_attributes: str) -> bool:
    found = _CUSTOM.search(row_attributes)
    return bool(found and markup.is_on(found[1]))
