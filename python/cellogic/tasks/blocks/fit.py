"""How well blocks fit a graph: the squared error of X - F M F', and moving nodes to lower it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import xlogy

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.graphs.graph import Weights
from cellogic.tasks.graphs.means import indicator
from cellogic.tasks.graphs.model import pair_counts

Image = Mask  # blocks by blocks: the pairs that have a strength of their own

_STEPS = 40
_MOST_POLISHED = 6000  # nodes times k cubed, up to which every single move is tried exactly


@dataclass(frozen=True, eq=False)
class Problem:
    weights: Weights  # sparse, or dense where that is quicker
    known: Lines  # each node's colored group, or -1
    borders: Weights | None = None  # the pairs of nodes that are next to each other in space
    border_cost: float = 0.0  # of such a pair in two blocks
    link_cost: float = 0.0  # of a link, in a shape whose number of links is not fixed

    @cached_property
    def squares(self) -> float:
        return float((self.weights * self.weights).sum())

    @cached_property
    def pairs(self) -> int:
        return len(self.known) * (len(self.known) - 1)

    @cached_property
    def tie_weight(self) -> float | None:
        """What a usual tie weighs, in a graph where most pairs have none."""
        is_sparse = self.weights.min() >= 0 and 2 * (self.weights != 0).sum() < self.pairs
        return self.squares / float(self.weights.sum()) if is_sparse else None

    @cached_property
    def spread(self) -> float:
        """The error of one block for all."""
        return max(self.squares - float(self.weights.sum()) ** 2 / self.pairs, 1e-9 * self.squares)


def background(sums: Floats, pairs: Floats, image: Image) -> Floats:
    """The strength that all pairs of blocks outside the image share. Leading axes are kept, here and below."""
    found: Floats = (sums * ~image).sum(axis=(-2, -1)) / (pairs * ~image).sum(axis=(-2, -1)).clip(1)
    return found


def mixing(sums: Floats, pairs: Floats, image: Image, links: Image) -> Floats:
    """M. A link is never weaker than the background."""
    floor, own = background(sums, pairs, image)[..., None, None], sums / pairs.clip(1)
    return np.where(image & ~(links & (own < floor)), own, floor)


def explained(sums: Floats, pairs: Floats, strengths: Floats) -> Floats:
    found: Floats = (strengths * (2 * sums - pairs * strengths)).sum(axis=(-2, -1))
    return found


class Fit:
    """Blocks with their best mixing matrix. `links` are those of a required shape, and none where there is no shape."""

    def __init__(self, problem: Problem, labels: Lines, image: Image, links: Image) -> None:
        self.problem, self.labels, self.image, self.links = problem, labels, image, links
        self.k = len(image)
        self.members = indicator(labels, self.k)
        self.ties: Floats = problem.weights @ self.members  # nodes by blocks
        self.sizes = self.members.sum(axis=0)
        self.sums, self.pairs = self.members.T @ self.ties, pair_counts(self.sizes)
        self.mixing = mixing(self.sums, self.pairs, image, links)
        self.error = problem.squares - float(explained(self.sums, self.pairs, self.mixing))
        self.border_costs = np.zeros_like(self.members)
        if problem.borders is not None:
            self.border_costs = problem.border_cost * (problem.borders @ (1 - self.members))
        self.loss = self.error + float((self.border_costs * self.members).sum()) / 2
        self.loss += problem.link_cost * int(np.triu(links).sum())

    @classmethod
    def free(cls, problem: Problem, labels: Lines, k: int) -> "Fit":
        return cls(problem, labels, np.ones((k, k), bool), np.zeros((k, k), bool))

    def with_labels(self, labels: Lines) -> "Fit":
        return Fit(self.problem, labels, self.image, self.links)

    @property
    def share(self) -> float:
        """Of the variance of the ties, the share that the blocks explain."""
        return max(0.0, 1 - self.error / self.problem.spread)

    @property
    def noise(self) -> float:
        return max(self.error, 1e-9 * self.problem.spread) / self.problem.pairs

    @property
    def surprise(self) -> float:
        """Minus the log likelihood, up to a constant.

        Where ties are rare, they vary most in the densest blocks, and one noise for all would reward splitting those.
        """
        if (weight := self.problem.tie_weight) is None:
            return float(self.problem.pairs / 4 * np.log(self.noise))
        ties, pairs = self.sums / weight, np.maximum(self.pairs, self.sums / weight)
        chances = (ties / pairs.clip(1)).clip(0, 1)
        by_chance = xlogy(ties, chances) + xlogy(pairs - ties, 1 - chances)
        return -float((by_chance + xlogy(ties, pairs / self.pairs.clip(1))).sum()) / 2

    @property
    def background(self) -> float:
        return float(background(self.sums, self.pairs, self.image))

    @property
    def missing(self) -> Image:
        """The links that are no stronger than the background. A core of one node needs none to itself."""
        return self.links & (self.pairs > 0) & (self.mixing <= self.background * (1 + 1e-9))

    @property
    def costs(self) -> Floats:
        """Nodes by blocks: the loss with the node there, up to a constant for each node, while M stays."""
        return 2 * node_costs(self.ties, self.sizes - self.members, self.mixing) + self.border_costs

    @property
    def is_small(self) -> bool:
        """Then one node changes M, in favor of the block that it is in."""
        return len(self.labels) * self.k**3 <= _MOST_POLISHED

    @property
    def exact_costs(self) -> Floats:
        """The same, with the M that each move leads to."""
        steps = np.eye(self.k) - self.members[:, None, :]  # nodes by targets by blocks
        change = steps[..., :, None] * self.ties[:, None, None, :]
        sums, pairs = self.sums + change + change.swapaxes(-1, -2), pair_counts(self.sizes + steps)
        borders = self.border_costs - (self.border_costs * self.members).sum(axis=1, keepdims=True)
        costs: Floats = borders - explained(sums, pairs, mixing(sums, pairs, self.image, self.links))
        return costs

    def is_better_than(self, other: "Fit") -> bool:
        return self.loss < other.loss - 1e-10 * self.problem.squares


def node_costs(ties: Floats, others: Floats, strengths: Floats) -> Floats:
    """The squared error of each node's row in each block, given its ties to, and the other nodes in, every block."""
    return others @ strengths**2 - 2 * ties @ strengths


def chances_of(costs: Floats, noise: float, known: Lines) -> Floats:
    """As if the errors of the ties were independent and normal. A known node is sure."""
    odds = np.exp((costs.min(axis=1, keepdims=True) - costs) / (2 * noise))
    return np.where(known[:, None] >= 0, indicator(known, costs.shape[1]), odds / odds.sum(axis=1, keepdims=True))


def descended(fit: Fit, deadline: Deadline) -> Fit:
    """Moves all nodes that gain or, where they spoil each other's gain, those that gain most."""
    rows, is_free = np.arange(len(fit.labels)), fit.problem.known < 0
    for _ in range(_STEPS):
        costs = fit.costs
        targets = costs.argmin(axis=1)
        gains = (costs[rows, fit.labels] - costs[rows, targets]) * is_free
        movers = np.flatnonzero(gains > 0)
        movers = movers[np.argsort(-gains[movers], kind="stable")]
        while len(movers) and not deadline.passed:
            labels = fit.labels.copy()
            labels[movers] = targets[movers]
            if (moved := fit.with_labels(labels)).sizes.all() and moved.is_better_than(fit):
                fit = moved
                break
            movers = movers[: len(movers) // 3]
        else:
            break
    return _polished(fit, deadline) if fit.is_small else fit


def _polished(fit: Fit, deadline: Deadline) -> Fit:
    """Takes the best single move for as long as one gains."""
    while not deadline.passed:
        losses = fit.exact_costs
        losses[(fit.problem.known >= 0) | (fit.sizes[fit.labels] == 1)] = np.inf
        node, target = np.unravel_index(losses.argmin(), losses.shape)
        labels = fit.labels.copy()
        labels[node] = target
        if np.isinf(losses[node, target]) or not (moved := fit.with_labels(labels)).is_better_than(fit):
            break
        fit = moved
    return fit
