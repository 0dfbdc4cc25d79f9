import io
from contextlib import redirect_stdout

import click

from cellogic.cells.wording import counted
from cellogic.cli import frames, options, terminal
from cellogic.cli.reading import Input, knowledge_base, reads
from cellogic.cli.writing import Output, writes

SHOWN_ANSWERS = 50


@click.command("query")
@options.rules
@click.option("--limit", metavar="N", type=click.IntRange(1), help="Stop after this many answers.")
@writes("Save all answers as .xlsx, .csv or .parquet, or print them as CSV with -.")
@options.timeout
@reads
@click.argument("goal")
def command(
    source: Input, goal: str, output: Output, rules: tuple[str, ...], limit: int | None, timeout: float
) -> None:
    """Answer a Prolog goal about a file's tables.

    Each table is a predicate whose first argument is the sheet row, so GOAL may be "sales(Row, Flavor, 'Rome', _, _)".
    """
    book = source.read(for_engines=True)
    output.check(book, models=rules)
    base = knowledge_base(book, rules)
    with terminal.progress("Answering"), redirect_stdout(io.StringIO()) as printed:
        answers = base.query(goal, timeout=timeout, limit=limit)
    if output.path is not None:
        if answers.columns.empty:
            raise click.UsageError("The goal has no variable, so there is nothing to write. Leave out -o.")
        output.save_frame("answers", answers)
    if output.as_json:
        extras = {"holds": len(answers) > 0, "printed": printed.getvalue()}
        terminal.print_json(frames.as_json(answers) | extras | {"notes": output.notes, "written": output.written})
        return
    with output.report():
        if printed.getvalue():
            terminal.say(printed.getvalue().expandtabs())
        if answers.columns.empty:
            terminal.say("true" if len(answers) else "false")
            return
        if output.path is None:
            frames.preview(answers, SHOWN_ANSWERS)
        hint = ". Add `-o -` to print them all." if output.path is None and len(answers) > SHOWN_ANSWERS else ""
        terminal.say(counted(len(answers), "answer") + hint)
