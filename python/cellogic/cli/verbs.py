"""What all verbs share: a command gives `run_verb` a call on the facade, and gets the same files, report and JSON."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, cast

import click

import cellogic as cl
from cellogic.cells.wording import counted
from cellogic.cli import frames, options, terminal
from cellogic.cli.reading import Input, reads
from cellogic.cli.watching import watch
from cellogic.cli.writing import Output, writes

SHOWN_DOUBTS = 3

gives_result = options.together(
    writes("An .xlsx file gets the marked workbook; .csv, .parquet or - (standard output) the resulting rows."),
    click.option("--recipe", metavar="FILE", help="Add this step to a recipe, for `cellogic apply`."),
    click.option("--watch", is_flag=True, help="Run again, and refresh OUT, each time that FILE is saved."),
    options.timeout,
    reads,
)
saves_model: options.Decorator = click.option(
    "--save-model", metavar="MODEL", help="Save the learned program, for `cellogic apply`."
)


def plots(what: str) -> options.Decorator:
    return click.option("--plot", metavar="FILE", help=f"Draw {what} in a .png, .svg or .pdf file.")


class Extra(NamedTuple):
    """What a verb's result has besides the usual: more keys for the JSON, and more for people to read."""

    as_json: Callable[[Any], dict[str, object]]
    show: Callable[[Any], None]


def run_verb(
    verb: Callable[["cl.Workbook"], "cl.Result[Any]"],
    source: Input,
    output: Output,
    *,
    save_model: str | None = None,
    plot: str | None = None,
    models: Sequence[str] = (),
    sql: bool = False,
    extra: Extra | None = None,
    asks: bool = False,
    for_engines: bool = True,
) -> "cl.Result[Any]":
    """`models` are the files that the verb reads besides its input. One that `asks` questions gets no spinner.

    Without `for_engines`, no engine is started until the verb calls for one.
    """
    if output.watch:
        if output.recipe:
            raise click.UsageError("--watch would add a step to the recipe at each save. Leave out one of them.")
        given: dict[str, Any] = {"save_model": save_model, "plot": plot, "models": models, "sql": sql, "extra": extra}
        watch(
            source.file,
            output.path,
            lambda: run_verb(verb, source, replace(output, watch=False, written=[], notes=[]), **given, asks=asks),
        )
    book = source.read(for_engines=for_engines)
    output.check(book, models=models, other_output=save_model)
    earlier = _recipe_so_far(output, book, save_model)
    with nullcontext() if asks else terminal.progress("Applying the model" if models else "Learning"):
        result = verb(book)
        if plot:
            cast("Any", result).plot(plot)
            output.written.append(plot)
        doubts = result.doubts
    model, table = result.model, result.table
    frame, kept = frames.unguessed(result.frame, table)
    lines = table.lines[frame.index].tolist() if table is not None else None
    program = {"english": model.explain(), "prolog": model.prolog} | ({"sql": _sql(model)} if sql else {})

    if output.holds_workbook:
        with terminal.progress("Marking the workbook"):
            marked = result.workbook
        output.save(marked)
    elif output.path is not None:
        output.save_frame(model.verb, frame)
    if save_model:
        model.save(save_model)
        output.written.append(save_model)
    if output.recipe:
        cl.Recipe([*earlier, result]).save(output.recipe)
        output.written.append(output.recipe)

    notes = [*result.notes, *kept]
    if output.as_json:
        terminal.print_json(
            {"verb": model.verb, "status": result.status, **program, **frames.as_json(frame), "sheet_rows": lines}
            | {"doubts": [{"cell": doubt.cell, "reason": doubt.reason} for doubt in doubts]}
            | (extra.as_json(result) if extra else {})
            | {"notes": [*notes, *output.notes], "written": output.written}
        )
        return result
    with output.report():
        _show_program(program, result.status, notes)
        terminal.say(counted(len(frame), "row"), style="bold")
        frames.preview(frame, lines=lines)
        terminal.say()
        if extra:
            extra.show(result)
        _show_doubts(doubts)
        if output.path is None:
            terminal.say(f"{'No result' if save_model else 'Nothing'} was written. Add -o OUT.xlsx to save the result.")
    return result


def _recipe_so_far(output: Output, book: "cl.Workbook", save_model: str | None) -> list["cl.Model"]:
    """Read before the work, so that a file that is no recipe is refused at once and never replaced."""
    if not output.recipe:
        return []
    output.check(book, models=[save_model] if save_model else [], other_output=output.recipe)
    return [cl.load(output.recipe)] if Path(output.recipe).exists() else []


def _sql(model: Any) -> str:
    if not hasattr(model, "sql"):
        raise cl.BadInput(f"A {model.verb} model has no SQL. Leave out --sql.")
    return str(model.sql)


def _show_program(program: dict[str, str], status: str, notes: list[str]) -> None:
    terminal.section("Rule", program["english"])
    terminal.section("Prolog", program["prolog"], style="cyan")
    if "sql" in program:
        terminal.section("SQL", program["sql"], style="cyan")
    if status == "cut short":
        terminal.section("Cut short", "This is the best found in the time. Raise --timeout.", style="yellow")
    if notes:
        terminal.section("Notes", "\n".join(map(terminal.printable, notes)))


def _show_doubts(doubts: Sequence["cl.Doubt"]) -> None:
    lines = [terminal.printable(f"{doubt.cell}: {doubt.reason}") for doubt in doubts[:SHOWN_DOUBTS]]
    if rest := len(doubts) - len(lines):
        lines.append(f"... and {rest:,} more (--json lists them all)")
    if lines:
        terminal.section("Worth a look", "\n".join(lines), style="yellow")
