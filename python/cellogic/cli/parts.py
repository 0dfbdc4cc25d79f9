"""`cellogic apply` on a table in parts, which is never in memory all at once."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

import cellogic as cl
from cellogic.cells.wording import counted
from cellogic.cli import options, terminal
from cellogic.cli.reading import Input
from cellogic.cli.verbs import SHOWN_DOUBTS
from cellogic.cli.writing import STANDARD_OUTPUT, Output

_PART_SUFFIXES = (".parquet", ".csv", ".tsv", ".tab", ".txt")


@dataclass(frozen=True)
class Parts:
    scheduler: str | None
    tables: tuple[str, ...]
    format: str | None

    def are_meant(self, source: Input, output: Output) -> bool:
        is_pattern = any(sign in source.file for sign in "*?[") and not os.path.lexists(source.file)
        is_streamed = str(output.path).endswith(os.sep) and source.file.lower().endswith(_PART_SUFFIXES)
        return is_pattern or is_streamed or bool(self.scheduler or self.tables or self.format)


in_parts = options.bundled(
    "parts",
    Parts,
    click.option("--scheduler", metavar="ADDRESS", help="Run the parts on this Dask cluster."),
    click.option(
        "--tables", metavar="FILE", multiple=True, help="Other tables that parts are joined to. May be repeated."
    ),
    click.option("--format", type=click.Choice(["parquet", "csv"]), help="Of the parts to write, if not as the input."),
)


def run_in_parts(
    model: "cl.Model", source: Input, output: Output, parts: Parts, *, models: Sequence[str], timeout: float
) -> int:
    """Gives the exit status, which for a model of `check` says whether any cell breaks a rule."""
    from cellogic.cells.options import ReadOptions
    from cellogic.cli.commands.check import VIOLATED  # the commands import this module
    from cellogic.tasks.parts import folder
    from cellogic.tasks.parts.files import apply_to_files

    path = _folder(source, output)
    settings = {name: getattr(source, name) for name in ("header", "dayfirst", "decimal", "separator", "encoding")}
    tables, read = cl.Workbook(), [Path(each).absolute() for each in models]
    for book in map(cl.read, parts.tables):
        read += book.source.paths if book.source else ()
        for name, sheet in book.sheets.items():
            if name in tables.sheets:
                raise cl.BadInput(f"Two of the files after --tables have a sheet {name!r}. Rename one.")
            tables = tables.with_sheet(sheet, book.tables_on(name))
    with terminal.progress("Applying the model"):
        summary = apply_to_files(
            model,
            source.file,
            path,
            tables=tables,
            scheduler=parts.scheduler,
            suffix=parts.format and f".{parts.format}",
            options=ReadOptions(**settings),
            raw=output.raw,
            timeout=timeout,
            also_read=read,
        )
    doubts = str(Path(path, folder.DOUBTS))
    if output.as_json:
        terminal.print_json(
            {"verb": model.verb, "status": "finished", "english": model.explain(), "prolog": model.prolog}
            | {"rows_read": summary.rows_read, "rows_written": summary.rows_written, "notes": summary.notes}
            | {"doubt_count": summary.doubt_count, "doubts_file": doubts}
            | {"written": [str(Path(path, name)) for name in summary.files]}
        )
    else:
        terminal.section("Rule", model.explain())
        if summary.notes:
            terminal.section("Notes", "\n".join(map(terminal.printable, summary.notes)))
        if shown := [f"{doubt.cell}: {doubt.reason}" for doubt in summary.first_doubts[:SHOWN_DOUBTS]]:
            shown.append(f"{doubts} lists {counted(summary.doubt_count, 'cell')}.")
            terminal.section("Worth a look", "\n".join(map(terminal.printable, shown)), style="yellow")
        terminal.say(f"Read {counted(summary.rows_read, 'row')} in {counted(summary.inputs, 'file')}")
        counts = counted(summary.rows_written, "row"), counted(len(summary.files), "file")
        terminal.say(f"Wrote {counts[0]} in {counts[1]} to {path}", style="green")
    return VIOLATED if model.verb == "check" and summary.rows_written else 0


def _folder(source: Input, output: Output) -> str:
    reading = {"--range": source.ranges, "--link": source.link, "--unlink": source.unlink}
    own = {f"--{name}": click.get_current_context().params.get(name) for name in ("table", "sheet", "sql")}
    for flag, value in (reading | own | {"--watch": output.watch, "--recipe": output.recipe}).items():
        if value:
            raise click.UsageError(f"{flag} does not work on a table in parts.")
    path = output.path
    if path is None or path == STANDARD_OUTPUT or path.lower().endswith((*_PART_SUFFIXES, ".xlsx", ".xlsm")):
        raise click.UsageError("The result of a table in parts is a folder. Name it, as in `-o out/`.")
    return path
