"""Serves the page on loopback, until Ctrl-C."""

import logging
import secrets
import signal
import socket
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from nicegui import ui

import cellogic as cl
from cellogic.web.guard import Guard
from cellogic.web.jobs import rehearse
from cellogic.web.routes import Samples, add_routes
from cellogic.web.state import State

_ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><path fill="#5B9BD5" d="M0 0h1v1H0zm1 1h1v1H1z"/>
<path fill="#BDD7EE" d="M1 0h1v1H1z"/><path fill="#FFA53C" d="M0 1h1v1H0z"/></svg>"""


def serve(first: State | None, samples: Samples, port: int, announce: Callable[[str], object]) -> None:
    """Port 0 is any free one. `announce` is given the link, which holds the token."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise cl.BadInput(f"Cannot listen on port {port}: {error.strerror}. Choose another with --port.") from None
    token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
    with listener, tempfile.TemporaryDirectory(prefix="cellogic-") as uploads:
        add_routes(first, samples, Path(uploads))
        site = FastAPI(openapi_url=None)
        ui.run_with(
            site,
            mount_path=f"/{token}",
            title="cellogic",
            favicon=_ICON,
            language="en-US",
            tailwind=False,
            binding_refresh_interval=None,
            reconnect_timeout=30,
            gzip_middleware_factory=None,
            show_welcome_message=False,
        )
        logging.getLogger("nicegui").setLevel(logging.ERROR)
        config = uvicorn.Config(Guard(site, token, port), log_level="error", timeout_graceful_shutdown=1)
        for ending in (signal.SIGTERM, signal.SIGHUP):  # as after Ctrl-C, the copies of dropped files are then removed
            signal.signal(ending, signal.default_int_handler)
        announce(f"http://127.0.0.1:{port}/{token}/")
        rehearse(_rehearsals())
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _rehearsals() -> Iterator[Callable[[], object]]:
    rows: list[list[object]] = [["name", "size", "short"], ["ann", 1, "ANN"], ["bo", 2, ""], ["cy", 9, ""]]
    book = cl.Workbook({"tiny": rows})
    yield lambda: cl.suggest(book)
    yield lambda: cl.select(book, wanted=[2], unwanted=[4]).workbook
    yield lambda: cl.wrangle(book).workbook
    yield lambda: cl.transform(book).workbook
    yield lambda: (cl.cluster, cl.formulas, cl.predict, cl.complete)
