import click

from cellogic.cli import options, terminal


@click.command("doctor")
@options.as_json
def command(as_json: bool) -> None:
    """Report the versions and the Prolog bridge in use."""
    from cellogic.engines import diagnosis

    terminal.print_json(diagnosis())
