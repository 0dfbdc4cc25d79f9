"""The verb."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cellogic.cells.errors import BadInput
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.core.result import Status
from cellogic.core.signature import Signature
from cellogic.core.workbook import Data, as_workbook
from cellogic.engines import Deadline
from cellogic.tasks.cluster.constraints.hints import Link, read_hints
from cellogic.tasks.cluster.descriptions import describe
from cellogic.tasks.cluster.hinted import fewest_moves, under_hints
from cellogic.tasks.cluster.mixture import fit
from cellogic.tasks.cluster.model import Clustered, Clustering
from cellogic.tasks.cluster.questions import by_questions
from cellogic.tasks.cluster.sketch import colored_table, column_groups, completed, read_groups
from cellogic.tasks.cluster.space import encoding_of

Ask = Callable[["pd.Series[Any]", "pd.Series[Any]"], bool | None]

_EARLIER_ANSWER = re.compile(r"cluster( \d+)?", re.IGNORECASE)


def cluster(
    data: Data,
    k: int | None = None,
    hints: Sequence[str] = (),
    *,
    groups: Iterable[Iterable[int]] | None = None,
    columns: Sequence[str] | None = None,
    start: str | None = None,
    rules: str = "",
    ask: Ask | None = None,
    questions: int = 25,
    table: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Clustered[Clustering]:
    """Put every row in a cluster. Rows of one color are in one cluster, and rows of different colors are not.

    There is a cluster for each color, unless `k` asks for more; with neither, k is chosen. `hints` always hold too.
    `groups` says the same as colors, by sheet rows. `ask` is given two rows, up to `questions` times, and says whether
    they belong together, or None to stop. `start` names a column that holds a clustering: the fewest rows are then
    moved out of their clusters to meet the hints. `rules` are hints of your own, in ASP.

    >>> sizes = pd.DataFrame({"cm": [11, 52, 9, 48, 10, 50]})
    >>> cluster(sizes, groups=[[2], [3]]).frame["cluster"].tolist()
    ['1', '2', '1', '2', '1', '2']
    """
    deadline, book = Deadline(timeout), as_workbook(data)
    if k is not None and (isinstance(k, bool) or not isinstance(k, int | np.integer)):
        raise BadInput(f"k must be a whole number, not {k!r}.")
    found = colored_table(book, table)
    known = read_groups(book, found, groups) if start is None else column_groups(found.column(start), found)
    wishes = read_hints(hints, found, rules)
    if start is not None and k not in (None, len(known)):
        raise BadInput(f"Column {start!r} sets the clusters, so leave out k.")
    if start is not None and (colored := read_groups(book, found, groups)):
        wishes.append(Link.of_colors([group.positions for group in colored]))
    if (wishes or start is not None) and ask is not None:
        raise BadInput("Give hints or ask questions, not both. An answer can be given as must_link or cannot_link.")
    unused = {column.name for column in found.columns if _EARLIER_ANSWER.fullmatch(column.name)}
    unused |= {found.column(start).name} if start is not None else set()
    inputs = replace(found, columns=tuple(column for column in found.columns if column.name not in unused))
    encoding = encoding_of(inputs, [columns] if isinstance(columns, str) else columns)
    points = encoding.points({column.name: column for column in inputs.columns})
    together = [group.positions for group in known]
    mixture, costs = fit(points, together, k if start is None else len(known), deadline)
    labels, status = costs.argmin(axis=1), _status(deadline.passed)
    notes = [f"{found.name}: {len(group.positions):,} of the rows were given as {group.name}." for group in known]
    notes += [f"Column {name!r} is not used: it is {why}." for name, why in encoding.ignored.items()]

    if ask is not None:
        rows = inputs.frame.set_axis(found.lines)
        steps = by_questions(points, lambda a, b: ask(rows.iloc[a], rows.iloc[b]), questions, k, together, deadline)
        for last in deque(steps, maxlen=1):
            labels = last.labels
            mixture, costs = fit(points, last.groups, int(labels.max()) + 1, Deadline(timeout))
            notes.append(f"{len(last.asked)} questions were answered.")

    if wishes:
        if start is None:
            mixture, costs, best = under_hints(mixture, points, costs, together, wishes, deadline)
        else:
            costs = mixture.costs(points)
            best = fewest_moves(labels, costs, wishes, deadline)
            moved = found.lines[best.labels != labels].tolist()
            notes.append(f"Rows moved ({len(moved):,}): {', '.join(map(str, moved)) or 'none'}.")
        labels, status = best.labels, _status(best.cut_short, best.optimal)
        notes.append(f"Every hint holds: {'; '.join(wish.text for wish in wishes)}.")

    colors = {group.name: group.color for group in completed(known, mixture.k)}
    chances = np.exp(-costs[np.arange(len(labels)), labels])
    model = Clustering(
        Signature.of(inputs),
        encoding,
        mixture,
        colors,
        lambda: describe(inputs, encoding.columns, list(colors), labels, chances),
    )
    return model.answer(book, found, points, labels, costs, notes=notes, status=status)


def _status(cut_short: bool, optimal: bool = False) -> Status:
    return "cut short" if cut_short else "optimal" if optimal else "finished"
