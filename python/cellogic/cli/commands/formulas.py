from typing import Any

import click

import cellogic as cl
from cellogic.cli import options
from cellogic.cli.reading import Input
from cellogic.cli.verbs import gives_result, run_verb, saves_model
from cellogic.cli.writing import Output

sketch_options = options.together(
    options.table,
    options.names("--target", "The columns to explain, as if they were blue."),
    options.names("--inputs", "The columns to explain them by, as if they were green."),
    options.rows("--leave-out", "Sheet rows or cells to take as red, such as 2,5,7-9 or 'sales!A2'."),
)


@click.command("formulas")
@sketch_options
@saves_model
@gives_result
def command(
    source: Input, output: Output, target: list[str], inputs: list[str], save_model: str | None, **others: Any
) -> None:
    """Find the formulas behind plain values, and make them live.

    No value of FILE changes. Only an .xlsx file can hold the formulas.
    """

    def formulas(book: "cl.Workbook") -> "cl.Result[object]":
        result = cl.formulas(book, target=target or None, inputs=inputs or None, **others)
        if output.path is not None and not output.holds_workbook:
            result.notes.append(f"{output.path} holds only values. Write to an .xlsx file to keep the formulas.")
        return result

    run_verb(formulas, source, output, save_model=save_model)
