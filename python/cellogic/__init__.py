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
    from cellogic.tasks.augment.task import augment
    from cellogic.tasks.blocks.task import blocks
    from cellogic.tasks.cluster.task import cluster
    from cellogic.tasks.communities.task import communities
    from cellogic.tasks.complete.task import complete
    from cellogic.tasks.extract import extract
    from cellogic.tasks.formulas.checking import check
    from cellogic.tasks.formulas.task import formulas
    from cellogic.tasks.learn.task import learn
    from cellogic.tasks.loading import load
    from cellogic.tasks.outliers.task import outliers
    from cellogic.tasks.patterns.task import patterns
    from cellogic.tasks.pipelines import AugmentStep, TransformStep
    from cellogic.tasks.predict.task import predict
    from cellogic.tasks.recipe.model import Recipe
    from cellogic.tasks.select import select
    from cellogic.tasks.suggest.task import suggest
    from cellogic.tasks.transform import transform
    from cellogic.tasks.wrangle import wrangle

_HOMES = {
    "AugmentStep": "tasks.pipelines",
    "Change": "core.result",
    "Doubt": "core.result",
    "Model": "core.model",
    "Recipe": "tasks.recipe.model",
    "Result": "core.result",
    "TransformStep": "tasks.pipelines",
    "Workbook": "core.workbook",
    "augment": "tasks.augment.task",
    "blocks": "tasks.blocks.task",
    "check": "tasks.formulas.checking",
    "cluster": "tasks.cluster.task",
    "communities": "tasks.communities.task",
    "complete": "tasks.complete.task",
    "extract": "tasks.extract",
    "formulas": "tasks.formulas.task",
    "kb": "core.kb",
    "learn": "tasks.learn.task",
    "load": "tasks.loading",
    "outliers": "tasks.outliers.task",
    "patterns": "tasks.patterns.task",
    "predict": "tasks.predict.task",
    "read": "core.workbook",
    "select": "tasks.select",
    "suggest": "tasks.suggest.task",
    "transform": "tasks.transform",
    "wrangle": "tasks.wrangle",
}

__all__ = [
    "AugmentStep",
    "BadInput",
    "Change",
    "Conflict",
    "Doubt",
    "EngineError",
    "Error",
    "Model",
    "NoProgram",
    "OutOfTime",
    "Recipe",
    "Result",
    "TransformStep",
    "Workbook",
    "augment",
    "blocks",
    "check",
    "cluster",
    "communities",
    "complete",
    "extract",
    "formulas",
    "kb",
    "learn",
    "load",
    "outliers",
    "patterns",
    "predict",
    "read",
    "select",
    "suggest",
    "transform",
    "wrangle",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cellogic' has no attribute {name!r}")
    return getattr(import_module(f"cellogic.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
