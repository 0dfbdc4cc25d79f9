"""A short rule for each cluster, from the selection learner."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Floats, Mask
from cellogic.cells.errors import Conflict, NoProgram
from cellogic.cells.grid import Lines
from cellogic.cells.table import Table
from cellogic.core.workbook import Workbook
from cellogic.engines import Term
from cellogic.tasks.select import select
from cellogic.tasks.select.model import Selection

_SAMPLE = 2000
_EXAMPLES = 8  # on each side
_ROUNDS = 3
_MOST_COLUMNS = 24  # that rules may read; among more, some noise tells any few rows apart
_BINS = 8
_USE_COST = 0.03  # the share of a cluster that one more condition must put right


def headed(rule: Selection, predicate: str, cluster: str) -> str:
    """The rule's clauses, with the head `predicate(Row, cluster)`."""
    heads = re.compile(r"^(?:selected_\w+|'selected_.*?')\(Row\)", re.MULTILINE)
    return heads.sub(lambda _: f"{predicate}(Row, {Term(cluster)})", rule.prolog)


class Description(NamedTuple):
    cluster: str
    precision: float  # the share of the rule's rows that are in the cluster
    coverage: float  # the share of the cluster's rows that meet the rule
    rule: Selection


def describe(
    table: Table, columns: Sequence[str], names: Sequence[str], labels: Lines, chances: Floats
) -> list[Description]:
    """Each rule is learned on a few sure rows, and measured on all."""
    rows = np.sort(np.random.default_rng(0).permutation(len(table))[:_SAMPLE])
    if len(columns) > _MOST_COLUMNS:
        columns = _telling({name: table.column(name).values.iloc[rows] for name in columns}, labels[rows])
    # The other columns stay, blank, so that the printed rule fits the table's own predicate.
    frame = table.frame.assign(**{column.name: None for column in table.columns if column.name not in columns})
    whole = Workbook({table.name: frame})
    sample = Workbook({table.name: frame.iloc[rows]})
    is_sure = chances[rows] >= np.quantile(chances[rows], 0.25)
    descriptions = []
    for cluster, name in enumerate(names):
        inside = labels[rows] == cluster
        wanted, unwanted = (_spread(side & is_sure if (side & is_sure).any() else side) for side in (inside, ~inside))
        if not len(wanted) or not (rule := _corrected(sample, inside, wanted, unwanted)):
            continue
        members = labels[rule.apply(whole).frame.index] == cluster
        shares = float(members.mean()), float(members.sum() / (labels == cluster).sum())
        descriptions.append(Description(name, round(shares[0], 4), round(shares[1], 4), rule))
    return descriptions


def _telling(columns: Mapping[str, "pd.Series[Any]"], labels: Lines) -> list[str]:
    """The columns that best tell each cluster from the rest, taken in turns."""
    members = labels[:, None] == np.unique(labels)
    scores = np.array([_dependence(values, members) for values in columns.values()])
    names, turns = list(columns), np.argsort(-scores, axis=0, kind="stable")
    return [names[at] for at in pd.unique(turns.ravel())[:_MOST_COLUMNS]]


def _dependence(values: "pd.Series[Any]", members: Mask) -> Floats:
    """For each cluster, how far chi-squared lies above what chance gives a column of so many values."""
    if values.dtype.kind in "iufmM":
        values = values.rank(pct=True) * _BINS // 1
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    seen = np.array([np.bincount(codes, inside) for inside in members.T]).T
    shares = members.mean(axis=0)
    expected = np.bincount(codes)[:, None] * shares
    squares: Floats = ((seen - expected) ** 2 / expected).sum(axis=0) / (1 - shares).clip(1e-9)
    return np.asarray((squares - len(distinct)) / np.sqrt(len(distinct)))


def _corrected(sample: Workbook, inside: Mask, wanted: Lines, unwanted: Lines) -> Selection | None:
    """The best rule of a few rounds, each of which adds some rows that the last one got wrong."""
    best, least = None, np.inf
    for _ in range(_ROUNDS):
        try:
            result = select(sample, wanted=wanted + 2, unwanted=unwanted + 2)
        except (Conflict, NoProgram):  # equal rows are in different clusters
            break
        wrong = np.isin(np.arange(len(inside)), result.frame.index) != inside
        if (cost := wrong.sum() / inside.sum() + _USE_COST * len(result.model.uses)) < least:
            best, least = result.model, cost
        if not wrong.any():
            break
        wanted, unwanted = np.r_[wanted, _spread(wrong & inside)[:2]], np.r_[unwanted, _spread(wrong & ~inside)[:2]]
    return best


def _spread(chosen: Mask) -> Lines:
    return np.random.default_rng(0).permutation(np.flatnonzero(chosen))[:_EXAMPLES]
