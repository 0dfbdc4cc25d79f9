import click

import cellogic as cl
from cellogic.cli import options
from cellogic.cli.preloading import preload
from cellogic.cli.reading import Input
from cellogic.cli.verbs import gives_result, run_verb, saves_model
from cellogic.cli.writing import Output


@click.command("select")
@options.table
@options.rows("--wanted", "Sheet rows or cells to take as blue, such as 2,5,7-9 or 'sales!A2'.")
@options.rows("--unwanted", "Sheet rows or cells to take as red.")
@options.names("--columns", "The columns to give back, such as city,price.")
@click.option("--sql", is_flag=True, help="Show the rule as SQL too.")
@saves_model
@gives_result
def command(
    source: Input,
    output: Output,
    table: str | None,
    wanted: list[int | str],
    unwanted: list[int | str],
    columns: list[str],
    sql: bool,
    save_model: str | None,
    timeout: float,
) -> None:
    """Learn the rule behind a few colored rows, and find the others.

    Blue rows of FILE are wanted, and red ones are not.
    """
    wait_for_prolog = preload("select/learn", "select/listing")

    def select(book: "cl.Workbook") -> "cl.Result[object]":
        wait_for_prolog()
        return cl.select(book, table=table, wanted=wanted, unwanted=unwanted, columns=columns or None, timeout=timeout)

    run_verb(select, source, output, save_model=save_model, sql=sql)
