"""--watch: run again each time that the input is saved."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import click

import cellogic as cl
from cellogic.cli import terminal

_TICK = 0.2


def watch(file: str, output: str | None, run: Callable[[], object]) -> NoReturn:
    """Ends on Ctrl-C. A refusal is printed, and leaves the last result as it is."""
    source = Path(file)
    if not source.exists():
        raise click.UsageError("--watch needs a file or a folder that exists.")
    if output in (None, "-") or Path(str(output)).resolve().is_relative_to(source.resolve()):
        raise click.UsageError("--watch needs -o, with a file that is not the input or inside it.")
    while True:
        seen = _state(source)
        try:
            run()
        except cl.Error as error:
            click.echo(f"Error: {terminal.printable(str(error))}", err=True)
        click.echo(f"Watching {terminal.printable(file)}. Ctrl-C stops.", err=True)
        before = seen
        # A spreadsheet program saves in several steps, so a change counts once it has stood for a tick.
        while (now := _state(source)) == seen or now != before or not now:
            before = now
            time.sleep(_TICK)


def _state(source: Path) -> dict[Path, tuple[int, int]]:
    try:
        files = (
            [path for path in source.iterdir() if not path.name.startswith((".", "~"))] if source.is_dir() else [source]
        )
        return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in files}
    except OSError:  # it is being replaced
        return {}
