"""Regression from few labels, and from hints that are easier to give than a number."""

from cellogic.tasks.predict.hints.fitting import fit_few
from cellogic.tasks.predict.hints.kinds import Hint
from cellogic.tasks.predict.hints.linear import Linear
from cellogic.tasks.predict.hints.reading import hinted_columns, read_hints, typed_bounds

__all__ = ["Hint", "Linear", "fit_few", "hinted_columns", "read_hints", "typed_bounds"]
