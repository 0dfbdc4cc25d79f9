"""The refusals. Each message names the cell, column or hint at fault, and what to do."""


class Error(Exception):
    """Base of everything that cellogic raises on purpose."""


class BadInput(Error):
    """A file, an argument or a sketch that cannot be used as it is."""


class Conflict(Error):
    """A sketch that contradicts itself."""


class NoProgram(Error):
    """The search ended, and no program fits the sketch."""


class OutOfTime(Error):
    """The time limit came before any program was found."""


class EngineError(Error):
    """SWI-Prolog or clingo is missing, crashed or ran out of memory."""
