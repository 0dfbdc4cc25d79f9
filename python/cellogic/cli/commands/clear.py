import click

from cellogic.cli.reading import Input, reads
from cellogic.cli.writing import Output, writes


@click.command("clear")
@writes("The workbook to write.", required=True)
@reads
def command(source: Input, output: Output) -> None:
    """Take cellogic's marks off a workbook.

    The fills that were there before come back, and your own colors stay.
    """
    from cellogic.core.editing import cleared

    book = source.read()
    output.check(book)
    output.save(cleared(book))
    output.finish()
