"""From bands to the formulas that explain them: propose, judge, choose."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from cellogic.tasks.formulas import operators as _declared  # noqa: F401
from cellogic.tasks.formulas.bands import Band, Vector
from cellogic.tasks.formulas.choice import choose, worth
from cellogic.tasks.formulas.direction import Clues
from cellogic.tasks.formulas.epochs import ignores_epoch
from cellogic.tasks.formulas.evidence import CONVINCING, PARTIAL, Fit, judge
from cellogic.tasks.formulas.existing import counts_from_1904
from cellogic.tasks.formulas.expressions import is_torn, moved, references
from cellogic.tasks.formulas.feet import by_column
from cellogic.tasks.formulas.footprints import without_circles, without_overlaps
from cellogic.tasks.formulas.pruning import pruned, reusing
from cellogic.tasks.formulas.search import Proposal, Search
from cellogic.tasks.formulas.stretches import stretches
from cellogic.tasks.formulas.templates import FINDERS, STRETCH_FINDERS, TOTAL_FINDERS
from cellogic.tasks.formulas.typed import is_copy, likelier_than_typing, typed_doubt

_DEEPEST = 3  # formulas, each reading the one before
_MOST_FITS = 6  # of one target
_LONG = 24  # bits: such a formula may be a plain one, bent to take in a seed or a footer


def learn(search: Search) -> list[Fit]:
    """The formulas to write and, with a `doubt`, those to report. No cell has two, and none depends on itself."""
    targets = [vector for vector in search.targets if vector.is_target]
    whole = replace(
        search,
        bands=[band for band in search.bands if len(band.places) > 1],
        targets=[vector for vector in targets if len(vector.band.places) > 1],
    )
    found = _Findings(search.slack, bool(search.bands) and counts_from_1904(search.bands[0].book))
    for finder in FINDERS:
        found.weigh(finder(whole), whole)
    found.weigh(list(reusing([fit for fits in whole.fits.values() for fit in fits])), whole)
    for finder in TOTAL_FINDERS:
        found.weigh(finder(search), search)
    if not search.slack:
        _look_closer(whole, found)
    return _chosen(found.fits, search)


def learn_upstream(search: Search, is_wanted: Callable[[Fit], bool] = lambda _: True) -> list[Fit]:
    """What `learn` gives, and the formulas of their inputs.

    Where Gross = Net + Tax, the search finds Tax = Gross - Net too, and so looks no further for Tax. Once that has lost
    the choice, Tax is searched for again, among the columns that are not computed from it. Those that feed equally deep
    formulas share a search.
    """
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
    return _in_order(without_circles(without_overlaps([*fits, *more])), search) if more else fits


def _inputs(fit: Fit) -> set[Vector]:
    return {vector for vector, _ in references(fit.expression)} - {fit.target}


def _depths(fits: Sequence[Fit]) -> dict[Vector, int]:
    """The longest chain of formulas that ends in each target, as far as it matters."""
    depths = dict.fromkeys((fit.target for fit in fits), 1)
    for _ in range(_DEEPEST):
        depths = {fit.target: 1 + max((depths.get(v, 0) for v in _inputs(fit)), default=0) for fit in fits}
    return depths


class _Findings:
    def __init__(self, slack: float, from_1904: bool) -> None:
        self.fits: dict[Vector, list[Fit]] = defaultdict(list)
        self._slack, self._from_1904, self._seen = slack, from_1904, set[Proposal]()

    def weigh(self, proposals: Iterable[Proposal], search: Search) -> None:
        """Keeps the convincing ones. Finders are told only of those that leave nothing to explain."""
        targets = set(search.targets)
        for proposal in () if search.deadline.passed else proposals:
            if proposal not in self._seen and proposal.target in targets and _is_allowed(proposal, search):
                self._seen.add(proposal)
                if (not self._from_1904 or ignores_epoch(*proposal)) and (fit := judge(*proposal, self._slack)):
                    self._keep(fit, search)
            if search.deadline.passed:
                return

    def _keep(self, fit: Fit, search: Search) -> None:
        if (shorter := pruned(fit.target, fit.expression, fit.holds)) is not fit.expression:
            return self.weigh([Proposal(fit.target, shorter)], search)
        if not fit.doubt and fit.target not in search.asked:
            fit = replace(fit, doubt=typed_doubt(fit))
        is_whole = bool(self._slack) or not len(fit.breaks)
        if is_whole or not is_copy(fit.expression):
            self.fits[fit.target].append(fit)
        if is_whole and not fit.doubt:
            search.fits[fit.target].append(fit)


def _is_allowed(proposal: Proposal, search: Search) -> bool:
    target = proposal.target
    for vector, term in references(proposal.expression):
        if vector not in search.inputs and vector is not target:
            return False
        if vector.is_neighbor and vector.band is not target.band:  # a cutting of some other band's column
            return False
        if term.name == "across" and vector is term.args[0][0] and is_torn(term):
            return False
    return True


def _look_closer(search: Search, found: _Findings) -> None:
    """Searches stretches of the bands for what holds only there, and tries that on all of the band."""
    unexplained = {
        vector
        for vector in search.targets
        if all(len(fit.breaks) or fit.bits > _LONG for fit in found.fits.get(vector, ()))
    }
    parts: list[Band] = []
    homes: dict[Vector, Vector] = {}
    for band in search.bands:
        for places in stretches(band) if unexplained.intersection(band.vectors) else ():
            parts.append(band.part(places))
            by_line = {vector.line: vector for vector in band.vectors}
            homes |= {vector: by_line[vector.line] for vector in parts[-1].vectors}
    targets = [vector for vector, home in homes.items() if home in unexplained]
    closer = Search(parts, targets, frozenset(v for v, home in homes.items() if home in search.inputs), search.deadline)
    for finder in STRETCH_FINDERS if parts else ():
        found.weigh((p for p in finder(closer) if _stays_in_band(p)), closer)
    fits = [fit for own in closer.fits.values() for fit in own]
    found.weigh((Proposal(homes[fit.target], moved(fit.expression, homes)) for fit in fits), search)
    for part in targets:
        wider = max(found.fits[homes[part]], key=lambda fit: worth(fit, fit.bits), default=None)
        found.fits[part] = [
            fit
            for fit in found.fits[part]
            if fit.evidence >= CONVINCING + PARTIAL and not fit.doubt
            if not (wider and np.isin(fit.holds, wider.holds).all())
        ]


def _stays_in_band(proposal: Proposal) -> bool:
    return all(vector.band is proposal.target.band for vector, _ in references(proposal.expression))


def _chosen(found: Mapping[Vector, list[Fit]], search: Search) -> list[Fit]:
    clues = Clues()
    costs = {fit: clues.cost(fit) for fits in found.values() for fit in fits}
    fits = [fit for own in found.values() for fit in _best(own, costs)]
    chosen = clues.doubted(choose(fits, costs.__getitem__, search.deadline), fits)
    # Of two formulas for one cell, the one that is filled down is the likelier.
    chosen.sort(
        key=lambda f: (bool(f.doubt), len(f.target.band.places) == 1, f.target.band.by_row, -len(f.holds), f.bits)
    )
    return _in_order(without_circles(list(by_column(without_overlaps(chosen), search.bands))), search)


def _in_order(fits: Iterable[Fit], search: Search) -> list[Fit]:
    order = {band.table: number for number, band in enumerate(search.bands)}
    return sorted(fits, key=lambda f: (order[f.target.band.table], f.target.band.by_row, f.target.line))


def _best(fits: list[Fit], costs: Mapping[Fit, float]) -> Iterator[Fit]:
    """The simplest few. Of two that read the same, the second could never be chosen."""
    seen: set[frozenset[tuple[Vector, bool]]] = set()
    for fit in sorted(likelier_than_typing(fits), key=lambda fit: -worth(fit, costs[fit])):
        read = frozenset((v, term.name == "cell" and term.args[1] < 0) for v, term in references(fit.expression))
        if read not in seen and len(seen) < _MOST_FITS:
            seen.add(read)
            yield fit
