"""Options that several commands share, and the means to hand a command a group of them as one object."""

import csv
import re
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

_MOST_LISTED_ROWS = 5_000_000


def together(*decorators: Decorator) -> Decorator:
    """One decorator that adds these parameters, in this order."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def bundled(name: str, record: type[Any], *decorators: Decorator) -> Decorator:
    """Add the parameters, and pass their values as one argument `name`, a dataclass with a field for each."""

    def bundle(command: Command) -> Command:
        @wraps(command)
        def call(**arguments: Any) -> None:
            given = {field.name: arguments.pop(field.name) for field in fields(record) if field.name in arguments}
            command(**arguments, **{name: record(**given)})

        return call

    return together(*decorators, bundle)


def parse_rows(text: str) -> list[int | str]:
    """Sheet rows and addresses. A sheet's name that holds a comma is quoted.

    >>> parse_rows("2, 5-7,'north, south'!A9")
    [2, 5, 6, 7, "'north, south'!A9"]
    """
    rows: list[int | str] = []
    for part in filter(None, map(str.strip, re.findall(r"\s*'(?:[^']|'')*'![^,]*|[^,]+", text))):
        if not re.fullmatch(r"[0-9\s:-]+", part):
            rows.append(part)
        elif span := re.fullmatch(r"([0-9]{1,12})\s*[-:]\s*([0-9]{1,12})", part):
            first, last = sorted(map(int, span.groups()))
            if last - first > _MOST_LISTED_ROWS:
                raise click.BadParameter(f"{part} is more than {_MOST_LISTED_ROWS:,} rows.")
            rows += range(first, last + 1)
        elif re.fullmatch(r"[0-9]{1,12}(\s+[0-9]{1,12})*", part):
            rows += map(int, part.split())
        else:
            raise click.BadParameter(f"{part!r} is not a row. Write rows like 2,5,7-9.")
    return rows


def parse_names(text: str) -> list[str]:
    """
    >>> parse_names('city, "tubs, large"')
    ['city', 'tubs, large']
    """
    return [name for names in csv.reader(text.splitlines(), skipinitialspace=True) for name in names if name]


def _listing(flag: str, metavar: str, parse: Callable[[str], list[Any]], help: str) -> Decorator:
    def joined(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> list[Any]:
        return [item for text in texts for item in parse(text)]

    return click.option(flag, metavar=metavar, multiple=True, callback=joined, help=help)


def rows(flag: str, help: str) -> Decorator:
    return _listing(flag, "ROWS", parse_rows, help)


def names(flag: str, help: str) -> Decorator:
    return _listing(flag, "NAMES", parse_names, help)


table: Decorator = click.option("--table", metavar="NAME", help="The table to work on, where there are several.")
as_json: Decorator = click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for scripts.")
timeout: Decorator = click.option(
    "--timeout", metavar="SECONDS", type=float, default=60, show_default=True, help="Stop the search after this long."
)
rules: Decorator = click.option(
    "--rules", metavar="MODEL", multiple=True, help="Add the rules of a saved model. May be repeated."
)
