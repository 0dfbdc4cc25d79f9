"""Clustering by asking whether two rows belong together, after COBRA and COBRAS.

One row at a time is placed, by asking about it and the likeliest groups. It is either the centre of the largest
region that no placed row stands for, which finds clusters, or a typical doubtful row, which finds their borders.
Proving k groups apart takes k(k-1)/2 questions, so groups that lie far apart are taken to differ until questions
are to spare. All choices are made on a sample, so that the wait between questions hardly grows with the table.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.special import expit, softmax
from threadpoolctl import threadpool_limits

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.cluster.mixture import Mixture, fit

Answer = tuple[int, int, bool]

SAMPLE = 1200
COLORED = 20  # rows of each color that are sure to be in the sample
NEIGHBORS = 8
WALK = 12  # steps of the random walk that measures how far apart two rows are along the data
ALWAYS_ASKED = 3  # with so few groups, a row is compared with all before it starts another
FAR = 0.8  # a gap so wide that the walks from its two ends hardly meet
PATIENCE = 4  # regions in a row that held no new cluster, before borders get their turn


@dataclass(frozen=True)
class Progress:
    """The clustering after an answer. Cluster i holds `groups[i]`, rows known to belong together."""

    labels: Lines
    groups: list[Lines]
    asked: list[Answer]


def by_questions(
    points: Floats,
    answer: Callable[[int, int], bool | None],
    budget: int,
    k: int | None,
    groups: Sequence[Lines],
    deadline: Deadline,
) -> Iterator[Progress]:
    """Ask up to `budget` questions, and give a clustering that honors `groups` and every answer after each.

    It ends early when `answer` gives None, nothing is left to ask, or the work has used up the time that
    `deadline` had left. The time that a person takes to answer is not counted.
    """
    if len(points) < 2 or budget < 1 or deadline.passed:
        return
    with threadpool_limits(1, "blas"):  # on a busy machine, threads make small products several times slower
        inquiry = _Inquiry(points, k, groups, deadline)
    for _ in range(budget):
        pair = inquiry.question()
        seconds = deadline.remaining
        if pair is None or not seconds:
            return
        together = answer(*inquiry.sample.rows[list(pair)].tolist())
        if together is None:
            return
        deadline = Deadline(seconds)
        inquiry.record(*pair, bool(together))
        # An answer that was given is never lost to the time limit.
        yield inquiry.progress(Deadline(max(seconds, 5)))


class _Sample:
    """The rows that may be asked about, and how they hang together."""

    def __init__(self, points: Floats, groups: Sequence[Lines]) -> None:
        drawn = np.random.default_rng(0).permutation(len(points))[:SAMPLE]
        self.rows: Lines = np.unique(np.concatenate([drawn, *(group[:COLORED] for group in groups)])).astype(np.int64)
        self.table, self.points = points, points[self.rows]
        size = len(self.rows)
        direct = cdist(self.points, self.points, "sqeuclidean")
        near = np.argpartition(direct, min(NEIGHBORS, size - 1), axis=1)[:, : NEIGHBORS + 1]
        links = sparse.csr_array(
            (np.ones(near.size), (np.repeat(np.arange(size), near.shape[1]), near.ravel())), shape=(size, size)
        )
        links = links + links.T
        step = sparse.diags_array(1 / links.sum(axis=1)) @ links
        reach = np.eye(size)
        for _ in range(WALK):
            reach = step @ reach
        reach = np.sqrt(reach)
        # Rows are close if walks from them end in the same places. The direct distance orders the far ones.
        self.gaps: Floats = np.maximum(1 - reach @ reach.T, 0) + 0.05 * np.sqrt(direct / (direct.mean() or 1))

    @cached_property
    def stand_ins(self) -> Lines:
        """For each row of the table, the nearest row of the sample."""
        centre = self.points.mean(axis=0)
        known = (self.points - centre).astype(np.float32)
        halves = (known**2).sum(axis=1) / 2
        blocks = np.array_split((self.table - centre).astype(np.float32), len(self.table) // 500 + 1)
        with threadpool_limits(1, "blas"):
            return np.concatenate([(halves - block @ known.T).argmin(axis=1) for block in blocks])


class _Inquiry:
    """What the answers have settled, and what to ask next. Rows are positions in the sample."""

    def __init__(self, points: Floats, k: int | None, groups: Sequence[Lines], deadline: Deadline) -> None:
        self.sample, self.k = _Sample(points, groups), k
        self.groups: list[list[int]] = [np.flatnonzero(np.isin(self.sample.rows, group)).tolist() for group in groups]
        self.colored = groups
        self.groups = self.groups or [[int(self.sample.gaps.sum(axis=1).argmin())]]
        self.asked: list[Answer] = []
        self.pending: int | None = None  # the row that is being placed
        self.fruitless = 0  # rows placed since the last new group
        self.lead = 0.0  # how much better the walks have foretold the answers than the mixture has
        self._learn(deadline)

    def question(self) -> tuple[int, int] | None:
        if self.k == 1:
            return None
        if self.pending is None:
            if self.fruitless >= PATIENCE and (pair := self._open_pair()):
                return pair
            self.pending = self._next_row()
            if self.pending is None:
                return self._open_pair()
        options = self._options(self.pending)
        if len(options) == 1 and len(self.groups) == self.k:
            return self._open_pair()  # the row belongs to the last group, unless two groups are really one
        members = self.groups[options[0]]
        return self.pending, members[int(self.sample.gaps[self.pending, members].argmin())]

    def record(self, row: int, other: int, together: bool) -> None:
        self.asked.append((row, other, together))
        home = self._home(other)
        if row == self.pending:
            walks, mixture = (float(chances[row].argmax() == home) for chances in (self.by_walks, self.by_mixture))
            self.lead += walks - mixture if together else mixture - walks
            if together:
                self._place(row, home)
        elif together:
            first, second = sorted((self._home(row), home))
            self.groups[first] += self.groups.pop(second)
        if self.pending is not None:
            self._conclude(self.pending)

    def progress(self, deadline: Deadline) -> Progress:
        if self.groups != self.learned_from:
            self._learn(deadline)
        rows, table = self.sample.rows, self.sample.table
        own = self.chances.argmax(axis=1)
        if len(table) == len(rows):
            labels = own
        elif self.outline and (self.outline.costs(self.sample.points).argmin(axis=1) == own).mean() > 0.95:
            labels = self.outline.costs(table).argmin(axis=1)
        else:
            labels = own[self.sample.stand_ins]
        labels[rows] = own
        groups = [rows[group] for group in self.groups]
        for cluster, colored in enumerate(self.colored):
            groups[cluster] = np.union1d(groups[cluster], colored)
        for cluster, group in enumerate(groups):
            labels[group] = cluster
        if self.pending is not None:
            labels[rows[self.pending]] = self._options(self.pending)[0]
        asked = [(int(rows[row]), int(rows[other]), together) for row, other, together in self.asked]
        return Progress(labels.astype(np.int64), groups, asked)

    def _learn(self, deadline: Deadline) -> None:
        """Each row's chance of each cluster, in the learned metric and along the data."""
        self.learned_from = [list(group) for group in self.groups]
        count = max(len(self.groups), self.k or 1)
        self.by_walks = self.by_mixture = self.chances = np.ones((len(self.sample.rows), 1))
        self.outline: Mixture | None = None
        if count == 1:
            return
        mixture, costs = fit(self.sample.points, [np.array(group) for group in self.groups], count, deadline)
        self.outline = Mixture(mixture.gaussians)  # without its landmarks it is quick on any number of rows
        self.by_walks = self.by_mixture = self.chances = softmax(-costs, axis=1)
        if count == len(self.groups):
            self.by_walks = softmax(-20 * self._gaps_to_groups(), axis=1)
            trust = expit(0.7 * self.lead)
            self.chances = trust * self.by_walks + (1 - trust) * self.by_mixture

    def _gaps_to_groups(self) -> Floats:
        return np.column_stack([self.sample.gaps[:, group].min(axis=1) for group in self.groups])

    def _next_row(self) -> int | None:
        gaps, placed = self.sample.gaps, [row for group in self.groups for row in group]
        if len(placed) == len(gaps):
            return None
        weights = np.ones(len(gaps))
        # Every third row still looks for a new cluster, and so do all while some of the k are missing.
        if self.fruitless >= PATIENCE and self.fruitless % 3 and len(self.groups) >= (self.k or 0):
            weights = 1.001 - ((self.by_walks + self.by_mixture) / 2).max(axis=1)
        gains = np.maximum(gaps[placed].min(axis=0) - gaps, 0) @ weights * weights
        gains[placed] = -1
        return int(gains.argmax())

    def _home(self, row: int) -> int:
        return next(index for index, group in enumerate(self.groups) if row in group)

    def _options(self, row: int) -> list[int]:
        """The groups that the row may still join, likeliest first."""
        refused = {self._home(other) for asked, other, together in self.asked if asked == row and not together}
        gaps = self._gaps_to_groups()[row]
        if self.groups == self.learned_from:
            gaps = gaps - 0.2 * self.chances[row, : len(gaps)]
        return [int(group) for group in np.argsort(gaps, kind="stable") if group not in refused]

    def _place(self, row: int, group: int) -> None:
        self.groups[group].append(row)
        self.pending, self.fruitless = None, self.fruitless + 1

    def _conclude(self, row: int) -> None:
        """Place the pending row if more questions about it are needless, or not worth their price."""
        options = self._options(row)
        if len(self.groups) == self.k:
            if len(options) == 1 and self._open_pair() is None:
                self._place(row, options[0])
            return
        hasty = len(self.groups) > ALWAYS_ASKED and self.fruitless < PATIENCE
        if not options or (hasty and self._gaps_to_groups()[row, options].min() > FAR):
            self.groups.append([row])
            self.pending, self.fruitless = None, 0

    def _open_pair(self) -> tuple[int, int] | None:
        """The closest two rows of groups that are not known to differ."""
        homes = {row: index for index, group in enumerate(self.groups) for row in group}
        apart = {frozenset((homes.get(row), homes[other])) for row, other, together in self.asked if not together}
        pairs = []
        for (i, first), (j, second) in combinations(enumerate(self.groups), 2):
            if j >= len(self.colored) and frozenset((i, j)) not in apart:
                gaps = self.sample.gaps[np.ix_(first, second)]
                row, other = divmod(int(gaps.argmin()), len(second))
                pairs.append((gaps[row, other], first[row], second[other]))
        return min(pairs)[1:] if pairs else None
