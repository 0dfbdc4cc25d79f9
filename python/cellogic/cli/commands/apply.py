from typing import Any

import click

import cellogic as cl
from cellogic.cli import options
from cellogic.cli.commands import complete, predict, wrangle
from cellogic.cli.commands.check import run_check
from cellogic.cli.commands.extract import TextInput
from cellogic.cli.commands.transform import background_option, in_place_of
from cellogic.cli.parts import Parts, in_parts, run_in_parts
from cellogic.cli.reading import Input
from cellogic.cli.verbs import gives_result, run_verb
from cellogic.cli.writing import Output

_EXTRAS = {"complete": complete.EXTRA, "predict": predict.EXTRA, "wrangle": wrangle.EXTRA}


@click.command("apply")
@click.argument("model")
@options.table
@wrangle.sheet_option
@click.option("--sql", is_flag=True, help="Show a selection's rule as SQL too.")
@background_option
@in_parts
@gives_result
def command(
    model: str,
    source: Input,
    output: Output,
    parts: Parts,
    table: str | None,
    sheet: str | None,
    sql: bool,
    background: str | None,
    timeout: float,
) -> None:
    """Run a saved model or recipe on another file.

    MODEL comes from --save-model or --recipe. Its columns are found in FILE by name. For a model of `extract`,
    FILE is a text. For a table in parts, FILE is a pattern such as 'parts/*.parquet', and OUT a folder.
    """
    from cellogic.engines import warm_up

    warm_up()  # Prolog starts while pandas is imported
    loaded = cl.load(model, background=background)
    models = [model, *filter(None, [background])]
    if parts.are_meant(source, output):
        click.get_current_context().exit(run_in_parts(loaded, source, output, parts, models=models, timeout=timeout))
    steps = [step.model for step in loaded.steps] if isinstance(loaded, cl.Recipe) else [loaded]
    first = steps[0]
    if first.verb == "extract":
        source = TextInput(**vars(source))

    reshapes = first.verb == "wrangle"
    if sheet is not None and not reshapes:
        raise cl.BadInput(f"A {first.verb} model works on a table. Name it with --table, and leave out --sheet.")
    where = {"table": table} | ({"sheet": sheet} if reshapes else {})

    def apply(book: "cl.Workbook") -> "cl.Result[object]":
        data: Any = source.document() if isinstance(source, TextInput) else book
        return loaded.apply(data, **where, timeout=timeout)

    if steps[-1].verb == "check":
        click.get_current_context().exit(run_check(apply, source, output, models=[model], sql=sql))
    output = in_place_of(source, output) if loaded.verb == "transform" else output
    run_verb(apply, source, output, models=models, sql=sql, extra=_EXTRAS.get(loaded.verb))
