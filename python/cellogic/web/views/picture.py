"""The picture of an answer that has one, drawn when it is first looked at."""

import base64
from functools import partial
from typing import Any

from nicegui import background_tasks, ui

import cellogic as cl
from cellogic.web.desk import Desk
from cellogic.web.downloads import written
from cellogic.web.jobs import Job
from cellogic.web.views.parts import Section, box, button, text


class PictureView(Section):
    def __init__(self, desk: Desk) -> None:
        super().__init__("picture", self._start, lambda: desk.outcome)
        self._desk = desk

    def _start(self) -> None:
        if (outcome := self._desk.outcome) and hasattr(outcome.result, "plot"):
            with box("stack") as holder:
                text("Drawing…", "muted")
            background_tasks.create(_fill(holder, outcome.result))


async def _fill(holder: ui.element, result: Any) -> None:
    try:
        picture: bytes | str = (await Job(lambda _: written("picture.svg", result.plot)).value()).content
    except cl.Error as refusal:
        picture = str(refusal)
    if holder.is_deleted:
        return
    with holder.clear():
        if isinstance(picture, str):
            text(picture, "notice")
            return
        # As an image, an SVG file can run no script, whatever its labels say.
        source = f"data:image/svg+xml;base64,{base64.b64encode(picture).decode()}"
        ui.element("img").props.update(src=source, alt="A picture of the answer")
        button("Download the picture", partial(ui.download.content, picture, "picture.svg"), "flat", "download")
