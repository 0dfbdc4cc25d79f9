"""A second look at the inputs of formulas.

Where Gross = Net + Tax, the search finds Tax = Gross - Net too, and so looks no further for Tax. Once that has lost
the choice, Tax is searched for again, among the columns that are not computed from it.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.evidence import Fit
from cellogic.tasks.formulas.expressions import references
from cellogic.tasks.formulas.footprints import without_circles, without_overlaps
from cellogic.tasks.formulas.learning import learn
from cellogic.tasks.formulas.search import Search

_DEEPEST = 3  # formulas, each reading the one before


def learn_upstream(search: Search, is_wanted: Callable[[Fit], bool] = lambda _: True) -> list[Fit]:
    """What `learn` gives, and the formulas of their inputs. Those that feed equally deep formulas share a search."""
    fits = list(filter(is_wanted, learn(search)))
    depths, losers = _depths(fits), defaultdict(list)
    for vector in search.targets:
        if search.fits.get(vector) and vector not in depths and vector.band.by_row == vector.band.table.by_row:
            readers = [depths[fit.target] for fit in fits if vector in _inputs(fit)]
            losers[min(readers, default=0)].append(vector)
    more: list[Fit] = []
    for depth in range(1, _DEEPEST + 1):
        if losers[depth] and not search.deadline.passed:
            inputs = frozenset(vector for vector in search.inputs if depths.get(vector, 0) < depth)
            again = replace(search, targets=losers[depth], inputs=inputs, fits=defaultdict(list))
            found = filter(is_wanted, learn(again))
            more += [fit for fit in found if not fit.doubt and (search.slack or not len(fit.breaks))]
    if not more:
        return fits
    tables = {band.table: number for number, band in enumerate(search.bands)}
    kept = without_circles(without_overlaps([*fits, *more]))
    return sorted(kept, key=lambda f: (tables[f.target.band.table], f.target.band.by_row, f.target.line))


def _inputs(fit: Fit) -> set[Vector]:
    return {vector for vector, _ in references(fit.expression)} - {fit.target}


def _depths(fits: Sequence[Fit]) -> dict[Vector, int]:
    """The longest chain of formulas that ends in each target, as far as it matters."""
    depths = dict.fromkeys((fit.target for fit in fits), 1)
    for _ in range(_DEEPEST):
        depths = {fit.target: 1 + max((depths.get(v, 0) for v in _inputs(fit)), default=0) for fit in fits}
    return depths
