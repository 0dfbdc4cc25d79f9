"""What every verb returns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, Literal, TypeVar

import pandas as pd

from cellogic.cells.errors import OutOfTime
from cellogic.cells.table import Table
from cellogic.core import display
from cellogic.core.workbook import Workbook

Status = Literal["optimal", "finished", "cut short"]
ModelType = TypeVar("ModelType", covariant=True)
Found = TypeVar("Found")


@dataclass(frozen=True, slots=True)
class Change:
    """A cell that the task changed: its value or, where `what` is "fill", its color."""

    cell: str
    before: object
    after: object
    what: Literal["value", "fill"] = "value"


@dataclass(frozen=True, slots=True)
class Doubt:
    """A cell that a person should look at."""

    cell: str
    reason: str


def in_turn(searches: Iterable[Iterable[Found]]) -> Iterator[Found]:
    """What each search for doubts finds. One that runs out of time does not hold back those that need none."""
    late = None
    for search in searches:
        try:
            yield from search
        except OutOfTime as refusal:
            late = refusal
    if late:
        raise late


class Result(Generic[ModelType]):
    """The workbook, changes and doubts are built when first asked for, since on a large table they cost most."""

    def __init__(
        self,
        model: ModelType,
        frame: pd.DataFrame,
        *,
        workbook: Callable[[], Workbook],
        table: Table | None = None,
        changes: Callable[[], Iterable[Change]] = tuple,
        doubts: Callable[[], Iterable[Doubt]] = tuple,
        status: Status = "finished",
        notes: Sequence[str] = (),
    ) -> None:
        self.model = model
        self.frame = frame
        self.table = table  # the input table whose rows the frame holds, indexed by their positions in it
        self.status = status
        self.notes = list(notes)  # how the colors were read, and which rows were left out
        self._workbook, self._changes, self._doubts = workbook, changes, doubts

    @cached_property
    def workbook(self) -> Workbook:
        return self._workbook()

    @cached_property
    def changes(self) -> list[Change]:
        return list(self._changes())

    @cached_property
    def doubts(self) -> list[Doubt]:
        """The most telling one comes first. Should the time limit end the search for them, the result is cut short."""
        found = []
        try:
            for doubt in self._doubts():
                found.append(doubt)
        except OutOfTime:
            self.status = "cut short"
            self.notes.append("The time limit came before all doubts were found. Give a longer timeout.")
        return found

    def __repr__(self) -> str:
        return f"<Result: {len(self.frame):,} rows, {self.status}>"

    def _repr_html_(self) -> str:
        return display.result_html(self)
