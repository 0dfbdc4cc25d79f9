"""Prolog loads a library on another core while pandas is imported and the file is read."""

from collections.abc import Callable
from contextlib import suppress
from threading import Thread

from cellogic.cells.errors import Error

_SECONDS = 30


def preload(library: str) -> Callable[[], None]:
    """Gives a function that waits for it. Call that before asking Prolog, or a second worker is started."""
    from cellogic.engines import Deadline, Term, ask

    def load() -> None:
        with suppress(Error, OSError, ValueError):  # the real call reports it, unless the command has ended
            ask(library, Term("=", "loaded"), Deadline(_SECONDS))

    thread = Thread(target=load, daemon=True)
    thread.start()
    return thread.join
