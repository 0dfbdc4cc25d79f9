"""Slow work in a thread, so that the page stays alive, with a way to stop it."""

import asyncio
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from typing import Generic, TypeVar

import cellogic as cl
from cellogic.engines import Deadline

Value = TypeVar("Value")
_TICK = 0.05
_rehearsal = threading.Lock()
_running: set[threading.Thread] = set()


class Job(Generic[Value]):
    """`work` gets a function to call with the name of each stage, which ends the work once it has been stopped."""

    def __init__(self, work: Callable[[Callable[[str], None]], Value]) -> None:
        self.stage, self.started, self.is_stopped = "Starting", time.monotonic(), False
        self._future: Future[Value] = Future()
        self._future.set_running_or_notify_cancel()
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        _running.add(self._thread)
        self._thread.start()

    def _run(self, work: Callable[[Callable[[str], None]], Value]) -> None:
        try:
            with _rehearsal:  # its worker is the warm one, and is soon free
                pass
            self._future.set_result(work(self._report))
        except Exception as error:
            self._future.set_exception(error)
        finally:
            _running.discard(self._thread)

    def _report(self, stage: str) -> None:
        if self.is_stopped:
            raise cl.OutOfTime("Stopped.")
        self.stage = stage

    async def value(self) -> Value:
        return await asyncio.wrap_future(self._future)

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def stop(self) -> None:
        if not self.is_stopped:
            self.is_stopped = True
            threading.Thread(target=self._end_deadlines, daemon=True).start()

    def _end_deadlines(self) -> None:
        """A verb stops cleanly at its deadline, but takes only seconds. So its deadlines are sought on its stack."""
        while self._thread.is_alive():
            if top := sys._current_frames().get(self._thread.ident or 0):
                for frame, _ in traceback.walk_stack(top):
                    for value in list(frame.f_locals.values()):
                        if type(value) is Deadline:
                            value.end_now()
            self._thread.join(_TICK)


def rehearse(calls: Iterable[Callable[[], object]]) -> None:
    """Make these calls whenever no job runs, so that a first answer waits for no import and no Prolog library."""

    def run() -> None:
        for call in calls:
            time.sleep(_TICK)
            while _running:
                time.sleep(_TICK)
            with _rehearsal, suppress(cl.Error):  # a real call will report it
                call()

    threading.Thread(target=run, daemon=True).start()
