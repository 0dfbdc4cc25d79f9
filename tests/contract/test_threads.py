"""The short form of benchmarks/soak.py."""

import gc

from benchmarks.sample_calls import CALLS
from benchmarks.soak import Soak
from cellogic.cells.table import Table
from cellogic.engines import pool


def _held():
    """What a leak would pile up: tables here, and their facts in the workers."""
    gc.collect()
    tables = sum(type(each) is Table for each in gc.get_objects())
    return tables, len({module for worker in pool._pool.workers for module in worker.loaded})


def test_four_threads_give_the_answers_of_one_and_keep_nothing(tmp_path):
    soak = Soak(tmp_path, seeds=1)
    tables, modules = _held()
    row = soak.round(range(3 * len(CALLS)))
    assert row["wrong"] == 0
    assert _held()[0] <= tables and _held()[1] <= modules
