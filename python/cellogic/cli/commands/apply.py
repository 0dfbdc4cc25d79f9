import click

import cellogic as cl
from cellogic.cli import options
from cellogic.cli.commands.transform import background_option, in_place_of
from cellogic.cli.reading import Input
from cellogic.cli.verbs import gives_result, run_verb
from cellogic.cli.writing import Output


@click.command("apply")
@click.argument("model")
@options.table
@click.option("--sql", is_flag=True, help="Show a selection's rule as SQL too.")
@background_option
@gives_result
def command(
    model: str, source: Input, output: Output, table: str | None, sql: bool, background: str | None, timeout: float
) -> None:
    """Run a saved model on another file.

    MODEL comes from --save-model. Its columns are found in FILE by name.
    """
    from cellogic.engines import warm_up

    warm_up()  # Prolog starts while pandas is imported
    loaded = cl.load(model, background=background)
    if loaded.verb == "extract":
        raise cl.BadInput(f"{model} reads a text and not a table. Run it with `cellogic extract FILE --model {model}`.")

    def apply(book: "cl.Workbook") -> "cl.Result[object]":
        return loaded.apply(book, table=table, timeout=timeout)

    output = in_place_of(source, output) if loaded.verb == "transform" else output
    run_verb(apply, source, output, models=[model, *filter(None, [background])], sql=sql)
