from typing import TYPE_CHECKING

import click

from cellogic.cells.wording import counted
from cellogic.cli import frames, options, terminal
from cellogic.cli.reading import Input, reads

if TYPE_CHECKING:
    from cellogic.cells.table import Table


@click.command("tables")
@options.table
@click.option("--rows", type=click.IntRange(0), default=5, show_default=True, help="How many rows of each to show.")
@options.as_json
@reads
def command(source: Input, table: str | None, rows: int, as_json: bool) -> None:
    """Show the tables found in a file, and how their columns were read."""
    book = source.read()
    with terminal.progress("Finding tables"):
        found = list(book.tables.values()) if table is None else [book.table(table)]
    if as_json:
        terminal.print_json({"tables": [_as_json(each) for each in found]})
        return
    for each in found:
        _show(each, rows)
    terminal.say(counted(len(found), "table"))


def _cells(table: "Table") -> str | None:
    """The range that the table covers, with its header."""
    return f"{table.sheet}!{table.area}" if table.columns and (table.header_lines or len(table)) else None


def _as_json(table: "Table") -> dict[str, object]:
    return {
        "name": table.name,
        "sheet": table.sheet,
        "range": _cells(table),
        "header": bool(table.header_lines),
        "by_row": table.by_row,
        "types": {column.name: column.kind for column in table.columns},
        "ambiguities": {column.name: column.ambiguity for column in table.columns if column.ambiguity},
        **frames.as_json(table.frame),
        "sheet_rows": table.lines.tolist(),
    }


def _show(table: "Table", rows: int) -> None:
    facts = [_cells(table), counted(len(table), "row")]
    facts += ["laid out by row" if table.by_row else None, None if table.header_lines else "no header"]
    terminal.say(terminal.printable(f"{table.name}: {', '.join(filter(None, facts))}"), style="bold")
    terminal.say(terminal.printable(", ".join(f"{column.name} ({column.kind})" for column in table.columns)))
    for column in table.columns:
        if column.ambiguity:
            terminal.say(terminal.printable(f"Ambiguous: {column.ambiguity}"), style="yellow")
    if rows:
        frames.preview(table.frame, rows, lines=table.lines[:rows].tolist())
    terminal.say()
