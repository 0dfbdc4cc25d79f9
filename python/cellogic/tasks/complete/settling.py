"""Fills what no tie determines, a column at a time: the likeliest value that breaks nothing, then all that follows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.complete.ensemble.ensembles import Ensemble
from cellogic.tasks.complete.ensemble.predictor import Forecast
from cellogic.tasks.complete.ensemble.sources import Source, read_all
from cellogic.tasks.complete.hints import Pair, ranked
from cellogic.tasks.complete.logic.deriving import Derivation
from cellogic.tasks.complete.logic.footings import Footing
from cellogic.tasks.complete.logic.limits import Limits
from cellogic.tasks.complete.logic.ties import Dependency, Formula
from cellogic.tasks.complete.slots import Name, Slot
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.cells import Cells

_MOST_TRIES = 12  # values for one cell
_TRIES_FOR_ROUND = 3
_SURE = 0.7
_WIDE = 0.5  # of the middle 80% of a column
_ODD, _BROKEN = 1, 10  # faults: a derived number has more decimals than its column, or a rule is broken
_NORMAL_WIDTH = 2.563  # deviations, of an 80% interval


@dataclass(frozen=True)
class Guess:
    """Predicted cells of one column. A category has a `chance`, and a number an 80% interval."""

    slot: Slot
    places: Lines
    chance: Floats
    low: Floats
    high: Floats
    breaks_a_rule: Mask
    inputs: tuple[str, ...]
    forecast: Forecast
    after: int  # how many steps of derivation came before it

    @property
    def is_unsure(self) -> Mask:
        if self.forecast.chances is not None:
            return self.breaks_a_rule | (self.chance < _SURE)
        return self.breaks_a_rule | (self.high - self.low > _WIDE * self.slot.habits.usual)


class Settling:
    """`done` starts with all that the facts determine, and ends with the guesses and what follows from them."""

    def __init__(
        self,
        done: Derivation,
        slots: Mapping[Name, Slot],
        ensembles: Mapping[str, Ensemble],
        limits: Limits,
        deadline: Deadline,
    ) -> None:
        self.done, self.guesses = done, list[Guess]()
        self._facts, self._slots, self._ensembles, self._limits = done.known, slots, ensembles, limits
        self._deadline = deadline
        self._tied = {vector for tie in done.ties for vector in (tie.target, *tie.reads)}
        self._names = {slot: name for name, slot in slots.items()}
        self._hinted: dict[Slot, tuple[Lines, Forecast]] = {}

    def fill(self, wanted: Mapping[Slot, Lines]) -> None:
        for slot in self._in_order([slot for slot in wanted if self._home(slot)]):
            while len(places := np.intersect1d(wanted[slot], self.done.known.gaps[slot.vector])):
                if self._deadline.passed:
                    return
                self._settle(slot, self._leaders(slot, places))

    def _home(self, slot: Slot) -> tuple[Ensemble, int] | None:
        """Its table's ensemble and its number among the sources, if it may be predicted."""
        table, name = self._names[slot]
        ensemble = self._ensembles.get(table)
        if ensemble is None or (number := ensemble.number(name)) is None or self._limits.is_unique(slot):
            return None
        return ensemble, number

    def _in_order(self, slots: Sequence[Slot]) -> list[Slot]:
        """The inputs of formulas, with few values first; then what formulas give; then what may depend on it all."""
        needs: dict[Vector, set[Vector]] = {}
        for tie in (tie for tie in self.done.ties if isinstance(tie, Formula)):
            more = {**needs, tie.target: {*needs.get(tie.target, ()), *(tie.reads - {tie.target})}}
            try:
                TopologicalSorter(more).prepare()
                needs = more
            except CycleError:  # another way to say an earlier one
                continue

        def depth(vector: Vector) -> int:
            return 1 + max(map(depth, needs[vector]), default=0) if vector in needs else 0

        def rank(slot: Slot) -> tuple[bool, int, bool, int]:
            is_tied = slot.vector in self._tied
            return not is_tied, depth(slot.vector), slot.role == "number", len(np.unique(slot.seen)) * is_tied

        return sorted(slots, key=rank)

    def _footings(self, slot: Slot) -> list[Footing]:
        return [tie for tie in self.done.ties if isinstance(tie, Footing) and tie.target is slot.vector]

    def _adding_up(self, slot: Slot, places: Lines) -> tuple[Forecast, Ensemble, Source]:
        """The less sure a cell is, the more it takes of what the forecasts lack of the total."""
        gaps = self.done.known.gaps[slot.vector]
        forecast, ensemble, source = self._forecast(slot, gaps)
        for footing in self._footings(slot) if forecast.chances is None else ():
            if (own := np.isin(gaps, footing.rows)).any() and np.isfinite(rest := footing.rest(self.done.known)):
                weights = ((forecast.high - forecast.low) ** 2 + 1e-12) * own
                forecast = forecast.shifted((rest - forecast.middle[own].sum()) * weights / weights.sum())
        return forecast.part(np.searchsorted(gaps, places)), ensemble, source

    def _leaders(self, slot: Slot, places: Lines) -> Lines:
        """Of records that must agree one is predicted, and of those under a total all but one. The rest follow."""
        for footing in self._footings(slot):
            if len(own := np.intersect1d(places, footing.rows)) > 1:
                places = places[places != own[-1]]
        for tie in self.done.ties:
            if isinstance(tie, Dependency) and tie.target is slot.vector:
                codes, _ = tie.groups(self.done.known, places)
                places = np.union1d(places[codes < 0], places[np.unique(codes, return_index=True)[1]])
        return places

    def _forecast(self, slot: Slot, places: Lines) -> tuple[Forecast, Ensemble, Source]:
        home = self._home(slot)
        assert home
        (ensemble, number), own = home, home[0].sources[home[1]]
        if slot in self._hinted:
            every, forecast = self._hinted[slot]
            return forecast.part(np.searchsorted(every, places)), ensemble, own
        rows = read_all(ensemble.table, ensemble.sources, self._slots, self._facts, places)
        unsure = np.isnan(rows)
        for at, source in enumerate(ensemble.sources):
            other = self._slots.get(source.home(ensemble.table))
            if other is not None and other.vector in self._tied and source.reading not in ("above", "below"):
                rows[:, at] = source.read(ensemble.table, self._slots, self.done.known, places)
        return ensemble.forecast(number, rows, unsure, self._deadline), ensemble, own

    def _settle(self, slot: Slot, places: Lines) -> None:
        forecast, ensemble, source = (self._adding_up if self._footings(slot) else self._forecast)(slot, places)
        rows, nothing = np.arange(len(places)), np.full(len(places), np.nan)
        if forecast.chances is None:
            low, high, tries = self._numbers(slot, places, forecast)
            chosen, _, faults = self._best(slot, places, (Cells.of_numbers(numbers) for numbers in tries))
            low, high, chance = np.minimum(low, chosen.numbers), np.maximum(high, chosen.numbers), nothing
        else:
            chances, unnamed = source.chances(forecast.chances)
            chances = self._chances(slot, places, chances, source.cells)
            order = np.argsort(-chances, axis=1, kind="stable")
            chosen, ranks, faults = self._best(slot, places, (source.cells[codes] for codes in order.T[:_MOST_TRIES]))
            ordered = np.take_along_axis(chances, order, axis=1)
            # The likelier values that were tried before it are ruled out.
            left = np.cumsum(ordered[:, ::-1], axis=1)[:, ::-1]
            low, high, chance = nothing, nothing, ordered[rows, ranks] / (left[rows, ranks] + unnamed)
        inputs = tuple(ensemble.sources[at].english for at in forecast.by.inputs)
        steps = len(self.done.steps)
        self.guesses.append(Guess(slot, places, chance, low, high, faults >= _BROKEN, inputs, forecast, steps))
        self.done = self._after(slot, places, chosen, is_final=True)

    def _after(self, slot: Slot, places: Lines, cells: Cells, is_final: bool = False) -> Derivation:
        done = replace(self.done, known=self.done.known.plus(slot.vector, places, cells))
        if slot.vector not in self._tied:
            return done
        return (done.updated() if is_final else done).closed(self._deadline, {slot.vector})

    def _chances(self, slot: Slot, places: Lines, chances: Floats, levels: Cells) -> Floats:
        chances = (chances + 1e-9) * np.where(self._limits.allows(slot, levels, self.done.known), 1, 1e-12)
        if fitting := self.done.fitting(slot, levels):
            inquiry, fits = fitting
            _, ours, theirs = np.intersect1d(places, inquiry.places, return_indices=True)
            chances[ours] *= np.where(fits[theirs], 1, 1e-12)
        return chances

    def _bounds(self, slot: Slot, places: Lines) -> tuple[Floats, Floats]:
        low, high = self._limits.bounds(slot, self.done.known, places)
        if (home := self._home(slot)) and home[0].joint.scores[home[1]] and not self._limits.direction(slot):
            top = home[0].joint.top_score
            high = np.minimum(high, top if slot.seen.max(initial=-np.inf) <= top else np.inf)
        return low, np.maximum(low, high)

    def _numbers(self, slot: Slot, places: Lines, forecast: Forecast) -> tuple[Floats, Floats, Iterator[Floats]]:
        """The interval within the limits, and the numbers to try, the likeliest first."""
        bounds, found = self._bounds(slot, places), self.done.solutions(slot)
        values = np.array(() if slot in self._hinted else slot.habits.steps)

        def allowed(numbers: Floats) -> Floats:
            if len(values):
                numbers = values[np.abs(numbers[:, None] - values).argmin(axis=1)]
            numbers = np.clip(slot.rounded(numbers), *bounds)
            if found:
                _, ours, theirs = np.intersect1d(places, found[0].places, return_indices=True)
                numbers[ours] = found[1].part(theirs).nearest(numbers[ours])
            return numbers

        def tries() -> Iterator[Floats]:
            sign = self._limits.direction(slot)
            yield sign * np.maximum.accumulate(sign * allowed(forecast.middle)) if sign else allowed(forecast.middle)
            step = np.maximum((forecast.high - forecast.low) / 8, 1 / slot.scale if slot.scale else 0)
            for number in range(2, _MOST_TRIES + 1):
                yield allowed(forecast.middle + (-1) ** number * (number // 2) * step)

        return allowed(forecast.low), allowed(forecast.high), tries()

    def _best(self, slot: Slot, places: Lines, tries: Iterator[Cells]) -> tuple[Cells, Lines, Lines]:
        """For each cell the first of its values with the fewest faults, that value's rank, and those faults."""
        best, ranks = next(tries), np.zeros(len(places), np.int64)
        if slot.vector not in self._tied:
            return best, ranks, ranks
        faults = self._faults(slot, places, best)
        for rank, cells in enumerate(tries, start=1):
            # Among many possible values, one that gives round numbers is no likelier to be the true one.
            is_searching = rank < _TRIES_FOR_ROUND or len(np.unique(slot.seen)) <= 3 * _MOST_TRIES
            open_cells = np.flatnonzero(faults >= (_ODD if is_searching else _BROKEN))
            if not len(open_cells) or self._deadline.passed:
                break
            theirs = self._faults(slot, places[open_cells], cells[open_cells])
            better = open_cells[theirs < faults[open_cells]]
            faults[open_cells], ranks[better] = np.minimum(theirs, faults[open_cells]), rank
            best = cells.where(ranks == rank, best)
        return best, ranks, faults

    def _faults(self, slot: Slot, places: Lines, cells: Cells) -> Lines:
        """What would be wrong in each of these records, once all that follows from the cell was filled in."""
        after, faults = self._after(slot, places, cells), np.zeros(len(places), np.int64)
        for step in after.steps[len(self.done.steps) :]:
            other = after.slots[step.vector]
            if other.table is slot.table and other.role == "number":
                mine = np.intersect1d(step.places, places)
                numbers, (low, high) = (
                    after.known.at(step.vector, mine).numbers,
                    self._limits.bounds(other, self.done.known, mine),
                )
                is_odd = ~other.is_round(numbers) & ~np.isnan(numbers) & bool(step.way)
                faults[np.searchsorted(places, mine)] += _ODD * is_odd + _BROKEN * (
                    (numbers < low - 1e-9) | (numbers > high + 1e-9)
                )
        for tie in (tie for tie in after.ties if tie.target.band is slot.vector.band):
            if len(broken := tie.tested(after.known, places)[1]):
                faults += _BROKEN * np.isin(places, np.setdiff1d(broken, tie.tested(self.done.known, broken)[1]))
        return faults

    def heed(self, table: str, pairs: Sequence[Pair]) -> None:
        """Moves the forecasts of a table's scores, so that each stronger row does as well as its weaker one."""
        ensemble, rows = self._ensembles[table], np.unique(pairs)
        numbers = [n for n, source in enumerate(ensemble.sources) if source.reading == "own" and not source.levels]
        numbers = [n for n in numbers if ensemble.joint.scores[n]] or numbers
        slots = [slot for n in numbers if self._home(slot := self._slots[table, ensemble.sources[n].column])]
        if not slots:
            raise BadInput(f"Hint stronger{pairs[0]}: table {table!r} has no columns of scores.")
        if len(absent := np.setdiff1d(rows, slots[0].vector.band.records)):
            raise BadInput(f"A hint names row {absent[0]}, which is left out or empty.")
        scores = np.column_stack([self.done.known.at(slot.vector, rows).numbers for slot in slots])
        spreads, low, high, forecasts = np.zeros(scores.shape), scores.copy(), scores.copy(), {}
        for at, slot in enumerate(slots):
            if len(gaps := self.done.known.gaps[slot.vector]):
                forecast, _, _ = self._forecast(slot, gaps)
                _, ours, theirs = np.intersect1d(rows, gaps, return_indices=True)
                forecasts[at] = gaps, forecast, ours, theirs
                scores[ours, at], spreads[ours, at] = (
                    forecast.middle[theirs],
                    (forecast.high - forecast.low)[theirs] / _NORMAL_WIDTH,
                )
                low[ours, at], high[ours, at] = self._bounds(slot, rows[ours])
        scales = np.array([slot.scale or 1e6 for slot in slots])
        scores, low, high = (np.where(np.isnan(each), 0, each) for each in (scores, low, high))  # a word is no score
        moved = ranked(pairs, rows.tolist(), scores, spreads, (low, high), scales)
        for at, (gaps, forecast, ours, theirs) in forecasts.items():
            shift = np.zeros(len(gaps))
            shift[theirs] = (moved - scores)[ours, at]
            self._hinted[slots[at]] = gaps, forecast.shifted(shift)
