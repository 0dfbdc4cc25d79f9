import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

import click

import cellogic as cl
from cellogic.cli import options, terminal
from cellogic.cli.commands import augment, cluster, complete, predict, wrangle
from cellogic.cli.commands.check import run_check
from cellogic.cli.commands.extract import TextInput
from cellogic.cli.graph_options import MIXING
from cellogic.cli.reading import Input
from cellogic.cli.verbs import gives_result, run_verb, saves_model
from cellogic.cli.writing import Output

if TYPE_CHECKING:
    from cellogic.tasks.suggest.suggestion import Suggestion

_EXTRAS = {
    "augment": augment.extra(),
    "blocks": MIXING,
    "cluster": cluster.EXTRA,
    "communities": MIXING,
    "complete": complete.EXTRA,
    "predict": predict.EXTRA,
    "wrangle": wrangle.EXTRA,
}


@dataclass(frozen=True)
class _Opened(Input):
    """A file that has been read for its suggestions, and need not be read again to run one."""

    book: "cl.Workbook" = field(kw_only=True)

    def read(self, *, for_engines: bool = False) -> "cl.Workbook":
        return self.book


def _forget(context: click.Context, _option: click.Parameter, is_given: bool) -> None:
    if is_given:
        from cellogic.tasks.suggest import habits

        habits.forget()
        terminal.say("The suggestions that you took are forgotten.")
        context.exit()


@click.command("suggest")
@options.table
@click.option("--run", "runs", is_flag=True, help="Run the clear winner, or ask. `cellogic FILE` does the same.")
@click.option("--take", metavar="VERB", help="Run this suggestion, by its verb or number, and remember the choice.")
@click.option(
    "--forget", is_flag=True, is_eager=True, expose_value=False, callback=_forget, help="Forget the choices so far."
)
@click.option("--sql", is_flag=True, help="Show a selection or a join as SQL too.")
@saves_model
@gives_result
def command(
    source: Input,
    output: Output,
    table: str | None,
    runs: bool,
    take: str | None,
    sql: bool,
    save_model: str | None,
    timeout: float,
) -> None:
    """Rank what a file and its colors call for.

    The suggestions that you take are counted, on this machine only, and rank higher the next time.
    """
    runs = runs or take is not None
    if not runs and (output.path or output.recipe or output.watch or save_model):
        raise click.UsageError("A list of suggestions writes no file. Add --run or --take to run one.")
    is_log = source.file.lower().endswith(".log")
    source = TextInput(**asdict(source)) if is_log else source
    book = source.read(for_engines=runs)
    output.check(book, other_output=save_model)
    found = cl.suggest(source.file if is_log else book, table)

    from cellogic.tasks.suggest.suggestion import clear_winner

    clear = clear_winner(found)
    if not runs:
        if output.as_json:
            shown = [{key: value for key, value in asdict(each).items() if key != "situation"} for each in found]
            terminal.print_json({"suggestions": shown, "clear": clear and clear.verb})
        else:
            _show(found)
            terminal.say("\nRun one with --take VERB." if found else _NOTHING)
        return
    chosen = _named(found, take) if take is not None else clear or _asked(found, output)
    with redirect_stdout(sys.stderr if output.as_json or output.path == "-" else sys.stdout):
        terminal.section(f"Running {chosen.verb}", "\n".join(_lines(chosen)))
    # What ran unasked was no choice, and counting it would only confirm itself.
    is_uncounted = take is not None or not clear

    def run(book: "cl.Workbook") -> "cl.Result[object]":
        nonlocal is_uncounted
        result = chosen.run(source.file if is_log else book, timeout=timeout)
        if is_uncounted:
            chosen.taken()
            is_uncounted = False
        return result

    source = source if output.watch else _Opened(**asdict(source), book=book)
    if chosen.verb == "check":
        click.get_current_context().exit(run_check(run, source, output, save_model=save_model))
    run_verb(run, source, output, save_model=save_model, sql=sql, extra=_EXTRAS.get(chosen.verb))


_NOTHING = "There is nothing to suggest. `cellogic tables` shows what was read."


def _lines(suggestion: "Suggestion") -> list[str]:
    lines = [suggestion.reason]
    if suggestion.sketch:
        colors = "; ".join(f"{color} {', '.join(cells)}" for color, cells in suggestion.sketch.items())
        lines.append(f"Sketch: {colors}")
    lines += [f"Example: {', '.join(record)}" for record in suggestion.arguments.get("example", ())]
    return list(map(terminal.printable, lines))


def _show(found: Sequence["Suggestion"]) -> None:
    for number, each in enumerate(found, start=1):
        terminal.say(f"{number}. {each.verb} ({each.score:.2f})", style="bold")
        terminal.say("\n".join(_lines(each)), indent=3)


def _named(found: Sequence["Suggestion"], name: str) -> "Suggestion":
    for number, each in enumerate(found, start=1):
        if name.strip().lower() in (each.verb, str(number)):
            return each
    verbs = ", ".join(each.verb for each in found)
    raise cl.BadInput(f"{name!r} is not among the suggestions, which are: {verbs}." if found else _NOTHING)


def _asked(found: Sequence["Suggestion"], output: Output) -> "Suggestion":
    if not found:
        raise cl.BadInput(_NOTHING)
    if not output.as_json:
        with redirect_stdout(sys.stderr):
            _show(found)
    if output.as_json or not sys.stdin.isatty():
        verbs = ", ".join(each.verb for each in found)
        raise cl.BadInput(f"No suggestion is a clear winner. Choose with --take VERB from: {verbs}.")
    answers = click.Choice([*map(str, range(1, len(found) + 1)), *(each.verb for each in found)], case_sensitive=False)
    return _named(found, click.prompt("Which one?", "1", type=answers, show_choices=False, err=True))
