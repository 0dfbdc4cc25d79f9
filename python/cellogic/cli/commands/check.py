from collections.abc import Callable
from typing import Any

import click

import cellogic as cl
from cellogic.cli.commands.formulas import sketch_options
from cellogic.cli.reading import Input
from cellogic.cli.verbs import gives_result, run_verb, saves_model
from cellogic.cli.writing import Output

VIOLATED = 3  # 1 is a refusal and 2 a mistake in the command


def run_check(verb: Callable[["cl.Workbook"], "cl.Result[Any]"], source: Input, output: Output, **how: Any) -> int:
    """Like `run_verb`, and gives the exit status."""
    return VIOLATED if len(run_verb(verb, source, output, **how).frame) else 0


@click.command("check")
@click.option(
    "--model", metavar="MODEL", help="Check against a saved model of `check` or `formulas`, and learn nothing."
)
@sketch_options
@saves_model
@gives_result
def command(
    source: Input,
    output: Output,
    model: str | None,
    target: list[str],
    inputs: list[str],
    save_model: str | None,
    **others: Any,
) -> None:
    """Learn what nearly holds, and list the cells that break it.

    The exit status is 3 if any cell of FILE breaks a rule.
    """
    if model and (target or inputs):
        raise click.UsageError("A saved model has its targets and inputs already. Leave out --target and --inputs.")

    def check(book: "cl.Workbook") -> "cl.Result[Any]":
        if model:
            return _audit(model).apply(book, **others)  # type: ignore[no-any-return]
        return cl.check(book, target=target or None, inputs=inputs or None, **others)

    status = run_check(check, source, output, save_model=save_model, models=[model] if model else [])
    click.get_current_context().exit(status)


def _audit(path: str) -> Any:
    from cellogic.tasks.formulas.audit import Audit
    from cellogic.tasks.formulas.model import Formulas

    loaded = cl.load(path)
    if isinstance(loaded, Formulas):
        return Audit([rule for rule in loaded.rules if rule.where != "some_cells"])
    if not isinstance(loaded, Audit):
        raise cl.BadInput(f"{path} is a {loaded.verb} model, which checks nothing. Run it with `cellogic apply`.")
    return loaded
