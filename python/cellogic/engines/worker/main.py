"""A worker's loop. One thread reads requests and never runs an engine, so it can always stop one."""

import os
import queue
import signal
import socket
import threading

from cellogic.engines import channel
from cellogic.engines.channel import Message
from cellogic.engines.worker.bridges import Bridge, open_bridge


class _Server:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._requests: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._stop = threading.Event()
        self._bridge: Bridge | None = None
        self._muted = False

    def listen(self) -> None:
        try:
            while True:
                message = channel.receive(self._connection)
                if message[0] == "stop":
                    self._stop.set()
                    if self._bridge:
                        self._bridge.interrupt()
                    continue
                if message[0] != "free":
                    self._stop.clear()
                self._requests.put(message)
                del message  # it may be large
        finally:
            # The caller is gone. This process leads its own group, which holds any program that a goal started.
            os.killpg(os.getpid(), signal.SIGKILL)

    def reply(self, kind: str, content: object) -> None:
        if not self._muted:
            channel.send(self._connection, (kind, content))

    def serve(self, swipl: str, bridge_name: str) -> None:
        try:
            self._bridge, versions = open_bridge(swipl, bridge_name, self.reply)
        except Exception as error:  # clingo works all the same
            versions = {"problem": f"SWI-Prolog ({swipl}) could not be started: {' '.join(str(error).split())}"}
        self.reply("started", versions)
        while True:
            self._handle(*self._requests.get())

    def _handle(self, kind: str, *arguments: object) -> None:
        self._muted = kind == "free"  # nobody waits for that
        if kind == "clingo":
            from cellogic.engines.worker.solver import run

            self.reply(*run(*arguments, reply=self.reply, stop=self._stop))  # type: ignore[arg-type]
        elif self._bridge and kind == "free":
            self._bridge.serve(f"free({arguments[0]})", "")
        elif self._bridge:
            self._bridge.serve(*map(str, arguments))


def main(descriptor: str, swipl: str, bridge_name: str) -> None:
    connection = socket.socket(fileno=int(descriptor))
    connection.setblocking(True)
    connection.set_inheritable(False)
    server = _Server(connection)
    threading.Thread(target=server.listen, daemon=True).start()
    server.serve(swipl, bridge_name)
