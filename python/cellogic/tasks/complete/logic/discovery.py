"""Learns formulas and constraints from tables with gaps.

The learner behind `formulas` takes a blank for 0, so it is shown only records that have none in the columns at hand.
What it finds is then tried on every record that can bear it out.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, islice

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Mask
from cellogic.cells.grid import Lines
from cellogic.core.workbook import Workbook
from cellogic.engines import Deadline, Term
from cellogic.tasks.complete.logic.deriving import Derivation
from cellogic.tasks.complete.logic.known import Known
from cellogic.tasks.complete.logic.sums import long_sums
from cellogic.tasks.complete.logic.ties import Formula, Tie, dependency, group_codes
from cellogic.tasks.complete.slots import Slot, keys_of
from cellogic.tasks.formulas.bands import Band, Vector
from cellogic.tasks.formulas.evidence import APPROXIMATE, Fit
from cellogic.tasks.formulas.expressions import moved, operators_in
from cellogic.tasks.formulas.learning import learn_upstream
from cellogic.tasks.formulas.naming import Directory
from cellogic.tasks.formulas.rules import Rule
from cellogic.tasks.formulas.search import Search
from cellogic.tasks.formulas.typed import is_copy

View = frozenset[Vector]

_FEWEST, _ENOUGH, _PLENTY = 3, 24, 60  # whole records
_VIEWS = {24: 10, 10: 8, 4: 4}  # with at least so many whole records, at most so many groups of columns
_BEARING = 6  # records, for plain arithmetic that one other breaks
_WIDE = 20  # columns: a wider group is searched only for the targets that it was chosen for
_MOST_RETRIES = 12
_MOST_RECORDS = 3000  # of a table that nothing else refers to
_SLACK = 0.15
_WRONG = 0.02  # of a formula's cells may be mistyped
_CONVINCING = 40.0  # bits, for a dependency on two columns
_MOST_KEYS = 8


def learn_formulas(book: Workbook, start: Derivation, usable: Sequence[Slot], deadline: Deadline) -> Derivation:
    """With the formulas among its ties, and all that follows. What one search fills gives the next more records."""
    finder, done = _Finder(book, start, deadline), start.closed(deadline)
    everything = frozenset(slot.vector for slot in usable)
    done = finder.with_long_sums(finder.extended(done, everything, everything), usable)
    for view, targets in _views([slot.vector for slot in usable], done.known):
        done = finder.extended(done, view, targets)
    for view in list(dict.fromkeys(finder.near_misses))[:_MOST_RETRIES]:
        done = finder.extended(done, view, view)
    return done


def _filled(vector: Vector, known: Known) -> Mask:
    return ~np.isin(vector.band.records, known.gaps[vector], assume_unique=True)


def _views(vectors: Sequence[Vector], known: Known) -> Iterator[tuple[View, View]]:
    """Where few records are whole, ever wider groups of columns on ever fewer records, and the targets among them."""
    for band in dict.fromkeys(vector.band for vector in vectors):
        filled = {vector: _filled(vector, known) for vector in vectors if vector.band is band}
        elsewhere = {vector for vector in vectors if vector.band is not band}
        for fewest, most in _VIEWS.items():
            if np.all([*filled.values()], axis=0).sum() < min(fewest, 0.7 * len(band.records)):
                groups = list(islice(_groups(filled, fewest).items(), most))
                for group, own in groups:
                    yield group | elsewhere, frozenset(own if len(group) > _WIDE else group) | elsewhere
                if groups and all(len(group) > _WIDE for group, _ in groups):
                    break  # a formula that reads even more columns is a long sum


def _groups(filled: Mapping[Vector, Mask], fewest: int) -> dict[View, list[Vector]]:
    """Each column, from the last, with the nearest ones that leave so many whole records. Columns may share a group."""
    groups: dict[View, list[Vector]] = {}
    for target in reversed(list(filled)):
        rows, group = filled[target], list[Vector]()
        for vector in sorted(filled, key=lambda v: max(target.line - v.line, 4 * (v.line - target.line))):
            if (rows & filled[vector]).sum() >= fewest:
                rows, group = rows & filled[vector], [*group, vector]
        nearest = set(group[: max(3, len(group) * 3 // 4)])
        if len(group) > 1:
            groups.setdefault(next(filter(nearest.issubset, groups), frozenset(group)), []).append(target)
    return groups


class _Finder:
    def __init__(self, book: Workbook, start: Derivation, deadline: Deadline) -> None:
        self._book, self._slots, self._deadline = book, start.slots, deadline
        self._directory = Directory(list(dict.fromkeys(vector.band for vector in start.slots)))
        self.near_misses: list[View] = []

    def with_long_sums(self, done: Derivation, usable: Sequence[Slot]) -> Derivation:
        homes = {slot.vector: slot.vector for slot in usable}
        for band in dict.fromkeys(vector.band for vector in homes):
            for fit in long_sums([slot for slot in usable if slot.vector.band is band], done.known):
                if tie := self._borne_out(fit, homes, done):
                    done = replace(done, ties=[*done.ties, tie]).closed(self._deadline, {tie.target})
        return done

    def extended(self, done: Derivation, view: View, targets: View) -> Derivation:
        """Searches the records that follow a whole one, then all whole ones, and last with room for mistakes."""
        strict, plain = (self._records(view, done.known, after_whole) for after_whole in (True, False))
        few, many = (max(map(len, records.values()), default=0) for records in (strict, plain))
        searches = [(strict, 0.0)] if few >= _FEWEST else []
        searches += [(plain, 0.0)] if few < min(many, _PLENTY) else []
        searches += [(plain, _SLACK)] if many > _BEARING and 2 * len(view) > len(self._slots) else []
        for records, slack in searches:
            done = done if self._deadline.passed else self._searched(done, view, targets, records, slack)
        return done

    def _records(self, view: View, known: Known, after_whole: bool) -> dict[Band, Lines]:
        """Those with no gap in the view, nor in a record that they refer to or that refers to them."""
        whole = {}
        for band in dict.fromkeys(vector.band for vector in self._slots if vector in view):
            whole[band] = band.records[np.all([_filled(v, known) for v in band.vectors if v in view], axis=0)]
        records = dict(whole)
        for child, parent in self._links() if after_whole else ():
            for near, far in ((child, parent), (parent, child)):
                if near.band in whole and far.band in whole:
                    spoiled = keys_of(known.at(far, np.setdiff1d(far.band.records, whole[far.band])))
                    clean = records[near.band][~pd.Index(keys_of(known.at(near, records[near.band]))).isin(spoiled)]
                    records[near.band] = clean if len(clean) >= 4 else records[near.band]
        for band, places in records.items() if after_whole else ():
            if len(following := places[np.isin(places - 1, whole[band]) | (places == band.records[0])]) >= _ENOUGH // 2:
                records[band] = following
        return records

    def _links(self) -> Iterator[tuple[Vector, Vector]]:
        named: dict[object, Vector] = {(s.table.name, (s.name,)): vector for vector, s in self._slots.items()}
        for key in self._book.schema.foreign_keys if len(self._book.tables) > 1 else ():
            ends = named.get((key.child, key.child_columns)), named.get((key.parent, key.parent_columns))
            if ends[0] and ends[1]:
                yield ends[0], ends[1]

    def _searched(
        self, done: Derivation, view: View, wanted: View, records: Mapping[Band, Lines], slack: float
    ) -> Derivation:
        homes: dict[Vector, Vector] = {}
        bands = []
        for band, places in records.items():
            bands.append(
                shown := replace(band, vectors=[], records=places[: _MOST_RECORDS if len(records) == 1 else None])
            )
            for vector in band.vectors:
                cells = done.known.now[vector].padded
                shown.vectors.append(
                    replace(
                        vector,
                        band=shown,
                        padded=replace(cells, blank=vector.padded.blank & ~cells.is_number & ~cells.is_text),
                    )
                )
                homes[shown.vectors[-1]] = vector
        explained = {tie.target for tie in done.ties if isinstance(tie, Formula)}
        inputs = frozenset(v for v, home in homes.items() if home in view and len(v.band.records))
        targets = [v for v, home in homes.items() if v in inputs and home in wanted - explained]
        search = Search([band for band in bands if len(band.records)], targets, inputs, self._deadline, slack)
        chosen = learn_upstream(search)
        for fit in chosen:
            if tie := self._borne_out(fit, homes, done):
                done = replace(done, ties=[*done.ties, tie])
        done = done.closed(self._deadline, {tie.target for tie in done.ties if isinstance(tie, Formula)} - explained)
        # Another way to say the same may need fewer cells of a row.
        for fit in (fit for fits in search.fits.values() for fit in fits[:3] if fit not in chosen):
            if tie := self._borne_out(fit, homes, done):
                more = replace(done, ties=[*done.ties, tie]).closed(self._deadline, {tie.target})
                done = more if len(more.steps) > len(done.steps) else done
        return done

    def _borne_out(self, fit: Fit, homes: Mapping[Vector, Vector], done: Derivation) -> Formula | None:
        if fit.target not in homes:  # it holds on a stretch alone
            return None
        fit = replace(fit, target=homes[fit.target], expression=moved(fit.expression, homes))
        rule = Rule.of(fit, self._directory, breaks_are_errors=True)
        tie = Formula(fit.target, rule.english, rule, fit.expression)
        columns = frozenset({tie.target, *tie.reads})
        is_old = any(isinstance(old, Formula) and {old.target, *old.reads} == columns for old in done.ties)
        if is_old or (self._slots[tie.target].role == "an id" and tie.reads <= {tie.target}):
            return None
        holds, breaks = tie.tested(done.known, tie.target.band.records)
        if (len(breaks) or rule.within) and (rounded := self._rounded_either_way(fit, done.known)):
            return rounded
        if not len(breaks) and (fit.doubt == APPROXIMATE or not len(fit.breaks) or len(holds) >= _ENOUGH):
            return tie
        if _has_few_breaks(tie, len(holds), breaks, done.known):
            return tie
        if len(breaks) and len(holds) >= 3 * len(breaks):
            self.near_misses.append(columns)
        return None

    def _rounded_either_way(self, fit: Fit, known: Known) -> Formula | None:
        """Programs round halves in different ways, so a rounded formula may break on those alone."""
        core, scale = fit.expression, self._slots[fit.target].scale
        if isinstance(core, Term) and core.name in ("round", "round_up", "round_down"):
            core = core.args[0]
        if isinstance(core, Term) and core.name in ("add", "subtract") and scale and core.args[1] == 0.5 / scale:
            core = core.args[0]
        if not scale or not isinstance(core, Term):
            return None
        rule = Rule.of(replace(fit, expression=core, doubt=None), self._directory, breaks_are_errors=True)
        rule = replace(rule, within=0.5 / scale, english=f"{rule.english}, rounded")
        tie = Formula(fit.target, rule.english, rule, core)
        holds, breaks = tie.tested(known, fit.target.band.records)
        return tie if len(holds) and not len(breaks) else None


def _has_few_breaks(tie: Formula, holds: int, breaks: Lines, known: Known) -> bool:
    """Mistyped cells are few. Where a copy or a condition breaks, the formula is more likely at fault."""
    if is_copy(tie.expression) or "if" in operators_in(tie.expression):
        return False
    counts = pd.Series(keys_of(known.at(tie.target, known.given(tie.target)))).value_counts()
    telling = holds - counts.iloc[0]
    if len(breaks) == 1 and tie.is_plain and not tie.rule.within and holds >= _BEARING <= len(counts):
        return True
    return len(counts) > 10 and 0 < len(breaks) <= min(1 + _WRONG * holds, telling / 12) and not tie.rule.within


def paired_dependencies(done: Derivation, slots: Sequence[Slot]) -> Iterator[Tie]:
    """Columns that two others settle, as size and crust do the price of a pizza."""
    for band in dict.fromkeys(slot.vector.band for slot in slots):
        places = band.records[:_MOST_RECORDS]
        codes = {s: pd.factorize(keys_of(done.known.at(s.vector, places)))[0] for s in slots if s.vector.band is band}
        codes = {slot: own for slot, own in codes.items() if 1 <= own.max() < len(places) / 2}
        keys = sorted((slot for slot in codes if codes[slot].max() < len(places) / 4), key=lambda s: codes[s].max())
        settled = {tie.target for tie in done.ties}
        for pair in combinations(keys[:_MOST_KEYS], 2):
            groups, _ = group_codes([np.where(codes[key] < 0, np.array(None), codes[key]) for key in pair])
            for slot in (slot for slot in codes if slot not in pair and slot.vector not in settled):
                if _settles(groups, codes[slot], [codes[key] for key in pair]):
                    settled.add(slot.vector)
                    vectors = tuple(sorted((key.vector for key in pair), key=lambda vector: vector.line))
                    yield dependency(slot.vector, vectors)


def _settles(groups: Lines, values: Lines, keys: Sequence[Lines]) -> bool:
    """Whether the values agree within groups, far beyond what either key alone would give."""
    is_seen = (groups >= 0) & (values >= 0)

    def agreement(codes: Lines) -> tuple[int, float]:
        order = np.argsort(codes[is_seen], kind="stable")
        same = (np.diff(values[is_seen][order]) == 0)[np.diff(codes[is_seen][order]) == 0]
        return len(same), float(same.mean()) if len(same) else 1.0

    pairs, share = agreement(groups)
    return share == 1 and -pairs * np.log2(max(1e-3, *(agreement(key)[1] for key in keys))) >= _CONVINCING
