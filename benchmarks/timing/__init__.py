"""Every verb, and replay, through each interface and at each size: wall time, CPU time and peak memory.

A job is one interface on some verbs and sizes, and gives a row for each call. docs/suite.md says what each call covers.
"""

from collections.abc import Iterator

from benchmarks.runner.jobs import Job, Settings
from benchmarks.timing.plan import CELL_SECONDS, PAGE_VERBS, QUICK, planned_cells

_SETTING_UP = 120  # seconds that a job may spend on what is not timed


def planned_jobs(settings: Settings) -> Iterator[Job]:
    limit = settings.timeout or CELL_SECONDS
    for interface, verb, sizes in QUICK if settings.quick else planned_cells(everything=bool(settings.timeout)):
        arguments = {"interface": interface, "verb": verb, "sizes": sizes, "limit": limit, "seed": settings.seeds[0]}
        label = f"timing/{interface}/{verb}/{','.join(sizes)}"
        calls = len(sizes) * (len(PAGE_VERBS) if verb == "all" else 2)
        yield Job(label, "benchmarks.timing.interfaces:timed", arguments, _SETTING_UP + 2 * limit * calls)
