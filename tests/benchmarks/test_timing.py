import subprocess
import sys

import cellogic as cl
from benchmarks.timing import plan, summary
from benchmarks.timing.cases import generate
from benchmarks.timing.meter import measured

BUSY = "import time; block = b'x' * 200 * 2**20\nwhile time.process_time() < 0.4: pass"


def test_the_meter_counts_a_grandchild():
    with measured() as figures:
        subprocess.run(
            [sys.executable, "-c", f"import subprocess; subprocess.run([{sys.executable!r}, '-c', {BUSY!r}])"]
        )
    assert figures["MB"] > 200 and figures["CPU seconds"] >= 0.4 and figures["seconds"] >= 0.4


def test_every_verb_is_planned_and_has_inputs():
    verbs = {name for name in cl.__all__ if name.islower()} - {"kb", "load", "read"}
    assert {verb for interface, verb, _ in plan.planned_cells(False) if interface == "janus"} == verbs
    for verb in verbs:
        case = generate(verb, 100, 200, 0)
        assert case.files or max(frame.shape[1] for frame in case.tables.values()) == 200


def test_an_aim_names_what_missed_it_and_counts_no_refusal():
    def call(verb, seconds, status="finished"):
        names = {"interface": "janus", "verb": verb, "call": "learn", "size": "10k", "status": status}
        return names | {"seconds": seconds, "CPU seconds": 0.5, "MB": 1200}

    tables = dict(summary.tables([call("select", 0.2), call("check", 3), call("blocks", 0.1, "refused: too large")]))
    assert [(aim["met"], aim["missed by"]) for aim in tables["Aims"]] == [("1 of 2", "check (3)")]
    late = dict(summary.tables([call("select", 0.2), call("check", 20, "cut short")]))
    assert [(aim["met"], aim["missed by"]) for aim in late["Aims"]] == [("1 of 2", "check (cut short)")]
    assert next(iter(tables.values()))[2] == {"verb": "blocks", "10,000 rows": "0.10 / 0.50 / 1,200, refused"}
