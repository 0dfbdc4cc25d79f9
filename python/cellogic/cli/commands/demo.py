import shlex
from pathlib import Path

import click

import cellogic as cl
from cellogic.cli import terminal


@click.command("demo")
@click.argument("folder", default="demo", type=click.Path(file_okay=False, path_type=Path))
@click.pass_context
def command(context: click.Context, folder: Path) -> None:
    """Build a small ice-cream workbook, and run each task on it.

    The files go to FOLDER, which is ./demo unless you name another.
    """
    from cellogic.engines import warm_up

    warm_up()
    from cellogic.cli.demo.folder import demo_folder
    from cellogic.cli.demo.steps import STEPS

    with demo_folder(folder) as used:
        if used != folder:
            terminal.say(f"{folder} holds files of yours, so the demo goes to {used}.\n", style="yellow")
        for step in STEPS:
            for name, build in step.inputs.items():
                if isinstance(build, str):
                    (used / name).write_text(build, encoding="utf-8")
                else:
                    build().save(used / name)
            for name, (earlier, color) in step.colored.items():
                color(cl.read(used / earlier)).save(used / name)
            arguments = [word.format(folder=used) for word in shlex.split(step.command)]
            terminal.say(step.story, style="bold")
            terminal.say(f"$ cellogic {shlex.join(arguments)}", style="magenta")
            terminal.say()
            context.find_root().command.main(arguments, prog_name="cellogic", standalone_mode=False)
            terminal.say()
    terminal.say(f"The workbooks are in {used.resolve()}. Open one, color other rows, and run its command again.")
