"""What the user showed: a color for each output row, some typed rows, or nothing."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cellogic.cells.address import address
from cellogic.cells.arguments import several
from cellogic.cells.colors import family
from cellogic.cells.errors import BadInput
from cellogic.core.raw_sheets import Place, filled_places, row_sketch
from cellogic.core.workbook import Workbook
from cellogic.engines import Term, Text
from cellogic.layout.names import cell_text
from cellogic.tasks.wrangle.raw import ROW_BITS, SHEET_BITS, Block

Example = Sequence[Sequence[object]] | pd.DataFrame
Together = Sequence[str | Sequence[str]]

_LISTED = 6  # cells that a message names


@dataclass(frozen=True)
class Sketch:
    block: Block  # the sheet to learn on
    groups: dict[str, list[Place]] = field(default_factory=dict)  # by color, or as "group 1"
    rows: list[list[str]] = field(default_factory=list)
    exact: bool = False
    elsewhere: dict[Block, list[list[str]]] = field(default_factory=dict)  # typed rows that belong to other sheets
    notes: list[str] = field(default_factory=list)

    def for_prolog(self) -> object:
        if self.rows:
            return Term("exact" if self.exact else "rows", as_strings(self.rows))
        start = self.block.number << SHEET_BITS
        ids = [[start + (row << ROW_BITS) + column for row, column in places] for places in self.groups.values()]
        return Term("colors", ids) if ids else "none"

    def described(self, name: str) -> str:
        """Such as "blue #4472C4 (raw!A2, B1, B2)"."""
        places = self.groups[name]
        cells = ", ".join(address("", *place)[1:] for place in places[:_LISTED])
        more = f" and {len(places) - _LISTED:,} more" if len(places) > _LISTED else ""
        return f"{f'{family(name)} {name}' if name[0] == '#' else name} ({self.block.sheet.name}!{cells}{more})"


def as_strings(rows: list[list[str]]) -> list[list[Text]]:
    return [[Text(text) for text in row] for row in rows]


def read_sketch(
    book: Workbook, blocks: Sequence[Block], example: Example | None, exact: bool, together: Together | None
) -> Sketch:
    """Arguments come before colors."""
    if example is not None and together:
        raise BadInput("Give typed rows or cells that belong together, not both.")
    if example is not None:
        return _typed(blocks, _typed_rows(example), exact)
    if exact:
        raise BadInput("exact says that the typed rows are all there are, and none were typed.")
    if together:
        return _addressed(book, blocks, several(together))
    colored = {block: groups for block in blocks if (groups := _inside(block, row_sketch(book, block.sheet.name)))}
    if not colored:
        return Sketch(blocks[0], notes=["No cell is colored, so the tidiest table was chosen."])
    block = max(colored, key=lambda each: len(colored[each]))
    sketch = Sketch(block, colored.pop(block))
    listed = "; ".join(map(sketch.described, list(sketch.groups)[:_LISTED]))
    sketch.notes.append(f"Each color is a row: {listed}{'; ...' * (len(sketch.groups) > _LISTED)}.")
    sketch.notes.extend(
        f"The colors on {other.sheet.name} were not read: one sheet is learned on." for other in colored
    )
    return sketch


def _inside(block: Block, groups: dict[str, list[Place]]) -> dict[str, list[Place]]:
    if area := block.area:
        groups = {
            name: [p for p in cells if p[0] in area.rows and p[1] in area.columns] for name, cells in groups.items()
        }
    return {name: cells for name, cells in groups.items() if cells}


def _addressed(book: Workbook, blocks: Sequence[Block], together: Together) -> Sketch:
    from_sheets, groups = {block.sheet.name: block for block in blocks}, {}
    name = blocks[0].sheet.name if len(blocks) == 1 else None
    for number, group in enumerate(together, start=1):
        places: list[Place] = []
        for cells in _addresses(group):
            own, area = book.locate(f"{name}!{cells}" if name and "!" not in cells else cells)
            if own not in from_sheets or name not in (None, own):
                raise BadInput(f"{cells} is on another sheet. Name cells of the one sheet that is wrangled.")
            name, block = own, from_sheets[own]
            rows = block.rows[slice(*block.rows.searchsorted([area.top, area.bottom + 1]))].tolist()
            places += product(rows, [column for column in block.columns.tolist() if column in area.columns])
        if name is None or not (filled := filled_places(book.sheets[name], places)):
            raise BadInput(f"Group {number}, {group!r}, holds no value of what is wrangled.")
        groups[f"group {number}"] = filled
    return Sketch(from_sheets[str(name)], groups)


def _addresses(group: str | Iterable[str]) -> list[str]:
    """
    >>> _addresses("'north, south'!A2:B2, C1")
    ["'north, south'!A2:B2", 'C1']
    """
    if not isinstance(group, str | list | tuple):
        raise BadInput(f'together takes a group of cells for each row, such as ["A2:B2,C1,C2"], not {group!r}.')
    parts = re.findall(r"\s*'(?:[^']|'')*'![^,]*|[^,]+", group) if isinstance(group, str) else map(str, group)
    return [part.strip() for part in parts if part.strip()]


def _typed_rows(example: Example) -> list[list[str]]:
    given: object = example.to_numpy(object).tolist() if isinstance(example, pd.DataFrame) else example
    if not isinstance(given, list | tuple) or not all(isinstance(row, list | tuple) for row in given):
        raise BadInput('The example is a list of output rows, such as [["Vanilla", "June", 610]].')
    rows = [["" if pd.isna(value) is True else cell_text(value) for value in row] for row in given]
    if not any(text.strip() for row in rows for text in row):
        raise BadInput("The typed rows are empty.")
    return rows


def _typed(blocks: Sequence[Block], rows: list[list[str]], exact: bool) -> Sketch:
    """Among several sheets, a row belongs to the one that it names, or else to the one with most of its values."""
    if len(blocks) == 1:
        return Sketch(blocks[0], rows=rows, exact=exact)
    by_name = {block.sheet.name.casefold(): block for block in blocks}
    columns = enumerate(zip(*rows, strict=False))
    naming = next((n for n, texts in columns if all(text.strip().casefold() in by_name for text in texts)), None)
    homes = [by_name[row[naming].strip().casefold()] for row in rows] if naming is not None else []
    if naming is None or any(_hits(home, [row[naming]]) for home, row in zip(homes, rows, strict=True)):
        homes = [max(blocks, key=partial(_hits, texts=row)) for row in rows]
    else:
        rows = [row[:naming] + row[naming + 1 :] for row in rows]
    block = max(homes, key=homes.count)
    by_home: dict[Block, list[list[str]]] = {}
    for row, home in zip(rows, homes, strict=True):
        by_home.setdefault(home, []).append(row)
    return Sketch(block, rows=by_home.pop(block), exact=exact, elsewhere=by_home)


def _hits(block: Block, texts: list[str]) -> int:
    wanted = pa.array([text.strip() for text in texts if text.strip()], pa.large_string())
    return len(pc.unique(block.texts.filter(pc.is_in(block.texts, wanted))))
