"""Opens a saved model of any verb."""

from importlib import import_module

from cellogic.cells.errors import BadInput
from cellogic.core.grammar import checked
from cellogic.core.model import Model, read_model_file
from cellogic.core.workbook import Path

# Each verb's model class, imported only when a file asks for it.
_MODELS = {"select": ("select.model", "Selection")}


def load(path: Path) -> Model:
    """Open a model that `model.save` wrote. The file is read as data: nothing in it is run."""
    verb, statements = read_model_file(path)
    if verb not in _MODELS:
        raise BadInput(f"{path} is a model for {verb!r}, which this cellogic does not have.")
    module, name = _MODELS[verb]
    model: type[Model] = getattr(import_module(f"cellogic.tasks.{module}"), name)
    try:
        return model.from_terms(checked(model.grammar, statements))
    except BadInput as error:
        raise BadInput(f"{path} is a damaged model: {error}") from None
