"""Calls the facade on a state, and works out all that the page will show of the answer. It runs off the event loop."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

import cellogic as cl
from cellogic.cells.fills import Origin
from cellogic.cells.table import Table
from cellogic.core.strokes import may_be_sketch
from cellogic.tasks.suggest.lines import text_of
from cellogic.tasks.suggest.suggestion import Suggestion, clear_winner
from cellogic.web.state import Edit, State
from cellogic.web.verbs import REPLAY, VERBS

Report = Callable[[str], None]
_LISTING = ("wrangle", "extract", "check", "outliers", REPLAY)  # their rows are not those of the sheet in view
_SCREENFUL = 25


class Question(NamedTuple):
    """About one row and some others, all indexed by sheet row."""

    row: "pd.Series[Any]"
    others: pd.DataFrame
    words: str
    cells: list[str]  # where it is marked on the sheet

    @property
    def key(self) -> tuple[object, ...]:
        """After more painting, other questions are asked, and a reply must still go with its own rows."""
        return self.row.name, *self.others.index.tolist()


class Revision(NamedTuple):
    """The answer after one of augment's edits. One that was refused leaves it as it was."""

    edit: Edit | None
    result: Any
    refusal: str = ""


@dataclass(eq=False)
class Outcome:
    state: State
    verb: str = ""  # empty if none was run
    options: Mapping[str, Any] = field(default_factory=dict)
    suggestions: Sequence[Suggestion] = ()
    guess: Suggestion | None = None
    result: Any = None
    message: str = ""  # why there is no result
    is_stopped: bool = False
    english: str = ""
    prolog: str = ""
    notes: Sequence[str] = ()
    doubts: Sequence[cl.Doubt] = ()
    details: pd.DataFrame | None = None  # what the grid does not show of the answer
    question: Question | None = None
    revisions: Sequence[Revision] = ()
    joins: Mapping[str, Any] | None = None


def solve(state: State, earlier: Outcome | None, report: Report) -> Outcome:
    """`earlier` saves work where only augment's edits differ. `report` is told of each stage."""
    outcome = Outcome(state, state.verb, state.options)
    try:
        if not state.verb:
            report("Reading the sheet")
            _guess(outcome)
        if outcome.verb:
            report("Learning")
            _learn(outcome, earlier)
        if outcome.result is not None:
            report("Scoring" if outcome.revisions else "Marking the cells")
            _describe(outcome)
        elif state.verb == "extract":  # an example to start from
            outcome.suggestions = [offer for offer in cl.suggest(state.book) if offer.verb == "extract"]
    except cl.Error as refusal:
        outcome.result, outcome.message = None, str(refusal)
    return outcome


def _guess(outcome: Outcome) -> None:
    """Fresh paint always gets a preview. A typed entry, or a file's own colors, get one only if the task is clear."""
    state = outcome.state
    is_painted = any(
        fill.origin is Origin.PAINTED and may_be_sketch(fill, "")
        for sheet in state.book.sheets.values()
        for fill in sheet.fills
    )
    is_open = is_painted and state.is_sketched  # the colors may lie on several tables
    table = None if is_open else state.table
    offers = outcome.suggestions = cl.suggest(state.book, table.name if table is not None else None)
    guess = offers[0] if is_open and offers and offers[0].is_ready else clear_winner(offers)
    if guess and state.is_sketched:
        outcome.guess, outcome.verb, outcome.options = guess, guess.verb, guess.arguments


def _learn(outcome: Outcome, earlier: Outcome | None) -> None:
    state = outcome.state
    if outcome.verb != "augment":
        outcome.result = _run(outcome)
        return
    is_same = earlier and earlier.state.book is state.book and earlier.options == outcome.options
    known = earlier.revisions if earlier and is_same else ()
    revisions = [known[0] if known else Revision(None, _run(outcome))]
    for place, edit in enumerate(state.edits, start=1):
        is_known = [each.edit for each in known[1 : place + 1]] == list(state.edits[:place])
        revisions.append(known[place] if is_known else _revised(revisions[-1].result, edit))
    outcome.revisions, outcome.result = revisions, revisions[-1].result


def _revised(result: Any, edit: Edit) -> Revision:
    try:
        if edit.method == "trees":
            return Revision(edit, result.trees[min(*edit.arguments, len(result.trees) - 1)])
        return Revision(edit, getattr(result, edit.method)(*edit.arguments))
    except cl.Error as refusal:
        return Revision(edit, result, str(refusal))


def _run(outcome: Outcome) -> Any:
    """None where the verb still waits for its first input."""
    state, verb, options = outcome.state, outcome.verb, dict(outcome.options)
    table = state.book.tables.get(options.get("table", "")) or state.table
    if verb == REPLAY:
        if (model := options.pop("model", None)) is None:
            return None
        first = model.steps[0].model if model.verb == "recipe" else model
        return model.apply(_text(state, table) if first.verb == "extract" else state.book, **options)
    if verb == "extract":
        options.pop("table", None)
        return cl.extract(options.pop("text", "") or _text(state, table), **options) if "example" in options else None
    if verb == "wrangle":  # on a messy sheet, a table may be only a part of what is to be tidied
        options.pop("table", None)
        options.setdefault("sheet", state.focus.sheet)
    elif VERBS[verb].takes_table and table is not None:
        options["table"] = table.name
    if verb == "patterns":
        options.setdefault("k", 3)
    if state.replies is not None and table is not None:
        options |= {"ask": _asking(outcome, table, state.replies), "questions": len(state.replies) + 1}
    return getattr(cl, verb)(state.book, **options)


def _text(state: State, table: Table | None) -> Any:
    return state.path if state.is_text else text_of(state.book, table.name if table is not None else None)


def _asking(outcome: Outcome, table: Table, replies: Sequence[Any]) -> Callable[..., Any]:
    """Gives the stored replies again, and keeps the first new question. So no thread ever waits for a person."""
    given = dict(replies)

    def ask(row: Any, others: Any) -> Any:
        lines: list[Any]
        if isinstance(others, pd.Series):
            words, lines = f"Do rows {row.name} and {others.name} belong together?", [row.name, others.name]
            others = others.to_frame().T
        else:
            words, lines = f"Which row is closest to row {row.name} in {others.columns[-1]}?", [row.name]
        question = Question(row, others, words, [table.address(n, table.columns[0]) for n in table.positions(lines)])
        if (reply := given.get(question.key)) is None:
            outcome.question = outcome.question or question
        return reply

    return ask


def _describe(outcome: Outcome) -> None:
    result = outcome.result
    _ = result.workbook, [revision.result.score for revision in outcome.revisions]  # slow, and kept by the result
    outcome.english, outcome.prolog = result.model.explain(), result.model.prolog
    outcome.notes, outcome.doubts = result.notes, result.doubts
    if outcome.revisions:
        outcome.joins = result.data
    if isinstance(cells := getattr(result, "cells", None), pd.DataFrame):
        outcome.details = cells.dropna(axis="columns", how="all")
    elif outcome.verb in _LISTING or (outcome.verb == "select" and len(result.table or ()) > _SCREENFUL):
        outcome.details = result.frame
