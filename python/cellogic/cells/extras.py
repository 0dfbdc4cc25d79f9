"""The refusal for a feature whose optional packages are not installed."""

import shlex
import sys
from importlib.util import find_spec

from cellogic.cells.errors import BadInput

_TELLTALES = {"plot": "matplotlib", "page": "nicegui", "dask": "distributed"}


def require_extra(extra: str, feature: str) -> None:
    """The command names this Python, since the `pip` on PATH is another environment's after ./run."""
    if not find_spec(_TELLTALES[extra]):
        command = shlex.join([sys.executable, "-m", "pip", "install", f"cellogic[{extra}]"])
        raise BadInput(f"{feature} needs the extra `{extra}`. Install it with: {command}")
