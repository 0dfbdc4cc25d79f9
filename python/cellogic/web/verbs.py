"""How each verb is put to a person who writes no code: its name, its sketch, its options and its hints."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Kind = Literal["column", "columns", "count", "number", "choice", "switch", "rows", "names", "text"]
Slot = Literal["row", "column", "columns", "number", "name"]
REPLAY = "replay"


class Option(NamedTuple):
    key: str  # the verb's keyword
    label: str
    kind: Kind
    choices: tuple[str, ...] = ()
    is_main: bool = False  # shown without opening "Options"


class Hint(NamedTuple):
    name: str  # of the Prolog term
    title: str
    slots: Mapping[str, Slot]  # its arguments, by label


@dataclass(frozen=True)
class Verb:
    title: str
    how: str
    roles: Mapping[str, str] = field(default_factory=dict)  # what each color means
    options: tuple[Option, ...] = ()
    hints: tuple[Hint, ...] = ()
    takes_table: bool = True  # is told which table is meant; the others find that from the sketch
    asks: bool = False


_PAIR: dict[str, Slot] = {"Row": "row", "Other row": "row"}
_COLUMNS: dict[str, Slot] = {"Column": "column", "Other column": "column"}
_NODES: dict[str, Slot] = {"Node": "name", "Other node": "name"}
_GROUP_HINTS = (
    Hint("size", "Every group has so many rows", {"At least": "number", "At most": "number"}),
    Hint("balance", "A column is spread evenly", {"Column": "column", "Tolerance": "number"}),
    Hint("diameter", "Values in a group stay close", {"Column": "column", "Widest gap": "number"}),
)
_ROLES = {"blue": "the columns to work out", "green": "the columns to use", "red": "rows to leave out"}
_K = Option("k", "Number of groups", "count")
_INPUTS = Option("inputs", "Columns to use", "columns")
_TARGETS = Option("target", "Columns to work out", "columns")
_EDGES = Option("edges", "Columns of the two ends, and the weight", "columns")
TIMEOUT = Option("timeout", "Time limit in seconds (60)", "number")

VERBS = {
    "wrangle": Verb(
        "Tidy a layout",
        "Give one color to the cells that belong in one row of the tidy table, and another color to those of a second.",
        options=(
            Option("example", "Or type tidy rows, with commas", "rows"),
            Option("exact", "These are all the rows", "switch"),
        ),
        takes_table=False,
    ),
    "transform": Verb(
        "Fill by example",
        "Type one or two answers in an empty column. Type over a wrong answer to correct the rule.",
        {"blue": "the column to fill", "green": "the columns to use"},
        (Option("target", "Column to fill", "column"), _INPUTS),
    ),
    "select": Verb(
        "Select rows",
        "Paint a few rows that you want, and a few that you do not.",
        {"blue": "wanted", "red": "not wanted"},
        (Option("columns", "Columns to show", "columns"),),
        takes_table=False,
    ),
    "extract": Verb(
        "Extract from text",
        "Type the first two records of the text, one on each line, with commas between their values.",
        options=(
            Option("example", "First records", "rows", is_main=True),
            Option("columns", "Column names, with commas", "names", is_main=True),
            Option("text", "Text, in place of the open file", "text"),
        ),
        takes_table=False,
    ),
    "formulas": Verb("Find formulas", "Recovers the formulas behind plain values.", _ROLES, (_TARGETS, _INPUTS)),
    "check": Verb("Check for errors", "Finds the cells that break the table's own rules.", _ROLES, (_TARGETS, _INPUTS)),
    "complete": Verb(
        "Fill the gaps",
        "Fills empty cells: exactly where a formula says so, and else with the likeliest value.",
        _ROLES,
        (_TARGETS, _INPUTS),
        (
            Hint("stronger", "One row scores higher than another", _PAIR),
            Hint("related", "Two columns measure much the same", _COLUMNS),
        ),
    ),
    "predict": Verb(
        "Predict a column",
        "Learns from the rows that have a value, and fills the others.",
        _ROLES,
        (
            Option("target", "Column to predict", "column"),
            _INPUTS,
            Option("kind", "Its values are of this kind", "choice", ("number", "category")),
            Option("confidence", "Confidence of the ranges (0.8)", "number"),
        ),
        (
            Hint("raises", "A column raises the answer", {"Column": "column"}),
            Hint("lowers", "A column lowers the answer", {"Column": "column"}),
            Hint("matters_more", "One column matters more than another", _COLUMNS),
            Hint("same_direction", "Two columns act the same way", _COLUMNS),
            Hint("between", "A row's value lies in a range", {"Row": "row", "From": "number", "To": "number"}),
            Hint("greater", "One row's value is above another's", _PAIR),
            Hint("closer", "A row is nearer to one than another", {"Row": "row", "Near": "row", "Far": "row"}),
            Hint("within", "Two rows differ little", {**_PAIR, "At most": "number"}),
        ),
        asks=True,
    ),
    "cluster": Verb(
        "Cluster rows",
        "Paint a few rows of each kind, with one color for each kind.",
        options=(_K, Option("columns", "Columns that count", "columns"), Option("start", "Start from", "column")),
        hints=(
            Hint("must_link", "Two rows belong together", _PAIR),
            Hint("cannot_link", "Two rows belong apart", _PAIR),
            *_GROUP_HINTS,
            Hint(
                "density",
                "Every row has others like it",
                {"Others": "number", "Shared columns": "number", "Among": "columns"},
            ),
        ),
        asks=True,
    ),
    "communities": Verb(
        "Find communities",
        "Splits a network into groups with few ties between them. Paint nodes that belong together in one color.",
        options=(_K, _EDGES),
        hints=(
            Hint("must_link", "Two nodes belong together", _NODES),
            Hint("cannot_link", "Two nodes belong apart", _NODES),
            *_GROUP_HINTS,
        ),
    ),
    "blocks": Verb(
        "Find blocks",
        "Splits a network into groups of nodes with like ties. Paint nodes that belong together in one color.",
        options=(
            _K,
            Option("shape", "Shape", "choice", ("ring", "hierarchy", "stick", "star", "core-periphery")),
            _EDGES,
            Option("positions", "Columns that say where a node lies", "columns"),
        ),
    ),
    "patterns": Verb(
        "Find patterns",
        "Describes most rows with a few short patterns.",
        {"green": "the columns to use"},
        (
            Option("k", "Number of patterns (3)", "count", is_main=True),
            Option("coverage", "Share of rows to cover (0.9)", "number"),
            Option("overlap", "Share that may fit two patterns (0)", "number"),
            _INPUTS,
        ),
    ),
    "outliers": Verb(
        "Explain outliers",
        "Paint the rows that look abnormal, and learn what sets them apart.",
        {"red": "abnormal rows", "green": "the columns to use"},
        (
            _INPUTS,
            Option("budget", "Normal rows that may be set aside", "count"),
            Option("subspaces", "Sets of columns (1 or 2)", "count"),
        ),
    ),
    "augment": Verb(
        "Join other tables",
        "Adds those columns of the other sheets that help to predict a target.",
        {"blue": "the column to predict", "red": "columns and tables to keep out"},
        (
            Option("target", "Column to predict", "column"),
            Option("max_columns", "Most columns to add", "count"),
            Option("top", "Number of join trees (3)", "count"),
            Option("selection", "Choose columns by", "choice", ("gain", "mrmr", "spearman")),
        ),
        takes_table=False,
    ),
    REPLAY: Verb(
        "Replay a recipe", "Open or drop a recipe (.pl) to run its steps on this workbook.", takes_table=False
    ),
}
