"""The -o option: where a command's result goes, and the guard that keeps it off the input."""

import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import click

import cellogic as cl
from cellogic.cli import options, terminal

if TYPE_CHECKING:
    import pandas as pd

STANDARD_OUTPUT = "-"
_WORKBOOK_FORMATS = (".xlsx", ".xlsm")


@dataclass
class Output:
    path: str | None
    as_json: bool
    overwrite: bool | None = None  # None where the command writes no cells, and so may never replace its input
    raw: bool = False
    recipe: str | None = None
    watch: bool = False
    written: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.path == "":
            raise click.UsageError("The name after -o is empty.")
        if self.as_json and self.path == STANDARD_OUTPUT:
            raise click.UsageError("--json and `-o -` both need standard output. Give one of them.")

    @property
    def holds_workbook(self) -> bool:
        return str(self.path).lower().endswith(_WORKBOOK_FORMATS)

    def check(self, book: "cl.Workbook", *, models: Sequence[str] = (), other_output: str | None = None) -> None:
        """Refuse, before any long work, to write over an input, twice to one file, or into a missing folder."""
        if other_output == STANDARD_OUTPUT:
            raise click.UsageError("A model is saved to a file, not to standard output.")
        inputs = [*(book.source.paths if book.source else ()), *map(Path, models)]
        targets = [Path(path) for path in (self.path, other_output) if path not in (None, STANDARD_OUTPUT)]
        if len({target.resolve() for target in targets}) < len(targets):
            raise cl.BadInput(f"{self.path} is named for two outputs. Give each a file of its own.")
        for target in targets:
            if not target.parent.is_dir():
                raise cl.BadInput(f"Cannot write {target}: there is no folder {target.parent}.")
            if target.exists() and any(path.exists() and target.samefile(path) for path in inputs):
                if self.overwrite is None or (other_output and target == Path(other_output)):
                    raise cl.BadInput(f"{target} is the input. Write to another file.")
                if not self.overwrite:
                    raise cl.BadInput(f"{target} is the input. Write to another file, or add --overwrite.")

    @contextmanager
    def file(self, suffix: str) -> Iterator[Path]:
        """The path to write. For standard output it is a scratch file with this suffix, which is then printed."""
        assert self.path is not None
        if self.path != STANDARD_OUTPUT:
            with terminal.progress(f"Writing {self.path}"):
                yield Path(self.path)
            self.written.append(self.path)
            return
        with tempfile.TemporaryDirectory() as folder:
            yield (scratch := Path(folder, "output").with_suffix(suffix))
            if scratch.is_dir():
                raise cl.BadInput("Standard output takes one table, and there are several. Write to an .xlsx file.")
            with scratch.open("rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)
            sys.stdout.buffer.flush()

    def save(self, book: "cl.Workbook") -> None:
        with self.file(".csv") as path:
            self.notes += book.save(path, overwrite=bool(self.overwrite), raw=self.raw)

    def save_frame(self, name: str, frame: "pd.DataFrame") -> None:
        if self.path != STANDARD_OUTPUT and Path(str(self.path)).is_dir():  # a file in it may be the input
            raise cl.BadInput(f"{self.path} is a folder. Name a file, such as {Path(str(self.path), 'out.csv')}.")
        self.save(cl.Workbook({name: frame}))

    @contextmanager
    def report(self) -> Iterator[None]:
        """Print for people, and end with what was written. Where data took standard output, use standard error."""
        with redirect_stdout(sys.stderr if self.path == STANDARD_OUTPUT else sys.stdout):
            yield
            for note in self.notes:
                terminal.say(note, style="yellow")
            for path in self.written:
                terminal.say(f"Wrote {path}", style="green")

    def finish(self) -> None:
        """The whole report of a command that only writes."""
        if self.as_json:
            terminal.print_json({"written": self.written, "notes": self.notes})
        else:
            with self.report():
                pass


def writes(help: str, *, required: bool = False, cells: bool = True) -> options.Decorator:
    """Pass the command an `output`. Only one that writes `cells` has a use for --overwrite and --raw."""
    overwrite = click.option("--overwrite", is_flag=True, help="Allow OUT to be the input file.")
    raw = click.option("--raw", is_flag=True, help="In CSV, write text as it is even where a spreadsheet would run it.")
    return options.bundled(
        "output",
        Output,
        click.option("-o", "--output", "path", metavar="OUT", required=required, help=help),
        *([overwrite, raw] if cells else []),
        options.as_json,
    )
