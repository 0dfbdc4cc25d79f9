"""cellogic: color a few cells or type one example, and get a short logic program that does the rest.

Names are imported on first use, so that `cellogic --help` does not wait for pandas.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cellogic.cells.errors import BadInput, Conflict, EngineError, Error, NoProgram, OutOfTime

if TYPE_CHECKING:
    from cellogic.core.kb import kb
    from cellogic.core.model import Model
    from cellogic.core.result import Change, Doubt, Result
    from cellogic.core.workbook import Workbook, read
    from cellogic.tasks.cluster.task import cluster
    from cellogic.tasks.extract import extract
    from cellogic.tasks.formulas.checking import check
    from cellogic.tasks.formulas.task import formulas
    from cellogic.tasks.loading import load
    from cellogic.tasks.select import select
    from cellogic.tasks.transform import transform
    from cellogic.tasks.wrangle import wrangle

_HOMES = {
    "Change": "core.result",
    "Doubt": "core.result",
    "Model": "core.model",
    "Recipe": "tasks.recipe.model",
    "suggest": "tasks.suggest.task",
    "Result": "core.result",
    "Workbook": "core.workbook",
    "augment": "tasks.augment.task",
    "blocks": "tasks.blocks.task",
    "communities": "tasks.communities.task",
    "complete": "tasks.complete.task",
    "learn": "tasks.learn.task",
    "outliers": "tasks.outliers.task",
    "patterns": "tasks.patterns.task",
    "predict": "tasks.predict.task",
    "check": "tasks.formulas.checking",
    "cluster": "tasks.cluster.task",
    "extract": "tasks.extract",
    "formulas": "tasks.formulas.task",
    "kb": "core.kb",
    "load": "tasks.loading",
    "read": "core.workbook",
    "select": "tasks.select",
    "transform": "tasks.transform",
    "wrangle": "tasks.wrangle",
}

__all__ = [
    "BadInput",
    "Change",
    "Conflict",
    "Doubt",
    "EngineError",
    "Error",
    "Model",
    "NoProgram",
    "OutOfTime",
    "Result",
    "Workbook",
    "check",
    "cluster",
    "extract",
    "formulas",
    "kb",
    "load",
    "read",
    "select",
    "transform",
    "wrangle",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cellogic' has no attribute {name!r}")
    return getattr(import_module(f"cellogic.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
