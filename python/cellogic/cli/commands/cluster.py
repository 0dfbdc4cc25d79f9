from typing import Any, TextIO

import click

import cellogic as cl
from cellogic.cli import options, terminal
from cellogic.cli.reading import Input
from cellogic.cli.verbs import Extra, gives_result, plots, run_verb, saves_model
from cellogic.cli.writing import Output

_SHOWN_MOVES = 20


def _at_the_terminal(first: Any, second: Any) -> bool | None:
    for row in (first, second):
        cells = ", ".join(f"{name} {value}" for name, value in row.items())
        click.echo(terminal.printable(f"Row {row.name}: {cells}"), err=True)
    reply = click.prompt("Do they belong together? (q stops)", type=click.Choice(["y", "n", "q"]), err=True)
    return {"y": True, "n": False}.get(reply)


def _moves_as_json(result: Any) -> dict[str, object]:
    return {"moved": [move._asdict() for move in result.moved]}


def _show_moves(result: Any) -> None:
    lines = [terminal.printable(str(move)) for move in result.moved[:_SHOWN_MOVES]]
    if rest := len(result.moved) - len(lines):
        lines.append(f"... and {rest:,} more (--json lists them all)")
    if lines:
        terminal.section("Moved", "\n".join(lines))


EXTRA = Extra(_moves_as_json, _show_moves)


@click.command("cluster")
@options.table
@click.option("-k", type=click.IntRange(1), help="How many clusters, if more than the colors.")
@click.option("--hint", "hints", multiple=True, metavar="TERM", help="Such as 'size(20, 30)'. May be repeated.")
@click.option("--start", metavar="COLUMN", help="A column of clusters, from which the fewest rows are to move.")
@click.option("--rules", type=click.File(encoding="utf-8"), help="A file of your own hints, in ASP.")
@plots("the clusters")
@options.names("--columns", "The columns that count, such as price,size.")
@click.option("--ask", "questions", type=click.IntRange(1), metavar="N", help="Ask up to N questions about two rows.")
@saves_model
@gives_result
def command(
    source: Input,
    output: Output,
    table: str | None,
    k: int | None,
    hints: tuple[str, ...],
    columns: list[str],
    start: str | None,
    rules: TextIO | None,
    plot: str | None,
    questions: int | None,
    save_model: str | None,
    timeout: float,
) -> None:
    """Put every row in a cluster.

    Rows of FILE that have one color belong together, and rows of different colors apart.
    """
    own_rules = rules.read() if rules else ""  # once, since --watch runs the verb again

    def cluster(book: "cl.Workbook") -> "cl.Result[object]":
        ask = _at_the_terminal if questions else None
        given: dict[str, Any] = {"columns": columns or None, "start": start, "rules": own_rules}
        return cl.cluster(book, k, hints, **given, ask=ask, questions=questions or 0, table=table, timeout=timeout)

    run_verb(cluster, source, output, save_model=save_model, plot=plot, extra=EXTRA, asks=bool(questions))
