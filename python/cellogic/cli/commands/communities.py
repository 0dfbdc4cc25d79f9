from typing import Any

import click

import cellogic as cl
from cellogic.cli.graph_options import MIXING, reads_graph
from cellogic.cli.reading import Input
from cellogic.cli.verbs import gives_result, run_verb, saves_model
from cellogic.cli.writing import Output


@click.command("communities")
@reads_graph
@click.option("--hint", "hints", multiple=True, metavar="TERM", help="Such as 'must_link(ann, bo, 0.6)'. Repeatable.")
@click.option("--threshold", type=float, default=0.75, show_default=True, help="The share of soft belief to meet.")
@saves_model
@gives_result
def command(
    source: Input, output: Output, edges: list[str], plot: str | None, save_model: str | None, **given: Any
) -> None:
    """Split a graph into communities.

    FILE holds a row for each tie, an adjacency matrix, or any table. Nodes of one color belong together.
    """

    def communities(book: "cl.Workbook") -> "cl.Result[object]":
        return cl.communities(book, edges=edges or None, **given)

    run_verb(communities, source, output, save_model=save_model, plot=plot, extra=MIXING)
