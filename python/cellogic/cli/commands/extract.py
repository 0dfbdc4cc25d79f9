import csv
from pathlib import Path
from typing import TYPE_CHECKING

import click

import cellogic as cl
from cellogic.cli import options
from cellogic.cli.preloading import preload
from cellogic.cli.reading import Input
from cellogic.cli.verbs import run_verb, saves_model
from cellogic.cli.writing import Output, writes

if TYPE_CHECKING:
    from cellogic.tasks.extract.document import Document


class TextInput(Input):
    """A file that is not read as a table. Its workbook is empty, and only keeps the output off the file."""

    def read(self, *, for_engines: bool = False) -> "cl.Workbook":
        from cellogic.engines import warm_up

        warm_up()
        from cellogic.files import Source

        book = cl.Workbook()
        book.source = Source((Path(self.file).expanduser().absolute(),), ())
        return book

    def document(self) -> "Document":
        from cellogic.tasks.extract.document import as_document

        return as_document(Path(self.file), self.encoding)


@click.command("extract")
@click.argument("file")
@click.option(
    "-e", "--example", "examples", metavar="VALUES", multiple=True, help="A record, as a line of CSV. May be repeated."
)
@options.names("--columns", "The names of the fields, such as time,user.")
@click.option("--encoding", metavar="NAME", help="The file's encoding, such as cp1252.")
@saves_model
@writes("The records go to an .xlsx, .csv or .parquet file, or to - (standard output).")
@options.timeout
def command(
    file: str,
    examples: tuple[str, ...],
    columns: list[str],
    encoding: str | None,
    save_model: str | None,
    output: Output,
    timeout: float,
) -> None:
    """Get all the records of a text from the first few.

    FILE is a log, a report or any text. Give its first records in order, with an -e for each.
    """
    if not examples:
        raise click.UsageError("Give the first records with -e. To run a saved model, use `cellogic apply`.")

    wait_for_prolog = preload("extract/requests")
    source = TextInput(file, (), None, None, None, None, encoding, (), ())

    def extract(_: "cl.Workbook") -> "cl.Result[object]":
        rows = [next(csv.reader(line.splitlines(keepends=True), skipinitialspace=True), [""]) for line in examples]
        wait_for_prolog()
        return cl.extract(source.document(), rows, columns=columns or None, timeout=timeout)

    run_verb(extract, source, output, save_model=save_model)
