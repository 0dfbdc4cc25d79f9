"""The options of a search."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

from cellogic.cells.errors import BadInput
from cellogic.schema.joins import checked_score

VERB = "augment"
SELECTIONS = ("gain", "mrmr", "spearman")

_FEW_COLUMNS, _MANY_COLUMNS = 5, 250


@dataclass(frozen=True)
class Settings:
    top: int
    estimator: Any
    selection: str
    min_match: float
    depth: int
    max_columns: int | None
    max_per_table: int
    timeout: float

    def __post_init__(self) -> None:
        for name in ("top", "depth", "max_per_table", *(["max_columns"] if self.max_columns is not None else [])):
            if isinstance(value := getattr(self, name), bool) or not isinstance(value, Integral) or int(value) < 1:
                raise BadInput(f"{name} must be a whole number from 1 up, not {value!r:.40}.")
        checked_score(self.min_match, "share min_match")
        if self.selection not in SELECTIONS:
            raise BadInput(f"There is no selection {self.selection!r}. Choose from: {', '.join(SELECTIONS)}.")
        is_estimator = all(hasattr(self.estimator, method) for method in ("fit", "predict"))
        if self.estimator is not None and (isinstance(self.estimator, type) or not is_estimator):
            raise BadInput("estimator must be an object with fit and predict, such as RandomForestClassifier().")

    def most_columns(self, offered: int) -> int:
        return self.max_columns or min(max((offered - 1) // 2, _FEW_COLUMNS), _MANY_COLUMNS)
