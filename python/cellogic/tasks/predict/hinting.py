"""Makes the hints on rows hold in the guesses, whichever model made them, and after they are rounded."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from cellogic.cells.arrays import Floats, Mask
from cellogic.engines import Deadline
from cellogic.tasks.predict.column_model import Guesses
from cellogic.tasks.predict.hints import Hint, RowHint, held
from cellogic.tasks.predict.hints.holding import holds
from cellogic.tasks.predict.target import Target

_MORE_DECIMALS = 9


def under_hints(
    target: Target,
    guesses: Guesses,
    hints: Sequence[Hint],
    truth: Floats,
    empty: Mask,
    confidence: float,
    deadline: Deadline,
) -> Guesses:
    """`guesses` are for the `empty` rows, and `truth` has the other rows' values."""
    hard = [hint for hint in hints if isinstance(hint, RowHint)]
    if not hard or guesses.lows is None or guesses.highs is None:
        return guesses
    means, lows, highs = (np.nan_to_num(truth) for _ in range(3))
    means[empty], lows[empty], highs[empty] = guesses.values, guesses.lows, guesses.highs
    spreads = (highs - lows) / (2 * NormalDist().inv_cdf((1 + confidence) / 2))
    spreads[empty] = spreads[empty].clip(10.0 ** -(target.decimals + 1))
    exact = held(hard, np.where(empty, np.nan, means), means, spreads, deadline)
    shorter = (np.where(empty, exact.round(target.decimals + more), exact) for more in range(_MORE_DECIMALS))
    values = next((each for each in shorter if all(holds(hint, each, 1e-3) for hint in hard)), exact)
    lows, highs = target.tidied(lows + values - means), target.tidied(highs + values - means)
    for hint in hard:
        if len(hint.rows) == 1:
            (row,), bounds = hint.rows, hint.cases[0][0]
            lows[row], highs[row] = max(lows[row], bounds.low), min(highs[row], bounds.high)
    return Guesses(values[empty], np.minimum(lows, values)[empty], np.maximum(highs, values)[empty])
