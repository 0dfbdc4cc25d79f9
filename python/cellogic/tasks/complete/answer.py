"""From the filled gaps to the result: the frame, the workbook, each cell's origin and the doubts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Mask
from cellogic.cells.grid import Lines
from cellogic.cells.lines import intersection
from cellogic.cells.table import Table
from cellogic.core import editing
from cellogic.core.model import Model
from cellogic.core.report import doubt_lines, report_rows, with_rest
from cellogic.core.result import Change, Doubt, Result, Status
from cellogic.core.workbook import Workbook
from cellogic.tasks.complete.logic.deriving import Derivation, Step
from cellogic.tasks.complete.settling import Guess
from cellogic.tasks.complete.slots import Slot
from cellogic.tasks.complete.totals import Total, blank_totals, with_totals
from cellogic.tasks.complete.trust import unsure_steps

VERB = "complete"
DERIVED, PREDICTED, FOLLOWING = "derived", "predicted", "derived from a prediction"

_LISTED = 5000  # cells on the report sheet
_OPTIONAL = 0.2  # of a column of remarks: where more are blank, a blank is no cause for doubt
_WHY_EMPTY = {
    "an id": "it holds ids, which are not invented",
    "free text": "it holds free text, which is not invented",
    "a tick": "its blanks are taken to mean no",
    "empty": "it has no value to learn from",
}

ModelType = TypeVar("ModelType", bound=Model)


class FilledCell(NamedTuple):
    cell: str
    value: object
    how: str
    source: str
    probability: float = np.nan
    low: object = None
    high: object = None


@dataclass(frozen=True, eq=False)
class Outcome:
    """`facts` has what the user's own cells determine, and `done` all the rest too."""

    given: Workbook
    book: Workbook  # without our earlier answers
    wanted: Mapping[Slot, Lines]
    facts: Derivation
    done: Derivation
    guesses: Sequence[Guess]
    predicted: Mapping[Slot, Lines]  # the cells that `predict` had filled

    @cached_property
    def values(self) -> dict[Slot, "pd.Series[Any]"]:
        """By position, for each column that gets any."""
        found = {}
        for slot, places in self.wanted.items():
            cells = self.done.known.at(slot.vector, places)
            if (is_value := cells.is_number | (cells.is_text & (cells.every_text != ""))).any():
                found[slot] = slot.values(cells[is_value]).set_axis(slot.table.positions(places[is_value]))
        return found

    @cached_property
    def totals(self) -> list[Total]:
        return list(blank_totals(self.book, self.wanted, self.facts.known))

    def frame(self, table: Table) -> pd.DataFrame:
        frame = table.frame
        for slot, values in self.values.items():
            if slot.table is table:
                frame[slot.name] = _with(slot.column.values, values)
        return frame

    def workbook(self) -> Workbook:
        book = self.book
        for table in dict.fromkeys(slot.table for slot in self.values):
            columns = {slot.name: values for slot, values in self.values.items() if slot.table is table}
            book = editing.with_columns(book, table, columns, VERB)
        return with_totals(book, self.totals, VERB)

    def changes(self) -> Iterator[Change]:
        for name, table in self.book.tables.items():
            old, new = self.given.tables[name], self.frame(table)
            for column in table.columns:
                before = old.frame.get(column.name, pd.Series(np.nan, new.index)).astype(object)
                after = new[column.name].astype(object)
                before, after = (side.where(side.notna(), None) for side in (before, after))
                for at in np.flatnonzero(before.to_numpy() != after.to_numpy()).tolist():
                    yield Change(table.address(at, column), before[at], after[at])
        yield from (Change(total.cell, None, total.value) for total in self.totals)

    def _written(self, slot: Slot, places: Lines) -> tuple[Lines, list[str], list[object]]:
        """Which of these places got a value, their addresses, and the values."""
        values, positions = self.values.get(slot, pd.Series()), slot.table.positions(places)
        at = np.flatnonzero(np.isin(positions, values.index))
        cells = [slot.table.address(position, slot.column) for position in positions[at].tolist()]
        return at, cells, values.reindex(positions[at]).tolist()

    def _follows_predict(self, step: Step) -> Mask:
        """Which of its records hold a guess of `predict` among the columns that are tied to it."""
        tied = self.facts.tied_to({step.vector}) if self.predicted else set()
        own = [
            at for slot, at in self.predicted.items() if slot.vector in tied and slot.vector.band is step.vector.band
        ]
        return np.isin(step.places, np.concatenate([step.places[:0], *own]))

    def _ends(self, guess: Guess, at: Lines) -> list[list[object]]:
        if guess.forecast.chances is not None:
            return [[None] * len(at)] * 2
        return [guess.slot.values_of(side[at]).tolist() for side in (guess.low, guess.high)]

    @cached_property
    def cells(self) -> list[FilledCell]:
        """In the order in which they follow from each other."""

        def derived(steps: Sequence[Step], how: str) -> Iterator[FilledCell]:
            for step in steps:
                at, cells, values = self._written(self.done.slots[step.vector], step.places)
                hows = np.where(self._follows_predict(step)[at], FOLLOWING, how).tolist()
                yield from (FilledCell(*row, _source(step)) for row in zip(cells, values, hows, strict=True))

        found = list(derived(self.facts.steps, DERIVED))
        found += [FilledCell(total.cell, total.value, DERIVED, total.source) for total in self.totals]
        told = len(self.facts.steps)
        for guess in self.guesses:
            found += derived(self.done.steps[told : guess.after], FOLLOWING)
            told = guess.after
            at, cells, values = self._written(guess.slot, guess.places)
            rest = zip(cells, values, guess.chance[at].tolist(), *self._ends(guess, at), strict=True)
            found += [FilledCell(cell, value, PREDICTED, _inputs(guess), *more) for cell, value, *more in rest]
        return [*found, *derived(self.done.steps[told:], FOLLOWING)]

    def doubts(self) -> Iterator[Doubt]:
        yield from self._mistyped()
        for guess in self.guesses:
            unsure = np.flatnonzero(guess.is_unsure)
            at, cells, values = self._written(guess.slot, guess.places[unsure])
            for number, cell, value, low, high in zip(
                unsure[at], cells, values, *self._ends(guess, unsure[at]), strict=True
            ):
                reason = (
                    f"it may be anywhere from {_shown(low)} to {_shown(high)}"
                    if low is not None
                    else f"its chance is only {guess.chance[number]:.0%}"
                )
                reason = "no value was found that keeps every rule" if guess.breaks_a_rule[number] else reason
                yield Doubt(cell, f"{_shown(value)} is predicted from {_inputs(guess)}, but {reason}.")
        yield from self._resting_on_doubts()
        for slot, places in self.wanted.items():
            left = intersection(places, self.done.known.gaps[slot.vector])
            is_optional = slot.role == "free text" and len(left) > max(1, _OPTIONAL * len(slot.vector.band.records))
            if slot.role not in ("a tick", "empty") and not is_optional:
                cells = [slot.table.address(at, slot.column) for at in slot.table.positions(left).tolist()]
                yield from (Doubt(cell, f"{slot.name} is left empty: {self._why_empty(slot)}.") for cell in cells)

    def _mistyped(self) -> Iterator[Doubt]:
        for tie in self.facts.ties:
            slot = self.facts.slots[tie.target]
            for at in slot.table.positions(tie.tested(self.facts.known, tie.target.band.records)[1]).tolist():
                yield Doubt(
                    slot.table.address(at, slot.column), f"It is kept, but breaks a rule that was used: {tie.english}."
                )

    def _resting_on_doubts(self) -> Iterator[Doubt]:
        for step, places, reason in unsure_steps(self.facts, self.done, self.guesses):
            _, cells, values = self._written(self.done.slots[step.vector], places)
            for cell, value in zip(cells, values, strict=True):
                yield Doubt(cell, f"{_shown(value)} follows from a rule ({_source(step)}), {reason}.")

    def _why_empty(self, slot: Slot) -> str:
        return _WHY_EMPTY.get(
            slot.role, "nothing determines it, and it could not be predicted in the time or from its examples"
        )

    def notes(self) -> Iterator[str]:
        def count(slot: Slot, places: Lines) -> int:
            return (
                int(np.isin(slot.table.positions(places), self.values[slot].index).sum()) if slot in self.values else 0
            )

        exact = sum(
            count(self.done.slots[step.vector], step.places[~self._follows_predict(step)]) for step in self.facts.steps
        )
        predicted = sum(count(guess.slot, guess.places) for guess in self.guesses)
        following = sum(map(len, self.values.values())) - exact - predicted
        counts = {DERIVED: exact + len(self.totals), PREDICTED: predicted, FOLLOWING: following}
        listed = ", ".join(f"{number:,} {how}" for how, number in counts.items() if number)
        yield f"Filled cells: {listed}." if listed else "No cell was filled."
        for slot, places in self.wanted.items():
            if left := len(intersection(places, self.done.known.gaps[slot.vector])):
                cells = "1 cell" if left == 1 else f"{left:,} cells"
                yield f"{slot.table.name}: {slot.name} keeps {cells} empty: {self._why_empty(slot)}."


def _with(old: "pd.Series[Any]", new: "pd.Series[Any]") -> "pd.Series[Any]":
    """The column keeps its dtype if that can hold the values."""
    if old.isna().all():
        return new.reindex(old.index)
    try:
        merged = old.copy()
        merged.iloc[new.index] = new.to_numpy()
    except (TypeError, ValueError):
        merged = old.astype(object)
        merged.iloc[new.index] = new.astype(object).to_numpy()
        return merged.infer_objects()
    return merged


def _source(step: Step) -> str:
    return step.tie.english + (f", {step.way}" if step.way else "")


def _inputs(guess: Guess) -> str:
    return ", ".join(guess.inputs) or f"the other values of {guess.slot.name}"


def _shown(value: object) -> str:
    if isinstance(value, pd.Timestamp) and value == value.normalize():
        return str(value.date())
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def summary(guess: Guess) -> str:
    """How a column was predicted, and how well that did on rows that were held out."""
    forecast, slot = guess.forecast.by, guess.slot
    sentence = f"In {slot.table.name}, {slot.name} is predicted from {_inputs(guess)}"
    if forecast.examples < 2:
        return f"{sentence}, with too few examples to test"
    if forecast.blend.classes:
        right, commonest = 1 - forecast.error, 1 - forecast.trivial_error
        return f"{sentence}: {right:.0%} right when held out, and the commonest value {commonest:.0%}"
    error, trivial = (
        np.format_float_positional(each, 3, fractional=False, trim="-")
        for each in (forecast.error, forecast.trivial_error)
    )
    unit = " days" if slot.kind in ("date", "datetime", "time", "duration") else ""
    return f"{sentence}: off by {error}{unit} when held out, and the average by {trivial}"


class Completed(Result[ModelType]):
    """A result that also tells where each filled cell came from."""

    def __init__(
        self,
        model: ModelType,
        outcome: Outcome,
        table: Table,
        sketched: Sequence[Table],
        notes: Sequence[str],
        status: Status,
    ) -> None:
        self._outcome, self._sketched = outcome, sketched
        super().__init__(
            model,
            outcome.frame(table),
            workbook=self._marked,
            table=table,
            changes=outcome.changes,
            doubts=outcome.doubts,
            status=status,
            notes=[*notes, *outcome.notes()],
        )

    @cached_property
    def cells(self) -> pd.DataFrame:
        """A row per filled cell: `cell`, `value`, `how`, `source`, and `probability` or an 80% `low` and `high`."""
        return pd.DataFrame(self._outcome.cells, columns=FilledCell._fields, dtype=object).astype(
            {"cell": "str", "how": "str", "source": "str", "probability": float}
        )

    def _marked(self) -> Workbook:
        cells = self._outcome.cells
        sections = {
            "Rules": self.model.explain().splitlines(),
            "Notes": self.notes,
            "Worth a look": doubt_lines(self.doubts, 50),
            "Filled": with_rest([_line(cell) for cell in cells[:_LISTED]], len(cells)),
            "Prolog": self.model.prolog.splitlines(),
        }
        book = editing.sketch_used(self._outcome.workbook(), VERB, self._sketched)
        return editing.with_report(book, VERB, list(report_rows(sections)))


def _line(filled: FilledCell) -> str:
    start = f"{filled.cell}: {_shown(filled.value)}, {filled.how}"
    if filled.how != PREDICTED:
        return f"{start}. {filled.source}."
    sureness = (
        f"{filled.probability:.0%}" if filled.low is None else f"80% from {_shown(filled.low)} to {_shown(filled.high)}"
    )
    return f"{start} from {filled.source} ({sureness})."
