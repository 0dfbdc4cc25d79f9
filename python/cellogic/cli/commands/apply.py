import click

import cellogic as cl
from cellogic.cli.reading import Input
from cellogic.cli.verbs import gives_result, run_verb
from cellogic.cli.writing import Output


@click.command("apply")
@click.argument("model")
@click.option("--sql", is_flag=True, help="Show a selection's rule as SQL too.")
@gives_result
def command(model: str, source: Input, output: Output, sql: bool, timeout: float) -> None:
    """Run a saved model on another file.

    MODEL comes from --save-model. Its columns are found in FILE by name.
    """
    run_verb(lambda book: cl.load(model).apply(book, timeout=timeout), source, output, models=[model], sql=sql)
