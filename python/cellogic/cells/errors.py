"""The refusals. Each message names the cell, column or hint at fault, and what to do."""

_LONGEST = 1800


class Error(Exception):
    """Base of everything that cellogic raises on purpose."""

    def __str__(self) -> str:
        """A message may quote a huge cell. The cause is at its start, and the advice at its end."""
        text = super().__str__()
        return text if len(text) <= _LONGEST else f"{text[: _LONGEST // 2]} ... {text[-_LONGEST // 2 :]}"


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
