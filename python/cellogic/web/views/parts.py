"""Small pieces that the views are made of."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd
from nicegui import ui

from cellogic.web.formats import text_of

_MOST_COLUMNS = 40


class Section(ui.element):
    """Drawn again only when its key changes, so that the focus and half-typed text elsewhere stay."""

    def __init__(self, classes: str, draw: Callable[[], object], key: Callable[[], object]) -> None:
        super().__init__()
        self.classes(classes)
        self._draw, self._key = draw, key
        self._drawn: object = self

    def refresh(self) -> None:
        if (key := self._key()) != self._drawn:
            self._drawn = key
            self.clear()
            with self:
                self._draw()

    def keep(self) -> None:
        """The section already shows what its key says."""
        self._drawn = self._key()


def box(classes: str = "", tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def text(words: str, classes: str = "") -> ui.label:
    return ui.label(words).classes(classes)


def heading(words: str) -> None:
    text(words, "heading").props("role=heading aria-level=2")


def button(title: str, action: Callable[[], object] | None, style: str = "flat", icon: str | None = None) -> ui.button:
    return ui.button(title, on_click=action, icon=icon).props(f"{style} no-caps")


def icon_button(icon: str, name: str, action: Callable[[], object] | None) -> ui.button:
    made = ui.button(icon=icon, on_click=action, color=None).props("flat dense round")
    made.props["aria-label"] = made.props["title"] = name
    return made


def plain_button(classes: str, action: Callable[[], object]) -> ui.element:
    return box(classes, "button").on("click", action, [])


def frame_table(frame: pd.DataFrame, most: int, row_names: Iterable[Any] | None = None) -> None:
    part = frame.iloc[:most, :_MOST_COLUMNS]
    names = [str(name) for name in part.columns]
    rows = [[_short(value) for value in row] for row in part.astype(object).to_numpy().tolist()]
    numeric = [pd.api.types.is_numeric_dtype(dtype) for dtype in part.dtypes]
    if row_names is not None:
        names, numeric = ["Row", *names], [True, *numeric]
        rows = [[str(name), *row] for name, row in zip(row_names, rows, strict=False)]
    columns = [
        {"name": f"c{n}", "field": f"c{n}", "label": name, "align": "right" if numeric[n] else "left"}
        for n, name in enumerate(names)
    ]
    records = [{"id": number} | {f"c{n}": cell for n, cell in enumerate(row)} for number, row in enumerate(rows)]
    ui.table(rows=records, columns=columns).props("dense flat hide-bottom separator=cell").classes("frame")


def _short(value: object) -> str:
    return text_of(round(value, 4) if isinstance(value, float) and abs(value) > 0.01 else value)[:500]
