"""The learners' matrices are small. Threads would slow them on a busy machine, and change the last digits of sums."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


def one_thread() -> AbstractContextManager[object]:
    limit: AbstractContextManager[object] = _pools().limit(limits=1)
    return limit


@cache
def _pools() -> ThreadpoolController:
    """Finding them takes longer than many a fit, so it is done once."""
    return ThreadpoolController()
