import click

from cellogic.cli import options
from cellogic.cli.reading import Input, knowledge_base, reads
from cellogic.cli.writing import Output, writes


@click.command("facts")
@writes("The Prolog file to write, or - for standard output.", required=True, cells=False)
@options.rules
@reads
def command(source: Input, output: Output, rules: tuple[str, ...]) -> None:
    """Export tables, keys and colors as facts for plain swipl."""
    book = source.read()
    output.check(book, models=rules)
    base = knowledge_base(book, rules)
    with output.file(".pl") as path:
        base.save(path)
    output.finish()
