"""A quick start. Prolog loads its libraries on another core while pandas is imported and the file is read."""

import gc
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from threading import Thread

from cellogic.cells.errors import Error

_SECONDS = 30


def preload(*libraries: str) -> Callable[[], None]:
    """Gives a function that waits for it. Call that before asking Prolog, or a second worker is started."""
    from cellogic.engines import Deadline, Term, ask

    def load() -> None:
        with suppress(Error, OSError, ValueError):  # the real call reports it, unless the command has ended
            for library in libraries:
                ask(library, Term("=", "loaded"), Deadline(_SECONDS))

    thread = Thread(target=load, daemon=True)
    thread.start()
    return thread.join


def import_core() -> None:
    """Libraries leave next to no garbage, so the collector is spared them, now and later."""
    if "pandas" not in sys.modules:
        gc.disable()
        try:
            import_module("cellogic.core.workbook")
            gc.freeze()
        finally:
            gc.enable()
