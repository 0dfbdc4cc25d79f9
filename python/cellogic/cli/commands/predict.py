from typing import Any

import click

import cellogic as cl
from cellogic.cells.wording import counted
from cellogic.cli import frames, options, terminal
from cellogic.cli.reading import Input
from cellogic.cli.verbs import Extra, gives_result, run_verb, saves_model
from cellogic.cli.writing import Output


def _at_the_terminal(row: Any, neighbors: Any) -> list[int] | None:
    def show(title: str, cells: Any) -> None:
        listed = ", ".join(f"{name} {value}" for name, value in cells.dropna().items())
        click.echo(terminal.printable(f"{title} {cells.name}: {listed}"), err=True)

    def order(reply: str) -> list[Any]:
        rows = [] if reply.strip().lower() in ("q", "none") else options.parse_rows(reply)
        if not set(rows) <= set(neighbors.index) or len(set(rows)) < len(rows):
            raise click.BadParameter(f"Choose among {', '.join(map(str, neighbors.index))}, each at most once.")
        return ["q"] if reply.strip().lower() == "q" else rows

    show("Row", row)
    for _, neighbor in neighbors.iterrows():
        show("  row", neighbor)
    question = f"Order them by how close their {row.index[-1]} is to row {row.name}'s (none if all are far, q stops)"
    rows = click.prompt(question, value_proc=order, err=True)
    return None if rows == ["q"] else list(rows)


def _cells_as_json(result: Any) -> dict[str, object]:
    validation = {name: each._asdict() for name, each in result.model.validation.items()}
    return {"cells": frames.as_json(result.cells)["rows"], "validation": validation}


def _show_cells(result: Any) -> None:
    if len(result.cells):
        terminal.say(f"{counted(len(result.cells), 'cell')} filled", style="bold")
        frames.preview(result.cells.round({"probability": 2}))
        terminal.say()


EXTRA = Extra(_cells_as_json, _show_cells)


@click.command("predict")
@options.table
@options.names("--target", "The columns to fill, as if they were blue.")
@options.names("--inputs", "The columns to predict from, as if they were green.")
@options.rows("--leave-out", "Sheet rows or cells to take as red, such as 2,5,7-9 or 'sales!A2'.")
@click.option("--hint", "hints", multiple=True, metavar="TERM", help="Such as 'raises(area)'. May be repeated.")
@click.option("--kind", type=click.Choice(["number", "category"]), help="Whether numbers are amounts or names.")
@click.option("--confidence", type=float, default=0.8, show_default=True, help="How often an interval should hold.")
@click.option("--ask", "questions", type=click.IntRange(1), metavar="N", help="Ask up to N questions about neighbors.")
@saves_model
@gives_result
def command(
    source: Input,
    output: Output,
    target: list[str],
    inputs: list[str],
    questions: int | None,
    save_model: str | None,
    **others: Any,
) -> None:
    """Fill the gaps of a column from the other columns.

    In FILE, blue marks the target, green the inputs and red the rows to leave out. With no blue, every gap is filled.
    """

    def predict(book: "cl.Workbook") -> "cl.Result[object]":
        asking: dict[str, Any] = {"ask": _at_the_terminal, "questions": questions} if questions else {}
        result: cl.Result[object] = cl.predict(book, target or None, inputs=inputs or None, **asking, **others)
        return result

    asks = bool(questions)
    for_engines = asks or bool(others["hints"])
    run_verb(predict, source, output, save_model=save_model, extra=EXTRA, asks=asks, for_engines=for_engines)
