"""Runs one command under a time limit, and leaves none of its processes or temporary files behind.

A keeper process stands between the caller and the command. It cleans up when the command ends, when the time is up,
and when its standard input closes, which happens however the caller dies.
"""

import ctypes
import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO, NamedTuple

_MOST_OUTPUT = 2**24  # bytes of each stream, counted from its end
_SWEEP_SECONDS = 10
_PR_SET_CHILD_SUBREAPER = 36


class Ended(NamedTuple):
    code: int | None  # None if it was stopped, and negative for a signal
    stdout: str
    stderr: str
    seconds: float
    cpu_seconds: float  # with those of the processes that it started

    @property
    def cause(self) -> str:
        """One line on why it failed."""
        if self.code is None:
            return f"Stopped after {self.seconds:.0f} s."
        if self.code < 0:
            return f"Ended by a signal: {signal.strsignal(-self.code)}."
        return self.stderr.strip().rpartition("\n")[2][:300] or f"Exited with status {self.code}."


def run_kept(command: Sequence[object], seconds: float, environment: Mapping[str, str] | None = None) -> Ended:
    with subprocess.Popen(
        [sys.executable, "-P", __file__, str(seconds), *map(str, command)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, **(environment or {})},
        start_new_session=True,  # it must outlive a signal to the caller's group, to clean up
    ) as keeper:
        assert keeper.stdout
        report = keeper.stdout.read()
    return Ended(*json.loads(report)) if report else Ended(keeper.returncode or 1, "", "", 0, 0)


def _keep(command: list[str], seconds: float) -> Ended:
    if sys.platform == "linux":  # orphans become our children, even those in a group of their own
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    with (
        tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as scratch,
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        over = threading.Event()
        signal.signal(signal.SIGTERM, lambda *_: over.set())
        environment = os.environ | {"TMPDIR": scratch}
        start = time.perf_counter()
        try:
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, env=environment, process_group=0
            )
        except OSError as error:
            return Ended(127, "", f"Cannot run {command[0]}: {error.strerror}.", 0, 0)
        for waiting in (process.wait, lambda: os.read(0, 1)):
            threading.Thread(target=_set_after, args=(over, waiting), daemon=True).start()
        over.wait(min(seconds, threading.TIMEOUT_MAX))
        code, spent = process.returncode, time.perf_counter() - start
        _end_descendants(process.pid)
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return Ended(code, _tail(stdout), _tail(stderr), spent, usage.ru_utime + usage.ru_stime)


def _set_after(event: threading.Event, waiting: Callable[[], object]) -> None:
    waiting()
    event.set()


def _end_descendants(group: int) -> None:
    import psutil

    give_up = time.monotonic() + _SWEEP_SECONDS  # one that runs as another user cannot be ended
    while (descendants := psutil.Process().children(recursive=True)) and time.monotonic() < give_up:
        for descendant in descendants:
            with suppress(psutil.Error):
                descendant.kill()
        psutil.wait_procs(descendants, timeout=0.1)
    if sys.platform != "linux":  # orphans are lost to us there, but most are still in the group
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGKILL)


def _tail(file: IO[bytes]) -> str:
    file.seek(max(0, file.seek(0, os.SEEK_END) - _MOST_OUTPUT))
    return file.read().decode(errors="replace")


if __name__ == "__main__":
    ended = _keep(sys.argv[2:], float(sys.argv[1]))
    with suppress(BrokenPipeError), os.fdopen(1, "w", closefd=False) as caller:
        json.dump(ended, caller)
