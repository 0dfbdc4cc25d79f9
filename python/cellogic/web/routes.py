"""The page and its rows, and the desks behind them. No route takes the name of a file."""

import secrets
from collections.abc import Callable, Mapping
from pathlib import Path

from fastapi import HTTPException, Query
from fastapi.responses import JSONResponse
from nicegui import app, ui

import cellogic as cl
from cellogic.web.desk import Desk
from cellogic.web.state import State
from cellogic.web.views.page import Page
from cellogic.web.windows import MOST_ROWS, window

Samples = Mapping[str, Callable[[], cl.Workbook]]


def add_routes(first: State | None, samples: Samples, uploads: Path) -> None:
    desks: dict[str, Desk] = {}  # a closed tab's desk stays, for the browser's history; forks share their data

    @ui.page("/")
    async def page(work: str = "") -> None:
        key, desk = secrets.token_hex(8), desks[work].fork() if work in desks else Desk(first)
        desks[key] = desk
        client = ui.context.client
        client.on_disconnect(desk.pause)
        client.on_connect(desk.resume)
        client.on_delete(desk.close)
        ui.add_head_html(f"<script>history.replaceState(null, '', '?work={key}')</script>")
        Page(desk, f"rows/{key}", samples, uploads)

    @app.get("/rows/{key}")
    def rows(
        key: str, sheet: str, top: int = Query(ge=1, le=10**9), count: int = Query(ge=1, le=MOST_ROWS)
    ) -> JSONResponse:
        desk = desks.get(key)
        if not desk or not desk.state or sheet not in (book := desk.book_of(sheet)).sheets:
            raise HTTPException(404)
        return JSONResponse(window(book, sheet, top, count, desk.doubts), headers={"Cache-Control": "no-store"})
