"""Regression from few labels, and from hints that are easier to give than a number."""

from cellogic.tasks.predict.hints.fitting import fit_few
from cellogic.tasks.predict.hints.holding import held
from cellogic.tasks.predict.hints.kinds import Hint, RowHint, hinted_columns
from cellogic.tasks.predict.hints.linear import Linear
from cellogic.tasks.predict.hints.reading import read_hints, typed_bounds

__all__ = ["Hint", "Linear", "RowHint", "fit_few", "held", "hinted_columns", "read_hints", "typed_bounds"]
