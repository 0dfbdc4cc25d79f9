"""The FILE argument of every command, and the options that say how to read it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

import click

import cellogic as cl
from cellogic.cli import options, terminal
from cellogic.cli.preloading import import_core

if TYPE_CHECKING:
    from cellogic.core.kb import KnowledgeBase


@dataclass(frozen=True)
class Input:
    file: str
    ranges: tuple[str, ...]
    header: bool | None
    dayfirst: bool | None
    decimal: str | None
    separator: str | None
    encoding: str | None
    link: tuple[tuple[str, str], ...]
    unlink: tuple[str, ...]

    def read(self, *, for_engines: bool = False) -> "cl.Workbook":
        """With `for_engines`, Prolog starts on another core while pandas is imported and the file is read."""
        if for_engines:
            from cellogic.engines import warm_up

            warm_up()
        import_core()
        settings = {name: value for name, value in asdict(self).items() if name not in {"file", "link", "unlink"}}
        if self.file == "-":  # no spinner over what a person may be typing
            book = cl.read(self.file, **settings)
        else:
            with terminal.progress(f"Reading {self.file}"):
                book = cl.read(self.file, **settings)
        for child in self.unlink:
            book = book.unlink(child)
        for child, parent in self.link:
            book = book.link(child, parent)
        return book


def knowledge_base(book: "cl.Workbook", models: Sequence[str]) -> "KnowledgeBase":
    with terminal.progress("Loading the tables"):
        base = cl.kb(book)
        for path in models:
            base = base.add(cl.load(path))
    return base


reads = options.bundled(
    "source",
    Input,
    click.argument("file"),
    click.option("--range", "ranges", metavar="CELLS", multiple=True, help="A table's place, such as 'sales!B4:F90'."),
    click.option("--header/--no-header", default=None, help="Whether tables start with a header row."),
    click.option("--dayfirst/--monthfirst", default=None, help="How to read a date such as 03/04/2024."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--separator", metavar="CHARACTER", help="What separates a text file's cells, such as ';' or tab."),
    click.option("--encoding", metavar="NAME", help="A text file's encoding, such as cp1252."),
    click.option("--link", nargs=2, metavar="FROM TO", multiple=True, help="Add a foreign key. Both are table.column."),
    click.option("--unlink", metavar="FROM", multiple=True, help="Drop the foreign key found on this table.column."),
)
