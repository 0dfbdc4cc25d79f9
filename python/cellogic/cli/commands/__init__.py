"""A module per command, each with a `command`. Every one is described in docs/command-line.md."""

from importlib import import_module
from pkgutil import iter_modules

COMMANDS = [import_module(f"{__name__}.{module.name}").command for module in iter_modules(__path__)]
