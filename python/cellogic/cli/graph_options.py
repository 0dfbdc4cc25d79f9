"""What the commands `communities` and `blocks` share."""

import click

from cellogic.cli import options
from cellogic.cli.verbs import Extra, plots

reads_graph = options.together(
    options.table,
    click.option("-k", type=click.IntRange(1), help="How many clusters, if more than the colors."),
    click.option(
        "--form",
        type=click.Choice(["edges", "adjacency", "neighbors", "columns", "rows"]),
        help="What the table holds: ties, a matrix, records, or a series in each column or row.",
    ),
    options.names("--edges", "The columns of a tie's ends and weight, such as from,to,calls."),
    plots("the graph"),
)

MIXING = Extra(
    lambda result: {"mixing": result.model.mixing.to_dict(), "links": result.model.links}, lambda result: None
)
