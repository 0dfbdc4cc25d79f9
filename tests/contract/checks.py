"""What must be true of any result, whatever the table was."""

import math
import os
from contextlib import contextmanager

import lxml.html
import openpyxl
import pandas as pd
from hypothesis import HealthCheck, Phase, settings

import cellogic as cl
from benchmarks.sample_calls import GAPS
from cellogic.cells.address import address

# How many times more examples the fuzzers try, and whether every moment of a call gets its fault.
THOROUGH = int(os.environ.get("CELLOGIC_THOROUGH", 0))
LONGEST_MESSAGE = 2000


def examples(count):
    """A fuzzer's inputs here are one small change each, so there is little to shrink."""
    return settings(
        max_examples=count * (THOROUGH or 1), phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )


@contextmanager
def answer_or_refusal():
    """An EngineError is a crash that was caught, so it is no refusal."""
    try:
        yield
    except (cl.BadInput, cl.Conflict, cl.NoProgram) as refusal:
        assert 15 < len(str(refusal)) < LONGEST_MESSAGE, str(refusal)[:300]
        str(refusal).encode()


def _apart(result, one, other):
    labels = result.frame.iloc[:, -1]
    return labels.iloc[one] != labels.iloc[other]


# Whether the sketch of each sample call holds in a result, given the table that it came from.
OBEYS = {
    "select": lambda r, given: ({0, 2, 4} & set(given.index)) <= set(r.frame.index) and not {1, 3} & set(r.frame.index),
    "extract": lambda r, given: len(given) < 2 or len(r.frame) >= 2,
    "cluster": lambda r, given: len(given) < 2 or _apart(r, 0, 1),
    "outliers": lambda r, given: set(GAPS) & set(given.index) <= set(r.frame.index),
    "patterns": lambda r, given: r.frame.iloc[:, -1].notna().mean() >= 0.9,
}
KEEP_ROWS = {"transform", "formulas", "cluster", "patterns", "predict", "complete", "augment"}


def values(book):
    """The filled cells of every table."""
    return {
        address(table.sheet, *table.place(line, column)): value
        for table in book.tables.values()
        for column in table.columns
        for line, value, is_gap in zip(table.lines, column.raw, column.raw.isna(), strict=True)
        if not is_gap and not (isinstance(value, str) and not value)
    }


def assert_sound(call, book, result):
    """Asks for all that is lazy, so that none of it can fail later."""
    given = book.table("data").frame
    assert result.status in ("optimal", "finished", "cut short")
    assert isinstance(result.frame, pd.DataFrame) and result.model.verb == call.verb
    assert all(isinstance(note, str) and note for note in result.notes)
    assert isinstance(result.model.prolog, str) and result.model.explain() and repr(result) and repr(result.model)
    for doubt in result.doubts:
        assert doubt.reason and result.workbook.locate(doubt.cell)
    if call.verb in KEEP_ROWS:
        assert result.table is not None and result.frame.index.equals(given.index)
    for change in result.changes:
        assert result.workbook.locate(change.cell)
        if isinstance(change.after, float) and change.before is None and call.verb in ("predict", "complete"):
            assert math.isfinite(change.after), change
    if call.verb != "extract":
        listed, after = {change.cell for change in result.changes if change.what == "value"}, values(result.workbook)
        assert not [cell for cell, old in values(book).items() if cell not in listed and after.get(cell) != old]
    for shown in (result, result.model):
        assert not lxml.html.fromstring(shown._repr_html_().encode()).xpath("//script | //*[@onerror]")


def assert_saves(call, result, folder):
    """The workbook opens in another program with no text turned into a formula. Gives the model, loaded again."""
    result.model.save(folder / "model.pl")
    loaded = cl.load(folder / "model.pl")
    assert loaded.explain() == result.model.explain() and loaded.prolog == result.model.prolog
    result.workbook.save(folder / "out.xlsx")
    sheets = openpyxl.load_workbook(folder / "out.xlsx")
    live = {f"{s.title}!{cell.coordinate}" for s in sheets for row in s for cell in row if cell.data_type == "f"}
    assert live <= {change.cell for change in result.changes if call.verb == "formulas"}
    return loaded
