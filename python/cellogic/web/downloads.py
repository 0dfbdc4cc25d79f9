"""The files that the user takes away. They hold what is shown: the accepted steps, and the answer in preview."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import cellogic as cl
from cellogic.web.desk import Desk


class Download(NamedTuple):
    name: str
    content: bytes
    notes: Sequence[str] = ()


class Work(NamedTuple):
    """Taken from the desk at the click, since the file is then written in a thread."""

    name: str
    book: cl.Workbook
    results: list["cl.Result[Any]"]

    @classmethod
    def on(cls, desk: Desk) -> "Work":
        state, previewed = desk.now, [desk.answer.result] if desk.answer else []
        book = previewed[0].workbook if previewed else state.book
        return cls(state.name, book, [*(step.result for step in state.steps), *previewed])

    @property
    def has_sql(self) -> bool:
        return any(hasattr(type(result.model), "sql") for result in self.results)

    def workbook(self) -> Download:
        suffix = ".xlsm" if self.name.lower().endswith(".xlsm") else ".xlsx"
        return written(f"{Path(self.name).stem}-cellogic{suffix}", self.book.save)

    def recipe(self) -> Download:
        return written(f"{Path(self.name).stem}-recipe.pl", cl.Recipe(self.results).save)

    def sql(self) -> Download:
        parts = [
            f"-- Step {number} ({model.verb})" + (f"\n{model.sql};" if hasattr(type(model), "sql") else " has no SQL.")
            for number, model in enumerate((result.model for result in self.results), start=1)
        ]
        return Download(f"{Path(self.name).stem}.sql", ("\n\n".join(parts) + "\n").encode())


def written(name: str, save: Callable[[Path], Sequence[str] | None]) -> Download:
    with tempfile.TemporaryDirectory(prefix="cellogic-") as folder:
        notes = save(path := Path(folder, name))
        return Download(name, path.read_bytes(), notes or ())
