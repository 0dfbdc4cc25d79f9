"""The console for Prolog queries. The knowledge base confines them."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd
from nicegui import ui

import cellogic as cl
from cellogic.cells.wording import counted
from cellogic.core.knowledge import predicate_names
from cellogic.engines.terms import atom
from cellogic.web.desk import Desk
from cellogic.web.jobs import Job
from cellogic.web.views.parts import Section, box, button, frame_table, heading, plain_button, text

_SECONDS, _MOST_ANSWERS, _KEPT, _MOST_TABLES, _MOST_ARGUMENTS = 10, 200, 10, 12, 12


class Query(NamedTuple):
    goal: str
    answers: pd.DataFrame | str  # or the refusal


class ConsoleView:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._job: Job[pd.DataFrame] | None = None
        with box("console stack"):
            heading("Ask the workbook in Prolog")
            text(f"A query can only read. It may run for {_SECONDS} seconds. Click a table to start from.", "muted")
            tables = Section("line wrap", self._draw_tables, lambda: desk.shown)
            with box("line"):
                self._goal = ui.input("Query").props("dense outlined prefix=?- spellcheck=false").classes("grow code")
                self._goal.on("keydown.enter", self._run, [])
                self._start = button("Run", self._run, "unelevated")
                self._stop = button("Stop", lambda: self._job.stop() if self._job else None, "outline")
                self._stop.set_visibility(False)
            self._sections = tables, Section("stack", self._draw_answers, lambda: [*map(id, desk.queries)])

    def refresh(self) -> None:
        for section in self._sections:
            section.refresh()

    def _draw_tables(self) -> None:
        book = self._desk.shown
        for title, predicate in list(predicate_names(book).items())[:_MOST_TABLES]:
            self._starter(predicate, [column.name for column in book.tables[title].columns])

    def _starter(self, predicate: str, headers: list[str]) -> None:
        goal = f"{predicate}({', '.join(_variables(headers))})"
        if len(headers) > _MOST_ARGUMENTS:
            goal = f"value({predicate}, Row, {atom(headers[0])}, Value)"
        with plain_button("card code", lambda: self._goal.set_value(goal)):
            text(goal)

    async def _run(self) -> None:
        goal, book = (self._goal.value or "").strip(), self._desk.shown
        if self._job or not goal:
            return

        def ask(_: Callable[[str], None]) -> pd.DataFrame:
            return cl.kb(book).query(goal, _SECONDS, _MOST_ANSWERS + 1, confined=True)

        job = self._job = Job(ask)
        self._show_running(True)
        try:
            answers: pd.DataFrame | str = await job.value()
        except cl.OutOfTime:
            answers = "Stopped." if job.is_stopped else f"The query was stopped after {_SECONDS} seconds."
        except cl.Error as refusal:
            answers = str(refusal)
        finally:
            self._job = None
            self._show_running(False)
        self._desk.queries = (Query(goal, answers), *self._desk.queries)[:_KEPT]
        self.refresh()

    def _show_running(self, is_running: bool) -> None:
        self._start.props["loading"] = is_running
        self._stop.set_visibility(is_running)

    def _draw_answers(self) -> None:
        for goal, answers in self._desk.queries:
            with box("card stack query"):
                text(f"?- {goal}", "code")
                if isinstance(answers, str):
                    text(answers, "notice").props("role=alert")
                elif answers.empty:
                    text("Yes." if len(answers) else "No.", "strong")
                else:
                    is_cut = len(answers) > _MOST_ANSWERS
                    text(f"The first {_MOST_ANSWERS} answers" if is_cut else counted(len(answers), "answer"), "muted")
                    frame_table(answers, _MOST_ANSWERS)


def _variables(headers: list[str]) -> list[str]:
    """
    >>> _variables(["unit price", "2024", "row"])
    ['Row', 'UnitPrice', 'Column2', 'Column3']
    """
    names = ["Row"]
    for number, header in enumerate(headers, start=1):
        name = "".join(filter(str.isalnum, header.title()))
        names.append(name if name[:1].isupper() and name.isidentifier() and name not in names else f"Column{number}")
    return names
