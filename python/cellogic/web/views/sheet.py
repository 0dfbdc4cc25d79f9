"""The sheet view: the brushes, the grid, the sheet tabs and the rows of the answer."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from nicegui import ui
from nicegui.events import GenericEventArguments

import cellogic as cl
from cellogic.cells.address import Area
from cellogic.cells.wording import counted
from cellogic.web import windows
from cellogic.web.desk import Desk
from cellogic.web.palette import BRUSHES
from cellogic.web.views.parts import Section, frame_table, plain_button, text

_ERASER = "erase"
_MOST_ROWS = 50


class Grid(ui.element, component="grid.js"):
    """It imports the AG Grid that NiceGUI ships."""


class SheetView:
    def __init__(self, desk: Desk, rows_url: str, say: Callable[[str], None]) -> None:
        self._desk, self._say = desk, say
        self._drawn: tuple[Any, ...] = ()
        self._next_doubt = 0
        brushes = Section("brushes", self._brushes, lambda: None)
        self._tools: dict[str, ui.element] = {}
        self._grid = Grid().on("stroke", self._stroke).on("entry", self._entry).on("accept", lambda: desk.accept())
        self._grid.on("block", self._block).on("refusal", lambda event: say(str(event.args)))
        self._grid.props.update(url=rows_url, version=0, colors=[code for code, _ in BRUSHES.values()])
        tabs = Section("sheet-tabs", self._tabs, lambda: (desk.sheets, list(desk.now.book.sheets), desk.sheet))
        tabs.props("role=tablist aria-label=Sheets")
        self._sections = brushes, tabs, Section("details", self._details, lambda: desk.outcome)

    def refresh(self) -> None:
        desk, props = self._desk, self._grid.props
        for section in self._sections:
            section.refresh()
        for brush, tool in self._tools.items():
            tool.props(f"aria-pressed={str(brush == desk.brush).lower()}")
        props["brush"] = desk.brush
        sheet = desk.book_of(desk.sheet).sheets[desk.sheet]
        if not self._drawn or self._drawn[0] is not sheet or self._drawn[1] is not desk.doubts:
            self._drawn = sheet, desk.doubts
            rows, widths = windows.extent(sheet)[0], windows.widths(sheet)
            file = str(desk.now.path or desk.now.name)
            if (props.get("file"), props.get("sheet")) == (file, sheet.name):  # shrinking would move cells about
                widths = [max(pair) for pair in zip(widths, [*props["widths"], *widths], strict=False)]
            props.update(file=file, sheet=sheet.name, rows=rows, widths=widths, version=props["version"] + 1)

    def go_to(self, cell: str) -> None:
        with suppress(cl.BadInput):  # a doubt may be about a line of text, or a whole sheet
            sheet, area = self._desk.book_of(cell.rpartition("!")[0]).locate(cell)
            self._desk.look(sheet=sheet, view="sheet")
            self._grid.run_method("goTo", area.top, area.left)

    def next_doubt(self) -> None:
        if cells := list(self._desk.doubts)[::-1]:  # the most telling one was put in last
            self.go_to(cells[self._next_doubt % len(cells)])
            self._next_doubt += 1

    def pick(self, brush: str) -> None:
        self._desk.brush = brush
        self.refresh()
        if brush:
            self._grid.run_method("paintRange", brush)

    def _brushes(self) -> None:
        with self._tool("", "Select and type", "Esc"):
            ui.icon("edit")
            text("Type")
        text("Paint", "muted divided")
        for number, (name, (code, shape)) in enumerate(BRUSHES.items(), start=1):
            with self._tool(code, name, f"Alt+{number}").classes("swatch").style(f"background: {code}"):
                text(shape)
        with self._tool(_ERASER, "Erase colors", "Alt+0"):
            ui.icon("format_color_reset")
            text("Erase")
        ui.space()
        text("● yours   ○ the answer", "muted legend")
        text("filled in", "muted legend italic")

    def _tool(self, brush: str, name: str, keys: str) -> ui.element:
        tool = self._tools[brush] = plain_button("tool", partial(self.pick, brush))
        tool.props.update({"aria-label": name, "title": f"{name} ({keys})"})
        return tool

    def _tabs(self) -> None:
        desk = self._desk
        for name in desk.sheets:
            with plain_button("tab", partial(desk.look, sheet=name)).props("role=tab") as tab:
                tab.props["aria-selected"] = str(name == desk.sheet).lower()
                text(name)
                if name not in desk.now.book.sheets:
                    text("preview", "badge")

    def _details(self) -> None:
        outcome = self._desk.outcome
        if not outcome or outcome.result is None or outcome.question:  # which takes this place
            return
        if (frame := outcome.details) is not None and len(frame):
            noun = "row" if frame is outcome.result.frame else "filled cell"
            first = f" (the first {_MOST_ROWS} are shown)" * (len(frame) > _MOST_ROWS)
            text(f"Answer: {counted(len(frame), noun)}{first}", "heading")
            table = outcome.result.table
            lines = table.lines[frame.index[:_MOST_ROWS]] if table is not None and noun == "row" else None
            frame_table(frame, _MOST_ROWS, lines)

    def _stroke(self, event: GenericEventArguments) -> None:
        area = Area(*(int(event.args[side]) for side in Area._fields))
        self._act(event.args["sheet"], partial(self._desk.paint, str(event.args["color"]), area))

    def _entry(self, event: GenericEventArguments) -> None:
        entry = event.args
        place = int(entry["row"]), int(entry["column"])
        self._act(entry["sheet"], partial(self._desk.type, {place: str(entry["text"])}))

    def _block(self, event: GenericEventArguments) -> None:
        area = Area(*(int(event.args[side]) for side in Area._fields))
        self._act(event.args["sheet"], partial(self._desk.paste, str(event.args["text"]), area))

    def _act(self, sheet: str, action: Callable[[], None]) -> None:
        desk = self._desk
        steps = len(desk.now.steps)
        try:
            if sheet in desk.sheets:
                desk.sheet = sheet
                action()
        except cl.Error as refusal:
            self._say(str(refusal))
        if len(desk.now.steps) > steps:
            self._say("The step that made this sheet is now accepted. Undo takes it back.")
        self._drawn = ()  # the grid shows an entry at once, even one that was refused
        self.refresh()
