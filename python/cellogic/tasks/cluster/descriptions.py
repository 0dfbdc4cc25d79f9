"""A short rule for each cluster, from the selection learner."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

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
    # The other columns stay, blank, so that the printed rule fits the table's own predicate.
    frame = table.frame.assign(**{column.name: None for column in table.columns if column.name not in columns})
    whole = Workbook({table.name: frame})
    rows = np.sort(np.random.default_rng(0).permutation(len(table))[:_SAMPLE])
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
