"""The time limit of one call of a verb."""

import numbers
import time
from collections.abc import Callable

from cellogic.cells.errors import BadInput, OutOfTime

_GRACE = 1.0  # seconds


class Deadline:
    """A moment `seconds` from now. Infinity means no limit."""

    def __init__(self, seconds: float) -> None:
        given: object = seconds
        if isinstance(given, bool) or not isinstance(given, numbers.Real) or not seconds > 0:
            raise BadInput(f"The timeout must be a number of seconds above zero, not {seconds!r}.")
        self.seconds = float(seconds)
        self._end = time.monotonic() + self.seconds

    @property
    def remaining(self) -> float:
        return max(0.0, self._end - time.monotonic())

    @property
    def passed(self) -> bool:
        return time.monotonic() >= self._end

    def branch(self, share: float = 1) -> "Deadline":
        """A deadline after this share of the time left. It can end early, and its refusal names the whole limit."""
        twin = Deadline(self.seconds)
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
