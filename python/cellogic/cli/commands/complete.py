from typing import Any

import click

import cellogic as cl
from cellogic.cells.wording import counted
from cellogic.cli import frames, options, terminal
from cellogic.cli.reading import Input
from cellogic.cli.verbs import Extra, gives_result, run_verb, saves_model
from cellogic.cli.writing import Output


def _show_cells(result: Any) -> None:
    if len(result.cells):
        terminal.say(counted(len(result.cells), "filled cell"), style="bold")
        shown = result.cells.assign(probability=result.cells["probability"].round(2))
        frames.preview(
            shown[["cell", "value", "how", "probability", "low", "high", "source"]].dropna(axis=1, how="all")
        )
        terminal.say()


EXTRA = Extra(lambda result: {"cells": frames.as_json(result.cells)["rows"]}, _show_cells)


@click.command("complete")
@options.table
@options.names("--target", "The columns to fill, as if they were blue.")
@options.names("--inputs", "The columns to fill them from, as if they were green.")
@options.rows("--leave-out", "Sheet rows or cells to take as red, such as 2,5,7-9 or 'sales!A2'.")
@click.option("--hint", "hints", multiple=True, metavar="TERM", help="Such as 'stronger(4, 9)'. May be repeated.")
@saves_model
@gives_result
def command(
    source: Input, output: Output, target: list[str], inputs: list[str], save_model: str | None, **others: Any
) -> None:
    """Fill the gaps, by formulas and by prediction.

    What the formulas behind FILE determine is exact. The other cells get the likeliest values that break no rule.
    """
    run_verb(
        lambda book: cl.complete(book, target=target or None, inputs=inputs or None, **others),
        source,
        output,
        save_model=save_model,
        extra=EXTRA,
    )
