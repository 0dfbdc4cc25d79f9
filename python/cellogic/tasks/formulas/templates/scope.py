"""Where the finders of dates, texts and conditions look: which targets, which inputs and which rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from cellogic.cells.grid import Lines
from cellogic.tasks.formulas.bands import Band, Vector
from cellogic.tasks.formulas.expressions import Expression, references
from cellogic.tasks.formulas.search import Search

LONGEST_CONSTANT = 255  # characters: Excel refuses a longer text in a formula

_FEWEST_RECORDS = 3
_SHORT = 8.0  # bits: no formula of these families is much shorter


def open_targets(search: Search) -> Iterator[tuple[Band, list[Vector]]]:
    """By band, the targets that have no short formula yet."""
    targets: dict[Band, list[Vector]] = defaultdict(list)
    for target in search.targets:
        is_explained = any(fit.bits <= _SHORT and not len(fit.breaks) for fit in search.fits.get(target, ()))
        if len(target.band.records) >= _FEWEST_RECORDS and not is_explained:
            targets[target.band].append(target)
    yield from targets.items()


def nearest(target: Vector, vectors: Iterable[Vector], count: int) -> list[Vector]:
    """The likeliest inputs: formulas mostly read what stands just before them."""
    others = (vector for vector in vectors if vector is not target)
    return sorted(others, key=lambda v: max(target.line - v.line, 3 * (v.line - target.line)))[:count]


def spread(places: Lines, count: int) -> Lines:
    """At most so many places, from first to last, at uneven steps so that no cycle in the data is met in phase."""
    if len(places) <= count:
        return places
    steps = np.arange(count)
    chosen: Lines = places[np.unique(((steps + steps * steps * 0.618 % 1) * len(places) / count).astype(np.int64))]
    return chosen


def reads_back(target: Vector, expression: Expression) -> bool:
    """A formula that reads later vectors may be their formula backwards, and so leaves the target open."""
    return all(vector.band is not target.band or vector.line <= target.line for vector, _ in references(expression))
