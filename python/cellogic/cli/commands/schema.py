from dataclasses import asdict

import click

from cellogic.cli import options, terminal
from cellogic.cli.reading import Input, reads


@click.command("schema")
@options.as_json
@reads
def command(source: Input, as_json: bool) -> None:
    """Show the keys that link a file's tables.

    Correct them with --link and --unlink, which every command takes.
    """
    book = source.read()
    with terminal.progress("Finding keys"):
        schema = book.schema
    if as_json:
        terminal.print_json({"keys": dict(schema.keys), "foreign_keys": [asdict(key) for key in schema.foreign_keys]})
    else:
        terminal.say(str(schema))
