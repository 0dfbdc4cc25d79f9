import csv
from pathlib import Path

import click

import cellogic as cl
from cellogic.cli import options
from cellogic.cli.reading import Input
from cellogic.cli.verbs import run_verb, saves_model
from cellogic.cli.writing import Output, writes


class TextInput(Input):
    """A file that is not read as a table. Its workbook is empty, and only keeps the output off the file."""

    def read(self, *, for_engines: bool = False) -> "cl.Workbook":
        from cellogic.engines import warm_up

        warm_up()
        from cellogic.files import Source

        book = cl.Workbook()
        book.source = Source((Path(self.file).expanduser().absolute(),), ())
        return book


@click.command("extract")
@click.argument("file")
@click.option(
    "-e", "--example", "examples", metavar="VALUES", multiple=True, help="A record, as a line of CSV. May be repeated."
)
@options.names("--columns", "The names of the fields, such as time,user.")
@click.option("--model", metavar="MODEL", help="Use a saved model in place of examples.")
@click.option("--encoding", metavar="NAME", help="The file's encoding, such as cp1252.")
@saves_model
@writes("The records go to an .xlsx, .csv or .parquet file, or to - (standard output).")
@options.timeout
def command(
    file: str,
    examples: tuple[str, ...],
    columns: list[str],
    model: str | None,
    encoding: str | None,
    save_model: str | None,
    output: Output,
    timeout: float,
) -> None:
    """Get all the records of a text from the first few.

    FILE is a log, a report or any text. Give its first records in order, with an -e for each.
    """
    if bool(examples) == bool(model):
        raise click.UsageError("Give the first records with -e, or a saved model with --model.")

    def extract(_: "cl.Workbook") -> "cl.Result[object]":
        from cellogic.tasks.extract.document import as_document
        from cellogic.tasks.extract.model import Extraction

        document = as_document(Path(file), encoding)
        if model is None:
            rows = [next(csv.reader(line.splitlines(keepends=True), skipinitialspace=True), []) for line in examples]
            return cl.extract(document, rows, columns=columns or None, timeout=timeout)
        if not isinstance(loaded := cl.load(model), Extraction):
            raise cl.BadInput(f"{model} is a {loaded.verb} model. Run it with `cellogic apply`.")
        return loaded.apply(document, timeout=timeout)

    source = TextInput(file, (), None, None, None, None, encoding, (), ())
    run_verb(extract, source, output, save_model=save_model, models=[model] if model else [])
