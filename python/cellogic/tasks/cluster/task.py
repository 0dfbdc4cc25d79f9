"""The verb."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from cellogic.cells.arguments import check_callable, check_whole, several
from cellogic.cells.arrays import Floats
from cellogic.cells.errors import BadInput, Conflict
from cellogic.cells.grid import Lines
from cellogic.cells.table import Table
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.core.result import Result
from cellogic.core.signature import Signature
from cellogic.core.workbook import Data, as_workbook
from cellogic.engines import Deadline
from cellogic.tasks.cluster.answer import Clustered, answer, hint_notes
from cellogic.tasks.cluster.asking import Ask, Interview
from cellogic.tasks.cluster.constraints.hints import Hint, Link, read_hints
from cellogic.tasks.cluster.descriptions import describe
from cellogic.tasks.cluster.hinted import Placement, allowed_k, under_hints
from cellogic.tasks.cluster.mixture import fit
from cellogic.tasks.cluster.model import Clustering
from cellogic.tasks.cluster.moving import Start, fewest_moves, read_start
from cellogic.tasks.cluster.sketch import MOST_CLUSTERS, Group, colored_table, completed, holds_clusters, read_groups
from cellogic.tasks.cluster.space import Encoding, encoding_of
from cellogic.tasks.cluster.standing import StandingHints

_MORE_CLUSTERS = 3  # tried beyond a chosen k that cannot meet the hints


def cluster(
    data: Data,
    k: int | None = None,
    hints: Sequence[str] = (),
    *,
    groups: Iterable[Iterable[int]] | None = None,
    columns: Sequence[str] | None = None,
    start: str | Result[Any] | None = None,
    rules: str = "",
    ask: Ask | None = None,
    questions: int = 25,
    table: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Clustered[Clustering]:
    """Put every row in a cluster. Rows of one color are in one cluster, and rows of different colors are not.

    There is a cluster for each color, unless `k` asks for more; with neither, k is chosen. `hints` always hold too.
    `groups` says the same as colors, by sheet rows. `ask` is given two rows, up to `questions` times, and says whether
    they belong together, or None to stop. `start` is an earlier result, or names a column that holds a clustering: the
    fewest rows are then moved out of their clusters to meet the hints. `rules` are hints of your own, in ASP.

    >>> import pandas as pd
    >>> sizes = pd.DataFrame({"cm": [11, 52, 9, 48, 10, 50]})
    >>> cluster(sizes, groups=[[2], [3]]).frame["cluster"].tolist()
    ['1', '2', '1', '2', '1', '2']
    """
    deadline, book = Deadline(timeout), as_workbook(data)
    check_whole("k", k, 1, optional=True)
    check_whole("questions", questions, 0)
    check_callable("ask", ask)
    found = colored_table(book, table)
    colored, wishes = read_groups(book, found, groups), read_hints(hints, found, rules)
    before = None if start is None else read_start(start, found)
    if before and k not in (None, len(before.clusters)):
        raise BadInput(f"There are {len(before.clusters)} clusters to start from, so leave out k.")
    inputs = _inputs(found, before)
    encoding = encoding_of(inputs, None if columns is None else several(columns))
    job = _Job(encoding.points({c.name: c for c in inputs.columns}), k, colored, wishes)
    notes = [f"{found.name}: {len(group.positions):,} of the rows were given as {group.name}." for group in colored]
    notes += [f"Column {name!r} is not used: it is {why}." for name, why in encoding.ignored.items()]

    asked = None
    if ask is not None:
        seconds = max(deadline.remaining, 0.01)
        interview = Interview(ask, inputs.frame.set_axis(found.lines), questions, [*wishes, job.colors])
        asked = interview.placement(job.points, len(before.clusters) if before else k, job.groups, seconds)
        deadline = Deadline(timeout)  # the time that a person takes to answer is not counted
        notes.append(f"Questions answered: {len(interview.replies)}.")
        job = replace(job, hints=[*wishes, interview.answers] if interview.replies else wishes)

    placed = job.modified(before, deadline) if before else job.clustered(asked, deadline)
    model = _model(inputs, encoding, before.clusters if before else colored, StandingHints.of(wishes, found), placed)
    notes += hint_notes(job.hints, placed.status, is_modified=before is not None)
    moved = before.moves(found, placed.labels) if before else None
    return answer(model, book, found, job.points, placed, notes, moved)


@dataclass(frozen=True, eq=False)
class _Job:
    points: Floats
    k: int | None
    colored: list[Group]
    hints: list[Hint]

    @property
    def groups(self) -> list[Lines]:
        return [group.positions for group in self.colored]

    @property
    def colors(self) -> Link:
        return Link.of_colors(self.groups)

    def modified(self, start: Start, deadline: Deadline) -> Placement:
        mixture = fit(self.points, [each.positions for each in start.clusters], len(start.clusters), deadline)[0]
        free = Placement(mixture, mixture.costs(self.points), start.labels)
        return fewest_moves(free, start, self.colored, self.hints, deadline)

    def clustered(self, asked: Placement | None, deadline: Deadline) -> Placement:
        """Where nobody has said how many clusters there are, the hints have a say."""
        is_open = self.k is None and len(self.colored) < 2
        free = asked or self._free(self.k, deadline)
        while is_open and not asked and free.filled < free.mixture.k:
            free = self._free(free.filled, deadline)
        if not self.hints and free.filled == free.mixture.k:
            return free
        if is_open and (k := allowed_k(free.mixture.k, len(self.points), self.hints)) != free.mixture.k:
            if k > MOST_CLUSTERS:
                raise BadInput(f"The hints need {k:,} clusters or more. Loosen them, or give k to ask for so many.")
            free = self._free(k, deadline)
        try:
            return under_hints(free, self.points, self.groups, self.hints, deadline)
        except Conflict:
            for more in range(free.mixture.k + 1, free.mixture.k + 1 + _MORE_CLUSTERS) if is_open else ():
                with suppress(Conflict):
                    if more == allowed_k(more, len(self.points), self.hints):
                        return under_hints(self._free(more, deadline), self.points, self.groups, self.hints, deadline)
            raise

    def _free(self, k: int | None, deadline: Deadline) -> Placement:
        mixture, costs = fit(self.points, self.groups, k, deadline)
        return Placement(mixture, costs, costs.argmin(axis=1), "cut short" if deadline.passed else "finished")


def _inputs(table: Table, start: Start | None) -> Table:
    """The table without the columns that hold clusters."""
    own = (c for c in table.columns if not holds_clusters(c.name) and c.name != (start and start.column))
    return replace(table, columns=tuple(own))


def _model(
    inputs: Table, encoding: Encoding, known: list[Group], hints: StandingHints, placed: Placement
) -> Clustering:
    colors = {group.name: group.color for group in completed(known, placed.mixture.k)}
    chances = np.exp(-placed.costs[np.arange(len(inputs)), placed.labels])
    rules = partial(describe, inputs, encoding.columns, list(colors), placed.labels, chances)
    return Clustering(Signature.of(inputs), encoding, placed.mixture, colors, hints, rules)
