from typing import Any

import click

import cellogic as cl
from cellogic.cli import options
from cellogic.cli.reading import Input
from cellogic.cli.verbs import gives_result, plots, run_verb, saves_model
from cellogic.cli.writing import Output


@click.command("patterns")
@options.table
@click.option("-k", type=click.IntRange(1), required=True, help="How many clusters.")
@click.option("--coverage", default=0.9, show_default=True, metavar="SHARE", help="The least share of rows to cover.")
@click.option("--overlap", default=0.0, show_default=True, metavar="SHARE", help="The most that may meet two rules.")
@options.names("--inputs", "The columns that rules may read, in place of green.")
@options.names("--target", "The columns in which a cluster's rows are to be alike, in place of blue.")
@options.rows("--leave-out", "The rows that take no part, in place of red.")
@click.option("--min-size", type=click.IntRange(1), metavar="N", help="The fewest rows in a cluster.")
@click.option("--max-columns", default=3, show_default=True, metavar="N", help="The most columns in a rule.")
@plots("the clusters")
@saves_model
@gives_result
def command(
    source: Input,
    output: Output,
    inputs: list[str],
    target: list[str],
    leave_out: list[Any],
    plot: str | None,
    save_model: str | None,
    **given: Any,
) -> None:
    """Find clusters that are each a short rule.

    If columns of FILE are green, the rules read only those.
    """

    def patterns(book: "cl.Workbook") -> "cl.Result[object]":
        sketch: dict[str, Any] = {"inputs": inputs or None, "target": target or None, "leave_out": leave_out or None}
        return cl.patterns(book, **sketch, **given)

    run_verb(patterns, source, output, save_model=save_model, plot=plot)
