"""The process that makes the inputs, and in which Python is timed warm. Its functions are called from outside."""

from pathlib import Path
from typing import Any

import cellogic as cl
from benchmarks.timing.cases import Case, generate
from benchmarks.timing.plan import SIZES
from cellogic.cells.address import Area

_kept: dict[str, Any] = {}
_ROW_COLORS = {"wanted": "blue", "unwanted": "red", "abnormal": "red"}


def prepare(verb: str, size: str, seed: int, folder: Path) -> dict[str, Any]:
    """Make the input for the calls that follow, and give its options."""
    _kept.pop("case", None)
    case = _kept["case"] = generate(verb, *SIZES[size], seed)
    _kept["path"] = case.write(folder) if case.files else None
    return case.options


def _data() -> Any:
    return _kept["path"] or cl.Workbook(_kept["case"].tables)


def learn(verb: str, limit: float) -> str:
    """Gives the status, as `replay` does. A result is lazy, so all that a user would look at is asked for."""
    options = _kept["case"].options | ({} if verb == "suggest" else {"timeout": limit})
    _kept["model"] = None
    result = getattr(cl, verb)(_data(), **options)
    if isinstance(result, cl.Result):
        _kept["model"] = result.model
        _ = result.frame, result.doubts, result.model.prolog, result.model.explain()
    return str(getattr(result, "status", "finished"))


def replay(limit: float) -> str:
    result = _kept["model"].apply(_data(), timeout=limit)
    _ = result.frame, result.doubts
    return str(result.status)


def write_files(verb: str, size: str, seed: int, folder: Path) -> tuple[Path, dict[str, Any]]:
    case = generate(verb, *SIZES[size], seed)
    return case.write(folder), case.options


def write_colored(verb: str, size: str, seed: int, folder: Path) -> tuple[Path, dict[str, Any]]:
    """A workbook with the sketch in its colors. A million rows go in CSV, so those cases can have no colors."""
    case = generate(verb, *SIZES[size], seed)
    if case.files or size == "million":
        return case.write(folder), case.options
    folder.mkdir(parents=True)
    _colored(case).save(path := folder / f"{folder.name}.xlsx")
    return path, case.options


def write_facts(verb: str, size: str, seed: int, folder: Path) -> tuple[Path, dict[str, Any]]:
    case = generate(verb, *SIZES[size], seed)
    if case.files:
        return case.write(folder), case.options
    folder.mkdir(parents=True)
    book = _colored(case)
    if verb == "wrangle":  # the cells of the first two tidy rows
        book = book.paint("yellow", "data!A2:C2", "data!C1").paint("green", "data!A3:B3", "data!D1", "data!D3")
    cl.kb(book).save(path := folder / "kb.pl")
    return path, case.options


def _colored(case: Case) -> cl.Workbook:
    book, (name, frame) = cl.Workbook(case.tables), next(iter(case.tables.items()))
    for option, color in _ROW_COLORS.items():
        for row in case.options.get(option, ()):
            book = book.paint(color, f"{name}!{Area(row, 1, row, frame.shape[1])}")
    for color, cell in case.colors.items():
        book = book.paint(color, cell)
    if target := case.options.get("target"):
        column = list(frame).index(target) + 1
        book = book.paint("blue", f"{name}!{Area(1, column, 1, column)}")
    return book
