"""Files in and out: the picker and the drop zone, the samples, and the download menu."""

import tempfile
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import TypeVar

from nicegui import ui
from nicegui.events import MultiUploadEventArguments

import cellogic as cl
from cellogic.files.limits import MAX_BYTES
from cellogic.web.desk import Desk
from cellogic.web.downloads import Download, Work
from cellogic.web.jobs import Job
from cellogic.web.opening import first_state, opened
from cellogic.web.state import State
from cellogic.web.verbs import REPLAY
from cellogic.web.views.parts import box, button, heading, text

Value = TypeVar("Value")
_READINGS: dict[str, tuple[str, dict[str, object]]] = {
    "dayfirst": ("The date 03/04 is", {"3 April": True, "March 4": False}),
    "decimal": ("Decimal mark", {"Point: 1.5": ".", "Comma: 1,5": ","}),
    "header": ("A table's first row is", {"A header": True, "Data": False}),
    "separator": ("Separator", {"Comma": ",", "Semicolon": ";", "Tab": "\t", "Space": " ", "Bar": "|"}),
    "encoding": (
        "Encoding",
        {name: name for name in ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "shift_jis", "gb18030")},
    ),
}
_DROPPING = """<script>
for (const kind of ["dragover", "dragleave", "drop"]) addEventListener(kind, (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", kind === "dragover");
  if (kind === "drop") getElement(UPLOAD).$refs.qRef.addFiles(event.dataTransfer.files);
});
</script>"""


class Files:
    """A browser hands over copies. They lie in a private folder until the server stops."""

    def __init__(self, desk: Desk, folder: Path, say: Callable[[str], None]) -> None:
        self._desk, self._folder, self._say = desk, folder, say
        self._client = ui.context.client
        self._upload = ui.upload(multiple=True, auto_upload=True, max_total_size=MAX_BYTES).style("display: none")
        self._upload.on_multi_upload(self._receive).on_rejected(lambda: say(f"The limit is {MAX_BYTES >> 30} GB."))
        ui.add_head_html(_DROPPING.replace("UPLOAD", str(self._upload.id)))

    def open_button(self, title: str, style: str) -> None:
        # The picker may only be opened by the click itself, not by the server's reply to it.
        pick = f"() => getElement({self._upload.id}).$refs.qRef.pickFiles()"
        button(title, None, style, "folder_open").on("click", js_handler=pick)

    async def open_sample(self, title: str, make: Callable[[], cl.Workbook]) -> None:
        if state := await self._slowly("Opening", lambda: first_state(title, make())):
            self._desk.open(state)

    async def _receive(self, event: MultiUploadEventArguments) -> None:
        folder = Path(tempfile.mkdtemp(dir=self._folder), "tables")
        self._upload.reset()
        try:
            paths = [folder / (PureWindowsPath(file.name).name.lstrip(".") or "file") for file in event.files]
            for file, path in zip(event.files, paths, strict=True):
                await file.save(path)
        except (OSError, ValueError) as error:
            self._say(f"The file could not be received: {error}")
            return
        recipes = [path for path in paths if path.suffix.lower() == ".pl"]
        if data := [path for path in paths if path not in recipes]:
            if not (state := await self._slowly("Opening", partial(opened, folder if data[1:] else data[0]), folder)):
                return
            self._desk.open(state)
        if recipes and not self._desk.state:
            self._say("Open a workbook first, and then the recipe to run on it.")
        elif recipes and (model := await self._slowly("Opening", partial(cl.load, recipes[0]), folder)):
            self._desk.choose(REPLAY, {"model": model})

    def reading_menu(self, state: State) -> None:
        """For a file that can be read in two ways, such as one with the date 03/04/2024."""

        async def read_again(path: Path) -> None:
            options = asdict(state.book.options) | {key: _READINGS[key][1].get(f.value) for key, f in fields.items()}
            if again := await self._slowly("Opening", partial(opened, path, **options), path.parent):
                self._desk.open(again)

        if not state.path:
            return
        with ui.menu().props("transition-duration=0"), box("stack step-menu"):
            heading("How to read this file")
            fields = {}
            for key, (label, choices) in _READINGS.items():
                now = next(
                    (title for title, value in choices.items() if value == getattr(state.book.options, key)), None
                )
                fields[key] = ui.select(list(choices), label=label, value=now, clearable=True).props("dense outlined")
            text("What is left empty is found from the file. Reading it again starts over; Undo comes back.", "muted")
            button("Read it again", partial(read_again, state.path), "outline")

    async def _slowly(self, doing: str, work: Callable[[], Value], folder: Path | None = None) -> Value | None:
        with self._client:
            notice = text(f"{doing}…", "working").props("role=status")
        try:
            return await Job(lambda _: work()).value()
        except cl.Error as refusal:
            self._say(str(refusal).replace(f"{folder}/", ""))
            return None
        finally:
            notice.delete()

    def download_menu(self) -> None:
        def fill() -> None:
            work = Work.on(self._desk)
            previewed = ", with the preview" * bool(self._desk.answer)
            with menu.clear():
                self._item("Workbook", f"Your colors and all answers{previewed}", work.workbook, True)
                self._item("Recipe", f"The steps{previewed}, to replay on new files", work.recipe, bool(work.results))
                self._item("SQL", "For steps that select rows or join tables", work.sql, work.has_sql)

        with button("Download", fill, "outline", "download"):
            menu = ui.menu().props("anchor='bottom right' self='top right' transition-duration=0")
            menu.classes("downloads")

    def _item(self, title: str, caption: str, make: Callable[[], Download], is_ready: bool) -> None:
        with ui.menu_item(on_click=partial(self._download, make)).props("role=menuitem") as item, box():
            text(title, "strong")
            text(caption, "muted")
        item.set_enabled(is_ready)

    async def _download(self, make: Callable[[], Download]) -> None:
        if download := await self._slowly("Writing", make):
            with self._client:
                ui.download.content(download.content, download.name)
            for note in download.notes:
                self._say(note)
