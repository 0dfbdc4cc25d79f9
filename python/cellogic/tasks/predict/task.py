"""The verb."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from cellogic.cells.arguments import Names, Rows, check_callable, check_whole
from cellogic.cells.errors import BadInput, Conflict
from cellogic.core.model import DEFAULT_TIMEOUT
from cellogic.core.result import Status
from cellogic.core.signature import Signature
from cellogic.core.workbook import Data, as_workbook
from cellogic.engines import Deadline
from cellogic.tasks.predict.answer import CONFIDENCE, Filling, Predicted, answer
from cellogic.tasks.predict.asking import Ask, with_answers
from cellogic.tasks.predict.hinting import under_hints
from cellogic.tasks.predict.hints import Hint, RowHint, hinted_columns, read_hints
from cellogic.tasks.predict.learning import Inputs, learn
from cellogic.tasks.predict.model import Prediction
from cellogic.tasks.predict.sketch import Request, read_request


def predict(
    data: Data,
    target: Names = None,
    hints: Sequence[str] = (),
    *,
    inputs: Names = None,
    leave_out: Rows | None = None,
    ask: Ask | None = None,
    questions: int = 10,
    kind: Literal["number", "category"] | None = None,
    confidence: float = CONFIDENCE,
    table: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Predicted[Prediction]:
    """Fill the gaps of the blue columns from the green ones, and leave the red rows out.

    With no blue, every gap is a target, and with no green every sensible column is an input. `target`, `inputs` and
    `leave_out` say the same as colors. `result.cells` has each category's probability, and for each number an
    interval that holds the truth with this `confidence`. `kind` settles whether numbers are amounts or names.
    `ask` is given a row and its neighbors, up to `questions` times, and gives their sheet rows with the closest in
    the target first, or None to stop.

    >>> import pandas as pd
    >>> flats = pd.DataFrame({"area": [30, 45, 80, 60, 50, 70], "rent": [400, 550, 900, 700, 600, None]})
    >>> float(predict(flats).frame["rent"].iloc[-1])
    800.0
    """
    deadline, book = Deadline(timeout), as_workbook(data)
    if kind not in (None, "number", "category"):
        raise BadInput(f"kind must be 'number' or 'category', not {kind!r}.")
    if not isinstance(confidence, float) or not 0.02 <= confidence <= 0.999:
        raise BadInput(f"The confidence must be from 0.02 to 0.999, such as 0.9, not {confidence!r}.")
    check_whole("questions", questions, 0)
    check_callable("ask", ask)
    request = read_request(book, table, target, inputs, leave_out)
    found, notes, wishes = request.table, request.notes, _hints(request, hints)
    if len(request.targets) > 1 and (len(hints) or ask is not None):
        names = ", ".join(gaps.column.name for gaps in request.targets)
        raise BadInput(f"Hints and questions are about one target, not {names}. Color one blue, or name it.")
    blanked = {gaps.column.name: gaps.column for gaps in request.targets}
    plain = replace(found, columns=tuple(blanked.get(column.name, column) for column in found.columns))
    readable = Inputs.of(plain, request.inputs, request.barred, hinted_columns([h for own in wishes for h in own]))

    fillings, cut_short = [], False
    for gaps, own in zip(request.targets, wishes, strict=True):
        learned = learn(book, readable, gaps, own, kind, deadline)
        model, points = learned.model, learned.points[gaps.empty]
        guesses = model.guess(points, confidence)
        if ask is not None:
            guesses, asked, is_late = with_answers(
                learned, guesses, plain, gaps.empty, ask, questions, confidence, deadline
            )
            deadline, cut_short = Deadline(timeout), cut_short or is_late  # the user's time does not count
            notes.append(f"Questions answered: {asked}. The answers shape these cells, and are no part of the model.")
        if own:
            truth = model.target.truth(gaps.column)
            guesses = under_hints(model.target, guesses, own, truth, gaps.empty, confidence, deadline)
            notes.append(f"Hints on {gaps.column.name}: {'; '.join(hint.text for hint in own)}.")
        fillings.append(Filling(model, gaps, points, guesses, confidence))
        notes += [f"Column {name!r} is not used: it is {why}." for name, why in model.features.ignored.items()]
        if strays := np.flatnonzero(gaps.known & np.isnan(learned.truth)).tolist():
            cells = ", ".join(found.address(position, gaps.column) for position in strays[:8])
            notes.append(f"Cells that hold no number are kept, and not learned from ({len(strays):,}): {cells}.")
        cut_short |= learned.cut_short

    prediction = Prediction(Signature.of(plain), [each.model for each in fillings], confidence)
    used = [name for names in prediction.inputs.values() for name in names if name not in blanked]
    status: Status = "cut short" if cut_short else "finished"
    return answer(prediction, book, found, fillings, used, list(dict.fromkeys(notes)), status)


def _hints(request: Request, texts: Sequence[str]) -> list[list[Hint]]:
    """Each target's hints, with the bounds that are typed in its cells."""
    table, found = request.table, []
    for gaps in request.targets:
        hints = read_hints(texts, table, gaps.typed)
        usable = gaps.empty | (gaps.known & gaps.column.values.notna().to_numpy())
        for hint in [hint for hint in hints if isinstance(hint, RowHint) and not usable[list(hint.rows)].all()]:
            if hint.text in ([texts] if isinstance(texts, str) else texts):
                raise Conflict(f"The hint {hint.text} names a row that is left out. Remove it, or take the row in.")
            hints.remove(hint)
        found.append(hints)
    return found
