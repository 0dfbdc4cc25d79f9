from typing import Any

import click

import cellogic as cl
from cellogic.cli import options
from cellogic.cli.graph_options import MIXING, reads_graph
from cellogic.cli.reading import Input
from cellogic.cli.verbs import gives_result, run_verb, saves_model
from cellogic.cli.writing import Output


@click.command("blocks")
@reads_graph
@click.option("--shape", metavar="SHAPE", help="One of ring, hierarchy, stick, star and core-periphery.")
@options.names("--positions", "The columns that place a node, such as x,y. Each block is then in one piece.")
@click.option("--contiguity", type=float, default=0.5, show_default=True, help="The weight of a short border.")
@saves_model
@gives_result
def command(
    source: Input, output: Output, edges: list[str], plot: str | None, save_model: str | None, **given: Any
) -> None:
    """Find the blocks of a graph, and how they are tied.

    FILE holds a row for each tie, an adjacency matrix, or time series. Nodes of one color are in one block.
    """

    def blocks(book: "cl.Workbook") -> "cl.Result[object]":
        return cl.blocks(book, edges=edges or None, **given)

    run_verb(blocks, source, output, save_model=save_model, plot=plot, extra=MIXING)
