"""A test that takes `call` runs once for each verb. Any test fails on a hang, a warning or a stray process."""

import signal
import warnings
from functools import cache

import psutil
import pytest

from benchmarks.sample_calls import CALLS
from cellogic.engines import pool
from tests.contract.checks import THOROUGH

_HANG = 120  # seconds; a call here takes well under one


@pytest.fixture(params=CALLS)
def call(request):
    return CALLS[request.param]


@pytest.fixture(scope="session")
def clean():
    """`clean(call)` is the result on the table as it was planted."""
    learned = cache(lambda verb: CALLS[verb](CALLS[verb].book()))
    return lambda call: learned(call.verb)


@pytest.fixture(autouse=True)
def watchdog():
    def hung(*_):
        pytest.fail(f"No answer after {_HANG} s.")

    children = _children()
    before = signal.signal(signal.SIGALRM, hung)
    signal.alarm(_HANG * (THOROUGH or 1))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # numpy's overflow would reach the user's terminal
            warnings.simplefilter("default", ResourceWarning)
            yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, before)
    assert not pool._pool.lent, "a worker was never given back"
    assert _children() - children <= {worker.pid for worker in pool._pool.workers}, "a process was left behind"


def _children():
    return {child.pid for child in psutil.Process().children()}
