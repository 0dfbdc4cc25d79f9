"""One browser tab's work: its states for undo and redo, the answer being previewed, and the user's actions."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import replace
from typing import Any

import cellogic as cl
from cellogic.cells.address import MAX_COLUMN, MAX_ROW, Area
from cellogic.cells.colors import family
from cellogic.tasks.suggest.marks import read_marks
from cellogic.tasks.suggest.suggestion import Suggestion
from cellogic.web import edits
from cellogic.web.jobs import Job
from cellogic.web.solving import Outcome, solve
from cellogic.web.state import Edit, Place, State, sheet_names

_REMEMBERED = 6  # answers, so that undo and redo seldom wait
_FILLING = ("transform", "predict", "complete")
_STOPPING = 1.0  # seconds that a new job waits for the warm worker of the one before it


class Desk:
    def __init__(self, state: State | None) -> None:
        self.state = state
        self.past: tuple[State | None, ...] = ()
        self.future: tuple[State | None, ...] = ()
        self.outcome: Outcome | None = None  # of an earlier state while a job runs
        self.shown = state.book if state else cl.Workbook()  # the book with the previewed answer
        self.doubts: Mapping[str, str] = {}  # by cell
        self.sheet, self.view, self.brush = state.focus.sheet if state else "", "sheet", ""
        self.queries: tuple[Any, ...] = ()
        self.job: Job[Outcome] | None = None
        self.on_change: Callable[[], None] | None = None
        self._recent: deque[Outcome] = deque(maxlen=_REMEMBERED)
        self._tasks: set[asyncio.Task[None]] = set()

    def fork(self) -> "Desk":
        """Each load of the page gets a copy. So a reload loses nothing, and a duplicated tab goes its own way."""
        twin = copy(self)
        twin.job, twin.on_change, twin._recent, twin._tasks = None, None, self._recent.copy(), set()
        return twin

    def pause(self) -> None:
        self._stop_job()

    def resume(self) -> None:
        if self.state and not self.job and not (self.outcome and self.outcome.state is self.state):
            self.settle()

    def close(self) -> None:
        """The states stay, for a later fork. Answers can be worked out again."""
        self.pause()
        self.on_change, self.outcome, self.shown = None, None, self.state.book if self.state else cl.Workbook()
        self._recent.clear()

    @property
    def now(self) -> State:
        assert self.state is not None
        return self.state

    @property
    def answer(self) -> Outcome | None:
        """The outcome, if it has a result and is up to date."""
        outcome = self.outcome
        return outcome if outcome and outcome.state is self.state and outcome.result is not None else None

    @property
    def sheets(self) -> list[str]:
        return list(dict.fromkeys([*sheet_names(self.now.book), *sheet_names(self.shown)]))

    def book_of(self, sheet: str) -> cl.Workbook:
        """`extract` answers with a workbook that lacks the text."""
        return self.shown if sheet in self.shown.sheets else self.now.book

    def look(self, *, sheet: str | None = None, view: str | None = None) -> None:
        self.sheet, self.view = sheet or self.sheet, view or self.view
        state = self.now
        if sheet in state.book.sheets and sheet != state.focus.sheet and not (state.verb or state.is_sketched):
            self.state = replace(state, focus=Place(self.sheet))  # for the suggestions, and not worth an undo
            self.settle()
        self._changed()

    def open(self, state: State) -> None:
        self.sheet, self.view, self.outcome, self.queries = state.focus.sheet, "sheet", None, ()
        self._change(state, state.book)

    def paint(self, color: str, area: Area) -> None:
        """An empty color erases."""
        area = self._clipped(area)

        def stroke(book: cl.Workbook) -> cl.Workbook:
            return book.paint(color, f"{self.sheet}!{area}") if color else edits.erased(book, self.sheet, area)

        self._sketch(stroke, area)

    def decide(self, cell: str, is_wanted: bool) -> None:
        """Settle a doubt of `select` in the user's own color, since a second color would call for clusters."""
        self.state = state = self._pinned()
        self.sheet, area = state.book.locate(cell)
        used = [color for table in state.book.tables_on(self.sheet) for color in read_marks(state.book, table).rows]
        wanting = [color for color in used if family(color) != "red"]
        own = wanting[0] if len(wanting) == 1 else "blue"
        self.paint(own if is_wanted else "red", area)

    def paste(self, text: str, area: Area) -> None:
        self.type(edits.pasted(text, self._clipped(area)))

    def _clipped(self, area: Area) -> Area:
        """Whole rows and columns end with the sheet's values."""
        used = self.book_of(self.sheet).sheets[self.sheet].grid.area or Area(1, 1, 1, 1)
        return area._replace(
            bottom=max(area.top, used.bottom) if area.bottom == MAX_ROW else area.bottom,
            right=max(area.left, used.right) if area.right == MAX_COLUMN else area.right,
        )

    def type(self, entries: edits.Entries) -> None:
        def entry(book: cl.Workbook) -> cl.Workbook:
            return edits.typed(book, self.book_of(self.sheet), self.sheet, entries)

        if self.outcome and self.outcome.result is not None and self.outcome.verb in _FILLING:
            self.state = self._pinned()  # a correction must not change the guess
        row, column = max(entries)
        self._sketch(entry, Area(row, column, row, column))

    def _sketch(self, change: Callable[[cl.Workbook], cl.Workbook], area: Area) -> None:
        if self.sheet not in self.now.book.sheets:  # working on the answer's new sheet is taking the answer
            if not self.answer:
                raise cl.BadInput("This sheet is being worked out again. Wait for it, then try once more.")
            self.accept(self.sheet)
        state, place = self.now, Place(self.sheet, area.top, area.left)
        book = change(state.book)
        # The old answer stays in view until the new one comes, so that nothing flickers.
        is_previewed = self.shown is not state.book and self.sheet in self.shown.sheets
        self._change(
            replace(state, book=book, focus=place, is_sketched=True), change(self.shown) if is_previewed else book
        )

    def choose(self, verb: str, options: Mapping[str, Any] | None = None) -> None:
        state = self.now
        if self.sheet in state.book.sheets and self.sheet != state.focus.sheet:
            state = replace(state, focus=Place(self.sheet))
        self.outcome = None
        self._change(state.with_verb(verb, options or {}), state.book)

    def take(self, suggestion: Suggestion) -> None:
        suggestion.taken()
        book = self.now.book
        for color, cells in suggestion.sketch.items():
            book = book.paint(color, *cells)
        self.outcome = None
        self._change(replace(self.now.with_verb(suggestion.verb, suggestion.arguments), book=book), book)

    def _pinned(self) -> State:
        """A guessed verb becomes the chosen one once the user adjusts it."""
        state, outcome = self.now, self.outcome
        return state.with_verb(outcome.verb, outcome.options) if outcome and not state.verb else state

    def set_option(self, key: str, value: object) -> None:
        state = self._pinned()
        options = {name: given for name, given in {**state.options, key: value}.items() if given not in (None, "", [])}
        if key == "target" and value and state.table is not None:  # painting on another sheet must not move it
            options["table"] = state.table.name
        if options != state.options:
            self._change(replace(state, options=options))

    def set_asking(self, asks: bool) -> None:
        self._change(replace(self._pinned(), replies=() if asks else None))

    def reply(self, reply: object) -> None:
        if (answer := self.answer) and answer.question:
            self._change(replace(self.now, replies=(*(self.now.replies or ()), (answer.question.key, reply))))

    def revise(self, title: str, method: str, *arguments: object) -> None:
        state = self._pinned()
        self._change(replace(state, edits=(*state.edits, Edit(title, method, arguments))))

    def accept(self, sheet: str | None = None) -> None:
        if answer := self.answer:
            if answer.guess:
                answer.guess.taken()
            state = self.now.after(answer.verb, answer.result, answer.english)
            self.sheet, self.view, self.outcome = sheet or state.focus.sheet, "sheet", None
            self._change(state, state.book)

    def reopen(self, step: int) -> None:
        """Go back to the sketch of an accepted step. Undo brings the later ones back."""
        self._visit(self.now.steps[step].before, (*self.past, self.state), ())

    def undo(self) -> None:
        if self.past:
            self._visit(self.past[-1], self.past[:-1], (self.state, *self.future))

    def redo(self) -> None:
        if self.future:
            self._visit(self.future[0], (*self.past, self.state), self.future[1:])

    def cancel(self) -> None:
        if self.job:
            self._stop_job()
            self._show(Outcome(self.now, self.now.verb, self.now.options, is_stopped=True))

    def _visit(self, state: State | None, past: tuple[State | None, ...], future: tuple[State | None, ...]) -> None:
        self.state, self.past, self.future = state, past, future
        self.outcome, self.shown, self.doubts = None, state.book if state else cl.Workbook(), {}
        self.sheet = state.focus.sheet if state else ""
        self.settle()

    def _change(self, state: State, shown: cl.Workbook | None = None) -> None:
        self.past, self.future = (*self.past, self.state), ()
        self.state, self.shown = state, shown or self.shown
        if self.shown is state.book:
            self.doubts = {}
        self.settle()

    def settle(self) -> None:
        """Show the answer of the present state, at once if it is known."""
        before = self._stop_job()
        if known := next((outcome for outcome in self._recent if outcome.state is self.state), None):
            self._show(known)
            return
        if state := self.state:
            earlier = next((outcome for outcome in reversed(self._recent) if outcome.revisions), None)

            def work(report: Callable[[str], None]) -> Outcome:
                if before:
                    before.wait(_STOPPING)
                return solve(state, earlier, report)

            self.job = Job(work)
            task = asyncio.create_task(self._finish(self.job, state))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        self._changed()

    async def _finish(self, job: Job[Outcome], state: State) -> None:
        try:
            outcome = await job.value()
        except Exception as error:  # a bug must not take the user's work with it
            logging.getLogger("cellogic").exception("A task failed")
            outcome = Outcome(state, state.verb, state.options, message=f"cellogic failed on this: {error!r}")
        if job is self.job:
            self.job = None
            self._recent.append(outcome)
            self._show(outcome)

    def _stop_job(self) -> Job[Outcome] | None:
        job, self.job = self.job, None
        if job:
            job.stop()
        return job

    def _show(self, outcome: Outcome) -> None:
        state, self.outcome = outcome.state, outcome
        self.shown = outcome.result.workbook if outcome.result is not None else state.book
        # An accepted step's doubts stay on their cells until there is a new answer.
        doubts = state.steps[-1].result.doubts if state.steps and outcome.result is None else outcome.doubts
        asked = dict.fromkeys(outcome.question.cells, outcome.question.words) if outcome.question else {}
        self.doubts = {_first_cell(doubt.cell): doubt.reason for doubt in reversed(doubts)} | asked
        self._changed()

    def _changed(self) -> None:
        if self.state and self.sheet not in self.sheets:
            self.sheet = self.sheets[0]
        if self.on_change:
            self.on_change()


def _first_cell(cells: str) -> str:
    sheet, mark, area = cells.rpartition("!")
    return sheet + mark + area.partition(":")[0]
