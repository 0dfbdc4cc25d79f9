from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from cellogic.cli import options, terminal
from cellogic.cli.reading import Input, reads

if TYPE_CHECKING:
    from cellogic.core.workbook import Workbook


@click.command("schema")
@click.option("--relationships", "scored", is_flag=True, help="List every way to join two tables, with its score.")
@click.option("--threshold", type=click.FloatRange(0, 1), help="The least score to list, in place of 0.5.")
@options.timeout
@options.as_json
@reads
def command(source: Input, scored: bool, threshold: float | None, timeout: float, as_json: bool) -> None:
    """Show the keys that link a file's tables.

    Correct them with --link and --unlink, which every command takes.
    """
    book = source.read()
    if scored or threshold is not None:
        _show_relationships(book, threshold, timeout, as_json)
        return
    with terminal.progress("Finding keys"):
        schema = book.schema
    if as_json:
        terminal.print_json({"keys": dict(schema.keys), "foreign_keys": [asdict(key) for key in schema.foreign_keys]})
    else:
        terminal.say(str(schema))


def _show_relationships(book: "Workbook", threshold: float | None, timeout: float, as_json: bool) -> None:
    from cellogic.engines import Deadline
    from cellogic.tasks.augment.formats import reformatted

    deadline = Deadline(timeout)
    with terminal.progress("Finding relationships"):
        found = book.relationships()
        found = found.with_(*reformatted(book.tables, found, deadline))
    found = found if threshold is None else found.at(threshold)
    if as_json:
        status = "cut short" if deadline.passed else "finished"
        terminal.print_json({"status": status, "relationships": [each.data for each in found]})
    else:
        terminal.say(str(found) + "\nThe search for keys in other formats was cut short." * deadline.passed)
