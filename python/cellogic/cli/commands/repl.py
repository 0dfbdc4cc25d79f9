import os

import click

import cellogic as cl
from cellogic.cli import options
from cellogic.cli.reading import Input, knowledge_base, reads


@click.command("repl")
@options.rules
@reads
def command(source: Input, rules: tuple[str, ...]) -> None:
    """Open SWI-Prolog's top level with a file's tables loaded."""
    book = source.read()
    if source.file == "-":
        _listen_to_terminal()
    click.get_current_context().exit(knowledge_base(book, rules).repl())


def _listen_to_terminal() -> None:
    try:
        os.dup2(os.open("/dev/tty", os.O_RDONLY), 0)
    except OSError:
        raise cl.BadInput("The table took standard input, and there is no terminal for goals. Name a file.") from None
