"""What the commands `communities` and `blocks` share."""

from collections.abc import Callable
from typing import Any

import click

import cellogic as cl
from cellogic.cli import options
from cellogic.cli.verbs import Extra
from cellogic.cli.writing import Output

reads_graph = options.together(
    options.table,
    click.option("-k", type=click.IntRange(1), help="How many clusters, if more than the colors."),
    click.option(
        "--form",
        type=click.Choice(["edges", "adjacency", "neighbors", "columns", "rows"]),
        help="What the table holds: ties, a matrix, records, or a series in each column or row.",
    ),
    options.names("--edges", "The columns of a tie's ends and weight, such as from,to,calls."),
    click.option("--plot", metavar="FILE", help="Draw the graph in a .png, .svg or .pdf file."),
)

MIXING = Extra(
    lambda result: {"mixing": result.model.mixing.to_dict(), "links": result.model.links}, lambda result: None
)


def plotting(
    verb: Callable[["cl.Workbook"], Any], plot: str | None, output: Output
) -> Callable[["cl.Workbook"], "cl.Result[Any]"]:
    def run(book: "cl.Workbook") -> Any:
        result = verb(book)
        if plot:
            result.plot(plot)
            output.written.append(plot)
        return result

    return run
