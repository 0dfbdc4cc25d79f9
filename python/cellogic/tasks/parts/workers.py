"""Where the parts are worked on: in this process, or on a Dask cluster. Either gives the answers in order."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from cellogic.cells.errors import BadInput, EngineError
from cellogic.cells.extras import require_extra
from cellogic.engines import shut_down

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Answer = TypeVar("Answer")

PATIENCE = 30  # seconds, for a cluster that has no worker
CONNECT_SECONDS = 10
_AT_ONCE = 2  # parts in this process: one is read or written while Prolog works on the other


class Workers(Protocol):
    def __call__(
        self, work: Callable[[Shared, Item], Answer], shared: Shared, items: Sequence[Item], /
    ) -> Iterator[Answer]: ...


@contextmanager
def in_this_process() -> Iterator[Workers]:
    at_once = min(_AT_ONCE, os.cpu_count() or 1)

    def each(work: Callable[[Shared, Item], Answer], shared: Shared, items: Sequence[Item]) -> Iterator[Answer]:
        started: deque[Future[Answer]] = deque()
        for item in items:
            started.append(pool.submit(work, shared, item))
            if len(started) > at_once:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()

    with ThreadPoolExecutor(at_once) as pool:
        try:
            yield each
        except KeyboardInterrupt:
            pool.shutdown(wait=False, cancel_futures=True)
            shut_down()  # only the main thread hears of Ctrl-C, and the others may be waiting for Prolog
            raise
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def on_cluster(address: str) -> Iterator[Workers]:
    """Dask runs a part again if its worker dies. That is safe, since each file is written whole or not at all."""
    require_extra("dask", "--scheduler")
    import distributed

    dask: Any = distributed  # most of it has no annotations
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadInput(f"Cannot reach a Dask scheduler at {address}: {error}") from None

    def answer(future: Any) -> Any:
        while True:
            try:
                return future.result(timeout=1)
            except TimeoutError:
                try:
                    client.wait_for_workers(1, timeout=PATIENCE)
                except TimeoutError:
                    raise EngineError(f"The cluster has had no worker for {PATIENCE} s.") from None

    def each(work: Callable[[Shared, Item], Answer], shared: Shared, items: Sequence[Item]) -> Iterator[Answer]:
        # As a task's answer, it reaches each worker once, and can be made again if they all lose it.
        common = client.submit(_Sealed.opened, _Sealed(shared), pure=False)
        futures = deque(client.submit(_worked, work, common, _Sealed(item), pure=False) for item in items)
        try:
            while futures:
                yield answer(futures.popleft())
        except dask.KilledWorker:
            raise EngineError("Workers kept dying on one part, most likely for lack of memory.") from None
        except ImportError as error:
            raise EngineError(f"The cluster needs this version of cellogic installed ({error}).") from None
        except (dask.CancelledError, dask.comm.CommClosedError) as error:
            raise EngineError(f"The scheduler at {address} was lost, or ended the work: {error}") from None

    with client:
        yield each


class _Sealed:
    """Dask takes tuples and dataclasses apart in search of futures, and leaves this alone."""

    def __init__(self, content: Any) -> None:
        self.content = content

    def opened(self) -> Any:
        return self.content


def _worked(work: Callable[[Any, Any], Answer], shared: Any, item: _Sealed) -> Answer:
    return work(shared, item.opened())
