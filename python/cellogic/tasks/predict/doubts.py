"""Which guesses a person should look at, and why."""

from collections.abc import Iterator

import numpy as np

from cellogic.cells.arrays import Floats
from cellogic.tasks.predict.column_model import ColumnModel, Guesses

_SURE = 0.8  # a category that is less likely than this is a doubt
_USELESS = 0.95  # of the trivial guess's error
_WIDE = 1.28  # trivial errors to each side: the trivial guess's own 80% interval
_MATTERS = 0.1  # an input's share, from which a gap in it or a strange value counts
_BEYOND = 0.25  # of an input's range


def doubts_of(model: ColumnModel, points: Floats, guesses: Guesses, usual: Guesses) -> Iterator[tuple[float, int, str]]:
    """A weight from 0 to 1, the guess's place, and the reason. `usual` has the 80% intervals."""
    target, validation = model.target, model.validation
    reasons: dict[int, tuple[float, str]] = {}
    if not validation.tested or validation.error > _USELESS * validation.trivial_error > 0:
        plain = "the commonest value" if target.classes else "the mean"
        why = f"The inputs predict it no better than {plain}." if validation.tested else "Too few values are known."
        if not target.classes or not validation.tested:
            reasons = dict.fromkeys(range(len(points)), (0.3, why))
    if guesses.chances is not None:
        unsure = np.flatnonzero(guesses.chances.max(axis=1, initial=0) < _SURE)
        names = target.shown(np.arange(target.classes, dtype=float))
        for place, chances in zip(unsure.tolist(), guesses.chances[unsure].tolist(), strict=True):
            first, second = sorted(range(len(chances)), key=chances.__getitem__, reverse=True)[:2]
            text = f"{names[first]} ({chances[first]:.0%}), but it may be {names[second]} ({chances[second]:.0%})."
            reasons[place] = (1 - chances[first], text)
    elif validation.trivial_error and usual.lows is not None and usual.highs is not None:
        assert guesses.lows is not None and guesses.highs is not None
        widths = (usual.highs - usual.lows) / (2 * _WIDE * validation.trivial_error)
        wide = np.flatnonzero(widths > 1)
        bounds = zip(target.shown(guesses.lows[wide]), target.shown(guesses.highs[wide]), strict=True)
        for place, (low, high) in zip(wide.tolist(), bounds, strict=True):
            reasons[place] = (1 - 0.6 / widths[place], f"It may be anywhere from {low} to {high}.")
    reasons |= _strange_inputs(model, points)
    return ((weight, place, reason) for place, (weight, reason) in reasons.items())


def _strange_inputs(model: ColumnModel, points: Floats) -> dict[int, tuple[float, str]]:
    """Validation says nothing of rows that are unlike those learned from."""
    reasons: dict[int, tuple[float, str]] = {}
    sources, categorical = model.features.sources, model.features.categorical
    for column, share in reversed(model.shares.items()):
        if share < _MATTERS or column not in sources:
            continue
        feature = sources.index(column)
        values, (low, high) = points[:, feature], model.ranges[:, feature]
        lacking = "empty or new" if categorical[feature] else "empty"
        found = {f"Its {column} is {lacking}, and the model leans on that.": np.isnan(values)}
        if not categorical[feature] and low < high:
            margin = max(_BEYOND, 5 / model.validation.rows) * (high - low)
            found[f"Its {column} is far outside those learned from."] = (values < low - margin) | (
                values > high + margin
            )
        for reason, rows in found.items():
            reasons |= dict.fromkeys(np.flatnonzero(rows).tolist(), (0.5 + share / 2, reason))
    return reasons
