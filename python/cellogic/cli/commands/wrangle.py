import csv
from typing import TYPE_CHECKING, Any

import click

import cellogic as cl
from cellogic.cli import frames, options, terminal
from cellogic.cli.preloading import preload
from cellogic.cli.reading import Input
from cellogic.cli.verbs import Extra, gives_result, run_verb, saves_model
from cellogic.cli.writing import Output

if TYPE_CHECKING:
    from cellogic.tasks.wrangle.answer import Wrangled

_SHOWN_ALTERNATIVES = 2
_PREVIEW_ROWS = 2

sheet_option: options.Decorator = click.option("--sheet", metavar="NAME", help="The one sheet to reshape.")


@click.command("wrangle")
@click.option(
    "-e", "--example", "examples", metavar="VALUES", multiple=True, help="An output row, as CSV. May be repeated."
)
@click.option("--exact", is_flag=True, help="The typed rows are the whole output.")
@click.option("--together", metavar="CELLS", multiple=True, help="One row's cells, such as A2,C1:C2. May be repeated.")
@click.option("--pick", metavar="N", type=click.IntRange(0), default=0, help="Take alternative N.")
@sheet_option
@options.table
@saves_model
@gives_result
def command(
    source: Input,
    output: Output,
    examples: tuple[str, ...],
    exact: bool,
    together: tuple[str, ...],
    pick: int,
    sheet: str | None,
    table: str | None,
    save_model: str | None,
    timeout: float,
) -> None:
    """Turn a messy sheet into a tidy table.

    In FILE, give one color to the cells that belong in one output row, and another to those of a second row.
    Or type such rows with -e, or show nothing.
    """
    rows = [next(csv.reader(line.splitlines(keepends=True), skipinitialspace=True), []) for line in examples] or None
    wait_for_prolog = preload("wrangle/requests")

    def wrangle(book: "cl.Workbook") -> "cl.Result[object]":
        wait_for_prolog()
        return cl.wrangle(book, rows, exact, sheet=sheet, table=table, together=together, pick=pick, timeout=timeout)

    run_verb(wrangle, source, output, save_model=save_model, extra=EXTRA)


def _as_json(result: "Wrangled[Any]") -> dict[str, object]:
    alternatives = [
        {"pick": number, "english": other.model.explain(), "prolog": other.model.prolog} | frames.as_json(other.preview)
        for number, other in enumerate(result.alternatives, start=1)
    ]
    return {"dropped": frames.as_json(result.dropped)["rows"], "alternatives": alternatives}


def _show_alternatives(result: "Wrangled[Any]") -> None:
    for number, other in enumerate(result.alternatives[:_SHOWN_ALTERNATIVES], start=1):
        terminal.say(f"Or, with --pick {number}", style="bold")
        frames.preview(other.preview[:_PREVIEW_ROWS])
        terminal.say()


EXTRA = Extra(_as_json, _show_alternatives)
