"""The page, in headless Chromium: from choosing a task on an open file until its answer can be accepted."""

import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.runner.jobs import Row
from benchmarks.timing.interfaces import Trial
from benchmarks.timing.plan import PAGE_VERBS
from cellogic.web.verbs import VERBS

_FLAGS = ["--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update"]
_PATIENCE = 120_000  # milliseconds


@contextmanager
def _served() -> Iterator[tuple[Page, int]]:
    """With the server's process. The browser is not counted in CPU time or memory."""
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        raise RuntimeError("Timing the page needs Chromium on PATH.")
    with subprocess.Popen([sys.executable, "-m", "cellogic", "serve"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            link = server.stdout.readline().split()[-1]
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=program, args=_FLAGS).new_page()
                page.set_default_timeout(_PATIENCE)
                page.goto(link)
                page.wait_for_function("window.did_handshake")
                yield page, server.pid
        finally:
            server.send_signal(signal.SIGINT)


def _wait_until_idle(page: Page) -> None:
    page.wait_for_function("!document.querySelector('.status').innerText.includes('…')")


def _open(page: Page, file: Path) -> str:
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=re.compile("^Open")).click()
    chooser.value.set_files(file)
    page.wait_for_function("name => document.querySelector('.file')?.innerText === name", arg=file.name)
    _wait_until_idle(page)
    return "finished"


def _menu(page: Page) -> Locator:
    return page.locator(".q-select", has=page.get_by_label("Task", exact=True))


def _offered(page: Page, verb: str) -> Locator:
    _menu(page).click()
    (option := page.get_by_role("option", name=VERBS[verb].title, exact=True)).hover()
    return option


def _solve(page: Page, option: Locator, verb: str, options: dict[str, Any]) -> str:
    option.dispatch_event("click")
    if verb == "extract":
        page.get_by_label("First records").fill("\n".join(map(", ".join, options["example"])))
        page.get_by_label("First records").blur()
        page.wait_for_selector(".answer .rule")
    # Only the server changes the menu's text, and by then it has begun. A guessed task has another text.
    _menu(page).get_by_text(VERBS[verb].title, exact=True).wait_for()
    _wait_until_idle(page)
    answer = page.locator(".answer").inner_text()
    if not page.locator(".answer .rule").count():
        return f"refused: {answer}"
    return "cut short" if "Time ran out" in answer else "finished"


def rows(trial: Trial) -> Iterator[Row]:
    verbs = PAGE_VERBS if trial.verb == "all" else [trial.verb]
    wanted = [(verb, size, trial.seed) for size in trial.sizes for verb in verbs]
    files = trial.inputs("write_colored", wanted)
    with _served() as (page, server):
        for (verb, size, _), (file, options) in zip(wanted, files, strict=True):
            named = file.rename(file.with_stem(file.parent.name))  # a new name is how its arrival is seen
            opening = trial.row("open", size, partial(_open, page, named), verb, server)
            if verb == "transform":  # one stands for all
                yield opening
            yield trial.row("learn", size, partial(_solve, page, _offered(page, verb), verb, options), verb, server)
