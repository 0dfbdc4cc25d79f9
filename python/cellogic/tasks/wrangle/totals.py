"""The totals that a program dropped, checked against the tidy table, and those that it kept."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.engines import Deadline, Term, ask
from cellogic.tasks.wrangle.raw import LIBRARY
from cellogic.tasks.wrangle.tidy import Tidy

_MOST_SEARCHED = 100_000  # cells of a sheet in which totals that stayed are looked for


@dataclass(frozen=True)
class Totals:
    """By the ids of their cells."""

    right: set[int] = field(default_factory=set)
    wrong: dict[int, str] = field(default_factory=dict)  # with the reason


def checked_totals(steps: Sequence[object], tidy: Tidy) -> Totals:
    totals = Totals()
    for block in tidy.blocks if _drops_totals(steps) else ():
        goal = Term("checking_totals", steps, block.for_prolog())
        right, wrong = ask(LIBRARY, goal, Deadline(DEFAULT_TIMEOUT)).value.args
        shown = block.texts.take(block.positions(np.array([pair.args[0] for pair in wrong], np.int64))).to_pylist()
        for (cell, amount), text in zip((pair.args for pair in wrong), shown, strict=True):
            totals.wrong[cell] = f"This total is {text}, but its parts in the tidy table add up to {amount:.15g}."
        totals.right.update(set(right) - totals.wrong.keys())
    return totals


def _drops_totals(steps: object) -> bool:
    if isinstance(steps, Term):
        return steps.name == "drop_totals" or _drops_totals(steps.args)
    return isinstance(steps, list | tuple) and any(map(_drops_totals, steps))


def kept_totals(steps: Sequence[object], tidy: Tidy, deadline: Deadline) -> list[int]:
    """The id of a cell in each total that is still among its parts."""
    small = (block for block in tidy.blocks if len(block.values) <= _MOST_SEARCHED)
    goals = (Term("keeping_totals", steps, block.for_prolog()) for block in small)
    return [cell for goal in goals for cell in ask(LIBRARY, goal, deadline).value]
