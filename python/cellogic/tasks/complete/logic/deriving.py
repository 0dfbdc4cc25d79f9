"""Fills all that the ties determine, forward and backward, until nothing more follows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Self

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Mask
from cellogic.cells.grid import Lines
from cellogic.cells.lines import union
from cellogic.engines import Deadline
from cellogic.tasks.complete.logic.backward import Inquiry
from cellogic.tasks.complete.logic.known import Known
from cellogic.tasks.complete.logic.roots import Solutions, solve
from cellogic.tasks.complete.logic.systems import solved_together
from cellogic.tasks.complete.logic.ties import Dependency, Formula, Tie, unknown
from cellogic.tasks.complete.slots import Slot, keys_of
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import Cells

_MOST_LEVELS = 200
_CLOSED = 0.03  # with a smaller share of values that come once, a column has shown all that it takes


@dataclass(frozen=True)
class Step:
    """Cells that one tie gave."""

    vector: Vector
    places: Lines
    tie: Tie
    way: str = ""  # if not forward


@dataclass(frozen=True)
class Derivation:
    slots: Mapping[Vector, Slot]
    ties: Sequence[Tie]
    known: Known
    steps: tuple[Step, ...] = ()

    def closed(self, deadline: Deadline, changed: set[Vector] | None = None) -> Self:
        """With all that follows. If only some vectors have `changed` since it was closed, the rest is not tried."""
        own, waiting = self, set(self.slots) if changed is None else self.tied_to(changed)
        while waiting and not deadline.passed:
            count = len(own.steps)
            own = own._forward(deadline)
            for vector in (vector for vector in own.slots if vector in waiting and len(own.known.gaps[vector])):
                if (more := own._backward(own.slots[vector])) is not own:
                    own = more._forward(deadline)
            waiting = own.tied_to({step.vector for step in own.steps[count:]})
        return own

    def settled(self, deadline: Deadline) -> Self:
        """Closed, with formulas solved together too, and dependencies taught the keys that derived cells show."""
        own, count = self, -1
        while len(own.steps) > count and not deadline.passed:
            count, own = len(own.steps), own.updated()
            for vector, places, numbers, tie in solved_together(own.slots, own.ties, own.known):
                slot = own.slots[vector]
                cells = Cells.of_numbers(np.where(slot.is_round(numbers), slot.rounded(numbers), numbers))
                own = own._with(Step(vector, places, tie, "solved with the other formulas of its row"), cells)
            own = own.closed(deadline)
        return own

    def tied_to(self, vectors: set[Vector]) -> set[Vector]:
        tied: set[Vector] = set()
        while (
            more := {v for t in self.ties if {t.target, *t.reads} & (vectors | tied) for v in (t.target, *t.reads)}
            - tied
        ):
            tied |= more
        return tied

    def updated(self) -> Self:
        return replace(self, ties=[tie.updated(self.known) for tie in self.ties])

    def _with(self, step: Step, cells: Cells) -> Self:
        if cells.is_error.all():
            return self
        known = self.known.plus(step.vector, step.places, cells)
        return replace(self, known=known, steps=(*self.steps, replace(step, places=step.places[~cells.is_error])))

    def _forward(self, deadline: Deadline) -> Self:
        own = self
        while not deadline.passed:
            before = own
            for tie in own.ties:
                if len(gaps := own.known.gaps[tie.target]):
                    own = own._with(Step(tie.target, gaps, tie), own._given(tie, gaps, deadline))
            if own is before:
                break
        return own

    def _given(self, tie: Tie, gaps: Lines, deadline: Deadline) -> Cells:
        """A formula that reads its own previous cell goes down a run of gaps one cell at a time."""
        value = tie.filling(self.known, gaps)
        if tie.target not in tie.reads:
            return value
        known, places = self.known, gaps
        while not deadline.passed and len(done := places[~value.is_error]):
            known = known.plus(tie.target, places, value)
            places = union(done - 1, done + 1)
            places = places[gaps[np.searchsorted(gaps, places).clip(max=len(gaps) - 1)] == places]
            places = places[known.at(tie.target, places).is_error]
            value = tie.filling(known, places)
        return known.at(tie.target, gaps)

    def _backward(self, slot: Slot) -> Self:
        own = self
        if found := self.solutions(slot):
            inquiry, solutions = found
            own = own._credited(slot, inquiry, Cells.of_numbers(solutions.only))
        is_key = any(isinstance(tie, Dependency) and slot.vector in tie.keys for tie in self.ties)
        if own is self and (is_key or slot.role != "number"):
            levels, counts = levels_of(slot.vector, self.known)
            if (counts == 1).sum() <= _CLOSED * counts.sum() and (fitting := self.fitting(slot, levels)):
                inquiry, fits = fitting
                only = levels[fits.argmax(axis=1)].where(fits.sum(axis=1) == 1, unknown(len(fits)))
                own = own._credited(slot, inquiry, only)
        return own

    def _credited(self, slot: Slot, inquiry: Inquiry, cells: Cells) -> Self:
        """With these cells of the inquiry's gaps, each put down to the first tie that speaks of it."""
        own, is_left = self, ~cells.is_error
        for each in inquiry.witnesses:
            owners = np.unique(each.owners[is_left[each.owners]])
            own, is_left[owners] = (
                own._with(Step(slot.vector, inquiry.places[owners], each.tie, "run backward"), cells[owners]),
                False,
            )
        return own

    def _inquiry(self, slot: Slot, ties: Sequence[Tie], probes: Cells) -> Inquiry | None:
        count = len(self.known.gaps[slot.vector])
        inquiry = Inquiry(slot.vector, self.known, ties, [probes[np.full(count, at)] for at in range(len(probes))])
        if not len(probes) or not inquiry.witnesses:
            return None
        inquiry.focus()
        return inquiry

    def solutions(self, slot: Slot) -> tuple[Inquiry, Solutions] | None:
        """The numbers that the formulas allow, for the gaps that they speak of."""
        if slot.role not in ("number", "empty"):
            return None
        probes = np.quantile(slot.seen, [0.6, 1], method="nearest") if len(slot.seen) else np.array([1.5])
        formulas = [tie for tie in self.ties if isinstance(tie, Formula)]
        if not (inquiry := self._inquiry(slot, formulas, Cells.of_numbers(probes))):
            return None
        found: list[Solutions] = []
        for group in inquiry.rounds():
            if (
                not found
                or np.isnan(reduce(Solutions.within, found).only[np.concatenate([w.owners for w in group])]).any()
            ):
                found.append(solve(partial(inquiry.misses, group), slot, len(inquiry.places)))
        return (inquiry, reduce(Solutions.within, found)) if found else None

    def fitting(self, slot: Slot, levels: Cells) -> tuple[Inquiry, Mask] | None:
        """Which of these values break no tie, for the gaps that the ties speak of."""
        if len(levels) > _MOST_LEVELS or not (inquiry := self._inquiry(slot, self.ties, levels[:2])):
            return None
        count = len(inquiry.places)
        return inquiry, ~np.column_stack([inquiry.refuted(levels[np.full(count, at)]) for at in range(len(levels))])


def levels_of(vector: Vector, known: Known) -> tuple[Cells, Lines]:
    """A vector's distinct values, each in its commonest spelling and the commonest first, and how often each comes."""
    cells = known.at(vector, known.given(vector))
    spellings, _ = pd.factorize(np.where(cells.is_text, cells.every_text, cells.numbers))
    order = np.argsort(-np.bincount(spellings)[spellings], kind="stable")
    codes, _ = pd.factorize(keys_of(cells)[order])
    _, firsts, counts = np.unique(codes, return_index=True, return_counts=True)
    ranked = np.argsort(-counts, kind="stable")
    return cells[order[firsts[ranked]]], counts[ranked]
