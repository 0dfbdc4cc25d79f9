"""Messages between the caller and a worker, over a socket pair that nothing else writes to."""

import pickle
import socket
from typing import Any

Message = tuple[Any, ...]  # the first item is its kind
_HEADER_SIZE = 8


def send(channel: socket.socket, message: Message) -> None:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    channel.sendall(len(body).to_bytes(_HEADER_SIZE) + body)


def receive(channel: socket.socket) -> Message:
    message: Message = pickle.loads(_read(channel, int.from_bytes(_read(channel, _HEADER_SIZE))))
    return message


def _read(channel: socket.socket, size: int) -> bytearray:
    data = bytearray(size)
    rest = memoryview(data)
    while rest:
        count = channel.recv_into(rest)
        if not count:
            raise EOFError
        rest = rest[count:]
    return data
