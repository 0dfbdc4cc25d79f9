"""A module per command, named as it is, each with a `command`. Every one is described in docs/command-line.md."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from pkgutil import iter_modules

import click


class _OnDemand(Mapping[str, click.Command]):
    """A run imports only the command that it needs."""

    def __init__(self) -> None:
        self._names = [module.name for module in iter_modules(__path__)]

    def __getitem__(self, name: str) -> click.Command:
        if name not in self._names:
            raise KeyError(name)
        command: click.Command = import_module(f"{__name__}.{name}").command
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


COMMANDS = _OnDemand()
