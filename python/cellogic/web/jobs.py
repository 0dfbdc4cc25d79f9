"""Slow work in a thread, so that the page stays alive, with a way to stop it."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from typing import Generic, TypeVar

import cellogic as cl
from cellogic.engines import CancelScope

Value = TypeVar("Value")
_TICK = 0.05
_rehearsal = threading.Lock()
_running: set[threading.Thread] = set()


class Job(Generic[Value]):
    """`work` gets a function to call with the name of each stage, which ends the work once it has been stopped."""

    def __init__(self, work: Callable[[Callable[[str], None]], Value]) -> None:
        self.stage, self.started, self._scope = "Starting", time.monotonic(), CancelScope()
        self._future: Future[Value] = Future()
        self._future.set_running_or_notify_cancel()
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        _running.add(self._thread)
        self._thread.start()

    def _run(self, work: Callable[[Callable[[str], None]], Value]) -> None:
        try:
            with _rehearsal:  # its worker is the warm one, and is soon free
                pass
            with self._scope.entered():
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
        self._scope.cancel()

    @property
    def is_stopped(self) -> bool:
        return self._scope.is_cancelled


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
