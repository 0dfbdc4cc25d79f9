"""The whole page: the header with the steps, the views, the side panel, and the keys."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from nicegui import ui
from nicegui.events import KeyEventArguments

import cellogic as cl
from cellogic.web.desk import Desk
from cellogic.web.verbs import VERBS
from cellogic.web.views.answer import ActionBar, AnswerView, draw_question
from cellogic.web.views.console import ConsoleView
from cellogic.web.views.files import Files
from cellogic.web.views.joins import JoinsView
from cellogic.web.views.parts import Section, box, button, heading, icon_button, plain_button, text
from cellogic.web.views.picture import PictureView
from cellogic.web.views.sheet import SheetView
from cellogic.web.views.task import TaskView, draw_suggestions

_KEYS = {
    "Arrows, Page Up, Page Down": "Move",
    "Shift + arrows": "Choose a range",
    "Shift + Space, Ctrl + Space": "Choose the row, or the column",
    "Alt + 1 to 8, Alt + 0": "Paint in that color, or erase",
    "Space": "Paint with the brush in hand",
    "Any letter, Enter or F2": "Type in the cell",
    "Ctrl + C, Ctrl + V, Delete": "Copy, paste or empty the chosen cells",
    "F8": "Go to the next doubt",
    "Ctrl + Enter": "Accept the answer",
    "Ctrl + Z, Ctrl + Y": "Undo, redo",
    "Esc": "Cancel the search, or put the brush down",
    "Tab": "Leave the sheet",
}


class Page:
    def __init__(
        self, desk: Desk, rows_url: str, samples: Mapping[str, Callable[[], cl.Workbook]], uploads: Path
    ) -> None:
        self._desk, self._rows_url, self._samples = desk, rows_url, samples
        self._client = ui.context.client
        ui.add_css(Path(__file__).with_name("page.css"))
        ui.colors(primary="#24609b")
        self._files = Files(desk, uploads, self._say)
        self._parts: list[Callable[[], None]] = []
        self._sheet: SheetView | None = None
        self._body = Section("page", self._draw, lambda: desk.state is None)
        ui.keyboard(self._key, ignore=["input", "select", "textarea"], repeating=False)
        desk.on_change = self._refresh
        desk.settle()

    def _say(self, message: str) -> None:
        with self._client:
            ui.notify(message, close_button="OK", multi_line=True, timeout=10_000)

    def _refresh(self) -> None:
        with self._client:
            self._body.refresh()
            for refresh in self._parts:
                refresh()

    def _draw(self) -> None:
        desk = self._desk
        self._parts, self._sheet = [], None
        if desk.state is None:
            self._welcome()
            return
        self._header()
        with box("work"):
            with box("views", "main"):
                self._views()
            assert self._sheet is not None
            with box("panel", "aside"):
                with box("panel-body stack"):
                    task, answer = TaskView(desk), AnswerView(desk, self._sheet.go_to)
                    offers = Section("stack", partial(draw_suggestions, desk), lambda: (desk.outcome, desk.now.verb))
                self._parts += task.refresh, answer.refresh, offers.refresh, ActionBar(desk).refresh

    def _welcome(self) -> None:
        with box("welcome stack", "main"):
            text("cellogic", "logo")
            text("Color a few cells, or type one example. Get a rule that does the rest.", "lead")
            with box("drop stack"):
                text("Drop a spreadsheet here", "strong")
                self._files.open_button("Open a file", "unelevated")
                text("Excel, OpenDocument, CSV, Parquet, SQLite or a log. Several files become one workbook.", "muted")
            with box("line wrap"):
                text("Or try:", "muted")
                for title, make in self._samples.items():
                    button(title, partial(self._files.open_sample, title, make))
            text("Your data stays on this computer, and your file is never changed.", "muted")

    def _header(self) -> None:
        desk = self._desk
        with box("top", "header"):
            text("cellogic", "logo")
            steps = Section(
                "steps", self._steps, lambda: (desk.now.name, desk.now.path, desk.now.book.options, desk.now.steps)
            )
            steps.props("role=navigation aria-label=Steps")
            undo, redo = icon_button("undo", "Undo", desk.undo), icon_button("redo", "Redo", desk.redo)
            with icon_button("keyboard", "Keys", None), ui.menu().props("transition-duration=0"), box("keys"):
                for keys, effect in _KEYS.items():
                    text(keys, "strong")
                    text(effect)
            self._files.open_button("Open", "flat")
            self._files.download_menu()

        def refresh() -> None:
            steps.refresh()
            undo.set_enabled(bool(desk.past))
            redo.set_enabled(bool(desk.future))

        self._parts.append(refresh)

    def _steps(self) -> None:
        with box("line jump name", "button"):
            text(self._desk.now.name, "strong file")
            if self._desk.now.path:
                ui.icon("expand_more").classes("muted")
            self._files.reading_menu(self._desk.now)
        for number, step in enumerate(self._desk.now.steps):
            ui.icon("chevron_right").classes("muted")
            with box("step", "button"):
                text(f"{number + 1}. {VERBS[step.verb].title}")
                with ui.menu().props("transition-duration=0"), box("stack step-menu"):
                    heading("Rule")
                    text(step.english, "rule")
                    button("Go back and change this step", partial(self._desk.reopen, number), "outline")

    def _offered(self) -> dict[str, str]:
        outcome = self._desk.outcome
        views = {"sheet": "Sheet"}
        if outcome and outcome.joins:
            views["joins"] = "Joins"
        if outcome and hasattr(outcome.result, "plot"):
            views["picture"] = "Picture"
        return views | {"console": "Console"}

    @property
    def _view(self) -> str:
        return self._desk.view if self._desk.view in self._offered() else "sheet"

    def _views(self) -> None:
        desk = self._desk

        def draw_tabs() -> None:
            for view, title in self._offered().items():
                with plain_button("tab", partial(desk.look, view=view)).props("role=tab") as tab:
                    tab.props["aria-selected"] = str(view == self._view).lower()
                    text(title)

        tabs = Section("view-tabs", draw_tabs, lambda: (self._offered(), self._view))
        tabs.props("role=tablist aria-label=Views")
        holders = {view: box("view") for view in ("sheet", "joins", "picture", "console")}
        with holders["sheet"]:
            self._sheet = SheetView(desk, self._rows_url, self._say)
        refreshers = {"sheet": self._sheet.refresh}
        for view, kind in (("joins", JoinsView), ("picture", PictureView), ("console", ConsoleView)):
            with holders[view]:
                refreshers[view] = kind(desk).refresh
        question = Section("question", partial(draw_question, desk, self._sheet.go_to), lambda: desk.outcome)

        def refresh() -> None:
            tabs.refresh()
            question.refresh()
            for view, holder in holders.items():
                holder.set_visibility(view == self._view)
                holder.props(f"aria-busy={str(desk.job is not None and view == 'joins').lower()}")
            for view in dict.fromkeys(["sheet", self._view]):
                refreshers[view]()

        self._parts.append(refresh)

    def _key(self, event: KeyEventArguments) -> None:
        desk, key, held = self._desk, event.key.name.lower(), event.modifiers
        if not event.action.keydown:
            return
        if held.ctrl or held.meta:
            actions = {"z": desk.redo if held.shift else desk.undo, "y": desk.redo, "enter": desk.accept}
            if key in actions:
                actions[key]()
        elif self._sheet and key == "f8":
            self._sheet.next_doubt()
        elif self._sheet and key == "escape":
            desk.cancel() if desk.job else self._sheet.pick("")
