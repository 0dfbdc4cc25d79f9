"""Opens a saved model of any verb."""

from importlib import import_module

from cellogic.cells.errors import BadInput
from cellogic.core.grammar import checked
from cellogic.core.model import Model, read_model_file
from cellogic.core.workbook import Path

# Each verb's model class, imported only when a file asks for it.
_MODELS = {
    "select": ("select.model", "Selection"),
    "transform": ("transform.model", "Transformation"),
    "extract": ("extract.model", "Extraction"),
    "wrangle": ("wrangle.model", "Reshaping"),
    "formulas": ("formulas.model", "Formulas"),
    "check": ("formulas.audit", "Audit"),
    "cluster": ("cluster.model", "Clustering"),
    "communities": ("communities.model", "Communities"),
    "blocks": ("blocks.model", "Blocks"),
    "patterns": ("patterns.model", "Patterns"),
    "outliers": ("outliers.model", "Outliers"),
    "predict": ("predict.model", "Prediction"),
    "complete": ("complete.model", "Completion"),
    "recipe": ("recipe.model", "Recipe"),
    "augment": ("augment.model", "Augmentation"),
}


def load(path: Path, *, background: Path | None = None) -> Model:
    """Open a model that `model.save` wrote. The file is read as data: nothing in it is run.

    A model that was learned with a `background` file of the user's needs that file again.
    """
    return model_of(*read_model_file(path), path, background)


def model_of(verb: str, statements: list[object], path: Path, background: Path | None) -> Model:
    """The model of statements that are not checked yet. `path` says in errors where they came from."""
    if verb not in _MODELS:
        raise BadInput(f"{path} is a model for {verb!r}, which this cellogic does not have.")
    module, name = _MODELS[verb]
    kind: type[Model] = getattr(import_module(f"cellogic.tasks.{module}"), name)
    # A model that holds synthesized programs has Prolog check them, against the primitives that are declared.
    if from_file := getattr(kind, "from_file", None):
        model: Model = from_file(path, statements, background)
        return model
    try:
        return kind.from_terms(checked(kind.grammar, statements))
    except BadInput as error:
        raise BadInput(f"{path} is a damaged model: {error}") from None
