"""All printing. Text from a user's file is shown as text, never as rich markup or as terminal escapes."""

import datetime
import json
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Number
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

# Control characters, and the ones that reorder or break a line unseen.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_PIPE_WIDTH = 100_000  # nothing is wrapped or dropped for a program that reads our output
_QUIET_SECONDS = 0.7  # work that ends sooner shows no progress
COLUMN_GAP = 2


def printable(text: str) -> str:
    r"""
    >>> print(printable("red\x1b[31m\n"))
    red\x1b[31m\n
    """
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _PIPE_WIDTH
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def say(text: str = "", *, style: str | None = None, indent: int = 0) -> None:
    lines = (" " * indent + printable(line) if line else "" for line in text.rstrip("\n").split("\n"))
    console().print("\n".join(lines), style=style, soft_wrap=True)


def section(title: str, text: str, *, style: str | None = None) -> None:
    say(title, style="bold")
    say(text, style=style, indent=2)
    say()


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    shown = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, COLUMN_GAP - 1, 0, 0), pad_edge=False)
    for place, header in enumerate(headers):
        numeric = all(isinstance(row[place], Number | None) and not isinstance(row[place], bool) for row in rows)
        shown.add_column(Text(printable(header)), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        shown.add_row(*(Text(cell_text(value)) for value in row))
    console().print(shown)


def cell_text(value: object) -> str:
    """
    >>> cell_text(None), cell_text(3.0), cell_text(0.1 + 0.2), cell_text(datetime.datetime(2024, 6, 1))
    ('', '3', '0.3', '2024-06-01')
    """
    if isinstance(value, float):
        return f"{value:.15g}"  # as many digits as a spreadsheet shows
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else printable(str(value))


def json_value(value: object) -> object:
    """What stands in JSON for a value that has no type there."""
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    return value.tolist() if hasattr(value, "tolist") else str(value)


def print_json(document: object) -> None:
    print(json.dumps(document, default=json_value, allow_nan=False), flush=True)


@contextmanager
def progress(activity: str) -> Iterator[None]:
    """At a terminal, a spinner and the seconds spent, gone when the work ends."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    start, spinner = time.monotonic(), Spinner("dots")

    def line() -> Spinner | str:
        seconds = time.monotonic() - start
        spinner.update(text=Text(f"{printable(activity)} ({seconds:.0f} s; Ctrl-C stops)"))
        return spinner if seconds > _QUIET_SECONDS else ""

    with Live(get_renderable=line, console=console(stderr=True), transient=True, redirect_stdout=False):
        yield
