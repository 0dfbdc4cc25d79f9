import re
from pathlib import Path

import click

import cellogic as cl
from cellogic.cli import options
from cellogic.cli.preloading import preload
from cellogic.cli.reading import Input
from cellogic.cli.verbs import gives_result, run_verb, saves_model
from cellogic.cli.writing import STANDARD_OUTPUT, Output

_TEXT_FORMATS = (".csv", ".tsv", ".txt")

background_option: options.Decorator = click.option(
    "--background", metavar="FILE.pl", help="Your own primitives and metarules, in Prolog. The file is run."
)


class _SheetOutput(Output):
    @property
    def holds_workbook(self) -> bool:
        return True


def in_place_of(source: Input, output: Output) -> Output:
    """From text to text, the whole sheet is written, so that every cell that was not filled stays as it was typed."""
    is_text = all(
        p == STANDARD_OUTPUT or Path(p or "").suffix.lower() in _TEXT_FORMATS for p in (source.file, output.path)
    )
    return _SheetOutput(**vars(output)) if is_text else output


def _examples(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> dict[int, list[str]]:
    examples: dict[int, list[str]] = {}
    for text in texts:
        if not (parts := re.fullmatch(r"\s*([0-9]{1,12})\s*=(.*)", text, re.DOTALL)):
            raise click.BadParameter(f"{text!r} is not a sheet row and its answer, such as '2=Lee, A.'.")
        examples.setdefault(int(parts[1]), []).append(parts[2])
    return examples


@click.command("transform")
@options.table
@options.names("--target", "The columns to fill. With --example, they may be new ones.")
@options.names("--inputs", "The columns to fill them from.")
@click.option(
    "--example",
    "examples",
    metavar="ROW=VALUE",
    multiple=True,
    callback=_examples,
    help="The answer on a sheet row. Repeat it for other rows, and for each of several targets.",
)
@click.option("--domain", metavar="NAME", help="The background knowledge to try first, such as dates.")
@background_option
@saves_model
@gives_result
def command(
    source: Input,
    output: Output,
    table: str | None,
    target: list[str],
    inputs: list[str],
    examples: dict[int, list[str]],
    domain: str | None,
    background: str | None,
    save_model: str | None,
    timeout: float,
) -> None:
    """Learn a column from an example or two, and fill the rest.

    The filled cells of a partly filled column of FILE are the examples.
    """
    wait_for_prolog = preload("synthesis/requests")

    def transform(book: "cl.Workbook") -> "cl.Result[object]":
        output.check(book, models=[background] if background else (), other_output=save_model)
        wait_for_prolog()
        return cl.transform(
            book,
            target or None,
            inputs=inputs or None,
            examples=examples or None,
            table=table,
            domain=domain,
            background=background,
            timeout=timeout,
        )

    run_verb(transform, source, in_place_of(source, output), save_model=save_model)
