"""Puts relative questions to the user, and mixes what the answers spread with the model's own guesses."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cellogic.cells.arrays import Mask
from cellogic.cells.errors import BadInput
from cellogic.cells.table import Table
from cellogic.engines import Deadline
from cellogic.tasks.predict.column_model import Guesses
from cellogic.tasks.predict.learners.intervals import Margins
from cellogic.tasks.predict.learning import Learned

Ask = Callable[["pd.Series[Any]", pd.DataFrame], Sequence[int] | None]
"""From a row and its neighbors, indexed by sheet row, to those sheet rows with the most alike first. None stops."""


def with_answers(
    learned: Learned,
    guesses: Guesses,
    table: Table,
    empty: Mask,
    ask: Ask,
    questions: int,
    confidence: float,
    deadline: Deadline,
) -> tuple[Guesses, int, bool]:
    """The new guesses, how many questions were answered, and whether time ran out."""
    from cellogic.tasks.predict.questions import by_questions  # slow to import

    model, target = learned.model, learned.model.target
    if not model.features.columns:
        raise BadInput(f"No column tells which rows are neighbors, so there is nothing to ask about {target.column}.")
    rows = np.flatnonzero(empty | ~np.isnan(learned.truth))
    shown = table.frame[[*model.features.columns, target.column]].set_axis(table.lines).iloc[rows]

    def answer(row: int, neighbors: list[int]) -> list[int] | None:
        places = dict(zip(shown.index[neighbors], neighbors, strict=True))
        order = ask(shown.iloc[row], shown.iloc[neighbors])
        if order is not None and not (np.iterable(order) and all(line in places for line in order)):
            raise BadInput(f"Answer with some of the sheet rows {', '.join(map(str, places))}, or None to stop.")
        return None if order is None else [places[line] for line in order]

    truth, categorical = learned.truth[rows], model.features.categorical
    found = by_questions(learned.points[rows], truth, target.classes, answer, questions, deadline, categorical)
    if not found.asked:
        return guesses, 0, found.cut_short
    values, labels = found.values[empty[rows]], truth[~np.isnan(truth)]
    if guesses.chances is not None:
        share = _share(
            float(np.mean(found.held_out.argmax(axis=1) != labels)) ** 0.5, model.validation.error**0.5, labels.size
        )
        chances = share * values + (1 - share) * guesses.chances
        return Guesses(chances.argmax(axis=1).astype(float), chances=chances), len(found.asked), found.cut_short
    assert guesses.lows is not None and guesses.highs is not None
    share = _share(float(np.sqrt(np.mean(np.square(found.held_out - labels)))), model.validation.error, labels.size)
    none = np.empty((len(labels), 0))
    bounds = Margins.learn(none, np.empty(0, bool), labels, found.held_out).interval(
        np.empty((len(values), 0)), values, confidence
    )
    pairs = zip((values, *bounds), (guesses.values, guesses.lows, guesses.highs), strict=True)
    mixed = (target.tidied(share * new + (1 - share) * old) for new, old in pairs)
    return Guesses(*mixed), len(found.asked), found.cut_short


def _share(error: float, rival: float, labels: int) -> float:
    """The answers' weight: all of it, but for as far as many labels show the model to be the better of the two."""
    earned = rival**4 / (rival**4 + error**4) if rival or error else 0.5
    trust = labels / (labels + 40)
    return trust * earned + 1 - trust
