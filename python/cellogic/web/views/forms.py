"""The fields for a verb's options, and the form that builds a hint."""

import csv
import io
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from nicegui import ui

from cellogic.engines import Term
from cellogic.web.verbs import Hint, Option, Slot
from cellogic.web.views.parts import box, button, icon_button, text

_LOOK = "dense outlined"


def option_field(option: Option, value: Any, columns: Sequence[str], commit: Callable[[Any], None]) -> None:
    """A choice counts at once, and what is typed when the field is left."""
    kind, label = option.kind, option.label
    if kind == "switch":
        ui.checkbox(label, value=bool(value), on_change=lambda event: commit(event.value or None)).props("dense")
    elif kind in ("column", "columns", "choice"):
        given = [value] if isinstance(value, str) else list(value or ())
        choices = list(dict.fromkeys([*(option.choices or columns), *given]))
        is_many = kind == "columns"
        chosen = given if is_many else next(iter(given), None)
        field = ui.select(choices, label=label, value=chosen, multiple=is_many, clearable=True)
        field.props(f"{_LOOK} options-dense").on_value_change(lambda event: commit(event.value))
    elif kind in ("count", "number"):
        number = ui.number(label, value=value).props(_LOOK)
        _on_leaving(number, lambda: commit(_number(number.value) if kind == "count" else number.value))
    elif kind == "names":
        names = ui.input(label, value=_csv_text([value or []])).props(_LOOK)
        _on_leaving(names, lambda: commit(next(iter(_csv_rows(names.value or "")), None)))
    else:
        area = ui.textarea(label, value=_csv_text(value or []) if kind == "rows" else value or "")
        area.props(f"{_LOOK} rows=3")
        area.on("blur", lambda: commit(_csv_rows(area.value or "") if kind == "rows" else area.value), [])


def _on_leaving(field: ui.element, action: Callable[[], None]) -> None:
    field.on("blur", action, []).on("keydown.enter", action, [])


def _csv_rows(typed: str) -> list[list[str]]:
    return [row for row in csv.reader(io.StringIO(typed), skipinitialspace=True) if any(row)]


def _csv_text(rows: Sequence[Sequence[object]]) -> str:
    csv.writer(typed := io.StringIO(), lineterminator="\n").writerows(rows)
    return typed.getvalue().rstrip("\n")


def _number(value: float | None) -> float | None:
    return int(value) if value is not None and value == int(value) else value


def hints_form(
    kinds: Sequence[Hint], given: Sequence[str], columns: Sequence[str], commit: Callable[[Any], None]
) -> None:
    """Hints are kept as the Prolog terms that the library and the command line take."""
    for hint in given:
        with box("line hint"):
            text(hint, "code grow")
            icon_button("close", f"Remove {hint}", partial(commit, [other for other in given if other != hint]))

    def draw_slots(title: str | None) -> None:
        slots.clear()
        with slots:
            if hint := next((kind for kind in kinds if kind.title == title), None):
                fields = [_slot_field(label, slot, columns) for label, slot in hint.slots.items()]
                button("Add hint", partial(add, hint, fields), "unelevated dense padding=4px12px").classes("add")

    def add(hint: Hint, fields: list[Any]) -> None:
        if empty := [field for field in fields if field.value in (None, "", [])]:
            empty[0].run_method("focus")
            return
        values = (_number(field.value) if isinstance(field.value, int | float) else field.value for field in fields)
        commit(list(dict.fromkeys([*given, str(Term(hint.name, *values))])))

    choice = ui.select([kind.title for kind in kinds], label="Add a hint", on_change=lambda e: draw_slots(e.value))
    choice.props(f"{_LOOK} options-dense")
    slots = box("slots")


def _slot_field(label: str, slot: Slot, columns: Sequence[str]) -> ui.element:
    if slot in ("column", "columns"):
        return ui.select(list(columns), label=label, multiple=slot == "columns").props(f"{_LOOK} options-dense")
    return (ui.input(label) if slot == "name" else ui.number(label)).props(_LOOK)
