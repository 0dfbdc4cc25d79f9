"""The time limit of one call of a verb, and a way to end it from outside."""

import numbers
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from cellogic.cells.errors import BadInput, OutOfTime

_GRACE = 1.0  # seconds
_scopes: ContextVar[tuple["CancelScope", ...]] = ContextVar("cancel scopes", default=())


class CancelScope:
    """Ends every deadline that is made inside it, so that a verb stops as it does when its time is up.

    >>> scope = CancelScope()
    >>> with scope.entered():
    ...     inside = Deadline(60)
    >>> scope.cancel()
    >>> inside.passed, inside.branch().passed, Deadline(60).passed
    (True, True, False)
    """

    def __init__(self) -> None:
        self.is_cancelled = False

    @contextmanager
    def entered(self) -> Iterator[None]:
        token = _scopes.set((*_scopes.get(), self))
        try:
            yield
        finally:
            _scopes.reset(token)

    def cancel(self) -> None:
        """From any thread. Deadlines that are made later are over at once."""
        self.is_cancelled = True


class Deadline:
    """A moment `seconds` from now. Infinity means no limit."""

    def __init__(self, seconds: float) -> None:
        given: object = seconds
        if isinstance(given, bool) or not isinstance(given, numbers.Real) or not seconds > 0:
            raise BadInput(f"The timeout must be a number of seconds above zero, not {seconds!r}.")
        self.seconds = float(seconds)
        self._end = time.monotonic() + self.seconds
        self._scopes = _scopes.get()  # kept, since the deadline may be handed to other threads

    @property
    def remaining(self) -> float:
        if self._scopes and any(scope.is_cancelled for scope in self._scopes):
            return 0.0
        return max(0.0, self._end - time.monotonic())

    @property
    def passed(self) -> bool:
        return not self.remaining

    def branch(self, share: float = 1) -> "Deadline":
        """A deadline after this share of the time left. It can end early, and its refusal names the whole limit."""
        twin = Deadline(self.seconds)
        twin._scopes = self._scopes
        twin._end = min(self._end, time.monotonic() + share * self.remaining)
        return twin

    def with_grace(self) -> "Deadline":
        """For running a program that is in hand: this deadline, but never so near that the program is lost."""
        return self if self.remaining > _GRACE else self.paused()()

    def paused(self) -> Callable[[], "Deadline"]:
        """For work that waits until it is asked for. Each call of the answer starts the time that is left now."""
        left = max(self.remaining, _GRACE)

        def resumed() -> Deadline:
            twin = Deadline(self.seconds)
            twin._end = time.monotonic() + left
            return twin

        return resumed

    def end_now(self) -> None:
        """Stop the calls that run under this deadline, from any thread."""
        self._end = time.monotonic()

    def refusal(self) -> OutOfTime:
        return OutOfTime(f"No answer was found within the time limit of {self.seconds:g} s. Give a longer timeout.")
