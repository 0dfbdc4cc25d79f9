from collections.abc import Sequence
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
        return
    keys = [_named(table, columns) for table, found in schema.keys.items() for columns in found]
    links = [
        f"{_named(key.child, key.child_columns)} -> {_named(key.parent, key.parent_columns)}"
        for key in schema.foreign_keys
    ]
    terminal.section("Keys", "\n".join(keys) or "none")
    terminal.section("Foreign keys", "\n".join(links) or "none")


def _named(table: str, columns: Sequence[str]) -> str:
    return terminal.printable(", ".join(f"{table}.{column}" for column in columns))
