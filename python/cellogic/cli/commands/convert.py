import click

from cellogic.cli import frames, options
from cellogic.cli.reading import Input, reads
from cellogic.cli.writing import Output, writes


@click.command("convert")
@writes("An .xlsx, .csv, .tsv or .parquet file, or - for CSV on standard output.", required=True)
@options.table
@reads
def command(source: Input, output: Output, table: str | None) -> None:
    """Save a file, or one of its tables, in another format."""
    book = source.read()
    output.check(book)
    if table is None:
        output.save(book)
    else:
        chosen = book.table(table)
        frame, output.notes = frames.unguessed(chosen.frame, chosen)
        output.save_frame(chosen.name, frame)
    output.finish()
