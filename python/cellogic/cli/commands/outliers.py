from typing import Any

import click

import cellogic as cl
from cellogic.cli import options
from cellogic.cli.reading import Input
from cellogic.cli.verbs import gives_result, plots, run_verb, saves_model
from cellogic.cli.writing import Output


@click.command("outliers")
@options.table
@options.rows("--abnormal", "The abnormal rows, such as 4,17, in place of red.")
@options.names("--inputs", "The columns to choose from, in place of green.")
@click.option("--budget", type=click.IntRange(0), metavar="N", help="Set aside up to N normal rows, as doubts.")
@click.option("--subspaces", type=click.IntRange(1, 2), help="With 2, a red row stands apart in one of two sets.")
@click.option("--max-columns", type=click.IntRange(1), metavar="N", help="The most columns in a set.")
@click.option("--max-neighbors", default=50, show_default=True, metavar="N", help="Count neighbors up to N.")
@click.option(
    "--column-cost", default=0.2, show_default=True, metavar="SHARE", help="What a column must add to the gap."
)
@plots("the outliers")
@saves_model
@gives_result
def command(
    source: Input,
    output: Output,
    abnormal: list[Any],
    inputs: list[str],
    plot: str | None,
    save_model: str | None,
    **given: Any,
) -> None:
    """Say what sets the abnormal rows apart.

    The red rows of FILE are abnormal, and the others normal.
    """

    def outliers(book: "cl.Workbook") -> "cl.Result[object]":
        return cl.outliers(book, abnormal=abnormal or None, inputs=inputs or None, **given)

    run_verb(outliers, source, output, save_model=save_model, plot=plot)
