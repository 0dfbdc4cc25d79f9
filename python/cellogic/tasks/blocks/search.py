"""The search for blocks: several starts, descent, and then the shape and the blocks in turn."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import attrgetter

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from cellogic.cells.arrays import Floats
from cellogic.cells.errors import OutOfTime
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.blocks.fit import Fit, Problem, descended
from cellogic.tasks.blocks.shapes import CORE, shaped
from cellogic.tasks.blocks.space import borders_of, contiguous
from cellogic.tasks.graphs.graph import Graph
from cellogic.tasks.graphs.means import cheapest, indicator, seeded_means
from cellogic.tasks.graphs.sketch import in_order

_MOST_DENSE = 400  # nodes
_WORK = 2_000_000  # ties and nodes, times tries
_TRIES = (3, 24)
_SHAPED = 4  # of the best free fits, those that are given a shape
_LOSS = attrgetter("loss")
_TINY = 30  # nodes, among which eigenvectors say little and random starts are cheap
_LEAST_KEPT = 0.5  # a fit with every link of the shape must explain this share of what the best fit does
_GRACE = 3.0  # seconds
_LEAST_GAIN = 0.02  # the share of what is explained that one more block must add


class Search:
    def __init__(
        self,
        graph: Graph,
        known: Lines,
        shape: str | None,
        places: Floats | None,
        contiguity: float,
        deadline: Deadline,
    ) -> None:
        weights = graph.weights / graph.weights.max()
        is_dense = len(graph) <= _MOST_DENSE or 4 * weights.nnz > len(graph) ** 2
        self.problem = Problem(weights.toarray() if is_dense else weights, known)
        self.shape, self.places, self.contiguity, self.deadline = shape, places, contiguity, deadline
        self.borders = borders_of(places) if places is not None and contiguity else None
        self.tries = int(np.clip(_WORK // (weights.nnz // (8 if is_dense else 1) + 10 * len(graph)), *_TRIES))
        self._vectors = np.empty((len(graph), 0))
        self._rng = np.random.default_rng(0)

    def best(self, counts: range) -> Fit:
        """Among several counts, more blocks are taken while they explain more than they cost to write down."""
        levels, misses = [self._free(counts[0])], 0
        for k in counts[1:]:
            if misses == 2 or self.deadline.passed:
                break
            more = self._free(k)
            levels, misses = ([*levels, more], 0) if _is_worth(more[0], levels[-1][0]) else (levels, misses + 1)
        best = self._required(levels.pop())
        # A shape may suit fewer blocks than the graph has.
        while self.shape and levels and not self.deadline.passed:
            fewer = self._required(levels.pop())
            if best.missing.any() or not (fewer.missing.any() or _is_worth(best, fewer)):
                best = fewer
        return best

    def _required(self, fits: list[Fit]) -> Fit:
        if self.borders is not None:
            fits = self._in_space(fits, self.borders)
        return self._with_shape(fits, self.shape) if self.shape else fits[0]

    def _free(self, k: int) -> list[Fit]:
        return self._improved([self._settled(Fit.free(self.problem, labels, k)) for labels in self._starts(k)])

    def _in_space(self, fits: list[Fit], borders: sparse.csr_array) -> list[Fit]:
        """At a contiguity of 1, a node whose neighbors are all in other blocks costs what the mean node explains."""
        k, cost = fits[0].k, self.contiguity * fits[0].share * self.problem.spread / max(borders.nnz, 1)
        problem = replace(self.problem, borders=borders, border_cost=cost)
        starts = [*(fit.labels for fit in fits[:_SHAPED]), *self._starts(k, self.places)]
        return self._improved([self._settled(Fit.free(problem, labels, k)) for labels in starts])

    def _with_shape(self, fits: list[Fit], shape: str) -> Fit:
        if shape == CORE:  # each link must explain more than chance would
            problem = replace(fits[0].problem, link_cost=2 * fits[0].noise * np.log(self.problem.pairs))
            fits = [Fit.free(problem, fit.labels, fit.k) for fit in fits[:_SHAPED]]
        found: list[Fit] = []
        try:
            for fit in fits[: min(_SHAPED, self.tries // 2)]:
                found.append(self._settled(shaped(fit, shape, self.deadline)))
                found.append(self._reshaped(found[-1], shape))
            # The best blocks of this shape need not be near the best of any shape.
            for start in self._by_degree(fits[0]) if shape == CORE else ():
                found += [start := shaped(start, shape, self.deadline), self._settled(start)]
            found = self._improved(found, shuffled=True)
            found.append(self._reshaped(found[0], shape))
        except OutOfTime:
            if not found:  # a moment's grace, since blocks with no shape are no answer
                found.append(shaped(fits[0], shape, Deadline(_GRACE)))
        best = min(found, key=_LOSS)
        whole = [fit for fit in found if not fit.missing.any() and fit.share >= _LEAST_KEPT * best.share]
        return min(whole, key=_LOSS, default=best)

    def _by_degree(self, fit: Fit) -> Iterator[Fit]:
        """The nodes with the most ties as the core, at a few sizes."""
        ranks = np.argsort(np.argsort(-fit.ties.sum(axis=1), kind="stable")) / len(fit.labels)
        known = self.problem.known
        core = max(int(known[np.where(known >= 0, ranks, 1).argmin()]), 0)  # the color of the most tied colored node
        for share in (0.1, 0.2, 0.4):
            tiers = np.ceil((ranks - share).clip(0) / (1 - share) * (fit.k - 1)).astype(int)
            yield contiguous(fit.with_labels(cheapest(-indicator((tiers + core) % fit.k, fit.k), known)))

    def _reshaped(self, fit: Fit, shape: str) -> Fit:
        while (again := shaped(fit, shape, self.deadline)).is_better_than(fit):
            fit = min(again, self._settled(again), key=_LOSS)
        return fit

    def _settled(self, fit: Fit) -> Fit:
        fit = contiguous(descended(fit, self.deadline))
        return fit if fit.problem.borders is None else min(fit, contiguous(descended(fit, self.deadline)), key=_LOSS)

    def _improved(self, fits: list[Fit], shuffled: bool = False) -> list[Fit]:
        """The distinct fits, the best first, after shaking the best out of a local optimum a number of times."""
        best, known = min(fits, key=_LOSS), self.problem.known
        is_tiny = len(known) <= _TINY
        for number in range(self.tries * (3 if is_tiny else 1) if best.k > 1 else 0):
            if self.deadline.passed:
                break
            if is_tiny or (shuffled and number % 2):
                kept = np.eye(best.k)[self._rng.permutation(best.k)][best.labels] * self._rng.random()
                labels = cheapest(self._rng.random(kept.shape) - kept, known)
            else:
                labels = self._merged_and_split(best)
            fits = [*fits, self._settled(best.with_labels(labels))]
            best = min(best, fits[-1], key=_LOSS)
        distinct = {
            np.argsort(in_order(f.labels, f.k, 0))[f.labels].tobytes(): f for f in sorted(fits, key=_LOSS)[::-1]
        }
        return sorted(distinct.values(), key=_LOSS)

    def _merged_and_split(self, fit: Fit) -> Lines:
        """One block's nodes go to their next best, and another is split in two by its nodes' ties."""
        freed, split = self._rng.choice(fit.k, 2, replace=False)
        costs = fit.costs
        costs[:, freed] = np.inf
        labels = np.where(fit.labels == freed, costs.argmin(axis=1), fit.labels)
        if len(own := np.flatnonzero(labels == split)) > 1:
            halves = seeded_means(self._points(fit.k + 1)[own], np.full(len(own), -1), 2, self._rng)
            labels[own[halves == 1]] = freed
        return cheapest(-indicator(labels, fit.k), self.problem.known)

    def _starts(self, k: int, places: Floats | None = None) -> Iterable[Lines]:
        distinct: dict[bytes, Lines] = {}
        for _, points in zip(range(self.tries), self._views(k), strict=False):
            if places is not None:
                points = np.c_[_evened(points), _evened(places) * self._rng.uniform(0.3, 2)]
            labels = seeded_means(points, self.problem.known, k, self._rng)
            distinct.setdefault(np.argsort(in_order(labels, k, 0))[labels].tobytes(), labels)
            if self.deadline.passed:
                break
        return distinct.values()

    def _views(self, k: int) -> Iterator[Floats]:
        """M may have a lower rank than k, and then the last vectors are noise."""
        while True:
            for width in dict.fromkeys([k, max(k - 1, 1), max(k // 2, 1)]):
                yield (points := self._points(width))
                yield points / np.linalg.norm(points, axis=1, keepdims=True).clip(1e-12)

    def _points(self, width: int) -> Floats:
        """The nodes along the largest eigenvalues, of either sign: blocks need not keep to themselves."""
        weights, count = self.problem.weights, len(self.problem.known)
        if self._vectors.shape[1] < min(width, count):
            degrees = weights.sum(axis=1)
            scale = 1 / np.sqrt(degrees + degrees.mean())
            if count <= _MOST_DENSE:
                values, vectors = linalg.eigh(scale[:, None] * weights * scale)
            else:
                scaled = LinearOperator((count, count), lambda v: scale * (weights @ (scale * v.ravel())), dtype=float)
                values, vectors = eigsh(scaled, width + 2, v0=np.random.default_rng(0).random(count), tol=0.02)
            self._vectors = (vectors * values / scale[:, None])[:, np.argsort(-np.abs(values))]
        return self._vectors[:, :width]


def _evened(points: Floats) -> Floats:
    centered: Floats = points - points.mean(axis=0)
    return centered / (np.linalg.norm(centered) or 1)


def _is_worth(more: Fit, fewer: Fit) -> bool:
    """By the integrated classification likelihood and, since correlations are far from independent, by a share."""
    count, pairs = len(more.labels), more.problem.pairs / 2

    def length(fit: Fit) -> float:
        blocks = -(fit.sizes * np.log(fit.sizes / count)).sum()
        return float(fit.surprise + blocks + fit.k * (fit.k + 1) / 4 * np.log(pairs))

    is_small = more.pairs.diagonal().min() == 0 and count <= _TINY  # a node alone fits any ties
    return length(more) < length(fewer) and more.share - fewer.share > _LEAST_GAIN * more.share and not is_small
