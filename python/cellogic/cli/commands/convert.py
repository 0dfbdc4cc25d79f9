import click

from cellogic.cli import options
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
        output.save_frame(chosen.name, chosen.frame)
    output.finish()
