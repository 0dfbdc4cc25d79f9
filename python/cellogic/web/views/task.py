"""The top of the side panel: which task, how to sketch it, and its options."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from nicegui import ui
from nicegui.events import ValueChangeEventArguments

from cellogic.web.desk import Desk
from cellogic.web.palette import BRUSHES
from cellogic.web.verbs import TIMEOUT, VERBS, Verb
from cellogic.web.views.forms import hints_form, option_field
from cellogic.web.views.parts import Section, box, heading, plain_button, text

_AUTOMATIC = "Guess from my colors"
_MOST_SUGGESTIONS = 4


class TaskView:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._opened = ""  # the verb whose options are unfolded
        self._is_committing = False
        self._form = Section("stack", self._draw_form, self._form_key)

    def refresh(self) -> None:
        if self._is_committing:  # drawing the form again would take the focus from the next field
            self._form.keep()
        self._form.refresh()

    @property
    def _task(self) -> tuple[str, Mapping[str, Any]]:
        state, outcome = self._desk.now, self._desk.outcome
        return (outcome.verb, outcome.options) if outcome and not state.verb else (state.verb, state.options)

    @property
    def _columns(self) -> list[str]:
        table = self._desk.now.table if self._task[0] else None
        return [column.name for column in table.columns] if table is not None else []

    def _form_key(self) -> object:
        state = self._desk.now
        return state.verb, self._task, self._columns, state.replies is None, self._task[0] and state.focus.sheet

    def _commit(self, key: str, value: object) -> None:
        self._is_committing = bool(self._desk.now.verb) and key != "hints"
        try:
            self._desk.set_option(key, value)
        finally:
            self._is_committing = False

    def _draw_form(self) -> None:
        desk, (name, options) = self._desk, self._task
        guessed = f"{VERBS[name].title} (guessed)" if name and not desk.now.verb else _AUTOMATIC
        titles = {"": guessed} | {key: verb.title for key, verb in VERBS.items()}
        choice = ui.select(titles, label="Task", value=desk.now.verb, on_change=lambda event: desk.choose(event.value))
        choice.props("outlined dense options-dense").classes("task")
        if not name:
            text("Pick a color and drag over some cells, or type an example in an empty column.", "how")
            return
        verb, tables, table = VERBS[name], list(desk.now.book.tables), desk.now.table
        if verb.takes_table and len(tables) > 1:
            named = options.get("table") or (table.name if table is not None else None)
            where = ui.select(tables, label="Table", value=named).props("outlined dense options-dense")
            where.on_value_change(partial(self._move, name))
        text(verb.how, "how")
        if verb.roles:
            with box("roles"):
                for color, role in verb.roles.items():
                    with box("line"):
                        text(BRUSHES[color][1], "chip").style(f"background: {BRUSHES[color][0]}")
                        text(role)
        self._draw_options(verb, options)

    def _move(self, verb: str, event: ValueChangeEventArguments[Any]) -> None:
        self._desk.look(sheet=self._desk.now.book.tables[event.value].sheet)
        self._desk.choose(verb, {"table": event.value})

    def _draw_options(self, verb: Verb, options: Mapping[str, Any]) -> None:
        desk, columns = self._desk, self._columns
        for option in (option for option in verb.options if option.is_main):
            option_field(option, options.get(option.key), columns, partial(self._commit, option.key))
        more = ui.expansion("Hints and options" if verb.hints else "Options", value=self._opened == verb.title)
        more.on_value_change(lambda event: setattr(self, "_opened", verb.title if event.value else ""))
        with more.props("dense dense-toggle duration=0").classes("fold options"):
            if verb.hints:
                hints_form(verb.hints, options.get("hints", []), columns, partial(self._commit, "hints"))
            if verb.asks:
                asks = ui.checkbox("Ask me questions", value=desk.now.replies is not None).props("dense")
                asks.on_value_change(lambda event: desk.set_asking(bool(event.value)))
            for option in (*(option for option in verb.options if not option.is_main), TIMEOUT):
                option_field(option, options.get(option.key), columns, partial(self._commit, option.key))


def draw_suggestions(desk: Desk) -> None:
    if not (outcome := desk.outcome):
        return
    if offers := [offer for offer in outcome.suggestions if offer is not outcome.guess][:_MOST_SUGGESTIONS]:
        heading("Or did you mean" if outcome.guess else "Suggested for this sheet")
    for offer in offers:
        with plain_button("card suggestion", partial(desk.take, offer)):
            text(VERBS[offer.verb].title, "strong")
            text(offer.reason, "muted")
