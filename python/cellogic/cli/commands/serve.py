import webbrowser
from pathlib import Path

import click

from cellogic.cells.extras import require_extra
from cellogic.cli import terminal


@click.command("serve")
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port on 127.0.0.1. By default, a free one.")
@click.option("--open", "opens", is_flag=True, help="Open the link in your browser too.")
def command(file: Path | None, port: int, opens: bool) -> None:
    """Start a page on which you paint cells and see the answer."""
    require_extra("page", "The page")
    with terminal.progress("Starting"):
        from cellogic.cli.demo import ice_cream, story
        from cellogic.web.opening import opened
        from cellogic.web.server import serve

        first = opened(file.expanduser()) if file else None

    def announce(link: str) -> None:
        click.echo(f"Open {link}\nThe link gives access to your data, so keep it to yourself. Ctrl-C stops the page.")
        if opens:
            webbrowser.open(link)

    samples = {
        "A report to tidy": story.raw_sales,
        "Sales to select from": ice_cream.colored_sales,
        "Labels to fill in": ice_cream.orders,
    }
    serve(first, samples, port, announce)
