"""Runs formulas backward. No operator has an inverse of its own: values are tried, and the formulas run forward.

So any chain of formulas can be inverted, along a row, down a column or across tables, wherever it has one solution.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.tasks.complete.logic.known import Known
from cellogic.tasks.complete.logic.ties import Exclusion, Tie, unknown
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import Cells

_MOST_WITNESSES = 3  # of one gap, that are solved for
_LONGEST_CHAIN = 4  # passes, of which only ties that feed each other need more than one


def downstream(vector: Vector, ties: Sequence[Tie]) -> list[Tie]:
    """The ties that a value of the vector reaches, nearest first."""
    reached, found = {vector}, list[Tie]()
    while more := [t for t in ties if t not in found and t.reads & reached and not isinstance(t, Exclusion)]:
        found += more
        reached |= {tie.target for tie in more}
    return found


@dataclass(frozen=True)
class Witnesses:
    """Cells of a tie's target that are known, and that it would give if just one gap, the `owner`, were filled."""

    tie: Tie
    places: Lines
    owners: Lines
    stored: Cells


class Inquiry:
    """The gaps of one vector, and what the known cells downstream say of values for them."""

    def __init__(self, vector: Vector, known: Known, ties: Sequence[Tie], probes: Sequence[Cells]) -> None:
        """`probes` are ordinary values of the vector, one for each gap."""
        self._vector, self._known, self._probes = vector, known, probes
        self.places, self._ties = known.gaps[vector], downstream(vector, ties)
        reached = {vector, *(tie.target for tie in self._ties)}
        self._is_local = not any(tie.reads_afar & reached for tie in self._ties)
        read = {other for tie in self._ties for other in tie.reads}
        self._links = [tie for tie in self._ties if tie.target is not vector and tie.target in read]

    def _tried(self, cells: Cells) -> Known:
        known = self._known.plus(self._vector, self.places, cells)
        for _ in range(_LONGEST_CHAIN if len(self._open_links) > 1 else 1):
            before = known
            for tie, gaps in self._open_links:
                if len(gaps := gaps[known.at(tie.target, gaps).is_error]):
                    known = known.plus(tie.target, gaps, tie.filling(known, gaps))
            if known is before:
                break
        return known

    @cached_property
    def _open_links(self) -> list[tuple[Tie, Lines]]:
        gaps = ((tie, self._near(self._known.gaps[tie.target])) for tie in self._links)
        return [(tie, places) for tie, places in gaps if len(places)]

    def _near(self, places: Lines) -> Lines:
        return np.intersect1d(places, self.places, assume_unique=True) if self._is_local else places

    @cached_property
    def witnesses(self) -> list[Witnesses]:
        found, trials = [], None
        for tie in self._ties:
            places = self.places if self._is_local else tie.target.band.records
            stored = self._known.at(tie.target, places)
            places = places[stored.is_number | stored.is_text]
            if not len(places) or not len(places := places[tie.value(self._known, places).is_error]):
                continue
            trials = trials or [self._tried(probe) for probe in self._probes]
            places = places[np.any([~tie.value(trial, places).is_error for trial in trials], axis=0)]
            if len(places) and (is_owned := (owners := self._owners(tie, places)) >= 0).any():
                places = places[is_owned]
                found.append(Witnesses(tie, places, owners[is_owned], self._known.at(tie.target, places)))
        return found

    @cached_property
    def _halves(self) -> list[tuple[Known, Known]]:
        """For each bit of the gaps' numbers: with only those filled that have it, and with only the others."""
        numbers, nothing = np.arange(len(self.places)), unknown(len(self.places))
        masks = [(numbers >> bit) % 2 == 1 for bit in range((len(numbers) - 1).bit_length())]
        return [
            (self._tried(self._probes[0].where(m, nothing)), self._tried(self._probes[0].where(~m, nothing)))
            for m in masks
        ]

    def _owners(self, tie: Tie, places: Lines) -> Lines:
        """A cell that waits for one gap alone is computed in one half of each pair, which spells that gap's number."""
        if self._is_local:
            return np.searchsorted(self.places, places)
        owners, is_single = np.zeros(len(places), np.int64), np.ones(len(places), bool)
        for bit, halves in enumerate(self._halves):
            inside, outside = (~tie.value(half, places).is_error for half in halves)
            owners, is_single = owners + (inside.astype(np.int64) << bit), is_single & (inside != outside)
        return np.where(is_single & (owners < len(self.places)), owners, -1)

    def focus(self) -> None:
        """Forgets the gaps that nothing speaks of, so that each trial costs less."""
        asked = np.unique(np.concatenate([each.owners for each in self.witnesses]))
        self.witnesses = [
            Witnesses(w.tie, w.places, np.searchsorted(asked, w.owners), w.stored) for w in self.witnesses
        ]
        self.places = self.places[asked]
        self.__dict__.pop("_open_links", None)

    def rounds(self) -> list[list[Witnesses]]:
        """The witnesses that are numbers, in groups that have at most one for each gap."""
        rounds: list[list[Witnesses]] = [[] for _ in range(_MOST_WITNESSES)]
        used = np.zeros(len(self.places), np.int64)
        for each in self.witnesses:
            rest = np.flatnonzero(each.stored.is_number)
            while len(rest := rest[used[each.owners[rest]] < _MOST_WITNESSES]):
                firsts = rest[np.unique(each.owners[rest], return_index=True)[1]]
                for number, group in enumerate(rounds):
                    if len(at := firsts[used[each.owners[firsts]] == number]):
                        group.append(Witnesses(each.tie, each.places[at], each.owners[at], each.stored[at]))
                used[each.owners[firsts]] += 1
                rest = np.setdiff1d(rest, firsts)
        return [group for group in rounds if group]

    def misses(self, group: Sequence[Witnesses], numbers: Floats) -> Floats:
        """For each gap, by how much its witness is missed: 0 if it is met, and NaN if there is no telling."""
        trial, misses = self._tried(Cells.of_numbers(numbers)), np.full(len(self.places), np.nan)
        for each in group:
            value = each.tie.value(trial, each.places)
            misses[each.owners] = np.where(each.tie.keeps(value, each.stored), 0.0, value.numbers - each.stored.numbers)
        return misses

    def refuted(self, cells: Cells) -> Mask:
        """The gaps at which these cells would break a tie."""
        trial, refuted = self._tried(cells), np.zeros(len(self.places), bool)
        for each in self.witnesses:
            value = each.tie.value(trial, each.places)
            refuted[each.owners[~value.is_error & ~each.tie.keeps(value, each.stored)]] = True
        return refuted
