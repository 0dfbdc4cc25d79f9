"""What is known of the vectors: their types, a sample of their cells, and each relation, computed once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.tasks.formulas.bands import Band, Vector
from cellogic.tasks.formulas.search import Search
from cellogic.tasks.formulas.templates.scope import reads_back

Row = tuple[Hashable, ...]
Relation = Callable[["Facts"], Iterable[Row]]
Item = TypeVar("Item")

_HEAD = 400  # records
_SHORT_FIT = 9.0  # bits: no formula with a range is shorter
_DOUBTFUL_SHARE = 0.3  # of a few rows, when the data has errors


class Profile:
    """The first records of a band. A *mark* is a cell as one float: its number, a hash of its text, or else NaN."""

    def __init__(self, band: Band, inputs: frozenset[Vector], targets: frozenset[Vector]) -> None:
        self.band = band
        self.head: Lines = band.records[:_HEAD] - band.places.start
        self.numbers = np.array([vector.cells.numbers[self.head] for vector in band.vectors])
        self.marks = self._marked(self.numbers.copy(), self.head)
        filled, figures = (~np.isnan(self.marks)).sum(1), (~np.isnan(self.numbers)).sum(1)
        self.distinct = np.minimum(filled, 1 + (np.diff(np.sort(self.marks)) > 0).sum(1))
        self.is_unique = self.distinct == filled
        self.is_text = 2 * figures < filled
        self.is_whole = ~(self.numbers % 1 > 0).any(1) & (figures > 0)
        is_input = np.array([vector in inputs for vector in band.vectors])
        is_key = is_input & (self.is_text | self.is_whole) & (self.distinct > 1)
        self.is_turned = band.by_row and not band.table.by_row
        if self.is_turned:  # only its header, or the line under it, names its columns
            is_key[2:] = False
        self.inputs = np.flatnonzero(is_input)
        self.keys = np.flatnonzero(is_key)
        self.amounts = np.flatnonzero(is_input & (figures > 0) & ~self.is_text)
        self.targets = np.flatnonzero(np.array([vector in targets for vector in band.vectors]) & (self.distinct > 1))
        self.figure_targets = self.targets[figures[self.targets] > 1]
        self.types = {
            vector: ["any", *["number"] * bool(figures[at]), *["key"] * bool(is_key[at])]
            for at, vector in enumerate(band.vectors)
        }

    @cached_property
    def all_numbers(self) -> Floats:
        return np.array([vector.cells.numbers for vector in self.band.vectors])

    def marks_at(self, offsets: Lines) -> Floats:
        return self._marked(self.all_numbers[:, offsets], offsets)

    def _marked(self, numbers: Floats, offsets: Lines) -> Floats:
        for at, vector in enumerate(self.band.vectors):
            if (texts := vector.cells.texts) is not None:
                lowered = np.array([text.lower() if text else "" for text in texts[offsets]], object)
                # Python's own hash differs from run to run, and so would the rows that are sampled by it.
                marks = np.where(lowered == "", np.nan, pd.util.hash_array(lowered, categorize=False).astype(float))
                numbers[at] = np.where(np.isnan(marks), numbers[at], marks)
        return numbers

    @cached_property
    def tolerances(self) -> Floats:
        """How far a value may lie from each vector's cell, if that was rounded to the decimals it shows."""
        tolerances = np.zeros(len(self.numbers))
        for decimals in range(4, -1, -1):
            scaled = self.numbers * 10**decimals
            tolerances[~(np.abs(scaled - np.round(scaled)) > 1e-6).any(1)] = 0.5 / 10**decimals
        # Too much rounds to a small whole number.
        return np.where((np.abs(self.numbers) > 20 * tolerances[:, None]).any(1), tolerances, 0.0)

    def vectors(self, indices: Iterable[Any]) -> list[Vector]:
        return [self.band.vectors[at] for at in indices]


class Facts:
    def __init__(self, search: Search) -> None:
        self.search = search
        self.targets = frozenset(
            target
            for target in search.targets
            if not any(
                fit.bits < _SHORT_FIT and not len(fit.breaks) and reads_back(target, fit.expression)
                for fit in search.fits.get(target, ())
            )
        )
        self.profiles = {band: Profile(band, search.inputs, self.targets) for band in search.bands if band.vectors}
        self.wrong_share = _DOUBTFUL_SHARE if search.slack else 0.0
        self.probed: set[Vector] = set()  # the targets that a plain lookup or aggregate seems to explain
        self._known: dict[object, Sequence[Any]] = {}

    def of(self, relation: Callable[["Facts"], Iterable[Item]]) -> Sequence[Item]:
        if relation not in self._known:
            self._known[relation] = list(dict.fromkeys(relation(self)))
        return self._known[relation]

    def with_targets(self) -> Iterable[Profile]:
        """The profiles of the bands that have something to explain, for as long as there is time."""
        for profile in self.profiles.values():
            if len(profile.targets) and not self.search.deadline.passed:
                yield profile

    def matches(self, stored: Floats, computed: Floats, tolerances: Floats | float = 0.0) -> list[tuple[int, int]]:
        """The pairs of a stored row and a computed row that agree wherever the stored one is filled.

        Only what has a stored row's rarest value is compared with it in full, so this costs stored * computed.
        """
        if not stored.size or not computed.size:
            return []
        margins = 1e-9 * np.abs(stored) + np.reshape(tolerances, (-1, 1)) + 1e-12
        anchors = np.argsort(-np.nan_to_num(np.abs(stored)), axis=1)[:, : 3 if self.wrong_share else 1]
        rows = np.arange(len(stored))
        near = np.zeros((len(stored), len(computed)), bool)
        for anchor in anchors.T:
            near |= np.abs(computed.T[anchor] - stored[rows, anchor, None]) <= margins[rows, anchor, None]
        ones, others = np.nonzero(near)
        if not len(ones):
            return []
        ones, others = ones[:20_000], others[:20_000]
        same = np.abs(computed[others] - stored[ones]) <= margins[ones]
        filled = (~np.isnan(stored[ones])).sum(1)
        varies = np.where(same, stored[ones], -np.inf).max(1) > np.where(same, stored[ones], np.inf).min(1)
        good = varies & (same.sum(1) >= (1 - self.wrong_share) * filled)
        return list(zip(ones[good].tolist(), others[good].tolist(), strict=True))
