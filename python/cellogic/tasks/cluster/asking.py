"""The user's answers to questions, beside the links that the hints and the colors give already."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from cellogic.cells.arrays import Floats
from cellogic.cells.grid import Lines
from cellogic.engines import Deadline
from cellogic.tasks.cluster.constraints.hints import Hint, Link
from cellogic.tasks.cluster.hinted import Placement
from cellogic.tasks.cluster.mixture import fit
from cellogic.tasks.cluster.questions import by_questions

Ask = Callable[["pd.Series[Any]", "pd.Series[Any]"], bool | None]


class Interview:
    """Puts up to `budget` questions to the user, and none that the links and the earlier answers settle."""

    def __init__(self, ask: Ask, rows: pd.DataFrame, budget: int, hints: Sequence[Hint]) -> None:
        self.ask, self.rows, self.budget = ask, rows, budget
        self.links = [hint for hint in hints if isinstance(hint, Link)]
        self.replies: list[_Reply] = []

    @property
    def answers(self) -> Link:
        together, apart = (tuple(r.pair for r in self.replies if r.together == side) for side in (True, False))
        return Link("your answers", together, apart)

    def placement(self, points: Floats, k: int | None, groups: Sequence[Lines], seconds: float) -> Placement | None:
        """The clusters after the last answer, if there was one."""
        most = self.budget + sum(len(link.rows) for link in self.links)
        for last in deque(by_questions(points, self._answer, most, k, groups, Deadline(seconds)), maxlen=1):
            mixture, costs = fit(points, last.groups, int(last.labels.max()) + 1, Deadline(seconds))
            # Where the questions overrule the mixture, the two clusters become about as likely, and theirs the cheaper.
            rows = np.flatnonzero(costs.argmin(axis=1) != last.labels)
            costs[rows] = np.maximum(costs[rows], np.log(2) + 0.05)
            costs[rows, last.labels[rows]] = np.log(2)
            return Placement(mixture, costs, last.labels)
        return None

    def _answer(self, one: int, other: int) -> bool | None:
        if (implied := self._implied(one, other)) is not None:
            return implied
        if len(self.replies) >= self.budget or (reply := self.ask(self.rows.iloc[one], self.rows.iloc[other])) is None:
            return None
        self.replies.append(_Reply((one, other), bool(reply)))
        return bool(reply)

    def _implied(self, one: int, other: int) -> bool | None:
        links = [*self.links, self.answers]
        sets = DisjointSet([one, other, *(row for link in links for row in link.rows)])
        for link in links:
            for pair in link.together:
                sets.merge(*pair)
        if sets.connected(one, other):
            return True
        apart = ({sets[a], sets[b]} for link in links for a, b in link.apart)
        return False if {sets[one], sets[other]} in apart else None


class _Reply(NamedTuple):
    pair: tuple[int, int]
    together: bool
