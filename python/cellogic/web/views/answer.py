"""The rest of the side panel: the rule, questions and doubts, and the bar that accepts or stops."""

import time
from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
from nicegui import ui

import cellogic as cl
from cellogic.cells.wording import counted
from cellogic.web.desk import Desk
from cellogic.web.solving import Outcome
from cellogic.web.views.parts import Section, box, button, frame_table, heading, plain_button, text

_MOST_DOUBTS, _MOST_NOTES, _LONGEST_RULE = 20, 40, 20_000


class AnswerView:
    def __init__(self, desk: Desk, go_to: Callable[[str], None]) -> None:
        self._desk, self._go_to = desk, go_to
        self._section = Section("stack answer", self._draw, lambda: desk.outcome)

    def refresh(self) -> None:
        self._section.refresh()
        self._section.props(f"aria-busy={str(self._desk.job is not None).lower()}")

    def _draw(self) -> None:
        if not (outcome := self._desk.outcome):
            return
        if outcome.is_stopped:
            text("Stopped. Your colors and entries are kept.", "notice")
            button("Run again", self._desk.settle, "outline")
        elif outcome.message:
            text(outcome.message, "notice").props("role=alert")
        if outcome.result is None:
            if outcome.state.steps:
                self._doubts(outcome.state.steps[-1].result.doubts, "")
            return
        if outcome.result.status == "cut short":
            text("Time ran out, so this is the best rule so far. You can raise the limit under Options.", "notice")
        heading("Rule")
        text(outcome.english[:_LONGEST_RULE], "rule")
        self._doubts(outcome.doubts, outcome.verb)
        with ui.expansion("In Prolog", value=True).props("dense dense-toggle duration=0").classes("fold"):
            text(outcome.prolog[:_LONGEST_RULE].rstrip(), "code prolog").props("tabindex=0")
        self._alternatives(outcome)
        if outcome.notes:
            with ui.expansion("How it was read", value=True).props("dense dense-toggle duration=0").classes("fold"):
                for note in outcome.notes[:_MOST_NOTES]:
                    text(note, "muted note")

    def _doubts(self, doubts: Sequence[cl.Doubt], verb: str) -> None:
        if not doubts:
            return
        heading(f"Worth a look ({len(doubts):,})")
        with box("stack doubts"):
            for doubt in doubts[:_MOST_DOUBTS]:
                with box("doubt-card"):
                    with plain_button("jump", partial(self._go_to, doubt.cell)):
                        text(doubt.cell, "strong")
                        text(doubt.reason)
                    if verb == "select":
                        with box("line"):
                            button("● Wanted", partial(self._desk.decide, doubt.cell, True), "flat dense")
                            button("✖ Not wanted", partial(self._desk.decide, doubt.cell, False), "flat dense")
            if rest := len(doubts[_MOST_DOUBTS:]):
                text(f"{rest:,} more are marked with ? in the sheet. F8 goes to the next.", "muted")

    def _alternatives(self, outcome: Outcome) -> None:
        if outcome.options.get("pick"):
            button("Back to the best table", partial(self._desk.set_option, "pick", None), "outline")
        elif outcome.verb == "wrangle" and (others := outcome.result.alternatives):
            with ui.expansion("Other tables that fit").props("dense dense-toggle duration=0").classes("fold"):
                for number, other in enumerate(others, start=1):
                    with plain_button("card", partial(self._desk.set_option, "pick", number)):
                        text(other.model.explain(), "lines")


def draw_question(desk: Desk, go_to: Callable[[str], None]) -> None:
    """It stands under the sheet, where its rows have room for all their columns."""
    if not (outcome := desk.outcome) or outcome.result is None or not (question := outcome.question):
        return
    row, lines = question.row, question.others.index.tolist()
    replies = {"Yes": True, "No": False} if outcome.verb == "cluster" else {f"Row {n}": [n] for n in lines}
    with box("line wrap"):
        text(question.words, "strong")
        for title, reply in replies.items():
            button(title, partial(desk.reply, reply), "outline")
        if question.cells:
            button("Show in sheet", partial(go_to, question.cells[0]))
        text(f"{counted(len(desk.now.replies or ()), 'answer')} so far. Accept whenever you like.", "muted")
    frame_table(pd.concat([row.to_frame().T, question.others]), len(lines) + 1, [row.name, *lines])


class ActionBar:
    """Its parts stay in place, so that a click never lands on a button that has just been replaced."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        with box("actions"):
            self._progress = box("progress").props("role=progressbar aria-label=Progress")
            self._status = text("", "muted grow status").props("role=status")
            self._cancel = button("Cancel", desk.cancel, "outline")
            self._accept = button("Accept", lambda: desk.accept(), "unelevated", "check")
            self._accept.props["title"] = "Keep this answer as a step (Ctrl+Enter)"
            ui.timer(0.5, self.refresh)

    def refresh(self) -> None:
        job, answer = self._desk.job, self._desk.answer
        self._progress.set_visibility(job is not None)
        self._cancel.set_visibility(job is not None)
        self._accept.set_enabled(answer is not None)
        if job:
            seconds = int(time.monotonic() - job.started)
            self._status.set_text(f"{job.stage}…" + f" {seconds} s" * (seconds > 0))
        else:
            self._status.set_text("This is a preview." if answer else "No answer to accept yet.")
