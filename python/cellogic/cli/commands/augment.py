from typing import Any

import click

import cellogic as cl
from cellogic.cli import options, terminal
from cellogic.cli.reading import Input
from cellogic.cli.verbs import Extra, gives_result, plots, run_verb, saves_model
from cellogic.cli.writing import Output

_SHOWN = 12  # tables and features, without --explain


def _pairs(flag: str, help: str) -> options.Decorator:
    return click.option(flag, nargs=2, multiple=True, metavar="TABLE.COLUMN TABLE.COLUMN", help=help)


def _repeated(flag: str, metavar: str, help: str) -> options.Decorator:
    return click.option(flag, multiple=True, metavar=metavar, help=f"{help} May be repeated.")


def _edited(result: Any, edits: dict[str, Any]) -> Any:
    """Relationships come first, then paths, the tree and features, since each decides what the next has to name."""
    for pair in edits["relate"]:
        result = result.add_relationship(*pair)
    for pair in edits["unrelate"]:
        result = result.remove_relationship(*pair)
    for scored in edits["rescore"]:
        result = result.rescore(*scored)
    for path in edits["add_path"]:
        result = result.add_path(*options.parse_names(path))
    for name in edits["remove_path"]:
        result = result.remove_path(name)
    if edits["tree"] > 1:
        if edits["tree"] > len(result.trees):
            raise cl.BadInput(f"There is no tree {edits['tree']}: the last is {len(result.trees)}.")
        result = result.trees[edits["tree"] - 1]
    return result.keep(*edits["keep"]).drop(*edits["drop"])


def extra(explain: bool = False) -> Extra:
    def show(result: Any) -> None:
        most = len(result.steps) + len(result.features) if explain else _SHOWN
        for title, lines in result.sections(most).items():
            if lines:
                terminal.section(title, "\n".join(map(terminal.printable, lines)))

    return Extra(lambda result: {"search": result.data}, show)


@click.command("augment")
@click.option("--base", "--table", metavar="NAME", help="The table to add columns to, if several have the target.")
@click.option("--target", metavar="COLUMN", help="The column to predict, in place of a blue one.")
@options.names("--barred", "Tables and columns that must not enter, such as payroll,people.gender.")
@click.option("--top", type=click.IntRange(1), default=3, show_default=True, help="How many trees to score.")
@click.option("--selection", type=click.Choice(["gain", "mrmr", "spearman"]), help="How features are chosen.")
@click.option("--threshold", type=click.FloatRange(0, 1), help="The least score of a relationship.")
@click.option("--min-match", type=click.FloatRange(0, 1), help="The least share of rows that must get a value.")
@click.option("--depth", type=click.IntRange(1), help="The most joins on one path.")
@click.option("--max-columns", type=click.IntRange(1), help="The most columns to add.")
@click.option("--max-per-table", type=click.IntRange(1), help="The most columns to take from one table.")
@_pairs("--relate", "Add a relationship.")
@_pairs("--unrelate", "Remove a relationship.")
@click.option("--rescore", type=(str, str, float), multiple=True, metavar="ONE OTHER SCORE", help="Rescore one.")
@_repeated("--add-path", "TABLES", "Join these in turn, such as shops,towns.")
@_repeated("--remove-path", "TABLE", "Do not join this table.")
@click.option("--tree", type=click.IntRange(1), default=1, metavar="N", help="Give tree N, in place of the first.")
@_repeated("--keep", "FEATURE", "Add this feature, such as shops.seats.")
@_repeated("--drop", "FEATURE", "Leave this feature out.")
@click.option("--explain", is_flag=True, help="Give the reason for every table and feature.")
@plots("the graph and the trees")
@click.option("--sql", is_flag=True, help="Show the join as SQL too.")
@saves_model
@gives_result
def command(
    source: Input, output: Output, explain: bool, plot: str | None, sql: bool, save_model: str | None, **given: Any
) -> None:
    """Add the columns of other tables that help to predict a target.

    FILE is a workbook, a folder or a database. Its blue column is the target, and red columns and tables are barred.
    """
    names = "relate", "unrelate", "rescore", "add_path", "remove_path", "tree", "keep", "drop"
    edits = {name: given.pop(name) for name in names}

    def augment(book: "cl.Workbook") -> "cl.Result[object]":
        result = _edited(cl.augment(book, **{name: value for name, value in given.items() if value is not None}), edits)
        result.sections()  # the scores take longest, so they are worked out under the spinner
        found: cl.Result[object] = result
        return found

    run_verb(
        augment, source, output, save_model=save_model, plot=plot, sql=sql, extra=extra(explain), for_engines=False
    )
