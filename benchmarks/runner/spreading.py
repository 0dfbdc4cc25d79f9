"""Where jobs run: on this machine, or on a Dask cluster. Either gives the outcomes as they come."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from multiprocessing.pool import ThreadPool
from typing import Any

from benchmarks.runner.jobs import Job, Outcome, Row, execute
from benchmarks.runner.provenance import machine
from cellogic.cells.errors import BadInput

CONNECT_SECONDS = 10

Spread = tuple[list[Row], Iterator[Outcome]]  # the machines, and the outcomes


@contextmanager
def here(jobs: Sequence[Job], at_once: int) -> Iterator[Spread]:
    with ThreadPool(at_once) as pool:  # its threads are daemons, so Ctrl-C waits for no job
        yield [machine()], pool.imap_unordered(execute, jobs)


@contextmanager
def on_cluster(jobs: Sequence[Job], address: str) -> Iterator[Spread]:
    """A worker's thread only waits for its job's process, so no job can take a worker down."""
    if not find_spec("distributed"):
        raise BadInput("--scheduler needs Dask: pip install 'dask[distributed]'")
    import distributed

    dask: Any = distributed  # most of it has no annotations
    try:
        dask.comm.get_address_host_port(address)  # a Client takes half a minute to give up on a misspelt one
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadInput(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        machines = _machines(client)
        futures = {client.submit(execute, job, pure=False): job for job in jobs}

        def outcomes() -> Iterator[Outcome]:
            for future in dask.as_completed(futures, loop=client.loop):
                try:
                    yield future.result()
                except Exception as error:  # such as a job whose workers kept dying
                    yield Outcome(futures[future], "failed", [], error=f"{type(error).__name__}: {error}")

        yield machines, outcomes()


def _machines(client: Any) -> list[Row]:
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError as error:
        raise BadInput(f"The cluster has had no worker for {CONNECT_SECONDS} s.") from error
    try:
        described = client.run(machine)
    except Exception as error:  # Dask passes a worker's ImportError on as a bare Exception
        raise BadInput(
            f"The cluster cannot import the suite ({error}). Its scheduler and workers need cellogic installed, "
            "and the checkout on their PYTHONPATH."
        ) from error
    return list({repr(one): one for one in described.values()}.values())
