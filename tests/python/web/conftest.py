"""A real `cellogic serve`, and Debian's Chromium to use it with."""

import itertools
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from cellogic.cells.address import parse_area
from cellogic.web.verbs import VERBS

FLAGS = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
# Playwright waits for each animation, and no test looks at pixels, which are dear without a graphics card.
NO_MOTION = """addEventListener("DOMContentLoaded", () =>
    addStyle("* { transition: none !important; animation: none !important; } "
        + ".q-ripple { display: none; } html { opacity: 0; }"))"""
PATIENCE = 90_000  # milliseconds, on a busy machine


@contextmanager
def serving(folder, *arguments):
    """Gives the printed link."""
    homes = {"CELLOGIC_DATA": str(folder), "TMPDIR": str(folder)}
    # NiceGUI changes its ways when it finds pytest's variable.
    environment = {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"} | homes
    command = [sys.executable, "-m", "cellogic", "serve", *map(str, arguments)]
    with (folder / "errors.txt").open("w+") as errors:
        server = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True
        )
        try:
            link = re.search(r"http://\S+", server.stdout.readline())
            assert link, (folder / "errors.txt").read_text()
            yield link[0]
        finally:
            server.send_signal(signal.SIGINT)
            try:
                server.communicate(timeout=90)
            finally:
                server.kill()
    assert (server.returncode, (folder / "errors.txt").read_text()) == (0, "")
    assert not list(folder.glob("cellogic-*")), "copies of the user's files were left behind"


@pytest.fixture(scope="session")
def serve():
    return serving


@pytest.fixture(scope="session")
def link(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as printed:
        yield printed


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "The tests of the page need Chromium on PATH."
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=[*FLAGS.split(), "--disable-sync"])
        context = chromium.new_context(viewport={"width": 1100, "height": 720})
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.add_init_script(NO_MOTION)
        context.set_default_timeout(PATIENCE)
        yield context
        chromium.close()


class User:
    """Does what a person does, with the mouse and the keys."""

    def __init__(self, browser, link, folder):
        self.page, self.folder, self.faults, self.requests = browser.new_page(), folder, [], []
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.numbers = itertools.count()
        self.page.goto(link)
        self.page.wait_for_function("window.did_handshake")
        self.rule, self.prolog = self.page.locator(".answer .rule"), self.page.locator(".prolog")

    def open(self, book, name="book"):
        """The page is shared, so each file gets a new name, by which its arrival is seen."""
        path = self.folder / f"{name}{next(self.numbers) or ''}.xlsx"
        book.save(path)
        self.open_file(path)
        return path

    def open_file(self, *paths, shown=None):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name=re.compile("^Open")).click()
        chooser.value.set_files(paths)
        if shown != "":
            self.sees(self.page.locator(".file")).to_have_text(shown or paths[0].name)
            self.wait()

    def sees(self, locator):
        """`expect`, once there is such an element. Until then it would describe the whole page at each try."""
        locator.first.wait_for(state="attached")
        return expect(locator)

    def wait(self):
        self.page.locator('.page:has(.progress.hidden) .grid[aria-busy="false"]').wait_for(state="attached")

    def cell(self, name):
        row, column, *_ = parse_area(name)
        return self.page.locator(f'.ag-row[row-index="{row - 1}"] [col-id="{column}"]')

    def text(self, name):
        return self.cell(name).locator(".text")

    def color(self, name):
        return self.cell(name).locator(".shape")

    def _handle(self, name):
        if name.isdigit():
            return self.page.locator(f'.ag-row[row-index="{int(name) - 1}"] [col-id="0"]')
        return self.page.locator(f'.ag-header-cell:has(:text-is("{name}"))') if name.isalpha() else self.cell(name)

    def paint(self, color, *ranges):
        """Each range is dragged over: cells, row numbers or column letters."""
        brush = self.page.locator(f'.tool[aria-label="{color}"]')
        brush.click()
        expect(brush).to_have_attribute("aria-pressed", "true")
        for cells in ranges:
            first, _, last = cells.partition(":")
            self._handle(first).hover()
            self.page.mouse.down()
            self._handle(last or first).hover()
            self.page.mouse.up()

    def type(self, name, text):
        self.click("Select and type")
        self.page.locator('.sheet:not(.brushing) .grid[aria-busy="false"]').wait_for()
        self.cell(name).click()
        self.page.keyboard.press("Enter")
        self.cell(name).locator("input").fill(text)
        self.page.keyboard.press("Enter")

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()

    def pick(self, label, option):
        self.page.locator(".q-select", has=self.page.get_by_label(label, exact=True)).click()
        self.click(option, "option")
        expect(self.page.locator("[role=listbox]")).to_have_count(0)
        if label == "Task":  # or the next click may land on the form of the task before
            expect(self.page.locator(".how")).to_have_text(next(v.how for v in VERBS.values() if v.title == option))

    def fill(self, label, text):
        self.page.get_by_label(label).fill(text)
        self.page.get_by_label(label).blur()

    def accept(self):
        steps = self.page.locator(".step").count()
        self.click("Accept")
        expect(self.page.locator(".step")).to_have_count(steps + 1)

    def options(self):
        if not self.page.get_by_label("Time limit").is_visible():
            self.page.locator(".options .q-item").click()

    def download(self, title):
        self.wait()
        self.click("Download")
        with self.page.expect_download() as started:
            self.page.get_by_role("menuitem", name=title).click()
        started.value.save_as(path := self.folder / started.value.suggested_filename)
        return path


@pytest.fixture(scope="session")
def new_user(browser, link, tmp_path_factory):
    return lambda address=link: User(browser, address, tmp_path_factory.mktemp("user"))


@pytest.fixture(scope="session")
def _shared_user(new_user):
    return new_user()


@pytest.fixture
def user(_shared_user, link):
    """One tab serves most tests, since loading the page costs more than most of them."""
    yield _shared_user
    faults, _shared_user.faults[:] = list(_shared_user.faults), []
    assert faults == []
    assert [url for url in _shared_user.requests if not url.startswith((link, "data:", "blob:"))] == []
