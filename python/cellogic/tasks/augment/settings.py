"""The options of a search."""

from dataclasses import dataclass
from typing import Any

from cellogic.cells.arguments import check_whole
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
        for name in ("top", "depth", "max_columns", "max_per_table"):
            check_whole(name, getattr(self, name), 1, optional=name == "max_columns")
        checked_score(self.min_match, "share min_match")
        if self.selection not in SELECTIONS:
            raise BadInput(f"There is no selection {self.selection!r}. Choose from: {', '.join(SELECTIONS)}.")
        is_estimator = all(hasattr(self.estimator, method) for method in ("fit", "predict"))
        if self.estimator is not None and (isinstance(self.estimator, type) or not is_estimator):
            raise BadInput("estimator must be an object with fit and predict, such as RandomForestClassifier().")

    def most_columns(self, offered: int) -> int:
        return self.max_columns or min(max((offered - 1) // 2, _FEW_COLUMNS), _MANY_COLUMNS)
