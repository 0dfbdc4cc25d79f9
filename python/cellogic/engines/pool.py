"""The warm workers of this process, lent to one call at a time."""

import atexit
import contextlib
import os
import threading
from collections.abc import Iterator, Sequence

from cellogic.cells.errors import EngineError
from cellogic.engines.deadline import Deadline
from cellogic.engines.installation import Setup, current_setup
from cellogic.engines.process import Worker

MOST_WORKERS = 4
_RETIRE_AFTER = 2000  # freed modules: each leaves a few kilobytes behind in Prolog


class _Pool:
    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.workers: list[Worker] = []  # oldest first, lent or not
        self.lent: set[Worker] = set()
        self.spare: Worker | None = None  # has served no call, and is kept for a disposable one
        self.has_disposed = False

    def take(self, deadline: Deadline, modules: Sequence[str], disposable: bool) -> Worker:
        setup = current_setup()
        with self.changed:
            while not deadline.passed:
                idle = self.idle(setup)
                if not disposable and idle:
                    worker = max(idle, key=lambda worker: sum(worker.loaded.get(module, 0) for module in modules))
                elif disposable:
                    worker = self.unused(setup)
                elif len(self.workers) - (self.spare in self.workers) < MOST_WORKERS:
                    worker = self.start(setup)
                else:
                    self.changed.wait(min(0.05, deadline.remaining))
                    continue
                self.lent.add(worker)
                return worker
        raise deadline.refusal()

    def unused(self, setup: Setup) -> Worker:
        """Whoever needs a second one is likely to need a third, which is started now, while the second works."""
        spare, self.spare = self.spare, None
        if spare and (not spare.usable or spare.setup != setup):
            spare.kill()
        worker = spare if spare and spare.usable else self.start(setup)
        if self.has_disposed:
            self.spare = self.start(setup)
        self.has_disposed = True
        return worker

    def idle(self, setup: Setup) -> list[Worker]:
        for worker in [worker for worker in self.workers if worker not in self.lent]:
            if not worker.usable or worker.setup != setup or worker.freed > _RETIRE_AFTER:
                worker.kill()
                self.workers.remove(worker)
        return [worker for worker in self.workers if worker not in self.lent and worker is not self.spare]

    def start(self, setup: Setup) -> Worker:
        try:
            worker = Worker(setup)
        except OSError as error:
            raise EngineError(f"The engine's process could not be started: {error}.") from None
        self.workers.append(worker)
        return worker

    def give_back(self, worker: Worker, disposable: bool) -> None:
        try:
            if not disposable:
                worker.settle()
        finally:
            if disposable or not worker.usable:
                worker.kill()
            with self.changed:
                self.lent.discard(worker)
                self.changed.notify()


_pool = _Pool()


@contextlib.contextmanager
def borrowed(deadline: Deadline, modules: Sequence[str] = (), *, disposable: bool = False) -> Iterator[Worker]:
    """A started worker: of the idle ones, the one that holds the most of these modules."""
    pool = _pool
    worker = pool.take(deadline, modules, disposable)
    try:
        worker.wait_until_started(deadline)
        yield worker
    finally:
        pool.give_back(worker, disposable)


def warm_up() -> None:
    """Start a worker if there is none, without waiting for it. A problem is left for the first call to report."""
    with _pool.changed, contextlib.suppress(EngineError):
        setup = current_setup()
        if not _pool.idle(setup) and not _pool.workers:
            _pool.start(setup)


def shut_down() -> None:
    """End every worker. A later call starts a new one."""
    with _pool.changed:
        for worker in _pool.workers:
            worker.kill()
        _pool.workers.clear()


def forget(module: str) -> None:
    for worker in list(_pool.workers):
        worker.forget(module)


def _start_afresh() -> None:
    global _pool
    for worker in _pool.workers:
        worker.disown()
    _pool = _Pool()


atexit.register(shut_down)
os.register_at_fork(after_in_child=_start_afresh)
