"""Where the fixtures are, and what is compared when one is opened."""

import json
from pathlib import Path

from openpyxl.utils import get_column_letter

import cellogic as cl
from cellogic.core.marking import cleared
from cellogic.core.record import guessed

HERE = Path(__file__).parent


def model_answer(model, folder):
    """The rows that the model gives for the input in the folder, and the values that it writes."""
    result = model.apply(next(folder.glob("input.*")))
    rows = json.loads(result.frame.to_json(orient="records", date_format="iso"))
    changes = {change.cell: change.after for change in result.changes if change.what == "value"}
    return {"rows": rows, "changes": json.loads(json.dumps(changes, default=str))}


def workbook_answer(path):
    """Whose each color and value is, and what `clear` leaves."""
    book = cl.read(path)
    marks = {}
    for name, sheet in book.sheets.items():
        for fill in (fill for fill in sheet.fills if fill.verb):
            cells = [f"{get_column_letter(column)}{row}" for row in fill.rows for column in fill.columns]
            marks.setdefault(f"{name}: {fill.origin.value} {fill.verb} {fill.color}", []).extend(cells)
    ours = [
        table.address(position, column)
        for table in book.tables.values()
        for column in table.columns
        for position in guessed(book, table, column).tolist()
    ]
    plain = cleared(book)
    return {
        "marks": {mark: " ".join(sorted(cells)) for mark, cells in marks.items()},
        "values that are ours": " ".join(sorted(ours)),
        "sheets after clearing": list(plain.sheets),
        "colors after clearing": plain.colors,
    }


def choices_answer(folder):
    """The verb that is suggested for the input in the folder, under the counts in CELLOGIC_DATA."""
    return {"first": cl.suggest(folder / "input.xlsx")[0].verb}
