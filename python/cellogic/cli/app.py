"""The group of commands, and how a refusal or an interruption ends the process."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import click

from cellogic import Error
from cellogic.cli import terminal
from cellogic.cli.commands import COMMANDS

REFUSED, INTERRUPTED = 1, 130


class Commands(click.Group):
    def resolve_command(
        self, context: click.Context, arguments: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """`cellogic FILE` is `cellogic suggest --run FILE`. A name with a suffix is no mistyped command."""
        first = Path(arguments[0])
        if arguments[0] not in self.commands and arguments[0] and (first.suffix or os.path.lexists(first)):
            arguments = ["suggest", "--run", *arguments]
        return super().resolve_command(context, arguments)


@click.group(
    cls=Commands,
    commands=COMMANDS,
    subcommand_metavar="FILE | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="cellogic", message="cellogic %(version)s")
def app() -> None:
    """Color a few cells of a spreadsheet, and get a short logic program that does the rest.

    Start with `cellogic demo`. `cellogic FILE` runs what the file and its colors call for, or asks.
    """


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    if arguments is None:  # the process is ours
        arguments = sys.argv[1:]
        atexit.register(gc.freeze)  # or else the way out searches every library for cycles, several times
        if arguments[:1] == ["augment"]:
            # LightGBM runs without scikit-learn, but imports it if it can, which takes longer than a small search.
            sys.modules.setdefault("sklearn", None)  # type: ignore[arg-type]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a cell may hold what the terminal's encoding does not
    with reporting_errors(as_json="--json" in arguments):
        status = app.main(arguments or ["--help"], prog_name="cellogic", standalone_mode=False)
        sys.stdout.flush()
    sys.exit(status or 0)


@contextmanager
def reporting_errors(*, as_json: bool = False) -> Iterator[None]:
    """End with one line on anything but a bug, whose traceback is worth having."""

    def stop(kind: str, message: str, status: int = REFUSED) -> NoReturn:
        if as_json:
            terminal.print_json({"error": {"kind": kind, "message": message}})
        else:
            print("Error:", terminal.printable(" ".join(message.splitlines())), file=sys.stderr)
        sys.exit(status)

    try:
        yield
    except Error as error:
        stop(type(error).__name__, str(error))
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        hint = f" See `{context.command_path} --help`." if context else ""
        stop("Usage", error.format_message() + hint, error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        stop("Interrupted", "Interrupted.", INTERRUPTED)
    except MemoryError:
        stop("OutOfMemory", "Out of memory. Try fewer tables, or name a part of one with --range.")
    except OSError as error:
        # What is still buffered could not be written either, and Python would complain of that on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            print("Error:", terminal.printable(str(error)), file=sys.stderr)
        sys.exit(REFUSED)
