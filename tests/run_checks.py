"""`./run test`: the linters, all tests on the bridge in use, and those that depend on it on the other bridge.

Prolog's check, plunit, the ASP check and the examples in the docs are pytest tests. Any arguments go to pytest alone.
"""

import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = Path(sys.executable).parent

LINTERS = {
    "mypy": ["mypy"],
    "ruff check": ["ruff", "check", "--output-format=concise"],
    "ruff format": ["ruff", "format", "--check", "--diff"],
    "import-linter": ["lint-imports"],
}
PYTEST = ["pytest", "-q", "--numprocesses=auto", "--maxprocesses=8", "--dist=worksteal", "--durations=5"]
# Only text crosses a bridge, so the tasks' own tests run once. The second bridge also brings an older SWI-Prolog.
ON_BOTH_BRIDGES = [
    "tests/prolog",
    "tests/python/engines",
    "tests/python/core/test_kb.py",
    "tests/python/tasks/learn",  # Prolog calls back into Python, for clingo
    "tests/stored",  # each verb replays
    "tests/docs/test_examples.py::test_the_examples_run[README.md]",  # after the demo, in which each verb learns
]


def bridges():
    """The environment of each bridge that this machine has. pyswip gets the system's SWI-Prolog, if there is one."""
    found = {}
    if find_spec("janus_swi"):
        found["janus"] = {"CELLOGIC_BRIDGE": "janus"}
    found["pyswip"] = {"CELLOGIC_BRIDGE": "pyswip"}
    if system_swipl := shutil.which(os.environ.get("CELLOGIC_SWIPL", "swipl")):
        found["pyswip"]["CELLOGIC_SWIPL"] = system_swipl
    return found


def check(name, command, environment=None, *, capture=False):
    """Run one tool, and give its name if it failed. Captured output is shown only on failure."""
    start = time.monotonic()
    if not capture:
        print(f"== {name}", flush=True)
    done = subprocess.run(
        [TOOLS / command[0], *command[1:]],
        cwd=ROOT,
        env=os.environ | (environment or {}),
        stdout=subprocess.PIPE if capture else None,
        stderr=subprocess.STDOUT if capture else None,
        text=True,
    )
    details = (done.stdout or "") if done.returncode else ""
    print(
        f"{details}== {name}: {'FAILED' if done.returncode else 'ok'} in {time.monotonic() - start:.0f} s", flush=True
    )
    return name if done.returncode else None


def main(arguments):
    if arguments:
        return subprocess.run([TOOLS / "pytest", *arguments]).returncode
    environments = bridges()
    if os.environ.get("CI") and len(environments) < 2:
        sys.exit("CI tests both bridges, but janus-swi is not installed. See .venv/janus.log.")
    with ThreadPoolExecutor(2) as pool:
        outcomes = list(pool.map(lambda linter: check(*linter, capture=True), LINTERS.items()))
    for (bridge, environment), paths in zip(environments.items(), [[], ON_BOTH_BRIDGES], strict=False):
        outcomes.append(check(f"pytest on {bridge}", [*PYTEST, *paths], environment))
    failed = [name for name in outcomes if name]
    print(f"Failed: {', '.join(failed)}." if failed else "All checks passed.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
