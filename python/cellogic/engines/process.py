"""The caller's handle on one worker process: start it, talk to it, stop it."""

import contextlib
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from typing import Any

from cellogic.cells.errors import EngineError
from cellogic.engines import channel
from cellogic.engines.channel import Message
from cellogic.engines.deadline import Deadline
from cellogic.engines.installation import Setup

_GRACE = 0.5  # seconds between asking a worker to stop and killing it
_TICK = 0.05
_STALLED = 10.0  # a live worker always reads and writes at once
_INTERIM = ("bulk", "improved", "model")
_LAUNCH = "import sys; sys.path += sys.argv[4:]; from cellogic.engines.worker.main import main; main(*sys.argv[1:4])"


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a call. `best` is the last answer that the engine reported, or None."""

    def __init__(self, best: Any) -> None:
        super().__init__()
        self.best = best


class Crashed(EngineError):
    """The worker died, or ran out of memory."""


class Killed(Crashed):
    """From outside, so what it was asked is not to blame."""


class Worker:
    """Used by one thread at a time, except for `forget` and `kill`."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.loaded: dict[str, int] = {}  # module -> the steps of its load that were sent
        self.freed = 0
        self.versions: dict[str, str] | None = None  # known once it has started
        self._owed = 0  # requests whose last reply has not been read
        self._in_step = True  # False while a message is half sent or half read
        self._forgotten: deque[str] = deque()
        self._sending = threading.Lock()
        self._start(setup.bridge)

    def _start(self, bridge: str) -> None:
        self._bridge = bridge
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(_STALLED)
        self._poll = select.poll()
        self._poll.register(self._socket, select.POLLIN)
        output = sys.__stderr__ if os.environ.get("CELLOGIC_DEBUG") else subprocess.DEVNULL
        locale = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        arguments = [str(theirs.fileno()), self.setup.swipl, bridge, *filter(None, map(str, sys.path))]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _LAUNCH, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[theirs.fileno()],
                env={**os.environ, "LC_ALL": locale, "LANG": locale},
                start_new_session=True,  # Ctrl-C at the terminal is for the caller, who then stops the worker
            )

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def usable(self) -> bool:
        alive = self._process.poll() is None and self._socket.fileno() >= 0
        return alive and self._in_step and not self._owed

    def wait_until_started(self, deadline: Deadline) -> dict[str, str]:
        while self.versions is None:
            if deadline.passed:
                raise deadline.refusal()
            try:
                if message := self._receive(min(_TICK, deadline.remaining)):
                    self.versions = message[1]
            except Crashed:
                if self._bridge:
                    raise
                self._in_step = True
                self._start("pyswip")  # janus aborts on an SWI-Prolog that it was not built for
        return self.versions

    def request(self, *message: Any) -> None:
        self._owed += 1
        self._send(message)

    def replies(self, deadline: Deadline) -> Iterator[Message]:
        """The replies to the requests made. Past the deadline the worker is asked to stop, and then killed."""
        give_up = None
        next_stop = 0.0
        while self._owed:
            if deadline.passed:
                now = time.monotonic()
                give_up = give_up or now + _GRACE
                if now > give_up:
                    self.kill()
                    yield ("stopped", "")
                    return
                if now >= next_stop:  # again and again, since a goal may catch the exception or not have begun
                    next_stop = now + _TICK
                    self._send(("stop",))
            if message := self._receive(min(_TICK, deadline.remaining or _TICK)):
                yield message

    def settle(self) -> None:
        """Stop what the caller walked away from, so that the worker can be used again."""
        if self._owed and self._in_step:
            now = Deadline(1)
            now.end_now()
            with contextlib.suppress(Crashed):
                deque(self.replies(now), maxlen=0)

    def forget(self, module: str) -> None:
        """Free a module. The garbage collector calls this, in any thread and at any moment, so it never waits."""
        if self.loaded.pop(module, None) is not None:
            self.freed += 1
            self._forgotten.append(module)
            self._send_forgotten()

    def _send_forgotten(self) -> None:
        while self._forgotten and self._sending.acquire(blocking=False):
            try:
                while self._forgotten:
                    with contextlib.suppress(OSError):  # a dead worker holds nothing
                        channel.send(self._socket, ("free", self._forgotten.popleft()))
            finally:
                self._sending.release()

    def _send(self, message: Message) -> None:
        self._in_step = False
        try:
            with self._sending:
                channel.send(self._socket, message)
        except OSError:
            raise self._crash() from None
        self._in_step = True
        self._send_forgotten()

    def _receive(self, seconds: float) -> Message | None:
        if not self._poll.poll(seconds * 1000):
            return None
        self._in_step = False
        try:
            message = channel.receive(self._socket)
        except (OSError, EOFError):
            raise self._crash() from None
        if self.versions is not None and message[0] not in _INTERIM:
            self._owed -= 1
        self._in_step = True
        return message

    def _crash(self) -> Crashed:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(0.2)
        self.kill()
        code = self._process.returncode
        if code == -signal.SIGKILL:
            cause = "was killed, perhaps for lack of memory"
        else:
            cause = f"crashed ({signal.strsignal(-code)})" if code < 0 else f"exited with status {code}"
        kind = Killed if code == -signal.SIGKILL else Crashed
        return kind(f"The engine's process {cause}. The next call starts a new one.")

    def kill(self) -> None:
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)  # its own group, with any program that it started
            self._process.wait()
        self._socket.close()
        self._owed = 0
        self.loaded.clear()

    def disown(self) -> None:
        """In a forked child: let go of the parent's worker without touching it."""
        self._process.returncode = 0
        self._socket.close()
