import click

from cellogic.cli import options, terminal

_LABELS = {"python": "Python", "swi-prolog": "SWI-Prolog", "prolog folder": "Prolog files", "asp folder": "ASP files"}


@click.command("doctor")
@options.as_json
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """Report the versions and the Prolog bridge in use."""
    from cellogic.engines import diagnosis

    with terminal.progress("Starting Prolog"):
        report = diagnosis()
    if as_json:
        terminal.print_json(report)
    else:
        for name, found in report.items():
            if name != "problem":
                terminal.say(f"{_LABELS.get(name, name):<14}{found or 'none'}")
        terminal.say()
        terminal.say(report["problem"] or "Ready.", style="red" if report["problem"] else "green")
    context.exit(1 if report["problem"] else 0)
