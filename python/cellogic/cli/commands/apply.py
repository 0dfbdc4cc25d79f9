import click

import cellogic as cl
from cellogic.cli import options
from cellogic.cli.reading import Input
from cellogic.cli.verbs import gives_result, run_verb
from cellogic.cli.writing import Output


@click.command("apply")
@click.argument("model")
@options.table
@click.option("--sql", is_flag=True, help="Show a selection's rule as SQL too.")
@gives_result
def command(model: str, source: Input, output: Output, table: str | None, sql: bool, timeout: float) -> None:
    """Run a saved model on another file.

    MODEL comes from --save-model. Its columns are found in FILE by name.
    """

    def apply(book: "cl.Workbook") -> "cl.Result[object]":
        return cl.load(model).apply(book, table=table, timeout=timeout)

    run_verb(apply, source, output, models=[model], sql=sql)
