from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import cellogic as cl
from cellogic.cli import options, terminal

_TASK_FILES = ("bk.pl", "exs.pl", "bias.pl", "metarules.pl")


@click.command("learn")
@click.argument("folder")
@click.option("--noisy", is_flag=True, help="Some examples may be wrong: find the shortest description.")
@click.option("--progress", is_flag=True, help="Print each better program, to standard error.")
@click.option("-o", "--output", metavar="FILE", help="Save the program as Prolog source.")
@options.timeout
@options.as_json
def command(folder: str, noisy: bool, progress: bool, output: str | None, timeout: float, as_json: bool) -> None:
    """Learn a logic program from examples and background knowledge.

    FOLDER holds bk.pl, exs.pl and, optionally, bias.pl, as for Popper. bk.pl is run as code.
    """
    if output and Path(output).resolve() in {Path(folder, name).resolve() for name in _TASK_FILES}:
        raise cl.BadInput(f"{output} is a part of the task. Save the program under another name.")

    def show(best: Any) -> None:
        click.echo(f"% Best so far, {best.size} literals:\n{best.prolog}", err=True)

    program = cl.learn(folder, noisy, on_progress=show if progress else None, timeout=timeout)
    if output:
        program.save(output)
    if as_json:
        coverage = [asdict(target) for target in program.coverage]
        found = {"prolog": program.prolog, "size": program.size, "fits": program.fits, "coverage": coverage}
        terminal.print_json({"verb": "learn", "status": program.status, **found, "notes": program.notes})
        return
    cut_short = ["This is the best found in the time. Raise --timeout."] if program.status == "cut short" else []
    click.echo("\n".join([program.prolog, *(f"% {terminal.printable(note)}" for note in (*program.notes, *cut_short))]))
